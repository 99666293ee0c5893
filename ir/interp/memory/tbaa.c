// Type-based alias analysis: which tagged accesses may meet in one byte.
#include "ir/interp/memory/memory.h"

#define CONFLICT UINT32_MAX

static bool tags_may_alias(const InterpRun *run, uint32_t a, uint32_t b) {
    const TbaaTag *const *tags = run->interpreter->tags.items;
    return a == b || tbaa_may_alias(tags[a], tags[b]);
}

// The set `history` with the access added, or CONFLICT if a compiler may reorder the access with
// a member and either is a write.
static uint32_t extend_history(InterpRun *run, uint32_t history, uint32_t tag, bool write) {
    bool present = false;
    for (uint32_t at = history; at; at = run->memory.histories.items[at].earlier) {
        const History *member = &run->memory.histories.items[at];
        if ((member->write || write) && !tags_may_alias(run, member->tag, tag))
            return CONFLICT;
        present |= member->tag == tag && member->write >= write;
    }
    if (present)
        return history;
    VEC_PUSH(run->arena, &run->memory.histories, (History){history, tag, write});
    return (uint32_t)run->memory.histories.count - 1;
}

static uint32_t next_history(InterpRun *run, uint32_t history, uint32_t tag, bool write) {
    uint64_t key = (uint64_t)history << 32 | tag << 1 | write;
    uint32_t *next = map_get(&run->memory.transitions, key);
    if (!next) {
        next = NEW(run->arena, uint32_t);
        *next = extend_history(run, history, tag, write);
        map_set(&run->memory.transitions, key, next);
    }
    return *next;
}

// In an original, a byte's history is the set of all tagged accesses to it. In C, a store gives
// heap memory a new type, so the set starts anew.
static bool check_original_tags(InterpRun *run, const MemoryAccess *access, uint32_t tag,
                                uint32_t *histories) {
    if (access->write && access->object->heap && run->options->from_c)
        memset(histories, 0, access->size * sizeof *histories);
    uint32_t before = CONFLICT, after = CONFLICT;
    for (uint64_t i = 0; tag && i < access->size; i++) {
        if (histories[i] != before) {
            before = histories[i];
            after = next_history(run, before, tag, access->write);
        }
        if (after == CONFLICT)
            return undefined(run, "accesses with incompatible type tags touch the same bytes");
        histories[i] = after;
    }
    return true;
}

// In optimized code, it is the tag of the last write.
static void check_optimized_tags(const InterpRun *run, MemoryAccess *access, uint32_t tag,
                                 uint32_t *histories) {
    for (uint64_t i = 0; i < access->size; i++) {
        if (access->write)
            histories[i] = tag;
        else if (i == 0 || histories[i] != histories[i - 1])
            access->poisoned |= !tags_may_alias(run, histories[i], tag);
    }
}

bool check_tags(InterpRun *run, MemoryAccess *access, uint32_t tag) {
    MemoryObject *object = access->object;
    if (tag && run->interpreter->tags.items[tag]->immutable) {
        if (access->write && !run->optimized)
            return stop_at_invariant(run);
        access->invariant |= !access->write;
    }
    if (object->protection != MEMORY_WRITABLE || (!tag && !(access->write && object->histories)))
        return true;
    if (!object->histories && !(object->histories = byte_table_new(run, object)))
        return false;
    uint32_t *histories = object->histories + access->address->bits;
    if (!run->optimized)
        return check_original_tags(run, access, tag, histories);
    check_optimized_tags(run, access, tag, histories);
    return true;
}
