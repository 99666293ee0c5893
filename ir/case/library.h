// The declared functions that keep their real meaning in the interpreter: the part of the C library
// that optimizers reason about, and the primitives of models. library.def lists them.
#ifndef IR_CASE_LIBRARY_H
#define IR_CASE_LIBRARY_H

#include "ir/core/ir.h"

typedef enum LibraryId {
    LIBRARY_NONE,
#define LIBRARY(name, shape) LIBRARY_##name,
#include "ir/case/library.def"
    LIBRARY_COUNT
} LibraryId;

// The function that a declaration stands for, by its name and type. `sqrtf` gives LIBRARY_sqrt.
LibraryId library_function(const Function *declaration);
// Whether the declaration needs no model: it is such a function, and is not marked nobuiltin. The
// mark does not count for the guest runtime's functions, nor for C++'s new and delete.
bool library_knows(const Function *declaration);
// What a maths function computes, or OP_NONE for any other.
Opcode library_opcode(LibraryId id);

#endif
