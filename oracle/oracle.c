// Turns trials into exams, and the results of exams into verdicts.
#include "oracle/oracle.h"

#include "oracle/finding.h"
#include "oracle/pair.h"
#include "oracle/whole.h"
#include "runners/compile.h"

#include <stdlib.h>
#include <string.h>

Oracle *oracle_start(const OracleOptions *options, Error *error) {
    Oracle *oracle = calloc(1, sizeof *oracle);
    if (!oracle) {
        error_set(error, ERROR_ENVIRONMENT, "out of memory");
        return NULL;
    }
    oracle->options = *options;
    if (!options->compile_seconds)
        oracle->options.compile_seconds = DEFAULT_COMPILE_SECONDS;
    FOR_EACH_ARCH (arch, options->targets)
        if (!oracle_executor(oracle, arch, options->executor.counting, error)) {
            oracle_stop(oracle);
            return NULL;
        }
    return oracle;
}

void oracle_stop(Oracle *oracle) {
    if (!oracle)
        return;
    oracle_release(oracle);
    free(oracle);
}

typedef VEC(Exam) ExamVec;

static void explain_no_input(Arena *arena, const Program *program, const Observation *dropped,
                             Verdict *verdict) {
    verdict->kind = VERDICT_INCONCLUSIVE;
    verdict->reason = !dropped                               ? "no input"
                      : dropped->ending == ENDED_OUT_OF_FUEL ? "out of fuel"
                      : dropped->ending == ENDED_UNDEFINED   ? "undefined behaviour"
                                                             : "indeterminate";
    const char *why = dropped ? dropped->detail : program->obstacle;
    verdict->detail = arena_printf(arena, "%s: no defined, terminating run: %s%s%s", program->name,
                                   verdict->reason, why ? ": " : "", why ? why : "");
}

static void explain_no_case(const Program *program, Verdict *verdict) {
    const char *construct = strstr(program->obstacle, "unsupported: ");
    verdict->kind = VERDICT_UNSUPPORTED;
    verdict->reason = construct ? construct : "clang rejects it";
    verdict->detail = program->obstacle;
}

static void explain_foreign(Arena *arena, const Program *program, Verdict *verdict) {
    verdict->kind = VERDICT_UNSUPPORTED;
    verdict->reason = "unsupported: IR for another target";
    verdict->detail =
        arena_printf(arena, "%s: unsupported: its front end made it for %s; give that as --target",
                     program->name, arch_name((Arch)__builtin_ctz(~program->foreign_targets)));
}

static bool involves_builtin(const Trial *trial) {
    const Compiler *against = trial->cost ? trial->cost->against : NULL;
    return trial->compiler->family == COMPILER_BUILTIN ||
           (against && against->family == COMPILER_BUILTIN);
}

// Gives the exam its reference, which may be the previous target's. False if it cannot go on.
static bool consult_interpreter(Arena *arena, Trial *trial, Exam *exam) {
    const Program *program = trial->program;
    const Case *test = program->cases[exam->arch];
    Verdict *verdict = &trial->verdict;
    if (exam->whole && (test || !involves_builtin(trial)) && !whole_is_interpretable(exam)) {
        exam->reference = NULL;
        return true;
    }
    if (!test) {
        explain_no_case(program, verdict);
        return false;
    }
    uint64_t fuel = exam->whole ? FUEL_FOR_CSMITH : program->fuel;
    if (!exam->reference || exam->reference->test != test)
        exam->reference = reference_new(arena, test, fuel);
    const Reference *reference = exam->reference;
    if (reference->inputs.count == 0) {
        // A long run is left to the other witnesses, if they can do without the interpreter.
        if (exam->whole && reference->dropped->ending == ENDED_OUT_OF_FUEL) {
            exam->reference = NULL;
            return true;
        }
        explain_no_input(arena, program, reference->dropped, verdict);
        return false;
    }
    verdict->witnesses |= 1U << WITNESS_INTERPRETER;
    verdict->inputs = reference->inputs.count;
    const Observation *first = reference->expected.items[0];
    verdict->output = arena_strndup(arena, first->output, first->output_size);
    return true;
}

// An external compiler has tools only for the targets that it was opened for.
static ArchSet usable_targets(const Compiler *compiler) {
    return compiler && compiler->family != COMPILER_BUILTIN ? compiler->targets : ALL_ARCHES;
}

// Adds an exam for each target on which the original may have a defined run.
static void plan_exams(const Oracle *oracle, Arena *arena, Trial *trial, const Module *after,
                       ExamVec *exams) {
    const Compiler *against = trial->cost ? trial->cost->against : NULL;
    bool external = trial->compiler->family != COMPILER_BUILTIN ||
                    (against && against->family != COMPILER_BUILTIN);
    const Program *program = trial->program;
    bool hosted = external ? program->source != NULL : program->needs_libc;
    Exam exam = {.compiler = trial->compiler,
                 .after = after,
                 .asked = ALL_BUILDS,
                 .whole = hosted ? program : NULL,
                 .isolated = trial->isolated,
                 .cost = trial->cost,
                 .remarks = oracle->options.remarks};
    trial->verdict.left_out = hosted ? program->foreign_targets : 0;
    ArchSet targets = oracle->options.targets & usable_targets(trial->compiler) &
                      usable_targets(against) & ~trial->verdict.left_out;
    if (!targets)
        explain_foreign(arena, program, &trial->verdict);
    Verdict *verdict = &trial->verdict;
    verdict->tried = targets;
    bool endless = false; // then the other target would only burn the same fuel
    FOR_EACH_ARCH (arch, targets) {
        exam.arch = arch;
        if (!endless && consult_interpreter(arena, trial, &exam)) {
            VEC_PUSH(arena, exams, exam);
            continue;
        }
        verdict->on[arch] = (TargetVerdict){verdict->kind, verdict->reason, verdict->detail,
                                            .program_at_fault = true};
        endless = exam.reference && exam.reference->dropped &&
                  exam.reference->dropped->ending == ENDED_OUT_OF_FUEL;
    }
}

static bool conclude(Reporter *reporter, const Exam *exam, Trial *trial, Error *error) {
    Arena *arena = reporter->arena;
    Verdict *verdict = &trial->verdict;
    verdict->witnesses |= exam->witnesses;
    verdict->executions += exam->executions;
    verdict->remark_counts[exam->arch] = exam->remark_counts;
    verdict->costs[exam->arch] = exam->comparison;
    if (exam->rule_counts)
        memcpy(verdict->rule_counts[exam->arch], exam->rule_counts, sizeof verdict->rule_counts[0]);
    if (trial->hash_code)
        verdict->code_hash = verdict->code_hash * 31 + exam_code_hash(arena, exam);
    if (exam->baseline_run) {
        verdict->inputs = 1;
        verdict->output =
            arena_strndup(arena, exam->baseline_run->output, exam->baseline_run->output_size);
    }
    Verdict here = {.kind = VERDICT_OK};
    if (exam->failure && !report_failure(reporter, exam, &here, error))
        return false;
    if (!exam->failure && exam->obstacle)
        report_obstacle(arena, exam, &here);
    verdict->on[exam->arch] = (TargetVerdict){here.kind, here.reason, here.detail,
                                              .program_at_fault = exam->program_at_fault,
                                              .unoptimized = exam_is_unoptimized(arena, exam)};
    verdict_merge(arena, verdict, &here);
    return true;
}

static bool judge(Oracle *oracle, Arena *arena, Trial *trials, size_t count, const Module *after,
                  Error *error) {
    ExamVec exams = {0};
    size_t *exams_end = NEW_ARRAY(arena, size_t, count);
    for (size_t t = 0; t < count; t++) {
        trials[t].verdict = (Verdict){.kind = VERDICT_OK};
        plan_exams(oracle, arena, &trials[t], after, &exams);
        exams_end[t] = exams.count;
    }
    if (exams.count && !examine(oracle, arena, exams.items, exams.count, error))
        return false;
    Reporter reporter = {.oracle = oracle, .arena = arena};
    for (size_t t = 0, e = 0; t < count; t++)
        for (; e < exams_end[t]; e++)
            if (!conclude(&reporter, &exams.items[e], &trials[t], error))
                return false;
    return true;
}

bool oracle_judge(Oracle *oracle, Arena *arena, Trial *trials, size_t count, Error *error) {
    return judge(oracle, arena, trials, count, NULL, error);
}

// The optimizer may have relied on a promise that the input which shows the difference breaks.
static void excuse_pair(Arena *arena, const char *promise, Verdict *verdict) {
    verdict->kind = VERDICT_INCONCLUSIVE;
    verdict->reason = "a promise that inputs do not keep";
    verdict->detail = arena_printf(
        arena,
        "%s; but the inputs ignore %s, which may allow that: remove it from both files to be sure",
        verdict->findings.items[0].summary, promise);
    verdict->findings.count = 0;
}

bool oracle_judge_pair(Oracle *oracle, Arena *arena, const Program *before, const char *after_path,
                       Verdict *verdict, Error *error) {
    const Module *after = load_after(arena, before, after_path, error);
    BuiltinOptions options = builtin_default_options();
    options.optimize = false;
    Trial trial = {
        .program = before, .compiler = compiler_builtin(arena, &options), .isolated = true};
    if (!after || !judge(oracle, arena, &trial, 1, after, error))
        return false;
    *verdict = trial.verdict;
    FOR_EACH_ARCH (arch, oracle->options.targets)
        if (verdict->kind == VERDICT_FINDING && before->cases[arch]->module->dropped_promise)
            excuse_pair(arena, before->cases[arch]->module->dropped_promise, verdict);
    return true;
}
