// What in a whole program's text lets correct builds differ without a sanitizer seeing it: promises
// that nothing checks, inexact arithmetic, and questions about the build itself.
#ifndef ORACLE_CONFIRM_UNSPECIFIED_H
#define ORACLE_CONFIRM_UNSPECIFIED_H

#include "ir/llvm/survey.h"
#include "runners/toolchain/toolchain.h"
#include "support/strbuf.h"

typedef struct Unspecified {
    const char *inherent; // a clause on something that cannot be taken out; or NULL
    const char *removed;  // a list of what can, and has been; or NULL
    // The text and the toolchain without those.
    StrBuf strict;
    const Toolchain *toolchain;
} Unspecified;

// `survey` is NULL if the interpreter has found the program's run defined, which settles most of
// it.
Unspecified find_unspecified(Arena *arena, const char *text, Language language,
                             const Toolchain *toolchain, const Survey *survey);

#endif
