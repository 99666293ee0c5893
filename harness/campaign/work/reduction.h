// Reducing new findings while the campaign goes on. A worker reduces a finding's best example only
// after the finding is committed, so a reduction that fails or is cut off loses nothing.
#ifndef HARNESS_CAMPAIGN_WORK_REDUCTION_H
#define HARNESS_CAMPAIGN_WORK_REDUCTION_H

#include "harness/campaign/plan.h"
#include "harness/campaign/totals/tally.h"

typedef struct Reduction {
    int64_t finding; // 0 if there is nothing to do
    Hit hit;         // its signature and its best example
    double deadline; // by wall_clock; the search then settles for the best so far
} Reduction;

// For the parent. There is nothing to do if the finding is ignored or has a reduced example.
bool reduction_load(Reduction *reduction, Arena *arena, Store *store, int64_t finding,
                    Error *error);
// For the worker: adds the reduced example to the tally. Fails if there is none to add.
bool reduction_run(const Reduction *reduction, Oracle *oracle, Tally *tally, Error *error);

#endif
