// Which build of a compiler this is. Users rebuild at the same path, and the program that they name
// is often a thin driver, so the files that hold the passes count too.
#ifndef RUNNERS_TOOLCHAIN_FINGERPRINT_H
#define RUNNERS_TOOLCHAIN_FINGERPRINT_H

#include "support/error.h"
#include "support/vec.h"

#include <sys/stat.h>

// A file that holds part of a compiler, as it was when the compiler was opened.
typedef struct Component {
    const char *path;
    struct stat status;
} Component;

typedef VEC(Component) ComponentVec;

// Adds the file, and the LLVM libraries that it loads if `with_libraries`.
void components_add(Arena *arena, ComponentVec *components, const char *path, bool with_libraries);
// All fail with ERROR_ENVIRONMENT. The first is cheap. The others read the files, and give hex.
bool components_are_unchanged(const ComponentVec *components, Error *error);
const char *components_hash(Arena *arena, const ComponentVec *components, Error *error);
const char *file_hash(Arena *arena, const char *path, Error *error);

#endif
