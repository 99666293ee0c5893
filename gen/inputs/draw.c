// Drawing specs and varying them. An argument keeps to its parameter's attributes, and comes as
// near to breaking them as it may.
#include "gen/inputs/spec.h"

#include <string.h>

enum { REGION_LIMIT = 24, SET_GLOBAL_LIMIT = 8, LARGEST_FIRST_SIZE = 1 << 20 };

// How often a pointer is of each special kind, in percent.
typedef struct PointerOdds {
    unsigned null, alias, misaligned;
} PointerOdds;

static const Global *draw_global(InputSampler *sampler) {
    const FunctionSummary *summary = sampler->summary;
    return summary->globals.items[rng_below(&sampler->rng, summary->globals.count)];
}

// A pointer at or near an argument, or into a global. Returns false if there is neither.
static bool draw_alias(InputSampler *sampler, InputSpec *spec, InputValue *pointer) {
    static const int distances[] = {0, 0, 0, 0, 0, 0, 4, 4, 8, 8, 16, -4, -8, 12, 24, 1, 2};
    Rng *rng = &sampler->rng;
    size_t count = sampler->summary->words.count, start = rng_below(rng, count + 1);
    for (size_t i = 0; i < count && !pointer->points; i++)
        if (spec->arguments[(start + i) % count].points)
            *pointer = spec->arguments[(start + i) % count];
    if (sampler->summary->globals.count && (!pointer->points || rng_percent(rng, 50)))
        *pointer = (InputValue){.points = true,
                                .object = spec_add_region(sampler, spec, draw_global(sampler))};
    if (!pointer->points)
        return false;
    const InputRegion *region = &spec->regions.items[pointer->object];
    int64_t moved = (int64_t)pointer->bits + RNG_PICK(rng, distances);
    if (!region->global || (moved >= 0 && moved <= region->high))
        pointer->bits = (uint64_t)moved;
    return true;
}

static InputValue draw_data_pointer(InputSampler *sampler, InputSpec *spec, PointerOdds odds) {
    Rng *rng = &sampler->rng;
    InputValue pointer = {0};
    if (rng_percent(rng, odds.null))
        return pointer;
    bool crowded = spec->regions.count >= REGION_LIMIT + sampler->summary->function->param_count;
    if (((crowded || rng_percent(rng, odds.alias)) && draw_alias(sampler, spec, &pointer)) ||
        crowded)
        return pointer;
    pointer = (InputValue){.points = true, .object = spec_add_region(sampler, spec, NULL)};
    if (rng_percent(rng, odds.misaligned))
        pointer.bits = rng_percent(rng, 60) ? UINT64_C(1) << rng_below(rng, 6)
                                            : 4 * rng_below(rng, INPUT_OBJECT_ALIGN / 4);
    return pointer;
}

// A function that suits the call, or any function if `call` is NULL. NULL if there is none.
static const char *draw_callee(InputSampler *sampler, const Inst *call) {
    const FunctionSummary *summary = sampler->summary;
    size_t count = summary->callees.count, start = rng_below(&sampler->rng, count + 1);
    for (size_t i = 0; i < count; i++) {
        const Function *callee = summary->callees.items[(start + i) % count];
        if (!call || call_fits(call, callee))
            return callee->name;
    }
    return NULL;
}

// `source` is the parameter or the load that gives the pointer.
static InputValue draw_pointer(InputSampler *sampler, InputSpec *spec, const Value *source,
                               PointerOdds odds) {
    const FunctionSummary *summary = sampler->summary;
    const Inst *call = map_get_pointer(&summary->indirect_calls, source);
    InputValue pointer = {0};
    if (summary->callees.count && rng_percent(&sampler->rng, call ? 100 - odds.null : 10))
        pointer.function = draw_callee(sampler, call);
    return pointer.function ? pointer : draw_data_pointer(sampler, spec, odds);
}

InputValue draw_stored_pointer(InputSampler *sampler, InputSpec *spec, const Inst *load,
                               unsigned depth) {
    // Lists must end, and tables of pointers rarely hold null.
    PointerOdds odds = {.null = depth ? 12 * depth : 4, .alias = 20, .misaligned = 5};
    size_t known_regions = spec->regions.count;
    InputValue pointer = draw_pointer(sampler, spec, &load->value, odds);
    if (spec->regions.count > known_regions)
        VEC_LAST(&spec->regions).depth = depth + 1;
    return pointer;
}

static InputValue draw_pointer_argument(InputSampler *sampler, InputSpec *spec, const Param *param,
                                        NumberStyle style, unsigned alias_percent) {
    const Attributes *attributes = &param->attributes;
    bool tame = style == NUMBERS_TAME;
    bool is_object = param_has(param, ATTR_NONNULL | ATTR_DEREFERENCEABLE | ATTR_BYVAL | ATTR_SRET);
    PointerOdds odds = {.null = is_object || tame ? 0 : 12,
                        .alias = param_has(param, ATTR_NOALIAS) ? alias_percent / 3 : alias_percent,
                        .misaligned = tame ? 3 : 25};
    InputValue pointer = draw_pointer(sampler, spec, &param->value, odds);
    if (!pointer.points)
        return pointer;
    InputRegion *region = &spec->regions.items[pointer.object];
    uint64_t align = attributes->align, size = attributes->dereferenceable;
    if (align && pointer.bits % align)
        pointer.bits = region->global ? 0 : (pointer.bits + align) & -align;
    if (!region->global && size <= LARGEST_FIRST_SIZE &&
        (int64_t)(pointer.bits + size) > region->high)
        region->high = (int64_t)(pointer.bits + size);
    return pointer;
}

void spec_set_number(InputSampler *sampler, InputSpec *spec, const ArgumentScalar *scalar,
                     Number number) {
    number = fit_number(&sampler->rng, scalar->type, &scalar->param->attributes, number);
    for (unsigned i = 0; i < type_word_count(scalar->type); i++)
        spec->arguments[scalar->word + i] = (InputValue){.bits = number.words[i]};
}

static const ArgumentScalar *pick_scalar(InputSampler *sampler) {
    const FunctionSummary *summary = sampler->summary;
    return &summary->scalars.items[rng_below(&sampler->rng, summary->scalars.count)];
}

static void copy_number(InputSampler *sampler, InputSpec *spec, const ArgumentScalar *to,
                        const ArgumentScalar *from) {
    Number number = {0};
    for (unsigned i = 0; i < type_word_count(from->type); i++)
        number.words[i] = spec->arguments[from->word + i].bits;
    spec_set_number(sampler, spec, to, number);
}

static void draw_scalar(InputSampler *sampler, InputSpec *spec, const ArgumentScalar *scalar,
                        NumberStyle style, unsigned alias_percent) {
    const ArgumentScalar *other = pick_scalar(sampler);
    if (scalar->type == type_ptr()) {
        spec->arguments[scalar->word] = (InputValue){0};
        spec->arguments[scalar->word] =
            draw_pointer_argument(sampler, spec, scalar->param, style, alias_percent);
    } else if (other->type == scalar->type && rng_percent(&sampler->rng, 10)) {
        copy_number(sampler, spec, scalar, other);
    } else {
        spec_set_number(sampler, spec, scalar,
                        draw_number(&sampler->rng, sampler->summary, scalar->type, style));
    }
}

static void draw_arguments(InputSampler *sampler, InputSpec *spec) {
    static const unsigned alias_percents[] = {0, 0, 40, 90}, wild_percents[] = {0, 40, 80, 100};
    const FunctionSummary *summary = sampler->summary;
    Rng *rng = &sampler->rng;
    unsigned alias_percent = RNG_PICK(rng, alias_percents);
    unsigned wild_percent = RNG_PICK(rng, wild_percents);
    bool splat = false;
    for (size_t i = 0; i < summary->scalars.count; i++) {
        const ArgumentScalar *scalar = &summary->scalars.items[i];
        bool is_first = !i || scalar[-1].param != scalar->param;
        if (is_first)
            splat = scalar->param->value.type->kind == TYPE_VECTOR && rng_percent(rng, 25);
        if (splat && !is_first)
            memcpy(&spec->arguments[scalar->word], &spec->arguments[scalar[-1].word],
                   type_word_count(scalar->type) * sizeof(InputValue));
        else
            draw_scalar(sampler, spec, scalar,
                        rng_percent(rng, wild_percent) ? NUMBERS_MIXED : NUMBERS_TAME,
                        alias_percent);
    }
}

static void draw_redirect(InputSampler *sampler, InputSpec *spec) {
    uint32_t index = spec_add_region(sampler, spec, sampler->summary->redirect);
    Patch patch = {.offset = MODEL_REDIRECT_OFFSET, .type = type_ptr()};
    patch.value = draw_data_pointer(sampler, spec, (PointerOdds){.null = 50, .alias = 20});
    region_patch(sampler, &spec->regions.items[index], patch);
}

InputSpec spec_draw(InputSampler *sampler) {
    const FunctionSummary *summary = sampler->summary;
    Rng *rng = &sampler->rng;
    InputSpec spec = {.arguments = NEW_ARRAY(sampler->arena, InputValue, summary->words.count)};
    draw_arguments(sampler, &spec);
    bool all_globals = summary->globals.count <= SET_GLOBAL_LIMIT;
    unsigned keep_percent = 50 * (unsigned)rng_below(rng, 3);
    for (size_t i = 0; i < summary->globals.count && i < SET_GLOBAL_LIMIT; i++) {
        const Global *global = all_globals ? summary->globals.items[i] : draw_global(sampler);
        uint32_t index = spec_add_region(sampler, &spec, global);
        spec.regions.items[index].keeps_initializer = rng_percent(rng, keep_percent);
    }
    if (summary->redirect)
        draw_redirect(sampler, &spec);
    draw_environment(sampler, &spec);
    return spec;
}

void spec_mutate(InputSampler *sampler, InputSpec *spec) {
    const FunctionSummary *summary = sampler->summary;
    Rng *rng = &sampler->rng;
    for (uint64_t changes = 1 + rng_below(rng, 2); changes > 0; changes--) {
        if (has_environment(summary) && rng_percent(rng, 25))
            vary_environment(sampler, spec);
        else if (spec->regions.count && (!summary->scalars.count || rng_percent(rng, 15)))
            region_refill(sampler, &spec->regions.items[rng_below(rng, spec->regions.count)]);
        else if (summary->scalars.count)
            draw_scalar(sampler, spec, pick_scalar(sampler), NUMBERS_MIXED, 75);
    }
}
