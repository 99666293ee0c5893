// "Did my patch break this?": one program's findings, held against a base compiler's verdict.
#ifndef HARNESS_ATTRIBUTION_H
#define HARNESS_ATTRIBUTION_H

#include "oracle/verdict.h"

typedef enum Attribution {
    ATTRIBUTION_NONE,        // there is no base
    ATTRIBUTION_INTRODUCED,  // the tested compiler fails where the base passes
    ATTRIBUTION_PREEXISTING, // both fail
    ATTRIBUTION_UNDECIDED,   // the tested compiler fails, and the base gave no verdict
    ATTRIBUTION_FIXED,       // the base fails where the tested compiler passes
    ATTRIBUTION_COUNT,
} Attribution;

// NULL for ATTRIBUTION_NONE.
const char *attribution_name(Attribution attribution);

typedef struct Attributed {
    const Finding *finding; // the base's if it is fixed
    Attribution attribution;
} Attributed;

typedef VEC(Attributed) AttributedVec;

// In the order of Attribution. `base` may be NULL.
AttributedVec attribute_findings(Arena *arena, const Verdict *tested, const Verdict *base);

#endif
