// A verdict for each function of a file.
#ifndef ORACLE_FUNCTIONS_H
#define ORACLE_FUNCTIONS_H

#include "oracle/exam.h"

// Fills in the `functions` of a trial that has been judged. The first wrong run ends an exam, so
// the other functions are judged again without it, and may add findings. `after` is as in Exam.
bool judge_functions(Oracle *oracle, Arena *arena, Trial *trial, const Module *after, Error *error);

#endif
