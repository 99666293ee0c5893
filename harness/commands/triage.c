// `triage`: changing findings by hand.
#include "results/db/triage.h"

#include "harness/cli/database.h"
#include "harness/cli/output.h"
#include "results/db/findings.h"
#include "results/db/query.h"

// Returns the finding that a split has made, or 0.
static int64_t regroup(Store *store, const Option *options, int64_t id) {
    if (options[OPTION_MERGE].given)
        store_join_findings(store, id, options[OPTION_MERGE].number);
    if (options[OPTION_SPLIT_EXAMPLE].given)
        return store_split_example(store, id, options[OPTION_SPLIT_EXAMPLE].number);
    if (options[OPTION_SPLIT].given)
        store_split_signature(store, id, options[OPTION_SPLIT].number);
    return options[OPTION_SPLIT].number;
}

static Status run_triage(Invocation *call) {
    static const char *const shown[] = {"id", "kind", "status", "pass", "hits", "url", "note"};
    const Option *options = call->options;
    Triage triage = {.status = options[OPTION_STATUS].text,
                     .url = options[OPTION_URL].text,
                     .note = options[OPTION_NOTE].text};
    if (!triage.status && triage.url && *triage.url)
        triage.status = "reported";
    bool edits = triage.status || triage.url || triage.note;
    int regroupings = options[OPTION_MERGE].given + options[OPTION_SPLIT].given +
                      options[OPTION_SPLIT_EXAMPLE].given;
    if (!edits && !regroupings)
        return command_misused(call, "nothing to change; see `loopfuzz triage --help`");
    if (regroupings > 1)
        return command_misused(call, "give only one of --merge, --split and --split-example");

    int64_t id;
    Store *store = finding_operand(call, &id) ? database_begin(call, STORE_UPDATE) : NULL;
    if (!store)
        return command_failed(call);
    id = store_resolve_finding(store, id);
    int64_t split = regroup(store, options, id);
    if (edits)
        store_triage(store, id, &triage);
    Table table = store_findings(store, call->arena, &(Filter){.id = id});
    if (split) {
        Table more = store_findings(store, call->arena, &(Filter){.id = split});
        for (size_t i = 0; i < more.rows.count; i++)
            VEC_PUSH(call->arena, &table.rows, more.rows.items[i]);
    }
    if (!database_end(call, store))
        return command_failed(call);
    if (!options[OPTION_JSON].given)
        table = table_select(call->arena, &table, shown, COUNT_OF(shown));
    return print_table(call, &table);
}

const Subcommand triage_command = {
    .name = "triage",
    .operands = "ID",
    .least_operands = 1,
    .most_operands = 1,
    .summary = "set a finding's status or note; merge and split findings",
    .example = "triage 3 --url https://example.org/bugs/42 --note 'needs -O2'",
    .options = {OPTION_STATUS, OPTION_URL, OPTION_NOTE, OPTION_MERGE, OPTION_SPLIT,
                OPTION_SPLIT_EXAMPLE, OPTION_JSON, OPTION_DB},
    .run = run_triage,
};
