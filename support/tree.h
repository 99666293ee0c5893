// Files in memory, and folders of them on disk.
#ifndef SUPPORT_TREE_H
#define SUPPORT_TREE_H

#include "support/error.h"
#include "support/strbuf.h"
#include "support/vec.h"

typedef struct NamedFile {
    const char *name; // a relative path; that of a folder ends with a slash
    const char *bytes;
    size_t size;
} NamedFile;

typedef VEC(NamedFile) NamedFileVec;

// NULL if there is none.
const NamedFile *named_file_find(const NamedFileVec *files, const char *name);

// Whether the path is relative and has no "..", so that it stays inside any folder.
bool path_stays_inside(const char *path);
bool path_is_folder(const char *path);

typedef enum TreeLinks { TREE_FOLLOWS_LINKS, TREE_SKIPS_LINKS } TreeLinks;

// Appends the paths, relative to `folder`, of the regular files and folders below it, in the order
// of their names. Fails with ERROR_INPUT if one of the folders cannot be read.
bool tree_list(Arena *arena, const char *folder, TreeLinks links, StringVec *names, Error *error);
// Writes the files into a scratch folder, with the folders that they lie in. Fails with
// ERROR_ENVIRONMENT.
bool tree_write(Arena *arena, const char *folder, const NamedFileVec *files, Error *error);

#endif
