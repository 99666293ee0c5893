// What a toolchain is given: a case, a user's file with functions to call, or a whole program.
#ifndef RUNNERS_TOOLCHAIN_PROGRAM_H
#define RUNNERS_TOOLCHAIN_PROGRAM_H

#include "ir/case/case.h"
#include "runners/toolchain/frontend.h"
#include "runners/toolchain/project.h"

typedef struct Toolchain Toolchain;

// What a program is on one architecture. IR is the same on all.
typedef struct Reading {
    const Case *test; // NULL if it is outside our IR, or was not asked for
    CSource c;        // the text as the toolchain reads it
    SkippedFunctionVec skipped;
    const char *cxx_library;  // the toolchain's own, for a project with C++; may be NULL
    StringVec replaced_undef; // the functions that have inputs where the file has undef operands
} Reading;

typedef struct Program {
    const char *name; // for messages
    Reading readings[ARCH_COUNT];
    const Error *refusal; // why a reading has no case; may be NULL
    uint64_t fuel;        // for each input

    // The file as its author wrote it, with its local headers copied in. NULL if it is generated.
    const char *source;
    size_t source_size;
    Language language;
    const char *folder;     // where its #include lines are looked up; may be NULL
    ArchSet foreign_arches; // those that `source` cannot be compiled for, being made for another
    bool is_stored_case;    // it has inputs of its own
    bool has_main;          // so no other function is called directly
    bool main_is_void;      // so its exit status is junk, unless it calls exit
    bool is_whole;          // it has a main, and links with libc and libm
    bool uses_library;      // it needs more of them than the guest runtime has
    bool is_beyond_interpreter; // and more than the interpreter knows
    const char *missing_symbol; // one that its main needs and nothing defines; or NULL
    StringVec preprocessing;    // the user's flags that `source` depends on
    StringVec libraries;        // words for any link of it
    RunSetup setup;

    // For LANGUAGE_PROJECT, whose `source` is the project's text. Each source is a part, which has
    // no case and is only there to be compiled.
    const Project *project;
    VEC(const struct Program *) parts;
    bool has_siblings;      // it is one of several parts
    const char *plain_name; // of a part: see project_plain_name
} Program;

static inline const Reading *program_on(const Program *program, const Platform *platform) {
    return &program->readings[platform->arch];
}

// The case of any architecture; NULL if none has one.
const Case *program_any_case(const Program *program);
// What loopfuzz's own clang must compile to get the same program; nothing for IR.
CSourceVec program_sources(Arena *arena, const Program *program, const Platform *platform);
// Words for the link of the toolchain's code.
StringVec program_libraries(Arena *arena, const Program *program, const Platform *platform);
// Whether the C or C++ has `main` before a bracket, outside comments and strings.
bool source_seems_to_have_main(const char *text);
bool program_is_bitcode(const Program *program);
// Its source, with bitcode turned into text. Fails with ERROR_ENVIRONMENT.
const char *program_as_text(Arena *arena, const Program *program, const Toolchain *toolchain,
                            Error *error);

// The interpreter's fuel for a user's `main`, for one from csmith, and for a single function.
enum { FUEL_FOR_MAIN = 1000000000, FUEL_FOR_CSMITH = 30000000, FUEL_FOR_FUNCTION = 5000000 };

const Program *program_from_case(Arena *arena, const Case *test, uint64_t fuel);

// A file's contents: C, LLVM IR, bitcode, a stored case or a project.
typedef struct ProgramFile {
    const char *name;
    const char *text;
    size_t size;
    Language language;
    const char *path;       // NULL if the text does not come from a file
    const Project *project; // stands for the text, if it is set
} ProgramFile;

// Imports the file, and gives a `main` its input and `main_fuel`. gen/load.h adds models and other
// inputs. C means what it means to `reader`, or to our own clang if that is NULL. Fails with
// ERROR_INPUT or ERROR_ENVIRONMENT; or with ERROR_UNSUPPORTED if it is outside our IR, has no
// `main`, and the reader could not even compile it.
Program *program_import(Arena *arena, const ProgramFile *file, const Toolchain *reader,
                        ArchSet arches, uint64_t main_fuel, Error *error);

// Whether this machine's libc or libm has a symbol of that name.
bool libc_defines(const char *name);

#endif
