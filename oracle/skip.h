// Why there is no verdict.
#ifndef ORACLE_SKIP_H
#define ORACLE_SKIP_H

#include "support/arena.h"

typedef enum SkipReason {
    SKIP_NONE,
#define SKIP(id, text, cause) SKIP_##id,
#include "oracle/skip.def"
#undef SKIP
    SKIP_REASON_COUNT
} SkipReason;

typedef enum SkipCause { SKIP_CAUSE_OTHER, SKIP_CAUSE_PROGRAM, SKIP_CAUSE_UNSUPPORTED } SkipCause;

typedef struct Skip {
    SkipReason reason;
    const char *detail; // the whole message
    const char *topic;  // if it is set, it is shown and counted in place of the reason's text
} Skip;

// A few words, such as "out of fuel"; NULL for SKIP_NONE.
const char *skip_text(const Skip *skip);
SkipCause skip_cause(SkipReason reason);
// Records a reason, unless there is one already.
void skip_set(Skip *skip, SkipReason reason, const char *detail);

// For a program that uses a function or a global which nothing defines.
Skip skip_for_missing_symbol(Arena *arena, const char *symbol);

#endif
