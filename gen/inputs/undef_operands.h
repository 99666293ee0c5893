// A test that a reducer has been through is full of `br i1 undef` and `store ..., ptr undef`, so
// each of its runs is undefined. With inputs in their place it is the same loop, and can be run.
#ifndef GEN_INPUTS_UNDEF_OPERANDS_H
#define GEN_INPUTS_UNDEF_OPERANDS_H

#include "ir/core/ir.h"

// Replaces each scalar undef or poison that the function has as an operand: a branch's condition by
// a call of a new declaration, and any other by the value of a new global. The result is one of the
// things that the function may do. Says whether there was any.
bool replace_undef_operands(Function *function);

#endif
