// The IR half of the built-in compiler. The verifier runs after every pass; when it objects, these
// fail with ERROR_INVALID_IR and `context->pass` names the pass.
//
// The passes take the whole IR. A function that is marked as unsupported has no body to work on.
#ifndef IR_COMPILER_PASSES_OPTIMIZE_H
#define IR_COMPILER_PASSES_OPTIMIZE_H

#include "ir/compiler/context.h"
#include "ir/core/ir.h"

// Runs the standard pipeline in place. At -O0 it does nothing.
bool optimize_module(PassContext *context, Module *module, Error *error);
// Runs these IR passes in order, each after the loop form that it needs.
bool run_ir_passes(PassContext *context, Module *module, const Pass *passes, size_t count,
                   Error *error);

#endif
