// A small coverage-guided search. Specs are drawn, or derived from earlier ones, and repaired
// until the interpreter finds their runs defined. Of these candidates, the few that together cover
// the most features become inputs.
#include "gen/inputs/synthesize.h"

#include "gen/inputs/solve.h"
#include "support/bits.h"

#include <string.h>
#include <xxhash.h>

enum {
    ATTEMPTS_PER_INPUT = 16,
    LEAST_ATTEMPTS = 256,
    REPAIR_LIMIT = 48,
    MODEST_ATTEMPTS = 24,
    MODEST_FUEL = 5000,
    SOLVER_FUEL = 100000,
    SWEEP_LIMIT = 512,
    SOLVER_LIMIT = 66,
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
    InputSpec loose; // with room to spare, to derive others from
    InputSpec spec;
    uint64_t steps;
    FeatureVec features;
} Candidate;

typedef struct RefusalCount {
    const char *text;
    size_t count;
} RefusalCount;

typedef struct InputSearch {
    InputSampler sampler;
    Interpreter *interpreter;
    Arena *runs; // the interpreter's, rewound to `idle` before each run
    ArenaMark idle;
    size_t attempts, attempt_limit;
    bool generous; // the spec at hand is past the modest limits
    uint64_t modest_effort, generous_effort;
    VEC(Candidate) candidates;
    VEC(size_t) pioneers;  // the candidates that were first to show a valuable feature
    VEC(size_t) explorers; // those that were first to take an edge
    uint64_t usual_size;   // to which any region may grow: a candidate has needed as much
    BitSet covered;
    Map tried; // hashes of the candidates' inputs
    VEC(RefusalCount) skip_reasons;
} InputSearch;

// One run of one spec. It lasts until the next.
typedef struct CandidateRun {
    Input *input;
    Trace *trace;
    Demand *demands;
    const Observation *seen;
} CandidateRun;

static CandidateRun try_spec(InputSearch *search, const InputSpec *spec, uint64_t fuel) {
    Arena *arena = search->runs;
    arena_rewind(arena, search->idle);
    CandidateRun ran = {.input = NEW(arena, Input),
                        .demands = NEW_ARRAY(arena, Demand, spec->regions.count)};
    *ran.input = spec_build(arena, search->sampler.summary, spec);
    ran.trace = trace_new(arena, ran.input);
    InterpOptions options = {.fuel = fuel < SYNTHESIS_FUEL ? fuel : SYNTHESIS_FUEL,
                             .on_execute = trace_execution,
                             .context = ran.trace,
                             .demands = ran.demands,
                             .only_globals = &search->sampler.summary->reached};
    ran.seen = interpret(search->interpreter, ran.input, &options);
    uint64_t *effort = search->generous ? &search->generous_effort : &search->modest_effort;
    *effort += ran.seen->steps + ran.seen->memory_used / FRESH_BYTES_PER_STEP;
    for (size_t i = 0; i < ran.input->objects.count; i++)
        *effort += ran.input->objects.items[i].size / 8;
    return ran;
}

static FeatureKind kind_of(uint32_t feature) {
    return feature / FEATURES_PER_KIND;
}

static bool has_new_feature(const InputSearch *search, const Trace *trace,
                            FeatureKind least_valuable) {
    for (size_t i = 0; i < trace->features.count; i++) {
        uint32_t feature = trace->features.items[i];
        if (kind_of(feature) <= least_valuable && !bitset_has(&search->covered, feature))
            return true;
    }
    return false;
}

static void note_skip_reason(InputSearch *search, const Observation *seen) {
    for (size_t i = 0; i < search->skip_reasons.count; i++)
        if (strcmp(search->skip_reasons.items[i].text, seen->detail) == 0) {
            search->skip_reasons.items[i].count++;
            return;
        }
    Arena *arena = search->sampler.arena;
    VEC_PUSH(arena, &search->skip_reasons, (RefusalCount){arena_strdup(arena, seen->detail), 1});
}

// A spec gets the generous limits only if it reaches code that no candidate does, and only after
// modest ones have had their chance.
static bool deserves_more(const InputSearch *search, const Trace *trace) {
    if (search->generous_effort >= GENEROUS_EFFORT)
        return false;
    if (!search->candidates.count)
        return search->attempts > MODEST_ATTEMPTS;
    return search->attempts > search->attempt_limit / 3 &&
           has_new_feature(search, trace, FEATURE_EDGE);
}

// Changes the spec until its run is defined, if it can. `ran` is the last run.
static bool repair(InputSearch *search, InputSpec *spec, uint64_t fuel, CandidateRun *ran) {
    for (unsigned round = 0; round < REPAIR_LIMIT; round++) {
        *ran = try_spec(search, spec, fuel);
        if (spec_adapt(&search->sampler, spec, ran->trace))
            continue;
        if (observation_is_defined(ran->seen))
            return true;
        if (spec_grow(spec, ran->demands, search->usual_size))
            continue;
        if (!deserves_more(search, ran->trace))
            break;
        if (ran->seen->ending == ENDED_OUT_OF_FUEL && fuel < SYNTHESIS_FUEL)
            fuel *= 16;
        else if (!spec_grow(spec, ran->demands, GENEROUS_SIZE))
            break;
        search->generous = true;
    }
    if (!search->candidates.count && ran->seen->detail)
        note_skip_reason(search, ran->seen);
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

static void add_candidate(InputSearch *search, const InputSpec *loose, const InputSpec *spec,
                          const CandidateRun *ran) {
    Arena *arena = search->sampler.arena;
    uint64_t hash = hash_input(ran->input);
    if (map_get(&search->tried, hash))
        return;
    map_set(&search->tried, hash, search);
    trace_finish(ran->trace, search->sampler.summary->function, ran->seen);
    if (has_new_feature(search, ran->trace, FEATURE_OUTCOME))
        VEC_PUSH(arena, &search->pioneers, search->candidates.count);
    if (has_new_feature(search, ran->trace, FEATURE_EDGE))
        VEC_PUSH(arena, &search->explorers, search->candidates.count);
    for (size_t i = 0; i < ran->input->objects.count; i++)
        if (ran->input->objects.items[i].size > search->usual_size)
            search->usual_size = ran->input->objects.items[i].size;
    bitset_unite(&search->covered, &ran->trace->has_feature);
    FeatureVec features = ran->trace->features;
    features.items = arena_copy(arena, features.items, features.count * sizeof *features.items);
    features.capacity = features.count;
    VEC_PUSH(arena, &search->candidates, (Candidate){*loose, *spec, ran->seen->steps, features});
}

// Adds the tightest form of a defined spec that is still defined.
static void harden_and_add(InputSearch *search, const InputSpec *loose,
                           const CandidateRun *defined) {
    InputSampler *sampler = &search->sampler;
    uint64_t fuel = defined->seen->steps + MODEST_FUEL;
    const Demand *demands =
        arena_copy(sampler->arena, defined->demands, loose->regions.count * sizeof(Demand));
    for (int may_move = 1; may_move >= 0; may_move--) {
        InputSpec harsh = spec_copy(sampler, loose);
        bool changed = spec_harden(sampler, &harsh, demands, may_move);
        CandidateRun ran = changed ? try_spec(search, &harsh, fuel) : *defined;
        if (observation_is_defined(ran.seen)) {
            add_candidate(search, loose, &harsh, &ran);
            return;
        }
    }
}

static void consider(InputSearch *search, InputSpec *spec, uint64_t fuel) {
    CandidateRun ran;
    if (repair(search, spec, fuel, &ran))
        harden_and_add(search, spec, &ran);
}

// Returns the fuel that the solved spec deserves: a counter may have far to go.
static uint64_t solve(InputSearch *search, InputSpec *spec, uint64_t fuel) {
    InputSampler *sampler = &search->sampler;
    CompareSolver solver = {0};
    if (!solve_begin(sampler, spec, try_spec(search, spec, fuel).trace, &search->covered,
                     &solver) ||
        !solver.unreached || search->generous_effort >= GENEROUS_EFFORT / 8)
        return fuel;
    search->generous = true;
    for (unsigned round = 0; round < SOLVER_LIMIT; round++)
        if (!solve_next_bit(sampler, spec, try_spec(search, spec, fuel).trace, &solver))
            break;
    return fuel + SOLVER_FUEL;
}

static void attempt(InputSearch *search) {
    InputSampler *sampler = &search->sampler;
    Rng *rng = &sampler->rng;
    uint64_t fuel = MODEST_FUEL;
    InputSpec spec;
    search->generous = false;
    if (search->pioneers.count && search->attempts > MODEST_ATTEMPTS && rng_percent(rng, 75)) {
        // The later a pioneer came, the harder it was to find.
        size_t rank = rng_below(rng, search->pioneers.count);
        rank += rng_percent(rng, 50) ? rng_below(rng, search->pioneers.count - rank) : 0;
        const Candidate *parent = &search->candidates.items[search->pioneers.items[rank]];
        fuel += parent->steps;
        spec = spec_copy(sampler, &parent->loose);
        uint64_t choice = rng_below(rng, 100);
        if (choice < 30)
            fuel = solve(search, &spec, fuel);
        else if (choice < 45)
            force_aliasing(sampler, &spec, try_spec(search, &spec, fuel).trace);
        else
            spec_mutate(sampler, &spec);
    } else {
        spec = spec_draw(sampler);
    }
    consider(search, &spec, fuel);
}

// Whatever a path skips may be harmful for a boundary value, and whatever it runs may touch the
// same bytes, so both are tried on each path.
static void sweep(InputSearch *search, Candidate explorer) {
    InputSampler *sampler = &search->sampler;
    const Function *function = sampler->summary->function;
    uint64_t fuel = MODEST_FUEL + explorer.steps;
    for (size_t i = 0; i < function->param_count; i++) {
        const Type *type = function->params[i].value.type;
        uint64_t lowest = UINT64_C(1) << (type->bits - 1);
        const uint64_t boundaries[] = {0, bits_mask(type->bits), lowest, lowest - 1};
        for (size_t j = 0; j < COUNT_OF(boundaries); j++) {
            if (search->modest_effort >= 2 * MODEST_EFFORT)
                return;
            search->generous = false;
            InputSpec spec = spec_copy(sampler, &explorer.loose);
            if (type == type_ptr() && j > 0)
                force_aliasing(sampler, &spec, try_spec(search, &spec, fuel).trace);
            else
                spec.arguments[i] = (InputValue){.bits = boundaries[j]};
            consider(search, &spec, fuel);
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

static void choose_inputs(InputSearch *search, Case *test, size_t count) {
    uint8_t *times_shown = NEW_ARRAY(search->sampler.arena, uint8_t, FEATURE_LIMIT);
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
        VEC_PUSH(arena, &test->inputs, spec_build(arena, search->sampler.summary, &best->spec));
        *best = VEC_POP(&search->candidates);
    }
}

static const char *commonest_skip_reason(const InputSearch *search) {
    RefusalCount commonest = {"no input of a bounded size is enough", 0};
    for (size_t i = 0; i < search->skip_reasons.count; i++)
        if (search->skip_reasons.items[i].count > commonest.count)
            commonest = search->skip_reasons.items[i];
    return commonest.text;
}

static void search_candidates(InputSearch *search, size_t wanted) {
    const FunctionSummary *summary = search->sampler.summary;
    search->attempt_limit = LEAST_ATTEMPTS + ATTEMPTS_PER_INPUT * wanted;
    if (!summary->function->param_count && !summary->globals.count && !summary->countdown) {
        // There is only one input.
        search->attempts = MODEST_ATTEMPTS;
        search->attempt_limit = MODEST_ATTEMPTS + 1;
    }
    while (search->attempts++ < search->attempt_limit && search->modest_effort < MODEST_EFFORT)
        attempt(search);
    for (size_t i = search->explorers.count, swept = 0; i > 0 && swept < SWEEP_LIMIT;
         swept += summary->function->param_count)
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

static SkippedFunctionVec skip_all(const Module *module, const char *reason,
                                   const char **skip_reason) {
    SkippedFunctionVec skipped = {0};
    for (size_t i = 0; i < module->functions.count; i++) {
        const Function *function = module->functions.items[i];
        if (function->first && !function->internal)
            VEC_PUSH(module->arena, &skipped, (SkippedFunction){function, reason});
    }
    if (skip_reason)
        *skip_reason = reason;
    return skipped;
}

SkippedFunctionVec case_synthesize_inputs(Case *test, uint64_t seed, size_t per_function,
                                          const char **skip_reason) {
    Arena *arena = test->module->arena;
    SkippedFunctionVec skipped = {0};
    Error refusal;
    if (!case_legalize(test, &refusal))
        return skip_all(test->module, arena_strdup(arena, refusal.message), skip_reason);
    size_t count = affordable_inputs(test->module, per_function);
    Arena runs = {0}, scratch = {0};
    Interpreter *interpreter = interpreter_new(&runs, test->module, test->models);
    ArenaMark idle = arena_mark(&runs);
    for (size_t i = 0; i < test->module->functions.count; i++) {
        const Function *function = test->module->functions.items[i];
        if (!function->first || function->internal)
            continue;
        arena_reset(&scratch);
        FunctionSummary summary = summarize_function(&scratch, test, function);
        InputSearch search = {.sampler = {&scratch, rng_new(seed, i), &summary},
                              .interpreter = interpreter,
                              .runs = &runs,
                              .idle = idle,
                              .usual_size = MODEST_SIZE,
                              .covered = bitset_new(&scratch, FEATURE_LIMIT),
                              .tried.arena = &scratch};
        search_candidates(&search, per_function);
        if (!search.candidates.count)
            VEC_PUSH(
                arena, &skipped,
                (SkippedFunction){function, arena_strdup(arena, commonest_skip_reason(&search))});
        choose_inputs(&search, test, count);
    }
    arena_free(&scratch);
    arena_free(&runs);
    if (skipped.count && skip_reason)
        *skip_reason = skipped.items[skipped.count - 1].skip_reason;
    return skipped;
}
