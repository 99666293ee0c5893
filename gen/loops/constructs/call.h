// Calls, and the functions that they call: declarations with every combination of attributes, and
// small helpers that the module defines.
#ifndef GEN_LOOPS_CONSTRUCTS_CALL_H
#define GEN_LOOPS_CONSTRUCTS_CALL_H

#include "gen/loops/generator.h"

// A call whose arguments are of at most `level`.
Value *gen_call(FunctionGen *g, unsigned level, bool needs_result);
// A call that exits on the inputs whose `valid` is zero.
void gen_exiting_call(FunctionGen *g);
// A call that passes these numbers, at most four, and then one more. Its result may be void.
Value *gen_call_passing(FunctionGen *g, Value *const *values, size_t count);

// A type that C can pass and return.
const Type *pick_passable_type(FunctionGen *g);
// A function whose narrow integers are extended as C's are.
Function *add_function(FunctionGen *g, const char *name, const Type *result,
                       const Type *const *params, size_t count);
// Gives the finished function the attributes that its body allows.
void declare_effects(FunctionGen *g);

#endif
