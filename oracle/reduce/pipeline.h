// Dropping the passes that a failure does not need.
#ifndef ORACLE_REDUCE_PIPELINE_H
#define ORACLE_REDUCE_PIPELINE_H

#include "oracle/reduce/goal.h"

// Gives the goal a toolchain with fewer passes, if it can list them. `*test` may become what the
// earlier passes make of it; that fails with the whole pipeline too.
bool reduce_pipeline(Goal *goal, Arena *arena, const Case **test, Error *error);

#endif
