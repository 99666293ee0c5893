// Exams of whole programs: an external compiler gets the author's own text, the builds are linked
// with libc, and their exit status and output are compared.
#ifndef ORACLE_WHOLE_H
#define ORACLE_WHOLE_H

#include "oracle/exam.h"
#include "runners/process.h"

// Whether the program's case shows all that its source does.
bool whole_is_interpretable(const Exam *exam);
// Sets the optimized IR, if the exam asks for it and it can be had.
bool build_whole_ir(Oracle *oracle, Arena *arena, Exam *exam, Error *error);
// Sets the optimized unit, for the executor to run in place of libc.
bool build_whole_unit(Oracle *oracle, Arena *arena, Exam *exam, Error *error);
// Builds and runs what the exam asks for.
bool run_whole(Oracle *oracle, Arena *arena, Exam *exam, Error *error);

// The program's source, with bitcode turned into text. Fails with ERROR_ENVIRONMENT.
const char *whole_as_text(Arena *arena, const Exam *exam, Error *error);
Observation *whole_observe(Arena *arena, const ProcessResult *run);
// NULL if a process that shows `actual` agrees with `expected`, which may be the interpreter's.
const char *whole_difference(Arena *arena, const Observation *expected, const Observation *actual);

#endif
