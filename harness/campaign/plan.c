// From the options of `run` to a plan.
#include "harness/campaign/plan.h"

#include <inttypes.h>
#include <math.h>
#include <sched.h>

enum { MOST_JOBS = 1000 };

static size_t usable_cores(void) {
    cpu_set_t cores;
    return sched_getaffinity(0, sizeof cores, &cores) == 0 ? (size_t)CPU_COUNT(&cores) : 1;
}

bool plan_from_options(Plan *plan, Invocation *call) {
    Option *options = call->options;
    *plan = (Plan){
        .oracle = oracle_options(call),
        .shard = options[OPTION_SHARD].number,
        .shards = options[OPTION_SHARD].given ? options[OPTION_SHARD].divisor : 1,
        .positions = INT64_MAX,
        .seconds = options[OPTION_TIME].given ? options[OPTION_TIME].seconds : INFINITY,
        .jobs = options[OPTION_JOBS].given ? (size_t)options[OPTION_JOBS].number : usable_cores(),
    };
    int64_t count = options[OPTION_COUNT].number;
    if (options[OPTION_COUNT].given)
        plan->positions = count / plan->shards + (plan->shard < count % plan->shards);
    if (options[OPTION_JOBS].given && plan->jobs > MOST_JOBS)
        return error_set(&call->error, ERROR_INPUT, "--jobs: the limit is %d", MOST_JOBS);
    if (plan->shards > 1 && !options[OPTION_SEED].given)
        return error_set(&call->error, ERROR_INPUT,
                         "--shard needs --seed, the same for all the parts of a campaign");
    if (!source_open(&plan->source, call) || !open_contenders(call, &plan->contenders))
        return false;
    if (plan->source.generator == GENERATOR_CSMITH && !plan_builtin_count(plan))
        plan->source.generator = GENERATOR_CSMITH_FULL;
    return option_set(call->arena, &options[OPTION_SEED], OPTION_SEED,
                      arena_printf(call->arena, "%" PRId64, plan->source.seed), &call->error);
}

size_t plan_builtin_count(const Plan *plan) {
    size_t count = 0;
    for (size_t i = 0; i < plan->contenders.count; i++)
        count += plan->contenders.items[i].compiler->family == COMPILER_BUILTIN;
    return count;
}

const Compiler *plan_compiler(const Plan *plan, Arena *arena, const Contender *contender,
                              int64_t number) {
    if (!contender->varies)
        return contender->compiler;
    // Seeds are never negative, so no program is drawn from this stream.
    Rng rng = rng_new(~plan->source.seed, number);
    BuiltinOptions options = contender->compiler->builtin;
    builtin_options_vary(&options, &rng);
    return compiler_builtin(arena, &options);
}
