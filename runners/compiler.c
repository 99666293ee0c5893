#include "runners/compiler.h"

#include <stdlib.h>
#include <string.h>

const Compiler *compiler_builtin(Arena *arena, const BuiltinOptions *options) {
    StrBuf text = {.arena = arena};
    strbuf_puts(&text, "builtin");
    builtin_options_print(&text, options);
    Compiler *compiler = NEW(arena, Compiler);
    *compiler = (Compiler){.family = COMPILER_BUILTIN, .text = text.data, .builtin = *options};
    return compiler;
}

const Compiler *compiler_open(Arena *arena, const char *text, ArchSet targets, Error *error) {
    (void)targets;
    int count = 0;
    const char **words = NULL;
    int status = poptParseArgvString(text, &count, &words);
    BuiltinOptions options = builtin_default_options();
    bool ok = false;
    if (status < 0)
        error_set(error, ERROR_INPUT, "%s", poptStrerror(status));
    else if (strcmp(words[0], "builtin") != 0)
        error_set(error, ERROR_INPUT, "unknown compiler");
    else
        ok = builtin_options_parse(&options, words + 1, (size_t)count - 1, error);
    free(words);
    if (!ok)
        error_prefix(error, "--compiler '%s'", text);
    return ok ? compiler_builtin(arena, &options) : NULL;
}
