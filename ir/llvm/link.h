// Linking the modules of a program's source files into one.
#ifndef IR_LLVM_LINK_H
#define IR_LLVM_LINK_H

#include "support/tree.h"

typedef struct LinkedBitcode {
    StrBuf bitcode;
    // An inline function or a template that two files define differently, or NULL. Each call may
    // then use either definition.
    const char *defined_twice;
} LinkedBitcode;

// The modules are bitcode from loopfuzz's own clang. Fails with ERROR_INPUT if two of them define
// one symbol that is neither weak nor inline.
bool link_bitcode(Arena *arena, const NamedFileVec *modules, LinkedBitcode *linked, Error *error);

// The symbols that a module defines for others, and those that it needs of them.
typedef struct ModuleSymbols {
    StringVec defined, needed;
} ModuleSymbols;

ModuleSymbols bitcode_symbols(Arena *arena, const StrBuf *bitcode);

#endif
