#include "runners/process/diagnostic.h"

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

static char *without_colours(Arena *arena, const char *text) {
    char *plain = arena_strdup(arena, text), *end = plain;
    while (*text) {
        if (text[0] == '\033' && text[1] == '[') {
            text += 2 + strspn(text + 2, "0123456789;");
            text += *text != '\0';
        } else {
            *end++ = *text++;
        }
    }
    *end = '\0';
    return plain;
}

// Quoted source has a margin, as in "  12 | x = y;", or else a line with a caret under it.
static bool is_quotation(const char *line, const char *next) {
    const char *bar = line + strspn(line, " 0123456789");
    if (bar > line && bar[-1] == ' ' && *bar == '|')
        return true;
    size_t marks = next ? strspn(next, " \t~^") : 0;
    return marks && memchr(next, '^', marks) && (next[marks] == '\n' || !next[marks]);
}

const char *diagnostic_own_words(Arena *arena, const char *text) {
    StrBuf out = {.arena = arena};
    for (char *rest = without_colours(arena, text), *line; (line = strsep(&rest, "\n"));)
        if (!is_quotation(line, rest))
            strbuf_printf(&out, "%s%s", line, rest ? "\n" : "");
    return strbuf_text(&out);
}

bool diagnostic_disk_is_full(const ProcessResult *process) {
    static const char *const messages[] = {"No space left on device", "Disk quota exceeded",
                                           "File too large", "File size limit exceeded"};
    if (process_succeeded(process))
        return false;
    bool is_full = process->ending == PROCESS_SIGNALED && process->code == SIGXFSZ;
    Arena arena = {0};
    const char *log = diagnostic_own_words(&arena, strbuf_text(&process->err));
    for (size_t i = 0; i < COUNT_OF(messages); i++)
        is_full |= strstr(log, messages[i]) != NULL;
    arena_free(&arena);
    return is_full;
}

const char *diagnostic_without_particulars(Arena *arena, const char *message) {
    char *rest = arena_strndup(arena, message, strcspn(message, "\n"));
    // What comes before the last colon or comma says where; what follows says what.
    for (char *at = rest; (at = strpbrk(at, ":,")); at++)
        if (at[1] == ' ')
            rest = at + 2;
    // So do the words up to the last name.
    StrBuf kept = {.arena = arena};
    for (char *word; (word = strsep(&rest, " "));) {
        if (!strpbrk(word, "%@$0123456789"))
            strbuf_printf(&kept, kept.length ? " %s" : "%s", word);
        else if (rest)
            kept = (StrBuf){.arena = arena};
    }
    return strbuf_text(&kept);
}
