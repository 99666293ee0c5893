// Changes to a sketch that are aimed by a run of it, at what chance would rarely hit.
#ifndef GEN_INPUTS_STEER_H
#define GEN_INPUTS_STEER_H

#include "gen/inputs/sketch.h"

// An attempt to turn one comparison by changing one integer of the input.
typedef struct Steering {
    TracedCompare compare;
    size_t position;      // of the comparison in its trace
    bool unreached;       // no candidate has shown its other outcome
    InputValue *argument; // NULL if the integer is in memory
    uint32_t region;
    Patch lever;
} Steering;

// Picks the two, and makes a guess that suits sums and differences. Returns false if the run
// offers nothing to steer. `covered` has the features shown so far.
bool steer_begin(Sketcher *sketcher, Sketch *sketch, const Trace *trace, const BitSet *covered,
                 Steering *steering);
// Given the run of the last guess, makes one more bit of the compared numbers agree, from the
// lowest up. That solves chains of additions, xors and odd factors. Returns false when there is
// nothing more to try.
bool steer_again(Sketcher *sketcher, Sketch *sketch, const Trace *trace, Steering *steering);

// Moves pointers so that a store of the run lands on another of its accesses.
void steer_into_collision(Sketcher *sketcher, Sketch *sketch, const Trace *trace);

#endif
