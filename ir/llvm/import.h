// Reading LLVM IR, as text or bitcode, through libLLVM. docs/reference/ir.md lists what is kept,
// dropped and unsupported.
#ifndef IR_LLVM_IMPORT_H
#define IR_LLVM_IMPORT_H

#include "ir/core/ir.h"
#include "support/error.h"

enum {
    IMPORT_MAX_INSTRUCTIONS = 500000,   // in a module
    IMPORT_MAX_GLOBAL_BYTES = 64 << 20, // all globals together
    IMPORT_MAX_TYPE_BYTES = 1 << 30,
    IMPORT_MAX_ALIGN = 4096,
    IMPORT_MAX_NESTING = 64, // of types, and of brackets in the text
    IMPORT_MAX_LANES = 4096,
};

#define BYTE_ORDER_MARK "\xEF\xBB\xBF"

// `name` is the file's name, for messages. Fails, with ERROR_INPUT, only if the input is malformed,
// empty or has too many instructions. A function or global that is valid but outside our IR, or
// over another limit, is marked: see ir/core/unsupported.h. Look at the module's `foreign_layout`
// too.
//
// libLLVM crashes on some malformed input, so a child process reads it first.
Module *import_module(Arena *arena, const char *name, const void *bytes, size_t size, Error *error);
// The same without the child process, for what print_module or an LLVM tool has written.
Module *import_trusted_module(Arena *arena, const char *name, const void *bytes, size_t size,
                              Error *error);

// Takes apart what a compiler made of a unit (see print_unit). Part i is the externally visible
// definitions whose names start with prefix i, and all that they refer to, without the prefix. A
// part with too many instructions is NULL, and `error` tells why. The limits apply to each part.
// Returns false only if the unit as a whole is malformed. There is no child process.
bool import_parts(Arena *arena, const char *name, const void *bytes, size_t size,
                  const char *const *prefixes, size_t count, Module **parts, Error *error);

#endif
