// Reducing a C program or a project that fails only as it is written, with cvise.
#ifndef HARNESS_REPLAY_CVISE_H
#define HARNESS_REPLAY_CVISE_H

#include "oracle/reduce/reduce.h"

// As reduce_finding. The progress counts no instructions and no candidates. Fails with
// ERROR_ENVIRONMENT.
bool reduce_with_cvise(Arena *arena, const OracleOptions *oracle, const Finding *finding,
                       const ReduceOptions *options, Finding *reduced, Error *error);

#endif
