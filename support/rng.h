// Seeded random numbers (SplitMix64). The same seed gives the same numbers on every machine.
#ifndef SUPPORT_RNG_H
#define SUPPORT_RNG_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct Rng {
    uint64_t state;
    // Optional bytes that are spent before the seed is: two for each small choice, eight for
    // rng_next. A coverage-guided fuzzer steers a generator through them.
    const uint8_t *script;
    size_t script_size;
} Rng;

// Independent streams come from one seed and different `stream` numbers.
Rng rng_new(uint64_t seed, uint64_t stream);
uint64_t rng_next(Rng *rng);
// From 0 to `bound` - 1; `bound` is not 0.
uint64_t rng_below(Rng *rng, uint64_t bound);
// From `low` to `high`, both included.
int64_t rng_between(Rng *rng, int64_t low, int64_t high);
bool rng_percent(Rng *rng, unsigned percent);
// An index, chosen in proportion to its weight. At least one weight is not 0.
size_t rng_weighted(Rng *rng, const unsigned *weights, size_t count);

#define RNG_PICK(rng, array) ((array)[rng_below(rng, sizeof(array) / sizeof((array)[0]))])

#endif
