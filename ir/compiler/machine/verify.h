// The machine verifier: the shape of blocks and edges, operands against their instruction's traits,
// dominance in SSA form, and that each physical register, the flags included, holds a value
// wherever it is read.
#ifndef IR_COMPILER_MACHINE_VERIFY_H
#define IR_COMPILER_MACHINE_VERIFY_H

#include "ir/compiler/machine/mir.h"
#include "support/error.h"

// Fails with ERROR_INVALID_IR. `scratch` is left as it was found.
bool mir_verify(Arena *scratch, MFunction *function, Error *error);

#endif
