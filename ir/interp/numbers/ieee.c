#include "ir/interp/numbers/ieee.h"

#include <math.h>

enum { DOUBLE_DIGITS = 53, TOP_BIT = 125 };

// significand * 2^exponent. If bits have been dropped, the lowest one that is left is set. That
// keeps the number on the same side of every boundary that rounding to 53 bits or fewer has.
typedef struct Unrounded {
    bool negative;
    int exponent;
    unsigned __int128 significand;
} Unrounded;

static int exponent_bias(const Type *type) {
    return (1 << (type->bits - type->fraction_bits - 2)) - 1;
}

// The exponent of the least subnormal number.
static int least_exponent(const Type *type) {
    return 1 - exponent_bias(type) - (int)type->fraction_bits;
}

double ieee_decode(const Type *type, uint64_t bits) {
    uint64_t magnitude = bits & ~ieee_sign(type), hidden = UINT64_C(1) << type->fraction_bits;
    if (magnitude > ieee_infinity(type))
        return (double)NAN;
    if (type->bits >= 32)
        return type->bits == 32 ? (double)float_of_bits(bits) : double_of_bits(bits);
    int field = (int)(magnitude >> type->fraction_bits);
    double number =
        magnitude == ieee_infinity(type) ? (double)INFINITY
        : field ? ldexp((double)(hidden + magnitude % hidden), least_exponent(type) + field - 1)
                : ldexp((double)magnitude, least_exponent(type));
    return bits & ieee_sign(type) ? -number : number;
}

uint64_t ieee_encode(const Type *type, double number) {
    if (type->bits >= 32)
        return type->bits == 32 ? bits_of_float((float)number) : bits_of_double(number);
    uint64_t sign = signbit(number) ? ieee_sign(type) : 0;
    if (isinf(number) || number == 0)
        return sign | (number == 0 ? 0 : ieee_infinity(type));
    int above_least = ilogb(number) - (int)type->fraction_bits - least_exponent(type);
    above_least = above_least > 0 ? above_least : 0;
    return sign | (((uint64_t)above_least << type->fraction_bits) +
                   (uint64_t)ldexp(fabs(number), -least_exponent(type) - above_least));
}

static bool is_ordinary(double number) {
    return isfinite(number) && number != 0;
}

// Its significand has exactly 53 bits.
static Unrounded unpack(double number) {
    int exponent;
    double fraction = frexp(fabs(number), &exponent);
    return (Unrounded){number < 0, exponent - DOUBLE_DIGITS, (uint64_t)(fraction * 0x1p53)};
}

int ieee_lowest_bit(double number) {
    Unrounded x = unpack(number);
    return x.exponent + __builtin_ctzll((uint64_t)x.significand);
}

static int length_of(unsigned __int128 number) {
    uint64_t high = (uint64_t)(number >> 64);
    return high ? 128 - __builtin_clzll(high) : 64 - __builtin_clzll((uint64_t)number);
}

static Unrounded with_exponent(Unrounded x, int exponent) {
    int drop = exponent - x.exponent;
    if (drop <= 0)
        x.significand <<= -drop;
    else if (drop >= 128)
        x.significand = 1;
    else
        x.significand = x.significand >> drop | (x.significand << (128 - drop) != 0);
    x.exponent = exponent;
    return x;
}

// The exponent at which the highest bit is TOP_BIT.
static int top_exponent(Unrounded x) {
    return x.exponent + length_of(x.significand) - 1 - TOP_BIT;
}

// `rest` is what lies below the last digit, in quarters.
static bool rounds_away(RoundingMode mode, bool negative, bool odd, unsigned rest) {
    switch (mode) {
    case ROUND_TO_NEAREST:
        return rest > 2 || (rest == 2 && odd);
    case ROUND_TO_NEAREST_AWAY:
        return rest >= 2;
    case ROUND_TOWARD_ZERO:
        return false;
    default:
        return rest && negative == (mode == ROUND_DOWNWARD);
    }
}

static double round_to_type(RoundingContext *rounding, Unrounded x) {
    const Type *type = rounding->type;
    int last = x.exponent + length_of(x.significand) - 1 - (int)type->fraction_bits;
    last = last > least_exponent(type) ? last : least_exponent(type);
    uint64_t quarters = (uint64_t)with_exponent(x, last - 2).significand, digits = quarters / 4;
    rounding->inexact |= quarters % 4 != 0;
    digits += rounds_away(rounding->mode, x.negative, digits & 1, quarters % 4);
    double magnitude = 0;
    if (digits && last + length_of(digits) - 1 > exponent_bias(type)) {
        rounding->inexact = true;
        magnitude = ieee_decode(type, ieee_infinity(type) -
                                          !rounds_away(rounding->mode, x.negative, true, 3));
    } else {
        magnitude = ldexp((double)digits, last);
    }
    return x.negative ? -magnitude : magnitude;
}

// The sum of two numbers that cancel.
static double cancelled(const RoundingContext *rounding) {
    return rounding->mode == ROUND_DOWNWARD ? -0.0 : 0.0;
}

static double round_sum(RoundingContext *rounding, Unrounded a, Unrounded b) {
    int exponent = top_exponent(a) > top_exponent(b) ? top_exponent(a) : top_exponent(b);
    a = with_exponent(a, exponent);
    b = with_exponent(b, exponent);
    Unrounded sum = a.significand > b.significand ? a : b;
    unsigned __int128 other = a.significand > b.significand ? b.significand : a.significand;
    sum.significand += a.negative == b.negative ? other : -other;
    return sum.significand ? round_to_type(rounding, sum) : cancelled(rounding);
}

static Unrounded exact_product(double a, double b) {
    Unrounded x = unpack(a), y = unpack(b);
    return (Unrounded){x.negative != y.negative, x.exponent + y.exponent,
                       x.significand * y.significand};
}

double ieee_add(RoundingContext *rounding, double a, double b) {
    if (is_ordinary(a) && is_ordinary(b))
        return round_sum(rounding, unpack(a), unpack(b));
    return a == 0 && b == 0 && !signbit(a) != !signbit(b) ? cancelled(rounding) : a + b;
}

double ieee_multiply(RoundingContext *rounding, double a, double b) {
    return is_ordinary(a) && is_ordinary(b) ? round_to_type(rounding, exact_product(a, b)) : a * b;
}

double ieee_fma(RoundingContext *rounding, double a, double b, double c) {
    if (!is_ordinary(a) || !is_ordinary(b))
        return ieee_add(rounding, a * b, c);
    if (!is_ordinary(c))
        return c == 0 ? ieee_multiply(rounding, a, b) : c;
    return round_sum(rounding, exact_product(a, b), unpack(c));
}

double ieee_divide(RoundingContext *rounding, double a, double b) {
    if (!is_ordinary(a) || !is_ordinary(b))
        return a / b;
    Unrounded x = unpack(a), y = unpack(b);
    x = with_exponent(x, top_exponent(x));
    return round_to_type(rounding, (Unrounded){x.negative != y.negative, x.exponent - y.exponent,
                                               x.significand / y.significand |
                                                   (x.significand % y.significand != 0)});
}

double ieee_sqrt(RoundingContext *rounding, double a) {
    if (!is_ordinary(a) || a < 0)
        return a < 0 ? (double)NAN : a;
    Unrounded x = unpack(a);
    x = with_exponent(x, top_exponent(x) + (top_exponent(x) & 1));
    // One step of Newton's method leaves the estimate right, or one too large.
    unsigned __int128 root = (uint64_t)sqrt((double)x.significand);
    root = (root + x.significand / root) / 2;
    root -= root * root > x.significand;
    return round_to_type(rounding,
                         (Unrounded){false, x.exponent / 2, root | (root * root != x.significand)});
}

double ieee_scale(RoundingContext *rounding, double a, int exponent) {
    if (!is_ordinary(a))
        return a;
    Unrounded x = unpack(a);
    x.exponent += exponent;
    return round_to_type(rounding, x);
}

double ieee_from_integer(RoundingContext *rounding, const BigInt *integer) {
    BigInt magnitude = bigint_magnitude(integer);
    int length = (int)bigint_length(&magnitude), drop = length > WORD_BITS ? length - WORD_BITS : 0;
    if (!length)
        return 0;
    uint64_t top = bigint_shift(&magnitude, -drop).words[0];
    top |= (int)bigint_trailing_zeros(&magnitude) < drop;
    return round_to_type(rounding, (Unrounded){bigint_is_negative(integer), drop, top});
}

double ieee_round_to_whole(double a, RoundingMode mode) {
    static double (*const functions[])(double) = {[ROUND_TOWARD_ZERO] = trunc,
                                                  [ROUND_TO_NEAREST] = nearbyint,
                                                  [ROUND_UPWARD] = ceil,
                                                  [ROUND_DOWNWARD] = floor,
                                                  [ROUND_TO_NEAREST_AWAY] = round};
    return functions[mode](a);
}
