#include "oracle/signature.h"

#include <string.h>

const char *without_particulars(Arena *arena, const char *message) {
    StrBuf kept = {.arena = arena};
    char *rest = arena_strndup(arena, message, strcspn(message, "\n"));
    for (char *word; (word = strsep(&rest, " "));)
        if (*word && !strpbrk(word, "%@$0123456789"))
            strbuf_printf(&kept, kept.length ? " %s" : "%s", word);
    return strbuf_text(&kept);
}

const char *failure_symptom(const Failure *failure) {
    if (!failure->actual)
        return failure->cause;
    Ending ending = failure->actual->ending;
    return ending == ENDED_TRAP || ending == ENDED_UNDEFINED ? "invalid operation" : "wrong result";
}

const char *failure_signature(Arena *arena, const Failure *failure, const Blame *blame) {
    return arena_printf(arena, "%s|%s|%s", finding_kind_name(failure->kind), blame->pass,
                        blame->rule ? blame->rule : failure_symptom(failure));
}
