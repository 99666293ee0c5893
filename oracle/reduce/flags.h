// Reducing a compiler's command line.
#ifndef ORACLE_REDUCE_FLAGS_H
#define ORACLE_REDUCE_FLAGS_H

#include "oracle/reduce/goal.h"

// Changes the goal's compiler to one without the flags that `test` does not need to meet the goal.
bool reduce_flags(Goal *goal, Arena *arena, const Case *test, Error *error);

#endif
