// Whether the wrong run of a whole program is the compiler's fault, and not the program's own.
#ifndef ORACLE_VET_H
#define ORACLE_VET_H

#include "oracle/exam.h"

// `failed` has shown a wrong run, and `again` has repeated it. Gives `again` an obstacle unless the
// program's run is defined, and the same under all correct builds. Fails with ERROR_ENVIRONMENT.
bool vet_whole(Oracle *oracle, Arena *arena, const Exam *failed, Exam *again, Error *error);

// For C whose unoptimized build, by an external compiler, differs from the interpreter's run. The
// interpreter knows one reading of the source: gcc evaluates arguments in another order, and a flag
// may change a type. So the system's gcc, or our own clang, builds the same text with the same
// flags. If that differs too, the exam is repeated without the interpreter.
bool settle_reading(Oracle *oracle, Arena *arena, Exam *exam, Error *error);

#endif
