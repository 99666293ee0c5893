// A value of any type is a row of words, each a Scalar: of an aggregate each leaf, of a vector each
// lane, and of a wide integer each 64 bits, lowest first. That is the order of argument_words.
// Each lane has its own poison, which all of the lane's words share. Void and token have no words.
#ifndef IR_INTERP_WORDS_H
#define IR_INTERP_WORDS_H

#include "ir/core/type.h"
#include "ir/interp/values/scalar.h"

// A function with a larger value, at a vscale of 1, is unsupported.
enum { VALUE_MAX_WORDS = 4096 };

// More than VALUE_MAX_WORDS * vscale stands for any larger number.
size_t compound_word_count(const Type *type, unsigned vscale);

static inline size_t word_count(const Type *type, unsigned vscale) {
    return type_is_scalar(type) ? type_word_count(type) : compound_word_count(type, vscale);
}

static inline uint64_t member_count(const Type *type, unsigned vscale) {
    if (type->kind == TYPE_VECTOR)
        return type_lane_count(type, vscale);
    return type_is_aggregate(type) ? type->count : 0;
}

// The words that come before this element, lane or field.
size_t member_first_word(const Type *type, uint64_t index, unsigned vscale);

// Of word `index` of a scalar.
static inline unsigned word_width(const Type *scalar, size_t index) {
    return (index + 1) * WORD_BITS < scalar->bits ? WORD_BITS
                                                  : scalar->bits - (unsigned)index * WORD_BITS;
}

// Where a word lies when its value is in memory.
typedef struct WordPlace {
    uint64_t first_bit; // no multiple of 8 only in a vector whose lanes are not whole bytes
    unsigned width;
    const Type *lane; // the scalar that it is a word of
} WordPlace;

// Fills word_count places, and returns their number.
size_t word_places(const Type *type, unsigned vscale, WordPlace *places);
// Makes every word poison, undef, or with DEFINED unknown. Returns their number.
size_t words_forget(const Type *type, unsigned vscale, Definedness definedness, Scalar *words);

#endif
