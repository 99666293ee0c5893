// From a failed check to a finding.
#ifndef ORACLE_FINDING_H
#define ORACLE_FINDING_H

#include "oracle/query.h"

// A finding, and the failure that led to it.
typedef struct Precedent {
    const Query *query;
    const Failure *failure;
    Finding finding;
} Precedent;

// Reports the failures of one batch. Set the first two fields.
typedef struct Reporter {
    Oracle *oracle;
    Arena *arena;
    VEC(Precedent) precedents;
} Reporter;

// What became of a failure: a finding, a reason to skip the program, or neither if it passes after
// all.
typedef struct Report {
    const Finding *finding;
    Skip skip;
    unsigned witnesses;
} Report;

// Confirms and blames the result's failure. `query` must outlive the reporter.
bool report_failure(Reporter *reporter, const Query *query, const CheckResult *result,
                    Report *report, Error *error);

#endif
