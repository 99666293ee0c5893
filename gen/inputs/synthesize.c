// A small coverage-guided search. Sketches are drawn, or derived from earlier ones, and repaired
// until the interpreter finds their runs defined. Of these candidates, the few that together cover
// the most features become inputs.
#include "gen/inputs/synthesize.h"

#include "gen/inputs/steer.h"
#include "support/bits.h"

#include <string.h>
#include <xxhash.h>

enum {
    ATTEMPTS_PER_INPUT = 16,
    LEAST_ATTEMPTS = 256,
    REPAIR_LIMIT = 48,
    MODEST_ATTEMPTS = 24,
    MODEST_FUEL = 5000,
    STEERED_FUEL = 100000,
    SWEEP_LIMIT = 512,
    STEERING_LIMIT = 66,
    MODEST_SIZE = 2 << 10,
    GENEROUS_SIZE = 1 << 20,
    // In interpreter steps, for one function.
    MODEST_EFFORT = 6000000,
    GENEROUS_EFFORT = 4 * SYNTHESIS_FUEL,
    FRESH_BYTES_PER_STEP = 96, // getting this much memory takes about as long as a step
    // The bytes of visible globals that the inputs of one function have compared, in all.
    COMPARED_SIZE_LIMIT = 384 << 20,
};

typedef struct Candidate {
    Sketch loose; // with room to spare, to derive others from
    Sketch sketch;
    uint64_t steps;
    FeatureVec features;
} Candidate;

typedef struct Obstacle {
    const char *text;
    size_t count;
} Obstacle;

typedef struct Search {
    Sketcher sketcher;
    Interpreter *interpreter;
    Arena *runs; // the interpreter's, rewound to `idle` before each run
    ArenaMark idle;
    size_t attempts, attempt_limit;
    bool generous; // the sketch at hand is past the modest limits
    uint64_t modest_effort, generous_effort;
    VEC(Candidate) candidates;
    VEC(size_t) pioneers;  // the candidates that were first to show a valuable feature
    VEC(size_t) explorers; // those that were first to take an edge
    uint64_t usual_size;   // to which any region may grow: a candidate has needed as much
    BitSet covered;
    Map tried; // hashes of the candidates' inputs
    VEC(Obstacle) obstacles;
} Search;

// One run of one sketch. It lasts until the next.
typedef struct Trial {
    Input *input;
    Trace *trace;
    Demand *demands;
    const Observation *seen;
} Trial;

static Trial try_sketch(Search *search, const Sketch *sketch, uint64_t fuel) {
    Arena *arena = search->runs;
    arena_rewind(arena, search->idle);
    Trial trial = {.input = NEW(arena, Input),
                   .demands = NEW_ARRAY(arena, Demand, sketch->regions.count)};
    *trial.input = sketch_build(arena, search->sketcher.survey, sketch);
    trial.trace = trace_new(arena, trial.input);
    InterpOptions options = {.fuel = fuel < SYNTHESIS_FUEL ? fuel : SYNTHESIS_FUEL,
                             .on_execute = trace_execution,
                             .context = trial.trace,
                             .demands = trial.demands,
                             .only_globals = &search->sketcher.survey->reached};
    trial.seen = interpret(search->interpreter, trial.input, &options);
    uint64_t *effort = search->generous ? &search->generous_effort : &search->modest_effort;
    *effort += trial.seen->steps + trial.seen->memory_used / FRESH_BYTES_PER_STEP;
    for (size_t i = 0; i < trial.input->objects.count; i++)
        *effort += trial.input->objects.items[i].size / 8;
    return trial;
}

static FeatureKind kind_of(uint32_t feature) {
    return feature / FEATURES_PER_KIND;
}

static bool has_new_feature(const Search *search, const Trace *trace, FeatureKind least_valuable) {
    for (size_t i = 0; i < trace->features.count; i++) {
        uint32_t feature = trace->features.items[i];
        if (kind_of(feature) <= least_valuable && !bitset_has(&search->covered, feature))
            return true;
    }
    return false;
}

static void note_obstacle(Search *search, const Observation *seen) {
    for (size_t i = 0; i < search->obstacles.count; i++)
        if (strcmp(search->obstacles.items[i].text, seen->detail) == 0) {
            search->obstacles.items[i].count++;
            return;
        }
    Arena *arena = search->sketcher.arena;
    VEC_PUSH(arena, &search->obstacles, (Obstacle){arena_strdup(arena, seen->detail), 1});
}

// A sketch gets the generous limits only if it reaches code that no candidate does, and only after
// modest ones have had their chance.
static bool deserves_more(const Search *search, const Trace *trace) {
    if (search->generous_effort >= GENEROUS_EFFORT)
        return false;
    if (!search->candidates.count)
        return search->attempts > MODEST_ATTEMPTS;
    return search->attempts > search->attempt_limit / 3 &&
           has_new_feature(search, trace, FEATURE_EDGE);
}

// Changes the sketch until its run is defined, if it can. The trial is the last run.
static bool repair(Search *search, Sketch *sketch, uint64_t fuel, Trial *trial) {
    for (unsigned round = 0; round < REPAIR_LIMIT; round++) {
        *trial = try_sketch(search, sketch, fuel);
        if (sketch_adapt(&search->sketcher, sketch, trial->trace))
            continue;
        if (observation_is_defined(trial->seen))
            return true;
        if (sketch_grow(sketch, trial->demands, search->usual_size))
            continue;
        if (!deserves_more(search, trial->trace))
            break;
        if (trial->seen->ending == ENDED_OUT_OF_FUEL && fuel < SYNTHESIS_FUEL)
            fuel *= 16;
        else if (!sketch_grow(sketch, trial->demands, GENEROUS_SIZE))
            break;
        search->generous = true;
    }
    if (!search->candidates.count && trial->seen->detail)
        note_obstacle(search, trial->seen);
    return false;
}

static uint64_t hash_value(const InputValue *value, uint64_t hash) {
    uint64_t parts[] = {value->points ? value->object + 1 : 0, value->bits};
    return XXH3_64bits_withSeed(parts, sizeof parts, hash);
}

static uint64_t hash_input(const Input *input) {
    uint64_t hash = 0;
    for (size_t i = 0; i < input->arguments.count; i++)
        hash = hash_value(&input->arguments.items[i], hash);
    for (size_t i = 0; i < input->objects.count; i++) {
        const InputObject *object = &input->objects.items[i];
        hash += object->size << 3 | object->protection << 1 | object->ends_at_guard;
        hash = XXH3_64bits_withSeed(object->bytes, object->bytes ? object->size : 0, hash);
        for (size_t j = 0; j < object->pointers.count; j++)
            hash = hash_value(&object->pointers.items[j].value, hash);
    }
    return hash;
}

static void add_candidate(Search *search, const Sketch *loose, const Sketch *sketch,
                          const Trial *trial) {
    Arena *arena = search->sketcher.arena;
    uint64_t hash = hash_input(trial->input);
    if (map_get(&search->tried, hash))
        return;
    map_set(&search->tried, hash, search);
    trace_finish(trial->trace, search->sketcher.survey->function, trial->seen);
    if (has_new_feature(search, trial->trace, FEATURE_OUTCOME))
        VEC_PUSH(arena, &search->pioneers, search->candidates.count);
    if (has_new_feature(search, trial->trace, FEATURE_EDGE))
        VEC_PUSH(arena, &search->explorers, search->candidates.count);
    for (size_t i = 0; i < trial->input->objects.count; i++)
        if (trial->input->objects.items[i].size > search->usual_size)
            search->usual_size = trial->input->objects.items[i].size;
    bitset_unite(&search->covered, &trial->trace->has_feature);
    FeatureVec features = trial->trace->features;
    features.items = arena_copy(arena, features.items, features.count * sizeof *features.items);
    features.capacity = features.count;
    VEC_PUSH(arena, &search->candidates,
             (Candidate){*loose, *sketch, trial->seen->steps, features});
}

// Adds the harshest form of a defined sketch that is still defined.
static void harden_and_add(Search *search, const Sketch *loose, const Trial *defined) {
    Sketcher *sketcher = &search->sketcher;
    uint64_t fuel = defined->seen->steps + MODEST_FUEL;
    const Demand *demands =
        arena_copy(sketcher->arena, defined->demands, loose->regions.count * sizeof(Demand));
    for (int may_move = 1; may_move >= 0; may_move--) {
        Sketch harsh = sketch_copy(sketcher, loose);
        bool changed = sketch_harden(sketcher, &harsh, demands, may_move);
        Trial trial = changed ? try_sketch(search, &harsh, fuel) : *defined;
        if (observation_is_defined(trial.seen)) {
            add_candidate(search, loose, &harsh, &trial);
            return;
        }
    }
}

static void consider(Search *search, Sketch *sketch, uint64_t fuel) {
    Trial trial;
    if (repair(search, sketch, fuel, &trial))
        harden_and_add(search, sketch, &trial);
}

// Returns the fuel that the steered sketch deserves: a counter may have far to go.
static uint64_t steer(Search *search, Sketch *sketch, uint64_t fuel) {
    Sketcher *sketcher = &search->sketcher;
    Steering steering = {0};
    if (!steer_begin(sketcher, sketch, try_sketch(search, sketch, fuel).trace, &search->covered,
                     &steering) ||
        !steering.unreached || search->generous_effort >= GENEROUS_EFFORT / 8)
        return fuel;
    search->generous = true;
    for (unsigned round = 0; round < STEERING_LIMIT; round++)
        if (!steer_again(sketcher, sketch, try_sketch(search, sketch, fuel).trace, &steering))
            break;
    return fuel + STEERED_FUEL;
}

static void attempt(Search *search) {
    Sketcher *sketcher = &search->sketcher;
    Rng *rng = &sketcher->rng;
    uint64_t fuel = MODEST_FUEL;
    Sketch sketch;
    search->generous = false;
    if (search->pioneers.count && search->attempts > MODEST_ATTEMPTS && rng_percent(rng, 75)) {
        // The later a pioneer came, the harder it was to find.
        size_t rank = rng_below(rng, search->pioneers.count);
        rank += rng_percent(rng, 50) ? rng_below(rng, search->pioneers.count - rank) : 0;
        const Candidate *parent = &search->candidates.items[search->pioneers.items[rank]];
        fuel += parent->steps;
        sketch = sketch_copy(sketcher, &parent->loose);
        uint64_t choice = rng_below(rng, 100);
        if (choice < 30)
            fuel = steer(search, &sketch, fuel);
        else if (choice < 45)
            steer_into_collision(sketcher, &sketch, try_sketch(search, &sketch, fuel).trace);
        else
            sketch_mutate(sketcher, &sketch);
    } else {
        sketch = sketch_draw(sketcher);
    }
    consider(search, &sketch, fuel);
}

// Whatever a path skips may be harmful for a boundary value, and whatever it runs may touch the
// same bytes, so both are tried on each path.
static void sweep(Search *search, Candidate explorer) {
    Sketcher *sketcher = &search->sketcher;
    const Function *function = sketcher->survey->function;
    uint64_t fuel = MODEST_FUEL + explorer.steps;
    for (size_t i = 0; i < function->param_count; i++) {
        const Type *type = function->params[i].value.type;
        uint64_t lowest = UINT64_C(1) << (type->bits - 1);
        const uint64_t boundaries[] = {0, bits_mask(type->bits), lowest, lowest - 1};
        for (size_t j = 0; j < COUNT_OF(boundaries); j++) {
            if (search->modest_effort >= 2 * MODEST_EFFORT)
                return;
            search->generous = false;
            Sketch sketch = sketch_copy(sketcher, &explorer.loose);
            if (type == type_ptr() && j > 0)
                steer_into_collision(sketcher, &sketch, try_sketch(search, &sketch, fuel).trace);
            else
                sketch.arguments[i] = (InputValue){.bits = boundaries[j]};
            consider(search, &sketch, fuel);
        }
    }
}

// A feature is worth less each time that a chosen input shows it.
static uint64_t worth(const Candidate *candidate, const uint8_t *times_shown) {
    static const uint64_t weights[FEATURE_KIND_COUNT] = {[FEATURE_EDGE] = 64,
                                                         [FEATURE_DEPENDENCE] = 32,
                                                         [FEATURE_OUTCOME] = 6,
                                                         [FEATURE_HAZARD] = 4,
                                                         [FEATURE_PAIR] = 1};
    uint64_t sum = 1;
    for (size_t i = 0; i < candidate->features.count; i++) {
        uint32_t feature = candidate->features.items[i];
        unsigned shift = 2 * (unsigned)times_shown[feature];
        sum += shift < 24 ? weights[kind_of(feature)] << 16 >> shift : 0;
    }
    return sum;
}

static void choose_inputs(Search *search, Case *test, size_t count) {
    uint8_t *times_shown = NEW_ARRAY(search->sketcher.arena, uint8_t, FEATURE_LIMIT);
    Arena *arena = test->module->arena;
    for (; count > 0 && search->candidates.count; count--) {
        Candidate *best = NULL;
        uint64_t best_worth = 0;
        for (size_t i = 0; i < search->candidates.count; i++) {
            uint64_t value = worth(&search->candidates.items[i], times_shown);
            if (value > best_worth) {
                best = &search->candidates.items[i];
                best_worth = value;
            }
        }
        for (size_t i = 0; i < best->features.count; i++)
            times_shown[best->features.items[i]] +=
                times_shown[best->features.items[i]] < UINT8_MAX;
        VEC_PUSH(arena, &test->inputs, sketch_build(arena, search->sketcher.survey, &best->sketch));
        *best = VEC_POP(&search->candidates);
    }
}

static const char *commonest_obstacle(const Search *search) {
    Obstacle commonest = {"no input of a bounded size is enough", 0};
    for (size_t i = 0; i < search->obstacles.count; i++)
        if (search->obstacles.items[i].count > commonest.count)
            commonest = search->obstacles.items[i];
    return commonest.text;
}

static void search_candidates(Search *search, size_t wanted) {
    const Survey *survey = search->sketcher.survey;
    search->attempt_limit = LEAST_ATTEMPTS + ATTEMPTS_PER_INPUT * wanted;
    if (!survey->function->param_count && !survey->globals.count && !survey->countdown) {
        // There is only one input.
        search->attempts = MODEST_ATTEMPTS;
        search->attempt_limit = MODEST_ATTEMPTS + 1;
    }
    while (search->attempts++ < search->attempt_limit && search->modest_effort < MODEST_EFFORT)
        attempt(search);
    for (size_t i = search->explorers.count, swept = 0; i > 0 && swept < SWEEP_LIMIT;
         swept += survey->function->param_count)
        sweep(search, search->candidates.items[search->explorers.items[--i]]);
}

// Each input costs every witness a copy of the visible globals, reached or not.
static size_t affordable_inputs(const Module *module, size_t wanted) {
    uint64_t size = 1;
    for (size_t i = 0; i < module->globals.count; i++) {
        const Global *global = module->globals.items[i];
        size += global->internal || global->constant ? 0 : global->memory_type->size;
    }
    uint64_t most = 1 + COMPARED_SIZE_LIMIT / size;
    return wanted < most ? wanted : most;
}

SkippedFunctionVec case_synthesize_inputs(Case *test, uint64_t seed, size_t per_function,
                                          const char **obstacle) {
    Arena *arena = test->module->arena;
    SkippedFunctionVec skipped = {0};
    size_t count = affordable_inputs(test->module, per_function);
    Arena runs = {0}, scratch = {0};
    Interpreter *interpreter = interpreter_new(&runs, test->module, test->models);
    ArenaMark idle = arena_mark(&runs);
    for (size_t i = 0; i < test->module->functions.count; i++) {
        const Function *function = test->module->functions.items[i];
        if (!function->first || function->internal)
            continue;
        arena_reset(&scratch);
        Survey survey = survey_function(&scratch, test, function);
        Search search = {.sketcher = {&scratch, rng_new(seed, i), &survey},
                         .interpreter = interpreter,
                         .runs = &runs,
                         .idle = idle,
                         .usual_size = MODEST_SIZE,
                         .covered = bitset_new(&scratch, FEATURE_LIMIT),
                         .tried.arena = &scratch};
        search_candidates(&search, per_function);
        if (!search.candidates.count)
            VEC_PUSH(arena, &skipped,
                     (SkippedFunction){function, arena_strdup(arena, commonest_obstacle(&search))});
        choose_inputs(&search, test, count);
    }
    arena_free(&scratch);
    arena_free(&runs);
    if (skipped.count && obstacle)
        *obstacle = skipped.items[skipped.count - 1].obstacle;
    return skipped;
}
