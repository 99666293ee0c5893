#include "gen/inputs/search.h"

#include "gen/inputs/solve.h"
#include "gen/inputs/synthesize.h"

#include <string.h>
#include <xxhash.h>

enum {
    REPAIR_LIMIT = 48,
    MODEST_ATTEMPTS = 24,
    LEAST_ATTEMPTS = 256,
    STAGNANT_WORK = 1000000,
    MODEST_FUEL = 5000,
    SOLVER_FUEL = 100000,
    SOLVER_LIMIT = 66,
    MODEST_SIZE = 2 << 10,
    GENEROUS_SIZE = 1 << 20,
    FRESH_BYTES_PER_STEP = 96, // getting this much memory takes about as long as a step
    ENOUGH_REFUTATIONS = 8,    // more than one, since some may prove to rest on a free choice
};

typedef struct ReasonCount {
    const char *text;
    size_t count;
} ReasonCount;

typedef struct InputSearch {
    InputSampler sampler;
    Interpreters interpreters;
    ArenaMark idle; // their arena is rewound to this before each run
    SearchLimits limits;
    size_t attempts, refutations;
    bool generous; // the spec at hand is past the modest limits
    uint64_t modest_work, generous_work;
    uint64_t useful_work; // the modest work up to the latest pioneer
    CandidateVec candidates;
    VEC(size_t) pioneers;  // the candidates that were first to show a valuable feature
    VEC(size_t) explorers; // those that were first to take an edge
    uint64_t usual_size;   // to which any region may grow: a candidate has needed as much
    BitSet covered;
    Map tried; // hashes of the candidates' inputs
    VEC(ReasonCount) skip_reasons;
    const char *unsupported;
} InputSearch;

// One run of one spec. It lasts until the next.
typedef struct CandidateRun {
    Input *input;
    Trace *trace;
    Demand *demands;
    const Observation *seen;
} CandidateRun;

// An endless loop is proved so only after many steps, and more fuel makes them more.
static bool spins(const CandidateRun *run) {
    return run->seen->ending == ENDED_NEVER && run->seen->steps >= MODEST_FUEL;
}

static void spend(InputSearch *search, uint64_t work) {
    *(search->generous ? &search->generous_work : &search->modest_work) += work;
}

static const Observation *run_traced(InputSearch *search, Interpreter *interpreter,
                                     const CandidateRun *run, InterpOptions options) {
    options.on_execute = trace_execution;
    options.context = run->trace;
    const Observation *seen = interpret(interpreter, run->input, &options);
    spend(search, seen->steps + seen->memory_used / FRESH_BYTES_PER_STEP);
    if (seen->ending == ENDED_UNSUPPORTED && !options.optimized && !search->unsupported)
        search->unsupported = arena_strdup(search->sampler.arena, seen->detail);
    return seen;
}

static CandidateRun try_spec(InputSearch *search, const InputSpec *spec, uint64_t fuel) {
    const FunctionSummary *summary = search->sampler.summary;
    Arena *arena = search->interpreters.arena;
    arena_rewind(arena, search->idle);
    CandidateRun run = {.input = NEW(arena, Input)};
    *run.input = spec_build(arena, summary, spec);
    run.demands = NEW_ARRAY(arena, Demand, run.input->objects.count);
    run.trace = trace_new(arena, summary, run.input);
    spend(search, run.input->arguments.count);
    for (size_t i = 0; i < run.input->objects.count; i++)
        spend(search, run.input->objects.items[i].size / 8);
    // A comparison with the rival needs the whole observation.
    InterpOptions options = {.fuel = fuel < SYNTHESIS_FUEL ? fuel : SYNTHESIS_FUEL,
                             .explores = true,
                             .from_c = search->interpreters.has_c_heap,
                             .demands = run.demands,
                             .only_globals = search->interpreters.rival ? NULL : &summary->reached};
    run.seen = run_traced(search, search->interpreters.original, &run, options);
    return run;
}

// The name of a builtin that the run calls, or NULL.
static const char *find_builtin(const InputSearch *search, const Observation *seen) {
    const StringVec *builtins = &search->interpreters.builtins;
    for (size_t i = 0; i < builtins->count; i++)
        for (size_t k = 0; k < seen->opaque_calls.count; k++)
            if (strcmp(builtins->items[i], seen->opaque_calls.items[k].callee) == 0)
                return builtins->items[i];
    return NULL;
}

typedef enum RivalRun { RIVAL_AGREES, RIVAL_IS_WRONG, RIVAL_IN_DOUBT } RivalRun;

// Adds the rival's run to the trace.
static RivalRun run_rival(InputSearch *search, const CandidateRun *run) {
    if (!search->interpreters.rival || !observation_is_defined(run->seen))
        return RIVAL_AGREES;
    trace_rival(run->trace);
    InterpOptions options = {
        .fuel = 2 * run->seen->steps + MODEST_FUEL, .optimized = true, .expected = run->seen};
    const Observation *seen = run_traced(search, search->interpreters.rival, run, options);
    if (seen->ending == ENDED_OUT_OF_FUEL || observation_refines(run->seen, seen, NULL))
        return RIVAL_AGREES;
    const char *builtin = find_builtin(search, run->seen);
    builtin = builtin ? builtin : find_builtin(search, seen);
    if (builtin && !search->unsupported)
        search->unsupported =
            arena_printf(search->sampler.arena, "unsupported: the library's @%s", builtin);
    return builtin ? RIVAL_IN_DOUBT : RIVAL_IS_WRONG;
}

static bool has_new_feature(const InputSearch *search, const Trace *trace,
                            FeatureKind least_valuable) {
    for (size_t i = 0; i < trace->features.count; i++) {
        uint32_t feature = trace->features.items[i];
        if (feature_kind(feature) <= least_valuable && !bitset_has(&search->covered, feature))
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
    VEC_PUSH(arena, &search->skip_reasons, (ReasonCount){arena_strdup(arena, seen->detail), 1});
}

static uint64_t generous_work_left(const InputSearch *search) {
    const SearchLimits *limits = &search->limits;
    uint64_t most = search->candidates.count ? limits->generous_work : limits->work_for_first;
    return most > search->generous_work ? most - search->generous_work : 0;
}

// A spec gets the generous limits only if it reaches code that no candidate does, and only after
// modest ones have had their chance.
static bool deserves_more(const InputSearch *search, const Trace *trace) {
    if (!generous_work_left(search))
        return false;
    if (!search->candidates.count)
        return search->attempts > MODEST_ATTEMPTS;
    return search->attempts > search->limits.attempts / 3 &&
           has_new_feature(search, trace, FEATURE_EDGE);
}

// A model that does all it may is often what makes a run undefined.
static bool tries_gentler_models(InputSearch *search, InputSpec *spec, const Observation *seen) {
    return seen->ending != ENDED_OUT_OF_FUEL &&
           (!search->candidates.count || rng_percent(&search->sampler.rng, 50)) &&
           soften_models(search->sampler.summary, spec);
}

// Gives the spec more fuel or larger regions, and says whether that can help.
static bool be_generous(InputSearch *search, InputSpec *spec, const CandidateRun *run,
                        uint64_t *fuel) {
    if (!deserves_more(search, run->trace))
        return false;
    uint64_t left = generous_work_left(search);
    uint64_t most = left < SYNTHESIS_FUEL ? left : SYNTHESIS_FUEL;
    if (run->seen->ending == ENDED_OUT_OF_FUEL && *fuel < most)
        *fuel = 16 * *fuel < most ? 16 * *fuel : most;
    else if (!spec_grow(spec, run->demands, left < GENEROUS_SIZE ? left : GENEROUS_SIZE))
        return false;
    search->generous = true;
    return true;
}

// Changes the spec until its run is defined, if it can. `run` is the last one.
static bool repair(InputSearch *search, InputSpec *spec, uint64_t fuel, CandidateRun *run) {
    for (unsigned round = 0; round < REPAIR_LIMIT; round++) {
        *run = try_spec(search, spec, fuel);
        if (spec_adapt(&search->sampler, spec, run->trace))
            continue;
        if (observation_is_defined(run->seen))
            return true;
        if (!spec_grow(spec, run->demands, search->usual_size) &&
            !be_generous(search, spec, run, &fuel) &&
            !tries_gentler_models(search, spec, run->seen))
            break;
    }
    if (!search->candidates.count && run->seen->detail)
        note_skip_reason(search, run->seen);
    return false;
}

static uint64_t hash_value(const InputValue *value, uint64_t hash) {
    uint64_t parts[] = {value->points ? value->object + 1 : 0, value->bits,
                        2U * value->poison + value->undef, (uintptr_t)value->function};
    return XXH3_64bits_withSeed(parts, sizeof parts, hash);
}

static uint64_t hash_input(const Input *input) {
    uint64_t hash = input->choices;
    for (size_t i = 0; i < input->arguments.count; i++)
        hash = hash_value(&input->arguments.items[i], hash);
    for (size_t i = 0; i < input->objects.count; i++) {
        const InputObject *object = &input->objects.items[i];
        hash += object->size << 3 | object->protection << 1 | object->ends_at_guard;
        hash = XXH3_64bits_withSeed(object->bytes, object->bytes ? object->size : 0, hash);
        hash = XXH3_64bits_withSeed(object->undefined, object->undefined ? object->size : 0, hash);
        for (size_t j = 0; j < object->pointers.count; j++)
            hash = hash_value(&object->pointers.items[j].value, hash);
    }
    return hash;
}

static CandidateKind kind_of_run(const InputSpec *spec, const CandidateRun *run) {
    const Input *input = run->input;
    bool undefined = spec->behaviour.results >= RESULTS_POISON;
    for (size_t i = 0; i < input->arguments.count; i++)
        undefined |= input->arguments.items[i].poison || input->arguments.items[i].undef;
    for (size_t i = 0; i < input->objects.count; i++)
        undefined |= input->objects.items[i].undefined != NULL;
    if (undefined)
        return CANDIDATE_UNDEFINED;
    return run->seen->needs_interpreter ? CANDIDATE_INTERPRETED : CANDIDATE_PLAIN;
}

// Later specs are derived from the next candidate if it is the first to show something.
static void note_coverage(InputSearch *search, const CandidateRun *run) {
    Arena *arena = search->sampler.arena;
    if (has_new_feature(search, run->trace, FEATURE_OUTCOME)) {
        VEC_PUSH(arena, &search->pioneers, search->candidates.count);
        search->useful_work = search->modest_work;
    }
    if (has_new_feature(search, run->trace, FEATURE_EDGE))
        VEC_PUSH(arena, &search->explorers, search->candidates.count);
    for (size_t i = 0; i < run->input->objects.count; i++)
        if (run->input->objects.items[i].size > search->usual_size)
            search->usual_size = run->input->objects.items[i].size;
    bitset_unite(&search->covered, &run->trace->has_feature);
}

static void add_candidate(InputSearch *search, const InputSpec *loose, const InputSpec *spec,
                          const CandidateRun *run) {
    Arena *arena = search->sampler.arena;
    uint64_t hash = hash_input(run->input);
    if (map_get(&search->tried, hash))
        return;
    map_set(&search->tried, hash, search);
    trace_finish(run->trace, run->seen);
    RivalRun rival = run_rival(search, run);
    if (rival == RIVAL_IN_DOUBT)
        return;
    bool refutes = rival == RIVAL_IS_WRONG;
    search->refutations += refutes;
    CandidateKind kind = kind_of_run(spec, run);
    if (kind != CANDIDATE_UNDEFINED)
        note_coverage(search, run);
    FeatureVec features = run->trace->features;
    features.items = arena_copy(arena, features.items, features.count * sizeof *features.items);
    features.capacity = features.count;
    VEC_PUSH(arena, &search->candidates,
             (Candidate){refutes ? CANDIDATE_REFUTES : kind, *loose, *spec,
                         spins(run) ? 0 : run->seen->steps, spins(run), .features = features});
}

// Adds the tightest form of a defined spec that is still defined.
static void harden_and_add(InputSearch *search, const InputSpec *loose,
                           const CandidateRun *defined) {
    InputSampler *sampler = &search->sampler;
    uint64_t fuel = (spins(defined) ? 0 : defined->seen->steps) + MODEST_FUEL;
    const Demand *demands =
        arena_copy(sampler->arena, defined->demands, loose->regions.count * sizeof(Demand));
    // Moving an object aligns it to what the run touched, so a misaligned pointer would be lost.
    for (int may_move = rng_percent(&sampler->rng, 70); may_move >= 0; may_move--) {
        InputSpec harsh = spec_copy(sampler, loose);
        bool changed = spec_harden(sampler, &harsh, demands, may_move);
        CandidateRun run = changed ? try_spec(search, &harsh, fuel) : *defined;
        if (observation_is_defined(run.seen)) {
            add_candidate(search, loose, &harsh, &run);
            return;
        }
    }
}

static void consider(InputSearch *search, InputSpec *spec, uint64_t fuel) {
    CandidateRun run;
    if (repair(search, spec, fuel, &run))
        harden_and_add(search, spec, &run);
}

// The comparisons of the rival are as much worth solving.
static const Trace *trace_both(InputSearch *search, const InputSpec *spec, uint64_t fuel) {
    CandidateRun run = try_spec(search, spec, fuel);
    run_rival(search, &run);
    return run.trace;
}

// Returns the fuel that the solved spec deserves: a counter may have far to go.
static uint64_t solve(InputSearch *search, InputSpec *spec, uint64_t fuel) {
    InputSampler *sampler = &search->sampler;
    CompareSolver solver = {0};
    if (!solve_begin(sampler, spec, trace_both(search, spec, fuel), &search->covered, &solver) ||
        !solver.unreached || search->generous_work >= search->limits.generous_work / 8)
        return fuel;
    search->generous = true;
    for (unsigned round = 0; round < SOLVER_LIMIT; round++)
        if (!solve_next_bit(sampler, spec, trace_both(search, spec, fuel), &solver))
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
    if (search->candidates.count && rng_percent(rng, 20))
        spec_undefine(sampler, &spec);
    consider(search, &spec, fuel);
}

static bool may_sweep(InputSearch *search) {
    search->generous = false;
    return search->modest_work < 2 * search->limits.modest_work &&
           search->refutations < ENOUGH_REFUTATIONS;
}

// Each boundary, and then poison.
static void sweep_argument(InputSearch *search, const Candidate *explorer,
                           const ArgumentScalar *scalar) {
    InputSampler *sampler = &search->sampler;
    uint64_t fuel = MODEST_FUEL + explorer->steps;
    for (unsigned i = 0; i <= BOUNDARY_COUNT && may_sweep(search); i++) {
        InputSpec spec = spec_copy(sampler, &explorer->loose);
        if (i == BOUNDARY_COUNT) {
            if (!spec_undefine_argument(sampler, &spec, scalar, INITIAL_POISON))
                return;
        } else if (scalar->type != type_ptr()) {
            spec_set_number(sampler, &spec, scalar, boundary_number(scalar->type, i));
        } else if (i == 0 && !param_has(scalar->param, ATTR_NONNULL)) {
            spec.arguments[scalar->word] = (InputValue){0};
        } else {
            force_aliasing(sampler, &spec, try_spec(search, &spec, fuel).trace);
        }
        consider(search, &spec, fuel);
    }
}

// Each kind of result, and each way not to return.
static void sweep_models(InputSearch *search, const Candidate *explorer) {
    for (unsigned i = 1; i < (unsigned)RESULTS_COUNT + STOP_BY_HANGING && may_sweep(search); i++) {
        InputSpec spec = spec_copy(&search->sampler, &explorer->loose);
        spec.behaviour = (ModelBehaviour){.manner = spec.behaviour.manner};
        if (i < RESULTS_COUNT)
            spec.behaviour.results = (uint8_t)i;
        else
            spec.behaviour.stop = (uint8_t)(i - RESULTS_COUNT + STOP_AS_USUAL);
        consider(search, &spec, MODEST_FUEL + explorer->steps);
    }
}

// Whatever a path skips may be harmful for a boundary value or for poison, and whatever it runs may
// touch the same bytes, so all these are tried on each path.
static void sweep(InputSearch *search, Candidate explorer) {
    InputSampler *sampler = &search->sampler;
    const FunctionSummary *summary = sampler->summary;
    for (size_t i = 0; i < summary->scalars.count && i < search->limits.swept_arguments; i++)
        sweep_argument(search, &explorer, &summary->scalars.items[i]);
    if (summary->behaviour)
        sweep_models(search, &explorer);
    for (size_t i = 0; i < explorer.loose.regions.count && may_sweep(search); i++) {
        InputSpec spec = spec_copy(sampler, &explorer.loose);
        if (!spec.regions.items[i].depth && spec_undefine_region(sampler, &spec, i, INITIAL_POISON))
            consider(search, &spec, MODEST_FUEL + explorer.steps);
    }
}

static const char *commonest_skip_reason(const InputSearch *search) {
    ReasonCount commonest = {"no input of a bounded size is enough", 0};
    for (size_t i = 0; i < search->skip_reasons.count; i++)
        if (search->skip_reasons.items[i].count > commonest.count)
            commonest = search->skip_reasons.items[i];
    return commonest.text;
}

// Long runs that have shown nothing new for a while.
static bool is_stagnant(const InputSearch *search) {
    return search->candidates.count && search->attempts > LEAST_ATTEMPTS &&
           search->modest_work > 2 * search->useful_work + STAGNANT_WORK;
}

static bool goes_on(const InputSearch *search) {
    const SearchLimits *limits = &search->limits;
    return search->attempts <= limits->attempts && search->modest_work < limits->modest_work &&
           (search->candidates.count || search->attempts <= limits->fruitless_attempts) &&
           search->refutations < ENOUGH_REFUTATIONS && !is_stagnant(search);
}

SearchResult search_inputs(InputSampler sampler, Interpreters interpreters, SearchLimits limits) {
    const FunctionSummary *summary = sampler.summary;
    InputSearch search = {.sampler = sampler,
                          .interpreters = interpreters,
                          .idle = arena_mark(interpreters.arena),
                          .limits = limits,
                          .usual_size = MODEST_SIZE,
                          .covered = bitset_new(sampler.arena, FEATURE_LIMIT),
                          .tried.arena = sampler.arena};
    if (!summary->words.count && !summary->globals.count && !has_environment(summary)) {
        // There is only one input.
        search.attempts = MODEST_ATTEMPTS;
        search.limits.attempts = MODEST_ATTEMPTS + 1;
    }
    for (search.attempts++; goes_on(&search); search.attempts++)
        attempt(&search);
    for (size_t i = search.explorers.count, swept = 0; i > 0 && swept < limits.swept_arguments;
         swept += summary->scalars.count + (summary->behaviour ? 3 : 1))
        sweep(&search, search.candidates.items[search.explorers.items[--i]]);
    arena_rewind(interpreters.arena, search.idle);
    return (SearchResult){search.candidates, commonest_skip_reason(&search), search.unsupported};
}
