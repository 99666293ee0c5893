// A compiler under test, as its users write it: `builtin OPTIONS`, a clang or gcc command line, or
// `opt ... | llc ...`. compile.h runs the external ones.
#ifndef RUNNERS_COMPILER_H
#define RUNNERS_COMPILER_H

#include "ir/compiler/options.h"
#include "runners/executor.h"
#include "runners/platform/arch.h"
#include "support/vec.h"

typedef enum CompilerFamily {
    COMPILER_BUILTIN,
    COMPILER_CLANG,
    COMPILER_GCC,
    COMPILER_OPT_LLC,
} CompilerFamily;

// clang and gcc have only a driver; a pipeline has the other two.
typedef enum ToolRole { TOOL_DRIVER, TOOL_OPT, TOOL_LLC, TOOL_ROLE_COUNT } ToolRole;

typedef struct Tool {
    const char *name;              // as written; NULL for a tool that the user did not name
    const char *paths[ARCH_COUNT]; // NULL if it is not run. Only gcc's differ
    StringVec flags;
} Tool;

// What probing found out; see compiler/installation.h.
typedef struct Installation Installation;

// Immutable. Compilers made from another share its memory.
typedef struct Compiler {
    CompilerFamily family;
    const char *text;       // compiler_open gives the same compiler back from this
    BuiltinOptions builtin; // for COMPILER_BUILTIN

    // For the other families.
    Tool tools[TOOL_ROLE_COUNT];
    ArchSet targets;     // those that it was opened for
    unsigned major;      // of the version; the older one in a pipeline
    const char *version; // one line, in the tools' own words
    const Installation *installation;
    // How its flags make C mean something else than it does to loopfuzz's front end, as in "enums
    // are short"; or NULL. The interpreter then cannot say what a user's C file does.
    const char *dialect;
    // The same, if the difference also changes the C that loopfuzz prints. The compiler can then
    // only be given a user's whole program.
    const char *misreads_printed_c;
} Compiler;

// Parses the text and probes the tools for these targets. Fails with ERROR_INPUT for a wrong flag
// or a missing target, quoting the tool, and for flags under which no code can be judged (see
// docs/flags.md); with ERROR_ENVIRONMENT for a missing tool.
const Compiler *compiler_open(Arena *arena, const char *text, ArchSet targets, Error *error);
// The built-in compiler with these options.
const Compiler *compiler_builtin(Arena *arena, const BuiltinOptions *options);

// Runs a few small functions from the compiler, to see that its code keeps to the psABI and to IEEE
// 754, and suits this CPU. Fails with ERROR_INPUT, saying what differs, or with ERROR_ENVIRONMENT.
bool compiler_conforms(const Compiler *compiler, const ExecutorOptions *options, Error *error);

// Fails with ERROR_INPUT, saying why, if the compiler `misreads_printed_c`.
bool compiler_takes_printed_c(const Compiler *compiler, Error *error);

// The rest is for external compilers.

// The same compiler with more switches, which are split into words. No process is started. clang
// takes those for TOOL_OPT and TOOL_LLC through -mllvm. NULL if nothing in it can take them.
const Compiler *compiler_with(Arena *arena, const Compiler *compiler, ToolRole role,
                              const char *switches);
// The same compiler with these in place of all the flags of one tool that it runs.
const Compiler *compiler_with_flags(Arena *arena, const Compiler *compiler, ToolRole role,
                                    const char *const *flags, size_t count);
// Whether it compiles a small loop for each of its targets; so, whether it accepts its switches.
// Fails as compiler_open does.
bool compiler_works(const Compiler *compiler, Error *error);

// A hash, in hex, of the tools' contents, with gcc's cc1 and LLVM's shared libraries. It reads them
// all. Fails with ERROR_ENVIRONMENT.
const char *compiler_content_hash(Arena *arena, const Compiler *compiler, Error *error);
// Fails with ERROR_ENVIRONMENT if one of those files has changed since compiler_open. Cheap; every
// compilation ends with it.
bool compiler_is_unchanged(const Compiler *compiler, Error *error);

#endif
