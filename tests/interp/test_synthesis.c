// Synthesized inputs must expose every wrong transformation and no right one, whatever the seed.
#include "gen/inputs/synthesize.h"
#include "ir/interp/interp.h"
#include "support/file.h"
#include "tests/common/test.h"
#include "tests/interp/sections.h"

#include <glob.h>
#include <string.h>

enum { INPUT_COUNT = 64, SEED_COUNT = 2 };

static bool is_exposed(Arena *arena, const char *before, const char *after, uint64_t seed) {
    Case *test = parse_case(arena, before);
    case_synthesize(test, &(SynthesisRequest){seed, .per_function = INPUT_COUNT});
    assert_in_range(test->inputs.count, 1, INPUT_COUNT);
    Interpreter *original = interpreter_new(arena, test->module, test->models);
    Interpreter *changed = interpreter_new(arena, parse_module(arena, after), test->models);
    bool exposed = false;
    for (size_t i = 0; i < test->inputs.count; i++) {
        const Input *input = &test->inputs.items[i];
        InterpOptions options = {.fuel = SYNTHESIS_FUEL, .explores = true};
        const Observation *expected = interpret(original, input, &options);
        assert_true(observation_is_defined(expected));
        options.optimized = true;
        assert_true(observation_refines(expected, interpret(original, input, &options), NULL));
        exposed =
            exposed || !observation_refines(expected, interpret(changed, input, &options), NULL);
    }
    return exposed;
}

static size_t count_misjudged(const char *name, const char *before, const char *after) {
    size_t count = 0;
    for (uint64_t seed = 1; seed <= SEED_COUNT; seed++) {
        Arena arena = {0};
        count += is_exposed(&arena, before, after, seed) != has_prefix(name, "wrong");
        arena_free(&arena);
    }
    if (count)
        print_error("%s is misjudged for %zu seeds\n", name, count);
    return count;
}

TEST(sample_pairs_are_judged_rightly) {
    glob_t paths;
    assert_int_equal(glob("cases/pairs/*.before.ll", 0, NULL, &paths), 0);
    size_t misjudged = 0;
    for (size_t i = 0; i < paths.gl_pathc; i++) {
        const char *path = paths.gl_pathv[i];
        int stem = (int)(strlen(path) - strlen(".before.ll"));
        const char *after = read_text(arena, arena_printf(arena, "%.*s.after.ll", stem, path));
        misjudged += count_misjudged(strrchr(path, '/') + 1, read_text(arena, path), after);
    }
    globfree(&paths);
    assert_int_equal(misjudged, 0);
}

TEST(further_pairs_are_judged_rightly) {
    SectionVec pairs = read_sections(arena, "interp/pairs.txt");
    size_t misjudged = 0;
    for (const TextSection *pair = pairs.items; pair < pairs.items + pairs.count; pair++)
        misjudged += count_misjudged(pair->title, side_of(arena, pair->text, '+'),
                                     side_of(arena, pair->text, '-'));
    assert_int_equal(misjudged, 0);
}

TEST(objects_grow_to_fit) {
    Case *test = parse_case(arena, read_text(arena, "cases/cost/long-walk.ll"));
    case_synthesize(test, &(SynthesisRequest){1, .per_function = 4});
    assert_int_equal(test->inputs.count, 4);
    for (size_t i = 0; i < test->inputs.count; i++) {
        const Input *input = &test->inputs.items[i];
        assert_true(input->objects.items[input->arguments.items[0].object].size >= 2048 * 8);
    }
}

TEST(the_skip_reason_is_named) {
    Case *test = parse_case(arena, "define i32 @f(i32 %x) {\n"
                                   "  %zero = and i32 %x, 0\n"
                                   "  %q = udiv i32 1, %zero\n"
                                   "  ret i32 %q\n"
                                   "}\n"
                                   "define internal void @g() {\n  ret void\n}");
    const char *skip_reason =
        case_synthesize(test, &(SynthesisRequest){1, .per_function = 4}).items[0].skip_reason;
    assert_int_equal(test->inputs.count, 0);
    assert_contains(skip_reason, "division by zero, in @f: %q = udiv");
}

TEST(each_function_without_an_input_has_its_own_skip_reason) {
    Case *test = parse_case(arena, "define void @f() {\n  unreachable\n}\n"
                                   "define void @g() {\n  ret void\n}\n"
                                   "define void @h() {\n  store i8 0, ptr null\n  ret void\n}");
    SkippedFunctionVec skipped = case_synthesize(test, &(SynthesisRequest){1, .per_function = 4});
    assert_int_equal(skipped.count, 2);
    assert_string_equal(skipped.items[0].function->name, "f");
    assert_contains(skipped.items[0].skip_reason, "unreachable");
    assert_string_equal(skipped.items[1].function->name, "h");
    assert_contains(skipped.items[1].skip_reason, "in @h: store");
}

TEST(globals_behind_initializers_are_set_up) {
    Case *test = parse_case(arena, "@unused = global i32 1\n"
                                   "@divisor = internal global i32 7\n"
                                   "@link = internal global ptr @divisor\n"
                                   "@head = internal global ptr @link\n"
                                   "define i32 @f(i32 %x) {\n"
                                   "  %link = load ptr, ptr @head\n"
                                   "  %place = load ptr, ptr %link\n"
                                   "  %divisor = load i32, ptr %place\n"
                                   "  %q = udiv i32 %x, %divisor\n"
                                   "  ret i32 %q\n"
                                   "}");
    assert_int_equal(case_synthesize(test, &(SynthesisRequest){1, .per_function = 4}).count, 0);
    assert_int_equal(test->inputs.count, 4);
}

TEST(a_store_to_an_unused_global_is_exposed) {
    assert_true(is_exposed(arena, "@g = global i32 1\ndefine void @f() {\n  ret void\n}",
                           "@g = global i32 1\n"
                           "define void @f() {\n  store i32 2, ptr @g\n  ret void\n}",
                           1));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sample_pairs_are_judged_rightly),
        cmocka_unit_test(further_pairs_are_judged_rightly),
        cmocka_unit_test(objects_grow_to_fit),
        cmocka_unit_test(the_skip_reason_is_named),
        cmocka_unit_test(globals_behind_initializers_are_set_up),
        cmocka_unit_test(a_store_to_an_unused_global_is_exposed),
        cmocka_unit_test(each_function_without_an_input_has_its_own_skip_reason),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
