// The csmith driver.
#include "gen/csmith/csmith.h"
#include "runners/platform/platform.h"
#include "runners/toolchain/frontend.h"
#include "tests/common/test.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char *program(Arena *arena, uint64_t seed, CsmithDialect dialect) {
    Rng rng = rng_new(seed, 0);
    Error error;
    const char *text = csmith_program(arena, &rng, dialect, &error);
    if (!text)
        fail_msg("%s", error.message);
    return text;
}

TEST(a_seed_decides_the_program_and_no_file_is_left) {
    const char *text = program(arena, 1, CSMITH_FULL);
    assert_contains(text, "int main (void)");
    assert_string_equal(text, program(arena, 1, CSMITH_FULL));
    assert_string_not_equal(text, program(arena, 2, CSMITH_FULL));
    assert_int_equal(access("platform.info", F_OK), -1);
}

TEST(the_importable_dialect_imports) {
    for (uint64_t seed = 1; seed <= 2; seed++) {
        const char *text = program(arena, seed, CSMITH_IMPORTABLE);
        Error error;
        const Module *module = frontend_import(
            arena, &(CSource){.name = "csmith.c", .text = text, .size = strlen(text)},
            platform_of(ARCH_riscv64), &error);
        if (!module)
            fail_msg("%s", error.message);
        assert_non_null(module_find_function(module, "main"));
    }
}

TEST(a_missing_csmith_is_an_error_of_the_environment) {
    const char *path = arena_strdup(arena, getenv("PATH"));
    setenv("PATH", "/nonexistent", 1);
    Rng rng = rng_new(1, 0);
    Error error;
    const char *text = csmith_program(arena, &rng, CSMITH_FULL, &error);
    setenv("PATH", path, 1);
    assert_null(text);
    assert_int_equal(error.kind, ERROR_ENVIRONMENT);
    assert_contains(error.message, "csmith");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_seed_decides_the_program_and_no_file_is_left),
        cmocka_unit_test(the_importable_dialect_imports),
        cmocka_unit_test(a_missing_csmith_is_an_error_of_the_environment),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
