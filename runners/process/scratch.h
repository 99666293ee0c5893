// Temporary files and folders, which do not outlive their owner even if it is killed.
#ifndef RUNNERS_PROCESS_SCRATCH_H
#define RUNNERS_PROCESS_SCRATCH_H

#include "runners/process/process.h"

// A private folder under TMPDIR.
typedef struct Scratch {
    const char *path; // absolute
    int lock;         // held while the folder is in use
    Process janitor;
    int janitor_input;
} Scratch;

// Fails with ERROR_ENVIRONMENT.
bool scratch_create(Arena *arena, Scratch *scratch, Error *error);
const char *scratch_path(Arena *arena, const Scratch *scratch, const char *name);
// Removes the folder and all that is in it, following no links. Accepts a zeroed Scratch.
void scratch_remove(Scratch *scratch);
// Removes this user's scratch folders that were left because a whole job or machine went down.
void scratch_remove_abandoned(void);

// A file without a name. `path` opens it here, and in a process that inherits `fd`.
typedef struct MemoryFile {
    int fd;
    char path[32];
} MemoryFile;

// Both fail with ERROR_ENVIRONMENT.
bool memory_file_create(MemoryFile *file, const void *bytes, size_t size, Error *error);
bool memory_file_read(const MemoryFile *file, size_t limit, StrBuf *contents, Error *error);
void memory_file_close(MemoryFile *file);

#endif
