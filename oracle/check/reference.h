// The first witness: what the original does on each input.
#ifndef ORACLE_CHECK_REFERENCE_H
#define ORACLE_CHECK_REFERENCE_H

#include "ir/case/observation.h"

typedef struct Reference {
    const Case *test;
    InputVec inputs;                   // those of the case that have a defined, terminating run
    VEC(const Observation *) expected; // one for each of `inputs`
    const Observation *dropped;        // the first run that was left out, or NULL
    uint64_t most_steps;
    size_t instructions; // in the case's module
} Reference;

const Reference *reference_new(Arena *arena, const Case *test, uint64_t fuel);
// The same with one of its inputs alone.
const Reference *reference_narrow(Arena *arena, const Reference *reference, size_t input);

#endif
