// An input spec describes an input: its arguments, and for each object a size and a seed from which
// the bytes follow. The search edits specs, not inputs, so that an object can grow or shrink at
// either end while the bytes that it keeps stay the same.
#ifndef GEN_INPUTS_SPEC_H
#define GEN_INPUTS_SPEC_H

#include "gen/inputs/numbers.h"
#include "gen/inputs/trace.h"
#include "gen/models/models.h"

// One number or pointer at a fixed place. In a spec, all offsets count from a region's origin.
typedef struct Patch {
    int64_t offset;
    const Type *type; // of one word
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
    InitialByte undefined;      // the state of some of the elements,
    unsigned undefined_percent; // namely these
    unsigned depth;             // how many pointers lie between it and an argument
    VEC(Patch) patches;
} InputRegion;

typedef struct InputSpec {
    InputValue *arguments; // one for each of the summary's words
    VEC(InputRegion) regions;
    uint64_t choices;
    ModelBehaviour behaviour;
} InputSpec;

typedef struct InputSampler {
    Arena *arena; // of the specs
    Rng rng;
    const FunctionSummary *summary;
} InputSampler;

// spec.c
// Object N of the input is region N. The models' behaviour may follow them.
Input spec_build(Arena *arena, const FunctionSummary *summary, const InputSpec *spec);
InputSpec spec_copy(InputSampler *sampler, const InputSpec *spec);
// Keeps the patches sorted and apart; a new one replaces those that it overlaps.
void region_patch(InputSampler *sampler, InputRegion *region, Patch patch);
// The index of a new region, or of the one that is `global`, which may be NULL.
uint32_t spec_add_region(InputSampler *sampler, InputSpec *spec, const Global *global);
// Gives it other numbers.
void region_refill(InputSampler *sampler, InputRegion *region);

// draw.c
InputSpec spec_draw(InputSampler *sampler);
// Draws one or two of the parts anew.
void spec_mutate(InputSampler *sampler, InputSpec *spec);
// Makes the argument this number, or one that its attributes allow.
void spec_set_number(InputSampler *sampler, InputSpec *spec, const ArgumentScalar *scalar,
                     Number number);
// A pointer for memory to hold. `load` is what reads it.
InputValue draw_stored_pointer(InputSampler *sampler, InputSpec *spec, const Inst *load,
                               unsigned depth);

// undefined.c: poison and undef. The first two say whether the attributes allow the change.
bool spec_undefine_argument(InputSampler *sampler, InputSpec *spec, const ArgumentScalar *scalar,
                            InitialByte state);
bool spec_undefine_region(InputSampler *sampler, InputSpec *spec, size_t region, InitialByte state);
// Some arguments, lanes or memory, at random.
void spec_undefine(InputSampler *sampler, InputSpec *spec);

// environment.c: what models, other threads and the linker do.
// Whether the function can tell one environment from another.
bool has_environment(const FunctionSummary *summary);
void draw_environment(InputSampler *sampler, InputSpec *spec);
// Changes one part of it.
void vary_environment(InputSampler *sampler, InputSpec *spec);
// A new value for each free choice.
void draw_choices(InputSampler *sampler, InputSpec *spec);
// Lets the models touch less. False if they are as gentle as can be.
bool soften_models(const FunctionSummary *summary, InputSpec *spec);

// fit.c: each of these learns from a run of the spec, and says whether it changed anything.
// Gives regions the type that was loaded from them, and pointers where pointers were.
bool spec_adapt(InputSampler *sampler, InputSpec *spec, const Trace *trace);
// Grows the regions that were overrun, up to `limit` bytes each.
bool spec_grow(InputSpec *spec, const Demand *demands, uint64_t limit);
// Takes away what the run did not need, so that an added access shows. Guard pages, and cutting
// a region's start, change its alignment; they are used only if `may_move` is set.
bool spec_harden(InputSampler *sampler, InputSpec *spec, const Demand *demands, bool may_move);

#endif
