// Reading LLVM IR, as text or bitcode, through libLLVM.
#ifndef IR_TEXT_IMPORT_H
#define IR_TEXT_IMPORT_H

#include "ir/core/ir.h"
#include "support/error.h"

// `name` is the file's name, for messages. Fails with ERROR_INPUT if the input is malformed, empty
// or over a limit, and with ERROR_UNSUPPORTED if it is valid but outside our IR:
// "f.ll: @f: unsupported: vector type <4 x i32>".
Module *import_module(Arena *arena, const char *name, const void *bytes, size_t size, Error *error);

#endif
