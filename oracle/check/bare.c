// Running each input of a case in the executor, with models and without the C library.
#include "oracle/check/run.h"

typedef struct JobOwner {
    const CheckRequest *request;
    CheckResult *result;
    Witness witness;
    const size_t *places; // of the job's inputs among the reference's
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

// Adds a copy of `job` with the executable inputs from `first` up to `end`, if there are any.
static void add_job(Arena *arena, JobBatch *batch, Job job, JobOwner owner, size_t first,
                    size_t end) {
    const Reference *reference = owner.request->reference;
    Input *inputs = NEW_ARRAY(arena, Input, end - first);
    size_t *places = NEW_ARRAY(arena, size_t, end - first);
    for (size_t i = first; i < end; i++)
        if (reference->is_executable.items[i]) {
            inputs[job.input_count] = reference->inputs.items[i];
            places[job.input_count++] = i;
        }
    job.inputs = inputs;
    owner.places = places;
    if (!job.input_count)
        return;
    VEC_PUSH(arena, &batch->jobs, job);
    VEC_PUSH(arena, &batch->owners, owner);
}

static bool any_is_executable(const Reference *reference) {
    for (size_t i = 0; i < reference->inputs.count; i++)
        if (reference->is_executable.items[i])
            return true;
    return false;
}

static void add_jobs(Oracle *oracle, Arena *arena, JobBatch *batch, const CheckRequest *request,
                     CheckResult *result) {
    const Reference *reference = request->reference;
    const Build *build = &result->build;
    const Case *test = build->as_c ? build->as_c : reference->test;
    size_t count = reference->inputs.count;
    // Once the IR is known to be wrong, running it would add nothing.
    const Unit *units[] = {[WITNESS_BASELINE] = build->baseline.unit,
                           [WITNESS_OPTIMIZED] = result->failure ? NULL : build->optimized.unit};
    if (!(units[WITNESS_BASELINE] || units[WITNESS_OPTIMIZED]) || !any_is_executable(reference))
        return;
    Job job = {.module = test->module,
               .prefix = build->prefix,
               .from_c = build->as_c,
               .cpu_milliseconds = run_milliseconds(request)};
    BuildFailure failure = {0};
    if (test->models)
        job.models =
            build_plainly(&oracle->build, arena, request->platform, test->models, &failure);
    if (failure.status == COMPILE_PAST_LIMIT)
        excuse_code(request, result, 0, count, (Skip){SKIP_PAST_LIMIT, .detail = failure.cause});
    else
        take_build_failure(arena, result, &failure);
    for (Witness witness = WITNESS_BASELINE;
         failure.status == COMPILE_OK && witness <= WITNESS_OPTIMIZED; witness++) {
        job.unit = units[witness];
        // A function that cannot be linked costs no other. Counts are of one link.
        for (size_t first = 0, end; job.unit && first < count; first = end) {
            end = request->counting ? count : reference_function_end(reference, first);
            add_job(arena, batch, job, (JobOwner){request, result, witness, NULL}, first, end);
        }
    }
}

static void compare_job(Arena *arena, const Job *job, JobOwner owner) {
    owner.result->counts = job->counts;
    if (job->is_unlinkable)
        excuse_code(owner.request, owner.result, owner.places[0],
                    owner.places[job->input_count - 1] + 1,
                    (Skip){SKIP_NOT_RUN, .detail = job->problem});
    else if (job->problem)
        skip_set(&owner.result->skip, SKIP_NOT_RUN, job->problem);
    for (size_t i = 0; i < job->input_count && job->observations[i]; i++) {
        owner.result->executions++;
        if (!compare_run(arena, owner.request, owner.result, owner.witness, owner.places[i],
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
