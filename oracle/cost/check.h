// Queries about cost. Each compares variants of a build, which are ordinary checks that count.
#ifndef ORACLE_COST_CHECK_H
#define ORACLE_COST_CHECK_H

#include "oracle/query.h"

// As query_all.
bool check_costs(Oracle *oracle, Arena *arena, const Query *queries, Answer *answers, size_t count,
                 Error *error);

#endif
