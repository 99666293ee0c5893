// `; EXPECT PASS depth N: REGEX` holds when, after the pass, some instruction matches, and all that
// do are N loops deep.
#include "ir/analysis/cfg.h"
#include "ir/llvm/print.h"
#include "tests/passes/fixture.h"

#include <regex.h>
#include <stdlib.h>
#include <string.h>

// Bit N is set if a match is N loops deep.
static unsigned depths_of_matches(Arena *arena, const Module *module, const char *pattern) {
    regex_t regex;
    assert_int_equal(regcomp(&regex, pattern, REG_EXTENDED | REG_NOSUB), 0);
    unsigned depths = 0;
    for (size_t i = 0; i < module->functions.count; i++) {
        const Function *function = module->functions.items[i];
        const Cfg *cfg = function->first ? cfg_with_loops(arena, function) : NULL;
        FOR_EACH_BLOCK (block, function) {
            const Loop *loop = block_loop(cfg, block);
            FOR_EACH_INST (inst, block) {
                StrBuf text = {.arena = arena};
                print_inst(&text, inst);
                if (regexec(&regex, text.data, 0, NULL, 0) == 0)
                    depths |= 1U << (loop ? loop->depth : 0);
            }
        }
    }
    regfree(&regex);
    return depths;
}

// `expectation` is what follows EXPECT.
static void check_expectation(Arena *arena, const char *path, char *expectation) {
    const char *pass = strsep(&expectation, " ");
    char *colon;
    long depth = strtol(expectation + strlen("depth "), &colon, 10);
    Module *module = load_module(arena, path);
    run_command(arena, module, pass);
    unsigned depths = depths_of_matches(arena, module, colon + 2);
    if (depths != 1U << depth)
        fail_msg("%s: %s %s: the mask of depths is %#x", path, pass, expectation, depths);
}

TEST(instructions_end_at_the_expected_depth) {
    const char *marker = "; EXPECT ";
    StringVec paths = find_files(arena, "cases/placement/*.ll");
    for (size_t i = 0; i < paths.count; i++) {
        char *rest = arena_strdup(arena, read_text(arena, paths.items[i]));
        assert_contains(rest, marker);
        for (char *line; (line = strsep(&rest, "\n"));)
            if (strstr(line, marker) == line)
                check_expectation(arena, paths.items[i], line + strlen(marker));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(instructions_end_at_the_expected_depth)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
