// Quoting for POSIX sh.
#include "harness/export/shell.h"

#include "support/file.h"

#include <ctype.h>
#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

const char *shell_word(Arena *arena, const char *text) {
    bool plain = *text;
    StrBuf quoted = {.arena = arena};
    for (const char *c = text; *c; c++) {
        plain &= isalnum((unsigned char)*c) || strchr("_-+=.,:/@%", *c);
        if (*c == '\'')
            strbuf_puts(&quoted, "'\\''");
        else
            strbuf_putc(&quoted, *c);
    }
    return plain ? text : arena_printf(arena, "'%s'", strbuf_text(&quoted));
}

const char *shell_arguments(Arena *arena, const char *const *words, size_t count) {
    StrBuf line = {.arena = arena};
    for (size_t i = 0; i < count; i++)
        strbuf_printf(&line, " %s", shell_word(arena, words[i]));
    return strbuf_text(&line);
}

bool script_write(const char *path, const char *text, Error *error) {
    return file_write(path, text, strlen(text), error) &&
           (chmod(path, 0755) == 0 ||
            error_set(error, ERROR_ENVIRONMENT, "%s: %s", path, strerror(errno)));
}

const char *absolute_path(Arena *arena, const char *path) {
    char resolved[PATH_MAX];
    return realpath(path, resolved) ? arena_strdup(arena, resolved) : path;
}

const char *own_path(Arena *arena) {
    return absolute_path(arena, "/proc/self/exe");
}
