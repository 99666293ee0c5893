#include "oracle/finding.h"

#include "ir/case/case_file.h"
#include "oracle/reliance.h"
#include "oracle/signature.h"
#include "oracle/vet.h"
#include "oracle/whole.h"

#include <string.h>

// Confirming and blaming take an external compiler as long as dozens of programs do. Once this many
// failures of a batch have looked alike and proved to be one bug, the others count as its hits.
enum { PRECEDENTS_NEEDED = 3 };

// Repeats an exam with executors that have run nothing else.
static bool examine_afresh(const Oracle *oracle, Arena *arena, Exam *exam, bool native,
                           Error *error) {
    Oracle fresh = {.options = oracle->options};
    fresh.options.executor.native = native;
    exam->patient = true;
    exam->isolated = true;
    bool ok = examine(&fresh, arena, exam, 1, error);
    oracle_release(&fresh);
    return ok;
}

// Makes `alone` the exam cut down to the one input that shows the failure. It gets an obstacle if
// the failure does not hold up.
static bool confirm(Oracle *oracle, Arena *arena, const Exam *failed, Exam *alone, Error *error) {
    const Failure *failure = failed->failure;
    const char *seen = failure->actual ? failure->difference : failure->cause;
    *alone = exam_again(failed);
    if (failed->reference)
        alone->reference = reference_narrow(arena, failed->reference, failure->input);
    alone->asked = failure_witnesses(failure);
    if (failure->actual && failure->witness == WITNESS_OPTIMIZED)
        alone->asked |= 1U << WITNESS_BASELINE;
    if (!examine_afresh(oracle, arena, alone, false, error))
        return false;
    alone->isolated = failed->isolated;
    if (!alone->failure || alone->failure->kind != failure->kind) {
        exam_give_up(alone, "failure does not reproduce", seen);
        return true;
    }
    if (!alone->failure->actual)
        return true;
    if (alone->executions && executor_can_run_natively(failed->arch)) {
        Exam native = exam_again(alone);
        if (!examine_afresh(oracle, arena, &native, true, error))
            return false;
        if (!native.failure)
            exam_give_up(alone, "fails only under qemu", seen);
    }
    return !alone->whole || alone->obstacle || vet_whole(oracle, arena, failed, alone, error);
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
        finding->summary = failure->summary ? failure->summary : failure->cause;
        finding->expected = failure->wanted ? failure->wanted : "";
        finding->actual = failure->log;
        return;
    }
    const char *function = failed->whole ? "main" : failed->reference->inputs.items[0].function;
    finding->summary = arena_printf(arena, "@%s in %s: %s", function, builds[failure->witness],
                                    failure->difference);
    finding->expected = describe(arena, failure->expected);
    finding->actual = describe(arena, failure->actual);
}

static bool add_reproducer(Arena *arena, const Exam *failed, Finding *finding, Error *error) {
    const Program *whole = failed->whole;
    const Case *test = whole ? whole->cases[failed->arch] : failed->reference->test;
    finding->instructions = test ? module_instruction_count(test->module) : 0;
    finding->language = whole ? whole->language : LANGUAGE_IR;
    if (whole) {
        finding->reproducer = whole_as_text(arena, failed, error);
        return finding->reproducer;
    }
    StrBuf text = {.arena = arena};
    case_print(&text, test);
    finding->reproducer = strbuf_text(&text);
    return true;
}

static bool add_signature(const Reporter *reporter, const Exam *failed, const Blame *blame,
                          Finding *finding, Error *error) {
    Arena *arena = reporter->arena;
    const char *reliance = NULL;
    if (failed->compiler->family != COMPILER_BUILTIN && !failed->whole &&
        failure_is_wrong_result(failed->failure) &&
        !find_reliance(reporter->oracle, arena, failed, &reliance, error))
        return false;
    finding->signature = failure_signature(arena, failed->failure, blame);
    if (reliance)
        finding->signature = arena_printf(arena, "%s, from %s", finding->signature, reliance);
    return true;
}

// The finding counts for the target of this failure.
static void add_finding(Arena *arena, Verdict *verdict, const Exam *failed, Finding finding) {
    finding.targets = 1U << failed->arch;
    verdict_merge(arena, verdict,
                  &(Verdict){.kind = VERDICT_FINDING, .findings = {&finding, 1, 1}});
}

static bool hangs(const Exam *failed) {
    return failed->failure->kind == FINDING_COMPILER_HANG;
}

static bool same_program(const Exam *a, const Exam *b) {
    return a->whole ? a->whole == b->whole : a->reference == b->reference;
}

static bool look_alike(const Exam *a, const Exam *b) {
    if (a->cost && strcmp(a->failure->pass, b->failure->pass) != 0)
        return false;
    return a->compiler == b->compiler && (a->arch == b->arch || (hangs(a) && same_program(a, b))) &&
           a->failure->kind == b->failure->kind && a->failure->witness == b->failure->witness &&
           strcmp(failure_symptom(a->failure), failure_symptom(b->failure)) == 0;
}

static const Finding *settled_precedent(const Reporter *reporter, const Exam *failed) {
    const Finding *first = NULL;
    size_t agreeing = 0;
    for (size_t i = 0; i < reporter->precedents.count; i++) {
        const Precedent *precedent = &reporter->precedents.items[i];
        if (!look_alike(precedent->exam, failed))
            continue;
        first = first ? first : &precedent->finding;
        if (strcmp(first->signature, precedent->finding.signature) != 0)
            return NULL;
        agreeing++;
    }
    // Hangs have no blame that could tell them apart, and each takes the whole time limit.
    return agreeing >= (hangs(failed) ? 1 : PRECEDENTS_NEEDED) ? first : NULL;
}

void report_obstacle(Arena *arena, const Exam *exam, Verdict *verdict) {
    if (verdict->kind == VERDICT_FINDING)
        return;
    verdict->kind = VERDICT_INCONCLUSIVE;
    verdict->reason = exam->obstacle;
    verdict->detail = arena_printf(arena, "%s: %s: %s", arch_name(exam->arch), exam->obstacle,
                                   exam->obstacle_detail);
}

// The compiler ran past the short limit that screens for hangs, but it is only slow.
static bool judge_patiently(Reporter *reporter, const Exam *slow, Verdict *verdict, Error *error) {
    Exam *again = NEW(reporter->arena, Exam);
    *again = exam_again(slow);
    if (!examine_afresh(reporter->oracle, reporter->arena, again, false, error))
        return false;
    verdict->witnesses |= again->witnesses;
    if (again->failure)
        return report_failure(reporter, again, verdict, error);
    if (again->obstacle)
        report_obstacle(reporter->arena, again, verdict);
    return true;
}

bool report_failure(Reporter *reporter, const Exam *failed, Verdict *verdict, Error *error) {
    Arena *arena = reporter->arena;
    const Finding *settled = settled_precedent(reporter, failed);
    if (settled) {
        add_finding(arena, verdict, failed, *settled);
        return true;
    }
    Exam alone;
    if (!confirm(reporter->oracle, arena, failed, &alone, error))
        return false;
    verdict->witnesses |= alone.witnesses;
    if (alone.obstacle && hangs(failed) && !failed->patient && !failed->whole && !failed->cost)
        return judge_patiently(reporter, failed, verdict, error);
    if (alone.obstacle) {
        report_obstacle(arena, &alone, verdict);
        return true;
    }
    Blame blame;
    const Compiler *against = failed->cost ? failed->cost->against : NULL;
    Finding finding = {.kind = failed->failure->kind,
                       .compiler = failed->compiler->text,
                       .against = against ? against->text : ""};
    if (!blame_failure(reporter->oracle, arena, &alone, &blame, error) ||
        !add_reproducer(arena, &alone, &finding, error))
        return false;
    describe_failure(arena, &alone, &finding);
    finding.pass = blame.pass;
    finding.transformation = blame.transformation;
    if (!add_signature(reporter, &alone, &blame, &finding, error))
        return false;
    add_finding(arena, verdict, failed, finding);
    // A whole program's wrong result may be its own undefined behaviour, so each is looked into.
    if (failed->compiler->family != COMPILER_BUILTIN && (!failed->whole || hangs(failed)))
        VEC_PUSH(arena, &reporter->precedents, (Precedent){failed, finding});
    return true;
}
