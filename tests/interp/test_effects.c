// Control, threads, the C library and attributes, on the files in effects/ and attributes/. Each
// section defines @f, which takes nothing, after the declarations that open its file. A line with -
// is only in the original, and one with + only in the result. The title says "wrong" if the result
// does not refine the original.
//
//   ; expect: TEXT   the start of the original's description, with | for a line break
//   ; exposed: TEXT  part of what is said of a wrong result
//   ; from C         the original was
//   ; choices: N     the input's. With another thread, many seeds are tried
#include "ir/case/primitives.h"
#include "ir/interp/interp.h"
#include "support/file.h"
#include "tests/common/test.h"
#include "tests/interp/sections.h"

#include <stdlib.h>
#include <string.h>

enum { FUEL = 100000, THREAD_SEEDS = 48 };

static const char *describe(Arena *arena, const Observation *seen) {
    StrBuf text = {.arena = arena};
    observation_describe(&text, seen);
    for (char *newline; (newline = strchr(text.data, '\n'));)
        *newline = '|';
    return text.data;
}

static Interpreter *open_side(Arena *arena, const char *prelude, const char *text, char dropped) {
    const char *side = arena_printf(arena, "%s\n%s", prelude, side_of(arena, text, dropped));
    return interpreter_new(arena, parse_module(arena, side), NULL);
}

// NULL if all is as the section says.
static const char *judge(Arena *arena, const char *prelude, const TextSection *section) {
    const char *wanted = labelled_line(arena, section->text, "; expect: ");
    const char *choices = labelled_line(arena, section->text, "; choices: ");
    Input input = {.function = "f", .choices = choices ? strtoull(choices, NULL, 0) : 0};
    Interpreter *before = open_side(arena, prelude, section->text, '+');
    bool is_pair = strstr(section->text, "\n-") || strstr(section->text, "\n+");
    Interpreter *after = is_pair ? open_side(arena, prelude, section->text, '-') : before;
    bool judged = false, exposed = false;
    StrBuf difference = {.arena = arena};
    for (int seeds = input.choices & CHOICE_OTHER_THREAD ? THREAD_SEEDS : 1; seeds--;
         input.choices++) {
        const Observation *expected = interpret(
            before, &input,
            &(InterpOptions){.fuel = FUEL, .from_c = strstr(section->text, "; from C\n")});
        if (wanted && !has_prefix(describe(arena, expected), wanted))
            return describe(arena, expected);
        if (!observation_is_defined(expected))
            continue;
        InterpOptions options = {.fuel = FUEL, .optimized = true, .expected = expected};
        if (!observation_refines(expected, interpret(before, &input, &options), &difference))
            return arena_printf(arena, "does not refine itself: %s", difference.data);
        const Observation *actual = interpret(after, &input, &options);
        judged |= actual->ending != ENDED_INDETERMINATE && actual->ending != ENDED_UNSUPPORTED;
        exposed = exposed || !observation_refines(expected, actual, &difference);
    }
    if (!judged && (is_pair || !wanted))
        return "no run is judged";
    const char *cause = labelled_line(arena, section->text, "; exposed: ");
    if (exposed && cause && !strstr(difference.data, cause))
        return difference.data;
    if (exposed == has_prefix(section->title, "wrong"))
        return NULL;
    return exposed ? difference.data : "it passes";
}

static void judge_file(Arena *arena, const char *path) {
    const char *text = read_text(arena, path);
    const char *prelude = arena_strndup(arena, text, (size_t)(strstr(text, "\n=== ") - text));
    SectionVec sections = read_sections(arena, path);
    size_t failures = 0;
    for (size_t i = 0; i < sections.count; i++) {
        const char *fault = judge(arena, prelude, &sections.items[i]);
        if (fault)
            print_error("%s: %s\n", sections.items[i].title, fault);
        failures += fault != NULL;
    }
    assert_int_equal(failures, 0);
}

TEST(calls_unwind_hang_and_halt) {
    judge_file(arena, "interp/effects/control.txt");
}

TEST(endless_loops_are_proved_and_compared) {
    judge_file(arena, "interp/effects/endless.txt");
}

TEST(accesses_move_only_into_critical_sections) {
    judge_file(arena, "interp/effects/threads.txt");
}

TEST(the_library_means_what_optimizers_assume) {
    judge_file(arena, "interp/effects/library.txt");
}

static bool needs_interpreter(Arena *arena, const char *body) {
    const char *text = arena_printf(arena,
                                    "@s = constant [2 x i8] c\"a\\00\"\n"
                                    "declare i64 @strlen(ptr)\n"
                                    "declare ptr @realloc(ptr, i64)\n"
                                    "declare void @loopfuzz_unwind()\n"
                                    "define void @f() {\n  %s\n  ret void\n}",
                                    body);
    return interpret(interpreter_new(arena, parse_module(arena, text), NULL),
                     &(Input){.function = "f"}, &(InterpOptions){.fuel = 100})
        ->needs_interpreter;
}

TEST(only_what_the_guest_lacks_needs_the_interpreter) {
    assert_false(needs_interpreter(arena, "call i64 @strlen(ptr @s)"));
    assert_false(needs_interpreter(arena, "fence seq_cst"));
    assert_true(needs_interpreter(arena, "call ptr @realloc(ptr null, i64 1)"));
    assert_true(needs_interpreter(arena, "call void @loopfuzz_unwind()"));
    assert_true(needs_interpreter(arena, "call void @llvm.trap()"));
}

TEST(values_keep_their_attributes) {
    judge_file(arena, "interp/attributes/values.txt");
}

TEST(calls_keep_to_their_arguments_attributes) {
    judge_file(arena, "interp/attributes/arguments.txt");
}

TEST(calls_keep_to_their_memory_effects) {
    judge_file(arena, "interp/attributes/call-effects.txt");
}

TEST(accesses_keep_to_their_metadata) {
    judge_file(arena, "interp/attributes/metadata.txt");
}

TEST(objects_have_their_addresses_and_contents) {
    judge_file(arena, "interp/attributes/objects.txt");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(calls_unwind_hang_and_halt),
        cmocka_unit_test(endless_loops_are_proved_and_compared),
        cmocka_unit_test(accesses_move_only_into_critical_sections),
        cmocka_unit_test(the_library_means_what_optimizers_assume),
        cmocka_unit_test(only_what_the_guest_lacks_needs_the_interpreter),
        cmocka_unit_test(values_keep_their_attributes),
        cmocka_unit_test(calls_keep_to_their_arguments_attributes),
        cmocka_unit_test(calls_keep_to_their_memory_effects),
        cmocka_unit_test(accesses_keep_to_their_metadata),
        cmocka_unit_test(objects_have_their_addresses_and_contents),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
