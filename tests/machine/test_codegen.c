// The whole back end on both targets: generated programs under qemu against the interpreter, the
// driver's dumps and bisection, and functions of unusual size.
#include "gen/loops/generate.h"
#include "ir/compiler/codegen.h"
#include "ir/compiler/passes/optimize.h"
#include "ir/interp/interp.h"
#include "runners/exec/bare/executor.h"
#include "runners/platform/platform.h"
#include "tests/machine/toy.h"

#include <string.h>

static Unit *compile(Arena *arena, PassContext *context, const Module *module, Arch arch,
                     Error *error) {
    Module *copy = module_clone(arena, module);
    CodegenOutputs outputs = {.object = NEW(arena, Object)};
    bool ok = optimize_module(context, copy, error) &&
              codegen_module(arena, context, copy, platform_of(arch)->backend, &outputs, error);
    return ok ? unit_from_object(arena, platform_of(arch), outputs.object) : NULL;
}

// Returns NULL if the build agrees with the interpreter on every input, or else what went wrong.
static const char *disagreement(Arena *arena, Executor *executor, Arch arch, const Case *test,
                                PassContext *context) {
    Error error = {0};
    Job job = {.module = test->module,
               .unit = compile(arena, context, test->module, arch, &error),
               .inputs = test->inputs.items,
               .input_count = test->inputs.count,
               .cpu_milliseconds = 200};
    if (job.unit && test->models)
        job.models = compile(arena, toy_context(arena, "-O0"), test->models, arch, &error);
    if (error.kind || !executor_run(executor, arena, &job, 1, &error))
        return arena_strdup(arena, error.message);
    if (job.problem)
        return job.problem;
    Interpreter *interpreter = interpreter_new(arena, test->module, test->models);
    for (size_t i = 0; i < job.input_count; i++) {
        const InterpOptions options = {.fuel = GENERATED_FUEL};
        const Observation *expected = interpret(interpreter, &job.inputs[i], &options);
        StrBuf difference = {.arena = arena};
        if (observation_is_defined(expected) &&
            !observation_refines(expected, job.observations[i], &difference))
            return difference.data;
    }
    return NULL;
}

static Executor *start(Arch arch) {
    Error error = {0};
    Executor *executor = executor_start(platform_of(arch), false, &error);
    if (!executor)
        fail_msg("%s", error.message);
    return executor;
}

static Case *generated(Arena *arena, uint64_t seed) {
    arena_reset(arena);
    Rng rng = rng_new(seed, 0);
    return generate_case(arena, &rng, NULL);
}

TEST(generated_programs_agree_with_the_interpreter) {
    const char *const options[] = {"",
                                   "--registers=4",
                                   "--registers=5 --pic",
                                   "--registers=6 --disable=coalesce",
                                   "--registers=8 --disable=remat,layout",
                                   "--registers=11",
                                   "-O0 --registers=4"};
    for (Arch arch = 0; arch < ARCH_COUNT; arch++) {
        Executor *executor = start(arch);
        for (uint64_t seed = 0; seed < 350; seed++) {
            const Case *test = generated(arena, seed);
            const char *words = options[seed % COUNT_OF(options)];
            const char *problem =
                disagreement(arena, executor, arch, test, toy_context(arena, words));
            if (problem)
                fail_msg("%s, seed %d, '%s': %s", platform_of(arch)->name, (int)seed, words,
                         problem);
        }
        executor_stop(executor);
    }
}

static bool shows(Arena *arena, Executor *executor, Arch arch, Fault fault) {
    for (uint64_t seed = 0; seed < 10000; seed++) {
        const Case *test = generated(arena, seed);
        const char *words = arena_printf(arena, "--registers=%d --inject=%s", 4 + (int)seed % 4,
                                         fault_table[fault].name);
        if (disagreement(arena, executor, arch, test, toy_context(arena, words)))
            return true;
    }
    return false;
}

TEST(every_seeded_fault_shows) {
    for (Arch arch = 0; arch < ARCH_COUNT; arch++) {
        Executor *executor = start(arch);
        for (Fault fault = 0; fault < FAULT_COUNT; fault++) {
            const FaultInfo *info = &fault_table[fault];
            if (info->pass >= PASS_COALESCE && info->pass != PASS_POST_RA_LICM &&
                target_has(platform_of(arch)->backend, info->needs) &&
                !shows(arena, executor, arch, fault))
                fail_msg("%s never shows on %s", info->name, platform_of(arch)->name);
        }
        executor_stop(executor);
    }
}

static const char sum[] = "define i64 @sum(i64 %n) {\n"
                          "entry:\n  br label %loop\n"
                          "loop:\n"
                          "  %i = phi i64 [0, %entry], [%next, %loop]\n"
                          "  %s = phi i64 [0, %entry], [%total, %loop]\n"
                          "  %total = add i64 %s, %i\n  %next = add i64 %i, 1\n"
                          "  %more = icmp ult i64 %next, %n\n"
                          "  br i1 %more, label %loop, label %end\n"
                          "end:\n  ret i64 %total\n}\n";

TEST(dumps_follow_the_chosen_passes) {
    StrBuf dumps = {.arena = arena};
    Error error = {0};
    PassContext *context = toy_context(arena, "--dump-after=coalesce,layout");
    context->dumps = &dumps;
    assert_non_null(compile(arena, context, parse_module(arena, sum), ARCH_riscv64, &error));
    assert_contains(dumps.data, "; after coalesce\nfunction @sum for riscv64 {\n");
    assert_contains(dumps.data, " joins %");
    assert_lacks(dumps.data, "; after select");
    assert_lacks(strstr(dumps.data, "; after layout"), "phi");
}

TEST(any_number_of_transformations_gives_right_code) {
    for (Arch arch = 0; arch < ARCH_COUNT; arch++) {
        Executor *executor = start(arch);
        const Case *test = generated(arena, 1);
        PassContext *all = toy_context(arena, "--registers=4");
        assert_null(disagreement(arena, executor, arch, test, all));
        for (int limit = 0; limit < all->transformations; limit += 1 + all->transformations / 40) {
            PassContext *some =
                toy_context(arena, arena_printf(arena, "--registers=4 --bisect-limit=%d", limit));
            assert_null(disagreement(arena, executor, arch, test, some));
            assert_int_equal(some->transformations, limit);
        }
        executor_stop(executor);
    }
}

// Compiles @f(i64) with few registers and with all, and runs it on 3.
static void assert_runs(Arena *arena, const char *text) {
    Case test = {.module = parse_module(arena, text)};
    Input input = {.function = "f"};
    VEC_PUSH(arena, &input.arguments, (InputValue){.bits = 3});
    VEC_PUSH(arena, &test.inputs, input);
    const Observation *seen = interpret(interpreter_new(arena, test.module, NULL), &input,
                                        &(InterpOptions){.fuel = GENERATED_FUEL});
    assert_int_equal(seen->ending, ENDED_RETURN);
    for (Arch arch = 0; arch < ARCH_COUNT; arch++) {
        Executor *executor = start(arch);
        const char *const options[] = {"", "--registers=4", "-O0"};
        for (size_t i = 0; i < COUNT_OF(options); i++) {
            const char *problem =
                disagreement(arena, executor, arch, &test, toy_context(arena, options[i]));
            if (problem)
                fail_msg("%s, '%s': %s", platform_of(arch)->name, options[i], problem);
        }
        executor_stop(executor);
    }
}

TEST(a_deep_nest) {
    enum { DEPTH = 30 };
    StrBuf text = {.arena = arena};
    strbuf_puts(&text, "define i64 @f(i64 %s0) {\nhead0:\n  br label %head1\n");
    for (int d = 1; d <= DEPTH; d++)
        strbuf_printf(&text,
                      "head%1$d:\n  %%i%1$d = phi i64 [0, %%head%2$d], [%%j%1$d, %%tail%1$d]\n"
                      "  %%s%1$d = phi i64 [%%s%2$d, %%head%2$d], [%%t%1$d, %%tail%1$d]\n"
                      "  br label %%head%3$d\n",
                      d, d - 1, d + 1);
    strbuf_printf(&text, "head%1$d:\n  %%t%1$d = mul i64 %%s%2$d, 3\n  br label %%tail%2$d\n",
                  DEPTH + 1, DEPTH);
    for (int d = DEPTH; d >= 1; d--)
        strbuf_printf(&text,
                      "tail%1$d:\n  %%j%1$d = add i64 %%i%1$d, 1\n"
                      "  %%t%1$d = add i64 %%t%3$d, %%j%1$d\n"
                      "  %%c%1$d = icmp ult i64 %%j%1$d, %4$d\n"
                      "  br i1 %%c%1$d, label %%head%1$d, label %%tail%2$d\n",
                      d, d - 1, d + 1, d % 6 ? 1 : 2);
    strbuf_puts(&text, "tail0:\n  ret i64 %t1\n}\n");
    assert_runs(arena, text.data);
}

TEST(a_wide_switch) {
    enum { CASES = 1000 };
    StrBuf text = {.arena = arena};
    strbuf_puts(&text, "define i64 @f(i64 %x) {\nentry:\n  switch i64 %x, label %end [\n");
    for (int i = 0; i < CASES; i++)
        strbuf_printf(&text, "    i64 %1$d, label %%case%1$d\n", i);
    strbuf_puts(&text, "  ]\n");
    for (int i = 0; i < CASES; i++)
        strbuf_printf(&text, "case%1$d:\n  %%v%1$d = mul i64 %%x, %1$d\n  br label %%end\n", i);
    strbuf_puts(&text, "end:\n  %v = phi i64 [%x, %entry]");
    for (int i = 0; i < CASES; i++)
        strbuf_printf(&text, ", [%%v%1$d, %%case%1$d]", i);
    strbuf_puts(&text, "\n  ret i64 %v\n}\n");
    assert_runs(arena, text.data);
}

// Each trip hands every value on to the next phi: one long cycle of moves, mostly between slots.
TEST(many_values_that_rotate) {
    enum { COUNT = 300 };
    StrBuf text = {.arena = arena};
    strbuf_puts(&text, "define i64 @f(i64 %n) {\nentry:\n  br label %loop\nloop:\n"
                       "  %i = phi i64 [0, %entry], [%next, %loop]\n");
    for (int i = 0; i < COUNT; i++)
        strbuf_printf(&text, "  %%v%1$d = phi i64 [%1$d, %%entry], [%%v%2$d, %%loop]\n", i,
                      (i + 1) % COUNT);
    strbuf_puts(&text, "  %next = add i64 %i, 1\n  %more = icmp ult i64 %i, %n\n"
                       "  br i1 %more, label %loop, label %end\nend:\n  %h0 = add i64 %n, 1\n");
    for (int i = 0; i < COUNT; i++)
        strbuf_printf(&text,
                      "  %%m%1$d = mul i64 %%h%1$d, 31\n  %%h%2$d = xor i64 %%m%1$d, %%v%1$d\n", i,
                      i + 1);
    strbuf_printf(&text, "  ret i64 %%h%d\n}\n", COUNT);
    assert_runs(arena, text.data);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(generated_programs_agree_with_the_interpreter),
        cmocka_unit_test(every_seeded_fault_shows),
        cmocka_unit_test(dumps_follow_the_chosen_passes),
        cmocka_unit_test(any_number_of_transformations_gives_right_code),
        cmocka_unit_test(a_deep_nest),
        cmocka_unit_test(a_wide_switch),
        cmocka_unit_test(many_values_that_rotate),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
