// Inputs for a user's own functions.
#ifndef GEN_INPUTS_SYNTHESIZE_H
#define GEN_INPUTS_SYNTHESIZE_H

#include "ir/case/case.h"

// No synthesized input needs more interpreter fuel than this.
enum { SYNTHESIS_FUEL = 4000000 };

typedef struct SynthesisRequest {
    uint64_t seed;
    size_t per_function; // the most inputs
    // A few milliseconds for each function, and no long runs: for a caller that can take another.
    bool quick;
    // If not NULL, a changed version of the module. The search runs it too, covers its code as
    // well, and puts first the inputs on which it goes wrong.
    const Module *rival;
    // Modelled functions whose real meaning the rival may rely on. A difference on a run that calls
    // one proves nothing, so the input is dropped and the function counts as unsupported.
    StringVec builtins;
} SynthesisRequest;

// Adds inputs for each entry (see function_is_entry), each with a defined run. The case must have
// its models. Returns the entries that got no input or met something unsupported, in the module's
// order and arena.
SkippedFunctionVec case_synthesize(Case *test, const SynthesisRequest *request);

#endif
