// Integers of 1 to 64 bits held in a uint64_t, and the bit patterns of floating-point numbers.
#ifndef SUPPORT_BITS_H
#define SUPPORT_BITS_H

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

static inline uint64_t bits_mask(unsigned width) {
    return width >= 64 ? UINT64_MAX : (UINT64_C(1) << width) - 1;
}

static inline int64_t bits_signed(uint64_t bits, unsigned width) {
    return (int64_t)(bits << (64 - width)) >> (64 - width);
}

static inline bool fits_signed(int64_t number, unsigned width) {
    return bits_signed((uint64_t)number, width) == number;
}

static inline bool is_power_of_two(uint64_t number) {
    return number && !(number & (number - 1));
}

// `align` is a power of two.
static inline uint64_t align_up(uint64_t number, uint64_t align) {
    return (number + align - 1) & ~(align - 1);
}

static inline uint64_t bits_of_double(double number) {
    return (union {
               double number;
               uint64_t bits;
           }){.number = number}
        .bits;
}

static inline uint64_t bits_of_float(float number) {
    return (union {
               float number;
               uint32_t bits;
           }){.number = number}
        .bits;
}

static inline double double_of_bits(uint64_t bits) {
    return (union {
               double number;
               uint64_t bits;
           }){.bits = bits}
        .number;
}

static inline float float_of_bits(uint64_t bits) {
    return (union {
               float number;
               uint32_t bits;
           }){.bits = (uint32_t)bits}
        .number;
}

#endif
