// Inputs for a user's own functions.
#ifndef IR_CASE_SYNTHESIZE_H
#define IR_CASE_SYNTHESIZE_H

#include "ir/case/case.h"

// No synthesized input needs more interpreter fuel than this.
enum { SYNTHESIS_FUEL = 4000000 };

// Adds up to `per_function` inputs for each externally visible function, each with a defined,
// terminating run. The case must have its models. If a function gets no input, `*obstacle` says
// what stood in the way most often.
void case_synthesize_inputs(Case *test, uint64_t seed, size_t per_function, const char **obstacle);

#endif
