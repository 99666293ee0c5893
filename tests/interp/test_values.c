// Runs each computation of values.txt as an original and as optimized code.
#include "ir/interp/interp.h"
#include "tests/common/test.h"
#include "tests/interp/sections.h"

#include <string.h>

enum { CHOICES_TRIED = 48, TESTED_VSCALE = 2 };

// One section's function, and the constants that it is compared with.
typedef struct Computation {
    Arena *arena;
    const char *type;
    Interpreter *interpreter;
} Computation;

static Interpreter *prepare(Arena *arena, const char *type, const char *body) {
    const char *text = arena_printf(
        arena,
        "@a = internal global [8 x i8] c\"\\01\\02\\03\\04\\05\\06\\07\\08\", align 8\n"
        "@b = internal global [8 x i8] zeroinitializer, align 8\n"
        "declare double @rint(double)\n"
        "define %s @f() {\n%s\nret %s %%r\n}",
        type, body, type);
    return interpreter_new(arena, parse_module(arena, text), NULL);
}

static const Observation *run(Interpreter *interpreter, bool optimized, uint64_t choices) {
    return interpret(interpreter,
                     &(Input){.function = "f", .vscale = TESTED_VSCALE, .choices = choices},
                     &(InterpOptions){.fuel = 1000, .optimized = optimized, .explores = true});
}

static const Observation *run_constant(const Computation *computation, const char *constant,
                                       bool optimized) {
    const char *type = computation->type;
    const char *body = arena_printf(computation->arena, "%%r = select i1 true, %s %s, %s poison",
                                    type, constant, type);
    return run(prepare(computation->arena, type, body), optimized, 0);
}

static bool are_alike(const Observation *a, const Observation *b) {
    if (a->ending != ENDED_RETURN || b->ending != ENDED_RETURN)
        return false;
    const ObservedBytes *x = &a->result, *y = &b->result;
    bool same_known =
        x->known && y->known ? !memcmp(x->known, y->known, x->size) : x->known == y->known;
    return same_known && observation_refines(a, b, NULL) && observation_refines(b, a, NULL);
}

static bool holds(const Computation *computation, const char *claim, const char *constant) {
    const Observation *original = run(computation->interpreter, false, 0);
    if (strcmp(claim, "ends") == 0)
        return original->detail && strstr(original->detail, constant);
    if (strcmp(claim, "allows") == 0 || strcmp(claim, "forbids") == 0)
        return original->ending == ENDED_RETURN &&
               observation_refines(original, run_constant(computation, constant, true), NULL) ==
                   (*claim == 'a');
    const Observation *wanted = run_constant(computation, constant, false);
    if (strcmp(claim, "is") == 0)
        return are_alike(original, wanted) &&
               are_alike(run(computation->interpreter, true, 1), wanted);
    assert_string_equal(claim, "tries");
    for (uint64_t choices = 0; choices < CHOICES_TRIED; choices++)
        if (are_alike(run(computation->interpreter, true, choices), wanted))
            return true;
    return false;
}

// Every computation is a correct optimization of itself.
static bool refines_itself(const Computation *computation) {
    for (uint64_t choices = 0; choices < CHOICES_TRIED; choices++) {
        const Observation *original = run(computation->interpreter, false, choices);
        if (observation_is_defined(original) &&
            !observation_refines(original, run(computation->interpreter, true, choices), NULL))
            return false;
    }
    return true;
}

static size_t count_failures(Arena *arena, const TextSection *section) {
    const char *type = strstr(section->title, " -> ") + strlen(" -> ");
    Computation computation = {arena, type, prepare(arena, type, section->text)};
    size_t failures = !refines_itself(&computation), claims = 0;
    if (failures)
        print_error("%s: it does not refine itself\n", section->title);
    for (const char *at = section->text; (at = strstr(at, "\n; ")); claims++) {
        at += strlen("\n; ");
        const char *claim = arena_strndup(arena, at, strcspn(at, " "));
        const char *rest = at + strlen(claim) + 1;
        const char *constant = arena_strndup(arena, rest, strcspn(rest, "\n"));
        if (holds(&computation, claim, constant))
            continue;
        StrBuf seen = {.arena = arena};
        observation_describe(&seen, run(computation.interpreter, false, 0));
        print_error("%s: not true: %s %s. It %s", section->title, claim, constant, seen.data);
        failures++;
    }
    assert_true(claims > 0);
    return failures;
}

TEST(computations_give_what_langref_allows) {
    SectionVec sections = read_sections(arena, "interp/values.txt");
    size_t failures = 0;
    for (size_t i = 0; i < sections.count; i++)
        failures += count_failures(arena, &sections.items[i]);
    assert_int_equal(failures, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(computations_give_what_langref_allows)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
