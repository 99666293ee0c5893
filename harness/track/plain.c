#include "harness/track/plain.h"

#include <string.h>

static const struct {
    const char *words[2];
    const char *needed_by; // a text in the source, or NULL
} extras[] = {
    {.words = {"-fverify-intermediate-code"}},
    {.words = {"-mllvm", "-verify-coalescing"}},
    {.words = {"-verify-coalescing"}},
    {.words = {"-fchecking"}},
    {.words = {"-fno-crash-diagnostics"}},
    {.words = {"-fno-stack-protector"}},
    {.words = {"-ffunction-sections"}},
    {.words = {"-fdata-sections"}},
    {.words = {"-function-sections"}},
    {.words = {"-data-sections"}},
    {.words = {"-idirafter", "/usr/include/csmith"}, .needed_by = "csmith"},
    {.words = {"-fp-contract=off"}, .needed_by = "fmuladd"},
};

// How many words at the start of these can go.
static size_t extra_length(const char *const *words, size_t count, const CompileRequest *request) {
    for (size_t i = 0; i < COUNT_OF(extras); i++) {
        const char *second = extras[i].words[1], *needed_by = extras[i].needed_by;
        if (strcmp(words[0], extras[i].words[0]) != 0 ||
            (second && (count < 2 || strcmp(words[1], second) != 0)) ||
            (needed_by &&
             memmem(request->source, request->source_size, needed_by, strlen(needed_by))))
            continue;
        return second ? 2 : 1;
    }
    return 0;
}

StringVec plain_words(Arena *arena, const CompileStep *step, const CompileRequest *request) {
    StringVec kept = {0};
    for (size_t i = 0; i < step->words.count;) {
        size_t length = extra_length(step->words.items + i, step->words.count - i, request);
        if (!length)
            VEC_PUSH(arena, &kept, step->words.items[i]);
        i += length ? length : 1;
    }
    return kept;
}
