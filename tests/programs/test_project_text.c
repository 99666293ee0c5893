// A project comes back from its text byte for byte, whatever it holds.
#include "runners/toolchain/project.h"
#include "support/rng.h"
#include "tests/common/test.h"

#include <string.h>

static NamedFile draw_file(Arena *arena, Rng *rng, bool with_nul) {
    static const char *const pieces[] = {"\n", "//> ", "//> data x\n", " ", "\\",  "\\41",
                                         "a",  "\r",   "\xff",         "é", "-hex"};
    StrBuf bytes = {.arena = arena};
    for (uint64_t count = rng_below(rng, 6); count > 0; count--) {
        strbuf_puts(&bytes, pieces[rng_below(rng, COUNT_OF(pieces))]);
        if (with_nul && !rng_below(rng, 8))
            strbuf_putc(&bytes, '\0');
    }
    return (NamedFile){NULL, strbuf_text(&bytes), bytes.length};
}

static void assert_same_bytes(NamedFile one, NamedFile other) {
    assert_int_equal(one.size, other.size);
    assert_true(!one.size || memcmp(one.bytes, other.bytes, one.size) == 0);
}

TEST(the_text_holds_everything) {
    for (uint64_t seed = 0; seed < 500; seed++) {
        Rng rng = rng_new(seed, 0);
        Project project = {.setup.input = draw_file(arena, &rng, true)}, back = {0};
        NamedFile data = draw_file(arena, &rng, true);
        data.name = arena_printf(arena, "d%s", draw_file(arena, &rng, false).bytes);
        const char *argument = draw_file(arena, &rng, false).bytes;
        const char *source = arena_printf(arena, "%s\n", draw_file(arena, &rng, false).bytes);
        VEC_PUSH(arena, &project.setup.files, data);
        VEC_PUSH(arena, &project.setup.arguments, argument);
        VEC_PUSH(arena, &project.sources, (ProjectSource){"a b/c.cc", source, NULL});
        Error error;
        assert_true(project_parse(arena, "p", project_print(arena, &project), &back, &error));
        assert_string_equal(back.setup.arguments.items[0], argument);
        assert_string_equal(back.sources.items[0].text, source);
        assert_string_equal(back.setup.files.items[0].name, data.name);
        assert_same_bytes(back.setup.files.items[0], data);
        assert_same_bytes(back.setup.input, project.setup.input);
    }
}

TEST(malformed_text_is_refused) {
    static const char *const cases[][2] = {
        {"1\r\n", "CR LF"},
        {"2\n", "newer format"},
        {"1\nint x;\n", "begins with"},
        {"1\n//> header a.h\n", "expected argument"},
        {"1\n//> data ../x\n", "must lie in"},
        {"1\n//> data /x\n", "must lie in"},
        {"1\n//> data-hex x\nabc\n", "hexadecimal"},
        {"1\n//> source a.ll\n", "must end in"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Error error;
        assert_false(project_parse(arena, "p",
                                   arena_printf(arena, PROJECT_HEADER "%s", cases[i][0]),
                                   &(Project){0}, &error));
        assert_contains(error.message, cases[i][1]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_text_holds_everything),
        cmocka_unit_test(malformed_text_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
