// What a C file means to the compiler under test. That compiler, with the user's flags, expands the
// file's macros and headers. The interpreter, the sanitizers and the unoptimized build all start
// from the result, so none of them takes another branch of an #if than the optimized build does.
#ifndef RUNNERS_PREPROCESS_H
#define RUNNERS_PREPROCESS_H

#include "runners/compiler.h"
#include "runners/frontend.h"
#include "runners/platform/arch.h"

// Replaces the source's text by its expansion, and adds the flags that make our clang read that as
// the compiler does. `folder` is where #include "..." looks, or NULL. If the compiler breaks down,
// the source stays as it is: compiling it will report that. Fails with ERROR_INPUT, quoting the
// compiler, or with ERROR_ENVIRONMENT.
bool preprocess(Arena *arena, const Compiler *compiler, Arch arch, const char *folder,
                CSource *source, Error *error);

#endif
