// Locals: allocas, their lifetime markers, and llvm.stacksave.
#include "ir/interp/memory/memory.h"

MemoryObject *local_new(InterpRun *run, uint64_t size, uint64_t align, Scalar *address) {
    Frame *frame = &VEC_LAST(&run->frames);
    if (size > INTERP_STACK_LIMIT || (frame->stack_size += size + align) > INTERP_STACK_LIMIT) {
        stop(run, ENDED_OUT_OF_FUEL, "over the stack limit");
        return NULL;
    }
    MemoryObject *object = object_push(run, size, align);
    if (!object)
        return NULL;
    object->serial = ++run->last_serial;
    object->value = NULL;
    object->dead = false;
    object->saved_stack = 0;
    object_forget_contents(object);
    spend_fuel_on_bytes(run, size);
    *address =
        (Scalar){.from = {.slot = (uint32_t)run->object_count - 1, .serial = object->serial}};
    return object;
}

bool execute_alloca(InterpRun *run) {
    const Inst *inst = run->step->inst;
    uint64_t size = inst->memory_type->size;
    if (inst->memory_type->scalable) {
        run->values.used_vscale = true;
        size *= run->values.vscale;
    }
    for (size_t i = 0; inst->operand_count && i < type_word_count(inst_operand(inst, 0)->type);
         i++) {
        const Scalar *count = &step_operand(run, 0)[i];
        if (!scalar_is_number(count))
            return stop_at_unknown(run, count, "the size of the alloca is not known");
        if (i ? count->bits != 0 : __builtin_mul_overflow(size, count->bits, &size))
            size = UINT64_MAX;
    }
    MemoryObject *object = local_new(run, size, inst->align, step_result(run));
    if (!object)
        return false;
    object->value = &inst->value;
    object->dead = run->step->effect.starts_dead;
    return true;
}

void execute_lifetime(InterpRun *run) {
    MemoryObject *object = object_of(run, step_operand(run, 0));
    if (!object || !is_local(object))
        return;
    object->dead = run->step->op == OP_LIFETIME_END;
    if (!object->dead) {
        object_forget_contents(object);
        spend_fuel_on_bytes(run, object->size);
    }
}

// The result points to an empty local, which marks the top of the stack.
bool execute_stacksave(InterpRun *run) {
    Frame *frame = &VEC_LAST(&run->frames);
    uint32_t top = (uint32_t)run->object_count - 1;
    const MemoryObject *last = &run->objects.items[top];
    if (top >= frame->first_slot && is_local(last) && last->saved_stack) {
        *step_result(run) = (Scalar){.from = {.slot = top, .serial = last->serial}};
        return true;
    }
    MemoryObject *marker = local_new(run, 0, 0, step_result(run));
    if (marker)
        marker->saved_stack = frame->stack_size;
    return marker;
}

bool execute_stackrestore(InterpRun *run) {
    Frame *frame = &VEC_LAST(&run->frames);
    const Scalar *saved = step_operand(run, 0);
    const MemoryObject *marker = object_of(run, saved);
    if (saved->unknown)
        return stop_at_unknown(run, saved, "the saved stack is not known");
    if (!marker || !marker->saved_stack || saved->bits || saved->from.slot < frame->first_slot)
        return undefined(run, "stackrestore gets no stack that this call has saved");
    frame->stack_size = marker->saved_stack;
    objects_release(run, saved->from.slot + 1);
    return true;
}
