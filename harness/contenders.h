// The compilers under test and the oracle's settings, as the command line gives them.
#ifndef HARNESS_CONTENDERS_H
#define HARNESS_CONTENDERS_H

#include "harness/cli/command.h"
#include "oracle/oracle.h"
#include "runners/platform/arch.h"

typedef struct Contender {
    const Compiler *compiler;
    // Findings are filed under it. By default it is "builtin", whatever the options, or an external
    // compiler as the user wrote it.
    const char *label;
    const char *revision; // may be NULL
    bool varies;          // the built-in compiler, with no option but --inject
    bool is_base;         // the one that --against names
    int64_t build;        // its id in the database, once it is there
} Contender;

typedef VEC(Contender) ContenderVec;

OracleOptions oracle_options(const Invocation *call);
// Whether the options say --oracle cost.
bool wants_cost(const Invocation *call);
// At least one. Fails as compiler_open does.
bool open_contenders(Invocation *call, ContenderVec *contenders);
// Adds the compiler that --against names, if it is given, after the one that is tested.
bool open_base(Invocation *call, ContenderVec *contenders);
// NULL if there is none.
const Contender *base_of(const ContenderVec *contenders);
// For the commands that take no other compiler. Fails with ERROR_INPUT.
bool only_builtin_compiler(Invocation *call, BuiltinOptions *options);

// "riscv64,x86_64".
const char *targets_text(Arena *arena, ArchSet targets);

#endif
