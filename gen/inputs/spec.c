// Drawing specs, varying them, and turning them into inputs.
#include "gen/inputs/spec.h"

#include "gen/models/models.h"
#include "support/bits.h"

enum { FIRST_REGION_SIZE = 128, REGION_LIMIT = 24, SET_GLOBAL_LIMIT = 8, PATCH_LIMIT = 512 };

static void fill_region(const FunctionSummary *summary, const InputRegion *region, uint8_t *bytes) {
    const Type *type = region->element ? region->element : type_int(32);
    int64_t size = (int64_t)type->size;
    for (int64_t start = region->low & -size; start < region->high; start += size) {
        Rng rng = rng_new(region->seed, (uint64_t)start);
        uint64_t bits = draw_number(&rng, summary, type, region->style);
        for (int64_t at = start; at < start + size; at++, bits >>= 8)
            if (at >= region->low && at < region->high)
                bytes[at - region->low] = (uint8_t)bits;
    }
}

static InputValue build_value(const InputSpec *spec, InputValue value) {
    if (value.points)
        value.bits -= (uint64_t)spec->regions.items[value.object].low;
    return value;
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
    fill_region(summary, region, object.bytes);
    for (size_t i = 0; i < region->patches.count; i++) {
        const Patch *patch = &region->patches.items[i];
        int64_t size = type_store_size(patch->type);
        if (patch->offset < region->low || patch->offset + size > region->high)
            continue;
        uint64_t offset = (uint64_t)(patch->offset - region->low);
        uint64_t bits = patch->value.points ? 0 : patch->value.bits;
        memcpy(object.bytes + offset, &bits, (size_t)size);
        if (patch->value.points)
            VEC_PUSH(arena, &object.pointers,
                     (InputPointer){offset, build_value(spec, patch->value)});
    }
    return object;
}

Input spec_build(Arena *arena, const FunctionSummary *summary, const InputSpec *spec) {
    Input input = {.function = summary->function->name};
    for (size_t i = 0; i < summary->function->param_count; i++)
        VEC_PUSH(arena, &input.arguments, build_value(spec, spec->arguments[i]));
    for (size_t i = 0; i < spec->regions.count; i++)
        VEC_PUSH(arena, &input.objects,
                 build_object(arena, summary, spec, &spec->regions.items[i]));
    return input;
}

InputSpec spec_copy(InputSampler *sampler, const InputSpec *spec) {
    Arena *arena = sampler->arena;
    size_t count = sampler->summary->function->param_count;
    InputSpec copy = {.arguments = arena_copy(arena, spec->arguments, count * sizeof(InputValue))};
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

static void refill(InputSampler *sampler, InputRegion *region) {
    static const NumberStyle styles[] = {NUMBERS_TAME,   NUMBERS_TINY,  NUMBERS_VARIED,
                                         NUMBERS_VARIED, NUMBERS_MIXED, NUMBERS_MIXED};
    region->style = RNG_PICK(&sampler->rng, styles);
    region->seed = rng_next(&sampler->rng);
    region->keeps_initializer = false;
}

static uint32_t add_region(InputSampler *sampler, InputSpec *spec, const Global *global) {
    for (size_t i = 0; global && i < spec->regions.count; i++)
        if (spec->regions.items[i].global == global)
            return (uint32_t)i;
    InputRegion region = {.global = global,
                          .high = global ? (int64_t)global->memory_type->size : FIRST_REGION_SIZE};
    refill(sampler, &region);
    VEC_PUSH(sampler->arena, &spec->regions, region);
    return (uint32_t)spec->regions.count - 1;
}

static const Global *draw_global(InputSampler *sampler) {
    const FunctionSummary *summary = sampler->summary;
    return summary->globals.items[rng_below(&sampler->rng, summary->globals.count)];
}

// A pointer at or near another, or into a global. Returns false if there is neither.
static bool draw_alias(InputSampler *sampler, InputSpec *spec, InputValue *pointer) {
    static const int distances[] = {0, 0, 0, 0, 0, 0, 4, 4, 8, 8, 16, -4, -8, 12, 24, 1, 2};
    Rng *rng = &sampler->rng;
    size_t count = sampler->summary->function->param_count, start = rng_below(rng, count + 1);
    bool found = false;
    for (size_t i = 0; i < count && !found; i++) {
        const InputValue *other = &spec->arguments[(start + i) % count];
        found = other != pointer && other->points;
        if (found)
            *pointer = *other;
    }
    if (sampler->summary->globals.count && (!found || rng_percent(rng, 50))) {
        *pointer =
            (InputValue){.points = true, .object = add_region(sampler, spec, draw_global(sampler))};
        found = true;
    }
    if (!found)
        return false;
    const InputRegion *region = &spec->regions.items[pointer->object];
    int64_t moved = (int64_t)pointer->bits + RNG_PICK(rng, distances);
    if (!region->global || (moved >= 0 && moved < region->high))
        pointer->bits = (uint64_t)moved;
    return true;
}

static void draw_pointer(InputSampler *sampler, InputSpec *spec, InputValue *pointer,
                         unsigned null_percent, unsigned alias_percent) {
    Rng *rng = &sampler->rng;
    *pointer = (InputValue){0};
    if (rng_percent(rng, null_percent))
        return;
    bool crowded = spec->regions.count >= REGION_LIMIT + sampler->summary->function->param_count;
    if ((crowded || rng_percent(rng, alias_percent)) && draw_alias(sampler, spec, pointer))
        return;
    if (!crowded)
        *pointer = (InputValue){
            .points = true, .object = add_region(sampler, spec, NULL), .bits = rng_percent(rng, 3)};
}

static void draw_argument(InputSampler *sampler, InputSpec *spec, size_t index, NumberStyle style,
                          unsigned alias_percent) {
    const Function *function = sampler->summary->function;
    const Param *param = &function->params[index];
    Rng *rng = &sampler->rng;
    size_t other = rng_below(rng, function->param_count);
    if (param->value.type == type_ptr())
        draw_pointer(sampler, spec, &spec->arguments[index],
                     param_has(param, ATTR_NONNULL) || param->attributes.dereferenceable ||
                             style == NUMBERS_TAME
                         ? 0
                         : 10,
                     param_has(param, ATTR_NOALIAS) ? alias_percent / 3 : alias_percent);
    else if (function->params[other].value.type == param->value.type && rng_percent(rng, 10))
        spec->arguments[index] = spec->arguments[other];
    else
        spec->arguments[index].bits = draw_number(rng, sampler->summary, param->value.type, style);
}

static void draw_countdown(InputSampler *sampler, InputSpec *spec) {
    static const uint64_t counts[] = {1, 1, 2, 3, 5};
    uint32_t index = add_region(sampler, spec, sampler->summary->countdown);
    region_patch(sampler, &spec->regions.items[index],
                 (Patch){.type = type_int(32), .value.bits = RNG_PICK(&sampler->rng, counts)});
}

static void draw_redirect(InputSampler *sampler, InputSpec *spec) {
    uint32_t index = add_region(sampler, spec, sampler->summary->redirect);
    Patch patch = {.offset = MODEL_REDIRECT_OFFSET, .type = type_ptr()};
    draw_pointer(sampler, spec, &patch.value, 50, 20);
    region_patch(sampler, &spec->regions.items[index], patch);
}

InputSpec spec_draw(InputSampler *sampler) {
    static const unsigned alias_percents[] = {0, 0, 40, 90};
    const FunctionSummary *summary = sampler->summary;
    Rng *rng = &sampler->rng;
    InputSpec spec = {.arguments =
                          NEW_ARRAY(sampler->arena, InputValue, summary->function->param_count)};
    unsigned alias_percent = RNG_PICK(rng, alias_percents),
             wild_percent = 40 * (unsigned)rng_below(rng, 3);
    for (size_t i = 0; i < summary->function->param_count; i++)
        draw_argument(sampler, &spec, i,
                      rng_percent(rng, wild_percent) ? NUMBERS_MIXED : NUMBERS_TAME, alias_percent);
    bool all_globals = summary->globals.count <= SET_GLOBAL_LIMIT;
    unsigned keep_percent = 50 * (unsigned)rng_below(rng, 3);
    for (size_t i = 0; i < summary->globals.count && i < SET_GLOBAL_LIMIT; i++) {
        const Global *global = all_globals ? summary->globals.items[i] : draw_global(sampler);
        uint32_t index = add_region(sampler, &spec, global);
        spec.regions.items[index].keeps_initializer = rng_percent(rng, keep_percent);
    }
    if (summary->countdown && rng_percent(rng, 25))
        draw_countdown(sampler, &spec);
    if (summary->redirect)
        draw_redirect(sampler, &spec);
    return spec;
}

void spec_mutate(InputSampler *sampler, InputSpec *spec) {
    Rng *rng = &sampler->rng;
    size_t param_count = sampler->summary->function->param_count;
    for (uint64_t changes = 1 + rng_below(rng, 2); changes > 0; changes--) {
        if (sampler->summary->countdown && rng_percent(rng, 15))
            draw_countdown(sampler, spec);
        else if (spec->regions.count && (!param_count || rng_percent(rng, 15)))
            refill(sampler, &spec->regions.items[rng_below(rng, spec->regions.count)]);
        else if (param_count)
            draw_argument(sampler, spec, rng_below(rng, param_count), NUMBERS_MIXED, 75);
    }
}

static bool has_pointer_patch(const InputRegion *region, int64_t offset) {
    for (size_t i = 0; i < region->patches.count; i++)
        if (region->patches.items[i].offset == offset)
            return region->patches.items[i].type == type_ptr();
    return false;
}

static void add_pointer_patch(InputSampler *sampler, InputSpec *spec, uint32_t index,
                              int64_t offset) {
    unsigned depth = spec->regions.items[index].depth;
    size_t known_regions = spec->regions.count;
    Patch patch = {.offset = offset, .type = type_ptr()};
    // Lists must end, and tables of pointers rarely hold null.
    draw_pointer(sampler, spec, &patch.value, depth ? 12 * depth : 4, 20);
    if (spec->regions.count > known_regions)
        VEC_LAST(&spec->regions).depth = depth + 1;
    region_patch(sampler, &spec->regions.items[index], patch);
}

// A run stops at the first bad pointer that it uses, so a long table of pointers is guessed from
// its start: the patches so far are repeated after themselves.
static void repeat_patches(InputSampler *sampler, InputRegion *region) {
    enum { TABLE_START = 6 };
    size_t count = region->patches.count;
    if (count < TABLE_START || count > PATCH_LIMIT)
        return;
    const Patch *patches = region->patches.items;
    int64_t stride = patches[1].offset - patches[0].offset;
    for (size_t i = 1; i < count; i++)
        if (patches[i].type != type_ptr() || patches[i].offset - patches[i - 1].offset != stride)
            return;
    for (size_t i = 0; i < count; i++) {
        Patch patch = region->patches.items[i];
        patch.offset += stride * (int64_t)count;
        VEC_PUSH(sampler->arena, &region->patches, patch);
    }
}

bool spec_adapt(InputSampler *sampler, InputSpec *spec, const Trace *trace) {
    bool changed = false;
    for (size_t i = 0; i < trace->loads.count; i++) {
        const TracedAccess *load = &trace->loads.items[i];
        InputRegion *region = &spec->regions.items[load->object];
        int64_t offset = region->low + (int64_t)load->offset;
        if (region->keeps_initializer)
            continue;
        if (load->type != type_ptr() && !region->element) {
            region->element = load->type;
            changed |= load->type != type_int(32);
        } else if (load->type == type_ptr() && !has_pointer_patch(region, offset)) {
            add_pointer_patch(sampler, spec, load->object, offset);
            repeat_patches(sampler, &spec->regions.items[load->object]);
            changed = true;
        }
    }
    return changed;
}
