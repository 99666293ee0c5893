// Finding programs and building their command lines; declared in process.h.
#include "runners/process/process.h"

#include "support/file.h"

#include <limits.h>
#include <popt.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

// In Debian, a version suffix on the tool is the same suffix on its package.
static const struct {
    const char *tool, *package;
} PACKAGES[] = {
    {"clang", "clang"}, {"opt", "llvm"},      {"llc", "llvm"},    {"ld.lld", "lld"},
    {"gcc", "gcc"},     {"csmith", "csmith"}, {"cvise", "cvise"},
};

static const char *package_of(Arena *arena, const char *name) {
    if (has_prefix(name, "qemu-"))
        return "qemu-user";
    const char *cross = strstr(name, "-linux-gnu-gcc");
    if (cross)
        return arena_printf(arena, "%s-%.*s-linux-gnu", strstr(cross, "gcc"), (int)(cross - name),
                            name);
    for (size_t i = 0; i < COUNT_OF(PACKAGES); i++) {
        if (!has_prefix(name, PACKAGES[i].tool))
            continue;
        const char *version = name + strlen(PACKAGES[i].tool);
        if (version[strspn(version, "-0123456789")] == '\0')
            return arena_printf(arena, "%s%s", PACKAGES[i].package, version);
    }
    return NULL;
}

static bool is_program(const char *path) {
    return is_regular_file(path) && access(path, X_OK) == 0;
}

static const char *absolute(Arena *arena, const char *path) {
    char folder[PATH_MAX];
    if (path[0] == '/' || !getcwd(folder, sizeof folder))
        return arena_strdup(arena, path);
    return arena_printf(arena, "%s/%s", folder, path);
}

static const char *search_path(Arena *arena, const char *name) {
    const char *folders = getenv("PATH");
    for (const char *at = folders ? folders : "/usr/bin:/bin";; at++) {
        int length = (int)strcspn(at, ":");
        const char *path = length ? arena_printf(arena, "%.*s/%s", length, at, name) : name;
        if (is_program(path))
            return path;
        at += length;
        if (!*at)
            return NULL;
    }
}

const char *tool_find(Arena *arena, const char *name, Error *error) {
    const char *slash = strrchr(name, '/');
    const char *path = !slash ? search_path(arena, name) : is_program(name) ? name : NULL;
    if (path)
        return absolute(arena, path);
    const char *package = package_of(arena, slash ? slash + 1 : name);
    error_set(error, ERROR_ENVIRONMENT, "%s: %s%s%s", name,
              slash ? "no such program" : "not found on PATH",
              package ? "; install the Debian package " : "", package ? package : "");
    return NULL;
}

void words_append(Arena *arena, StringVec *words, const char *const *more, size_t count) {
    for (size_t i = 0; i < count; i++)
        VEC_PUSH(arena, words, more[i]);
    VEC_PUSH(arena, words, NULL);
    words->count--;
}

StringVec words_split(Arena *arena, const char *text) {
    int count = 0;
    const char **split = NULL;
    StringVec words = {0};
    if (poptParseArgvString(text, &count, &split) != 0)
        return words;
    for (int i = 0; i < count; i++)
        WORDS_ADD(arena, &words, arena_strdup(arena, split[i]));
    free((void *)split);
    return words;
}

const char *words_join(Arena *arena, const StringVec *words) {
    StrBuf text = {.arena = arena};
    for (size_t i = 0; i < words->count; i++) {
        strbuf_puts(&text, i ? " " : "");
        for (const char *c = words->items[i]; *c; c++)
            strbuf_printf(&text, strchr(" \t\n\v\f\r\"'\\", *c) ? "\\%c" : "%c", *c);
    }
    return strbuf_text(&text);
}

const char *path_base_name(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

const char *path_as_argument(Arena *arena, const char *path) {
    return path[0] == '-' || path[0] == '@' ? arena_printf(arena, "./%s", path) : path;
}
