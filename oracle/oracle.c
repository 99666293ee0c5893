// Turns trials into exams, and the results of exams into verdicts.
#include "oracle/oracle.h"

#include "oracle/finding.h"
#include "oracle/pair.h"

#include <stdlib.h>
#include <string.h>

enum { DEFAULT_COMPILE_SECONDS = 20 };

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
        if (!oracle_executor(oracle, arch, error)) {
            oracle_stop(oracle);
            return NULL;
        }
    return oracle;
}

void oracle_stop(Oracle *oracle) {
    if (!oracle)
        return;
    oracle_stop_executors(oracle);
    arena_free(&oracle->scratch);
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

// Adds an exam for each target on which the original has a defined run.
static void plan_exams(const Oracle *oracle, Arena *arena, Trial *trial, const Module *after,
                       ExamVec *exams) {
    const Program *program = trial->program;
    Verdict *verdict = &trial->verdict;
    const Reference *reference = NULL;
    FOR_EACH_ARCH (arch, oracle->options.targets) {
        const Case *test = program->cases[arch];
        if (!test) {
            verdict->kind = VERDICT_UNSUPPORTED;
            const char *construct = strstr(program->obstacle, "unsupported: ");
            verdict->reason = construct ? construct : program->obstacle;
            verdict->detail = program->obstacle;
            continue;
        }
        if (!reference || reference->test != test)
            reference = reference_new(arena, test, program->fuel);
        if (reference->inputs.count == 0) {
            explain_no_input(arena, program, reference->dropped, verdict);
            continue;
        }
        verdict->witnesses |= 1U << WITNESS_INTERPRETER;
        verdict->inputs = reference->inputs.count;
        const Observation *first = reference->expected.items[0];
        verdict->output = arena_strndup(arena, first->output, first->output_size);
        VEC_PUSH(arena, exams,
                 (Exam){.reference = reference,
                        .compiler = trial->compiler,
                        .after = after,
                        .arch = arch,
                        .asked = ALL_BUILDS,
                        .isolated = trial->isolated});
    }
}

static bool conclude(Oracle *oracle, Arena *arena, const Exam *exam, Verdict *verdict,
                     Error *error) {
    verdict->witnesses |= exam->witnesses;
    verdict->executions += exam->executions;
    if (exam->rule_counts)
        memcpy(verdict->rule_counts[exam->arch], exam->rule_counts, sizeof verdict->rule_counts[0]);
    return !exam->failure || report_failure(oracle, arena, exam, verdict, error);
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
    for (size_t t = 0, e = 0; t < count; t++)
        for (; e < exams_end[t]; e++)
            if (!conclude(oracle, arena, &exams.items[e], &trials[t].verdict, error))
                return false;
    return true;
}

bool oracle_judge(Oracle *oracle, Arena *arena, Trial *trials, size_t count, Error *error) {
    return judge(oracle, arena, trials, count, NULL, error);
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
    return true;
}
