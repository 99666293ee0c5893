// Questions about findings, answered as tables. See store.h for failures.
#ifndef RESULTS_DB_QUERY_H
#define RESULTS_DB_QUERY_H

#include "results/db/store.h"
#include "results/report/table.h"

// A field that is NULL or 0 lets everything by.
typedef struct Filter {
    int64_t id;
    const char *status;
    const char *kind;
    const char *compiler; // any part of the label
    const char *pass;
    const char *target;
    int64_t campaign;
    // Dates or times in UTC: last seen at or after `since`, first seen no later than `until`.
    const char *since;
    const char *until;
} Filter;

// Fails unless `date` is NULL, or a date or time as a Filter takes it.
void store_check_date(Store *store, const char *date);

// Rows of the view `findings`, by id.
Table store_findings(Store *store, Arena *arena, const Filter *filter);
// The findings that a campaign hit: id, kind, status, compiler, pass, title, instructions, its own
// hits, news (new, reopened or null) and, if it had a base, the gravest attribution.
Table store_campaign_findings(Store *store, Arena *arena, int64_t campaign);
// The signatures that make up a finding: id, kind, compiler, pass, key, hits.
Table store_signatures(Store *store, Arena *arena, int64_t finding);
// A finding's rows of the view `finding_history`, oldest first.
Table store_history(Store *store, Arena *arena, int64_t finding);
// The compiler build and the tools behind an example: name, version.
Table store_example_tools(Store *store, Arena *arena, int64_t example);
// One row for the whole database: campaigns, programs, discarded, findings, hits, and the digest
// of all its programs.
Table store_totals(Store *store, Arena *arena);
int64_t store_campaign_hits(Store *store, int64_t campaign);
// A text that is equal for campaigns with the same builds of their compilers and of loopfuzz.
const char *store_campaign_builds(Store *store, Arena *arena, int64_t campaign);

// One statement of the user's own. Any that could write, here or to another file, is refused.
Table store_query(Store *store, Arena *arena, const char *sql);

#endif
