// What observation_refines accepts from interpreted and from machine runs.
#include "ir/interp/interp.h"
#include "tests/common/test.h"
#include "tests/interp/sections.h"

static const Observation *run(Arena *arena, const char *text, bool optimized) {
    const Case *test = case_clone(arena, parse_case(arena, text));
    return interpret(interpreter_new(arena, test->module, test->models), &(Input){.function = "f"},
                     &(InterpOptions){.fuel = 1000, .optimized = optimized});
}

// "" if there is none.
static const char *difference(Arena *arena, const Observation *expected,
                              const Observation *actual) {
    StrBuf text = {.arena = arena};
    bool refines = observation_refines(expected, actual, &text);
    assert_int_equal(refines, text.length == 0);
    return strbuf_text(&text);
}

static const char *compare_stores(Arena *arena, const char *before, const char *after) {
    const char *rest = "define void @f() {\n  store ";
    const char *a = "@a = global i64 0\n", *b = "@b = global i64 0\n";
    const char *end = ", ptr @a\n  ret void\n}";
    return difference(arena,
                      run(arena, arena_printf(arena, "%s%s%s%s%s", a, b, rest, before, end), false),
                      run(arena, arena_printf(arena, "%s%s%s%s%s", b, a, rest, after, end), true));
}

TEST(interpreted_runs_differ_only_for_certain) {
    assert_string_equal(compare_stores(arena, "ptr @b", "ptr @b"), "");
    assert_string_equal(compare_stores(arena, "i64 poison", "i64 5"), "");
    assert_string_equal(compare_stores(arena, "i64 5", "i32 ptrtoint (ptr @b to i32)"),
                        "@a at offset 0: expected 0x0000000000000005, got 0x00000000??????00");
    assert_string_equal(compare_stores(arena, "i64 8", "i32 ptrtoint (ptr @b to i32)"), "");
    assert_contains(compare_stores(arena, "i64 5", "i64 poison"), "got poison or undef");
    assert_contains(compare_stores(arena, "ptr @b", "ptr @a"), "expected @b+0, got @a+0");
    assert_contains(compare_stores(arena, "ptr @b", "ptr null"), "expected @b+0, got 0x0");
    assert_contains(compare_stores(arena, "ptr null", "ptr @b"), "got @b+0");
}

TEST(machine_runs_show_addresses_and_no_volatile_accesses) {
    const Observation *expected = run(arena,
                                      "@a = global [2 x i64] zeroinitializer\n"
                                      "define float @f() {\n"
                                      "  %p = getelementptr i8, ptr @a, i64 8\n"
                                      "  store volatile ptr %p, ptr @a\n"
                                      "  %nan = fdiv float 0.0, 0.0\n"
                                      "  ret float %nan\n"
                                      "}",
                                      false);
    uint64_t memory[] = {0x7008, 0};
    uint32_t result = 0xffc00123;
    Observation actual = {.result = {.size = sizeof result, .bytes = (uint8_t *)&result}};
    VEC_PUSH(arena, &actual.objects,
             (ObservedObject){.global = "a",
                              .address = 0x7000,
                              .contents = {.size = sizeof memory, .bytes = (uint8_t *)memory}});
    assert_string_equal(difference(arena, expected, &actual), "");
    VEC_PUSH(arena, &actual.events, (Event){.kind = EVENT_CALL, .subject = 2, .value = 3});
    assert_string_equal(difference(arena, expected, &actual),
                        "event 1: expected nothing, got call 2 with 0x3");
    memory[0] = 0x7000;
    assert_contains(difference(arena, expected, &actual), "@a at offset 0: expected @a+8");
    actual.output = "\x1b\n";
    actual.output_size = 2;
    assert_string_equal(difference(arena, expected, &actual),
                        "output: expected \"\", got \"\\x1b\\n\"");
    result = 0x7f800000;
    assert_contains(difference(arena, expected, &actual), "return value");
    actual.ending = ENDED_TRAP;
    assert_string_equal(difference(arena, expected, &actual), "should have returned, but trapped");
}

TEST(a_declaration_may_lose_speculatable) {
    const char *body = "define i32 @f() {\n  %v = call i32 @g(i32 1)\n  ret i32 %v\n}\n"
                       "declare i32 @g(i32) memory(none)";
    const Case *test = parse_case(arena, arena_printf(arena, "%s speculatable", body));
    Interpreter *original = interpreter_new(arena, test->module, test->models);
    Interpreter *changed = interpreter_new(arena, parse_module(arena, body), test->models);
    Input input = {.function = "f"};
    const Observation *expected = interpret(original, &input, &(InterpOptions){.fuel = 100});
    const Observation *actual =
        interpret(changed, &input, &(InterpOptions){.fuel = 100, .optimized = true});
    assert_int_equal(actual->ending, ENDED_RETURN);
    assert_string_equal(difference(arena, expected, actual), "");
}

static bool may_pass_instead(Arena *arena, const char *before, const char *after) {
    const char *start = "declare void @g(i8, i8) memory(none)\n"
                        "define void @f() {\n  %any = freeze i8 poison\n  call void @g(";
    const char *end = ")\n  ret void\n}";
    return !*difference(arena, run(arena, arena_printf(arena, "%s%s%s", start, before, end), false),
                        run(arena, arena_printf(arena, "%s%s%s", start, after, end), true));
}

TEST(arguments_of_declared_functions_may_be_refined) {
    assert_true(may_pass_instead(arena, "i8 poison, i8 1", "i8 undef, i8 1"));
    assert_true(may_pass_instead(arena, "i8 undef, i8 1", "i8 7, i8 1"));
    assert_true(may_pass_instead(arena, "i8 %any, i8 1", "i8 7, i8 1"));
    assert_false(may_pass_instead(arena, "i8 undef, i8 1", "i8 7, i8 2"));
    assert_false(may_pass_instead(arena, "i8 undef, i8 1", "i8 poison, i8 1"));
    assert_false(may_pass_instead(arena, "i8 %any, i8 1", "i8 undef, i8 1"));
    assert_false(may_pass_instead(arena, "i8 7, i8 1", "i8 poison, i8 1"));
}

TEST(foreign_symbols_are_named) {
    assert_null(module_foreign_symbol(parse_module(arena, "declare i32 @puts(ptr)")));
    assert_string_equal(module_foreign_symbol(parse_module(arena, "declare i64 @strlen(ptr)")),
                        "strlen");
    assert_string_equal(module_foreign_symbol(parse_module(arena, "@stdout = external global ptr")),
                        "stdout");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(interpreted_runs_differ_only_for_certain),
        cmocka_unit_test(machine_runs_show_addresses_and_no_volatile_accesses),
        cmocka_unit_test(a_declaration_may_lose_speculatable),
        cmocka_unit_test(arguments_of_declared_functions_may_be_refined),
        cmocka_unit_test(foreign_symbols_are_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
