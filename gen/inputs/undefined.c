// Puts poison and undef into a spec. A freeze that is lost, or a noundef that is wrongly kept,
// shows on no other input.
#include "gen/inputs/spec.h"

#include "ir/case/library.h"
#include "support/file.h"

#include <string.h>

// A compiler may take it for the library's function, whose arguments are all noundef.
static bool has_library_name(const Function *function) {
    Function declaration = *function;
    declaration.first = NULL;
    return library_function(&declaration) != LIBRARY_NONE;
}

bool spec_undefine_argument(InputSampler *sampler, InputSpec *spec, const ArgumentScalar *scalar,
                            InitialByte state) {
    if (param_has(scalar->param, ATTR_NOUNDEF | ATTR_DEREFERENCEABLE |
                                     ATTR_DEREFERENCEABLE_OR_NULL | ATTR_BYVAL | ATTR_SRET) ||
        has_library_name(sampler->summary->function))
        return false;
    // Undef may stand for a pointer whose capture breaks the attribute, and no run would notice.
    if (state == INITIAL_UNDEF && param_has(scalar->param, ATTR_CAPTURES))
        return false;
    for (unsigned i = 0; i < type_word_count(scalar->type); i++)
        spec->arguments[scalar->word + i] =
            (InputValue){.poison = state == INITIAL_POISON, .undef = state == INITIAL_UNDEF};
    draw_choices(sampler, spec);
    return true;
}

static bool controls_models(const Global *global) {
    return global && has_prefix(global->value.name, RESERVED_PREFIX) &&
           strcmp(global->value.name, OUTSIDE_GLOBAL) != 0;
}

bool spec_undefine_region(InputSampler *sampler, InputSpec *spec, size_t region,
                          InitialByte state) {
    InputRegion *changed = &spec->regions.items[region];
    if (controls_models(changed->global))
        return false;
    // LLVM copies a few bytes as one integer, which spreads poison over them all. Its developers
    // know, and no front end's memory holds poison, so a report would only bury others.
    changed->undefined = sampler->summary->copies_memory ? INITIAL_UNDEF : state;
    changed->undefined_percent = 100;
    changed->keeps_initializer = false;
    draw_choices(sampler, spec);
    return true;
}

// The one lane or field, or all of its parameter.
static bool undefine_some_argument(InputSampler *sampler, InputSpec *spec, InitialByte state) {
    const FunctionSummary *summary = sampler->summary;
    const ArgumentScalar *picked =
        &summary->scalars.items[rng_below(&sampler->rng, summary->scalars.count)];
    bool whole = rng_percent(&sampler->rng, 40);
    for (size_t i = 0; whole && i < summary->scalars.count; i++)
        if (summary->scalars.items[i].param == picked->param)
            spec_undefine_argument(sampler, spec, &summary->scalars.items[i], state);
    return spec_undefine_argument(sampler, spec, picked, state);
}

static void undefine_some_memory(InputSampler *sampler, InputSpec *spec, InitialByte state) {
    Rng *rng = &sampler->rng;
    size_t index = rng_below(rng, spec->regions.count);
    InputRegion *region = &spec->regions.items[index];
    if (!spec_undefine_region(sampler, spec, index, state))
        return;
    region->undefined_percent = rng_percent(rng, 50) ? 100 : 30;
    if (region->patches.count && rng_percent(rng, 50))
        region->patches.items[rng_below(rng, region->patches.count)].value =
            (InputValue){.poison = region->undefined == INITIAL_POISON,
                         .undef = region->undefined == INITIAL_UNDEF};
}

void spec_undefine(InputSampler *sampler, InputSpec *spec) {
    Rng *rng = &sampler->rng;
    do {
        InitialByte state = rng_percent(rng, 65) ? INITIAL_POISON : INITIAL_UNDEF;
        bool in_argument = sampler->summary->scalars.count &&
                           (!spec->regions.count || rng_percent(rng, 60)) &&
                           undefine_some_argument(sampler, spec, state);
        if (!in_argument && spec->regions.count)
            undefine_some_memory(sampler, spec, state);
    } while (rng_percent(rng, 30));
}
