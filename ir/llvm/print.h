// Printing the IR as LLVM IR. This needs no libLLVM.
#ifndef IR_LLVM_PRINT_H
#define IR_LLVM_PRINT_H

#include "ir/core/ir.h"
#include "support/strbuf.h"

// What the targets' data layouts have in common. A module that has structs gets it if the options
// name no other, because LLVM's default layout puts an i64 field at a multiple of four.
#define PORTABLE_DATA_LAYOUT "e-m:e-i64:64-i128:128-n32:64-S128"

// Zeroed options print for the newest LLVM, with no target.
typedef struct PrintOptions {
    unsigned llvm_version; // 16 or more: leave out what this major version lacks
    const char *triple;
    const char *data_layout; // older versions of opt do not derive it from the triple
} PrintOptions;

void print_module(StrBuf *out, const Module *module, const PrintOptions *options);
// One LLVM module that holds them all, each with its prefix before the names of its symbols. The
// runtime's functions keep their names. No prefix may start with another.
void print_unit(StrBuf *out, const Module *const *modules, const char *const *prefixes,
                size_t count, const PrintOptions *options);
// For dumps: one function, without the types and metadata that it refers to.
void print_function(StrBuf *out, const Function *function);
void print_type(StrBuf *out, const Type *type);
// For remarks and messages: one instruction, with no indent and no newline.
void print_inst(StrBuf *out, const Inst *inst);

#endif
