// Addresses. Each is an object and an offset; where the object lies is unknown, beyond its
// alignment and that it is far from both ends of the address space.
#include "ir/core/opcodes/eval.h"
#include "ir/interp/memory/memory.h"
#include "ir/interp/values/compute.h"

// Within these offsets no layout makes an address wrap, change sign or be null, so one stand-in
// for the object's address answers for all.
#define LOWEST_OFFSET (-INT64_C(4096))
#define HIGHEST_OFFSET (INT64_C(1) << 40)
#define STAND_IN_ADDRESS (UINT64_C(1) << 16)

static bool is_near(uint64_t offset) {
    return (int64_t)offset >= LOWEST_OFFSET && (int64_t)offset <= HIGHEST_OFFSET;
}

static bool is_near_address(const Scalar *value) {
    return value->from.slot && is_near(value->bits);
}

static bool same_object(const Scalar *a, const Scalar *b) {
    return a->from.slot == b->from.slot && a->from.serial == b->from.serial;
}

Scalar address_decay(const InterpRun *run, const Scalar *value) {
    if (!value->from.slot)
        return *value;
    const MemoryObject *object = object_of(run, value);
    if (!object)
        return scalar_unknown(64);
    return scalar_partly_known(object->misalign + value->bits, ~(object->align - 1), 64);
}

static Evaluation evaluate_with_stand_in(const Operation *operation, const Scalar *a,
                                         const Scalar *b) {
    return evaluate_operation(operation,
                              (uint64_t[]){a->bits + (a->from.slot ? STAND_IN_ADDRESS : 0),
                                           b->bits + (b->from.slot ? STAND_IN_ADDRESS : 0)});
}

Certainty address_is_aligned(const InterpRun *run, const Scalar *address, uint64_t align) {
    Scalar number = address_decay(run, address);
    if (number.bits & (align - 1))
        return CERTAINLY_NOT;
    if (!(number.unknown & (align - 1)))
        return CERTAINLY;
    return object_of(run, address) ? CERTAINLY_NOT : PERHAPS;
}

Certainty address_is_nonnull(const Scalar *address) {
    if (address->from.slot)
        return is_near(address->bits) ? CERTAINLY : PERHAPS;
    return address->bits ? CERTAINLY : address->unknown ? PERHAPS : CERTAINLY_NOT;
}

// A caller may have merged two objects if the callee is said not to look at their addresses.
static bool is_hidden(const InterpRun *run, const Scalar *address) {
    return !run->optimized && running_scope(run, address->from.scope)->hides_address;
}

// The end of one object may be the start of another, and dead objects may share storage.
static bool are_apart(const InterpRun *run, const Scalar *a, const Scalar *b) {
    const MemoryObject *first = object_of(run, a), *second = object_of(run, b);
    if (!first || !second || first->dead || second->dead || is_hidden(run, a) || is_hidden(run, b))
        return false;
    return a->bits < first->size && b->bits < second->size && !objects_may_merge(first, second);
}

static bool compare_addresses(const InterpRun *run, const Operation *operation, const Scalar *a,
                              const Scalar *b, StepResult *outcome) {
    bool near = (is_near_address(a) || (!a->from.slot && a->bits < GUEST_PAGE_SIZE)) &&
                (is_near_address(b) || (!b->from.slot && b->bits < GUEST_PAGE_SIZE));
    bool is_equality = operation->predicate == ICMP_EQ || operation->predicate == ICMP_NE;
    if (a->from.slot && b->from.slot && !same_object(a, b)) {
        outcome->value.bits = operation->predicate == ICMP_NE;
        return is_equality && are_apart(run, a, b);
    }
    if (!near && !(is_equality && same_object(a, b) && !(operation->flags & FLAG_SAMESIGN)))
        return false;
    outcome->value.bits = evaluate_with_stand_in(operation, a, b).bits;
    outcome->broken_flags = near ? 0 : FLAG_SAMESIGN;
    return true;
}

bool address_arithmetic(const InterpRun *run, const Operation *operation, const Scalar *a,
                        const Scalar *b, StepResult *outcome) {
    if (a->unknown || b->unknown || !(a->from.slot || b->from.slot))
        return false;
    if (operation->op == OP_ICMP)
        return compare_addresses(run, operation, a, b, outcome);
    Scalar result;
    if (operation->op == OP_ADD && !(a->from.slot && b->from.slot))
        result = (Scalar){.bits = a->bits + b->bits, .from = a->from.slot ? a->from : b->from};
    else if (operation->op == OP_SUB && !b->from.slot)
        result = (Scalar){.bits = a->bits - b->bits, .from = a->from};
    else if (operation->op == OP_SUB && same_object(a, b))
        result = (Scalar){.bits = a->bits - b->bits};
    else
        return false;
    bool near = true;
    for (const Scalar *const *value = (const Scalar *[]){a, b, &result, NULL}; *value; value++)
        near &= !(*value)->from.slot || is_near((*value)->bits);
    outcome->broken_flags =
        near ? evaluate_with_stand_in(operation, a, b).broken_flags : FLAG_NSW | FLAG_NUW;
    bool broken = operation->flags & outcome->broken_flags;
    outcome->value = !broken ? result : near ? scalar_poison(64) : doubtful(run, 64);
    return true;
}

Scalar address_cast(const InterpRun *run, const Scalar *operand, unsigned width) {
    if (operand->definedness == POISON)
        return scalar_poison(width);
    if (operand->from.slot && width == 64)
        return *operand;
    Scalar number = address_decay(run, operand);
    return scalar_partly_known(number.bits, number.unknown, width);
}

// The sum of a getelementptr's strides.
typedef struct OffsetSum {
    int64_t offset;
    int64_t lowest, highest; // on the way, the start included
    bool moved;              // an index was not 0
    bool backwards;
    bool overflowed;
} OffsetSum;

static void walk_stride(OffsetSum *walk, int64_t distance) {
    walk->backwards |= distance < 0;
    walk->overflowed |= __builtin_add_overflow(walk->offset, distance, &walk->offset);
    walk->lowest = walk->offset < walk->lowest ? walk->offset : walk->lowest;
    walk->highest = walk->offset > walk->highest ? walk->offset : walk->highest;
}

static const Scalar *stride_index(const InterpRun *run, const Stride *stride, size_t lane) {
    return operand_value(run, run->frame_registers, stride->index) + lane * stride->lane_words;
}

static int64_t stride_scale(InterpRun *run, const Stride *stride) {
    return stride->scalable ? stride->scale * use_vscale(run) : stride->scale;
}

// The flags that break as a wide index is cut to its first word.
static unsigned truncation_wraps(const Type *type, const Scalar *index) {
    unsigned broken = 0;
    for (size_t i = 1; i < type_word_count(type); i++) {
        uint64_t extension = (int64_t)index->bits < 0 ? bits_mask(word_width(type, i)) : 0;
        broken |= (index[i].bits ? FLAG_NUW : 0) | (index[i].bits != extension ? FLAG_NUSW : 0);
    }
    return broken;
}

// Which of nuw and nusw break, for known indices. Without `address`, those that do from any.
static unsigned find_wraps(InterpRun *run, size_t lane, const uint64_t *address) {
    const DecodedInst *step = run->step;
    uint64_t at = address ? *address : 0, unsigned_sum = at, product;
    int64_t sum = 0;
    unsigned broken = 0;
    for (const Stride *stride = step->strides; stride < step->strides + step->count; stride++) {
        int64_t count = stride->offset, scale = 1, distance;
        if (stride->index_type) {
            const Scalar *index = stride_index(run, stride, lane);
            broken |= truncation_wraps(stride->index_type, index);
            count = bits_signed(index->bits, word_width(stride->index_type, 0));
            scale = stride_scale(run, stride);
        }
        if (__builtin_mul_overflow((uint64_t)count, (uint64_t)scale, &product) ||
            __builtin_add_overflow(unsigned_sum, product, &unsigned_sum))
            broken |= FLAG_NUW;
        if (__builtin_mul_overflow(count, scale, &distance) ||
            __builtin_add_overflow(sum, distance, &sum) ||
            (address && __builtin_add_overflow(at, distance, &at)))
            broken |= FLAG_NUSW;
    }
    return broken | (broken & FLAG_NUSW ? FLAG_INBOUNDS : 0);
}

// Sets the flags that the walk certainly breaks, and returns those that it may break.
static unsigned judge_walk(InterpRun *run, const Scalar *base, size_t lane, const OffsetSum *walk,
                           unsigned *broken) {
    const MemoryObject *object = object_of(run, base);
    if (!walk->moved)
        return 0;
    if (!base->from.slot) {
        *broken = find_wraps(run, lane, &base->bits) | (base->bits ? 0 : FLAG_INBOUNDS);
        return FLAG_INBOUNDS;
    }
    if (object && object->demand && run->step->flags & FLAG_INBOUNDS)
        object_demand(object, walk->lowest, (uint64_t)walk->highest - (uint64_t)walk->lowest);
    if (object && (walk->lowest < 0 || (uint64_t)walk->highest > object->size))
        *broken = FLAG_INBOUNDS;
    if (walk->overflowed || !is_near((uint64_t)walk->lowest) || !is_near((uint64_t)walk->highest)) {
        *broken |= find_wraps(run, lane, NULL);
        return FLAG_INBOUNDS | FLAG_NUW | FLAG_NUSW;
    }
    *broken |= walk->backwards ? FLAG_NUW : 0;
    return object ? 0 : FLAG_INBOUNDS;
}

static Scalar low_bits_of_sum(const InterpRun *run, const Scalar *base, uint64_t distance,
                              uint64_t carries) {
    Scalar start = address_decay(run, base);
    carries |= start.unknown;
    return scalar_partly_known(start.bits + distance, carries | -carries, 64);
}

unsigned address_index(InterpRun *run, const Scalar *base, size_t lane, Scalar *result) {
    const DecodedInst *step = run->step;
    int64_t start = (int64_t)base->bits;
    OffsetSum walk = {.offset = start, .lowest = start, .highest = start};
    Definedness worst = base->definedness;
    bool unknown = base->unknown;
    uint64_t carries = 0; // its lowest bit is the first that an unknown index can change
    for (const Stride *stride = step->strides; stride < step->strides + step->count; stride++) {
        int64_t distance = stride->offset;
        if (stride->index_type) {
            const Scalar *index = stride_index(run, stride, lane);
            worst = index->definedness > worst ? index->definedness : worst;
            unknown |= !scalar_is_number(index);
            carries |= (index->from.slot ? 1 : index->unknown) * (uint64_t)stride->scale;
            for (size_t i = 1; i < type_word_count(stride->index_type); i++) {
                unknown |= !scalar_is_number(&index[i]);
                walk.overflowed |= (truncation_wraps(stride->index_type, index) & FLAG_NUSW) != 0;
            }
            walk.overflowed |=
                __builtin_mul_overflow(bits_signed(index->bits, word_width(stride->index_type, 0)),
                                       stride_scale(run, stride), &distance);
        }
        walk.moved |= distance || walk.overflowed;
        walk_stride(&walk, distance);
    }
    unsigned broken = 0;
    unsigned unsure = unknown ? FLAG_INBOUNDS | FLAG_NUW | FLAG_NUSW
                              : judge_walk(run, base, lane, &walk, &broken);
    if (worst == POISON || step->flags & (run->optimized ? broken : broken | unsure))
        *result = scalar_poison(64);
    else if (unknown)
        *result = low_bits_of_sum(run, base, (uint64_t)walk.offset - base->bits, carries);
    else
        *result = (Scalar){.bits = (uint64_t)walk.offset, .from = base->from};
    if (unknown && worst == UNDEF && !run->optimized)
        result->from.scope = base->from.scope;
    return broken | unsure;
}
