// A compiler under test, as its users write it: `builtin OPTIONS`, a clang or gcc command line, or
// `opt ... | llc ...`.
#ifndef RUNNERS_COMPILER_H
#define RUNNERS_COMPILER_H

#include "ir/pipeline/options.h"
#include "ir/target/arch.h"

typedef enum CompilerFamily {
    COMPILER_BUILTIN,
    COMPILER_CLANG,
    COMPILER_GCC,
    COMPILER_OPT_LLC,
} CompilerFamily;

typedef struct Compiler {
    CompilerFamily family;
    const char *text;       // compiler_open gives the same compiler back from this
    BuiltinOptions builtin; // for COMPILER_BUILTIN
} Compiler;

// Parses the text and probes the tools for these targets. Fails with ERROR_INPUT for a wrong flag
// and with ERROR_ENVIRONMENT for a missing tool.
const Compiler *compiler_open(Arena *arena, const char *text, ArchSet targets, Error *error);
// The built-in compiler with these options.
const Compiler *compiler_builtin(Arena *arena, const BuiltinOptions *options);

#endif
