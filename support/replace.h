// Writing a user's file whole or not at all: the bytes go to a draft beside it, which is renamed.
//
// Symbolic links are followed, and an existing file keeps its permissions. A device, a pipe or an
// open descriptor such as /dev/fd/3 cannot be renamed over, so it is written directly.
// Everything here fails with ERROR_ENVIRONMENT, and then leaves the file as it was.
#ifndef SUPPORT_REPLACE_H
#define SUPPORT_REPLACE_H

#include "support/error.h"

// The absolute name, without symbolic links, of the file that writing to `path` would change or
// create. A name in /proc stands for a descriptor, and is not followed further.
const char *file_destination(Arena *arena, const char *path);

// Whether the permissions allow file_replace, for asking before long work.
bool file_can_be_replaced(const char *path, Error *error);
bool file_replace(const char *path, const void *bytes, size_t size, Error *error);

// The two halves of file_replace, for regular files that must change together.
typedef struct Replacement {
    const char *destination;
    const char *draft; // NULL unless it exists
} Replacement;

// `mode` is for a new file, as open takes it.
bool replacement_prepare(Replacement *replacement, Arena *arena, const char *path,
                         const void *bytes, size_t size, unsigned mode, Error *error);
bool replacement_commit(Replacement *replacement, Error *error);
// Removes the draft, if there is one.
void replacement_discard(Replacement *replacement);

#endif
