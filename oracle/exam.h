// An exam is one case, through one compiler, on one target. It is the step that judging,
// confirming, blaming and reducing all repeat. For use inside oracle/ only.
#ifndef ORACLE_EXAM_H
#define ORACLE_EXAM_H

#include "oracle/oracle.h"
#include "oracle/reference.h"
#include "runners/platform/arch.h"

struct Oracle {
    OracleOptions options;
    Executor *executors[ARCH_COUNT]; // each is started when it is first needed
    Executor *counters[ARCH_COUNT];  // the same, with the counting plugin
    Arena scratch, machine_ir;       // for the built-in compiler
};

Executor *oracle_executor(Oracle *oracle, Arch arch, bool counting, Error *error);
// Says what the oracle turns to now. `stage` is a string literal.
void oracle_announce(const Oracle *oracle, const char *stage);
// oracle_judge, without regard to `by_function`. `after` is as in Exam.
bool judge_trials(Oracle *oracle, Arena *arena, Trial *trials, size_t count, const Module *after,
                  Error *error);
// Ends the executors and frees the arenas.
void oracle_release(Oracle *oracle);

// One way in which an exam went wrong; not yet confirmed.
typedef struct Failure {
    FindingKind kind;
    // A wrong run: who saw it, on which of the reference's inputs, and how it differs.
    Witness witness;
    size_t input;
    const Observation *expected;
    const Observation *actual;
    const char *difference;
    // Otherwise, what went wrong inside the compiler.
    const char *pass;  // the one that was running; may be NULL
    const char *cause; // without paths, names or numbers that vary from one hit to the next
    const char *log;
    bool in_baseline; // while it made the unoptimized build
    // For a cost, with `pass`, `cause` and `log`: the figures in one line, what would be better,
    // and the least that must be asked to see it again.
    const char *summary;
    const char *wanted;
    const CostQuestion *question;
} Failure;

// What a compiler made of the case. Nothing is set if it failed.
typedef struct Build {
    const Object *code; // from the built-in compiler
    const Unit *unit;   // from an external one
    const Module *ir;   // the optimized IR, where it can be had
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
    if (failure->in_baseline)
        return 1U << WITNESS_BASELINE;
    return 1U << (failure->actual ? failure->witness : WITNESS_OPTIMIZED);
}

typedef struct Exam {
    const Reference *reference; // with at least one input; may be NULL if `whole` is set
    const Compiler *compiler;
    const Module *after; // if set, it stands for the compiler's optimized IR
    // If set, the builds are linked with libc, and an external compiler gets its source.
    const Program *whole;
    const Observation *baseline_run; // of `whole`, once it is known
    double baseline_seconds;         // of CPU time, for that run
    bool compile_only;               // `whole` is built with optimization, and not linked or run
    Arch arch;
    unsigned asked;           // the witnesses to call, out of ALL_BUILDS
    bool patient;             // wait much longer before a run or a compilation counts as endless
    bool isolated;            // as in Trial
    bool scalar;              // the vectorizers are off for the optimized IR
    const char *remarks;      // as in OracleOptions
    const CostQuestion *cost; // as in Trial
    bool counting; // the optimized build runs under the plugin; with libc only if there is no
                   // reference

    // Results.
    const Failure *failure; // NULL if it passed
    // If it could not be judged: a few words to count by, and the whole story.
    const char *obstacle;
    const char *obstacle_detail;
    bool program_at_fault; // the obstacle is that the program has no defined run
    unsigned witnesses;    // those that judged
    size_t executions;
    Build baseline, optimized;
    const Census *censuses;           // if it is counting: one for each input
    const CostComparison *comparison; // for a question of cost
    // From the built-in compiler.
    int transformations;
    Step last_step;
    const uint32_t *rule_counts; // may be NULL
    // From an external one.
    const char *prefix; // of this case's symbols in the builds
    const Case *as_c;   // the case with C's calling convention, if it was compiled from C
    const char *logs[TOOL_ROLE_COUNT];
    RemarkCountVec remark_counts;
} Exam;

static inline bool exam_asks(const Exam *exam, Witness witness) {
    return exam->asked >> witness & 1;
}

// An exam with the same question and no results. After a failure of cost, it asks only for that.
Exam exam_again(const Exam *exam);
// All or none of the exams ask about cost, or are counting. Fails only with ERROR_ENVIRONMENT.
bool examine(Oracle *oracle, Arena *arena, Exam *exams, size_t count, Error *error);
// Of the optimized code; 0 if there is none.
uint64_t exam_code_hash(Arena *arena, const Exam *exam);
// Whether an external compiler made the same code with and without optimization.
bool exam_is_unoptimized(Arena *arena, const Exam *exam);
// Records the failure, unless the exam has one that says more.
void exam_fail(Arena *arena, Exam *exam, Failure failure);
// Records a run that differs from `expected`.
void exam_fail_run(Arena *arena, Exam *exam, Witness witness, size_t input,
                   const Observation *expected, const Observation *actual, const char *difference);
// Records why there is no verdict, unless that is known already. Returns false.
bool exam_give_up(Exam *exam, const char *obstacle, const char *detail);

#endif
