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

static void merge_finding(Arena *arena, Verdict *verdict, const Finding *finding) {
    for (size_t i = 0; i < verdict->findings.count; i++) {
        Finding *earlier = &verdict->findings.items[i];
        if (strcmp(earlier->signature, finding->signature) == 0) {
            earlier->targets |= finding->targets;
            return;
        }
    }
    VEC_PUSH(arena, &verdict->findings, *finding);
}

void verdict_merge(Arena *arena, Verdict *verdict, const Verdict *part) {
    verdict->witnesses |= part->witnesses;
    for (size_t i = 0; i < part->findings.count; i++)
        merge_finding(arena, verdict, &part->findings.items[i]);
    if (part->kind != VERDICT_OK && verdict->kind != VERDICT_FINDING) {
        verdict->kind = part->kind;
        verdict->reason = part->reason;
        verdict->detail = part->detail;
    }
}
