// What in a whole program's text lets correct builds differ without a sanitizer seeing it: promises
// that nothing checks, inexact arithmetic, and questions about the build itself.
#ifndef ORACLE_LATITUDE_H
#define ORACLE_LATITUDE_H

#include "ir/llvm/survey.h"
#include "oracle/program.h"
#include "runners/compiler.h"
#include "support/strbuf.h"

typedef struct Latitude {
    const char *inherent; // a clause on something that cannot be taken out; or NULL
    const char *removed;  // a list of what can, and has been; or NULL
    // The text and the compiler without those.
    StrBuf strict;
    const Compiler *compiler;
    bool changes_meaning; // the interpreter's run does not hold for `strict`
} Latitude;

// `survey` is NULL if the interpreter has found the program's run defined, which settles most of
// it.
Latitude latitude_of(Arena *arena, const char *text, Language language, const Compiler *compiler,
                     const Survey *survey);

#endif
