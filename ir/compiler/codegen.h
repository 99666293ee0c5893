// The machine half of the built-in compiler: from a verified module to machine code.
#ifndef IR_COMPILER_CODEGEN_H
#define IR_COMPILER_CODEGEN_H

#include "ir/compiler/context.h"
#include "ir/compiler/object/object.h"
#include "ir/legalize/legalize.h"

typedef struct Target Target; // see target/target.h

// Each output is made only if it is not NULL.
typedef struct CodegenOutputs {
    Object *object;
    StrBuf *assembly;
    StrBuf *mir; // after the last pass
    // The functions and globals that the back end refuses, and those that mention them, each with
    // its reason, in `arena`. Their symbols are left undefined. Without this output, the first of
    // them fails the whole module.
    UnsupportedVec *refused;
} CodegenOutputs;

// Leaves `module` as it is; the object lives in `arena`. What it refuses fails as
// unsupported_error does. If the machine verifier or the allocation checker objects, it fails with
// ERROR_INVALID_IR and `context->pass` names the pass.
bool codegen_module(Arena *arena, PassContext *context, const Module *module, const Target *target,
                    const CodegenOutputs *outputs, Error *error);

#endif
