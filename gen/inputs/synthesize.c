// Searches each function of a case, once for each vscale that is worth trying.
#include "gen/inputs/synthesize.h"

#include "gen/inputs/search.h"
#include "ir/core/unsupported.h"

enum { VSCALE_LIMIT = 3 };
// The bytes of visible globals that the inputs of one function have compared, in all.
enum { COMPARED_SIZE_LIMIT = 384 << 20 };

typedef struct Synthesis {
    Case *test;
    const SynthesisRequest *request;
    Interpreters interpreters;
    Arena scratch; // for one function
    size_t per_function;
} Synthesis;

static uint64_t count_entries(const Module *module) {
    uint64_t count = 0;
    for (size_t i = 0; i < module->functions.count; i++)
        count += function_is_entry(module->functions.items[i]);
    return count;
}

static SearchLimits limits_of(const Synthesis *synthesis) {
    const SynthesisRequest *request = synthesis->request;
    if (request->quick)
        return (SearchLimits){.attempts = 32 + 2 * request->per_function,
                              .fruitless_attempts = 32,
                              .swept_arguments = 12,
                              .modest_work = 120000,
                              .generous_work = 120000,
                              .work_for_first = 120000};
    // Against a rival every candidate is a test, whether or not it is chosen.
    size_t attempts = (256 + 12 * request->per_function) * (request->rival ? 3 : 1);
    // The functions of a large file share the work, down to an eighth each.
    uint64_t sharers = 1 + count_entries(synthesis->test->module) / 8;
    sharers = sharers < 8 ? sharers : 8;
    return (SearchLimits){.attempts = attempts,
                          .fruitless_attempts = attempts,
                          .swept_arguments = 512,
                          .modest_work = 6000000 / sharers,
                          .generous_work = 4 * SYNTHESIS_FUEL / sharers,
                          .work_for_first = 4 * SYNTHESIS_FUEL};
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

// The least that the function allows, and if it can tell, the next ones. Returns their number.
static size_t list_vscales(const FunctionSummary *summary, unsigned vscales[VSCALE_LIMIT]) {
    const Attributes *attributes = &summary->function->attributes;
    unsigned least = attributes->vscale_min ? attributes->vscale_min : 1;
    unsigned most = attributes->vscale_max && attributes->vscale_max < INPUT_MAX_VSCALE
                        ? attributes->vscale_max
                        : INPUT_MAX_VSCALE;
    vscales[0] = summary->scales || least > 1 ? least : 0;
    size_t count = 1;
    for (; summary->scales && count < VSCALE_LIMIT && least << count <= most; count++)
        vscales[count] = least << count;
    return count;
}

// Its reason is NULL if nothing was skipped.
static SkippedFunction synthesize_function(Synthesis *synthesis, const Function *function) {
    const SynthesisRequest *request = synthesis->request;
    Case *test = synthesis->test;
    Arena *scratch = &synthesis->scratch;
    FunctionSummary summary = summarize_function(scratch, test, function, request->rival);
    unsigned vscales[VSCALE_LIMIT];
    size_t rounds = list_vscales(&summary, vscales), first = test->inputs.count;
    SkippedFunction skipped = {.function = function};
    for (size_t i = 0; i < rounds; i++) {
        if (vscales[i] > INPUT_MAX_VSCALE || !summarize_arguments(scratch, &summary, vscales[i]))
            return (SkippedFunction){function, "unsupported: arguments or a vscale so large", true};
        InputSampler sampler = {scratch, rng_new(request->seed + i, function->id), &summary};
        SearchResult found = search_inputs(sampler, synthesis->interpreters, limits_of(synthesis));
        size_t left = synthesis->per_function - (test->inputs.count - first);
        choose_candidates(scratch, &found.candidates, (left + rounds - i - 1) / (rounds - i));
        for (size_t k = 0; k < found.candidates.count; k++)
            VEC_PUSH(test->module->arena, &test->inputs,
                     spec_build(test->module->arena, &summary, &found.candidates.items[k].spec));
        if (found.unsupported)
            skipped = (SkippedFunction){function, found.unsupported, true};
        else if (!skipped.unsupported)
            skipped.skip_reason = test->inputs.count == first ? found.skip_reason : NULL;
    }
    return skipped;
}

SkippedFunctionVec case_synthesize(Case *test, const SynthesisRequest *request) {
    Arena *arena = test->module->arena, runs = {0};
    Synthesis synthesis = {
        .test = test,
        .request = request,
        .interpreters = {&runs, interpreter_new(&runs, test->module, test->models),
                         request->rival ? interpreter_new(&runs, request->rival, test->models)
                                        : NULL,
                         request->builtins, test->has_c_heap},
        .per_function = affordable_inputs(test->module, request->per_function)};
    SkippedFunctionVec all = {0};
    for (size_t i = 0; i < test->module->functions.count; i++) {
        const Function *function = test->module->functions.items[i];
        if (!function_is_entry(function))
            continue;
        const Unsupported *mark = function_reaches_unsupported(function);
        SkippedFunction skipped = mark ? (SkippedFunction){function, mark->message, true}
                                       : synthesize_function(&synthesis, function);
        skipped.skip_reason = arena_strdup(arena, skipped.skip_reason);
        if (skipped.skip_reason)
            VEC_PUSH(arena, &all, skipped);
        arena_reset(&synthesis.scratch);
    }
    arena_free(&synthesis.scratch);
    arena_free(&runs);
    return all;
}
