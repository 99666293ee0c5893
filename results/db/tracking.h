// What replaying a finding needs to know beside its examples. See store.h for failures.
#ifndef RESULTS_DB_TRACKING_H
#define RESULTS_DB_TRACKING_H

#include "results/db/findings.h"

// The example's own, which may differ from its finding's after a merge. No text is NULL.
Signature store_example_signature(Store *store, Arena *arena, int64_t example);
// The options of a campaign, as JSON.
const char *store_campaign_options(Store *store, Arena *arena, int64_t campaign);

bool store_has_signature(Store *store, const Signature *signature);

typedef struct OldExample {
    int64_t id, finding;
    const char *kind;
} OldExample;

typedef VEC(OldExample) OldExampleVec;
typedef VEC(int64_t) FindingIdVec;

// The examples for the signature's compiler that another `version` of loopfuzz stored: first those
// of its pass, and then by finding.
OldExampleVec store_old_examples(Store *store, Arena *arena, const Signature *signature,
                                 const char *version);
// Findings that only this `version` has hit, and that no user has triaged, joined or split.
FindingIdVec store_untouched_findings(Store *store, Arena *arena, const char *version);

// For after a flaky replay with the finding's own compiler: if it was fixed, it no longer is.
News store_reopen_flaky(Store *store, int64_t finding);

// Builds of the finding's own compiler, each as one line; NULL where there is none.
typedef struct Bounds {
    const char *first_bad; // the first of the latest unbroken series of failures
    const char *last_good; // the one in the latest passing replay
} Bounds;

Bounds store_bounds(Store *store, Arena *arena, int64_t finding);

#endif
