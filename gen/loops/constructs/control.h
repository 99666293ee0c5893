// Statements that branch. Those that may not fit say whether they did.
#ifndef GEN_LOOPS_CONSTRUCTS_CONTROL_H
#define GEN_LOOPS_CONSTRUCTS_CONTROL_H

#include "gen/loops/generator.h"

bool gen_if(Generator *g, size_t size);
// A seldom taken arm that uses a value reserved before the loop.
void gen_rare_use(Generator *g);
// A conditional break, continue or return, of any enclosing loop.
bool gen_leave(Generator *g, size_t size);
bool gen_switch(Generator *g, size_t size);
// A few blocks that jump to one another at random, and are entered at two of them.
bool gen_tangle(Generator *g, size_t size);
// A tangle that ends by jumping to `onward`; place a label next.
void gen_tangle_to(Generator *g, size_t size, Label *onward);

#endif
