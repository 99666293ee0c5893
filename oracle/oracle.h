// The oracle: it takes programs through a compiler and three witnesses, confirms what fails, and
// finds the pass to blame.
#ifndef ORACLE_ORACLE_H
#define ORACLE_ORACLE_H

#include "oracle/cost/question.h"
#include "oracle/verdict.h"
#include "runners/compiler.h"
#include "runners/executor.h"
#include "runners/platform/arch.h"

typedef struct OracleOptions {
    ArchSet targets;
    ExecutorOptions executor; // `counting` only says which kind oracle_start tries out
    unsigned compile_seconds; // of CPU time for one compilation; 0: the default
    // Count an external compiler's remarks from the passes that match, as in "licm|sink"; or NULL.
    const char *remarks;
    void (*on_stage)(const char *stage); // told what the oracle turns to; may be NULL
} OracleOptions;

// Owns the executors. It is not to be shared across fork.
typedef struct Oracle Oracle;

// Fails with ERROR_ENVIRONMENT.
Oracle *oracle_start(const OracleOptions *options, Error *error);
// Accepts NULL.
void oracle_stop(Oracle *oracle);

typedef struct Trial {
    const Program *program;
    const Compiler *compiler; // judged on those of the oracle's targets that it was opened for
    // The built-in compiler runs in the caller's process, for speed. With `isolated`, each of its
    // compilations is first tried in a child, so that a crash or a hang becomes a finding. A worker
    // that dies without it should try the same programs again with it.
    bool isolated;
    bool hash_code;   // to tell whether two compilers make the same of the program
    bool by_function; // go on after a wrong run, until each function has a verdict
    // If set, it is asked in place of correctness. Of trials judged together, all or none have one.
    const CostQuestion *cost;
    Verdict verdict; // the result
} Trial;

// Judges the trials together, which is much faster than one by one: a few dozen for the built-in
// compiler, and a hundred that share a Compiler for an external one. Verdicts live in `arena`.
// Fails only with ERROR_ENVIRONMENT.
bool oracle_judge(Oracle *oracle, Arena *arena, Trial *trials, size_t count, Error *error);

// Judges the file at `after_path` as an optimizer's output for `before`. Fails also with
// ERROR_INPUT or ERROR_UNSUPPORTED, if that file is bad or defines other things than `before`.
bool oracle_judge_pair(Oracle *oracle, Arena *arena, const Program *before, const char *after_path,
                       Verdict *verdict, Error *error);

#endif
