#include "oracle/verdict.h"

#include <string.h>

const char *finding_kind_name(FindingKind kind) {
    static const char *const names[FINDING_KIND_COUNT] = {
        [FINDING_MISCOMPILE] = "miscompile",
        [FINDING_COMPILER_CRASH] = "compiler-crash",
        [FINDING_COMPILER_HANG] = "compiler-hang",
        [FINDING_INVALID_IR] = "invalid-ir",
        [FINDING_BASELINE_MISMATCH] = "baseline-mismatch",
        [FINDING_PESSIMIZATION] = "pessimization",
        [FINDING_MISSED_HOIST] = "missed-hoist",
    };
    return names[kind];
}

FindingKind finding_kind_by_name(const char *name) {
    FindingKind kind = 0;
    while (kind < FINDING_KIND_COUNT && strcmp(finding_kind_name(kind), name) != 0)
        kind++;
    return kind;
}

const char *witness_name(Witness witness) {
    static const char *const names[WITNESS_COUNT] = {
        [WITNESS_INTERPRETER] = "interpreter", [WITNESS_BASELINE] = "baseline",
        [WITNESS_OPTIMIZED] = "optimized",     [WITNESS_OPTIMIZED_IR] = "optimized-ir",
        [WITNESS_SANITIZERS] = "sanitizers",
    };
    return names[witness];
}
