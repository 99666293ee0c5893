// An input spec describes an input: its arguments, and for each object a size and a seed from which
// the bytes follow. The search edits specs, not inputs, so that an object can grow or shrink at
// either end while the bytes that it keeps stay the same.
#ifndef GEN_INPUTS_SPEC_H
#define GEN_INPUTS_SPEC_H

#include "gen/inputs/summary.h"
#include "gen/inputs/trace.h"

// One number or pointer at a fixed place. In a spec, all offsets count from a region's origin.
typedef struct Patch {
    int64_t offset;
    const Type *type;
    InputValue value;
} Patch;

typedef struct InputRegion {
    const Global *global; // NULL unless the region is one
    bool keeps_initializer;
    int64_t low, high;
    Protection protection;
    bool ends_at_guard;
    const Type *element; // what it is filled with; NULL until a load shows that
    NumberStyle style;
    uint64_t seed;
    unsigned depth; // how many pointers lie between it and an argument
    VEC(Patch) patches;
} InputRegion;

typedef struct InputSpec {
    InputValue *arguments;
    VEC(InputRegion) regions;
} InputSpec;

typedef struct InputSampler {
    Arena *arena; // of the specs
    Rng rng;
    const FunctionSummary *summary;
} InputSampler;

// Object N of the input is region N.
Input spec_build(Arena *arena, const FunctionSummary *summary, const InputSpec *spec);
InputSpec spec_copy(InputSampler *sampler, const InputSpec *spec);

InputSpec spec_draw(InputSampler *sampler);
// Draws one or two of the parts anew.
void spec_mutate(InputSampler *sampler, InputSpec *spec);
// Keeps the patches sorted and apart; a new one replaces those that it overlaps.
void region_patch(InputSampler *sampler, InputRegion *region, Patch patch);

// Each of these three learns from a run of the spec, and says whether it changed anything.
// Gives regions the type that was loaded from them, and pointers where pointers were.
bool spec_adapt(InputSampler *sampler, InputSpec *spec, const Trace *trace);
// Grows the regions that were overrun, up to `limit` bytes each.
bool spec_grow(InputSpec *spec, const Demand *demands, uint64_t limit);
// Takes away what the run did not need, so that an added access shows. Guard pages, and cutting
// a region's start, change its alignment; they are used only if `may_move` is set.
bool spec_harden(InputSampler *sampler, InputSpec *spec, const Demand *demands, bool may_move);

#endif
