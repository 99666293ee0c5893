// The mutator: new cases from a user's own tests. gen/mutate/corpus.h reads a folder of them.
#ifndef GEN_MUTATE_MUTATE_H
#define GEN_MUTATE_MUTATE_H

#include "ir/case/case.h"
#include "support/rng.h"

// Whether it has an entry that reaches nothing unsupported.
bool case_is_mutable(const Case *seed);

// One function of a mutable seed, with what it calls, after a few random changes. The result has
// models and at least one input, needs at most SYNTHESIS_FUEL, and depends only on `rng` and
// `seed`. NULL if no input gave a defined run; `*skip_reason` then says why.
Case *mutate_case(Arena *arena, Rng *rng, const Case *seed, const char **skip_reason);

#endif
