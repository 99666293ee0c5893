// Asking whether candidates still fail in the same way.
#ifndef ORACLE_REDUCE_GOAL_H
#define ORACLE_REDUCE_GOAL_H

#include "oracle/blame/blame.h"

typedef struct Goal {
    Oracle *oracle;
    Query query; // narrowed to the failure; each candidate brings its own reference
    Failure failure;
    const char *pass, *signature; // as in Finding
    uint64_t fuel;
    unsigned jobs;
} Goal;

// How many candidates of this size are worth trying at once.
size_t goal_batch_size(const Goal *goal, size_t instructions);
// Sets `fails[i]` if candidate i is valid, has a defined run and gives the same kind of failure.
// Candidates may be NULL.
bool goal_try(const Goal *goal, Arena *arena, const Case *const *candidates, size_t count,
              bool *fails, Error *error);
// What the oracle would report for the case, with all its witnesses. `*pass` is NULL if that is not
// a failure of the goal's kind.
bool goal_diagnose(const Goal *goal, Arena *arena, const Reference *reference, const char **pass,
                   const char **signature, Error *error);
// The dearer question: whether it fails and the same pass is to blame.
bool goal_is_met(const Goal *goal, Arena *arena, const Case *candidate, bool *met, Error *error);

#endif
