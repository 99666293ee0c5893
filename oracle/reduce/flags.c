#include "oracle/reduce/flags.h"

#include "runners/process/process.h"

#include <string.h>

// The words but those from `from` up to `to`.
static const char *join_without(Arena *arena, const StringVec *words, size_t from, size_t to) {
    StringVec kept = {0};
    for (size_t i = 0; i < words->count; i++)
        if (i < from || i >= to)
            VEC_PUSH(arena, &kept, words->items[i]);
    return words_join(arena, &kept);
}

bool reduce_flags(Goal *goal, Arena *arena, const Case *test, Error *error) {
    StringVec words = words_split(arena, goal->query.request.toolchain->text);
    for (size_t end = words.count; end > 0; end--) {
        // The level is kept even where the default would do, since it tells a reader much.
        const char *word = words.items[end - 1], *before = end > 1 ? words.items[end - 2] : "";
        if (end > 1 ? word[0] != '-' || word[1] == 'O' : !strchr(word, '='))
            continue;
        size_t start = end - 1 - (strcmp(before, "-mllvm") == 0 || strcmp(before, "-Xclang") == 0);
        Goal fewer = *goal;
        Error refusal;
        fewer.query.request.toolchain =
            toolchain_open(arena, join_without(arena, &words, start, end),
                           platform_bit(goal->query.request.platform), &refusal);
        bool met = false;
        if (fewer.query.request.toolchain && !goal_is_met(&fewer, arena, test, &met, error))
            return false;
        for (size_t i = start; met && i < end; i++)
            VEC_REMOVE(&words, start);
        if (met)
            *goal = fewer;
        end = start + 1;
    }
    return true;
}
