// Turns trials into exams, and the results of exams into verdicts.
#include "oracle/oracle.h"

#include "oracle/finding.h"
#include "oracle/functions.h"
#include "oracle/pair.h"
#include "oracle/vet.h"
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
    const char *why = dropped ? dropped->detail : NULL;
    FOR_EACH_ARCH (arch, dropped ? 0 : ALL_ARCHES)
        why = program->skipped[arch].count ? VEC_LAST(&program->skipped[arch]).skip_reason : why;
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
    verdict->on[exam->arch].inputs = reference->inputs;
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
    bool hosted = external ? program->is_whole : program->needs_libc;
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

// Confirms and blames the exam's failure, if it has one.
static bool report(Reporter *reporter, const Exam *exam, Verdict *verdict, Error *error) {
    Verdict here = {.kind = VERDICT_OK};
    if (exam->failure)
        oracle_announce(reporter->oracle, "confirming a failure and finding its pass");
    if (exam->failure && !report_failure(reporter, exam, &here, error))
        return false;
    if (!exam->failure && exam->obstacle)
        report_obstacle(reporter->arena, exam, &here);
    TargetVerdict *target = &verdict->on[exam->arch];
    target->kind = here.kind;
    target->reason = here.reason;
    target->detail = here.detail;
    target->program_at_fault = exam->program_at_fault;
    if (exam->failure && exam->failure->actual && exam->reference)
        target->function = exam->reference->inputs.items[exam->failure->input].function;
    verdict_merge(reporter->arena, verdict, &here);
    return true;
}

static bool may_be_misread(const Exam *exam) {
    return exam->failure && exam->failure->kind == FINDING_BASELINE_MISMATCH && exam->whole &&
           exam->whole->language == LANGUAGE_C && exam->compiler->family != COMPILER_BUILTIN;
}

static bool conclude(Reporter *reporter, Exam *exam, Trial *trial, Error *error) {
    Arena *arena = reporter->arena;
    Verdict *verdict = &trial->verdict;
    if (may_be_misread(exam) && !settle_reading(reporter->oracle, arena, exam, error))
        return false;
    if (!exam->reference)
        verdict->witnesses &= ~(1U << WITNESS_INTERPRETER);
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
    verdict->on[exam->arch].unoptimized = exam_is_unoptimized(arena, exam);
    return report(reporter, exam, verdict, error);
}

// Whether the compiler has yet to optimize the file as it is written. A crash needs neither a run
// nor an import, and may need what the import drops.
static bool is_left_to_compile(const Trial *trial, Arch arch) {
    const Program *program = trial->program;
    const TargetVerdict *target = &trial->verdict.on[arch];
    if (trial->cost || target->kind == VERDICT_FINDING || program->foreign_targets >> arch & 1)
        return false;
    if (trial->compiler->family == COMPILER_BUILTIN)
        return target->program_at_fault && program->cases[arch] &&
               (program->source || program->case_text);
    if (trial->compiler->family == COMPILER_GCC && program->language == LANGUAGE_IR)
        return false;
    return target->program_at_fault ? program->source || program->case_text
                                    : program->source && !program->is_whole;
}

static bool compile_file(Reporter *reporter, Trial *trial, Error *error) {
    FOR_EACH_ARCH (arch, trial->verdict.tried) {
        if (!is_left_to_compile(trial, arch))
            continue;
        Program *file = arena_copy(reporter->arena, trial->program, sizeof *file);
        file->source = file->source ? file->source : file->case_text;
        Exam exam = {.compiler = trial->compiler,
                     .whole = file,
                     .compile_only = true,
                     .arch = arch,
                     .asked = 1U << WITNESS_OPTIMIZED,
                     .isolated = trial->isolated};
        if (!examine(reporter->oracle, reporter->arena, &exam, 1, error) ||
            (exam.failure && !report(reporter, &exam, &trial->verdict, error)))
            return false;
    }
    return true;
}

bool judge_trials(Oracle *oracle, Arena *arena, Trial *trials, size_t count, const Module *after,
                  Error *error) {
    oracle_announce(oracle, "interpreting the program");
    ExamVec exams = {0};
    size_t *exams_end = NEW_ARRAY(arena, size_t, count);
    for (size_t t = 0; t < count; t++) {
        trials[t].verdict = (Verdict){.kind = VERDICT_OK};
        plan_exams(oracle, arena, &trials[t], after, &exams);
        exams_end[t] = exams.count;
    }
    oracle_announce(oracle, "building and running it");
    if (exams.count && !examine(oracle, arena, exams.items, exams.count, error))
        return false;
    Reporter reporter = {.oracle = oracle, .arena = arena};
    for (size_t t = 0, e = 0; t < count; t++) {
        for (; e < exams_end[t]; e++)
            if (!conclude(&reporter, &exams.items[e], &trials[t], error))
                return false;
        if (!after && !compile_file(&reporter, &trials[t], error))
            return false;
    }
    return true;
}

bool oracle_judge(Oracle *oracle, Arena *arena, Trial *trials, size_t count, Error *error) {
    if (!judge_trials(oracle, arena, trials, count, NULL, error))
        return false;
    for (size_t t = 0; t < count; t++)
        if (trials[t].by_function && !judge_functions(oracle, arena, &trials[t], NULL, error))
            return false;
    return true;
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
    for (size_t i = 0; i < verdict->functions.count; i++) {
        FunctionVerdict *function = &verdict->functions.items[i];
        if (function->kind == VERDICT_FINDING)
            *function = (FunctionVerdict){function->name, VERDICT_INCONCLUSIVE,
                                          .reason = verdict->reason, .inputs = function->inputs};
    }
}

bool oracle_judge_pair(Oracle *oracle, Arena *arena, const Program *before, const char *after_path,
                       Verdict *verdict, Error *error) {
    const Module *after = load_after(arena, before, after_path, error);
    BuiltinOptions options = builtin_default_options();
    options.optimize = false;
    Trial trial = {
        .program = before, .compiler = compiler_builtin(arena, &options), .isolated = true};
    if (!after || !judge_trials(oracle, arena, &trial, 1, after, error) ||
        !judge_functions(oracle, arena, &trial, after, error))
        return false;
    *verdict = trial.verdict;
    FOR_EACH_ARCH (arch, oracle->options.targets)
        if (verdict->kind == VERDICT_FINDING && before->cases[arch]->module->dropped_attribute)
            excuse_pair(arena, before->cases[arch]->module->dropped_attribute, verdict);
    return true;
}
