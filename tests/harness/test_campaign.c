// The parts of a campaign that need no process: the backlog, tallies and option values.
#include "harness/campaign/backlog.h"
#include "harness/campaign/tally.h"
#include "harness/cli/options.h"
#include "support/rng.h"
#include "tests/common/test.h"

enum { POSITIONS = 100 };

TEST(the_backlog_hands_out_each_missing_position_once) {
    Range ranges[] = {{0, 7}, {20, 21}, {90, 120}, {130, 140}};
    RangeVec done = {ranges, COUNT_OF(ranges), COUNT_OF(ranges)};
    for (uint64_t seed = 0; seed < 50; seed++) {
        Rng rng = rng_new(seed, 0);
        Backlog backlog = backlog_new(arena, &done, POSITIONS);
        assert_int_equal(backlog_size(&backlog), 82);
        int times[POSITIONS] = {0};
        for (Lease lease; backlog_take(&backlog, rng_between(&rng, 1, 16), &lease);) {
            if (rng_percent(&rng, 40) && backlog_return(&backlog, lease, rng_percent(&rng, 50)))
                continue;
            for (int64_t position = lease.range.first; position < lease.range.beyond; position++)
                times[position]++;
        }
        for (int position = 0; position < POSITIONS; position++)
            assert_int_equal(times[position], position >= 7 && position != 20 && position < 90);
    }
}

TEST(a_program_that_always_crashes_costs_no_other_its_verdict) {
    enum { CULPRIT = 13 };
    Backlog backlog = backlog_new(arena, &(RangeVec){0}, POSITIONS);
    int64_t judged = 0, lost = 0;
    for (Lease lease; backlog_take(&backlog, 32, &lease);) {
        if (lease.range.first > CULPRIT || lease.range.beyond <= CULPRIT) {
            judged += lease.range.beyond - lease.range.first;
        } else if (!backlog_return(&backlog, lease, true)) {
            assert_true(lease.isolated);
            lost += lease.range.beyond - lease.range.first;
        }
    }
    assert_int_equal(judged, POSITIONS - 1);
    assert_int_equal(lost, 1);
}

TEST(tallies_survive_encoding_and_add_up) {
    Tally one = tally_new(arena), sum = tally_new(arena);
    one.totals = (Totals){.programs = 3, .digest = UINT64_MAX};
    tally_count(&one, (Counter){SECTION_RULE, "hoist", "riscv64", 2});
    tally_count(&one, (Counter){SECTION_RULE, "hoist", "x86_64", 5});
    VEC_PUSH(arena, &one.covered, (Range){4, 7});
    VEC_PUSH(arena, &one.hits, (Hit){.title = "", .example = {.program = 5, .source = "a\nb"}});
    StrBuf bytes = {.arena = arena};
    tally_encode(&bytes, &one);
    tally_decode(&sum, bytes.data);
    tally_decode(&sum, bytes.data);
    assert_int_equal(sum.totals.programs, 6);
    assert_int_equal(sum.totals.digest, UINT64_MAX - 1);
    assert_int_equal(sum.counters.count, 2);
    assert_int_equal(sum.counters.items[1]->count, 10);
    assert_int_equal(sum.covered.items[1].beyond, 7);
    assert_string_equal(sum.hits.items[1].title, "");
    assert_string_equal(sum.hits.items[1].example.source, "a\nb");
    assert_null(sum.hits.items[1].example.actual);
}

TEST(durations) {
    static const struct {
        const char *text;
        int seconds; // 0 if it is refused
    } rows[] = {{"90", 90}, {"90s", 90}, {"1.5m", 90}, {"1h30m", 5400}, {"2d", 172800},
                {"", 0},    {"0", 0},    {"-1", 0},    {"1h30", 0},     {"1e3", 0},
                {"inf", 0}, {"0x10", 0}, {"5ms", 0},   {".", 0},        {"99999999999d", 0}};
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        Option option = {0};
        Error error;
        bool ok = option_set(arena, &option, OPTION_TIME, rows[i].text, &error);
        assert_int_equal(ok, rows[i].seconds != 0);
        assert_int_equal(ok ? (int)option.seconds : 0, rows[i].seconds);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_backlog_hands_out_each_missing_position_once),
        cmocka_unit_test(a_program_that_always_crashes_costs_no_other_its_verdict),
        cmocka_unit_test(tallies_survive_encoding_and_add_up),
        cmocka_unit_test(durations),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
