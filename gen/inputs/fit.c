// Fits a spec's regions to what a run demands of them.
#include "gen/inputs/spec.h"

// How far beyond its ends hardening extends a region, so that an address is in bounds.
enum { REGION_REACH = 4 << 10 };

bool spec_grow(InputSpec *spec, const Demand *demands, uint64_t limit) {
    int64_t most = (int64_t)limit;
    bool changed = false;
    for (size_t i = 0; i < spec->regions.count; i++) {
        InputRegion *region = &spec->regions.items[i];
        const Demand *demand = &demands[i];
        int64_t size = region->high - region->low;
        if (region->global || !demand->spanned || (demand->low >= 0 && demand->high <= size) ||
            demand->low < -most || demand->high > most)
            continue;
        // Doubling keeps the number of runs logarithmic.
        int64_t before = demand->low < 0 ? size - demand->low : 0;
        region->low = (region->low - before) & -(int64_t)INPUT_OBJECT_ALIGN;
        region->high += demand->high > size ? demand->high : 0;
        changed = true;
    }
    return changed;
}

// Every pointer into a region stays inside it, or just past it.
static void cover(InputSpec *spec, const InputValue *pointer) {
    InputRegion *region = pointer->points ? &spec->regions.items[pointer->object] : NULL;
    int64_t offset = (int64_t)pointer->bits;
    if (region && offset < region->low)
        region->low = offset & -(int64_t)INPUT_OBJECT_ALIGN;
    if (region && offset > region->high)
        region->high = offset;
}

static void cover_pointers(InputSpec *spec, size_t argument_count) {
    for (size_t i = 0; i < argument_count; i++)
        cover(spec, &spec->arguments[i]);
    for (size_t i = 0; i < spec->regions.count; i++)
        for (size_t j = 0; j < spec->regions.items[i].patches.count; j++)
            cover(spec, &spec->regions.items[i].patches.items[j].value);
}

static void harden_region(Rng *rng, InputRegion *region, const Demand *demand, bool may_move) {
    if (!demand->read && !demand->written && rng_percent(rng, 60))
        region->protection = MEMORY_UNMAPPED;
    else if (!demand->written && rng_percent(rng, 75))
        region->protection = MEMORY_READ_ONLY;
    // An untouched region that stays whole lets an added access show in its contents.
    if (!demand->spanned && rng_percent(rng, 40))
        return;
    // An inbounds address that is never used may lie anywhere, and the run is still defined.
    if (demand->low < -REGION_REACH || demand->high > region->high - region->low + REGION_REACH)
        return;
    int64_t start = region->low;
    region->low = demand->spanned ? start + demand->low : 0;
    region->high = demand->spanned ? start + demand->high : 0;
    if (may_move)
        region->ends_at_guard = region->protection != MEMORY_UNMAPPED && rng_percent(rng, 70);
    else
        region->low &= -(int64_t)INPUT_OBJECT_ALIGN;
}

bool spec_harden(InputSampler *sampler, InputSpec *spec, const Demand *demands, bool may_move) {
    bool changed = false;
    for (size_t i = 0; i < spec->regions.count; i++) {
        if (spec->regions.items[i].global)
            continue;
        harden_region(&sampler->rng, &spec->regions.items[i], &demands[i], may_move);
        changed = true;
    }
    cover_pointers(spec, sampler->summary->function->param_count);
    return changed;
}
