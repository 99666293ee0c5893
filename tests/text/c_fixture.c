#include "tests/text/c_fixture.h"

#include "runners/process/scratch.h"
#include "support/file.h"

#include <string.h>

static const char *const sanitized[] = {clang_tool, "-fsanitize=address,undefined",
                                        "-fno-sanitize-recover=all", "-fuse-ld=lld", NULL};
const char *const optimizing_gcc[] = {"gcc", "-O2", NULL};

const char *c_text(Arena *arena, const Case *test, const char *prefix) {
    StrBuf text = {.arena = arena};
    Error error;
    if (!print_c(&text, test, &(COptions){.prefix = prefix}, &error))
        fail_msg("%s", error.message);
    return strbuf_text(&text);
}

static void assert_same_lines(const char *name, const char *actual, const char *expected) {
    size_t line = 0;
    for (size_t i = 0; actual[i] == expected[i]; i++) {
        if (!actual[i])
            return;
        line = actual[i] == '\n' ? i + 1 : line;
    }
    fail_msg("%s printed\n%.200s\nand not\n%.200s", name, actual + line, expected + line);
}

void check_build(Arena *arena, const char *const *compiler, const char *program,
                 const char *module_name, const char *module, const char *expected) {
    Scratch scratch;
    Error error;
    assert_true(scratch_create(arena, &scratch, &error));
    const char *binary = scratch_path(arena, &scratch, "program");
    StringVec words = {0};
    for (size_t i = 0; compiler[i]; i++)
        WORDS_ADD(arena, &words, compiler[i]);
    if (module) {
        WORDS_ADD(arena, &words, scratch_path(arena, &scratch, module_name));
        assert_true(file_write(VEC_LAST(&words), module, strlen(module), &error));
    }
    WORDS_ADD(arena, &words, "-Werror=incompatible-pointer-types", "-Werror=int-conversion",
              "-ffp-contract=off", "-fno-builtin", "-xc", "-", "-lm", "-o", binary);
    output_of(arena, words.items, program);
    StrBuf printed = OUTPUT_OF(arena, "", binary);
    scratch_remove(&scratch);
    assert_same_lines(compiler[0], strbuf_text(&printed), expected);
}

const char *check_program(Arena *arena, const Case *test) {
    StrBuf program = {.arena = arena};
    StrBuf expected = {.arena = arena};
    Error error;
    if (!print_c_program(&program, &expected, test, &(COptions){0}, &error))
        fail_msg("%s", error.message);
    check_build(arena, sanitized, program.data, NULL, NULL, expected.data);
    check_build(arena, optimizing_gcc, program.data, NULL, NULL, expected.data);
    return expected.data;
}
