// A compiler is held to pass only where it was seen to: a base that crashes on the program, or
// gives no verdict, proves nothing about a miscompilation.
#include "harness/attribution.h"

#include <string.h>

const char *attribution_name(Attribution attribution) {
    static const char *const names[ATTRIBUTION_COUNT] = {
        [ATTRIBUTION_INTRODUCED] = "introduced",
        [ATTRIBUTION_PREEXISTING] = "preexisting",
        [ATTRIBUTION_UNDECIDED] = "undecided",
        [ATTRIBUTION_FIXED] = "fixed",
    };
    return names[attribution];
}

// Whether `other` passes on one of the finding's targets, and has the same bug on none.
static bool is_free_of(const Verdict *other, const Finding *finding) {
    ArchSet failing = 0;
    for (size_t i = 0; i < other->findings.count; i++) {
        if (strcmp(other->findings.items[i].signature, finding->signature) == 0)
            return false;
        failing |= other->findings.items[i].targets;
    }
    return verdict_is_reached(other) && (finding->targets & ~failing);
}

static Attribution attribution_of(const Finding *finding, const Verdict *base) {
    if (!base)
        return ATTRIBUTION_NONE;
    if (!verdict_is_reached(base))
        return ATTRIBUTION_UNDECIDED;
    return is_free_of(base, finding) ? ATTRIBUTION_INTRODUCED : ATTRIBUTION_PREEXISTING;
}

AttributedVec attribute_findings(Arena *arena, const Verdict *tested, const Verdict *base) {
    AttributedVec all = {0};
    for (Attribution wanted = 0; wanted < ATTRIBUTION_FIXED; wanted++)
        for (size_t i = 0; i < tested->findings.count; i++)
            if (attribution_of(&tested->findings.items[i], base) == wanted)
                VEC_PUSH(arena, &all, (Attributed){&tested->findings.items[i], wanted});
    for (size_t i = 0; base && i < base->findings.count; i++)
        if (is_free_of(tested, &base->findings.items[i]))
            VEC_PUSH(arena, &all, (Attributed){&base->findings.items[i], ATTRIBUTION_FIXED});
    return all;
}
