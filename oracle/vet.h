// Whether the wrong run of a whole program is the compiler's fault, and not the program's own.
#ifndef ORACLE_VET_H
#define ORACLE_VET_H

#include "oracle/exam.h"

// `failed` has shown a wrong run, and `again` has repeated it. Gives `again` an obstacle unless the
// program's run is defined, and the same under all correct builds. Fails with ERROR_ENVIRONMENT.
bool vet_whole(Oracle *oracle, Arena *arena, const Exam *failed, Exam *again, Error *error);

#endif
