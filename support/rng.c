#include "support/rng.h"

#include <assert.h>
#include <string.h>

static uint64_t next_seeded(Rng *rng) {
    uint64_t mixed = rng->state += UINT64_C(0x9e3779b97f4a7c15);
    mixed = (mixed ^ mixed >> 30) * UINT64_C(0xbf58476d1ce4e5b9);
    mixed = (mixed ^ mixed >> 27) * UINT64_C(0x94d049bb133111eb);
    return mixed ^ mixed >> 31;
}

static uint64_t draw(Rng *rng, size_t script_bytes) {
    if (rng->script_size < script_bytes)
        return next_seeded(rng);
    uint64_t number = 0;
    memcpy(&number, rng->script, script_bytes);
    rng->script += script_bytes;
    rng->script_size -= script_bytes;
    return number;
}

Rng rng_new(uint64_t seed, uint64_t stream) {
    Rng rng = {.state = seed};
    rng.state = next_seeded(&rng) ^ stream;
    rng.state = next_seeded(&rng);
    return rng;
}

uint64_t rng_next(Rng *rng) {
    return draw(rng, 8);
}

uint64_t rng_below(Rng *rng, uint64_t bound) {
    assert(bound > 0);
    return draw(rng, bound > UINT16_MAX ? 8 : 2) % bound;
}

int64_t rng_between(Rng *rng, int64_t low, int64_t high) {
    uint64_t span = (uint64_t)high - (uint64_t)low + 1;
    return (int64_t)((uint64_t)low + (span ? rng_below(rng, span) : rng_next(rng)));
}

bool rng_percent(Rng *rng, unsigned percent) {
    return rng_below(rng, 100) < percent;
}

size_t rng_weighted(Rng *rng, const unsigned *weights, size_t count) {
    uint64_t total = 0;
    for (size_t i = 0; i < count; i++)
        total += weights[i];
    uint64_t left = rng_below(rng, total);
    size_t index = 0;
    while (left >= weights[index])
        left -= weights[index++];
    return index;
}
