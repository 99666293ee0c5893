// Adds poison flags (nsw, nuw, exact and so on) to a module. The interpreter first runs its inputs,
// and an instruction may then get each flag that held in all those runs.
#ifndef GEN_LOOPS_POISON_FLAGS_H
#define GEN_LOOPS_POISON_FLAGS_H

#include "ir/interp/interp.h"
#include "support/rng.h"

// Which flags each instruction has been seen to break.
typedef struct BrokenFlags BrokenFlags;

BrokenFlags *broken_flags_new(Arena *arena, const Module *module);
// An InterpOptions.on_execute whose context is a BrokenFlags.
void broken_flags_record(void *broken_flags, const Execution *execution);
// Gives `percent` of the instructions every flag that they never broke. One that never ran gets
// them all, which is how a flag comes to hold only under its guard.
void add_unbroken_flags(Module *module, const BrokenFlags *broken_flags, Rng *rng,
                        unsigned percent);

#endif
