#include "gen/load.h"
#include "gen/loops/generate.h"
#include "oracle/oracle.h"
#include "runners/process/isolate.h"
#include "tests/common/test.h"

#include <signal.h>
#include <stdio.h>
#include <string.h>

static const char guarded_division[] = "define i32 @f(i32 %a, i32 %b) {\n"
                                       "entry:\n"
                                       "  br label %loop\n"
                                       "loop:\n"
                                       "  %i = phi i32 [ 0, %entry ], [ %next, %latch ]\n"
                                       "  %sum = phi i32 [ 0, %entry ], [ %kept, %latch ]\n"
                                       "  %safe = icmp ugt i32 %b, %i\n"
                                       "  br i1 %safe, label %then, label %latch\n"
                                       "then:\n"
                                       "  %q = udiv i32 %a, %b\n"
                                       "  %more = add i32 %sum, %q\n"
                                       "  br label %latch\n"
                                       "latch:\n"
                                       "  %kept = phi i32 [ %sum, %loop ], [ %more, %then ]\n"
                                       "  %next = add i32 %i, 1\n"
                                       "  %again = icmp ult i32 %next, 3\n"
                                       "  br i1 %again, label %loop, label %exit\n"
                                       "exit:\n"
                                       "  ret i32 %kept\n"
                                       "}\n";

static void judge_all(Arena *arena, const PlatformVec *platforms, JudgeRequest *requests,
                      Verdict *verdicts, size_t count, const char *compiler) {
    Error error;
    const Toolchain *toolchain = toolchain_open(arena, compiler, arches_of(platforms), &error);
    Oracle oracle = oracle_new(&(OracleOptions){.platforms = *platforms});
    for (size_t i = 0; i < count; i++)
        requests[i].toolchain = toolchain;
    if (!toolchain || !oracle_judge(&oracle, arena, requests, verdicts, count, &error))
        fail_msg("%s", error.message);
    oracle_close(&oracle);
}

static Verdict judge_on(Arena *arena, const PlatformVec *platforms, const char *text,
                        const char *compiler) {
    Error error;
    ProgramFile file = {"test.ll", text, strlen(text), LANGUAGE_IR, .path = NULL};
    JudgeRequest request = {.program = program_read(arena, &file, NULL, ALL_ARCHES, 10000, &error)};
    if (!request.program)
        fail_msg("%s", error.message);
    Verdict verdict;
    judge_all(arena, platforms, &request, &verdict, 1, compiler);
    return verdict;
}

static Verdict judge(Arena *arena, const char *text, const char *compiler) {
    PlatformVec all = platforms_for(arena, ALL_ARCHES, (Emulator){0});
    return judge_on(arena, &all, text, compiler);
}

TEST(a_platform_needs_no_back_end_and_may_share_its_architecture) {
    static const char calls[] = "declare i32 @g(i32, double)\n"
                                "define i32 @f(i32 %x) {\n"
                                "  %y = call i32 @g(i32 %x, double 1.5)\n"
                                "  ret i32 %y\n"
                                "}\n";
    Platform bare = *platform_of(ARCH_riscv64);
    bare.backend = NULL;
    Platform vectors = bare;
    vectors.emulator.cpu = "rv64,v=true,vlen=256,vext_spec=v1.0";
    PlatformVec both = {(const Platform *[]){&bare, &vectors}, 2, 2};
    Verdict verdict = judge_on(arena, &both, calls, "llc-22 -O2");
    assert_int_equal(verdict.kind, VERDICT_OK);
    assert_int_equal(verdict.platforms.count, 2);
    assert_true(verdict.inputs > 0);
    // Two builds on each platform run all inputs but those that need the interpreter.
    assert_int_equal(verdict.executions % 4, 0);
    assert_in_range(verdict.executions, 2 * verdict.inputs + 1, 4 * verdict.inputs);
}

TEST(a_finding_names_its_step_and_holds_a_reproducer) {
    static const char faulty[] = "builtin --inject=hoist-division";
    Verdict verdict = judge(arena, guarded_division, faulty);
    assert_int_equal(verdict.findings.count, 1);
    const Finding *finding = &verdict.findings.items[0];
    assert_int_equal(finding->kind, FINDING_MISCOMPILE);
    assert_int_equal(finding->targets, ALL_ARCHES);
    assert_string_equal(finding->pass, "licm");
    assert_contains(finding->transformation, "%q = udiv i32 %a, %b");

    Verdict again = judge(arena, finding->reproducer, finding->compiler);
    assert_int_equal(again.inputs, 1);
    assert_string_equal(again.findings.items[0].signature, finding->signature);
    assert_int_equal(judge(arena, finding->reproducer, "builtin").kind, VERDICT_OK);
}

TEST(a_program_without_a_defined_run_is_inconclusive) {
    Verdict endless = judge(arena,
                            "define i32 @main() {\n e: br label %l\n"
                            " l: %i = phi i64 [ 1, %e ], [ %n, %l ]\n"
                            " %n = add i64 %i, 1\n %q = udiv i64 1, %i\n br label %l }",
                            "builtin");
    assert_int_equal(endless.kind, VERDICT_INCONCLUSIVE);
    assert_int_equal(endless.skip.reason, SKIP_OUT_OF_FUEL);
    Verdict undefined = judge(arena, "define i32 @main() { unreachable }", "builtin");
    assert_int_equal(undefined.skip.reason, SKIP_UNDEFINED);
}

TEST(every_kind_of_compiler_calls_its_witnesses_on_every_program) {
    static const char *const compilers[] = {"builtin", "clang-22 -O2", "opt-22 -O2 | llc-22 -O2",
                                            "gcc -O2"};
    JudgeRequest requests[6] = {0};
    Verdict verdicts[COUNT_OF(requests)];
    PlatformVec platforms = platforms_for(arena, ALL_ARCHES, (Emulator){0});
    for (size_t i = 0; i < COUNT_OF(requests); i++) {
        Rng rng = rng_new(2, i);
        requests[i].program =
            program_from_case(arena, generate_case(arena, &rng, NULL), GENERATED_FUEL);
    }
    for (size_t c = 0; c < COUNT_OF(compilers); c++) {
        judge_all(arena, &platforms, requests, verdicts, COUNT_OF(requests), compilers[c]);
        unsigned all = 0;
        for (size_t i = 0; i < COUNT_OF(requests); i++) {
            assert_int_equal(verdicts[i].kind, VERDICT_OK);
            assert_int_equal(verdicts[i].executions, 4 * verdicts[i].inputs);
            all |= verdicts[i].witnesses;
        }
        assert_int_equal(all >> WITNESS_OPTIMIZED_IR & 1, compilers[c][0] != 'g');
    }
}

static void misbehave(void *signal_number, void *progress) {
    *(volatile int *)progress = 7;
    fputs("last words", stderr);
    if (signal_number)
        raise(*(int *)signal_number);
    while (*(volatile int *)progress) {
    }
}

TEST(a_child_that_crashes_or_hangs_leaves_its_progress) {
    int progress[2] = {0};
    Isolation children[2] = {
        {misbehave, &(int){SIGSEGV}, &progress[0], sizeof *progress, .cpu_seconds = 1},
        {misbehave, NULL, &progress[1], sizeof *progress, .cpu_seconds = 1},
    };
    Error error;
    assert_true(isolate(arena, children, 2, &error));
    assert_string_equal(children[0].death, "SIGSEGV");
    assert_string_equal(children[0].log, "last words");
    assert_false(children[0].timed_out);
    assert_true(children[1].timed_out);
    assert_int_equal(progress[0] + progress[1], 14);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_platform_needs_no_back_end_and_may_share_its_architecture),
        cmocka_unit_test(a_finding_names_its_step_and_holds_a_reproducer),
        cmocka_unit_test(a_program_without_a_defined_run_is_inconclusive),
        cmocka_unit_test(every_kind_of_compiler_calls_its_witnesses_on_every_program),
        cmocka_unit_test(a_child_that_crashes_or_hangs_leaves_its_progress),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
