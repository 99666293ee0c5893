// LLVM's scalar intrinsics that have no opcode, written with those that have. Each expansion is
// straight-line code with the intrinsic's exact meaning, poison included.
#ifndef IR_LLVM_IMPORT_EXPAND_H
#define IR_LLVM_IMPORT_EXPAND_H

#include "ir/core/build.h"

typedef struct Expansion {
    Builder *at;
    Value *arguments[3];
    const Type *type; // of the first result
    Value *overflow;  // the second result, set by the with.overflow family
} Expansion;

typedef struct Expander Expander;

// `name` lacks the overload suffix, as in "llvm.ctpop". NULL if there is no such expansion.
const Expander *expander_find(const char *name);
Value *expand(const Expander *expander, Expansion *expansion);

#endif
