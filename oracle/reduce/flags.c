#include "oracle/reduce/flags.h"

#include <stdlib.h>
#include <string.h>

static StringVec split_words(Arena *arena, const char *text) {
    int count = 0;
    const char **words = NULL;
    StringVec copies = {0};
    if (poptParseArgvString(text, &count, &words) != 0)
        return copies;
    for (int i = 0; i < count; i++)
        VEC_PUSH(arena, &copies, arena_strdup(arena, words[i]));
    free(words);
    return copies;
}

// The words but those from `from` up to `to`, as split_words reads them.
static const char *join_without(Arena *arena, const StringVec *words, size_t from, size_t to) {
    StrBuf text = {.arena = arena};
    for (size_t i = 0; i < words->count; i++) {
        if (i >= from && i < to)
            continue;
        strbuf_puts(&text, i ? " " : "");
        for (const char *c = words->items[i]; *c; c++)
            strbuf_printf(&text, strchr(" \t\n\"'\\", *c) ? "\\%c" : "%c", *c);
    }
    return text.data;
}

bool reduce_flags(Goal *goal, Arena *arena, const Case *test, Error *error) {
    StringVec words = split_words(arena, goal->exam.compiler->text);
    for (size_t end = words.count; end > 1; end--) {
        // The level is kept even where the default would do, since it tells a reader much.
        const char *word = words.items[end - 1], *before = words.items[end - 2];
        if (word[0] != '-' || word[1] == 'O')
            continue;
        size_t start = end - 1 - (strcmp(before, "-mllvm") == 0 || strcmp(before, "-Xclang") == 0);
        Goal fewer = *goal;
        Error refusal;
        fewer.exam.compiler = compiler_open(arena, join_without(arena, &words, start, end),
                                            1U << goal->exam.arch, &refusal);
        bool met = false;
        if (fewer.exam.compiler && !goal_is_met(&fewer, arena, test, &met, error))
            return false;
        for (size_t i = start; met && i < end; i++)
            VEC_REMOVE(&words, start);
        if (met)
            *goal = fewer;
        end = start + 1;
    }
    return true;
}
