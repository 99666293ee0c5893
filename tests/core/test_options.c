#include "runners/toolchain/builtin/builtin.h"
#include "tests/common/test.h"

TEST(varied_options_come_back_from_their_text) {
    for (uint64_t seed = 0; seed < 500; seed++) {
        Rng rng = rng_new(seed, 0);
        BuiltinOptions options = builtin_default_options();
        options.faults[rng_below(&rng, FAULT_COUNT)] = true;
        builtin_options_vary(&options, &rng);
        const char *text = builtin_with(arena, &options)->text;
        Error error;
        const Toolchain *again = toolchain_open(arena, text, ALL_ARCHES, &error);
        assert_non_null(again);
        assert_string_equal(again->text, text);
        assert_int_equal(builtin_options_of(again)->disabled, options.disabled);
        assert_int_equal(builtin_options_of(again)->registers, options.registers);
        assert_int_equal(builtin_options_of(again)->sink_policy, options.sink_policy);
        assert_memory_equal(builtin_options_of(again)->faults, options.faults,
                            sizeof options.faults);
    }
}

TEST(bad_options_are_named) {
    static const char *const cases[][2] = {
        {"builtin --fast", "--fast: unknown option"},
        {"builtin fast", "fast: not an option"},
        {"builtin -O7", "-O: '7' is not one of: 0, 1, 2, 3"},
        {"builtin --registers=3", "--registers: '3' is not a whole number of at least 4"},
        {"builtin --registers=5x", "'5x' is not a whole number"},
        {"builtin --disable=licm,gvn", "'gvn' is not one of: mem2reg"},
        {"builtin --disable=regalloc", "other passes need 'regalloc'"},
        {"builtin --inject=nothing", "no fault 'nothing'"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Error error;
        assert_null(toolchain_open(arena, cases[i][0], ALL_ARCHES, &error));
        assert_int_equal(error.kind, ERROR_INPUT);
        assert_contains(error.message, cases[i][1]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(varied_options_come_back_from_their_text),
        cmocka_unit_test(bad_options_are_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
