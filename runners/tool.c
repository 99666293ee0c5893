// Finding programs and building their command lines; declared in process.h.
#include "runners/process.h"

#include "support/file.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

// In Debian, a version suffix on the tool is the same suffix on its package.
static const struct {
    const char *tool;
    const char *before_version, *after_version;
} PACKAGES[] = {
    {"clang", "clang", ""},
    {"opt", "llvm", ""},
    {"llc", "llvm", ""},
    {"ld.lld", "lld", ""},
    {"gcc", "gcc", ""},
    {"x86_64-linux-gnu-gcc", "gcc", ""},
    {"riscv64-linux-gnu-gcc", "gcc", "-riscv64-linux-gnu"},
    {"qemu-riscv64", "qemu-user", ""},
    {"qemu-x86_64", "qemu-user", ""},
    {"csmith", "csmith", ""},
    {"cvise", "cvise", ""},
};

static const char *package_of(Arena *arena, const char *name) {
    for (size_t i = 0; i < COUNT_OF(PACKAGES); i++) {
        if (!has_prefix(name, PACKAGES[i].tool))
            continue;
        const char *version = name + strlen(PACKAGES[i].tool);
        if (version[strspn(version, "-0123456789")] == '\0')
            return arena_printf(arena, "%s%s%s", PACKAGES[i].before_version, version,
                                PACKAGES[i].after_version);
    }
    return NULL;
}

static bool is_program(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode) && access(path, X_OK) == 0;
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

const char *path_as_argument(Arena *arena, const char *path) {
    return path[0] == '-' || path[0] == '@' ? arena_printf(arena, "./%s", path) : path;
}
