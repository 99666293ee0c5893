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

const char *verdict_name(VerdictKind kind, const Finding *finding) {
    static const char *const names[] = {[VERDICT_OK] = "ok",
                                        [VERDICT_INCONCLUSIVE] = "inconclusive",
                                        [VERDICT_UNSUPPORTED] = "unsupported"};
    return kind == VERDICT_FINDING ? finding_kind_name(finding->kind) : names[kind];
}

ArchSet verdict_arches(const Verdict *verdict) {
    ArchSet arches = 0;
    FOR_EACH_PLATFORM_VERDICT (on, verdict)
        arches |= platform_bit(on->platform);
    return arches;
}

void verdict_add_finding(Arena *arena, Verdict *verdict, const Finding *finding) {
    verdict->kind = VERDICT_FINDING;
    for (size_t i = 0; i < verdict->findings.count; i++) {
        Finding *earlier = &verdict->findings.items[i];
        if (strcmp(earlier->signature, finding->signature) == 0) {
            earlier->targets |= finding->targets;
            return;
        }
    }
    VEC_PUSH(arena, &verdict->findings, *finding);
}

void verdict_add_skip(Verdict *verdict, Skip skip) {
    if (verdict->kind == VERDICT_FINDING)
        return;
    bool unsupported = skip_cause(skip.reason) == SKIP_CAUSE_UNSUPPORTED;
    verdict->kind = unsupported ? VERDICT_UNSUPPORTED : VERDICT_INCONCLUSIVE;
    verdict->skip = skip;
}
