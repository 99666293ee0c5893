// Makes C source independent of the folder that it lies in.
#ifndef RUNNERS_TOOLCHAIN_INCLUDES_H
#define RUNNERS_TOOLCHAIN_INCLUDES_H

#include "support/strbuf.h"
#include "support/vec.h"

// The folders that a command adds to the search for headers.
typedef struct IncludePath {
    StringVec quoted; // -iquote
    StringVec any;    // -I
} IncludePath;

// Appends `source` with each #include that names a file in or relative to `folder`, or on the path,
// replaced by that file. Nothing else is preprocessed, so the result suits every compiler and
// target, and keeps its line numbers. Includes that would pass the size limit of a file stay.
void includes_inline(StrBuf *out, const char *source, const char *folder, const IncludePath *path);
// The paths of the files that it would copy in without a path.
StringVec includes_list(Arena *arena, const char *source, const char *folder);

#endif
