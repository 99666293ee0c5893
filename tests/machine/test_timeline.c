// The allocator's timeline against a plain array.
#include "ir/compiler/regalloc/timeline.h"
#include "support/rng.h"
#include "tests/common/test.h"

enum { MOST_POINTS = 70, REGISTER_SETS = 16 };

static void check_queries(const Timeline *timeline, const RegSet *sets, uint32_t from, uint32_t to,
                          RegSet regs) {
    RegSet absent = regs;
    uint32_t first = to;
    for (uint32_t at = to; at-- > from;) {
        absent &= ~sets[at];
        first = sets[at] & regs ? at : first;
    }
    assert_int_equal(timeline_absent(timeline, from, to, regs), absent);
    assert_int_equal(timeline_find(timeline, from, to, regs), first);
}

TEST(it_answers_as_an_array_does) {
    for (uint32_t count = 1; count <= MOST_POINTS; count++) {
        Rng rng = rng_new(1, count);
        RegSet sets[MOST_POINTS] = {0};
        sets[rng_below(&rng, count)] = rng_below(&rng, REGISTER_SETS);
        Timeline *timeline = timeline_new(arena, sets, count);
        for (unsigned round = 0; round < 1000; round++) {
            uint32_t to = (uint32_t)rng_below(&rng, count + 1);
            uint32_t from = (uint32_t)rng_below(&rng, to + 1);
            RegSet regs = rng_below(&rng, REGISTER_SETS);
            check_queries(timeline, sets, from, to, regs);
            bool adds = rng_percent(&rng, 40);
            (adds ? timeline_add : timeline_remove)(timeline, from, to, regs);
            for (uint32_t at = from; at < to; at++)
                sets[at] = adds ? sets[at] | regs : sets[at] & ~regs;
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(it_answers_as_an_array_does)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
