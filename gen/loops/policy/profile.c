// The table of profiles, and how features are drawn from one.
#include "gen/loops/policy/profile.h"

#include "gen/loops/policy/distribution.h"

#include <string.h>

enum { OFTEN_PERCENT = 50, MOSTLY_PERCENT = 95, RARELY_DIVISOR = 6 };

#define ORDERED (WITH(VOLATILE) | WITH(ATOMICS))
#define ANY_CALL (WITH(CALLS) | WITH(HELPERS))
#define ASSIGNMENTS (WITH(STORES) | WITH(UPDATES))
#define WRITES (ASSIGNMENTS | WITH(BLOCK_COPIES))
#define BARRIERS (ORDERED | ANY_CALL | WITH(BLOCK_COPIES))
#define GUARDS (WITH(DEAD_GUARDS) | WITH(VALID_GUARDS))
#define JUMPS \
    (WITH(EXITS) | WITH(CONTINUES) | WITH(SWITCHES) | WITH(STATE_MACHINES) | WITH(IRREDUCIBLE))
#define BULK                                                                           \
    (WITH(MANY_INVARIANTS) | WITH(MANY_VARIABLES) | WITH(COLD_ARMS) | WITH(UNROLLED) | \
     WITH(CHAINS) | WITH(TALLIES))
#define INDUCTION (WITH(FREE_COUNTERS) | WITH(SEVERAL_COUNTERS) | WITH(COUNTER_RESULTS))
#define KNOWN_VALUES (WITH(LATE_VALUES) | WITH(FIXED_ARGUMENTS))
// What crowds a plain loop, and would make a comparison of costs say little.
#define NOISE                                                                                \
    (GUARDS | JUMPS | ORDERED | WITH(ODD_WIDTHS) | WITH(WEIGHTS) | WITH(NESTS) | INDUCTION | \
     KNOWN_VALUES | WITH(ARRAYS) | WITH(ENDLESS_LOOPS) | WITH(GLOBAL_COUNTERS) |             \
     WITH(PARTIAL_RESULTS) | WITH(SHIFT_REGISTERS))

static const Profile profiles[] = {
    {"mixed", "every feature at its usual rate", .share = 10},
    {"memory", "loads and stores of every kind of object", .share = 6, .always = WITH(LOADS),
     .often = WITH(STORES) | WITH(GLOBALS) | WITH(LOCALS) | WITH(CONSTANTS) | WITH(STRUCTS),
     .rarely = ANY_CALL | BULK},
    {"promotion", "cells that are updated in a loop, often under a guard", .share = 12,
     .always = WITH(UPDATES),
     .often = WITH(DEAD_GUARDS) | WITH(LOCALS) | WITH(EXITS) | WITH(TYPE_TAGS),
     .rarely = BARRIERS | BULK},
    {"tallies", "many cells that are promoted in one loop", .share = 7, .always = WITH(TALLIES),
     .often = WITH(LIVE_OUTS) | WITH(TYPE_TAGS) | WITH(TINY_BODIES),
     .rarely = BARRIERS | BULK | WITH(OVERLAP)},
    {"aliasing", "several names and types for the same bytes", .share = 9,
     .always = WITH(LOADS) | WITH(STORES) | WITH(OVERLAP),
     .often = WITH(ARGUMENTS) | WITH(UPDATES) | WITH(PUNNING) | WITH(POINTER_CHOICE) |
              WITH(POINTER_SLOTS) | WITH(LOCALS) | WITH(OVERLAYS) | WITH(STRUCTS) |
              WITH(TYPE_TAGS) | WITH(INDEXING),
     .rarely = BARRIERS | BULK},
    {"overlays", "accesses of several widths to the same few bytes", .share = 5,
     .always = WITH(CONFLICTS) | WITH(OVERLAYS), .often = WITH(LOCALS) | WITH(GLOBALS),
     .rarely = BARRIERS | BULK | JUMPS},
    {"conflicts", "loops of two or three operations on one cell", .share = 18,
     .always = WITH(CONFLICTS) | WITH(CALLS) | WITH(STOPS) | WITH(EXITS) | WITH(ESCAPES),
     .often = GUARDS | WITH(BRANCHES) | WITH(LOCALS) | WITH(GLOBALS) | WITH(HEAP) |
              WITH(TYPE_TAGS) | WITH(ATTRIBUTES),
     .rarely = BULK | ORDERED | WITH(FLOATS)},
    {"atomics", "such loops with volatile and atomic accesses, and waits for a thread", .share = 6,
     .always = WITH(CONFLICTS) | ORDERED | WITH(INTERRUPTIONS), .often = WITH(GLOBALS),
     .rarely = BULK | ANY_CALL | WITH(FLOATS) | WITH(LOCALS)},
    {"aliases", "such loops with a second name for the cell", .share = 4,
     .always = WITH(CONFLICTS) | WITH(ALIASES),
     .often = WITH(LOCALS) | WITH(CALLS) | WITH(DEAD_GUARDS) | WITH(BLOCK_COPIES),
     .rarely = BULK | ORDERED | WITH(FLOATS) | WITH(STOPS)},
    {"cold-uses", "such loops whose cold blocks use what was read before them", .share = 2,
     .always = WITH(CONFLICTS) | WITH(WEIGHTS) | WITH(CALLS),
     .often = WITH(GLOBALS) | WITH(FROZEN_POISON),
     .rarely = BULK | ORDERED | WITH(FLOATS) | WITH(STOPS)},
    {"hazards", "such loops with an invalid load after an exit, a call or a continue", .share = 3,
     .always = WITH(CONFLICTS) | WITH(HAZARDS) | WITH(VALID_GUARDS) | WITH(ARGUMENTS) | WITH(CALLS),
     .often = WITH(ATTRIBUTES),
     .rarely = BULK | ORDERED | WITH(FLOATS) | WITH(STOPS) | WITH(LOCALS)},
    {"stops", "such loops with a division after a trap, a volatile store or an endless loop",
     .share = 5,
     .always = WITH(CONFLICTS) | WITH(HAZARDS) | WITH(CALLS) | WITH(STOPS) | WITH(SPINS),
     .often = WITH(ENDLESS_LOOPS) | WITH(VOLATILE) | WITH(INTERRUPTIONS),
     .rarely = BULK | WITH(ATOMICS) | WITH(FLOATS) | WITH(LOCALS)},
    {"markers", "cells that are said not to change", .share = 2,
     .always = WITH(CONFLICTS) | WITH(INVARIANT_MARKERS) | WITH(LOCALS) | WITH(DEAD_GUARDS),
     .rarely = BARRIERS | BULK},
    {"aggregates", "whole-struct copies, beside accesses to their fields", .share = 14,
     .always = WITH(STRUCT_COPIES) | WITH(NESTS) | WITH(TINY_BODIES),
     .often = WITH(STRUCTS) | WITH(GLOBALS) | WITH(TYPE_TAGS) | WITH(FLAGS),
     .rarely = BARRIERS | BULK | JUMPS | GUARDS | INDUCTION},
    {"variants", "conditions that choose a field, of structs that begin alike", .share = 10,
     .always =
         WITH(CHOICES) | WITH(COMMON_STARTS) | WITH(TYPE_TAGS) | WITH(ARGUMENTS) | WITH(OVERLAP),
     .often = WITH(TINY_BODIES),
     .rarely = BARRIERS | BULK | JUMPS | WITH(UNIONS) | WITH(CONSTANTS) | WITH(VALID_GUARDS)},
    {"pieces", "neighbouring elements and fields that could be accessed as one", .share = 6,
     .always = WITH(PIECES) | WITH(NARROW) | WITH(ARGUMENTS),
     .often = WITH(TINY_BODIES) | WITH(OVERLAP) | WITH(INDEXING),
     .rarely = BARRIERS | BULK | GUARDS | JUMPS | WITH(FLOATS) | WITH(NESTS)},
    {"type-tags", "typed accesses, and mistyped ones that never run", .share = 24,
     .always = WITH(TYPE_TAGS) | WITH(UPDATES) | WITH(INDEXING) | WITH(DEAD_GUARDS) | WITH(LOCALS),
     .often = WITH(TINY_BODIES),
     .rarely = BARRIERS | BULK | JUMPS | WITH(PUNNING) | WITH(ARGUMENTS) | WITH(GLOBALS) |
               WITH(CONSTANTS) | WITH(VALID_GUARDS)},
    {"heap", "stores to heap memory, which in C may change its type", .share = 6,
     .always = WITH(HEAP) | WITH(RETYPING) | WITH(STORES) | WITH(INDEXING) | WITH(TYPE_TAGS),
     .often = WITH(TINY_BODIES),
     .rarely = BARRIERS | BULK | JUMPS | GUARDS | WITH(ARGUMENTS) | WITH(GLOBALS) | WITH(LOCALS) |
               WITH(LOADS) | WITH(UPDATES) | WITH(STRUCTS)},
    {"guards", "invalid operations behind guards that stay false", .share = 12, .always = GUARDS,
     .often = WITH(DIVISION) | WITH(LOADS) | WITH(CONSTANTS) | WITH(ARGUMENTS) | WITH(REDUNDANCY) |
              WITH(ATTRIBUTES) | WITH(VALUE_ATTRIBUTES),
     .rarely = ORDERED | BULK},
    {"calls", "calls with every combination of attributes, in and before loops", .share = 9,
     .always = WITH(CALLS),
     .often =
         WITH(VALID_GUARDS) | WITH(LOCALS) | WITH(EARLY_VALUES) | WITH(GLOBALS) | WITH(ARGUMENTS),
     .rarely = ORDERED | BULK | WITH(UPDATES)},
    {"exceptions", "calls that unwind or never return, and handlers", .share = 6,
     .always = WITH(CALLS) | WITH(STOPS),
     .often = WITH(EXCEPTIONS) | WITH(NORETURN) | WITH(UPDATES) | WITH(DIVISION) | WITH(LIVE_OUTS) |
              WITH(TINY_BODIES),
     .rarely = ORDERED | BULK},
    {"ordering", "volatile and atomic accesses and fences among plain ones", .share = 3,
     .always = WITH(LOADS), .often = ORDERED, .rarely = BULK},
    {"control", "irreducible cycles, switches and several latches", .share = 17,
     .always = WITH(IRREDUCIBLE), .often = GUARDS | WITH(DIVISION) | WITH(LOADS) | WITH(ARGUMENTS),
     .rarely = ORDERED | ANY_CALL | BULK | WRITES},
    {"branches", "arms that do nearly the same, and state machines", .share = 7,
     .always = WITH(SIMILAR_ARMS),
     .often = WITH(STATE_MACHINES) | WITH(STORES) | WITH(LOADS) | WITH(VALUE_ATTRIBUTES) |
              WITH(TYPE_TAGS) | WITH(TINY_BODIES),
     .rarely = BULK},
    {"exits", "several exits, with values that live past them", .share = 7,
     .always = WITH(EXITS) | WITH(LIVE_OUTS), .often = WITH(ONE_INPUT_PHIS) | WITH(NESTS),
     .rarely = BARRIERS | BULK},
    {"nests", "deep nests with invariants at every level", .share = 6,
     .always = WITH(NESTS) | WITH(LIVE_OUTS), .often = WITH(ONE_INPUT_PHIS) | WITH(EXITS),
     .rarely = BARRIERS | BULK},
    {"induction", "counters with any start, step and exit test", .share = 26,
     .always = WITH(FREE_COUNTERS) | WITH(FLAGS),
     .often = INDUCTION | WITH(TINY_BODIES) | WITH(LATE_VALUES),
     .rarely = BARRIERS | BULK | GUARDS | WITH(IRREDUCIBLE) | WITH(FLOATS)},
    {"searches", "loops whose trips no compiler can count, and uses of their results", .share = 10,
     .always = INDUCTION | WITH(SEARCHES) | WITH(FLAGS), .often = KNOWN_VALUES | WITH(TINY_BODIES),
     .rarely = BARRIERS | BULK | GUARDS | JUMPS | WITH(FLOATS)},
    {"bit-serial", "shift registers, as in CRCs and bit reversals", .share = 3,
     .always = WITH(SHIFT_REGISTERS) | WITH(LOADS), .often = WITH(TINY_BODIES),
     .rarely = BARRIERS | BULK | GUARDS | JUMPS | WITH(FLOATS) | WITH(NESTS)},
    {"arrays", "sweeps of arrays, for vectorizers and loop transformations", .share = 26,
     .always = WITH(ARRAYS) | WITH(FLAGS),
     .often = WITH(TINY_BODIES) | WITH(TYPE_TAGS) | WITH(PARTIAL_RESULTS),
     .rarely = BARRIERS | BULK | WITH(IRREDUCIBLE) | WITH(ODD_WIDTHS)},
    {"known-values", "visible callers, static globals and constants that show late", .share = 8,
     .always = KNOWN_VALUES,
     .often = INDUCTION | WITH(GLOBAL_COUNTERS) | WITH(GLOBALS) | WITH(NARROW) | WITH(FLAGS),
     .rarely = ORDERED | BULK | WITH(ARGUMENTS)},
    {"endless", "loops without an exit", .share = 12,
     .always = WITH(ENDLESS_LOOPS) | WITH(FREE_COUNTERS) | WITH(LABELS),
     .often = WITH(TINY_BODIES) | WITH(SEARCHES), .rarely = BARRIERS | BULK | ASSIGNMENTS},
    {"arithmetic", "integers of every width, at their limits", .share = 5,
     .always = WITH(FLAGS) | WITH(REASSOCIATION),
     .often = WITH(NARROW) | WITH(ODD_WIDTHS) | WITH(DIVISION) | WITH(SHIFTS) | WITH(INTRINSICS) |
              WITH(REDUNDANCY) | WITH(BRANCHES) | WITH(BIG_CONSTANTS),
     .rarely = ORDERED | ANY_CALL | WRITES},
    {"regrouping", "invariants that meet after reassociation, near where they wrap", .share = 8,
     .always = WITH(FLAGS) | WITH(REASSOCIATION),
     .rarely = BARRIERS | ASSIGNMENTS | BULK | JUMPS | GUARDS | INDUCTION | WITH(NESTS) |
               WITH(BRANCHES) | WITH(LIVE_OUTS) | WITH(EARLY_VALUES) | WITH(TINY_BODIES)},
    {"floats", "floating-point arithmetic, comparisons and conversions", .share = 3,
     .always = WITH(FLOATS),
     .often = WITH(SELECTS) | WITH(BIG_CONSTANTS) | WITH(DIVISION) | WITH(REASSOCIATION)},
    {"selects", "comparisons whose flags stay live across other work", .share = 20,
     .always = WITH(SELECTS) | WITH(SHARED_CONDITIONS) | WITH(SIBLINGS) | WITH(FLOATS) |
               WITH(FEW_CONSTANTS),
     .often = WITH(CALLS) | WITH(TINY_BODIES),
     .rarely = NOISE | WRITES | BULK | WITH(STOPS) | WITH(HELPERS) | WITH(LOADS)},
    {"weights", "skewed branch weights, with values that only cold blocks use", .share = 8,
     .always = WITH(WEIGHTS) | WITH(EARLY_VALUES) | WITH(BRANCHES),
     .often = ANY_CALL | WITH(TINY_BODIES) | WITH(LOADS) | WITH(GLOBALS),
     .rarely = BULK | WITH(STOPS)},
    {"pressure", "more live values than registers", .share = 4, .always = WITH(MANY_VARIABLES),
     .often = WITH(MANY_INVARIANTS) | WITH(BIG_CONSTANTS) | WITH(CONSTANTS) | ANY_CALL |
              WITH(SHARED_CONDITIONS),
     .rarely = JUMPS},
    {"invariants", "more invariants than registers", .share = 3, .always = WITH(MANY_INVARIANTS),
     .often = WITH(BIG_CONSTANTS) | WITH(LONG_LOOPS) | WITH(CONSTANTS), .rarely = NOISE},
    {"cold-arms", "wide switches whose arms each have their own invariant", .share = 1,
     .always = WITH(COLD_ARMS), .often = WITH(SHORT_LOOPS) | ANY_CALL, .rarely = NOISE},
    {"short-loops", "loops that end before hoisting pays", .share = 1,
     .always = WITH(SHORT_LOOPS) | WITH(BRANCHES),
     .often = WITH(MANY_INVARIANTS) | WITH(BIG_CONSTANTS), .rarely = NOISE},
    {"chains", "long dependent chains next to constants", .share = 1,
     .always = WITH(CHAINS) | WITH(BIG_CONSTANTS) | WITH(LONG_LOOPS),
     .often = WITH(FLOATS) | WITH(BRANCHES), .rarely = NOISE | ANY_CALL},
    {"unrolled", "unrolled bodies that read many invariant elements", .share = 1,
     .always = WITH(UNROLLED) | WITH(LOADS) | WITH(GLOBALS),
     .often = WITH(STORES) | WITH(LONG_LOOPS) | WITH(CONSTANTS), .rarely = NOISE | ANY_CALL},
};

static const unsigned usual_percent[FEATURE_COUNT] = {
#define FEATURE(id, percent) percent,
#include "gen/loops/policy/features.def"
#undef FEATURE
};

const Profile *profile_at(size_t index) {
    return index < COUNT_OF(profiles) ? &profiles[index] : NULL;
}

const Profile *profile_by_name(const char *name) {
    for (size_t i = 0; i < COUNT_OF(profiles); i++)
        if (strcmp(profiles[i].name, name) == 0)
            return &profiles[i];
    return NULL;
}

const char *profile_name(const Profile *profile) {
    return profile->name;
}

const char *profile_description(const Profile *profile) {
    return profile->description;
}

const Profile *profile_draw(Rng *rng) {
    unsigned shares[COUNT_OF(profiles)];
    for (size_t i = 0; i < COUNT_OF(profiles); i++)
        shares[i] = profiles[i].share;
    return &profiles[rng_weighted(rng, shares, COUNT_OF(shares))];
}

Features profile_draw_features(const Profile *profile, Rng *rng) {
    Features features = profile->always;
    // One draw for them all, so that a bug which needs several at once is not starved.
    unsigned often =
        distribution_happens(rng, P_PROGRAM_IS_TYPICAL) ? MOSTLY_PERCENT : OFTEN_PERCENT;
    for (unsigned i = 0; i < FEATURE_COUNT; i++) {
        Features feature = (Features)1 << i;
        unsigned percent = profile->often & feature    ? often
                           : profile->rarely & feature ? usual_percent[i] / RARELY_DIVISOR
                                                       : usual_percent[i];
        if (rng_percent(rng, percent))
            features |= feature;
    }
    return features;
}

Features profile_thin_features(const Profile *profile, Features features, bool is_focused,
                               Rng *rng) {
    Features kept = profile->always | (is_focused ? profile->often : 0);
    DistributionId keeps = is_focused ? P_FOCUSED_NEST_KEEPS_FEATURE : P_NEST_KEEPS_FEATURE;
    for (unsigned i = 0; i < FEATURE_COUNT; i++) {
        Features feature = (Features)1 << i;
        if (features & feature & ~kept && !distribution_happens(rng, keeps))
            features &= ~feature;
    }
    return features;
}
