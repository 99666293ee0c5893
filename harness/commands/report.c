// `report`: the database as one web page. It runs none of the commands that are stored there.
#include "harness/cli/database.h"
#include "harness/cli/output.h"
#include "harness/version.h"
#include "ir/compiler/tables.h"
#include "results/report/html.h"

static Status run_report(Invocation *call) {
    if (!call->options[OPTION_OUTPUT].given)
        return command_misused(call, "report needs -o FILE.html, or -o - for standard output");

    HtmlRule rules[RULE_COUNT];
    for (Rule rule = 0; rule < RULE_COUNT; rule++)
        rules[rule] =
            (HtmlRule){rule_table[rule].name, rule_table[rule].remark, rule_table[rule].moves};
    HtmlOptions options = {
        .database = database_path(call),
        .version = loopfuzz_version(),
        .since = call->options[OPTION_NEWS_SINCE].text,
        .rules = rules,
        .rule_count = RULE_COUNT,
    };
    Store *store = database_begin(call, STORE_READ);
    if (!store)
        return command_failed(call);
    StrBuf page = {.arena = call->arena};
    store_print_html(store, &options, &page);
    return database_end(call, store) ? write_output(call, &page) : command_failed(call);
}

const Subcommand report_command = {
    .name = "report",
    .summary = "write the database as one self-contained web page",
    .example = "report --db nightly.db -o report.html",
    .options = {OPTION_OUTPUT, OPTION_NEWS_SINCE, OPTION_DB},
    .run = run_report,
};
