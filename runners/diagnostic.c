#include "runners/diagnostic.h"

#include <signal.h>
#include <string.h>

enum { LINE_LIMIT = 4000 };

const char *diagnostic_line_at(Arena *arena, const char *text, const char *at) {
    const char *start = at;
    while (start > text && start[-1] != '\n' && at - start < LINE_LIMIT / 2)
        start--;
    start += strspn(start, " \t");
    size_t length = strcspn(start, "\n");
    while (length && strchr(" \t\r", start[length - 1]))
        length--;
    return arena_strndup(arena, start, length < LINE_LIMIT ? length : LINE_LIMIT);
}

const char *diagnostic_first_error(Arena *arena, const char *text) {
    const char *at = strstr(text, "error: ");
    return diagnostic_line_at(arena, text, at ? at : text + strspn(text, " \t\r\n"));
}

const char *diagnostic_without(Arena *arena, const char *text, const char *part) {
    StrBuf out = {.arena = arena};
    size_t size = strlen(text), part_size = strlen(part);
    for (const char *at; (at = memmem(text, size, part, part_size)); text = at + part_size) {
        strbuf_append(&out, text, (size_t)(at - text));
        size -= (size_t)(at - text) + part_size;
    }
    if (!out.data)
        return text;
    strbuf_append(&out, text, size);
    return out.data;
}

bool diagnostic_disk_is_full(const ProcessResult *process) {
    static const char *const messages[] = {"No space left on device", "Disk quota exceeded",
                                           "File too large", "File size limit exceeded"};
    if (process_succeeded(process))
        return false;
    for (size_t i = 0; i < COUNT_OF(messages); i++)
        if (strstr(strbuf_text(&process->err), messages[i]))
            return true;
    return process->ending == PROCESS_SIGNALED && process->code == SIGXFSZ;
}
