// What the parts of compiler/ share: the facts that probing finds, and each other's entry points.
#ifndef RUNNERS_COMPILER_INSTALLATION_H
#define RUNNERS_COMPILER_INSTALLATION_H

#include "runners/compile.h"
#include "runners/process.h"

#include <sys/stat.h>

// A file that holds part of the compiler, as it was when the compiler was opened.
typedef struct Component {
    const char *path;
    struct stat status;
} Component;

struct Installation {
    VEC(Component) components;
    const char *frontend; // the clang that gives opt and llc their IR
    const char *reader;   // an opt that reads the same bitcode as they do
    unsigned refused;     // bit N: the tools lack OPTIONAL_SWITCHES[N]
    bool limits_memory;   // false for a sanitized build, which reserves terabytes
};

// A switch that loopfuzz adds of its own accord if the tool has it.
typedef struct OptionalSwitch {
    CompilerFamily family;
    ToolRole tool;
    Verify level; // VERIFY_NOTHING: always
    const char *words[2];
} OptionalSwitch;

enum { OPTIONAL_SWITCH_COUNT = 9 };
extern const OptionalSwitch OPTIONAL_SWITCHES[OPTIONAL_SWITCH_COUNT];

// Finds and questions the one or two tools that the user named, which have only names and flags so
// far, and fills in all of the compiler but its text.
bool compiler_probe(Arena *arena, Compiler *compiler, const Tool *named, size_t count,
                    Error *error);

// C that defines a table of facts about the dialect in which it is compiled.
const char *dialect_probe_source(Arena *arena);
// Reads that table from the object, and sets the compiler's `dialect` and `misreads_printed_c`.
// Fails with ERROR_INPUT if no program in that dialect can be judged.
bool dialect_read(const Unit *unit, Compiler *compiler, Error *error);

// Adds the file, and the LLVM libraries that it loads if `with_libraries`.
void installation_add(Arena *arena, Installation *installation, const char *path,
                      bool with_libraries);

// Says what became of a step that did not succeed: sets the status, the cause and the pass.
// `is_first` if the step read the source, and not another step's output.
void failure_classify(Arena *arena, const ProcessResult *process, bool is_first,
                      CompileResult *result);

// Some rejections may be the source's fault or the compiler's: an error after which gcc bails out,
// or one from the assembler. If the source proves sound, which may take an unoptimized compilation,
// this makes the result a failure of the compiler. Fails as `compile` does.
bool failure_reconsider(Arena *arena, const Compiler *compiler, const CompileRequest *request,
                        CompileResult *result, Error *error);

// The suffixes of the files, beside a step's output, that hold its remarks and statistics.
#define REMARKS_SUFFIX ".remarks"
#define STATISTICS_SUFFIX ".stats"
void remarks_collect(Arena *arena, CompilerFamily family, const char *step_output,
                     const char *pattern, CompileResult *result);

#endif
