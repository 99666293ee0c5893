// From a failed exam to a finding.
#ifndef ORACLE_FINDING_H
#define ORACLE_FINDING_H

#include "oracle/exam.h"

// A finding, and the failure that led to it.
typedef struct Precedent {
    const Exam *exam;
    Finding finding;
} Precedent;

// Reports the failures of one batch. Set the first two fields.
typedef struct Reporter {
    Oracle *oracle;
    Arena *arena;
    VEC(Precedent) precedents;
} Reporter;

// Confirms and blames the failure, and adds it to the verdict: as a new finding, as one more target
// of an earlier one, or, if it does not hold up, as the reason why there is no verdict.
bool report_failure(Reporter *reporter, const Exam *failed, Verdict *verdict, Error *error);
// Makes the verdict inconclusive, unless it has a finding.
void report_obstacle(Arena *arena, const Exam *exam, Verdict *verdict);

#endif
