// IEEE arithmetic for half, bfloat, float and double, in every rounding mode. It is done in
// integers, so it needs nothing of the host's floating-point environment, and it tells whether a
// result is exact. A double carries a number of any of the four types.
#ifndef IR_INTERP_NUMBERS_IEEE_H
#define IR_INTERP_NUMBERS_IEEE_H

#include "ir/core/opcodes/opcode.h"
#include "ir/interp/numbers/bigint.h"
#include "support/bits.h"

static inline uint64_t ieee_sign(const Type *type) {
    return UINT64_C(1) << (type->bits - 1);
}

// Also the mask of the exponent.
static inline uint64_t ieee_infinity(const Type *type) {
    return bits_mask(type->bits - 1) & ~bits_mask(type->fraction_bits);
}

// The bits that every quiet NaN has set.
static inline uint64_t ieee_quiet_nan(const Type *type) {
    return ieee_infinity(type) | ieee_infinity(type) >> 1;
}

// A NaN loses its payload.
double ieee_decode(const Type *type, uint64_t bits);
// `number` is one that the type has, and no NaN.
uint64_t ieee_encode(const Type *type, double number);
// The exponent of the lowest set bit of a finite number other than zero: -2 for 0.75.
int ieee_lowest_bit(double number);

// Where a result goes, and how.
typedef struct RoundingContext {
    const Type *type;
    RoundingMode mode; // not ROUND_DYNAMIC
    bool inexact;      // set, and never cleared, by each operation that has to round
} RoundingContext;

double ieee_add(RoundingContext *rounding, double a, double b);
double ieee_multiply(RoundingContext *rounding, double a, double b);
double ieee_divide(RoundingContext *rounding, double a, double b);
double ieee_fma(RoundingContext *rounding, double a, double b, double c);
double ieee_sqrt(RoundingContext *rounding, double a);
// a * 2^exponent. With an exponent of 0 it converts.
double ieee_scale(RoundingContext *rounding, double a, int exponent);
double ieee_from_integer(RoundingContext *rounding, const BigInt *integer);
// To a whole number, which every type has.
double ieee_round_to_whole(double a, RoundingMode mode);

#endif
