// Memory that is said not to change: !invariant.load and immutable TBAA tags, llvm.invariant.start,
// and !invariant.group.
#include "ir/interp/memory/memory.h"

bool check_invariant_load(InterpRun *run, MemoryAccess *access) {
    uint8_t *states = access->object->states + access->address->bits;
    for (uint64_t i = 0; i < access->size; i++) {
        if (states[i] & BYTE_WRITTEN)
            return forbid_access(run, access, "invariant load of memory that was written");
        states[i] |= run->optimized ? 0 : BYTE_INVARIANT;
    }
    return true;
}

// A group belongs to one SSA pointer. An original's are taken to be all the pointers that nothing
// has laundered in between, and optimized code's only the same operand in the same call.
static uint64_t group_key(const InterpRun *run, const MemoryAccess *access) {
    const Scalar *address = access->address;
    uint64_t parts[] = {address->from.slot,
                        address->from.serial,
                        address->bits,
                        access->size,
                        run->memory.scopes.items[address->from.scope].group,
                        run->optimized ? (uintptr_t)access_address(run->step->inst) : 0,
                        run->optimized ? VEC_LAST(&run->frames).state.started : 0};
    return XXH3_64bits(parts, sizeof parts);
}

bool check_invariant_group(InterpRun *run, const MemoryAccess *access, const Scalar *words,
                           Scalar *loaded, size_t count) {
    for (size_t i = 0; i < count; i++) {
        uint64_t key = hash_combine(group_key(run, access), i);
        const Scalar *seen = map_get(&run->memory.groups, key);
        if (!seen) {
            if (!charge(run, 4 * sizeof *words))
                return false;
            map_set(&run->memory.groups, key, arena_copy(run->arena, &words[i], sizeof *words));
            continue;
        }
        Certainty same = words_are_equal(seen, &words[i]);
        if (same != CERTAINLY && !run->optimized)
            return undefined(run, "accesses with !invariant.group see different values");
        if (same == CERTAINLY_NOT && loaded) {
            words_forget(run->step->inst->value.type, run->values.vscale, POISON, loaded);
            break;
        }
    }
    return true;
}

// The result of llvm.invariant.start is its pointer. Each byte counts the markers that are open.
bool execute_invariant_marker(InterpRun *run) {
    bool starts = run->step->op == OP_INVARIANT_START;
    const Scalar *address = step_operand(run, starts ? 1 : 0);
    uint64_t size = step_operand(run, starts ? 0 : 1)->bits;
    if (starts)
        *step_result(run) = *address;
    MemoryObject *object = object_of(run, address);
    if (!object || address->bits >= object->size)
        return true;
    if (!object->markers && !(object->markers = byte_table_new(run, object)))
        return false;
    size = size < object->size - address->bits ? size : object->size - address->bits;
    spend_fuel_on_bytes(run, size);
    for (uint64_t i = address->bits; i < address->bits + size; i++) {
        uint32_t open = object->states[i] & BYTE_CONSTANT ? object->markers[i] : 0;
        object->markers[i] = starts ? open + 1 : open ? open - 1 : 0;
        object->states[i] &= (uint8_t)~BYTE_CONSTANT;
        object->states[i] |= object->markers[i] ? BYTE_CONSTANT : 0;
    }
    return true;
}
