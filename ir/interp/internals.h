// The internal variables of the tested module. No caller can see them, and an optimizer may split,
// shrink or drop them, so they are not compared. They show in what a later call does.
#ifndef IR_INTERP_INTERNALS_H
#define IR_INTERP_INTERNALS_H

#include "ir/interp/run.h"

// Of the names and contents of those that the run has written; 0 if there are none.
uint64_t internals_hash(const InterpRun *run);
// Gives them the contents that a finished run of the same interpreter has left. Returns false, and
// ends the run, if those mean nothing outside that run.
bool internals_inherit(InterpRun *run, const InterpRun *earlier);

#endif
