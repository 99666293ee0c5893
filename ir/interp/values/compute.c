// One lane of any operation. This file deals with poison, undef and addresses, and leaves numbers,
// known or not, to integers.c and floats.c.
#include "ir/interp/values/compute.h"

bool lane_number(const Type *lane, const Scalar *words, uint64_t *number) {
    *number = words[0].bits;
    for (size_t i = 0; i < type_word_count(lane); i++) {
        if (!scalar_is_number(&words[i]))
            return false;
        *number = i && words[i].bits ? UINT64_MAX : *number;
    }
    return true;
}

void compute_select(InterpRun *run, const Type *lane, const Scalar *const x[3], Scalar *result) {
    Scalar condition = *x[0];
    size_t count = type_word_count(lane);
    if (condition.definedness == UNDEF && run->optimized)
        choose_bits(run, type_int(1), &condition);
    if (!condition.unknown) {
        memcpy(result, x[condition.bits ? 1 : 2], count * sizeof *result);
    } else if (condition.definedness == POISON || x[1]->definedness == POISON ||
               x[2]->definedness == POISON) {
        lane_forget(lane, in_doubt_after(run, &condition), result);
    } else {
        for (size_t i = 0; i < count; i++) {
            Scalar a = address_decay(run, &x[1][i]), b = address_decay(run, &x[2][i]);
            result[i] = scalar_partly_known(a.bits, a.unknown | b.unknown | (a.bits ^ b.bits),
                                            word_width(lane, i));
        }
    }
}

static void select_with_flags(InterpRun *run, const Operation *operation, const Scalar *const x[3],
                              Scalar *result) {
    const Type *lane = operation->to;
    compute_select(run, lane, x, result);
    if (!(operation->flags & FAST_MATH_FLAGS))
        return;
    fast_math_apply(run, operation->flags, lane, result);
    // LangRef can be read to say that the operand which is not chosen counts too.
    for (size_t i = 1; i < 3 && !run->optimized; i++)
        if (x[i]->definedness != POISON && fast_math_rejects(run, operation->flags, lane, x[i]))
            lane_forget(lane, POISON, result);
}

static void cast_pointer(const InterpRun *run, const Operation *operation, const Scalar *operand,
                         Scalar *result) {
    result[0] = address_cast(run, operand, word_width(operation->to, 0));
    for (size_t i = 1; i < type_word_count(operation->to); i++)
        result[i] = (Scalar){0};
}

// An address stays one if the mask clears only bits that its object's alignment gives.
static Scalar mask_pointer(const InterpRun *run, const Scalar *pointer, const Scalar *mask) {
    Scalar number = address_decay(run, pointer), result = *pointer;
    if (!scalar_is_number(mask) || (pointer->from.slot && number.unknown & ~mask->bits))
        return scalar_unknown(64);
    result.bits -= number.bits & ~mask->bits;
    return pointer->unknown ? scalar_partly_known(result.bits, result.unknown & mask->bits, 64)
                            : result;
}

// Whether the result can be any value, afresh at each use, if an operand can.
static bool passes_undef(const Operation *operation) {
    if (type_is_wide(operation->from) || operation->flags & POISON_FLAGS)
        return false;
    if (operation->op == OP_ICMP)
        return operation->predicate == ICMP_EQ || operation->predicate == ICMP_NE;
    return operation->op == OP_TRUNC || operation->op == OP_ADD || operation->op == OP_SUB ||
           operation->op == OP_XOR;
}

static const Type *operand_lane(const Operation *operation, size_t index) {
    return index + 1 == operation->count ? operation->last : operation->from;
}

static bool compute_numbers(InterpRun *run, const Operation *operation,
                            const Scalar *const given[3], Scalar *result) {
    Scalar words[3][MAX_WORDS];
    const Scalar *x[3] = {words[0], words[0], words[0]};
    Definedness worst = DEFINED;
    for (size_t i = 0; i < operation->count; i++) {
        x[i] = words[i];
        for (size_t k = 0; k < type_word_count(operand_lane(operation, i)); k++) {
            words[i][k] = address_decay(run, &given[i][k]);
            worst = words[i][k].definedness > worst ? words[i][k].definedness : worst;
        }
    }
    if (opcode_has(operation->op, TRAIT_DIVIDES) && !check_division(run, operation, x))
        return false;
    if (worst == POISON || (worst == UNDEF && run->optimized && passes_undef(operation))) {
        lane_forget(operation->to, worst, result);
        return true;
    }
    for (size_t i = 0; i < operation->count && run->optimized; i++)
        if (words[i]->definedness == UNDEF)
            choose_bits(run, operand_lane(operation, i), words[i]);
    if (operation->from->kind == TYPE_FLOAT || operation->to->kind == TYPE_FLOAT)
        compute_float(run, operation, x, result);
    else
        compute_integer(run, operation, x, result);
    return true;
}

static bool compute_addresses(InterpRun *run, const Operation *operation, const Scalar *const x[3],
                              Scalar *result, unsigned *broken_flags) {
    if (operation->from->bits != WORD_BITS || !(x[0]->from.slot | x[1]->from.slot))
        return false;
    StepResult outcome = {0};
    bool in_any_layout = address_arithmetic(run, operation, x[0], x[1], &outcome);
    if (in_any_layout) {
        *result = outcome.value;
        settle_in_layout(run, result);
        *broken_flags = outcome.broken_flags;
    }
    return in_any_layout || (run->optimized && compute_in_layout(run, operation, x, result));
}

bool compute_lane(InterpRun *run, const Operation *operation, const Scalar *const x[3],
                  Scalar *result, unsigned *broken_flags) {
    *broken_flags = opcode_table[operation->op].allowed_flags & POISON_FLAGS & BASIC_FLAGS;
    switch (operation->op) {
    case OP_SELECT:
        select_with_flags(run, operation, x, result);
        return true;
    case OP_BITCAST:
        memcpy(result, x[0], type_word_count(operation->to) * sizeof *result);
        return true;
    case OP_PTRTOINT:
    case OP_INTTOPTR:
    case OP_PTRMASK:
        if (x[0]->definedness == POISON || x[1]->definedness == POISON)
            lane_forget(operation->to, POISON, result);
        else if (operation->op == OP_PTRMASK)
            *result = mask_pointer(run, x[0], x[1]);
        else
            cast_pointer(run, operation, x[0], result);
        return true;
    default:
        return compute_addresses(run, operation, x, result, broken_flags) ||
               compute_numbers(run, operation, x, result);
    }
}
