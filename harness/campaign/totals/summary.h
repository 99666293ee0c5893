// What a campaign has come to, over all its resumptions. It is read back from the database, so it
// holds nothing that was not committed.
#ifndef HARNESS_CAMPAIGN_TOTALS_SUMMARY_H
#define HARNESS_CAMPAIGN_TOTALS_SUMMARY_H

#include "harness/attribution.h"
#include "harness/campaign/totals/doubts.h"
#include "results/db/campaigns.h"
#include "results/report/table.h"

typedef struct Summary {
    Campaign campaign;
    CounterVec counters;
    Table findings; // as store_campaign_findings gives them
    // Ignored findings count as neither.
    int64_t new_findings;
    int64_t reopened_findings;
    // Against a base: findings again, and the programs that both compilers judged. An ignored
    // finding counts if it is introduced, since a new bug may look like an old one.
    int64_t attributed[ATTRIBUTION_COUNT];
    int64_t compared;
    DiscardVec discards; // an example of each reason
    TargetCountsVec targets;
    StringVec doubts;
} Summary;

bool summary_read(Summary *summary, Arena *arena, Store *store, const Plan *plan,
                  const Campaign *campaign, Error *error);
// A few lines: what was tested, what makes that doubtful, what was found and what to do next.
// `database` is the user's --db, or NULL.
void summary_print(const Summary *summary, Arena *arena, const char *database);
// Everything, the counters included. The caller owns it.
json_t *summary_to_json(const Summary *summary, Arena *arena);

#endif
