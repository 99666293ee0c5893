// Which annotations a wrong result depends on. An external compiler tells nothing of its rules, so
// this is what parts the bugs of one pass: one trusts TBAA, another keeps a stale flag.
#ifndef ORACLE_BLAME_FLAG_DEPENDENCE_H
#define ORACLE_BLAME_FLAG_DEPENDENCE_H

#include "oracle/query.h"

// Sets `*kind` to "type tags" or "poison flags" if the case passes without those, and otherwise to
// NULL. `query` is narrowed to the failure. Fails only with ERROR_ENVIRONMENT.
bool find_flag_dependence(Oracle *oracle, Arena *arena, const Query *query, const char **kind,
                          Error *error);

#endif
