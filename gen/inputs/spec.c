// Turning specs into inputs, and the edits that all parts of the search share.
#include "gen/inputs/spec.h"

#include <string.h>

enum { FIRST_REGION_SIZE = 128 };

static void fill_region(const FunctionSummary *summary, const InputRegion *region,
                        InputObject *object) {
    const Type *type = region->element ? region->element : summary->usual_element;
    int64_t size = (int64_t)type->size;
    for (int64_t start = region->low - (region->low % size + size) % size; start < region->high;
         start += size) {
        Rng rng = rng_new(region->seed, (uint64_t)start);
        Number number = draw_number(&rng, summary, type, region->style);
        int64_t from = start < region->low ? region->low : start;
        size_t count = (size_t)((start + size < region->high ? start + size : region->high) - from);
        if (object->undefined && rng_percent(&rng, region->undefined_percent))
            memset(object->undefined + (from - region->low), (int)region->undefined, count);
        else
            memcpy(object->bytes + (from - region->low), (uint8_t *)number.words + (from - start),
                   count);
    }
}

static InputValue build_value(const InputSpec *spec, InputValue value) {
    if (value.points)
        value.bits -= (uint64_t)spec->regions.items[value.object].low;
    return value;
}

static void apply_patch(Arena *arena, const InputSpec *spec, InputObject *object, uint64_t offset,
                        const Patch *patch) {
    InputValue value = patch->value;
    size_t size = type_store_size(patch->type);
    uint64_t bits = value.points ? 0 : value.bits;
    memcpy(object->bytes + offset, &bits, size);
    if (object->undefined)
        memset(object->undefined + offset,
               value.poison  ? INITIAL_POISON
               : value.undef ? INITIAL_UNDEF
                             : INITIAL_DEFINED,
               size);
    if (value.points || value.function)
        VEC_PUSH(arena, &object->pointers, (InputPointer){offset, build_value(spec, value)});
}

static InputObject build_object(Arena *arena, const FunctionSummary *summary, const InputSpec *spec,
                                const InputRegion *region) {
    InputObject object = {.global = region->global ? region->global->value.name : NULL,
                          .protection = region->protection,
                          .ends_at_guard = region->ends_at_guard,
                          .size = (uint64_t)(region->high - region->low)};
    if (region->keeps_initializer || region->protection == MEMORY_UNMAPPED || !object.size)
        return object;
    object.bytes = arena_alloc(arena, object.size);
    if (region->undefined)
        object.undefined = arena_alloc(arena, object.size);
    fill_region(summary, region, &object);
    for (size_t i = 0; i < region->patches.count; i++) {
        const Patch *patch = &region->patches.items[i];
        if (patch->offset >= region->low &&
            patch->offset + type_store_size(patch->type) <= region->high)
            apply_patch(arena, spec, &object, (uint64_t)(patch->offset - region->low), patch);
    }
    return object;
}

Input spec_build(Arena *arena, const FunctionSummary *summary, const InputSpec *spec) {
    Input input = {
        .function = summary->function->name, .vscale = summary->vscale, .choices = spec->choices};
    for (size_t i = 0; i < summary->words.count; i++)
        VEC_PUSH(arena, &input.arguments, build_value(spec, spec->arguments[i]));
    for (size_t i = 0; i < spec->regions.count; i++)
        VEC_PUSH(arena, &input.objects,
                 build_object(arena, summary, spec, &spec->regions.items[i]));
    size_t size = sizeof spec->behaviour;
    if (memcmp(&spec->behaviour, &(ModelBehaviour){0}, size) != 0)
        VEC_PUSH(arena, &input.objects,
                 (InputObject){.global = BEHAVIOUR_GLOBAL,
                               .size = size,
                               .bytes = arena_copy(arena, &spec->behaviour, size)});
    return input;
}

InputSpec spec_copy(InputSampler *sampler, const InputSpec *spec) {
    Arena *arena = sampler->arena;
    size_t count = sampler->summary->words.count;
    InputSpec copy = {.arguments = arena_copy(arena, spec->arguments, count * sizeof(InputValue)),
                      .choices = spec->choices,
                      .behaviour = spec->behaviour};
    for (size_t i = 0; i < spec->regions.count; i++) {
        InputRegion region = spec->regions.items[i];
        region.patches.capacity = region.patches.count;
        region.patches.items =
            arena_copy(arena, region.patches.items, region.patches.count * sizeof(Patch));
        VEC_PUSH(arena, &copy.regions, region);
    }
    return copy;
}

void region_patch(InputSampler *sampler, InputRegion *region, Patch patch) {
    int64_t end = patch.offset + type_store_size(patch.type);
    for (size_t i = region->patches.count; i-- > 0;) {
        const Patch *old = &region->patches.items[i];
        if (old->offset < end && patch.offset < old->offset + type_store_size(old->type))
            VEC_REMOVE(&region->patches, i);
    }
    VEC_PUSH(sampler->arena, &region->patches, patch);
    Patch *at = &VEC_LAST(&region->patches);
    for (; at > region->patches.items && at[-1].offset > patch.offset; at--)
        at[0] = at[-1];
    *at = patch;
}

void region_refill(InputSampler *sampler, InputRegion *region) {
    static const NumberStyle styles[] = {NUMBERS_TAME,   NUMBERS_TINY,  NUMBERS_VARIED,
                                         NUMBERS_VARIED, NUMBERS_MIXED, NUMBERS_MIXED};
    region->style = RNG_PICK(&sampler->rng, styles);
    region->seed = rng_next(&sampler->rng);
    region->keeps_initializer = false;
}

uint32_t spec_add_region(InputSampler *sampler, InputSpec *spec, const Global *global) {
    for (size_t i = 0; global && i < spec->regions.count; i++)
        if (spec->regions.items[i].global == global)
            return (uint32_t)i;
    InputRegion region = {.global = global,
                          .high = global ? (int64_t)global->memory_type->size : FIRST_REGION_SIZE};
    region_refill(sampler, &region);
    VEC_PUSH(sampler->arena, &spec->regions, region);
    return (uint32_t)spec->regions.count - 1;
}
