// Running each input of a case in the executor, with models and without the C library.
#include "oracle/check/run.h"

typedef struct JobOwner {
    const CheckRequest *request;
    CheckResult *result;
    Witness witness;
} JobOwner;

// The jobs for one executor.
typedef struct JobBatch {
    const Platform *platform;
    VEC(Job) jobs;
    VEC(JobOwner) owners;
} JobBatch;

// Several times what qemu needs to translate the code and run the longest input.
static unsigned run_milliseconds(const CheckRequest *request) {
    const Reference *reference = request->reference;
    uint64_t usual = 30 + reference->most_steps / 5000 + reference->instructions / 50;
    return (unsigned)usual * (request->patient ? 8 : 1) * (request->counting ? 8 : 1);
}

static void add_jobs(Oracle *oracle, Arena *arena, JobBatch *batch, const CheckRequest *request,
                     CheckResult *result) {
    const Reference *reference = request->reference;
    const Build *build = &result->build;
    const Case *test = build->as_c ? build->as_c : reference->test;
    Job job = {.module = test->module,
               .prefix = build->prefix,
               .from_c = build->as_c,
               .inputs = reference->inputs.items,
               .input_count = reference->inputs.count,
               .cpu_milliseconds = run_milliseconds(request)};
    for (Witness witness = WITNESS_BASELINE; witness <= WITNESS_OPTIMIZED; witness++) {
        job.unit = witness == WITNESS_BASELINE ? build->baseline.unit : build->optimized.unit;
        // Once the IR is known to be wrong, running it would add nothing.
        if (!job.unit || (witness == WITNESS_OPTIMIZED && result->failure))
            continue;
        BuildFailure failure = {0};
        if (!job.models && test->models)
            job.models =
                build_plainly(&oracle->build, arena, request->platform, test->models, &failure);
        take_build_failure(arena, result, &failure);
        if (failure.status != COMPILE_OK)
            return;
        VEC_PUSH(arena, &batch->jobs, job);
        VEC_PUSH(arena, &batch->owners, (JobOwner){request, result, witness});
    }
}

static void compare_job(Arena *arena, const Job *job, JobOwner owner) {
    owner.result->counts = job->counts;
    if (job->problem)
        skip_set(&owner.result->skip, SKIP_NOT_RUN, job->problem);
    for (size_t i = 0; i < job->input_count && job->observations[i]; i++) {
        owner.result->executions++;
        if (!compare_run(arena, owner.request, owner.result, owner.witness, i,
                         job->observations[i]))
            break;
    }
}

bool run_bare(Oracle *oracle, Arena *arena, const CheckRequest *requests, CheckResult *results,
              size_t count, Error *error) {
    VEC(JobBatch) batches = {0};
    for (size_t i = 0; i < count; i++) {
        if (requests[i].mode != RUN_BARE)
            continue;
        size_t b = 0;
        while (b < batches.count &&
               !platform_equals(batches.items[b].platform, requests[i].platform))
            b++;
        if (b == batches.count)
            VEC_PUSH(arena, &batches, (JobBatch){.platform = requests[i].platform});
        add_jobs(oracle, arena, &batches.items[b], &requests[i], &results[i]);
    }
    for (size_t b = 0; b < batches.count; b++) {
        JobBatch *batch = &batches.items[b];
        if (!batch->jobs.count)
            continue;
        Executor *executor = oracle_executor(oracle, batch->platform, requests->counting, error);
        if (!executor ||
            !executor_run(executor, arena, batch->jobs.items, batch->jobs.count, error))
            return false;
        for (size_t j = 0; j < batch->jobs.count; j++)
            compare_job(arena, &batch->jobs.items[j], batch->owners.items[j]);
    }
    return true;
}
