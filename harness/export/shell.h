// Writing shell scripts in which any text stays text.
#ifndef HARNESS_EXPORT_SHELL_H
#define HARNESS_EXPORT_SHELL_H

#include "support/error.h"
#include "support/vec.h"

// One word for sh, quoted only if it must be.
const char *shell_word(Arena *arena, const char *text);
// The words, each with a space before it.
const char *shell_arguments(Arena *arena, const char *const *words, size_t count);

// Writes an executable file. Fails with ERROR_ENVIRONMENT.
bool script_write(const char *path, const char *text, Error *error);
// A script may be run from any folder.
const char *absolute_path(Arena *arena, const char *path);
// The absolute path of the running loopfuzz, for a script that calls it.
const char *own_path(Arena *arena);

#endif
