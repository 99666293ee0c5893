// Which kind of promise a wrong result relies on. An external compiler tells nothing of its rules,
// so this is what parts the bugs of one pass: one trusts a type tag, another keeps a stale flag.
#ifndef ORACLE_RELIANCE_H
#define ORACLE_RELIANCE_H

#include "oracle/exam.h"

// Sets `*kind` to "type tags" or "poison flags" if the case passes without those, and otherwise to
// NULL. Fails only with ERROR_ENVIRONMENT.
bool find_reliance(Oracle *oracle, Arena *arena, const Exam *failed, const char **kind,
                   Error *error);

#endif
