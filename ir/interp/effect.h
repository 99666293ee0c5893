// What is worked out ahead of any run for a step that touches memory, calls or leaves a function.
#ifndef IR_INTERP_EFFECT_H
#define IR_INTERP_EFFECT_H

#include "ir/core/ir.h"
#include "ir/interp/values/scalar.h"

typedef struct DecodedInst DecodedInst;
typedef struct InterpRun InterpRun;
typedef struct LinkedModule LinkedModule;
typedef struct Routine Routine;

typedef struct DecodedEffect {
    const Routine *callee;
    const uint32_t *field_tags; // like `tag`, for each field of !tbaa.struct; or NULL
    uint32_t tag;               // an index into the interpreter's tags; 0 for none
    bool starts_dead;           // an alloca with a lifetime.start
} DecodedEffect;

// The decoder calls this for every instruction but a phi.
DecodedEffect decode_effect(LinkedModule *linked, const Inst *inst);
// The address of a global or a function. False if the interpreter has none for it.
bool symbol_address(const LinkedModule *linked, const Value *symbol, Scalar *address);

#endif
