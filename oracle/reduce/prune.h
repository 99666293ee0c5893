// Removing what a case no longer needs.
#ifndef ORACLE_REDUCE_PRUNE_H
#define ORACLE_REDUCE_PRUNE_H

#include "ir/case/case.h"

// Removes the functions, models, globals and objects that the case's inputs cannot reach.
void prune_case(Case *test);
// How often the inputs, and all that they can reach, mention the function or global.
size_t case_mention_count(const Case *test, const char *name);

#endif
