// From a stored example to the reducer and back.
#include "harness/campaign/work/reduction.h"

#include "harness/attribution.h"
#include "harness/campaign/work/process_tree.h"
#include "harness/keys.h"
#include "harness/reduce/reproducer.h"
#include "harness/replay/replay.h"
#include "results/db/query.h"

#include <string.h>

static bool is_introduced(const Example *example) {
    return example->attribution &&
           strcmp(example->attribution, attribution_name(ATTRIBUTION_INTRODUCED)) == 0;
}

bool reduction_load(Reduction *reduction, Arena *arena, Store *store, int64_t finding,
                    Error *error) {
    *reduction = (Reduction){0};
    store_begin_reading(store);
    finding = store_resolve_finding(store, finding);
    Table row = store_findings(store, arena, &(Filter){.id = finding});
    Table signatures = store_signatures(store, arena, finding);
    ExampleVec examples = store_examples(store, arena, finding);
    if (!store_commit(store, error))
        return false;
    if (!examples.count || strcmp(table_cell(&row, 0, "status").text, "ignored") == 0)
        return true;
    const Example *best = examples.items;
    for (size_t i = examples.count; i-- > 0;)
        best = is_introduced(&examples.items[i]) ? &examples.items[i] : best;
    // Signatures that a user has merged are no longer new.
    if (best->reduced_source || signatures.rows.count != 1)
        return true;
    Signature signature = {
        table_cell(&signatures, 0, "kind").text, table_cell(&signatures, 0, "compiler").text,
        table_cell(&signatures, 0, "pass").text, table_cell(&signatures, 0, "key").text};
    *reduction = (Reduction){.finding = finding, .hit = {.signature = signature, .example = *best}};
    return true;
}

typedef struct Deadline {
    double time;
    bool has_stopped_search;
} Deadline;

static bool in_time(void *context, const ReduceProgress *progress) {
    (void)progress;
    Deadline *deadline = context;
    deadline->has_stopped_search = wall_clock() >= deadline->time;
    return !deadline->has_stopped_search;
}

// The reducer keeps the kind and the pass, but may slide into an older bug of that pass.
static bool base_still_passes(Oracle *oracle, Arena *arena, const Example *example,
                              Language language, ArchSet arches, Error *error) {
    const char *commands[] = {example->reduced_command, example->baseline_command};
    JudgeRequest requests[2] = {{.isolated = true}, {.isolated = true}};
    Verdict verdicts[2];
    for (size_t i = 0; i < COUNT_OF(requests); i++)
        if (!(requests[i].toolchain = toolchain_open(arena, commands[i], arches, error)) ||
            !(requests[i].program =
                  program_from_text(arena, "the reduced case", example->reduced_source, language,
                                    requests[i].toolchain, arches, error)))
            return false;
    if (!oracle_judge(oracle, arena, requests, verdicts, COUNT_OF(requests), error))
        return false;
    AttributedVec found = attribute_findings(arena, &verdicts[0], &verdicts[1]);
    return (found.count && found.items[0].attribution == ATTRIBUTION_INTRODUCED) ||
           error_set(error, ERROR_INPUT, "the smaller case fails with the base too");
}

bool reduction_run(const Reduction *reduction, Oracle *oracle, Tally *tally, Error *error) {
    Hit hit = reduction->hit;
    Example *example = &hit.example;
    Deadline deadline = {.time = reduction->deadline};
    ReduceOptions options = {.lists_cures = true, .keep_going = in_time, .context = &deadline};
    Finding finding = finding_of_example(&hit.signature, example), reduced;
    finding.signature = key_without_needs(tally->arena, finding.signature);
    if (!reduce_reproducer(oracle, tally->arena, &finding, FORM_CASE, &options, &reduced, error))
        return false;
    if (!is_simpler(&reduced, &finding))
        return error_set(error, ERROR_INPUT,
                         deadline.has_stopped_search ? "out of time" : "nothing could be cut");
    if (!example_take_reduced(tally->arena, example, &reduced, error))
        return false;
    // A cost is measured against the base all along.
    if (is_introduced(example) && !finding_is_cost(finding.kind) &&
        !base_still_passes(oracle, tally->arena, example, reduced.language, finding.targets, error))
        return false;
    hit.title = title_after_reduction(tally->arena, &hit.signature, &reduced);
    hit.reduction_was_stopped = deadline.has_stopped_search;
    VEC_PUSH(tally->arena, &tally->reduced, hit);
    return true;
}
