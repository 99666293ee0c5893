// Signed integers with room for the exact product of any two of the IR's integers. The operands of
// one function must have the same `count`.
#ifndef IR_INTERP_NUMBERS_BIGINT_H
#define IR_INTERP_NUMBERS_BIGINT_H

#include "ir/core/type.h"

typedef struct BigInt {
    size_t count;
    uint64_t words[2 * MAX_WORDS + 1]; // two's complement, lowest first
} BigInt;

// Enough for exact arithmetic on integers of this width.
static inline size_t bigint_count_for(unsigned width) {
    return 2 * (size_t)width / WORD_BITS + 1;
}

BigInt bigint_of(int64_t number, size_t count);
// The low `width` bits of `words`, extended.
BigInt bigint_load(const uint64_t *words, unsigned width, bool is_signed, size_t count);
// Writes the low `width` bits. The rest of their last word is zero.
void bigint_store(const BigInt *a, unsigned width, uint64_t *words);
// The least or the greatest integer of a type.
BigInt bigint_limit(unsigned width, bool is_signed, bool greatest, size_t count);
bool bigint_fits(const BigInt *a, unsigned width, bool is_signed);

static inline bool bigint_bit(const BigInt *a, size_t index) {
    return a->words[index / WORD_BITS] >> index % WORD_BITS & 1;
}

static inline bool bigint_is_negative(const BigInt *a) {
    return (int64_t)a->words[a->count - 1] < 0;
}

// The position of the highest set bit, plus one; so 0 for zero.
unsigned bigint_length(const BigInt *a);
// The position of the lowest set bit, or the number of bits for zero.
unsigned bigint_trailing_zeros(const BigInt *a);
// -1, 0 or 1.
int bigint_compare(const BigInt *a, const BigInt *b);

BigInt bigint_add(const BigInt *a, const BigInt *b);
BigInt bigint_subtract(const BigInt *a, const BigInt *b);
BigInt bigint_negate(const BigInt *a);
BigInt bigint_magnitude(const BigInt *a);
BigInt bigint_multiply(const BigInt *a, const BigInt *b);
// Rounds toward zero. `b` is not zero.
BigInt bigint_divide(const BigInt *a, const BigInt *b, BigInt *remainder);
// To the left, or by a negative amount arithmetically to the right.
BigInt bigint_shift(const BigInt *a, int amount);

#endif
