#include "ir/interp/numbers/bigint.h"

#include "support/bits.h"

static uint64_t sign_word(const BigInt *a) {
    return bigint_is_negative(a) ? UINT64_MAX : 0;
}

BigInt bigint_of(int64_t number, size_t count) {
    return bigint_load(&(uint64_t){(uint64_t)number}, WORD_BITS, true, count);
}

BigInt bigint_load(const uint64_t *words, unsigned width, bool is_signed, size_t count) {
    BigInt result = {.count = count};
    size_t last = (width - 1) / WORD_BITS;
    unsigned rest = width - (unsigned)last * WORD_BITS;
    int64_t top = bits_signed(words[last], rest);
    memcpy(result.words, words, last * sizeof *words);
    result.words[last] = is_signed ? (uint64_t)top : words[last] & bits_mask(rest);
    for (size_t i = last + 1; i < count && is_signed && top < 0; i++)
        result.words[i] = UINT64_MAX;
    return result;
}

void bigint_store(const BigInt *a, unsigned width, uint64_t *words) {
    for (unsigned i = 0; i * WORD_BITS < width; i++)
        words[i] = a->words[i] & bits_mask(width - i * WORD_BITS);
}

BigInt bigint_limit(unsigned width, bool is_signed, bool greatest, size_t count) {
    if (!is_signed && !greatest)
        return bigint_of(0, count);
    BigInt ones = bigint_of(-1, count), least = bigint_shift(&ones, (int)width - is_signed);
    return greatest ? bigint_subtract(&ones, &least) : least;
}

bool bigint_fits(const BigInt *a, unsigned width, bool is_signed) {
    BigInt cut = bigint_load(a->words, width, is_signed, a->count);
    return bigint_compare(a, &cut) == 0;
}

unsigned bigint_length(const BigInt *a) {
    for (size_t i = a->count; i-- > 0;)
        if (a->words[i])
            return (unsigned)(i + 1) * WORD_BITS - (unsigned)__builtin_clzll(a->words[i]);
    return 0;
}

unsigned bigint_trailing_zeros(const BigInt *a) {
    for (size_t i = 0; i < a->count; i++)
        if (a->words[i])
            return (unsigned)i * WORD_BITS + (unsigned)__builtin_ctzll(a->words[i]);
    return (unsigned)a->count * WORD_BITS;
}

int bigint_compare(const BigInt *a, const BigInt *b) {
    if (bigint_is_negative(a) != bigint_is_negative(b))
        return bigint_is_negative(a) ? -1 : 1;
    for (size_t i = a->count; i-- > 0;)
        if (a->words[i] != b->words[i])
            return a->words[i] < b->words[i] ? -1 : 1;
    return 0;
}

static BigInt add_or_subtract(const BigInt *a, const BigInt *b, bool subtract) {
    BigInt sum = {.count = a->count};
    unsigned __int128 carry = subtract;
    for (size_t i = 0; i < a->count; i++, carry >>= WORD_BITS) {
        carry += (unsigned __int128)a->words[i] + (subtract ? ~b->words[i] : b->words[i]);
        sum.words[i] = (uint64_t)carry;
    }
    return sum;
}

BigInt bigint_add(const BigInt *a, const BigInt *b) {
    return add_or_subtract(a, b, false);
}

BigInt bigint_subtract(const BigInt *a, const BigInt *b) {
    return add_or_subtract(a, b, true);
}

BigInt bigint_negate(const BigInt *a) {
    return bigint_subtract(&(BigInt){.count = a->count}, a);
}

BigInt bigint_magnitude(const BigInt *a) {
    return bigint_is_negative(a) ? bigint_negate(a) : *a;
}

BigInt bigint_multiply(const BigInt *a, const BigInt *b) {
    BigInt product = {.count = a->count};
    for (size_t i = 0; i < a->count; i++) {
        unsigned __int128 carry = 0;
        for (size_t j = 0; i + j < a->count; j++, carry >>= WORD_BITS) {
            carry += (unsigned __int128)a->words[i] * b->words[j] + product.words[i + j];
            product.words[i + j] = (uint64_t)carry;
        }
    }
    return product;
}

BigInt bigint_divide(const BigInt *a, const BigInt *b, BigInt *remainder) {
    BigInt rest = bigint_magnitude(a), divisor = bigint_magnitude(b),
           quotient = {.count = a->count};
    while (bigint_compare(&rest, &divisor) >= 0) {
        int place = (int)bigint_length(&rest) - (int)bigint_length(&divisor);
        BigInt part = bigint_shift(&divisor, place);
        if (bigint_compare(&rest, &part) < 0)
            part = bigint_shift(&divisor, --place);
        rest = bigint_subtract(&rest, &part);
        quotient.words[place / WORD_BITS] |= UINT64_C(1) << place % WORD_BITS;
    }
    *remainder = bigint_is_negative(a) ? bigint_negate(&rest) : rest;
    return bigint_is_negative(a) != bigint_is_negative(b) ? bigint_negate(&quotient) : quotient;
}

// The number goes on with zeros below and with its sign above.
static uint64_t word_at(const BigInt *a, int index) {
    return index < 0 ? 0 : (size_t)index < a->count ? a->words[index] : sign_word(a);
}

BigInt bigint_shift(const BigInt *a, int amount) {
    BigInt result = {.count = a->count};
    int bits = -amount & (WORD_BITS - 1), first = (-amount - bits) / WORD_BITS;
    for (int i = 0; (size_t)i < a->count; i++) {
        unsigned __int128 pair =
            (unsigned __int128)word_at(a, first + i + 1) << WORD_BITS | word_at(a, first + i);
        result.words[i] = (uint64_t)(pair >> bits);
    }
    return result;
}
