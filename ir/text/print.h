// Printing the IR as LLVM IR. This needs no libLLVM.
#ifndef IR_TEXT_PRINT_H
#define IR_TEXT_PRINT_H

#include "ir/core/ir.h"
#include "support/strbuf.h"

// Zeroed options print for the newest LLVM, with no target.
typedef struct PrintOptions {
    unsigned llvm_version; // 16 or more: leave out what this major version lacks
    const char *triple;
} PrintOptions;

void print_module(StrBuf *out, const Module *module, const PrintOptions *options);
// For dumps: one function, without the types and metadata that it refers to.
void print_function(StrBuf *out, const Function *function);
// For remarks and messages: one instruction, with no indent and no newline.
void print_inst(StrBuf *out, const Inst *inst);

#endif
