// A recipe for an input. Its memory is described and not spelled out, so that a region can grow
// or shrink at either end while the bytes that it keeps stay the same.
#ifndef GEN_INPUTS_SKETCH_H
#define GEN_INPUTS_SKETCH_H

#include "gen/inputs/survey.h"
#include "gen/inputs/trace.h"

// One number or pointer at a fixed place. In a sketch, all offsets count from a region's origin.
typedef struct Patch {
    int64_t offset;
    const Type *type;
    InputValue value;
} Patch;

typedef struct Region {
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
} Region;

typedef struct Sketch {
    InputValue *arguments;
    VEC(Region) regions;
} Sketch;

typedef struct Sketcher {
    Arena *arena; // of the sketches
    Rng rng;
    const Survey *survey;
} Sketcher;

// Object N of the input is region N.
Input sketch_build(Arena *arena, const Survey *survey, const Sketch *sketch);
Sketch sketch_copy(Sketcher *sketcher, const Sketch *sketch);

Sketch sketch_draw(Sketcher *sketcher);
// Draws one or two of the parts anew.
void sketch_mutate(Sketcher *sketcher, Sketch *sketch);
// Keeps the patches sorted and apart; a new one replaces those that it overlaps.
void region_patch(Sketcher *sketcher, Region *region, Patch patch);

// Each of these three learns from a run of the sketch, and says whether it changed anything.
// Gives regions the type that was loaded from them, and pointers where pointers were.
bool sketch_adapt(Sketcher *sketcher, Sketch *sketch, const Trace *trace);
// Grows the regions that were overrun, up to `limit` bytes each.
bool sketch_grow(Sketch *sketch, const Demand *demands, uint64_t limit);
// Takes away what the run did not need, so that an added access shows. Guard pages, and cutting
// a region's start, change its alignment; they are used only if `may_move` is set.
bool sketch_harden(Sketcher *sketcher, Sketch *sketch, const Demand *demands, bool may_move);

#endif
