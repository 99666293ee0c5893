// A file that stands for an optimizer's output, as `check --after` takes it.
#ifndef RUNNERS_TOOLCHAIN_PAIR_PAIR_H
#define RUNNERS_TOOLCHAIN_PAIR_PAIR_H

#include "runners/toolchain/toolchain.h"

// A toolchain that optimizes `before` into the file at `path`, and generates code plainly for both.
// Fails with ERROR_INPUT or ERROR_UNSUPPORTED, also unless the file has the same visible functions
// and globals, but for those that a compiler may drop.
const Toolchain *pair_open(Arena *arena, const Program *before, const char *path,
                           const IrReader *reader, Error *error);
// The file's module.
const Module *pair_after(const Toolchain *pair);

#endif
