// C to our IR, through the clang that loopfuzz is built with. No optimization runs, but the module
// has the type tags and lifetime markers of an optimizing build, and keeps the source's names.
#ifndef RUNNERS_FRONTEND_H
#define RUNNERS_FRONTEND_H

#include "ir/core/ir.h"
#include "ir/target/arch.h"
#include "support/error.h"

// What every compilation of C gets, so that all builds mean the same by it.
#define C_MEANING_FLAGS "-ffp-contract=off", "-fsigned-char", "-idirafter", "/usr/include/csmith"
#define C_DIALECT_FLAGS C_MEANING_FLAGS, "-w"

// Both fail with ERROR_INPUT, quoting clang's first error; with ERROR_UNSUPPORTED as import_module
// does; or with ERROR_ENVIRONMENT. `name` is for messages.
Module *frontend_import_text(Arena *arena, const char *name, const char *text, size_t size,
                             Arch arch, Error *error);
Module *frontend_import_file(Arena *arena, const char *path, Arch arch, Error *error);

#endif
