// Phrases are matched wherever they stand, so #pragma, _Pragma and a macro around it are all one.
#include "oracle/confirm/directives.h"

#include "support/file.h"
#include "support/strbuf.h"

#include <ctype.h>
#include <fnmatch.h>
#include <string.h>

#define BLANKS "+([ \t])"
#define ASKS_FOR_FAST_MATH "*@(fast|math|contract|signed-zeros)*"

static const struct {
    const char *start;
    const char *rest; // a pattern for the rest of the line
    bool is_ir;
    bool only_for_floats; // to a program without them it is a mere hint
} DIRECTIVES[] = {
    {"omp", .rest = BLANKS "*simd*"},
    {"GCC", .rest = BLANKS "ivdep*"},
    {"clang", .rest = BLANKS "loop*assume_safety*"},
    // A loop that LLVM is told to vectorize may have its reductions reordered.
    {"clang", BLANKS "loop*@(vectorize|interleave)*", .only_for_floats = true},
    {"clang", BLANKS "fp" BLANKS "*", .only_for_floats = true},
    {"STDC", BLANKS "@(FP_CONTRACT|CX_LIMITED_RANGE)*", .only_for_floats = true},
    {"float_control", "*([ \t])\\(*", .only_for_floats = true},
    {"GCC", BLANKS "optimize" ASKS_FOR_FAST_MATH, .only_for_floats = true},
    {"optimize", "*([ \t])\\(*([ \t])\"" ASKS_FOR_FAST_MATH, .only_for_floats = true},
    {"__optimize__", ASKS_FOR_FAST_MATH, .only_for_floats = true},
    {"llvm.loop.parallel_accesses", "\"*", .is_ir = true},
    {"llvm.loop.vectorize.", "@(enable|width)\"*", .is_ir = true, .only_for_floats = true},
};

static bool mentions_floats(const char *text) {
    static const char *const stems[] = {"float", "Float", "double", "half", "fp128", "fp80"};
    for (size_t i = 0; i < COUNT_OF(stems); i++)
        if (strstr(text, stems[i]))
            return true;
    return false;
}

// With those that a backslash joins to it.
static const char *rest_of_line(Arena *arena, const char *text) {
    StrBuf line = {.arena = arena};
    for (; *text && *text != '\n'; text++)
        if (has_prefix(text, "\\\n"))
            text++;
        else
            strbuf_putc(&line, *text);
    return strbuf_text(&line);
}

static bool starts_directive(Arena *arena, const char *at, bool is_ir, bool has_floats) {
    for (size_t i = 0; i < COUNT_OF(DIRECTIVES); i++)
        if (DIRECTIVES[i].is_ir == is_ir && (has_floats || !DIRECTIVES[i].only_for_floats) &&
            has_prefix(at, DIRECTIVES[i].start) &&
            fnmatch(DIRECTIVES[i].rest, rest_of_line(arena, at + strlen(DIRECTIVES[i].start)),
                    FNM_EXTMATCH) == 0)
            return true;
    return false;
}

const char *without_directives(Arena *arena, const char *text, Language language) {
    StrBuf strict = {.arena = arena};
    bool has_floats = mentions_floats(text), found = false;
    for (const char *at = text; *at; at++) {
        bool starts_word = at == text || !(isalnum((unsigned char)at[-1]) || at[-1] == '_');
        if (starts_word && starts_directive(arena, at, language == LANGUAGE_IR, has_floats)) {
            strbuf_puts(&strict, "unchecked_");
            found = true;
        }
        strbuf_putc(&strict, *at);
    }
    return found ? strict.data : NULL;
}
