// Loops and loop nests.
#ifndef GEN_LOOPS_CONSTRUCTS_LOOP_H
#define GEN_LOOPS_CONSTRUCTS_LOOP_H

#include "gen/loops/generator.h"

// A counted loop, with loops inside it down to the nest's depth.
void gen_loop(FunctionGen *g, size_t size);
// What the current loop does in a trip: statements, and one or two loops if the nest goes deeper. A
// size of 0 leaves the innermost body empty.
void gen_loop_body(FunctionGen *g, size_t size);
// A nest with its own features, objects and variables, whose results flow into the variables that
// exist already. It leaves the scope as it was.
void gen_nest(FunctionGen *g, size_t size);

#endif
