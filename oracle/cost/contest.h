// Exams that ask about cost. Each becomes a contest between builds, which are ordinary exams that
// count instructions.
#ifndef ORACLE_COST_CONTEST_H
#define ORACLE_COST_CONTEST_H

#include "oracle/exam.h"

// Fails only with ERROR_ENVIRONMENT.
bool examine_costs(Oracle *oracle, Arena *arena, Exam *exams, size_t count, Error *error);

#endif
