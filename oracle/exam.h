// An exam is one case, through one compiler, on one target. It is the step that judging,
// confirming, blaming and reducing all repeat. For use inside oracle/ only.
#ifndef ORACLE_EXAM_H
#define ORACLE_EXAM_H

#include "oracle/oracle.h"
#include "oracle/reference.h"

struct Oracle {
    OracleOptions options;
    Executor *executors[ARCH_COUNT]; // each is started when it is first needed
    Arena scratch;                   // for the built-in compiler's passes
};

Executor *oracle_executor(Oracle *oracle, Arch arch, Error *error);
void oracle_stop_executors(Oracle *oracle);

// One way in which an exam went wrong; not yet confirmed.
typedef struct Failure {
    FindingKind kind;
    // A wrong run: who saw it, on which of the reference's inputs, and what was seen.
    Witness witness;
    size_t input;
    const Observation *actual;
    // Otherwise, what went wrong inside the compiler.
    const char *pass;  // the one that was running; may be NULL
    const char *cause; // without paths, names or numbers that vary from one hit to the next
    const char *log;
} Failure;

// What a compiler made of the case. Nothing is set if it failed.
typedef struct Build {
    const Object *code;
    const Module *ir; // the optimized IR, where it can be had
} Build;

// The last transformation that the built-in compiler made under a bisect limit.
typedef struct Step {
    Pass pass;
    Rule rule;
    const char *remark;
} Step;

enum {
    ALL_BUILDS = 1 << WITNESS_BASELINE | 1 << WITNESS_OPTIMIZED | 1 << WITNESS_OPTIMIZED_IR,
};

// The least that must be asked to see the failure again.
static inline unsigned failure_witnesses(const Failure *failure) {
    return 1U << (failure->actual ? failure->witness : WITNESS_OPTIMIZED);
}

typedef struct Exam {
    const Reference *reference; // with at least one input
    const Compiler *compiler;
    const Module *after; // if set, it stands for the compiler's optimized IR
    Arch arch;
    unsigned asked;    // the witnesses to call, out of ALL_BUILDS
    unsigned patience; // a run may take this many times longer than usual; 0 counts as 1
    bool isolated;     // as in Trial

    // Results.
    const Failure *failure; // NULL if it passed
    unsigned witnesses;     // those that judged
    size_t executions;
    Build baseline, optimized;
    int transformations;
    Step last_step;
    const uint32_t *rule_counts; // may be NULL
} Exam;

// An exam with the same question and no results.
Exam exam_again(const Exam *exam);
// Fails only with ERROR_ENVIRONMENT.
bool examine(Oracle *oracle, Arena *arena, Exam *exams, size_t count, Error *error);
// Records the failure, unless the exam has one that says more.
void exam_fail(Arena *arena, Exam *exam, Failure failure);

#endif
