// From a failed exam to a finding.
#ifndef ORACLE_FINDING_H
#define ORACLE_FINDING_H

#include "oracle/exam.h"

// Confirms and blames the failure, and adds it to the verdict: as a new finding, as one more target
// of an earlier one, or, if it does not hold up, as the reason why there is no verdict.
bool report_failure(Oracle *oracle, Arena *arena, const Exam *failed, Verdict *verdict,
                    Error *error);

#endif
