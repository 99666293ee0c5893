// What replaying a finding needs to know beside its examples. See store.h for failures.
#ifndef RESULTS_DB_TRACKING_H
#define RESULTS_DB_TRACKING_H

#include "results/db/findings.h"

// The example's own, which may differ from its finding's after a merge. No text is NULL.
Signature store_example_signature(Store *store, Arena *arena, int64_t example);
// The options of a campaign, as JSON.
const char *store_campaign_options(Store *store, Arena *arena, int64_t campaign);

// For after a flaky replay with the finding's own compiler: if it was fixed, it no longer is.
News store_reopen_flaky(Store *store, int64_t finding);

// Builds of the finding's own compiler, each as one line; NULL where there is none.
typedef struct Bounds {
    const char *first_bad; // the first of the latest unbroken series of failures
    const char *last_good; // the one in the latest passing replay
} Bounds;

Bounds store_bounds(Store *store, Arena *arena, int64_t finding);

#endif
