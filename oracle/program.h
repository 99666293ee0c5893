// What the oracle judges: a case, a whole program with a `main`, or one that is both.
#ifndef ORACLE_PROGRAM_H
#define ORACLE_PROGRAM_H

#include "gen/inputs/synthesize.h"
#include "runners/compiler.h"
#include "runners/frontend.h"
#include "runners/platform/arch.h"

typedef enum Language { LANGUAGE_IR, LANGUAGE_C } Language;

typedef struct Program {
    const char *name; // for messages
    // With models and inputs. C is imported once for each target; other programs have one case for
    // all. NULL for a target that was not asked for, and for a whole program outside our IR.
    const Case *cases[ARCH_COUNT];
    uint64_t fuel;                          // for each input
    const char *obstacle;                   // why there is no case; may be NULL
    SkippedFunctionVec skipped[ARCH_COUNT]; // the functions that got no input
    // The file as its author wrote it, with its local headers copied in. NULL for a program that
    // has its own inputs: a generated one, or a stored case.
    const char *source;
    size_t source_size;
    const char *case_text;        // the file of a stored case
    bool has_main;                // and so no other function is called directly
    bool is_whole;                // `source` has a main, and an external compiler's build is run
    CSource readings[ARCH_COUNT]; // what `source` means on each target, if it is C
    Language language;
    bool main_is_void;       // so its exit status is junk, unless it calls exit
    ArchSet foreign_targets; // those that `source` cannot be compiled for, being made for another
    // Whole C that is inside our IR, but for calls of the C library. Models would give it another
    // meaning, so even the built-in compiler's builds are linked with the real thing.
    bool needs_libc;
    const char *folder; // where its #include lines are looked up; may be NULL
} Program;

// The interpreter's fuel for a user's `main`, for one from csmith, and for a single function.
enum { FUEL_FOR_MAIN = 1000000000, FUEL_FOR_CSMITH = 30000000, FUEL_FOR_FUNCTION = 5000000 };

const Program *program_from_case(Arena *arena, const Case *test, uint64_t fuel);
// A file's contents: C, LLVM IR, bitcode or a stored case.
typedef struct ProgramFile {
    const char *name;
    const char *text;
    size_t size;
    Language language;
    const char *path; // NULL if the text does not come from a file
} ProgramFile;

// The file, or standard input if `path` is "-". It is C if its name ends in .c, .h or .i, in either
// case. Fails with ERROR_INPUT.
bool program_file_open(Arena *arena, const char *path, ProgramFile *file, Error *error);
// If the file has a `main`, that is run, with `main_fuel`; otherwise its own inputs are used, or
// else synthesized ones. C means what it means to `reader`, or to our own clang if that is NULL.
// Fails with ERROR_INPUT, ERROR_ENVIRONMENT, or ERROR_UNSUPPORTED if it is outside our IR, has no
// `main`, and there is no external reader that could at least compile it.
const Program *program_read(Arena *arena, const ProgramFile *file, const Compiler *reader,
                            ArchSet targets, uint64_t main_fuel, Error *error);
// Short forms of the two above.
const Program *program_load(Arena *arena, const char *path, const Compiler *reader, ArchSet targets,
                            Error *error);
const Program *program_from_text(Arena *arena, const char *name, const char *text,
                                 Language language, const Compiler *reader, ArchSet targets,
                                 Error *error);
// Only the module of such a file, as it is written: with no models and no inputs.
Module *program_load_module(Arena *arena, const char *path, Arch arch, Error *error);
// For a whole program.
bool program_is_bitcode(const Program *program);

#endif
