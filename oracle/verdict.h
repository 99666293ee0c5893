// What the oracle says about one program under one compiler.
#ifndef ORACLE_VERDICT_H
#define ORACLE_VERDICT_H

#include "ir/compiler/tables.h"
#include "oracle/cost/cost.h"
#include "oracle/program.h"
#include "runners/platform/arch.h"

typedef enum FindingKind {
    FINDING_MISCOMPILE,
    FINDING_COMPILER_CRASH,
    FINDING_COMPILER_HANG,
    FINDING_INVALID_IR,
    FINDING_BASELINE_MISMATCH,
    FINDING_PESSIMIZATION,
    FINDING_MISSED_HOIST,
    FINDING_KIND_COUNT,
} FindingKind;

typedef enum Witness {
    WITNESS_INTERPRETER,  // the original, interpreted
    WITNESS_BASELINE,     // the unoptimized build, run
    WITNESS_OPTIMIZED,    // the optimized build, run
    WITNESS_OPTIMIZED_IR, // the optimized IR, interpreted
    WITNESS_SANITIZERS,   // a C program, free of undefined behaviour under ASan and UBSan
    WITNESS_COUNT,
} Witness;

const char *finding_kind_name(FindingKind kind);
// FINDING_KIND_COUNT for an unknown name.
FindingKind finding_kind_by_name(const char *name);
const char *witness_name(Witness witness);

// A failure that has reproduced alone, in a fresh process. No text is NULL; some may be empty.
typedef struct Finding {
    FindingKind kind;
    ArchSet targets;
    const char *compiler;       // with all its flags, as compiler_open takes it
    const char *against;        // the baseline that the user named for a finding of cost
    const char *pass;           // the blamed one
    const char *transformation; // the single step of that pass that brings the failure
    // Equal for hits that look like one bug of one compiler. It covers the kind and the pass, but
    // neither the compiler, its flags nor the target.
    const char *signature;
    const char *summary;  // one line
    const char *expected; // observations, for a person
    const char *actual;   // or what the compiler printed
    // Self-contained: program_from_text gives back a program that fails in the same way.
    const char *reproducer;
    Language language;
    size_t instructions; // in the reproducer; 0 if it is outside our IR
} Finding;

// How often an external compiler reports having done something.
typedef struct RemarkCount {
    const char *pass; // "licm"
    const char *name; // "Hoisted"
    uint64_t count;
} RemarkCount;

typedef VEC(RemarkCount) RemarkCountVec;

typedef enum VerdictKind {
    VERDICT_OK,
    VERDICT_FINDING,
    VERDICT_INCONCLUSIVE, // nothing could be compared
    VERDICT_UNSUPPORTED,  // the compiler cannot take the program
} VerdictKind;

// How a program fared on one target.
typedef struct TargetVerdict {
    VerdictKind kind;
    const char *reason; // as in Verdict
    const char *detail;
    bool program_at_fault; // it has no defined run, so no compiler could have had a verdict
    bool unoptimized;      // an external compiler's optimized code equals its baseline's
    InputVec inputs;       // those with a defined run
    const char *function;  // the one whose run went wrong, even if that did not hold up; or NULL
} TargetVerdict;

// For an externally visible function, or a whole program's `main`.
typedef struct FunctionVerdict {
    const char *name;
    VerdictKind kind;
    const Finding *finding; // for VERDICT_FINDING
    const char *reason;     // if there is no verdict
    size_t inputs;
} FunctionVerdict;

typedef struct Verdict {
    VerdictKind kind;
    ArchSet tried;
    TargetVerdict on[ARCH_COUNT];   // for those in `tried`
    VEC(Finding) findings;          // more than one if the targets fail in different ways
    VEC(FunctionVerdict) functions; // if the trial asks for them
    // For the last two kinds: a few words to count by, such as "out of fuel", and a full message.
    const char *reason;
    const char *detail;
    ArchSet left_out;   // targets that the program is not made for
    unsigned witnesses; // bit 1 << witness for each that judged the program
    size_t inputs;      // those with a defined run
    size_t executions;  // of machine code
    const char *output; // what the original prints on its first input; NULL without a verdict
    // The built-in compiler's rules. Those of the IR passes count for each target.
    uint32_t rule_counts[ARCH_COUNT][RULE_COUNT];
    // An external compiler's remarks and statistics, on each target.
    RemarkCountVec remark_counts[ARCH_COUNT];
    uint64_t code_hash; // of the optimized code on all targets, if the trial asks for it
    const CostComparison *costs[ARCH_COUNT]; // for a question of cost; NULL without a verdict
} Verdict;

static inline bool verdict_is_reached(const Verdict *verdict) {
    return verdict->kind == VERDICT_OK || verdict->kind == VERDICT_FINDING;
}

// Adds the findings and witnesses of a part, such as one target, or its reason for having none. A
// finding outweighs such a reason.
void verdict_merge(Arena *arena, Verdict *verdict, const Verdict *part);

#endif
