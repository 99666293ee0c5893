// Constant folding and algebraic identities.
#ifndef IR_COMPILER_PASSES_FOLD_H
#define IR_COMPILER_PASSES_FOLD_H

#include "ir/core/ir.h"

// A constant or an earlier value that can stand for the instruction, which is in a reachable
// block; NULL if none is known. It may be less poisonous. The function is not changed.
Value *fold_inst(const Inst *inst);

#endif
