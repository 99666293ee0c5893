// Loops and loop nests.
#ifndef GEN_LOOPS_CONSTRUCTS_LOOP_H
#define GEN_LOOPS_CONSTRUCTS_LOOP_H

#include "gen/loops/generator.h"

// A counted loop, with loops inside it down to the nest's depth.
void gen_loop(FunctionGen *g, size_t size);
// A nest with its own features, objects and variables, whose results flow into the variables that
// exist already. It leaves the scope as it was.
void gen_nest(FunctionGen *g, size_t size);

#endif
