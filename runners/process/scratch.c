// A scratch folder is locked for as long as its owner lives, which tells abandoned ones apart.
#include "runners/process/scratch.h"

#include "support/file.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#define FOLDER_PREFIX "loopfuzz-scratch-"

static const char *temporary_root(void) {
    const char *root = getenv("TMPDIR");
    return root && *root ? root : "/tmp";
}

static int open_folder(const char *path) {
    return open(path, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
}

// xargs waits for the end of its input, which comes only if we die, and then removes the folder.
// If it cannot be started, the folder is left to scratch_remove_abandoned.
static void hire_janitor(Scratch *scratch) {
    int input[2];
    if (pipe2(input, O_CLOEXEC) != 0)
        return;
    Command command = {.argv = (const char *[]){"xargs", "-0", "rm", "-rf", "--", NULL},
                       .outlives_parent = true};
    if (write(input[1], scratch->path, strlen(scratch->path) + 1) > 0 &&
        process_start(&scratch->janitor, &command, (int[]){input[0], input[0], input[0]},
                      &(Error){0}))
        scratch->janitor_input = input[1];
    else
        close(input[1]);
    close(input[0]);
}

bool scratch_create(Arena *arena, Scratch *scratch, Error *error) {
    *scratch = (Scratch){0};
    char root[PATH_MAX];
    // Another process may take the folder for abandoned in the moment before it is locked.
    while (realpath(temporary_root(), root)) {
        char *path = arena_printf(arena, "%s/" FOLDER_PREFIX "XXXXXX", root);
        if (!mkdtemp(path))
            break;
        int lock = open_folder(path);
        if (lock < 0 && errno == ENOENT)
            continue;
        if (lock < 0)
            break;
        bool contested = flock(lock, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK;
        if (!contested && access(path, F_OK) == 0) {
            *scratch = (Scratch){.path = path, .lock = lock};
            hire_janitor(scratch);
            return true;
        }
        close(lock);
    }
    return error_set(error, ERROR_ENVIRONMENT,
                     "cannot make a folder in %s: %s; set TMPDIR to a writable folder",
                     temporary_root(), strerror(errno));
}

const char *scratch_path(Arena *arena, const Scratch *scratch, const char *name) {
    return arena_printf(arena, "%s/%s", scratch->path, name);
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk) {
    (void)status, (void)kind, (void)walk;
    remove(path);
    return 0;
}

void scratch_remove(Scratch *scratch) {
    if (!scratch->path)
        return;
    nftw(scratch->path, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
    if (scratch->janitor.pid) {
        process_stop(&scratch->janitor, &(ProcessResult){0});
        close(scratch->janitor_input);
    }
    close(scratch->lock);
    *scratch = (Scratch){0};
}

static void remove_if_abandoned(const char *path) {
    int lock = open_folder(path);
    if (lock < 0)
        return;
    struct stat status;
    if (fstat(lock, &status) == 0 && status.st_uid == geteuid() &&
        flock(lock, LOCK_EX | LOCK_NB) == 0)
        scratch_remove(&(Scratch){.path = path, .lock = lock});
    else
        close(lock);
}

void scratch_remove_abandoned(void) {
    DIR *root = opendir(temporary_root());
    if (!root)
        return;
    Arena arena = {0};
    for (const struct dirent *entry; (entry = readdir(root));)
        if (has_prefix(entry->d_name, FOLDER_PREFIX))
            remove_if_abandoned(arena_printf(&arena, "%s/%s", temporary_root(), entry->d_name));
    arena_free(&arena);
    closedir(root);
}

bool memory_file_create(MemoryFile *file, const void *bytes, size_t size, Error *error) {
    file->fd = memfd_create("loopfuzz", MFD_CLOEXEC);
    for (size_t done = 0; file->fd >= 0 && done < size;) {
        ssize_t written = pwrite(file->fd, (const char *)bytes + done, size - done, (off_t)done);
        if (written > 0)
            done += (size_t)written;
        else if (errno != EINTR)
            memory_file_close(file);
    }
    if (file->fd < 0)
        return error_set(error, ERROR_ENVIRONMENT, "cannot make a file in memory: %s",
                         strerror(errno));
    snprintf(file->path, sizeof file->path, "/proc/self/fd/%d", file->fd);
    return true;
}

bool memory_file_read(const MemoryFile *file, size_t limit, StrBuf *contents, Error *error) {
    if (file_read(file->path, limit, contents, error))
        return true;
    error->kind = ERROR_ENVIRONMENT;
    return false;
}

void memory_file_close(MemoryFile *file) {
    if (file->fd >= 0)
        close(file->fd);
    file->fd = -1;
}
