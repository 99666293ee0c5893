// Exams through the built-in compiler.
#ifndef ORACLE_BUILD_BUILTIN_H
#define ORACLE_BUILD_BUILTIN_H

#include "oracle/exam.h"

// Gives each exam of the built-in compiler the builds that it asks for, or a failure.
bool build_builtin(Oracle *oracle, Arena *arena, Exam *exams, size_t count, Error *error);
// The module at -O0 and without faults, for the exam's target. If that fails, so does the exam.
const Object *build_plainly(Oracle *oracle, Arena *arena, Exam *exam, const Module *module);

#endif
