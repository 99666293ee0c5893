// Register allocation: the passes `coalesce`, `regalloc` and `remat`, which share their analysis
// and so run as one.
#ifndef IR_COMPILER_REGALLOC_REGALLOC_H
#define IR_COMPILER_REGALLOC_REGALLOC_H

#include "ir/compiler/context.h"
#include "ir/compiler/machine/mir.h"

// Takes a verified function from SSA form to allocated form, using only `function->allocatable`,
// and has the allocation checker prove the result. Fails with ERROR_INVALID_IR.
bool allocate_registers(PassContext *context, MFunction *function, Error *error);

#endif
