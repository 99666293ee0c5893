// Blame for a toolchain that cannot stop after a step, but can switch passes off.
#ifndef ORACLE_BLAME_SWITCHES_H
#define ORACLE_BLAME_SWITCHES_H

#include "oracle/blame/blame.h"

// Both take a query that is narrowed to its failure, and fail only with ERROR_ENVIRONMENT.

// Sets the pass and the transformation, unless the failure needs no optional pass.
bool blame_by_order(Oracle *oracle, Arena *arena, const Query *query, Blame *blame, Error *error);
// The passes without any one of which the case is right.
bool find_cures(Oracle *oracle, Arena *arena, const Query *query, PassSwitchVec *cures,
                Error *error);

#endif
