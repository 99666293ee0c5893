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

// Whether `other` has this verdict on one of the finding's targets.
static bool on_some_target(const Verdict *other, const Finding *finding, VerdictKind kind) {
    FOR_EACH_PLATFORM_VERDICT (on, other)
        if (finding->targets & platform_bit(on->platform) && on->kind == kind)
            return true;
    return false;
}

// Whether it breaks a function that the base gets right, whatever the base does to the others.
static bool breaks_function(const Finding *finding, const Verdict *tested, const Verdict *base) {
    for (size_t i = 0; i < tested->functions.count; i++) {
        const FunctionVerdict *own = &tested->functions.items[i];
        if (!own->finding || strcmp(own->finding->signature, finding->signature) != 0)
            continue;
        for (size_t k = 0; k < base->functions.count; k++)
            if (base->functions.items[k].kind == VERDICT_OK &&
                strcmp(base->functions.items[k].name, own->name) == 0)
                return true;
    }
    return false;
}

static Attribution attribution_of(const Finding *finding, const Verdict *tested,
                                  const Verdict *base) {
    if (!base)
        return ATTRIBUTION_NONE;
    if (on_some_target(base, finding, VERDICT_OK) || breaks_function(finding, tested, base))
        return ATTRIBUTION_INTRODUCED;
    return on_some_target(base, finding, VERDICT_FINDING) ? ATTRIBUTION_PREEXISTING
                                                          : ATTRIBUTION_UNDECIDED;
}

// A bug that the tested compiler still has on another target is not fixed.
static bool is_fixed(const Finding *finding, const Verdict *tested) {
    for (size_t i = 0; i < tested->findings.count; i++)
        if (strcmp(tested->findings.items[i].signature, finding->signature) == 0)
            return false;
    return on_some_target(tested, finding, VERDICT_OK);
}

AttributedVec attribute_findings(Arena *arena, const Verdict *tested, const Verdict *base) {
    AttributedVec all = {0};
    for (Attribution wanted = 0; wanted < ATTRIBUTION_FIXED; wanted++)
        for (size_t i = 0; i < tested->findings.count; i++)
            if (attribution_of(&tested->findings.items[i], tested, base) == wanted)
                VEC_PUSH(arena, &all, (Attributed){&tested->findings.items[i], wanted});
    for (size_t i = 0; base && i < base->findings.count; i++)
        if (is_fixed(&base->findings.items[i], tested))
            VEC_PUSH(arena, &all, (Attributed){&base->findings.items[i], ATTRIBUTION_FIXED});
    return all;
}
