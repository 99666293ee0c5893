// The attributes that speak of one value, on an argument, a result or a load. Those that give
// poison come first, so that noundef turns them into undefined behaviour.
#include "ir/interp/memory/memory.h"

#define VALUE_ATTRIBUTES (LANE_ATTRIBUTES | ATTR_NOUNDEF | DEREFERENCEABLE_ATTRIBUTES)
#define LANE_ATTRIBUTES (ATTR_NONNULL | ATTR_ALIGN | ATTR_RANGE | ATTR_NOFPCLASS)
#define DEREFERENCEABLE_ATTRIBUTES (ATTR_DEREFERENCEABLE | ATTR_DEREFERENCEABLE_OR_NULL)

Certainty words_are_equal(const Scalar *a, const Scalar *b) {
    if (a->unknown || b->unknown) {
        bool numbers = !a->from.slot && !b->from.slot;
        return numbers && (a->bits ^ b->bits) & ~(a->unknown | b->unknown) ? CERTAINLY_NOT
                                                                           : PERHAPS;
    }
    bool same =
        a->bits == b->bits && a->from.slot == b->from.slot && a->from.serial == b->from.serial;
    return same ? CERTAINLY : CERTAINLY_NOT;
}

static Certainty is_in_range(const InterpRun *run, IntervalList range, const Type *lane,
                             const Scalar *words) {
    unsigned __int128 low = 0, unknown = 0;
    for (size_t i = type_word_count(lane); i-- > 0;) {
        Scalar number = address_decay(run, &words[i]);
        low = low << WORD_BITS | number.bits;
        unknown = unknown << WORD_BITS | number.unknown;
    }
    if (!unknown)
        return intervals_contain(range, low) ? CERTAINLY : CERTAINLY_NOT;
    // All from `low` to `low | unknown` lie in one interval.
    for (const Interval *at = range.items; at < range.items + range.count; at++) {
        unsigned __int128 first = low - at->low, length = at->high - at->low;
        if (first < length && unknown < length - first)
            return CERTAINLY;
    }
    return PERHAPS;
}

static Certainty avoids_classes(unsigned excluded, const Type *lane, const Scalar *word) {
    unsigned possible = real_classes(word, lane);
    return !(possible & excluded) ? CERTAINLY : possible & ~excluded ? PERHAPS : CERTAINLY_NOT;
}

static Certainty both(Certainty a, Certainty b) {
    return a < b ? a : b;
}

static Certainty lane_holds(const InterpRun *run, const Attributes *set, const Type *lane,
                            const Scalar *words) {
    if (lane->kind == TYPE_INT && attributes_have(set, ATTR_RANGE))
        return is_in_range(run, set->range, lane, words);
    if (lane->kind == TYPE_FLOAT && attributes_have(set, ATTR_NOFPCLASS))
        return avoids_classes(set->excluded_classes, lane, words);
    if (lane->kind != TYPE_PTR)
        return CERTAINLY;
    return both(attributes_have(set, ATTR_NONNULL) ? address_is_nonnull(words) : CERTAINLY,
                set->align ? address_is_aligned(run, words, set->align) : CERTAINLY);
}

// Makes each lane that breaks an attribute poison. Returns whether there was one.
static bool poison_lanes(const InterpRun *run, AttributePair pair, const Type *type,
                         Scalar *words) {
    unsigned vscale = run->values.vscale;
    bool broken = false;
    if (!type_is_scalar(type)) {
        uint64_t count = type->kind == TYPE_VECTOR ? type_lane_count(type, vscale) : type->count;
        for (uint64_t i = 0; i < count; words += word_count(member_type(type, i++), vscale))
            broken |= poison_lanes(run, pair, member_type(type, i), words);
        return broken;
    }
    if (words->definedness == POISON)
        return false;
    Certainty holds =
        both(lane_holds(run, pair.site, type, words), lane_holds(run, pair.callee, type, words));
    broken = holds == CERTAINLY_NOT || (holds == PERHAPS && !run->optimized);
    if (broken)
        words_forget(type, vscale, POISON, words);
    return broken;
}

static bool is_running(const InterpRun *run, uint32_t started, size_t below) {
    for (size_t depth = below; started && depth-- > 0;)
        if (run->frames.items[depth].state.started <= started)
            return run->frames.items[depth].state.started == started;
    return false;
}

bool check_dereferenceable(InterpRun *run, const Scalar *address, uint64_t size, size_t holder) {
    if (address->unknown && address->definedness == DEFINED && run->optimized)
        return true;
    MemoryObject *object = memory_locate(run, address, size);
    if (!object) {
        if (run->ending == ENDED_UNDEFINED)
            run->reason = "a pointer is not dereferenceable as its attribute promises";
        return false;
    }
    bool can_be_freed = object->heap || object->given;
    if (holder && can_be_freed && !run->optimized &&
        !is_running(run, object->dereferenceable_in, holder))
        object->dereferenceable_in = run->frames.items[holder - 1].state.started;
    return true;
}

uint64_t dereferenceable_size(AttributePair pair, const Scalar *address) {
    uint64_t size = 0;
    for (const Attributes *const *set = (const Attributes *[]){pair.site, pair.callee, NULL}; *set;
         set++) {
        uint64_t sizes[] = {(*set)->dereferenceable,
                            is_null(address) ? 0 : (*set)->dereferenceable_or_null,
                            (*set)->type ? (*set)->type->size : 0};
        for (size_t i = 0; i < COUNT_OF(sizes); i++)
            size = sizes[i] > size ? sizes[i] : size;
    }
    return size;
}

bool check_value_attributes(InterpRun *run, AttributePair pair, const Type *type, Scalar *words,
                            size_t holder) {
    uint64_t flags = pair_flags(pair);
    if (!(flags & VALUE_ATTRIBUTES))
        return true;
    bool broken = flags & LANE_ATTRIBUTES && poison_lanes(run, pair, type, words);
    if (!(flags & ~LANE_ATTRIBUTES & VALUE_ATTRIBUTES))
        return true;
    if (broken)
        return invalid(run, VIOLATION_OPERATION,
                       "a noundef value breaks its nonnull, align, range or nofpclass");
    for (size_t i = 0, count = word_count(type, run->values.vscale); i < count; i++)
        if (words[i].definedness != DEFINED)
            return invalid(run, VIOLATION_OPERATION, "a noundef value is poison or undef");
    uint64_t size = flags & DEREFERENCEABLE_ATTRIBUTES ? dereferenceable_size(pair, words) : 0;
    return !size || check_dereferenceable(run, words, size, holder);
}

bool attributes_apply(InterpRun *run, const Attributes *set, const Type *type, Scalar *words) {
    return check_value_attributes(run, (AttributePair){set, &no_attributes}, type, words,
                                  run->step->op == OP_LOAD ? run->frames.count : 0);
}
