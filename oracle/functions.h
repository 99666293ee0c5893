// A verdict for each function of a file.
#ifndef ORACLE_FUNCTIONS_H
#define ORACLE_FUNCTIONS_H

#include "oracle/oracle.h"

// Fills in the `functions` of the request's verdict. The first wrong run ends a check, so the other
// functions are judged again without it, and may add findings.
bool judge_functions(Oracle *oracle, Arena *arena, const JudgeRequest *request, Verdict *verdict,
                     Error *error);

#endif
