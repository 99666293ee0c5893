// From a failure to the bug behind it: the pass to blame, and what is the same in every hit.
#ifndef ORACLE_BLAME_DIAGNOSIS_H
#define ORACLE_BLAME_DIAGNOSIS_H

#include "oracle/blame/blame.h"

typedef struct Diagnosis {
    FindingKind kind; // a crash that follows from invalid IR counts as that
    Blame blame;
    // As in Finding.
    const char *signature, *title;
    bool is_vague;
} Diagnosis;

// `query` is narrowed to `failure`. Fails only with ERROR_ENVIRONMENT.
bool diagnose_failure(Oracle *oracle, Arena *arena, const Query *query, const Failure *failure,
                      Diagnosis *diagnosis, Error *error);
// The same for a case, not a whole program, after blame_by_logged_changes has given `blame`.
bool diagnose_after_log(Oracle *oracle, Arena *arena, const Query *query, const Failure *failure,
                        Blame blame, Diagnosis *diagnosis, Error *error);

// What can be told without another compilation. Failures that differ in this may still be one bug.
const char *failure_looks(Arena *arena, const Query *narrow, const CheckResult *result);

#endif
