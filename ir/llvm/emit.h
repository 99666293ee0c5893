// Machine code from libLLVM, for modules that the built-in compiler has no back end for.
#ifndef IR_LLVM_EMIT_H
#define IR_LLVM_EMIT_H

#include "ir/core/ir.h"
#include "support/error.h"
#include "support/strbuf.h"

typedef struct LlvmMachine {
    const char *triple;
    const char *features; // may be NULL
    const char *abi;      // may be NULL
} LlvmMachine;

// Appends a relocatable ELF file, made without optimization. Fails with ERROR_UNSUPPORTED.
bool emit_with_llvm(StrBuf *elf, const Module *module, const LlvmMachine *machine, Error *error);

#endif
