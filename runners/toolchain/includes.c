#include "runners/toolchain/includes.h"

#include "ir/llvm/import.h"
#include "support/file.h"

#include <libgen.h>
#include <string.h>
#include <xxhash.h>

enum { DEPTH_LIMIT = 64 };

// A header that is being copied, and those that include it.
typedef struct Header {
    uint64_t hash; // of its text
    const struct Header *outer;
} Header;

typedef struct Copy {
    StrBuf *out;
    StringVec headers; // the paths of those that were read
} Copy;

// What follows "#WORD" and its blanks; NULL if the line is something else.
static const char *directive(const char *line, const char *word) {
    line += strspn(line, " \t");
    if (*line != '#')
        return NULL;
    line += 1 + strspn(line + 1, " \t");
    return has_prefix(line, word) ? line + strlen(word) + strspn(line + strlen(word), " \t") : NULL;
}

static bool ends_in_comment(const char *line, bool in_comment) {
    char quote = 0;
    for (const char *at = line; *at && *at != '\n'; at++) {
        if (quote) {
            quote = *at == quote ? 0 : quote;
            at += at[0] == '\\' && at[1];
        } else if (has_prefix(at, in_comment ? "*/" : "/*")) {
            in_comment = !in_comment;
            at++;
        } else if (!in_comment && has_prefix(at, "//")) {
            break;
        } else if (!in_comment && (*at == '"' || *at == '\'')) {
            quote = *at;
        }
    }
    return in_comment;
}

static bool has_pragma_once(const char *text) {
    for (const char *at = text; (at = strchr(at, '#')); at++) {
        const char *pragma = directive(at, "pragma");
        if (pragma && has_prefix(pragma, "once"))
            return true;
    }
    return false;
}

// In a cycle of guarded headers, the preprocessor skips all of the second copy, and so needs no
// third.
static bool is_too_deep(const Header *header) {
    unsigned depth = 0, copies = 0;
    for (const Header *outer = header->outer; outer; outer = outer->outer) {
        depth++;
        copies += outer->hash == header->hash;
    }
    return depth >= DEPTH_LIMIT || copies >= 2;
}

static void copy_text(Copy *copy, const char *text, const char *folder, const Header *header);

static bool copy_header(Copy *copy, const char *name, const char *folder, const Header *outer) {
    StrBuf *out = copy->out;
    Arena *arena = out->arena;
    char *path = arena_printf(arena, "%s/%s", *name == '/' ? "" : folder, name);
    StrBuf file = {.arena = arena};
    if (out->length >= FILE_SIZE_LIMIT ||
        !file_read(path, FILE_SIZE_LIMIT - out->length, &file, &(Error){0}))
        return false;
    VEC_PUSH(arena, &copy->headers, arena_strdup(arena, path));
    const char *text = strbuf_text(&file);
    text += has_prefix(text, BYTE_ORDER_MARK) ? strlen(BYTE_ORDER_MARK) : 0;
    Header header = {XXH3_64bits(text, strlen(text)), outer};
    if (is_too_deep(&header))
        return false;
    bool once = has_pragma_once(text);
    if (once) {
        const char *guard = arena_printf(arena, "ONCE_%016llX", (unsigned long long)header.hash);
        strbuf_printf(out, "#ifndef %s\n#define %s\n", guard, guard);
    }
    strbuf_puts(out, "#line 1\n");
    copy_text(copy, text, dirname(path), &header);
    strbuf_puts(out, once ? "\n#endif\n" : "\n");
    return true;
}

static void copy_text(Copy *copy, const char *text, const char *folder, const Header *header) {
    StrBuf *out = copy->out;
    bool in_comment = false;
    for (unsigned number = 1; *text; number++) {
        const char *next = strchrnul(text, '\n');
        next += *next == '\n';
        const char *name = in_comment ? NULL : directive(text, "include");
        size_t length = name && *name == '"' ? strcspn(++name, "\"\n") : 0;
        in_comment = ends_in_comment(text, in_comment);
        if (length && name[length] == '"' &&
            copy_header(copy, arena_strndup(out->arena, name, length), folder, header))
            strbuf_printf(out, "#line %u\n%s", number + 1, in_comment ? "/*" : "");
        else
            strbuf_append(out, text, (size_t)(next - text));
        text = next;
    }
}

void includes_inline(StrBuf *out, const char *source, const char *folder) {
    copy_text(&(Copy){.out = out}, source, folder, NULL);
}

StringVec includes_list(Arena *arena, const char *source, const char *folder) {
    Copy copy = {.out = &(StrBuf){.arena = arena}};
    copy_text(&copy, source, folder, NULL);
    return copy.headers;
}
