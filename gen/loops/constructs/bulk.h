// Large statements that strain registers and cost models. Each says whether it fitted.
#ifndef GEN_LOOPS_CONSTRUCTS_BULK_H
#define GEN_LOOPS_CONSTRUCTS_BULK_H

#include "gen/loops/generator.h"

// Dozens of invariants, each used once in an iteration.
bool gen_many_invariants(FunctionGen *g, size_t size);
// Keeps every variable live around the loop.
bool gen_update_all(FunctionGen *g, size_t size);
// A wide switch whose arms each have their own invariant.
bool gen_cold_arms(FunctionGen *g, size_t size);
// A long chain with one value live at a time, and then constants.
bool gen_chain(FunctionGen *g, size_t size);
// A sum with a term for each element of an array.
bool gen_unrolled(FunctionGen *g, size_t size);
// Updates of many cells of one object, as in a loop that gathers statistics.
bool gen_tallies(FunctionGen *g, size_t size);

#endif
