#include "support/bitset.h"

#include <string.h>

BitSet bitset_new(Arena *arena, size_t size) {
    size_t word_count = (size + 63) / 64;
    return (BitSet){NEW_ARRAY(arena, uint64_t, word_count), word_count};
}

void bitset_clear(BitSet *set) {
    memset(set->words, 0, set->word_count * sizeof *set->words);
}

void bitset_assign(BitSet *set, const BitSet *other) {
    memmove(set->words, other->words, set->word_count * sizeof *set->words);
}

bool bitset_unite(BitSet *set, const BitSet *other) {
    uint64_t added = 0;
    for (size_t i = 0; i < set->word_count; i++) {
        added |= other->words[i] & ~set->words[i];
        set->words[i] |= other->words[i];
    }
    return added;
}

// Keeps the members that are in `other`, or with `flip` all ones, those that are not.
static bool keep(BitSet *set, const BitSet *other, uint64_t flip) {
    uint64_t removed = 0;
    for (size_t i = 0; i < set->word_count; i++) {
        uint64_t kept = other->words[i] ^ flip;
        removed |= set->words[i] & ~kept;
        set->words[i] &= kept;
    }
    return removed;
}

bool bitset_intersect(BitSet *set, const BitSet *other) {
    return keep(set, other, 0);
}

bool bitset_subtract(BitSet *set, const BitSet *other) {
    return keep(set, other, UINT64_MAX);
}

size_t bitset_count(const BitSet *set) {
    size_t count = 0;
    for (size_t i = 0; i < set->word_count; i++)
        count += (size_t)__builtin_popcountll(set->words[i]);
    return count;
}

size_t bitset_next(const BitSet *set, size_t from) {
    uint64_t wanted = UINT64_MAX << (from % 64);
    for (size_t i = from / 64; i < set->word_count; i++, wanted = UINT64_MAX)
        if (set->words[i] & wanted)
            return i * 64 + (size_t)__builtin_ctzll(set->words[i] & wanted);
    return BITSET_END;
}
