// From a failed check to a finding.
#ifndef ORACLE_FINDING_H
#define ORACLE_FINDING_H

#include "oracle/query.h"

// Failures of one batch that look alike, and what those that were examined proved to be.
typedef struct Precedent {
    const Query *query; // the first one's
    const char *looks;  // see failure_looks
    const Finding *finding;
    bool is_mixed; // some proved to be another bug
    size_t examined;
    size_t skipped; // since the last that was examined
} Precedent;

// Reports the failures of one batch. Set the first two fields.
typedef struct Reporter {
    Oracle *oracle;
    Arena *arena;
    VEC(Precedent *) precedents;
    bool omits_cures;
    StringVec with_cures; // the signatures whose curing switches have been listed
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
