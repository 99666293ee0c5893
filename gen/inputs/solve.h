// Changes to a spec that are aimed by a run of it, at what chance would rarely hit.
#ifndef GEN_INPUTS_SOLVE_H
#define GEN_INPUTS_SOLVE_H

#include "gen/inputs/spec.h"

// An attempt to turn one comparison by changing one integer of the input.
typedef struct CompareSolver {
    TracedCompare compare;
    size_t position;      // of the comparison in its trace
    bool unreached;       // no candidate has shown its other outcome
    InputValue *argument; // NULL if the integer is in memory
    uint32_t region;
    Patch unknown;
} CompareSolver;

// Picks the two, and makes a guess that suits sums and differences. Returns false if the run
// offers nothing to solve. `covered` has the features shown so far.
bool solve_begin(Sampler *sampler, InputSpec *spec, const Trace *trace, const BitSet *covered,
                 CompareSolver *solver);
// Given the run of the last guess, makes one more bit of the compared numbers agree, from the
// lowest up. That solves chains of additions, xors and odd factors. Returns false when there is
// nothing more to try.
bool solve_next_bit(Sampler *sampler, InputSpec *spec, const Trace *trace, CompareSolver *solver);

// Moves pointers so that a store of the run lands on another of its accesses.
void force_aliasing(Sampler *sampler, InputSpec *spec, const Trace *trace);

#endif
