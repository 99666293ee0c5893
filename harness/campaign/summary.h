// What a campaign has come to, over all its resumptions. It is read back from the database, so it
// holds nothing that was not committed.
#ifndef HARNESS_CAMPAIGN_SUMMARY_H
#define HARNESS_CAMPAIGN_SUMMARY_H

#include "harness/attribution.h"
#include "results/campaigns.h"
#include "results/table.h"

typedef struct Summary {
    Campaign campaign;
    CounterVec counters;
    Table findings; // as store_campaign_findings gives them
    // Ignored findings count as neither.
    int64_t new_findings;
    int64_t reopened_findings;
    // Against a base: findings again, and the programs that both compilers judged.
    int64_t attributed[ATTRIBUTION_COUNT];
    int64_t compared;
} Summary;

bool summary_read(Summary *summary, Arena *arena, Store *store, const Campaign *campaign,
                  Error *error);
void summary_print(const Summary *summary, Arena *arena);
// The caller owns it.
json_t *summary_to_json(const Summary *summary, Arena *arena);

#endif
