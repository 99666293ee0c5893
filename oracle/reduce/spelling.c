// The quoting rules are popt's.
#include "oracle/reduce/spelling.h"

#include "support/strbuf.h"

#include <popt.h>
#include <stdlib.h>
#include <string.h>

StringVec spelling_split(Arena *arena, const char *text) {
    int count = 0;
    const char **words = NULL;
    StringVec copies = {0};
    if (poptParseArgvString(text, &count, &words) != 0)
        return copies;
    for (int i = 0; i < count; i++)
        VEC_PUSH(arena, &copies, arena_strdup(arena, words[i]));
    free((void *)words);
    return copies;
}

const char *spelling_join(Arena *arena, const StringVec *words) {
    StrBuf text = {.arena = arena};
    for (size_t i = 0; i < words->count; i++) {
        strbuf_puts(&text, i ? " " : "");
        for (const char *c = words->items[i]; *c; c++)
            strbuf_printf(&text, strchr(" \t\n\v\f\r\"'\\", *c) ? "\\%c" : "%c", *c);
    }
    return strbuf_text(&text);
}
