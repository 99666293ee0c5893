// Case files: the stored format, round trips, and malformed data.
#include "gen/loops/generate.h"
#include "ir/case/case_file.h"
#include "ir/interp/interp.h"
#include "tests/text/fixture.h"

#include <string.h>

static const char *const stored = "text/data/case-format-1.ll";

static const char *case_text(Arena *arena, const Case *test) {
    StrBuf text = {.arena = arena};
    case_print(&text, test);
    return text.data;
}

static Observation *run(Arena *arena, const Case *test, size_t input) {
    return interpret(interpreter_new(arena, test->module, test->models), &test->inputs.items[input],
                     &(InterpOptions){.fuel = GENERATED_FUEL});
}

static const char *replaced(Arena *arena, const char *text, const char *old, const char *new) {
    const char *at = strstr(text, old);
    assert_non_null(at);
    return arena_printf(arena, "%.*s%s%s", (int)(at - text), text, new, at + strlen(old));
}

TEST(format_1_keeps_its_meaning) {
    const char *text = read_text(arena, stored);
    Case *test = parse_case(arena, text);
    assert_int_equal(result_of(run(arena, test, 0)), (2 * 10 + 5 - 3) * 2);
    assert_int_equal(result_of(run(arena, test, 1)), 2 * 7 + 7);
    const InputObject *objects = test->inputs.items[0].objects.items;
    assert_true(objects[1].ends_at_guard);
    assert_int_equal(objects[1].protection, MEMORY_READ_ONLY);
    assert_int_equal(objects[2].protection, MEMORY_UNMAPPED);
    assert_string_equal(case_text(arena, test), strstr(text, CASE_HEADER));
    assert_lacks(OUTPUT_OF(arena, text, LLVM_TOOL("opt"), "-S").data, "shl");
}

TEST(line_ends_and_a_byte_order_mark_change_nothing) {
    const char *text = strstr(read_text(arena, stored), CASE_HEADER);
    StrBuf windows = {.arena = arena};
    strbuf_puts(&windows, "\xEF\xBB\xBF");
    for (const char *c = text; *c; c++)
        *c == '\n' ? strbuf_puts(&windows, "\r\n") : strbuf_putc(&windows, *c);
    assert_string_equal(case_text(arena, parse_case(arena, windows.data)), text);
}

TEST(a_plain_module_has_no_inputs) {
    Case *test = parse_case(arena, ";> not ours\n;| nor this\n@g = global i8 0\n");
    assert_int_equal(test->inputs.count, 0);
    assert_null(test->models);
}

TEST(any_name_can_be_stored) {
    Case *test = parse_case(arena, "define void @\"a b;\\5C41\\0A\"() { ret void }");
    VEC_PUSH(arena, &test->inputs, (Input){.function = "a b;\\41\n"});
    assert_string_equal(parse_case(arena, case_text(arena, test))->inputs.items[0].function,
                        "a b;\\41\n");
}

TEST(generated_cases_run_the_same_after_a_round_trip) {
    for (uint64_t seed = 0; seed < 30; seed++) {
        Rng rng = rng_new(seed, 1);
        Case *test = generate_case(arena, &rng, NULL);
        const char *text = case_text(arena, test);
        Case *again = parse_case(arena, text);
        assert_string_equal(case_text(arena, again), text);
        for (size_t i = 0; i < test->inputs.count; i++)
            assert_true(observation_refines(run(arena, test, i), run(arena, again, i), NULL));
        arena_reset(arena);
    }
}

TEST(malformed_data_gets_a_message) {
    static const char *const edits[][3] = {
        {"format 1", "format 3", "case.ll: case format 3 is newer than 2"},
        {"format 1", "format one", "case.ll:2: malformed case format"},
        {"input @sum", "input @twice",
         "case.ll:22: the module defines no externally visible function"},
        {"input @sum", "input sum", "starts with @"},
        {";> input @sum\n", "", "'argument' must follow an 'input'"},
        {";>   object 0 size 16\n", "", "'pointer' must follow an 'object'"},
        {";>   argument 0x40000000", ";", "input 0: @sum takes 3 arguments, not 2"},
        {"argument -3", "argument -3\n;> argument 1", "too many arguments"},
        {"argument -3", "argument 256", "256 does not fit in 8 bits"},
        {"argument -3", "argument 99999999999999999999", "expected a number"},
        {"argument -3", "argument object 0 offset 0", "not a pointer"},
        {"argument -3", "argument -3 4", "unexpected '4'"},
        {"argument -3", "argue", "unexpected 'argue'"},
        {"object 0 offset 8", "object 3 offset 8", "there is no object 3"},
        {"object 1 offset 28", "object 4294967297 offset 28", "there is no object"},
        {"object 2 size", "object 5 size", "expected object 2"},
        {"size 16", "size -1", "too large"},
        {"read-only", "readonly", "unknown property"},
        {"pointer 8", "pointer 9", "outside the object"},
        {"bytes 24", "bytes 25", "outside the object"},
        {"bytes 24", "poison 24 size -1 ;", "outside the object"},
        {"0a000000", "0a00000", "pairs of hexadecimal digits"},
        {"size 4 global", "size 8 global", "the size of @total is 4"},
        {"global @total\n", "global @other\n", "no externally visible, writable global @other"},
        {"shl i32", "shift i32", "case.ll:45:11: expected instruction"},
        {"signext %x)", "signext %x, i8 %z)", "the model of @twice does not fit"},
    };
    const char *text = read_text(arena, stored);
    for (size_t i = 0; i < COUNT_OF(edits); i++) {
        const char *edited = replaced(arena, text, edits[i][0], edits[i][1]);
        Error error;
        if (case_parse(arena, "case.ll", edited, strlen(edited), &error))
            fail_msg("accepted: %s", edits[i][1]);
        assert_contains(error.message, edits[i][2]);
        assert_int_equal(error.kind, ERROR_INPUT);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(format_1_keeps_its_meaning),
        cmocka_unit_test(line_ends_and_a_byte_order_mark_change_nothing),
        cmocka_unit_test(a_plain_module_has_no_inputs),
        cmocka_unit_test(any_name_can_be_stored),
        cmocka_unit_test(generated_cases_run_the_same_after_a_round_trip),
        cmocka_unit_test(malformed_data_gets_a_message),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
