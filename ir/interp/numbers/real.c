#include "ir/interp/numbers/real.h"

#include <math.h>

// Beyond this, scaling takes every number out of every type's range.
enum { FAR_EXPONENT = 4096 };

static double (*const library_functions[OPCODE_COUNT])(double) = {
    [OP_EXP] = exp,     [OP_EXP2] = exp2, [OP_EXP10] = exp10, [OP_LOG] = log,   [OP_LOG2] = log2,
    [OP_LOG10] = log10, [OP_SIN] = sin,   [OP_COS] = cos,     [OP_TAN] = tan,   [OP_ASIN] = asin,
    [OP_ACOS] = acos,   [OP_ATAN] = atan, [OP_SINH] = sinh,   [OP_COSH] = cosh, [OP_TANH] = tanh,
};

bool opcode_is_approximate(Opcode op) {
    return library_functions[op] || op == OP_POW || op == OP_ATAN2;
}

bool opcode_is_monotonic(Opcode op) {
    return !opcode_is_approximate(op) && op != OP_FREM && op != OP_POWI;
}

// A result with so few digits that it can only be the true one, such as that of pow(3, 2), is exact
// in every library.
static double from_library(RoundingContext *rounding, double number) {
    rounding->inexact |= (bits_of_double(number) & bits_mask(24)) != 0;
    return ieee_scale(rounding, number, 0);
}

static double integer_power(RoundingContext *rounding, double base, double exponent) {
    double product = 1;
    for (uint64_t left = (uint64_t)fmin(fabs(exponent), 0x1p63); left; left /= 2) {
        product = left & 1 ? ieee_multiply(rounding, product, base) : product;
        base = left > 1 ? ieee_multiply(rounding, base, base) : base;
    }
    return exponent < 0 ? ieee_divide(rounding, 1, product) : product;
}

static double extreme(Opcode op, double a, double b) {
    if (isnan(a) || isnan(b))
        return op == OP_MINIMUM || op == OP_MAXIMUM ? (double)NAN : isnan(a) ? b : a;
    bool less = a < b || (a == b && signbit(a));
    return less == (op == OP_MINNUM || op == OP_MINIMUM || op == OP_MINIMUMNUM) ? a : b;
}

// How an opcode rounds to a whole number.
static RoundingMode whole_rounding(Opcode op, RoundingMode current) {
    switch (op) {
    case OP_FLOOR:
        return ROUND_DOWNWARD;
    case OP_CEIL:
        return ROUND_UPWARD;
    case OP_ROUNDEVEN:
        return ROUND_TO_NEAREST;
    case OP_ROUND:
    case OP_LROUND:
    case OP_LLROUND:
        return ROUND_TO_NEAREST_AWAY;
    case OP_RINT:
    case OP_NEARBYINT:
    case OP_LRINT:
    case OP_LLRINT:
        return current;
    default:
        return ROUND_TOWARD_ZERO;
    }
}

double evaluate_real(Opcode op, RoundingContext *rounding, const double x[3]) {
    switch (op) {
    case OP_FADD:
        return ieee_add(rounding, x[0], x[1]);
    case OP_FSUB:
        return ieee_add(rounding, x[0], -x[1]);
    case OP_FMUL:
        return ieee_multiply(rounding, x[0], x[1]);
    case OP_FDIV:
        return ieee_divide(rounding, x[0], x[1]);
    case OP_FREM:
        return fmod(x[0], x[1]);
    case OP_FMA:
        return ieee_fma(rounding, x[0], x[1], x[2]);
    case OP_FMULADD:
        return ieee_add(rounding, ieee_multiply(rounding, x[0], x[1]), x[2]);
    case OP_SQRT:
        return ieee_sqrt(rounding, x[0]);
    case OP_FPEXT:
    case OP_FPTRUNC:
    case OP_CANONICALIZE:
        return ieee_scale(rounding, x[0], 0);
    case OP_LDEXP:
        return ieee_scale(rounding, x[0], (int)fmax(-FAR_EXPONENT, fmin(x[1], FAR_EXPONENT)));
    case OP_POWI:
        return integer_power(rounding, x[0], x[1]);
    case OP_POW:
        return from_library(rounding, pow(x[0], x[1]));
    case OP_ATAN2:
        return from_library(rounding, atan2(x[0], x[1]));
    case OP_MINNUM:
    case OP_MAXNUM:
    case OP_MINIMUM:
    case OP_MAXIMUM:
    case OP_MINIMUMNUM:
    case OP_MAXIMUMNUM:
        return extreme(op, x[0], x[1]);
    default:
        return library_functions[op]
                   ? from_library(rounding, library_functions[op](x[0]))
                   : ieee_round_to_whole(x[0], whole_rounding(op, rounding->mode));
    }
}

bool evaluate_real_to_integer(const Operation *operation, double number, LaneBits *result) {
    Opcode op = operation->op;
    unsigned width = operation->to->bits;
    bool is_signed = op != OP_FPTOUI && op != OP_FPTOUI_SAT;
    double whole = ieee_round_to_whole(number, whole_rounding(op, operation->rounding));
    int exponent = 0;
    double fraction = isfinite(whole) ? frexp(whole, &exponent) : 0;
    BigInt digits = bigint_of((int64_t)(fraction * 0x1p53), bigint_count_for(width));
    BigInt integer = bigint_shift(&digits, exponent - 53);
    bool fits =
        isfinite(whole) && exponent <= (int)width && bigint_fits(&integer, width, is_signed);
    if (!fits && !isnan(whole))
        integer = bigint_limit(width, is_signed, whole > 0, integer.count);
    bigint_store(&integer, width, result->words);
    return fits || op == OP_FPTOUI_SAT || op == OP_FPTOSI_SAT;
}
