// Whether the wrong run of a whole program is the compiler's fault, and not the program's own.
#ifndef ORACLE_CONFIRM_UB_SCREEN_H
#define ORACLE_CONFIRM_UB_SCREEN_H

#include "oracle/query.h"

// `again` has repeated the wrong run of `first`. Gives it a reason to skip the program unless that
// run is defined, and the same under all correct builds. Fails only with ERROR_ENVIRONMENT.
bool screen_program(Oracle *oracle, Arena *arena, const CheckRequest *request,
                    const CheckResult *first, CheckResult *again, Error *error);

#endif
