#include "oracle/finding.h"

#include "ir/case/case_file.h"
#include "oracle/signature.h"

#include <string.h>

// A run that only seemed endless gets this many times longer to end.
enum { CONFIRMING_PATIENCE = 8 };

// Repeats an exam with executors that have run nothing else.
static bool examine_afresh(const Oracle *oracle, Arena *arena, Exam *exam, bool native,
                           Error *error) {
    Oracle fresh = {.options = oracle->options};
    fresh.options.executor.native = native;
    exam->patience = CONFIRMING_PATIENCE;
    exam->isolated = true;
    bool ok = examine(&fresh, arena, exam, 1, error);
    oracle_stop_executors(&fresh);
    arena_free(&fresh.scratch);
    return ok;
}

// Sets `*doubt` if the failure does not hold up. Otherwise `alone` is the exam cut down to the one
// input that shows it.
static bool confirm(const Oracle *oracle, Arena *arena, const Exam *failed, Exam *alone,
                    const char **doubt, Error *error) {
    const Failure *failure = failed->failure;
    *alone = exam_again(failed);
    alone->reference = reference_narrow(arena, failed->reference, failure->input);
    // The interpreter keeps nothing from one run to the next, so qemu need not start for it.
    if (failure->actual && failure->witness == WITNESS_OPTIMIZED_IR)
        alone->asked = 1U << WITNESS_OPTIMIZED_IR;
    if (!examine_afresh(oracle, arena, alone, false, error))
        return false;
    alone->isolated = failed->isolated;
    if (!alone->failure || alone->failure->kind != failure->kind) {
        *doubt = "failure does not reproduce";
        return true;
    }
    if (alone->executions == 0 || !failure->actual || !executor_can_run_natively(failed->arch))
        return true;
    Exam native = exam_again(alone);
    if (!examine_afresh(oracle, arena, &native, true, error))
        return false;
    if (!native.failure)
        *doubt = "fails only under qemu";
    return true;
}

static const char *describe(Arena *arena, const Observation *seen) {
    StrBuf text = {.arena = arena};
    observation_describe(&text, seen);
    return strbuf_text(&text);
}

static void describe_failure(Arena *arena, const Exam *failed, Finding *finding) {
    static const char *const builds[WITNESS_COUNT] = {
        [WITNESS_BASELINE] = "the unoptimized build",
        [WITNESS_OPTIMIZED] = "the optimized build",
        [WITNESS_OPTIMIZED_IR] = "the optimized IR",
    };
    const Failure *failure = failed->failure;
    if (!failure->actual) {
        finding->summary = failure->cause;
        finding->expected = "";
        finding->actual = failure->log;
        return;
    }
    const Observation *expected = failed->reference->expected.items[failure->input];
    StrBuf summary = {.arena = arena};
    strbuf_printf(&summary, "@%s in %s: ", failed->reference->inputs.items[failure->input].function,
                  builds[failure->witness]);
    observation_refines(expected, failure->actual, &summary);
    finding->summary = summary.data;
    finding->expected = describe(arena, expected);
    finding->actual = describe(arena, failure->actual);
}

static void add_finding(Arena *arena, Verdict *verdict, const Finding *finding) {
    verdict->kind = VERDICT_FINDING;
    for (size_t i = 0; i < verdict->findings.count; i++) {
        Finding *earlier = &verdict->findings.items[i];
        if (strcmp(earlier->signature, finding->signature) == 0) {
            earlier->targets |= finding->targets;
            return;
        }
    }
    VEC_PUSH(arena, &verdict->findings, *finding);
}

bool report_failure(Oracle *oracle, Arena *arena, const Exam *failed, Verdict *verdict,
                    Error *error) {
    Exam alone;
    const char *doubt = NULL;
    if (!confirm(oracle, arena, failed, &alone, &doubt, error))
        return false;
    Finding finding = {.kind = failed->failure->kind,
                       .targets = 1U << failed->arch,
                       .compiler = failed->compiler->text,
                       .language = LANGUAGE_IR};
    describe_failure(arena, doubt ? failed : &alone, &finding);
    if (doubt) {
        if (verdict->kind == VERDICT_FINDING)
            return true;
        verdict->kind = VERDICT_INCONCLUSIVE;
        verdict->reason = doubt;
        verdict->detail =
            arena_printf(arena, "%s: %s: %s", arch_name(failed->arch), doubt, finding.summary);
        return true;
    }
    Blame blame;
    if (!blame_failure(oracle, arena, &alone, &blame, error))
        return false;
    finding.pass = blame.pass;
    finding.transformation = blame.transformation;
    finding.signature = failure_signature(arena, alone.failure, &blame);
    StrBuf text = {.arena = arena};
    case_print(&text, alone.reference->test);
    finding.reproducer = text.data;
    finding.instructions = module_instruction_count(alone.reference->test->module);
    add_finding(arena, verdict, &finding);
    return true;
}
