// All that can be wrong with the tools is found before the database is created.
#include "harness/campaign/run.h"

#include "harness/campaign/resume.h"
#include "harness/campaign/totals/summary.h"
#include "harness/campaign/work/scheduler.h"
#include "harness/cli/database.h"
#include "harness/cli/output.h"
#include "harness/record.h"
#include "runners/process/process.h"

#include <inttypes.h>
#include <math.h>

static bool check_tools(Invocation *call, const Plan *plan, Versions *versions) {
    Error *error = &call->error;
    Oracle oracle = oracle_new(&plan->oracle);
    bool runs = oracle_warm_up(&oracle, plan->costs, error);
    oracle_close(&oracle);
    if (!runs || !versions_find(call->arena, versions, &plan->compilers, &plan->oracle, error))
        return false;
    return !source_is_csmith(&plan->source) ||
           (versions_add_tool(call->arena, versions, "csmith", error) &&
            versions_add_tool(call->arena, versions, LLVM_TOOL("clang"), error));
}

// Adds the campaign to the database, or takes it over.
static bool enter(Invocation *call, Plan *plan, const Versions *versions, Campaign *campaign,
                  Checkpoint *checkpoint, RangeVec *done) {
    Store *store = checkpoint->store;
    bool resumed = campaign->id;
    if (!resumed)
        *campaign = (Campaign){.command = campaign->command,
                               .seed = plan->source.seed,
                               .shard = plan->shard,
                               .shards = plan->shards};
    campaign->options = options_to_store(call);
    campaign->state = "running";
    store_begin(store);
    if (resumed)
        store_update_campaign(store, campaign);
    else
        store_add_campaign(store, campaign);
    if (versions_record(store, versions, campaign->id, &plan->compilers) && resumed)
        store_refuse(store, ERROR_ENVIRONMENT,
                     "a compiler has changed since campaign %" PRId64
                     " began; start a new one, without --resume",
                     campaign->id);
    *done = store_progress(store, call->arena, campaign->id);
    CounterVec counters = store_counters(store, call->arena, campaign->id);
    count_targets_of_old_campaign(&checkpoint->pending, plan, &counters);
    if (!store_commit(store, &call->error))
        return false;
    fprintf(stderr, "%s campaign %" PRId64 ", seed %" PRId64 ", %zu job%s%s\n",
            resumed ? "resuming" : "starting", campaign->id, campaign->seed, plan->jobs,
            plural_s(plan->jobs),
            plan->positions == INT64_MAX && isinf(plan->seconds) ? "; Ctrl-C ends it" : "");
    return true;
}

// After a failure, the summary still says what is safe in the database.
static Status conclude(Invocation *call, const Plan *plan, const Checkpoint *checkpoint, bool ran) {
    Summary summary;
    Error ignored;
    if (!summary_read(&summary, call->arena, checkpoint->store, plan, &checkpoint->campaign,
                      ran ? &call->error : &ignored))
        return command_failed(call);
    if (!ran)
        summary.campaign.state = "failed";
    if (call->options[OPTION_JSON].given)
        print_json(summary_to_json(&summary, call->arena));
    else
        summary_print(&summary, call->arena, call->options[OPTION_DB].text);
    if (!ran) {
        command_failed(call);
        return STATUS_ENVIRONMENT;
    }
    if (call->options[OPTION_AGAINST].given ? summary.attributed[ATTRIBUTION_INTRODUCED]
                                            : summary.new_findings || summary.reopened_findings)
        return STATUS_FINDING;
    return summary.doubts.count ? STATUS_INCONCLUSIVE : STATUS_OK;
}

Status campaign_run(Invocation *call, Plan *plan, Campaign *campaign) {
    Versions versions;
    if (!check_tools(call, plan, &versions))
        return command_failed(call);
    Checkpoint checkpoint;
    RangeVec done;
    Status status;
    if (checkpoint_open(&checkpoint, call->arena, database_path(call), &plan->oracle,
                        &call->error) &&
        enter(call, plan, &versions, campaign, &checkpoint, &done) &&
        checkpoint_start(&checkpoint, campaign, &call->error)) {
        status =
            conclude(call, plan, &checkpoint, schedule(plan, &done, &checkpoint, &call->error));
    } else {
        status = command_failed(call);
    }
    checkpoint_close(&checkpoint);
    return status;
}
