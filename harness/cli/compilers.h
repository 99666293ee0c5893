// The compilers under test and the oracle's settings, as the command line gives them.
#ifndef HARNESS_CLI_COMPILERS_H
#define HARNESS_CLI_COMPILERS_H

#include "harness/cli/command.h"
#include "oracle/oracle.h"

// One --compiler or --against.
typedef struct CompilerArg {
    const Toolchain *toolchain;
    const char *label;    // findings are filed under it
    const char *revision; // may be NULL
    bool draws_options;   // each program gets other options of the built-in compiler
    bool is_base;         // the one that --against names
    int64_t build;        // its id in the database, once it is there
} CompilerArg;

typedef VEC(CompilerArg) CompilerArgVec;

// Those of --target; otherwise those of the compilers once they are open, and all before.
ArchSet given_arches(const Invocation *call);
OracleOptions oracle_options(const Invocation *call);
// Whether the options say --oracle cost.
bool wants_cost(const Invocation *call);
// At least one. Fails as toolchain_open does.
bool open_compilers(Invocation *call, CompilerArgVec *compilers);
// Adds the compiler that --against names, if it is given, after the one that is tested.
bool open_base(Invocation *call, CompilerArgVec *compilers);
// NULL if there is none.
const CompilerArg *base_of(const CompilerArgVec *compilers);
// For the commands that are the built-in compiler. Fails with ERROR_INPUT.
bool given_builtin_options(Invocation *call, BuiltinOptions *options);

#endif
