// A user's file, or a stored reproducer, as a program with models and inputs.
#ifndef GEN_LOAD_H
#define GEN_LOAD_H

#include "runners/toolchain/program.h"

// The file, or standard input if `path` is "-". See language_of_path; one C++ file
// becomes a project. Fails with ERROR_INPUT.
bool program_file_open(Arena *arena, const char *path, ProgramFile *file, Error *error);

// Adds models for what an imported program only declares. Unless it has a `main` or inputs of its
// own, each visible function gets synthesized inputs. `after` is its optimized form if that is
// known already, and otherwise NULL.
bool program_complete(Arena *arena, Program *program, const Module *after, Error *error);
// program_import, then program_complete.
const Program *program_read(Arena *arena, const ProgramFile *file, const Toolchain *reader,
                            ArchSet arches, uint64_t main_fuel, Error *error);
// A short form of program_read.
const Program *program_from_text(Arena *arena, const char *name, const char *text,
                                 Language language, const Toolchain *reader, ArchSet arches,
                                 Error *error);

// Only the module of such a file, as it is written: with no models and no inputs.
Module *program_load_module(Arena *arena, const char *path, const Platform *platform, Error *error);

#endif
