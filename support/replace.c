#include "support/replace.h"

#include "support/file.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <libgen.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MOST_LINKS = 40 };

static bool cannot_write(const char *path, Error *error) {
    return error_set(error, ERROR_ENVIRONMENT, "%s: cannot write: %s", path, strerror(errno));
}

static const char *folder_of(Arena *arena, const char *path) {
    return dirname(arena_strdup(arena, path));
}

// realpath alone refuses a file, or the target of a link, that does not exist yet.
const char *file_destination(Arena *arena, const char *path) {
    char folder[PATH_MAX], target[PATH_MAX];
    for (int links = 0; links < MOST_LINKS; links++) {
        if (has_suffix(path, "/") || !realpath(folder_of(arena, path), folder))
            break;
        path = arena_printf(arena, "%s/%s", folder[1] ? folder : "",
                            basename(arena_strdup(arena, path)));
        ssize_t length = has_prefix(path, "/proc/") ? -1 : readlink(path, target, sizeof target);
        if (length <= 0)
            break;
        path = *target == '/' ? arena_strndup(arena, target, (size_t)length)
                              : arena_printf(arena, "%s/%.*s", folder, (int)length, target);
    }
    return path;
}

static bool is_written_directly(const char *destination) {
    struct stat status;
    return has_prefix(destination, "/proc/") ||
           (lstat(destination, &status) == 0 && !S_ISREG(status.st_mode));
}

static bool is_writable(Arena *arena, const char *destination) {
    struct stat status;
    if (has_suffix(destination, "/") ||
        (stat(destination, &status) == 0 && S_ISDIR(status.st_mode))) {
        errno = EISDIR;
        return false;
    }
    if (is_written_directly(destination))
        return access(destination, W_OK) == 0;
    // A rename asks only the folder, but a read-only file is meant to stay.
    return (access(destination, W_OK) == 0 || errno == ENOENT) &&
           access(folder_of(arena, destination), W_OK | X_OK) == 0;
}

bool file_can_be_replaced(const char *path, Error *error) {
    Arena arena = {0};
    bool ok = is_writable(&arena, file_destination(&arena, path)) || cannot_write(path, error);
    arena_free(&arena);
    return ok;
}

static bool write_and_close(int file, const char *bytes, size_t size) {
    size_t done = 0;
    while (done < size) {
        ssize_t written = write(file, bytes + done, size - done);
        if (written < 0 && errno != EINTR)
            break;
        done += written > 0 ? (size_t)written : 0;
    }
    return close(file) == 0 && done == size;
}

bool replacement_prepare(Replacement *replacement, Arena *arena, const char *path,
                         const void *bytes, size_t size, unsigned mode, Error *error) {
    const char *destination = file_destination(arena, path);
    *replacement = (Replacement){.destination = destination};
    uint64_t unique;
    if (!is_writable(arena, destination) || getentropy(&unique, sizeof unique) != 0)
        return cannot_write(path, error);
    const char *draft =
        arena_printf(arena, "%s/.loopfuzz-draft-%" PRIx64, folder_of(arena, destination), unique);
    int file = open(draft, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
    if (file < 0)
        return cannot_write(path, error);
    replacement->draft = draft;
    struct stat old;
    if (stat(destination, &old) == 0)
        fchmod(file, old.st_mode & ACCESSPERMS);
    if (write_and_close(file, bytes, size))
        return true;
    cannot_write(path, error);
    replacement_discard(replacement);
    return false;
}

bool replacement_commit(Replacement *replacement, Error *error) {
    if (rename(replacement->draft, replacement->destination) != 0) {
        cannot_write(replacement->destination, error);
        replacement_discard(replacement);
        return false;
    }
    replacement->draft = NULL;
    return true;
}

void replacement_discard(Replacement *replacement) {
    if (replacement->draft)
        unlink(replacement->draft);
    replacement->draft = NULL;
}

// Appending keeps what the shell's `>>` has kept.
static bool write_directly(const char *path, const void *bytes, size_t size, Error *error) {
    int file = open(path, O_WRONLY | O_APPEND | O_CLOEXEC);
    return (file >= 0 && write_and_close(file, bytes, size)) || cannot_write(path, error);
}

bool file_replace(const char *path, const void *bytes, size_t size, Error *error) {
    Arena arena = {0};
    Replacement replacement;
    bool ok = is_written_directly(file_destination(&arena, path))
                  ? write_directly(path, bytes, size, error)
                  : replacement_prepare(&replacement, &arena, path, bytes, size, 0666, error) &&
                        replacement_commit(&replacement, error);
    arena_free(&arena);
    return ok;
}
