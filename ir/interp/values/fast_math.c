// The fast-math flags. nnan and ninf give poison, and nsz frees the sign of a zero.
//
// reassoc, arcp and afn allow whole expressions to be rewritten, so an exact step is not enough:
// (1e20 - 1e20) + 1 is exact as written, and in no other order. An original's result is known only
// if the terms are so few and so short that no order can round. The run keeps no expressions, only
// bounds over all of its sums so far: see ExactSums.
#include "ir/interp/numbers/real.h"
#include "ir/interp/values/compute.h"

#include <math.h>

bool fast_math_rejects(const InterpRun *run, unsigned flags, const Type *type,
                       const Scalar *value) {
    unsigned excluded = (flags & FLAG_NNAN ? FPCLASS_SIGNALLING_NAN | FPCLASS_QUIET_NAN : 0) |
                        (flags & FLAG_NINF ? FPCLASS_INFINITY | FPCLASS_NEGATIVE_INFINITY : 0);
    if (!excluded || type->kind != TYPE_FLOAT)
        return false;
    unsigned classes = real_classes(value, type);
    return run->optimized ? !(classes & ~excluded) : classes & excluded;
}

void fast_math_free_zero(InterpRun *run, unsigned flags, const Type *type, Scalar *value) {
    if (!(flags & FLAG_NSZ) || type->kind != TYPE_FLOAT || value->from.slot)
        return;
    uint64_t sign = ieee_sign(type);
    if (value->bits & ~sign || value->unknown & sign)
        return;
    if (run->optimized && !value->unknown) {
        value->bits ^= next_choice(run) & 1 ? sign : 0;
    } else {
        value->bits = 0;
        value->unknown |= sign;
    }
}

void fast_math_apply(InterpRun *run, unsigned flags, const Type *type, Scalar *words) {
    if (!(flags & FAST_MATH_FLAGS))
        return;
    // With these flags, all members have one type.
    const Type *lane = type;
    while (lane->count)
        lane = member_type(lane, 0);
    for (size_t i = 0; i < word_count(type, run->values.vscale); i++) {
        if (fast_math_rejects(run, flags, lane, &words[i]))
            words[i] = scalar_poison(lane->bits);
        fast_math_free_zero(run, flags, lane, &words[i]);
    }
}

// The exponent of a unit that divides the number and every term that it may have been summed from.
static int unit_of(const ExactSums *sums, double number) {
    int lowest = number == 0 ? 0 : ieee_lowest_bit(number);
    return lowest < sums->unit ? lowest : sums->unit;
}

// Whether the type has every multiple of 2^unit up to `bound`, far from overflow and underflow.
static bool holds_all(const Type *type, double bound, int unit) {
    int digits = (int)type->fraction_bits + 1;
    return unit >= -digits && bound < ldexp(1, digits + unit);
}

static bool sum_is_stable(ExactSums *sums, const Type *type, double a, double b) {
    if (!isfinite(a) || !isfinite(b))
        return false;
    int unit = unit_of(sums, a) < unit_of(sums, b) ? unit_of(sums, a) : unit_of(sums, b);
    if (!holds_all(type, fabs(a) + fabs(b) + sums->cancelled, unit))
        return false;
    double cancelled = fabs(a) + fabs(b) - fabs(a + b);
    sums->unit = unit;
    sums->cancelled += cancelled;
    sums->most_cancelled = fmax(sums->most_cancelled, cancelled);
    return true;
}

// A factor may be multiplied out. A zero does not excuse the other factor, which may be taken
// first.
static bool product_is_stable(const ExactSums *sums, const Type *type, double a, double b) {
    // The range of half is so narrow that two factors which pass may overflow together.
    if (!isfinite(a) || !isfinite(b) || type == type_half())
        return false;
    double bound = ((a == 0 ? 1 : fabs(a)) + sums->most_cancelled) *
                   ((b == 0 ? 1 : fabs(b)) + sums->most_cancelled);
    return holds_all(type, bound, unit_of(sums, a) + unit_of(sums, b));
}

static bool quotient_is_stable(const InterpRun *run, const Operation *operation, double a,
                               double b) {
    if (!isnormal(b) || fabs(b) != ldexp(1, ilogb(b)))
        return false;
    // A processor's estimate of a reciprocal is off even for a power of two.
    if (operation->flags & FLAG_AFN && value_is_local(inst_operand(run->step->inst, 1)))
        return false;
    return product_is_stable(&run->values.sums, operation->to, a, 1 / b);
}

bool fast_math_is_stable(InterpRun *run, const Operation *operation, const double x[3]) {
    ExactSums *sums = &run->values.sums;
    const Type *type = operation->to;
    bool fixed_order = !(operation->flags & FLAG_REASSOC);
    switch (operation->op) {
    case OP_FADD:
        return fixed_order || sum_is_stable(sums, type, x[0], x[1]);
    case OP_FSUB:
        return fixed_order || sum_is_stable(sums, type, x[0], -x[1]);
    case OP_FMUL:
        return fixed_order || product_is_stable(sums, type, x[0], x[1]);
    case OP_FMA:
    case OP_FMULADD:
        return fixed_order || (product_is_stable(sums, type, x[0], x[1]) &&
                               sum_is_stable(sums, type, x[0] * x[1], x[2]));
    case OP_FDIV:
        return quotient_is_stable(run, operation, x[0], x[1]);
    default:
        return operation->op != OP_SQRT && operation->op != OP_POWI &&
               !opcode_is_approximate(operation->op);
    }
}
