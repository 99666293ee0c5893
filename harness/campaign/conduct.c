// All that can be wrong with the tools is found before the database is created.
#include "harness/campaign/conduct.h"

#include "harness/campaign/resume.h"
#include "harness/campaign/scheduler.h"
#include "harness/campaign/summary.h"
#include "harness/cli/database.h"
#include "harness/cli/output.h"
#include "harness/record.h"
#include "runners/process.h"

#include <inttypes.h>
#include <math.h>

static bool survey(Invocation *call, const Plan *plan, Setting *setting) {
    Error *error = &call->error;
    Oracle *oracle = oracle_start(&plan->oracle, error);
    if (!oracle)
        return false;
    oracle_stop(oracle);
    if (!setting_survey(call->arena, setting, &plan->contenders, &plan->oracle, error))
        return false;
    return !source_is_csmith(&plan->source) ||
           (setting_add_tool(call->arena, setting, "csmith", error) &&
            setting_add_tool(call->arena, setting, LLVM_TOOL("clang"), error));
}

// Adds the campaign to the database, or takes it over.
static bool enter(Invocation *call, Plan *plan, const Setting *setting, Campaign *campaign,
                  Ledger *ledger, RangeVec *done) {
    Store *store = ledger->store;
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
    if (setting_record(store, setting, campaign->id, &plan->contenders) && resumed)
        store_refuse(store, ERROR_ENVIRONMENT,
                     "a compiler has changed since campaign %" PRId64
                     " began; start a new one, without --resume",
                     campaign->id);
    *done = store_progress(store, call->arena, campaign->id);
    CounterVec counters = store_counters(store, call->arena, campaign->id);
    count_targets_of_old_campaign(&ledger->pending, plan, &counters);
    if (!store_commit(store, &call->error))
        return false;
    fprintf(stderr, "%s campaign %" PRId64 ", seed %" PRId64 ", %zu job%s%s\n",
            resumed ? "resuming" : "starting", campaign->id, campaign->seed, plan->jobs,
            plan->jobs == 1 ? "" : "s",
            plan->positions == INT64_MAX && isinf(plan->seconds) ? "; Ctrl-C ends it" : "");
    return true;
}

// After a failure, the summary still says what is safe in the database.
static Status conclude(Invocation *call, const Plan *plan, const Ledger *ledger, bool ran) {
    Summary summary;
    Error ignored;
    if (!summary_read(&summary, call->arena, ledger->store, plan, &ledger->campaign,
                      ran ? &call->error : &ignored))
        return command_failed(call);
    if (!ran)
        summary.campaign.state = "failed";
    if (call->options[OPTION_JSON].given)
        print_json(summary_to_json(&summary, call->arena));
    else
        summary_print(&summary, call->arena);
    if (!ran) {
        command_failed(call);
        return STATUS_ENVIRONMENT;
    }
    if (call->options[OPTION_AGAINST].given ? summary.attributed[ATTRIBUTION_INTRODUCED]
                                            : summary.new_findings || summary.reopened_findings)
        return STATUS_FINDING;
    return summary.doubts.count ? STATUS_INCONCLUSIVE : STATUS_OK;
}

Status campaign_conduct(Invocation *call, Plan *plan, Campaign *campaign) {
    Setting setting;
    if (!survey(call, plan, &setting))
        return command_failed(call);
    Ledger ledger;
    RangeVec done;
    Status status;
    if (ledger_open(&ledger, call->arena, database_path(call), &call->error) &&
        enter(call, plan, &setting, campaign, &ledger, &done) &&
        ledger_start(&ledger, campaign, &call->error)) {
        status = conclude(call, plan, &ledger, schedule(plan, &done, &ledger, &call->error));
    } else {
        status = command_failed(call);
    }
    ledger_close(&ledger);
    return status;
}
