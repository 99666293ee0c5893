// Inputs for a user's own functions.
#ifndef GEN_INPUTS_SYNTHESIZE_H
#define GEN_INPUTS_SYNTHESIZE_H

#include "ir/case/case.h"

// No synthesized input needs more interpreter fuel than this.
enum { SYNTHESIS_FUEL = 4000000 };

// Adds up to `per_function` inputs for each externally visible function, each with a defined,
// terminating run. The case must have its models. Returns the functions that got no input, in the
// module's order and arena. If there are any, `*skip_reason` (which may be NULL) is the last one's.
SkippedFunctionVec case_synthesize_inputs(Case *test, uint64_t seed, size_t per_function,
                                          const char **skip_reason);

#endif
