// Exams of whole programs: an external compiler gets the author's own text, the builds are linked
// with libc, and their exit status and output are compared.
#ifndef ORACLE_WHOLE_H
#define ORACLE_WHOLE_H

#include "oracle/exam.h"

// Whether the program's case means what its source means to the exam's compiler.
bool whole_is_interpretable(const Exam *exam);
// Sets the optimized IR, if the exam asks for it and it can be had.
bool build_whole_ir(Oracle *oracle, Arena *arena, Exam *exam, Error *error);
// Sets the optimized unit, for the executor to run in place of libc.
bool build_whole_unit(Oracle *oracle, Arena *arena, Exam *exam, Error *error);
// Builds and runs what the exam asks for.
bool run_whole(Oracle *oracle, Arena *arena, Exam *exam, Error *error);
// For a C program that has failed: gives the exam an obstacle unless the sanitizers find its run
// defined, and independent of how it is built.
bool vet_whole(Arena *arena, Exam *exam, Error *error);

#endif
