// The part of an input that is neither an argument nor memory: how the models behave, what a run
// chooses where it is free to, and the events of ir/case/primitives.h.
#include "gen/inputs/spec.h"

#include "support/bits.h"

void draw_choices(InputSampler *sampler, InputSpec *spec) {
    uint64_t seed_bits = bits_mask(CHOICE_EVENTS_SHIFT);
    spec->choices = (spec->choices & ~seed_bits) | (rng_next(&sampler->rng) & seed_bits);
}

static void draw_countdown(InputSampler *sampler, InputSpec *spec) {
    static const uint64_t counts[] = {1, 1, 2, 3, 5};
    uint32_t index = spec_add_region(sampler, spec, sampler->summary->countdown);
    region_patch(sampler, &spec->regions.items[index],
                 (Patch){.type = type_int(32), .value.bits = RNG_PICK(&sampler->rng, counts)});
    // With every bit of the mask set, few calls stop before the countdown ends.
    if (sampler->summary->behaviour && rng_percent(&sampler->rng, 40)) {
        spec->behaviour.stop = STOP_BY_UNWINDING;
        spec->behaviour.stop_mask = UINT8_MAX;
    }
}

static void draw_exemptions(InputSampler *sampler, InputSpec *spec) {
    uint64_t exempt = rng_percent(&sampler->rng, 50) ? rng_next(&sampler->rng) : 0;
    memcpy(spec->behaviour.exempt, &exempt, sizeof spec->behaviour.exempt);
}

static void draw_stop(InputSampler *sampler, InputSpec *spec) {
    static const uint8_t stops[] = {STOP_AS_USUAL, STOP_BY_UNWINDING, STOP_BY_HANGING};
    static const uint8_t masks[] = {0, 0, 1, 3};
    spec->behaviour.stop = RNG_PICK(&sampler->rng, stops);
    spec->behaviour.stop_mask = RNG_PICK(&sampler->rng, masks);
    spec->behaviour.stop_bits = (uint8_t)rng_below(&sampler->rng, 4);
    draw_exemptions(sampler, spec);
}

static void draw_results(InputSampler *sampler, InputSpec *spec) {
    spec->behaviour.results = (uint8_t)rng_below(&sampler->rng, RESULTS_COUNT);
    draw_exemptions(sampler, spec);
    if (spec->behaviour.results >= RESULTS_POISON)
        draw_choices(sampler, spec);
}

static void draw_manner(InputSampler *sampler, InputSpec *spec) {
    spec->behaviour.manner = (uint8_t)rng_below(&sampler->rng, MANNER_COUNT);
}

static void draw_freeing(InputSampler *sampler, InputSpec *spec) {
    spec->behaviour.frees = true;
    draw_exemptions(sampler, spec);
}

static void draw_other_thread(InputSampler *sampler, InputSpec *spec) {
    draw_choices(sampler, spec);
    spec->choices |= CHOICE_OTHER_THREAD;
}

static void draw_other_linking(InputSampler *sampler, InputSpec *spec) {
    draw_choices(sampler, spec);
    spec->choices |= CHOICE_OTHER_LINKING;
}

static void draw_stopping_store(InputSampler *sampler, InputSpec *spec) {
    static const unsigned stores[] = {1, 1, 1, 2, 2, 3, 5};
    spec->choices &= ~choice_stop_at_store(UINT8_MAX);
    spec->choices |= choice_stop_at_store(RNG_PICK(&sampler->rng, stores));
}

typedef struct EnvironmentPart {
    void (*draw)(InputSampler *sampler, InputSpec *spec);
    unsigned percent; // of new specs that have it
} EnvironmentPart;

enum { PART_LIMIT = 9 };

// Those that the function can tell.
static size_t list_parts(const FunctionSummary *summary, EnvironmentPart parts[PART_LIMIT]) {
    const EnvironmentPart all[PART_LIMIT] = {
        {summary->chooses ? draw_choices : NULL, 90},
        {summary->behaviour ? draw_stop : NULL, 15},
        {summary->behaviour ? draw_results : NULL, 30},
        {summary->behaviour ? draw_manner : NULL, 10},
        {summary->frees ? draw_freeing : NULL, 8},
        {summary->countdown ? draw_countdown : NULL, 25},
        {summary->synchronizes ? draw_other_thread : NULL, 40},
        {summary->has_weak_symbol ? draw_other_linking : NULL, 30},
        {summary->stores_volatile ? draw_stopping_store : NULL, 20},
    };
    size_t count = 0;
    for (size_t i = 0; i < PART_LIMIT; i++)
        if (all[i].draw)
            parts[count++] = all[i];
    return count;
}

bool has_environment(const FunctionSummary *summary) {
    EnvironmentPart parts[PART_LIMIT];
    return list_parts(summary, parts) > 0;
}

void draw_environment(InputSampler *sampler, InputSpec *spec) {
    EnvironmentPart parts[PART_LIMIT];
    for (size_t i = 0, count = list_parts(sampler->summary, parts); i < count; i++)
        if (rng_percent(&sampler->rng, parts[i].percent))
            parts[i].draw(sampler, spec);
}

void vary_environment(InputSampler *sampler, InputSpec *spec) {
    EnvironmentPart parts[PART_LIMIT];
    size_t count = list_parts(sampler->summary, parts);
    if (count)
        parts[rng_below(&sampler->rng, count)].draw(sampler, spec);
}

bool soften_models(const FunctionSummary *summary, InputSpec *spec) {
    if (!summary->behaviour || spec->behaviour.manner == MANNER_IDLE)
        return false;
    spec->behaviour.manner++;
    return true;
}
