#include "oracle/skip.h"

static const struct {
    const char *text;
    SkipCause cause;
} REASONS[SKIP_REASON_COUNT] = {
#define SKIP(id, text, cause) [SKIP_##id] = {text, SKIP_CAUSE_##cause},
#include "oracle/skip.def"
#undef SKIP
};

const char *skip_text(const Skip *skip) {
    return skip->topic && *skip->topic ? skip->topic : REASONS[skip->reason].text;
}

SkipCause skip_cause(SkipReason reason) {
    return REASONS[reason].cause;
}

void skip_set(Skip *skip, SkipReason reason, const char *detail) {
    if (!skip->reason)
        *skip = (Skip){reason, .detail = detail};
}

Skip skip_for_missing_symbol(Arena *arena, const char *symbol) {
    return (Skip){SKIP_MISSING_SYMBOL,
                  .detail = arena_printf(arena,
                                         "nothing defines %s; name its source file too, or add its "
                                         "library to --compiler with -l",
                                         symbol)};
}
