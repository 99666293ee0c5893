// A check, or a comparison of costs: the step that judging, confirming, blaming and reducing
// repeat.
#ifndef ORACLE_QUERY_H
#define ORACLE_QUERY_H

#include "oracle/check/check.h"
#include "oracle/cost/question.h"

typedef struct Query {
    CheckRequest request;
    const CostQuestion *cost; // if it is set, it is asked in place of correctness
} Query;

typedef struct Answer {
    CheckResult result;
    const CostComparison *costs; // may be NULL
} Answer;

// All or none of the queries are about cost. Fails only with ERROR_ENVIRONMENT.
bool query_all(Oracle *oracle, Arena *arena, const Query *queries, Answer *answers, size_t count,
               Error *error);
bool query_one(Oracle *oracle, Arena *arena, const Query *query, CheckResult *result, Error *error);

// The least that must be asked to see the result's failure again. The failing input comes first,
// and is mostly the only one.
Query query_narrowed(Arena *arena, const Query *query, const CheckResult *result);
// The same question about a user's whole program, asked of the case that it was translated into.
// The compiler then gets our printing of that, and not the user's text. It needs a reference.
Query query_of_case(const Query *query);
// The same question about an edited copy of its case. Inputs that are no longer defined, or that
// run much longer than before, are left out, so there may be none.
Query query_of_edited(Arena *arena, const Query *query, const Case *edited);

#endif
