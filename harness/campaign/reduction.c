// From a stored example to the reducer and back.
#include "harness/campaign/reduction.h"

#include "harness/attribution.h"
#include "harness/campaign/family.h"
#include "harness/track/stored.h"
#include "oracle/reduce/reduce.h"
#include "results/query.h"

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

static bool in_time(void *deadline, const ReduceProgress *progress) {
    (void)progress;
    return wall_clock() < *(double *)deadline;
}

// The reducer keeps the kind and the pass, but may slide into an older bug of that pass.
static bool base_still_passes(const Plan *plan, Oracle *oracle, Arena *arena,
                              const Example *example, Error *error) {
    ArchSet targets = plan->oracle.targets;
    Trial trials[2] = {{.isolated = true}, {.isolated = true}};
    const char *commands[] = {example->reduced_command, example->baseline_command};
    trials[0].program = trials[1].program = program_from_text(
        arena, "the reduced case", example->reduced_source, LANGUAGE_IR, NULL, targets, error);
    for (size_t i = 0; i < COUNT_OF(trials); i++)
        if (!trials[i].program ||
            !(trials[i].compiler = compiler_open(arena, commands[i], targets, error)))
            return false;
    if (!oracle_judge(oracle, arena, trials, COUNT_OF(trials), error))
        return false;
    AttributedVec found = attribute_findings(arena, &trials[0].verdict, &trials[1].verdict);
    return (found.count && found.items[0].attribution == ATTRIBUTION_INTRODUCED) ||
           error_set(error, ERROR_INPUT, "the smaller case fails with the base too");
}

bool reduction_run(const Reduction *reduction, const Plan *plan, Oracle *oracle, Tally *tally,
                   Error *error) {
    Hit hit = reduction->hit;
    Example *example = &hit.example;
    double deadline = reduction->deadline;
    ReduceOptions options = {.keep_going = in_time, .context = &deadline};
    Finding finding = finding_of_example(&hit.signature, example), reduced;
    if (!reduce_finding(oracle, tally->arena, &finding, &options, &reduced, error) ||
        !example_take_reduced(tally->arena, example, &reduced, error))
        return false;
    // Stored as reduced, it would never get another turn.
    if (wall_clock() >= deadline && reduced.instructions >= finding.instructions)
        return error_set(error, ERROR_INPUT, "out of time");
    // A cost is measured against the base all along.
    if (is_introduced(example) && !finding_is_cost(finding.kind) &&
        !base_still_passes(plan, oracle, tally->arena, example, error))
        return false;
    VEC_PUSH(tally->arena, &tally->reduced, hit);
    return true;
}
