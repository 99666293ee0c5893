// `show`: one finding, with its history and one example in full.
#include "harness/cli/database.h"
#include "harness/cli/output.h"
#include "results/db/findings.h"
#include "results/db/query.h"
#include "results/report/escape.h"

#include <inttypes.h>
#include <string.h>

enum { HISTORY_SHOWN = 10 };

typedef struct Dossier {
    Table finding;
    Table signatures;
    Table history;
    ExampleVec examples;
    const Example *example; // the one that is shown
    Table tools;
} Dossier;

static void gather(Dossier *dossier, Invocation *call, Store *store, int64_t id) {
    int64_t finding = store_resolve_finding(store, id);
    int64_t wanted = call->options[OPTION_EXAMPLE].number;
    *dossier = (Dossier){
        .finding = store_findings(store, call->arena, &(Filter){.id = finding}),
        .signatures = store_signatures(store, call->arena, finding),
        .history = store_history(store, call->arena, finding),
        .examples = store_examples(store, call->arena, finding),
    };
    for (size_t i = 0; i < dossier->examples.count && !dossier->example; i++)
        if (!wanted || dossier->examples.items[i].id == wanted)
            dossier->example = &dossier->examples.items[i];
    if (dossier->example && dossier->finding.rows.count)
        dossier->tools = store_example_tools(store, call->arena, dossier->example->id);
    else
        store_refuse(store, ERROR_INPUT, "finding %" PRId64 " has no such example", finding);
}

static const char *best_source(const Example *example) {
    return example->reduced_source ? example->reduced_source : example->source;
}

static json_t *json_unless(int64_t number, int64_t absent) {
    return number == absent ? json_null() : json_integer(number);
}

static json_t *example_to_json(const Example *example) {
    json_t *object = json_pack("{sI sI so so so}", "id", (json_int_t)example->id, "campaign",
                               (json_int_t)example->campaign, "program",
                               json_unless(example->program, NO_PROGRAM), "instructions",
                               json_unless(example->instructions, 0), "reduced_instructions",
                               json_unless(example->reduced_instructions, 0));
#define TEXT(name) json_object_set_new(object, #name, json_of_text(example->name));
#include "results/db/example.def"
#undef TEXT
    json_object_set_new(object, "targets", json_of_list(example->targets));
    return object;
}

static void print_as_json(const Dossier *dossier) {
    json_t *rows = table_to_json(&dossier->finding);
    json_t *object = json_incref(json_array_get(rows, 0));
    json_decref(rows);
    json_t *ids = json_array();
    for (size_t i = 0; i < dossier->examples.count; i++)
        json_array_append_new(ids, json_integer(dossier->examples.items[i].id));
    json_object_set_new(object, "signatures", table_to_json(&dossier->signatures));
    json_object_set_new(object, "history", table_to_json(&dossier->history));
    json_object_set_new(object, "examples", ids);
    json_object_set_new(object, "example", example_to_json(dossier->example));
    json_object_set_new(object, "tools", table_to_json(&dossier->tools));
    print_json(object);
}

static void print_section(Arena *arena, const char *title, const Table *table) {
    StrBuf text = {.arena = arena};
    table_print_text(&text, table);
    printf("\n%s\n%s", title, strbuf_text(&text));
}

static void print_example(Arena *arena, const Dossier *dossier) {
    const Example *example = dossier->example;
    printf("\nExample %" PRId64, example->id);
    const char *separator = " (others:";
    for (size_t i = 0; i < dossier->examples.count; i++)
        if (&dossier->examples.items[i] != example) {
            printf("%s %" PRId64, separator, dossier->examples.items[i].id);
            separator = ",";
        }
    puts(dossier->examples.count > 1 ? ")" : "");
    print_field(arena, "origin", example->origin);
    print_field(arena, "command", example->command);
    if (example->reduced_command && strcmp(example->reduced_command, example->command) != 0)
        print_field(arena, "reduced to", example->reduced_command);
    print_field(arena, "against", example->baseline_command);
    print_field(arena, "attribution", example->attribution);
    print_field(arena, "targets", example->targets);
    print_field(arena, "transformation", example->transformation);
    print_field(arena, "difference", example->difference);
    print_field(arena, "expected", example->expected);
    print_field(arena, "actual", example->actual);
    print_section(arena, "Tools", &dossier->tools);
    printf("\nReproducer%s\n%s", example->reduced_source ? ", reduced" : "",
           escape_lines(arena, best_source(example)));
    if (example->after_source)
        printf("\nAfter optimization\n%s", escape_lines(arena, example->after_source));
}

static void print_as_text(Arena *arena, const Dossier *dossier) {
    const Table *finding = &dossier->finding;
    for (size_t i = 0; i < finding->columns.count; i++)
        print_field(arena, finding->columns.items[i], cell_text(arena, &finding->rows.items[0][i]));
    if (dossier->signatures.rows.count > 1)
        print_section(arena, "Merged from", &dossier->signatures);
    Table recent = dossier->history;
    size_t older = recent.rows.count > HISTORY_SHOWN ? recent.rows.count - HISTORY_SHOWN : 0;
    if (older) {
        recent.rows.items += older;
        recent.rows.count -= older;
    }
    print_section(arena, older ? "Recent history" : "History", &recent);
    print_example(arena, dossier);
}

static Status run_show(Invocation *call) {
    int64_t id;
    Store *store = finding_operand(call, &id) ? database_begin(call, STORE_READ) : NULL;
    if (!store)
        return command_failed(call);
    Dossier dossier;
    gather(&dossier, call, store, id);
    if (!database_end(call, store))
        return command_failed(call);
    if (call->options[OPTION_SOURCE].given)
        fputs(best_source(dossier.example), stdout);
    else if (call->options[OPTION_JSON].given)
        print_as_json(&dossier);
    else
        print_as_text(call->arena, &dossier);
    return STATUS_OK;
}

const Subcommand show_command = {
    .name = "show",
    .operands = "ID",
    .least_operands = 1,
    .most_operands = 1,
    .summary = "show one finding with its reproducer",
    .example = "show 3 --source > bug.ll",
    .options = {OPTION_EXAMPLE, OPTION_SOURCE, OPTION_JSON, OPTION_DB},
    .run = run_show,
};
