// Directed changes to an input spec. Random numbers rarely satisfy `x * 3 + 1 == 1000`, or make two
// pointers alias, so these read the trace of a run and change the spec to bring that about.
#ifndef GEN_INPUTS_SOLVE_H
#define GEN_INPUTS_SOLVE_H

#include "gen/inputs/spec.h"

// An attempt to flip one comparison by changing one integer of the input.
typedef struct CompareSolver {
    TracedCompare compare;
    size_t position;      // of the comparison in its trace
    bool unreached;       // no candidate has shown its other outcome
    InputValue *argument; // NULL if the integer is in memory
    uint32_t region;
    Patch unknown;
} CompareSolver;

// Picks the comparison and the integer, and makes a guess that suits sums and differences. Returns
// false if the run offers nothing to solve. `covered` has the features shown so far.
bool solve_begin(InputSampler *sampler, InputSpec *spec, const Trace *trace, const BitSet *covered,
                 CompareSolver *solver);
// Given the run of the last guess, makes one more bit of the compared numbers agree, from the
// lowest up. That solves chains of additions, xors and odd factors. Returns false when there is
// nothing more to try.
bool solve_next_bit(InputSampler *sampler, InputSpec *spec, const Trace *trace,
                    CompareSolver *solver);

// Moves pointers so that a store of the run lands on another of its accesses.
void force_aliasing(InputSampler *sampler, InputSpec *spec, const Trace *trace);

#endif
