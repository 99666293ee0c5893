// Builds the exams, runs the builds, and holds every run against the reference.
#include "oracle/exam.h"

#include "ir/interp/interp.h"
#include "oracle/build_builtin.h"
#include "oracle/build_external.h"
#include "oracle/cost/contest.h"
#include "oracle/whole.h"

#include <xxhash.h>

Executor *oracle_executor(Oracle *oracle, Arch arch, bool counting, Error *error) {
    Executor **executor = counting ? &oracle->counters[arch] : &oracle->executors[arch];
    ExecutorOptions options = oracle->options.executor;
    options.counting = counting;
    if (!*executor)
        *executor = executor_start(arch, &options, error);
    return *executor;
}

void oracle_announce(const Oracle *oracle, const char *stage) {
    if (oracle->options.on_stage)
        oracle->options.on_stage(stage);
}

void oracle_release(Oracle *oracle) {
    FOR_EACH_ARCH (arch, ALL_ARCHES) {
        executor_stop(oracle->executors[arch]);
        executor_stop(oracle->counters[arch]);
        oracle->executors[arch] = oracle->counters[arch] = NULL;
    }
    arena_free(&oracle->scratch);
    arena_free(&oracle->machine_ir);
}

Exam exam_again(const Exam *exam) {
    return (Exam){.reference = exam->reference,
                  .compiler = exam->compiler,
                  .after = exam->after,
                  .whole = exam->whole,
                  .baseline_run = exam->baseline_run,
                  .baseline_seconds = exam->baseline_seconds,
                  .compile_only = exam->compile_only,
                  .arch = exam->arch,
                  .asked = exam->asked,
                  .isolated = exam->isolated,
                  .cost = exam->failure ? exam->failure->question : exam->cost,
                  .scalar = exam->scalar};
}

uint64_t exam_code_hash(Arena *arena, const Exam *exam) {
    const Build *build = &exam->optimized;
    if (build->unit)
        return unit_code_hash(arena, build->unit, exam->prefix ? exam->prefix : "");
    const StrBuf *text = build->code ? &build->code->sections[SECTION_TEXT].bytes : NULL;
    return text ? XXH3_64bits(text->data, text->length) : 0;
}

bool exam_is_unoptimized(Arena *arena, const Exam *exam) {
    return exam->baseline.unit && exam->optimized.unit &&
           unit_code_hash(arena, exam->baseline.unit, exam->prefix ? exam->prefix : "") ==
               exam_code_hash(arena, exam);
}

void exam_fail(Arena *arena, Exam *exam, Failure failure) {
    // With a wrong baseline, a wrong result is no evidence against the optimizer.
    bool overrules = exam->failure && exam->failure->kind == FINDING_MISCOMPILE &&
                     failure.kind == FINDING_BASELINE_MISMATCH;
    if (!exam->failure || overrules)
        exam->failure = arena_copy(arena, &failure, sizeof failure);
}

void exam_fail_run(Arena *arena, Exam *exam, Witness witness, size_t input,
                   const Observation *expected, const Observation *actual, const char *difference) {
    FindingKind kind = witness == WITNESS_BASELINE ? FINDING_BASELINE_MISMATCH : FINDING_MISCOMPILE;
    exam_fail(arena, exam,
              (Failure){.kind = kind,
                        .witness = witness,
                        .input = input,
                        .expected = expected,
                        .actual = actual,
                        .difference = difference});
}

bool exam_give_up(Exam *exam, const char *obstacle, const char *detail) {
    if (!exam->obstacle) {
        exam->obstacle = obstacle;
        exam->obstacle_detail = detail;
    }
    return false;
}

static bool check_run(Arena *arena, Exam *exam, Witness witness, size_t input,
                      const Observation *actual) {
    exam->witnesses |= 1U << witness;
    const Observation *expected = exam->reference->expected.items[input];
    StrBuf difference = {.arena = arena};
    if (observation_refines(expected, actual, &difference))
        return true;
    exam_fail_run(arena, exam, witness, input, expected, actual, difference.data);
    return false;
}

static void interpret_optimized(Arena *arena, Exam *exam) {
    const Reference *reference = exam->reference;
    Interpreter *interpreter = interpreter_new(arena, exam->optimized.ir, reference->test->models);
    InterpOptions options = {.fuel = 8 * reference->most_steps + 20000, .optimized = true};
    for (size_t i = 0; i < reference->inputs.count; i++) {
        const Observation *seen = interpret(interpreter, &reference->inputs.items[i], &options);
        // Neither proves the IR wrong. A loop that never ends shows when the code runs.
        if (seen->ending == ENDED_OUT_OF_FUEL || seen->ending == ENDED_INDETERMINATE)
            continue;
        if (!check_run(arena, exam, WITNESS_OPTIMIZED_IR, i, seen))
            return;
    }
}

// Targets often share their optimized IR, and then its verdict.
static void judge_optimized_ir(Arena *arena, Exam *exams, size_t count) {
    for (size_t i = 0; i < count; i++) {
        Exam *exam = &exams[i];
        if (!exam->reference || !exam->optimized.ir || !exam_asks(exam, WITNESS_OPTIMIZED_IR))
            continue;
        const Exam *twin = i > 0 ? exam - 1 : NULL;
        if (!twin || twin->optimized.ir != exam->optimized.ir ||
            twin->reference != exam->reference || twin->asked != exam->asked ||
            (twin->failure && !twin->failure->actual)) {
            interpret_optimized(arena, exam);
            continue;
        }
        exam->witnesses |= twin->witnesses & 1U << WITNESS_OPTIMIZED_IR;
        if (twin->failure)
            exam_fail(arena, exam, *twin->failure);
    }
}

// Several times what qemu needs to translate the code and run the longest input.
static unsigned run_milliseconds(const Exam *exam) {
    const Reference *reference = exam->reference;
    uint64_t usual = 30 + reference->most_steps / 5000 + reference->instructions / 50;
    return (unsigned)usual * (exam->patient ? 8 : 1) * (exam->counting ? 8 : 1);
}

typedef struct JobOwner {
    Exam *exam;
    Witness witness;
} JobOwner;

typedef struct Batch {
    VEC(Job) jobs;
    VEC(JobOwner) owners;
} Batch;

static void add_jobs(Oracle *oracle, Arena *arena, Batch *batch, Exam *exam) {
    const Reference *reference = exam->reference;
    const Case *test = exam->as_c ? exam->as_c : reference->test;
    Job job = {.module = test->module,
               .prefix = exam->prefix,
               .from_c = exam->as_c,
               .inputs = reference->inputs.items,
               .input_count = reference->inputs.count,
               .cpu_milliseconds = run_milliseconds(exam)};
    for (Witness witness = WITNESS_BASELINE; witness <= WITNESS_OPTIMIZED; witness++) {
        const Build *build = witness == WITNESS_BASELINE ? &exam->baseline : &exam->optimized;
        // Once the IR is known to be wrong, running it would add nothing.
        if (!(build->code || build->unit) || (witness == WITNESS_OPTIMIZED && exam->failure))
            continue;
        if (!job.models && test->models)
            job.models = build_plainly(oracle, arena, exam, test->models);
        if (!job.models && test->models)
            return;
        job.code = build->code;
        job.unit = build->unit;
        VEC_PUSH(arena, &batch->jobs, job);
        VEC_PUSH(arena, &batch->owners, (JobOwner){exam, witness});
    }
}

// Counting is quicker in the executor, where the interpreter vouches for a run without libc.
static bool is_hosted(const Exam *exam) {
    return exam->whole && !(exam->counting && exam->reference);
}

static bool run_builds(Oracle *oracle, Arena *arena, Exam *exams, size_t count, Arch arch,
                       Error *error) {
    Batch batch = {0};
    for (size_t i = 0; i < count; i++)
        if (exams[i].arch == arch && !is_hosted(&exams[i]))
            add_jobs(oracle, arena, &batch, &exams[i]);
    if (batch.jobs.count == 0)
        return true;
    Executor *executor = oracle_executor(oracle, arch, exams->counting, error);
    if (!executor || !executor_run(executor, arena, batch.jobs.items, batch.jobs.count, error))
        return false;
    for (size_t j = 0; j < batch.jobs.count; j++) {
        const Job *job = &batch.jobs.items[j];
        JobOwner owner = batch.owners.items[j];
        owner.exam->censuses = job->censuses;
        if (job->problem)
            exam_give_up(owner.exam, "cannot be run", job->problem);
        for (size_t i = 0; i < job->input_count && job->observations[i]; i++) {
            owner.exam->executions++;
            if (!check_run(arena, owner.exam, owner.witness, i, job->observations[i]))
                break;
        }
    }
    return true;
}

bool examine(Oracle *oracle, Arena *arena, Exam *exams, size_t count, Error *error) {
    if (count && exams->cost)
        return examine_costs(oracle, arena, exams, count, error);
    if (!build_builtin(oracle, arena, exams, count, error) ||
        !build_external(oracle, arena, exams, count, error))
        return false;
    for (size_t i = 0; i < count; i++)
        if (exams[i].whole && !(is_hosted(&exams[i]) ? build_whole_ir : build_whole_unit)(
                                  oracle, arena, &exams[i], error))
            return false;
    judge_optimized_ir(arena, exams, count);
    FOR_EACH_ARCH (arch, ALL_ARCHES)
        if (!run_builds(oracle, arena, exams, count, arch, error))
            return false;
    for (Exam *exam = exams; exam < exams + count; exam++) {
        // Another target would only burn the same time.
        if (is_hosted(exam) && exam > exams && exam[-1].whole == exam->whole &&
            exam[-1].compiler == exam->compiler && exam[-1].baseline_run &&
            exam[-1].baseline_run->ending == ENDED_OUT_OF_FUEL && exam[-1].obstacle) {
            exam_give_up(exam, exam[-1].obstacle, exam[-1].obstacle_detail);
            exam->program_at_fault = true;
        } else if (is_hosted(exam) && !run_whole(oracle, arena, exam, error)) {
            return false;
        }
    }
    return true;
}
