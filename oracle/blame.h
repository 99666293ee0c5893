// Finding the pass, and the single transformation, that brings a failure.
#ifndef ORACLE_BLAME_H
#define ORACLE_BLAME_H

#include "oracle/exam.h"

typedef struct Blame {
    const char *pass;           // empty if no pass is to blame
    const char *transformation; // may be empty
    const char *rule;           // the built-in compiler's name for that kind of step, or NULL
} Blame;

// `failed` has a failure. Fails only with ERROR_ENVIRONMENT.
bool blame_failure(Oracle *oracle, Arena *arena, const Exam *failed, Blame *blame, Error *error);

#endif
