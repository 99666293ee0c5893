#include "runners/diagnostic.h"

#include <string.h>

const char *diagnostic_first_error(Arena *arena, const char *text) {
    const char *line = strstr(text, "error: ");
    if (!line)
        line = text + strspn(text, " \t\r\n");
    while (line > text && line[-1] != '\n')
        line--;
    return arena_strndup(arena, line, strcspn(line, "\r\n"));
}
