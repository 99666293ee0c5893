// What a user decides about findings. See store.h for failures; an unknown id is one.
#ifndef RESULTS_DB_TRIAGE_H
#define RESULTS_DB_TRIAGE_H

#include "results/db/store.h"

// A field that is NULL stays as it is; "" clears the URL or the note.
typedef struct Triage {
    const char *status; // open, reported or ignored
    const char *url;
    const char *note;
} Triage;

void store_triage(Store *store, int64_t finding, const Triage *triage);
// Makes `other`, with all of its hits, past and future, part of `finding`.
void store_join_findings(Store *store, int64_t finding, int64_t other);
// Undoes that for one signature, which is a finding again under its old id.
void store_split_signature(Store *store, int64_t finding, int64_t signature);
// Moves one example, and one hit, to a new finding. Returns its id.
int64_t store_split_example(Store *store, int64_t finding, int64_t example);

#endif
