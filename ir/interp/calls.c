// The call stack, and what a run records about calls.
#include "ir/interp/run.h"

// With eight bytes for each value, an estimate of an unoptimized frame.
enum { FRAME_OVERHEAD = 64 };

bool record_event(InterpRun *run, Event event) {
    if (!charge(run, 4 * sizeof event))
        return false;
    VEC_PUSH(run->arena, &run->events, event);
    return true;
}

// The callee could be anything that its declaration allows, so its arguments must be known.
static bool record_opaque_call(InterpRun *run, const Routine *routine) {
    uint64_t hash = routine->name_hash;
    for (size_t i = 0; i < routine->function->param_count; i++) {
        const Scalar *argument = &run->transfer[i];
        if (argument->unknown) {
            bool introduced = run->optimized && argument->definedness == POISON;
            return stop(run, introduced ? ENDED_UNDEFINED : ENDED_INDETERMINATE,
                        "poison or an unknown value is passed to a declared function");
        }
        const MemoryObject *object = object_of(run, argument);
        if (!argument->from.slot)
            hash = hash_combine(hash, argument->bits);
        else if (object && object->exposure == EXPOSURE_VISIBLE)
            hash = hash_combine(hash_combine(hash, object->place), argument->bits);
    }
    if (map_get(&run->opaque_hashes, hash))
        return true;
    if (!charge(run, 16 * sizeof(OpaqueCall)))
        return false;
    map_set(&run->opaque_hashes, hash, routine);
    VEC_PUSH(run->arena, &run->opaque_calls, (OpaqueCall){routine->function->name, hash});
    return true;
}

static void reserve_registers(InterpRun *run, size_t in_use, size_t needed) {
    if (run->registers && needed <= run->register_capacity)
        return;
    Scalar *old = run->registers;
    run->register_capacity = needed + in_use + 64;
    run->registers = arena_alloc_raw(run->arena, run->register_capacity * sizeof(Scalar));
    if (in_use)
        memcpy(run->registers, old, in_use * sizeof *old);
}

// Models honour their attributes by construction, and those of optimized code are the optimizer's
// own.
static bool is_restricted(const InterpRun *run, const Routine *routine) {
    MemoryEffects effects = function_memory(routine->function);
    return !run->optimized && !routine->is_model &&
           (effects.argument & effects.inaccessible & effects.other) != ACCESS_READ_WRITE;
}

static bool signature_is_one_word(const Function *function) {
    for (size_t i = 0; i < function->param_count; i++)
        if (!type_is_basic(function->params[i].value.type))
            return false;
    return type_is_basic(function->return_type) || function->return_type->kind == TYPE_VOID;
}

bool call_enter(InterpRun *run, const Routine *routine) {
    const Function *function = routine->function;
    if (routine->code.unsupported)
        return unsupported(run, routine->code.unsupported);
    if (!signature_is_one_word(function))
        return unsupported(run, "unsupported: a parameter or result of several words");
    if (routine->is_opaque && !record_opaque_call(run, routine))
        return false;
    Frame frame = {.routine = routine,
                   .call = run->step,
                   .first_slot = run->object_count,
                   .first_scope = (uint32_t)run->scopes.count,
                   .scope_end = (uint32_t)run->scopes.count,
                   .stack_size = FRAME_OVERHEAD + 8 * (uint64_t)routine->code.value_count};
    if (run->frames.count) {
        const Frame *caller = &VEC_LAST(&run->frames);
        frame.first_register = caller->first_register + caller->routine->code.register_count;
        frame.restricted = caller->restricted;
        frame.stack_size += caller->stack_size;
    }
    if (frame.stack_size > INTERP_STACK_LIMIT)
        return stop(run, ENDED_OUT_OF_FUEL, "over the stack limit");
    if (is_restricted(run, routine))
        frame.restricted = run->frames.count + 1;
    VEC_PUSH(run->arena, &run->frames, frame);
    reserve_registers(run, frame.first_register,
                      frame.first_register + routine->code.register_count);
    Scalar *arguments = run->registers + frame.first_register;
    for (size_t i = 0; i < function->param_count; i++)
        arguments[i] = run->transfer[i];
    return !routine->has_pointer_params || attributes_enter(run, arguments);
}

void call_leave(InterpRun *run) {
    const Frame *frame = &VEC_POP(&run->frames);
    attributes_leave(run, frame);
    run->object_count = frame->first_slot;
}
