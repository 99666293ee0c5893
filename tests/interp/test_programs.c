// Runs each program of programs.txt as an original and as optimized code.
#include "ir/interp/interp.h"
#include "tests/common/test.h"
#include "tests/interp/sections.h"

#include <string.h>

static bool runs_as_expected(Arena *arena, const TextSection *section, bool optimized) {
    const char *wanted = optimized ? labelled_line(arena, section->text, "; optimized: ") : NULL;
    if (!wanted)
        wanted = labelled_line(arena, section->text, "; expect: ");
    const Case *test = parse_case(arena, section->text);
    const Observation *seen =
        interpret(interpreter_new(arena, test->module, test->models), &(Input){.function = "f"},
                  &(InterpOptions){.fuel = 1000000, .optimized = optimized});
    StrBuf text = {.arena = arena};
    observation_describe(&text, seen);
    for (char *newline; (newline = strchr(text.data, '\n'));)
        *newline = '|';
    if (strncmp(text.data, wanted, strlen(wanted)) == 0)
        return true;
    print_error("%s (%s): wanted \"%s\", got \"%s\"\n", section->title,
                optimized ? "optimized" : "original", wanted, text.data);
    return false;
}

TEST(programs_run_as_expected) {
    SectionVec sections = read_sections(arena, "interp/programs.txt");
    size_t failures = 0;
    for (size_t i = 0; i < sections.count; i++) {
        failures += !runs_as_expected(arena, &sections.items[i], false);
        failures += !runs_as_expected(arena, &sections.items[i], true);
    }
    assert_int_equal(failures, 0);
}

static void note_execution(void *context, const Execution *execution) {
    if (execution->inst->op == OP_ADD)
        *(Execution *)context = *execution;
}

TEST(hooks_and_demands_describe_a_run) {
    const Module *module = parse_module(arena, "define void @f(ptr %p, i8 %x) {\n"
                                               "  %y = add i8 %x, 1\n"
                                               "  %q = getelementptr i8, ptr %p, i64 6\n"
                                               "  store i32 0, ptr %q, align 1\n"
                                               "  ret void\n"
                                               "}");
    Input input = {.function = "f"};
    VEC_PUSH(arena, &input.arguments, (InputValue){.points = true});
    VEC_PUSH(arena, &input.arguments, (InputValue){.bits = 127});
    VEC_PUSH(arena, &input.objects, (InputObject){.size = 8});
    Execution sum = {0};
    Demand demand;
    InterpOptions options = {
        .fuel = 10, .on_execute = note_execution, .context = &sum, .demands = &demand};
    Interpreter *interpreter = interpreter_new(arena, module, NULL);
    assert_contains(interpret(interpreter, &input, &options)->detail,
                    "out of bounds, in @f: store");
    assert_int_equal(sum.bits, 128);
    assert_int_equal(sum.broken_flags, FLAG_NSW);
    assert_true(demand.low == 6 && demand.high == 10 && demand.written && !demand.read);

    input.objects.items[0].size = 10;
    assert_int_equal(interpret(interpreter, &input, &options)->steps, 4);
    input.objects.items[0].protection = MEMORY_UNMAPPED;
    assert_contains(interpret(interpreter, &input, &options)->detail, "unmapped");
    input.arguments.items[0].object = 1;
    assert_contains(interpret(interpreter, &input, &options)->detail, "points to no object");
    input.arguments.count = 1;
    assert_contains(interpret(interpreter, &input, &options)->detail, "number of arguments");
    input.function = "g";
    assert_contains(interpret(interpreter, &input, &options)->detail, "not defined");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(programs_run_as_expected),
        cmocka_unit_test(hooks_and_demands_describe_a_run),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
