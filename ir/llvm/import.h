// Reading LLVM IR, as text or bitcode, through libLLVM. docs/reference/ir.md lists what is kept,
// dropped, expanded and refused.
#ifndef IR_LLVM_IMPORT_H
#define IR_LLVM_IMPORT_H

#include "ir/core/ir.h"
#include "support/error.h"

enum {
    IMPORT_MAX_INSTRUCTIONS = 500000,   // in a module, after expansion
    IMPORT_MAX_GLOBAL_BYTES = 64 << 20, // all globals together
    IMPORT_MAX_TYPE_BYTES = 1 << 30,
    IMPORT_MAX_ALIGN = 4096,
    IMPORT_MAX_NESTING = 64,           // of types, and of brackets in the text
    IMPORT_MAX_AGGREGATE_SCALARS = 64, // in an array or struct that is used as a value
};

#define BYTE_ORDER_MARK "\xEF\xBB\xBF"

// `name` is the file's name, for messages. Fails with ERROR_INPUT if the input is malformed, empty
// or over a limit, and with ERROR_UNSUPPORTED if it is valid but outside our IR:
// "f.ll: @f: unsupported: vector type <4 x i32>".
//
// libLLVM crashes on some malformed input, so a child process reads it first.
Module *import_module(Arena *arena, const char *name, const void *bytes, size_t size, Error *error);
// The same without the child process, for what print_module or an LLVM tool has written.
Module *import_trusted_module(Arena *arena, const char *name, const void *bytes, size_t size,
                              Error *error);

// Takes apart what a compiler made of a unit (see print_unit). Part i is the externally visible
// definitions whose names start with prefix i, and all that they refer to, without the prefix. A
// part that cannot be imported is NULL, and `error` tells why. The limits apply to each part.
// Returns false only if the unit as a whole is malformed. There is no child process.
bool import_parts(Arena *arena, const char *name, const void *bytes, size_t size,
                  const char *const *prefixes, size_t count, Module **parts, Error *error);

#endif
