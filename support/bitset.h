// Fixed-size sets of small numbers.
#ifndef SUPPORT_BITSET_H
#define SUPPORT_BITSET_H

#include "support/arena.h"

typedef struct BitSet {
    uint64_t *words;
    size_t word_count;
} BitSet;

// An empty set that can hold 0 to `size` - 1.
static inline BitSet bitset_new(Arena *arena, size_t size) {
    size_t word_count = (size + 63) / 64;
    return (BitSet){NEW_ARRAY(arena, uint64_t, word_count), word_count};
}

static inline bool bitset_has(const BitSet *set, size_t number) {
    return set->words[number / 64] >> (number % 64) & 1;
}

static inline void bitset_add(BitSet *set, size_t number) {
    set->words[number / 64] |= UINT64_C(1) << (number % 64);
}

// Adds the members of `other`, which has the same size.
static inline void bitset_unite(BitSet *set, const BitSet *other) {
    for (size_t i = 0; i < set->word_count; i++)
        set->words[i] |= other->words[i];
}

#endif
