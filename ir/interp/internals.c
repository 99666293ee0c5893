#include "ir/interp/internals.h"

#include "ir/interp/memory/memory.h"

#include <xxhash.h>

static bool is_internal_variable(const MemoryObject *object) {
    return object->exposure == EXPOSURE_PRIVATE && object->protection == MEMORY_WRITABLE;
}

uint64_t internals_hash(const InterpRun *run) {
    uint64_t sum = 0;
    for (size_t slot = 1; slot <= run->interpreter->module->globals.count; slot++) {
        const MemoryObject *object = &run->objects.items[slot];
        if (!is_internal_variable(object) ||
            !(bytes_states(object, 0, object->size) & BYTE_WRITTEN))
            continue;
        uint64_t hash = XXH3_64bits_withSeed(object->bytes, object->size, object->place);
        for (uint64_t at = 0; object->origins && at + POINTER_SIZE <= object->size; at++) {
            Scalar address = memory_get_address(object, at);
            const MemoryObject *target =
                memory_holds_address(object, at) ? object_of(run, &address) : NULL;
            hash = target ? hash_combine(hash, target->place) : hash;
        }
        sum += hash;
    }
    return sum;
}

// Only globals and functions have the same slots in all runs.
static bool inherit_address(InterpRun *run, MemoryObject *object, const MemoryObject *old,
                            uint64_t offset) {
    const Interpreter *interpreter = run->interpreter;
    if (!memory_holds_address(old, offset))
        return stop(run, ENDED_INDETERMINATE, "the earlier call leaves a piece of a pointer");
    Scalar address = memory_get_address(old, offset);
    if (address.from.slot >= interpreter->globals.count + interpreter->addressed.count)
        return stop(run, ENDED_INDETERMINATE, "the earlier call keeps a pointer to its objects");
    address.from.scope = 0;
    return memory_put_address(run, object, offset, &address);
}

bool internals_inherit(InterpRun *run, const InterpRun *earlier) {
    for (size_t slot = 1; slot <= run->interpreter->module->globals.count; slot++) {
        MemoryObject *object = &run->objects.items[slot];
        const MemoryObject *old = &earlier->objects.items[slot];
        if (!is_internal_variable(object))
            continue;
        if (bytes_states(old, 0, old->size) & BYTE_CONSTANT)
            return stop(run, ENDED_INDETERMINATE, "the earlier call leaves an invariant marker");
        for (uint64_t at = 0; at < old->size; at++)
            if (old->states[at] & BYTE_HEAD && !inherit_address(run, object, old, at))
                return false;
        memcpy(object->bytes, old->bytes, old->size);
        memcpy(object->unknown, old->unknown, old->size);
        memcpy(object->states, old->states, old->size);
    }
    return true;
}
