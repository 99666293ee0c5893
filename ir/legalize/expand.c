// The expansions of intrinsics. Operands are built in separate statements wherever both add
// instructions, since C leaves the order of arguments open.
#include "ir/legalize/expand.h"
#include "support/bits.h"

#include <math.h>

typedef enum Rounding { TO_EVEN, TO_ZERO, UP, DOWN, HALF_AWAY } Rounding;

struct Expander {
    Value *(*build)(const Expander *how, Expansion *call);
    Opcode op; // tells the members of a family apart
    bool is_signed;
    Rounding rounding;
};

Value *with_constant(Builder *at, Opcode op, Value *value, uint64_t bits) {
    return build_binary(at, op, value, build_constant(at, value->type, bits));
}

static Value *compare_with(Builder *at, Predicate predicate, Value *value, uint64_t bits) {
    return build_compare(at, predicate, value, build_constant(at, value->type, bits));
}

static Value *resize(Builder *at, Value *value, unsigned bits, Opcode extension) {
    if (value->type->bits == bits)
        return value;
    return build_cast(at, value->type->bits < bits ? extension : OP_TRUNC, value, type_int(bits));
}

static uint64_t sign_bit(const Type *type) {
    return UINT64_C(1) << (type->bits - 1);
}

// Bit counting and reordering work on the next power of two that holds whole bytes.
static Value *widen_to_bytes(Builder *at, Value *value) {
    return resize(at, value, (unsigned)value->type->size * 8, OP_ZEXT);
}

// Groups of `group` ones and zeros, ones lowest: 0x5555..., 0x3333..., 0x0f0f...
static uint64_t alternating(unsigned group) {
    return UINT64_MAX / ((UINT64_C(1) << group) + 1);
}

static Value *count_ones(Builder *at, Value *value) {
    Value *sums = widen_to_bytes(at, value);
    for (unsigned group = 1; group < sums->type->bits; group *= 2) {
        Value *low = with_constant(at, OP_AND, sums, alternating(group));
        Value *high =
            with_constant(at, OP_AND, with_constant(at, OP_LSHR, sums, group), alternating(group));
        sums = build_binary(at, OP_ADD, low, high);
    }
    return resize(at, sums, value->type->bits, OP_ZEXT);
}

static Value *expand_ctpop(const Expander *how, Expansion *call) {
    (void)how;
    return count_ones(call->at, call->arguments[0]);
}

// Smearing the set bits away from one end leaves zeros only at that end.
static Value *expand_count_zeros(const Expander *how, Expansion *call) {
    Builder *at = call->at;
    Value *smeared = call->arguments[0];
    for (unsigned distance = 1; distance < call->type->bits; distance *= 2)
        smeared = build_binary(at, OP_OR, smeared, with_constant(at, how->op, smeared, distance));
    Value *count = count_ones(at, with_constant(at, OP_XOR, smeared, UINT64_MAX));
    if (!as_constant(call->arguments[1])->bits)
        return count;
    return build_select(at, compare_with(at, ICMP_EQ, call->arguments[0], 0),
                        poison_new(at->block->function->module, call->type), count);
}

static Value *reverse_groups(Builder *at, Value *value, unsigned smallest_group) {
    Value *bits = widen_to_bytes(at, value);
    unsigned width = bits->type->bits;
    for (unsigned group = smallest_group; group < width; group *= 2) {
        Value *up =
            with_constant(at, OP_SHL, with_constant(at, OP_AND, bits, alternating(group)), group);
        Value *down =
            with_constant(at, OP_AND, with_constant(at, OP_LSHR, bits, group), alternating(group));
        bits = build_binary(at, OP_OR, up, down);
    }
    if (width > value->type->bits)
        bits = with_constant(at, OP_LSHR, bits, width - value->type->bits);
    return resize(at, bits, value->type->bits, OP_ZEXT);
}

static Value *expand_bswap(const Expander *how, Expansion *call) {
    (void)how;
    return reverse_groups(call->at, call->arguments[0], 8);
}

static Value *expand_bitreverse(const Expander *how, Expansion *call) {
    (void)how;
    return reverse_groups(call->at, call->arguments[0], 1);
}

// The high half of the unsigned product of two i64, from four products of their halves.
static Value *multiply_high(Builder *at, Value *left, Value *right) {
    Value *left_low = with_constant(at, OP_AND, left, UINT32_MAX);
    Value *left_high = with_constant(at, OP_LSHR, left, 32);
    Value *right_low = with_constant(at, OP_AND, right, UINT32_MAX);
    Value *right_high = with_constant(at, OP_LSHR, right, 32);
    Value *sum = with_constant(at, OP_LSHR, build_binary(at, OP_MUL, left_low, right_low), 32);
    sum = build_binary(at, OP_ADD, sum, build_binary(at, OP_MUL, left_high, right_low));
    Value *high = with_constant(at, OP_LSHR, sum, 32);
    sum = with_constant(at, OP_AND, sum, UINT32_MAX);
    sum = build_binary(at, OP_ADD, sum, build_binary(at, OP_MUL, left_low, right_high));
    high = build_binary(at, OP_ADD, high, with_constant(at, OP_LSHR, sum, 32));
    return build_binary(at, OP_ADD, high, build_binary(at, OP_MUL, left_high, right_high));
}

// There is no division here, because a poison operand would make it undefined behaviour.
static Value *product_overflows(Builder *at, Value *left, Value *right, Value *product,
                                bool is_signed) {
    unsigned bits = product->type->bits;
    Opcode extension = is_signed ? OP_SEXT : OP_ZEXT;
    left = resize(at, left, 64, extension);
    right = resize(at, right, 64, extension);
    Value *low = build_binary(at, OP_MUL, left, right);
    Value *truncated = build_compare(at, ICMP_NE, low, resize(at, product, 64, extension));
    if (bits <= 32)
        return truncated;
    Value *high = multiply_high(at, left, right);
    if (is_signed) {
        Value *left_sign = with_constant(at, OP_ASHR, left, 63);
        Value *right_sign = with_constant(at, OP_ASHR, right, 63);
        high = build_binary(at, OP_SUB, high, build_binary(at, OP_AND, left_sign, right));
        high = build_binary(at, OP_SUB, high, build_binary(at, OP_AND, right_sign, left));
        high = build_binary(at, OP_XOR, high, with_constant(at, OP_ASHR, low, 63));
    }
    return build_binary(at, OP_OR, truncated, compare_with(at, ICMP_NE, high, 0));
}

static Value *expand_with_overflow(const Expander *how, Expansion *call) {
    Builder *at = call->at;
    Value *left = call->arguments[0];
    Value *right = call->arguments[1];
    Value *result = build_binary(at, how->op, left, right);
    if (how->op == OP_MUL) {
        call->overflow = product_overflows(at, left, right, result, how->is_signed);
    } else if (how->op == OP_SHL) {
        Value *restored = build_binary(at, how->is_signed ? OP_ASHR : OP_LSHR, result, right);
        call->overflow = build_compare(at, ICMP_NE, restored, left);
    } else if (how->is_signed) {
        // The result moves away from `left` in the wrong direction.
        Value *moved = build_compare(at, how->op == OP_ADD ? ICMP_SLT : ICMP_SGT, result, left);
        call->overflow = build_binary(at, OP_XOR, moved, compare_with(at, ICMP_SLT, right, 0));
    } else {
        call->overflow = build_compare(at, how->op == OP_ADD ? ICMP_ULT : ICMP_UGT, result, left);
    }
    return result;
}

static Value *expand_saturating(const Expander *how, Expansion *call) {
    Builder *at = call->at;
    Value *wrapped = expand_with_overflow(how, call);
    Value *limit = build_constant(at, call->type, how->op == OP_SUB ? 0 : UINT64_MAX);
    if (how->is_signed) { // a signed result overflows on the side of the left operand
        Value *sign = with_constant(at, OP_ASHR, call->arguments[0], call->type->bits - 1);
        limit = with_constant(at, OP_XOR, sign, sign_bit(call->type) - 1);
    }
    return build_select(at, call->overflow, limit, wrapped);
}

static Value *expand_three_way(const Expander *how, Expansion *call) {
    Builder *at = call->at;
    Value *left = call->arguments[0];
    Value *right = call->arguments[1];
    Value *above = build_compare(at, how->is_signed ? ICMP_SGT : ICMP_UGT, left, right);
    Value *below = build_compare(at, how->is_signed ? ICMP_SLT : ICMP_ULT, left, right);
    return build_select(at, below, build_constant(at, call->type, UINT64_MAX),
                        build_cast(at, OP_ZEXT, above, call->type));
}

static Value *expand_fmuladd(const Expander *how, Expansion *call) {
    (void)how;
    Value *product = build_binary(call->at, OP_FMUL, call->arguments[0], call->arguments[1]);
    return build_binary(call->at, OP_FADD, product, call->arguments[2]);
}

static Value *bits_of(Builder *at, Value *real) {
    return build_cast(at, OP_BITCAST, real, type_int(real->type->bits));
}

static Value *is_negative(Builder *at, Value *real) {
    return compare_with(at, ICMP_SLT, bits_of(at, real), 0);
}

static Value *real_constant(Builder *at, const Type *type, double number) {
    return constant_real(at->block->function->module, type, number);
}

static Value *with_sign_of(Builder *at, Value *real, Value *model) {
    Value *magnitude = build_unary(at, OP_FABS, real);
    Value *negated = build_unary(at, OP_FNEG, magnitude);
    return build_select(at, is_negative(at, model), negated, magnitude);
}

static Value *expand_copysign(const Expander *how, Expansion *call) {
    (void)how;
    return with_sign_of(call->at, call->arguments[0], call->arguments[1]);
}

static Value *rounds_away(Builder *at, Rounding rounding, Value *real, Value *truncated) {
    if (rounding != HALF_AWAY)
        return build_compare(at, rounding == UP ? FCMP_OGT : FCMP_OLT, real, truncated);
    Value *fraction = build_unary(at, OP_FABS, build_binary(at, OP_FSUB, real, truncated));
    return build_compare(at, FCMP_OGE, fraction, real_constant(at, real->type, 0.5));
}

// Adding and subtracting the least number that has no fraction bits rounds to nearest, ties to
// even.
static Value *expand_rounding(const Expander *how, Expansion *call) {
    Builder *at = call->at;
    Value *real = call->arguments[0];
    Value *one = real_constant(at, call->type, 1);
    Value *limit = real_constant(at, call->type, call->type->bits == 32 ? 0x1p23 : 0x1p52);
    Value *size = build_unary(at, OP_FABS, real);
    Value *whole = build_binary(at, OP_FSUB, build_binary(at, OP_FADD, size, limit), limit);
    if (how->rounding != TO_EVEN) {
        Value *too_large = build_compare(at, FCMP_OGT, whole, size);
        whole = build_select(at, too_large, build_binary(at, OP_FSUB, whole, one), whole);
    }
    if (how->rounding != TO_EVEN && how->rounding != TO_ZERO) {
        Value *grows = rounds_away(at, how->rounding, real, with_sign_of(at, whole, real));
        whole = build_select(at, grows, build_binary(at, OP_FADD, whole, one), whole);
    }
    Value *has_fraction = build_compare(at, FCMP_OLT, size, limit);
    return build_select(at, has_fraction, with_sign_of(at, whole, real), real);
}

// Of two numbers; -0 is below +0. `op` is OP_SMIN or OP_SMAX.
static Value *ordered_extreme(Builder *at, Opcode op, Value *left, Value *right) {
    Value *wins = build_compare(at, op == OP_SMIN ? FCMP_OLT : FCMP_OGT, left, right);
    Value *tie = build_compare(at, FCMP_OEQ, left, right);
    Value *wins_tie = is_negative(at, op == OP_SMIN ? left : right);
    return build_select(at, build_select(at, tie, wins_tie, wins), left, right);
}

static Value *expand_extreme_or_nan(const Expander *how, Expansion *call) {
    Builder *at = call->at;
    Value *extreme = ordered_extreme(at, how->op, call->arguments[0], call->arguments[1]);
    Value *unordered = build_compare(at, FCMP_UNO, call->arguments[0], call->arguments[1]);
    return build_select(at, unordered, real_constant(at, call->type, NAN), extreme);
}

static Value *expand_extreme_number(const Expander *how, Expansion *call) {
    Builder *at = call->at;
    Value *left = call->arguments[0];
    Value *right = call->arguments[1];
    Value *extreme = ordered_extreme(at, how->op, left, right); // `right`, if either is a NaN
    return build_select(at, build_compare(at, FCMP_UNO, right, right), left, extreme);
}

static Value *expand_saturating_conversion(const Expander *how, Expansion *call) {
    Builder *at = call->at;
    const Type *type = call->type;
    Value *real = call->arguments[0];
    uint64_t lowest = how->is_signed ? sign_bit(type) : 0;
    double end = (double)sign_bit(type) * (how->is_signed ? 1 : 2);
    Value *result = build_cast(at, how->op, real, type);
    Value *low = real_constant(at, real->type, how->is_signed ? -end : 0);
    result = build_select(at, build_compare(at, FCMP_OLT, real, low),
                          build_constant(at, type, lowest), result);
    result = build_select(at, build_compare(at, FCMP_OGE, real, real_constant(at, real->type, end)),
                          build_constant(at, type, lowest - 1), result);
    return build_select(at, build_compare(at, FCMP_UNO, real, real), build_constant(at, type, 0),
                        result);
}

// Each class is a range of bit patterns. A NaN's bits are not compared unless the mask tells
// quiet from signalling, because they differ between correct builds.
static Value *expand_is_fpclass(const Expander *how, Expansion *call) {
    (void)how;
    enum { SIGNALLING_NAN = 1, QUIET_NAN = 2, ANY_NAN = 3, NEGATIVE_ZERO_BIT = 5, ZERO_BIT = 6 };
    Builder *at = call->at;
    Value *real = call->arguments[0];
    uint64_t mask = as_constant(call->arguments[1])->bits;
    uint64_t sign = sign_bit(real->type);
    uint64_t normal = UINT64_C(1) << (real->type->bits == 32 ? 23 : 52);
    uint64_t infinity = sign - normal;
    const uint64_t starts[] = {0, 1, normal, infinity, infinity + 1};

    Value *bits = bits_of(at, real);
    Value *if_number = build_constant(at, type_int(1), 0);
    for (unsigned negative = 0; negative < 2; negative++) {
        for (unsigned i = 0; i + 1 < COUNT_OF(starts); i++) {
            if (!(mask >> (negative ? NEGATIVE_ZERO_BIT - i : ZERO_BIT + i) & 1))
                continue;
            Value *distance = with_constant(at, OP_SUB, bits, starts[i] + negative * sign);
            if_number =
                build_binary(at, OP_OR, if_number,
                             compare_with(at, ICMP_ULT, distance, starts[i + 1] - starts[i]));
        }
    }
    uint64_t nans = mask & ANY_NAN;
    Value *if_nan = build_constant(at, type_int(1), nans == ANY_NAN);
    if (nans == QUIET_NAN || nans == SIGNALLING_NAN)
        if_nan = compare_with(at, nans == QUIET_NAN ? ICMP_NE : ICMP_EQ,
                              with_constant(at, OP_AND, bits, normal / 2), 0);
    return build_select(at, build_compare(at, FCMP_UNO, real, real), if_nan, if_number);
}

static const Expander expanders[OPCODE_COUNT] = {
    [OP_CTPOP] = {.build = expand_ctpop},
    [OP_CTLZ] = {.build = expand_count_zeros, .op = OP_LSHR},
    [OP_CTTZ] = {.build = expand_count_zeros, .op = OP_SHL},
    [OP_BSWAP] = {.build = expand_bswap},
    [OP_BITREVERSE] = {.build = expand_bitreverse},
    [OP_UADD_OVERFLOW] = {.build = expand_with_overflow, .op = OP_ADD},
    [OP_USUB_OVERFLOW] = {.build = expand_with_overflow, .op = OP_SUB},
    [OP_UMUL_OVERFLOW] = {.build = expand_with_overflow, .op = OP_MUL},
    [OP_SADD_OVERFLOW] = {.build = expand_with_overflow, .op = OP_ADD, .is_signed = true},
    [OP_SSUB_OVERFLOW] = {.build = expand_with_overflow, .op = OP_SUB, .is_signed = true},
    [OP_SMUL_OVERFLOW] = {.build = expand_with_overflow, .op = OP_MUL, .is_signed = true},
    [OP_UADD_SAT] = {.build = expand_saturating, .op = OP_ADD},
    [OP_USUB_SAT] = {.build = expand_saturating, .op = OP_SUB},
    [OP_USHL_SAT] = {.build = expand_saturating, .op = OP_SHL},
    [OP_SADD_SAT] = {.build = expand_saturating, .op = OP_ADD, .is_signed = true},
    [OP_SSUB_SAT] = {.build = expand_saturating, .op = OP_SUB, .is_signed = true},
    [OP_SSHL_SAT] = {.build = expand_saturating, .op = OP_SHL, .is_signed = true},
    [OP_UCMP] = {.build = expand_three_way},
    [OP_SCMP] = {.build = expand_three_way, .is_signed = true},
    [OP_FMULADD] = {.build = expand_fmuladd},
    [OP_COPYSIGN] = {.build = expand_copysign},
    [OP_FLOOR] = {.build = expand_rounding, .rounding = DOWN},
    [OP_CEIL] = {.build = expand_rounding, .rounding = UP},
    [OP_FTRUNC] = {.build = expand_rounding, .rounding = TO_ZERO},
    [OP_ROUND] = {.build = expand_rounding, .rounding = HALF_AWAY},
    [OP_ROUNDEVEN] = {.build = expand_rounding, .rounding = TO_EVEN},
    [OP_RINT] = {.build = expand_rounding, .rounding = TO_EVEN},
    [OP_NEARBYINT] = {.build = expand_rounding, .rounding = TO_EVEN},
    [OP_IS_FPCLASS] = {.build = expand_is_fpclass},
    [OP_MINIMUM] = {.build = expand_extreme_or_nan, .op = OP_SMIN},
    [OP_MAXIMUM] = {.build = expand_extreme_or_nan, .op = OP_SMAX},
    [OP_MINIMUMNUM] = {.build = expand_extreme_number, .op = OP_SMIN},
    [OP_MAXIMUMNUM] = {.build = expand_extreme_number, .op = OP_SMAX},
    [OP_MINNUM] = {.build = expand_extreme_number, .op = OP_SMIN},
    [OP_MAXNUM] = {.build = expand_extreme_number, .op = OP_SMAX},
    [OP_FPTOUI_SAT] = {.build = expand_saturating_conversion, .op = OP_FPTOUI},
    [OP_FPTOSI_SAT] = {.build = expand_saturating_conversion, .op = OP_FPTOSI, .is_signed = true},
};

const Expander *expander_find(Opcode op) {
    return expanders[op].build ? &expanders[op] : NULL;
}

Value *expand(const Expander *expander, Expansion *expansion) {
    return expander->build(expander, expansion);
}
