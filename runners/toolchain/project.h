// A project is a program that one C file cannot stand for: it has several source files, or C++, or
// its runs need arguments, standard input or data files. Its text form holds all of that, so it is
// stored, replayed and passed around like any other file. docs/guides/programs.md shows that form.
#ifndef RUNNERS_TOOLCHAIN_PROJECT_H
#define RUNNERS_TOOLCHAIN_PROJECT_H

#include "runners/exec/hosted/hosted.h"

#define PROJECT_HEADER "// loopfuzz project "

// Only a project's sources are LANGUAGE_CXX.
typedef enum Language { LANGUAGE_IR, LANGUAGE_C, LANGUAGE_CXX, LANGUAGE_PROJECT } Language;

// By its suffix, in either case. IR if it is none of the others.
Language language_of_path(const char *path);
// "ll", "c", "cpp" or "project".
const char *language_suffix(Language language);

// For all data files and the standard input together; and for a project's text.
enum { PROJECT_DATA_LIMIT = 64 << 20, PROJECT_TEXT_LIMIT = 256 << 20 };

typedef struct ProjectSource {
    const char *name; // its suffix tells the language
    const char *text;
    const char *folder; // where it lies; NULL if it comes from a project's text
} ProjectSource;

typedef struct Project {
    VEC(ProjectSource) sources; // in the order of the link
    RunSetup setup;
} Project;

const char *project_print(Arena *arena, const Project *project);
// Adds what the text holds to the project. Fails with ERROR_INPUT.
bool project_parse(Arena *arena, const char *name, const char *text, Project *project,
                   Error *error);
// A name for the source that no other of the project has, without folders or odd characters.
const char *project_plain_name(Arena *arena, const Project *project, size_t source);

#endif
