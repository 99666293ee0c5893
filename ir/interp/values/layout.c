// Arithmetic across objects in optimized code.
//
// Where objects lie is unknown, so an original cannot compare or subtract pointers into two of
// them. A vectorized loop does just that, to see whether its arrays overlap. Optimized code must be
// right for every layout, so it is run in one: each slot has an address of its own.
//
// Operations that only move bits are left out. They may be copying a pointer piece by piece, and
// its pieces must not turn into plain numbers.
#include "ir/interp/values/compute.h"

// No difference of two addresses, and no sum, is an address.
#define FIRST_ADDRESS (UINT64_C(1) << 60)
enum { SLOT_SHIFT = 41, SLOT_LIMIT = 1 << 18 };

static uint64_t address_of(const MemoryObject *object, uint64_t slot) {
    return FIRST_ADDRESS + (slot << SLOT_SHIFT) + object->misalign;
}

static bool number_in_layout(const InterpRun *run, const Scalar *value, uint64_t *number) {
    const MemoryObject *object = object_of(run, value);
    *number = value->bits + (object ? address_of(object, value->from.slot) : 0);
    return object ? value->from.slot < SLOT_LIMIT : scalar_is_number(value);
}

// An optimizer may write q + (p - r) as (q - r) + p, which is an address in q's object all the
// same.
static Scalar value_in_layout(const InterpRun *run, uint64_t number) {
    uint64_t slot = (number - FIRST_ADDRESS + (UINT64_C(1) << (SLOT_SHIFT - 1))) >> SLOT_SHIFT;
    if (!slot || slot >= run->object_count)
        return (Scalar){.bits = number};
    const MemoryObject *object = &run->objects.items[slot];
    return (Scalar){.bits = number - address_of(object, slot),
                    .from = {.slot = (uint32_t)slot, .serial = object->serial}};
}

void settle_in_layout(const InterpRun *run, Scalar *value) {
    uint64_t number;
    if (!run->values.used_layout || !value->from.slot || !number_in_layout(run, value, &number))
        return;
    Scalar settled = value_in_layout(run, number);
    if (settled.from.slot != value->from.slot)
        *value = settled;
}

bool compute_in_layout(InterpRun *run, const Operation *operation, const Scalar *const x[3],
                       Scalar *result) {
    Opcode op = operation->op;
    bool chooses = op == OP_UMIN || op == OP_UMAX || op == OP_SMIN || op == OP_SMAX;
    uint64_t numbers[2];
    if (!(chooses || op == OP_ICMP || op == OP_ADD || op == OP_SUB || op == OP_MUL || op == OP_XOR))
        return false;
    // This asks whether two addresses share a page. Code that asks may go on to read past the
    // object, as far as the page's end, and only a machine can say whether that is safe.
    if (op == OP_XOR && x[0]->from.slot == x[1]->from.slot && x[0]->bits != x[1]->bits)
        return false;
    if (!number_in_layout(run, x[0], &numbers[0]) || !number_in_layout(run, x[1], &numbers[1]))
        return false;
    run->values.used_layout = true;
    Evaluation value = evaluate_operation(operation, numbers);
    if (value.broken_flags & operation->flags)
        *result = scalar_unknown(operation->to->bits);
    else
        *result = chooses ? *x[value.bits != numbers[0]] : value_in_layout(run, value.bits);
    return true;
}
