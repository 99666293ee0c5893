// Reading the log of -opt-bisect-limit.
#include "runners/toolchain/llvm/llvm.h"
#include "tests/common/test.h"

// LLVM 23 numbers a pass that -opt-disable skips, so a step's number is not its place in the log.
static void steps_go_by_their_numbers(void **state) {
    (void)state;
    Arena arena = {0};
    CompileResult result = {.logs = {"BISECT: running pass (1) sroa on f\n"
                                     "BISECT: NOT running pass (2) licm on loop %l in function f\n"
                                     "BISECT: running pass (3) loop-sink on f\n"
                                     "BISECT: NOT running pass (4) gvn on f\n",
                                     "", ""}};
    Step step = llvm_last_step(&arena, &result, NULL);
    assert_int_equal(step.number, 3);
    assert_string_equal(step.pass, "loop-sink");

    // The highest number counts, wherever its line is.
    result.logs[TOOL_DRIVER] = "BISECT: running pass (9) LICMPass on f\n"
                               "BISECT: running pass (1) sroa on g\n";
    assert_string_equal(llvm_last_step(&arena, &result, NULL).pass, "licm");

    result.logs[TOOL_DRIVER] = "BISECT: NOT running pass (1) sroa on f\n";
    assert_int_equal(llvm_last_step(&arena, &result, NULL).number, 0);
    arena_free(&arena);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(steps_go_by_their_numbers)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
