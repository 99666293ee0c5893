// Scalar intrinsics that are not basic, written with basic opcodes. Each expansion is
// straight-line code with the intrinsic's exact meaning, poison included.
#ifndef IR_LEGALIZE_EXPAND_H
#define IR_LEGALIZE_EXPAND_H

#include "ir/core/edit/build.h"

typedef struct Expansion {
    Builder *at;
    Value *arguments[3];
    const Type *type; // of the first result
    Value *overflow;  // the second result, set by the with.overflow family
} Expansion;

typedef struct Expander Expander;

// NULL if there is no such expansion.
const Expander *expander_find(Opcode op);
Value *expand(const Expander *expander, Expansion *expansion);

// `value op bits`.
Value *with_constant(Builder *at, Opcode op, Value *value, uint64_t bits);

#endif
