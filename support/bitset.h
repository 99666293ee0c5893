// Fixed-size sets of small numbers. Operations on two sets need sets of the same size.
#ifndef SUPPORT_BITSET_H
#define SUPPORT_BITSET_H

#include "support/arena.h"

typedef struct BitSet {
    uint64_t *words;
    size_t word_count;
} BitSet;

#define BITSET_END SIZE_MAX

// An empty set that can hold 0 to `size` - 1.
BitSet bitset_new(Arena *arena, size_t size);

static inline bool bitset_has(const BitSet *set, size_t number) {
    return set->words[number / 64] >> (number % 64) & 1;
}

static inline void bitset_add(BitSet *set, size_t number) {
    set->words[number / 64] |= UINT64_C(1) << (number % 64);
}

static inline void bitset_remove(BitSet *set, size_t number) {
    set->words[number / 64] &= ~(UINT64_C(1) << (number % 64));
}

void bitset_clear(BitSet *set);
void bitset_assign(BitSet *set, const BitSet *other);
// Each of these three says whether `set` changed.
bool bitset_unite(BitSet *set, const BitSet *other);
bool bitset_intersect(BitSet *set, const BitSet *other);
bool bitset_subtract(BitSet *set, const BitSet *other);
size_t bitset_count(const BitSet *set);
// The smallest member that is at least `from`, or BITSET_END.
size_t bitset_next(const BitSet *set, size_t from);

#define BITSET_FOR_EACH(number, set)                                  \
    for (size_t number = bitset_next(set, 0); (number) != BITSET_END; \
         (number) = bitset_next(set, (number) + 1))

#endif
