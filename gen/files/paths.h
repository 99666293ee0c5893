// A program as a user names it: source files, and what its runs are given.
#ifndef GEN_FILES_PATHS_H
#define GEN_FILES_PATHS_H

#include "runners/toolchain/program.h"

typedef struct ProgramPaths {
    StringVec sources; // C, C++ and projects; or one file of any kind
    StringVec arguments;
    const char *input; // the file that is its standard input; may be NULL
    StringVec data;    // files and folders
    const char *base;  // the folder that arguments and data are relative to; NULL: the current one
} ProgramPaths;

// One file with nothing else is opened as by program_file_open. Anything more becomes a project,
// which holds a copy of all the data. A file or folder that an argument names is data too, and one
// that lies outside the base is moved into it, so that no run touches the original. Fails with
// ERROR_INPUT.
bool program_paths_open(Arena *arena, const ProgramPaths *paths, ProgramFile *file, Error *error);

#endif
