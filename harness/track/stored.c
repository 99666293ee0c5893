// From the database's plain strings to the oracle's terms; the reverse of record.c.
#include "harness/track/stored.h"

#include "harness/cli/database.h"
#include "harness/track/snapshot.h"
#include "ir/case/case_file.h"
#include "results/query.h"
#include "results/tracking.h"
#include "support/file.h"

#include <inttypes.h>
#include <string.h>

static const char *or_empty(const char *text) {
    return text ? text : "";
}

static ArchSet targets_from_text(const char *text) {
    ArchSet targets = 0;
    FOR_EACH_ARCH (arch, ALL_ARCHES)
        if (strstr(or_empty(text), arch_name(arch)))
            targets |= 1U << arch;
    return targets;
}

static bool campaign_varied_flags(Store *store, Arena *arena, int64_t campaign) {
    json_t *options = json_loads(store_campaign_options(store, arena, campaign), 0, NULL);
    bool varied = json_object_get(options, "vary-flags");
    json_decref(options);
    return varied;
}

Finding finding_of_example(const Signature *signature, const Example *example) {
    const char *source = example->reduced_source ? example->reduced_source : example->source;
    // Reduction turns C into a case, unless it fails only as C.
    bool is_c =
        strcmp(or_empty(example->language), "c") == 0 && !has_prefix(or_empty(source), CASE_HEADER);
    return (Finding){
        .kind = finding_kind_by_name(signature->kind),
        .targets = targets_from_text(example->targets),
        .compiler =
            or_empty(example->reduced_command ? example->reduced_command : example->command),
        .pass = or_empty(example->blamed_pass ? example->blamed_pass : signature->pass),
        .against = or_empty(example->baseline_command),
        .transformation = or_empty(example->transformation),
        .signature = or_empty(signature->key),
        .summary = or_empty(example->difference),
        .expected = or_empty(example->expected),
        .actual = or_empty(example->actual),
        .reproducer = or_empty(source),
        .language = is_c ? LANGUAGE_C : LANGUAGE_IR,
        .instructions = (size_t)(example->reduced_source ? example->reduced_instructions
                                                         : example->instructions),
    };
}

bool example_take_reduced(Arena *arena, Example *example, const Finding *reduced, Error *error) {
    example->reduced_source = reduced->reproducer;
    example->reduced_command = reduced->compiler;
    example->reduced_instructions = (int64_t)reduced->instructions;
    example->transformation = reduced->transformation;
    example->difference = reduced->summary;
    example->expected = reduced->expected;
    example->actual = reduced->actual;
    const Compiler *compiler = compiler_open(arena, reduced->compiler, reduced->targets, error);
    Snapshots snapshots;
    if (!compiler || !take_snapshots(arena, reduced, compiler, &snapshots, error))
        return false;
    example->before_pass = snapshots.before;
    example->after_pass = snapshots.after;
    return true;
}

static Specimen read_specimen(Store *store, Arena *arena, const Example *example) {
    Signature signature = store_example_signature(store, arena, example->id);
    return (Specimen){*example, finding_of_example(&signature, example),
                      campaign_varied_flags(store, arena, example->campaign)};
}

Specimen specimen_as_found(const Specimen *specimen) {
    Specimen found = *specimen;
    found.example.reduced_source = found.example.reduced_command = NULL;
    Signature signature = {.kind = finding_kind_name(specimen->finding.kind),
                           .pass = specimen->finding.pass,
                           .key = specimen->finding.signature};
    found.finding = finding_of_example(&signature, &found.example);
    return found;
}

Stored stored_read(Store *store, Arena *arena, int64_t id, int64_t example) {
    Stored stored = {.id = store_resolve_finding(store, id)};
    ExampleVec examples = store_examples(store, arena, stored.id);
    for (size_t i = 0; i < examples.count; i++)
        if (!example || examples.items[i].id == example)
            VEC_PUSH(arena, &stored.specimens, read_specimen(store, arena, &examples.items[i]));
    Table row = store_findings(store, arena, &(Filter){.id = stored.id});
    if (!row.rows.count || !stored.specimens.count) {
        store_refuse(store, ERROR_INPUT, "finding %" PRId64 " has no such example", stored.id);
        return stored;
    }
    stored.kind = or_empty(table_cell(&row, 0, "kind").text);
    stored.pass = or_empty(table_cell(&row, 0, "pass").text);
    stored.label = or_empty(table_cell(&row, 0, "compiler").text);
    stored.status = or_empty(table_cell(&row, 0, "status").text);
    stored.title = or_empty(table_cell(&row, 0, "title").text);
    stored.url = table_cell(&row, 0, "url").text;
    stored.note = table_cell(&row, 0, "note").text;
    stored.hits = table_cell(&row, 0, "hits").number;
    return stored;
}

bool stored_from_operand(Invocation *call, Stored *stored) {
    int64_t id;
    Store *store = finding_operand(call, &id) ? database_begin(call, STORE_READ) : NULL;
    if (!store)
        return false;
    *stored = stored_read(store, call->arena, id, call->options[OPTION_EXAMPLE].number);
    return database_end(call, store);
}

bool specimen_can_be_judged(const Specimen *specimen, Error *error) {
    FindingKind kind = specimen->finding.kind;
    if (kind == FINDING_KIND_COUNT || !specimen->finding.targets)
        return error_set(error, ERROR_UNSUPPORTED,
                         "this loopfuzz does not know the finding's kind or its targets");
    if (specimen->example.after_source)
        return error_set(error, ERROR_UNSUPPORTED,
                         "the finding is a pair of files, with no compiler to run again; "
                         "use `loopfuzz check --after`");
    return true;
}
