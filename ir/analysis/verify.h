// The verifier: types, flags, the shape of blocks, use and predecessor lists, and dominance.
#ifndef IR_ANALYSIS_VERIFY_H
#define IR_ANALYSIS_VERIFY_H

#include "ir/core/ir.h"
#include "support/error.h"

// Both fail with ERROR_INVALID_IR. `scratch` is left as it was found.
bool verify_function(Arena *scratch, const Function *function, Error *error);
bool verify_module(Arena *scratch, const Module *module, Error *error);

#endif
