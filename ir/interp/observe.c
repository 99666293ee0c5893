// Turns the final state of a run into an observation.
#include "ir/interp/run.h"
#include "ir/llvm/print.h"

enum { NOT_OBSERVED = -1 };

typedef struct Observer {
    InterpRun *run;
    Arena *arena;
    int32_t *indices; // by slot: the position among the observation's objects
} Observer;

static void observe_pointer(const Observer *observer, ObservedBytes *seen, uint64_t offset,
                            const Scalar *address) {
    if (!object_of(observer->run, address) || observer->indices[address->from.slot] == NOT_OBSERVED)
        return;
    VEC_PUSH(observer->arena, &seen->pointers,
             (ObservedPointer){.offset = offset,
                               .object = (uint32_t)observer->indices[address->from.slot],
                               .object_offset = (int64_t)address->bits});
}

static ObservedBytes observe_result(const Observer *observer) {
    const Scalar *result = &observer->run->result;
    unsigned width = observer->run->result_width;
    uint64_t known = result->from.slot ? 0 : ~result->unknown & bits_mask(width);
    ObservedBytes seen = {.size = (width + 7) / 8};
    seen.bytes = arena_copy(observer->arena, &result->bits, sizeof result->bits);
    if (known != bits_mask(8 * (unsigned)seen.size))
        seen.known = arena_copy(observer->arena, &known, sizeof known);
    if (result->definedness != DEFINED)
        seen.undefined = memset(arena_alloc_raw(observer->arena, seen.size), true, seen.size);
    observe_pointer(observer, &seen, 0, result);
    return seen;
}

static ObservedBytes observe_contents(const Observer *observer, const MemoryObject *object) {
    Arena *arena = observer->arena;
    ObservedBytes seen = {.size = object->size,
                          .bytes = arena_copy(arena, object->bytes, object->size)};
    uint8_t unknown = 0;
    for (uint64_t i = 0; i < object->size; i++)
        unknown |= object->unknown[i];
    if (!unknown)
        return seen;
    seen.known = arena_alloc_raw(arena, object->size);
    for (uint64_t i = 0; i < object->size; i++) {
        seen.known[i] = (uint8_t)~object->unknown[i];
        if (object->states[i] & (BYTE_POISON | BYTE_UNDEF)) {
            if (!seen.undefined)
                seen.undefined = NEW_ARRAY(arena, bool, object->size);
            seen.undefined[i] = true;
        } else if (object->states[i] & BYTE_HEAD && memory_holds_address(object, i)) {
            Scalar address = memory_get_address(object, i);
            observe_pointer(observer, &seen, i, &address);
        }
    }
    return seen;
}

static bool call_could_read(const InterpRun *run, const Frame *frame, uint32_t slot) {
    const Function *function = frame->routine->function;
    const Scalar *arguments = run->registers + frame->first_register;
    if (function_memory(function).other & ACCESS_READ)
        return true;
    for (size_t i = 0; i < function->param_count; i++)
        if (function_memory(function).argument & ACCESS_READ && arguments[i].from.slot == slot)
            return true;
    return false;
}

// A compiler may delay a store until after a call that cannot read it, even one that never
// returns. gcc knows that abort reads nothing.
static bool stores_are_complete(const InterpRun *run, uint32_t slot) {
    if (run->ending == ENDED_RETURN)
        return true;
    if (run->ending == ENDED_ABORT || run->objects.items[slot].claim_count ||
        !(function_memory(run->step->effect.callee->function).other & ACCESS_READ))
        return false;
    for (size_t i = 0; i < run->frames.count; i++)
        if (!call_could_read(run, &run->frames.items[i], slot))
            return false;
    return true;
}

// Whether a global has only the numbers that it started with.
static bool is_untouched(const MemoryObject *object) {
    uint8_t states = 0;
    for (uint64_t i = 0; i < object->size; i++)
        states |= object->states[i];
    return !(states & ~BYTE_INVARIANT);
}

static void observe_objects(Observer *observer, const Input *input, Observation *seen) {
    InterpRun *run = observer->run;
    const Module *module = run->interpreter->module;
    const GlobalSlot *globals = run->interpreter->globals.items;
    uint32_t *slots = NEW_ARRAY(run->arena, uint32_t, input->objects.count + module->globals.count);
    observer->indices = NEW_ARRAY(run->arena, int32_t, run->object_count);
    seen->objects.capacity = input->objects.count + module->globals.count;
    seen->objects.items =
        arena_alloc_raw(observer->arena, seen->objects.capacity * sizeof(ObservedObject));
    for (size_t slot = 0; slot < run->object_count; slot++)
        observer->indices[slot] = NOT_OBSERVED;
    for (size_t i = 0; i < input->objects.count + module->globals.count; i++) {
        bool given = i < input->objects.count;
        const Global *global = given ? NULL : module->globals.items[i - input->objects.count];
        uint32_t slot = given ? run->input_slots[i] : global->value.id + 1;
        if (!given && (global->internal || observer->indices[slot] != NOT_OBSERVED))
            continue;
        const char *name = given ? arena_strdup(observer->arena, input->objects.items[i].global)
                                 : globals[slot].untouched.global;
        observer->indices[slot] = (int32_t)seen->objects.count;
        slots[seen->objects.count] = slot;
        VEC_PUSH(observer->arena, &seen->objects, (ObservedObject){.global = name});
    }
    for (size_t i = 0; i < seen->objects.count; i++) {
        const MemoryObject *object = &run->objects.items[slots[i]];
        if (object->protection != MEMORY_WRITABLE)
            continue;
        ObservedBytes *contents = &seen->objects.items[i].contents;
        if (!stores_are_complete(run, slots[i])) {
            uint8_t *nothing = object->given ? arena_alloc(observer->arena, object->size)
                                             : run->interpreter->zeros;
            *contents = (ObservedBytes){.size = object->size, .bytes = nothing, .known = nothing};
        } else if (!object->given && is_untouched(object)) {
            *contents = globals[slots[i]].untouched.contents;
        } else {
            *contents = observe_contents(observer, object);
        }
    }
}

// Names the instruction of the tested module at which the run stopped.
static const char *describe_stop(const InterpRun *run, Arena *arena) {
    const DecodedInst *step = run->step;
    for (size_t i = run->frames.count; i > 0 && run->frames.items[i - 1].routine->is_model; i--)
        step = run->frames.items[i - 1].call;
    if (!step)
        return run->reason;
    StrBuf text = {.arena = arena};
    strbuf_printf(&text, "%s, in @%s: ", run->reason, step->inst->block->function->name);
    print_inst(&text, step->inst);
    return text.data;
}

Observation *observe(InterpRun *run, const Input *input) {
    Arena *arena = run->interpreter->arena;
    Observation *seen = NEW(arena, Observation);
    *seen = (Observation){.interpreted = true,
                          .ending = run->ending,
                          .violation = run->violation,
                          .copied_volatile = run->copied_volatile,
                          .output = arena_strndup(arena, run->output.data, run->output.length),
                          .output_size = run->output.length,
                          .steps = run->options->fuel - run->fuel,
                          .memory_used = run->allocated + run->register_capacity * sizeof(Scalar)};
    if (!observation_is_defined(seen)) {
        seen->detail = describe_stop(run, arena);
        return seen;
    }
    if (!run->options->only_globals) {
        Observer observer = {.run = run, .arena = arena};
        observe_objects(&observer, input, seen);
        seen->result = observe_result(&observer);
    }
    seen->events.count = seen->events.capacity = run->events.count;
    seen->events.items = arena_copy(arena, run->events.items, run->events.count * sizeof(Event));
    for (size_t i = 0; i < run->opaque_calls.count; i++)
        VEC_PUSH(arena, &seen->opaque_calls, run->opaque_calls.items[i]);
    return seen;
}
