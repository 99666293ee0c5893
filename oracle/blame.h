// Finding the pass, and the single transformation, that brings a failure.
#ifndef ORACLE_BLAME_H
#define ORACLE_BLAME_H

#include "oracle/exam.h"

typedef struct Blame {
    const char *pass;           // empty if no pass is to blame
    const char *transformation; // may be empty
    // For the built-in compiler: the kind of that step, if one is to blame.
    bool has_rule;
    Rule rule;
    // For LLVM: the tool, and the number of the pass as its -opt-bisect-limit counts; or 0.
    ToolRole tool;
    int step;
} Blame;

// `failed` has a failure. Fails only with ERROR_ENVIRONMENT.
bool blame_failure(Oracle *oracle, Arena *arena, const Exam *failed, Blame *blame, Error *error);

// The rest is for the blame*.c files.

bool blame_llvm(Oracle *oracle, Arena *arena, const Exam *failed, Blame *blame, Error *error);
bool blame_gcc(Oracle *oracle, Arena *arena, const Exam *failed, Blame *blame, Error *error);

// Repeats as much of the exam as shows its failure, with another compiler.
bool examine_with(Oracle *oracle, Arena *arena, const Exam *failed, const Compiler *compiler,
                  Exam *exam, Error *error);

// The compiler, told to make only its first `limit` optional steps.
typedef const Compiler *LimitedCompiler(Arena *arena, const void *context, int limit);
// Lowers `*failing`, a limit at which the exam fails, to one at which it has just begun to.
bool bisect_steps(Oracle *oracle, Arena *arena, const Exam *failed, LimitedCompiler *limited,
                  const void *context, int *failing, Error *error);

#endif
