// Loops without an exit. Passes must not take what follows one to be sure to run, nor expect every
// block to reach a return.
#ifndef GEN_LOOPS_INDUCTION_ENDLESS_H
#define GEN_LOOPS_INDUCTION_ENDLESS_H

#include "gen/loops/generator.h"

// An endless loop that no input enters, with any nest inside. Says whether it fitted.
bool gen_unentered_loop(FunctionGen *g, size_t size);
// A statement: such a loop, or one that holds the invalid input for ever.
bool gen_endless_loop(FunctionGen *g, size_t size);
// A statement: a loop that looks counted, but that the invalid input never leaves.
bool gen_stalling_loop(FunctionGen *g, size_t size);
// An endless loop with a call that exits after a few trips, and logs the running result. It ends
// the block.
void gen_loop_until_exit(FunctionGen *g, size_t size);

#endif
