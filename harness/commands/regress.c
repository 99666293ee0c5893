// `regress`: replay the stored findings, and record which are fixed and which are back.
#include "harness/campaign/family.h"
#include "harness/cli/database.h"
#include "harness/cli/output.h"
#include "harness/record.h"
#include "harness/track/retrial.h"
#include "results/escape.h"
#include "results/junit.h"
#include "results/query.h"
#include "results/tracking.h"
#include "support/file.h"
#include "support/map.h"

#include <inttypes.h>
#include <string.h>

// A finding becomes fixed only after its best reproducer has passed this often in a row.
enum { PASSES_TO_FIX = 3 };

// Probing and hashing a compiler take longer than a replay, so each is done once.
typedef struct Opened {
    const Compiler *compiler; // NULL with `error`
    Build build;              // without its label and revision
    Error error;
} Opened;

typedef struct Regress {
    Invocation *call;
    Store *store; // opened once, since that checks the whole file
    OracleOptions oracle;
    const Contender *given; // NULL: each finding's own compiler
    Map opened;             // by targets and command
    Table table;
    VEC(JunitCase) cases;
    size_t outcomes[REPLAY_COULD_NOT_RUN + 1];
    size_t reopened;
    bool environment_failed;
} Regress;

// One finding's replay.
typedef struct Round {
    Arena arena;
    Stored stored;
    const char *command;
    Build build;
    Retrial retrial;
    // What the database says afterwards.
    News news;
    const char *status;
    Bounds bounds;
} Round;

static const Opened *open_once(Regress *regress, const char *command, ArchSet targets) {
    Arena *arena = regress->call->arena;
    const char *key = arena_printf(arena, "%u %s", targets, command);
    const Opened *known = map_get_string(&regress->opened, key);
    if (known)
        return known;
    Opened *opened = NEW(arena, Opened);
    map_set_string(&regress->opened, key, opened);
    Contender contender = {.compiler = compiler_open(arena, command, targets, &opened->error)};
    Setting setting;
    if (contender.compiler && setting_survey(arena, &setting, &(ContenderVec){&contender, 1, 1},
                                             &(OracleOptions){0}, &opened->error))
        *opened = (Opened){.compiler = contender.compiler, .build = setting.builds.items[0]};
    return opened;
}

static bool try_specimen(Regress *regress, Round *round, const Specimen *specimen, Error *error) {
    round->command = command_for_replay(&round->arena, specimen, regress->given);
    Finding finding = specimen->finding;
    if (!specimen_can_be_judged(specimen, error))
        return false;
    const Opened *opened = open_once(regress, round->command, finding.targets);
    *error = opened->error;
    round->build = opened->build;
    return opened->compiler && retry_finding(&round->arena, &regress->oracle, &finding,
                                             opened->compiler, &round->retrial, error);
}

static ReplayOutcome replay_specimen(Regress *regress, Round *round, const Specimen *specimen) {
    Error error;
    if (!try_specimen(regress, round, specimen, &error)) {
        regress->environment_failed |= error.kind == ERROR_ENVIRONMENT;
        round->retrial = (Retrial){.outcome = REPLAY_COULD_NOT_RUN,
                                   .detail = arena_strdup(&round->arena, error.message)};
    }
    return round->retrial.outcome;
}

static void add_unreduced_specimens(Round *round) {
    Stored *stored = &round->stored;
    for (size_t i = 0, count = stored->specimens.count; i < count; i++) {
        Specimen specimen = stored->specimens.items[i];
        if (specimen.example.reduced_source && specimen_can_be_judged(&specimen, &(Error){0}))
            VEC_PUSH(&round->arena, &stored->specimens, specimen_as_found(&specimen));
    }
}

// It passes only if every example does, both reduced and as it was found: a patch may cure the
// smallest and leave the bug.
static void replay_finding(Regress *regress, Round *round) {
    add_unreduced_specimens(round);
    const Stored *stored = &round->stored;
    const Specimen *undecided = NULL;
    for (size_t i = 0; i < stored->specimens.count; i++) {
        ReplayOutcome outcome = replay_specimen(regress, round, &stored->specimens.items[i]);
        if (outcome == REPLAY_FAILS || outcome == REPLAY_FLAKY)
            return;
        if (outcome == REPLAY_COULD_NOT_RUN && !undecided)
            undecided = &stored->specimens.items[i];
    }
    if (undecided && stored->specimens.count == 1)
        return;
    int repeats = strcmp(stored->status, "fixed") == 0 && !undecided ? 0 : PASSES_TO_FIX - 1;
    const Specimen *again = undecided ? undecided : &stored->specimens.items[0];
    while (repeats-- > 0 && replay_specimen(regress, round, again) == REPLAY_PASSES)
        continue;
    if (round->retrial.outcome == REPLAY_FAILS)
        round->retrial.outcome = REPLAY_FLAKY;
}

static bool record_round(const Regress *regress, Round *round) {
    Invocation *call = regress->call;
    Store *store = regress->store;
    store_begin(store);
    int64_t id = round->stored.id;
    round->build.compiler = regress->given ? regress->given->label : round->stored.label;
    round->build.revision = call->options[OPTION_REVISION].text;
    round->news = store_add_replay(store, &(Replay){.finding = id,
                                                    .build = store_add_build(store, &round->build),
                                                    .outcome = round->retrial.outcome,
                                                    .command = round->command,
                                                    .detail = round->retrial.detail});
    Table row = store_findings(store, call->arena, &(Filter){.id = id});
    round->status = row.rows.count ? table_cell(&row, 0, "status").text : NULL;
    round->bounds = store_bounds(store, call->arena, id);
    return store_commit(store, &call->error);
}

static JunitCase junit_case(Arena *arena, const Round *round, double seconds) {
    static const JunitResult results[] = {[REPLAY_FAILS] = JUNIT_FAILURE,
                                          [REPLAY_PASSES] = JUNIT_PASSED,
                                          [REPLAY_FLAKY] = JUNIT_FAILURE,
                                          [REPLAY_COULD_NOT_RUN] = JUNIT_ERROR};
    const Stored *stored = &round->stored;
    const Retrial *retrial = &round->retrial;
    const char *fields[][2] = {{"command", round->command},
                               {"status", round->status},
                               {"first bad", round->bounds.first_bad},
                               {"last good", round->bounds.last_good},
                               {"url", stored->url},
                               {"note", stored->note},
                               {"expected", retrial->finding.expected},
                               {"actual", retrial->finding.actual}};
    StrBuf detail = {.arena = arena};
    for (size_t i = 0; i < COUNT_OF(fields); i++)
        if (fields[i][1] && *fields[i][1])
            strbuf_printf(&detail, "%s: %s\n", fields[i][0], fields[i][1]);
    return (JunitCase){
        .group = arena_strdup(arena, round->build.compiler),
        .name = arena_printf(arena, "finding %" PRId64 ": %s%s%s", stored->id, stored->kind,
                             *stored->pass ? " in " : "", stored->pass),
        .result = results[retrial->outcome],
        .type = round->news == NEWS_REOPENED ? "reopened" : outcome_name(retrial->outcome),
        .message = arena_strdup(arena, retrial->detail),
        .detail = strbuf_text(&detail),
        .seconds = seconds};
}

static void add_results(Regress *regress, const Round *round, double seconds) {
    Arena *arena = regress->call->arena;
    const Stored *stored = &round->stored;
    ReplayOutcome outcome = round->retrial.outcome;
    const Cell cells[] = {number_cell(stored->id),
                          text_cell(arena_strdup(arena, stored->kind)),
                          text_cell(*stored->pass ? arena_strdup(arena, stored->pass) : NULL),
                          text_cell(arena_strdup(arena, round->build.compiler)),
                          text_cell(outcome_name(outcome)),
                          text_cell(round->status),
                          text_cell(round->bounds.first_bad),
                          text_cell(round->bounds.last_good)};
    VEC_PUSH(arena, &regress->table.rows, arena_copy(arena, cells, sizeof cells));
    VEC_PUSH(arena, &regress->cases, junit_case(arena, round, seconds));
    regress->outcomes[outcome]++;
    regress->reopened += round->news == NEWS_REOPENED;
    fprintf(stderr, "finding %" PRId64 ": %s%s%s\n", stored->id, VEC_LAST(&regress->cases).type,
            *round->retrial.detail ? ": " : "", escape_line(arena, round->retrial.detail));
}

// Each finding is read and recorded by itself, so no lock is held while a compiler runs.
static bool regress_finding(Regress *regress, int64_t id) {
    store_begin_reading(regress->store);
    Round round = {0};
    round.stored = stored_read(regress->store, &round.arena, id, 0);
    double began = wall_clock();
    bool ok = store_commit(regress->store, &regress->call->error);
    if (ok)
        replay_finding(regress, &round);
    ok = ok && record_round(regress, &round);
    if (ok)
        add_results(regress, &round, wall_clock() - began);
    arena_free(&round.arena);
    return ok;
}

typedef VEC(int64_t) IdVec;

// Those that the operands name, or else all that are not ignored.
static bool choose_findings(Invocation *call, IdVec *ids) {
    for (size_t i = 0; i < call->operands.count; i++) {
        VEC_PUSH(call->arena, ids, 0);
        if (!parse_whole_number(call->operands.items[i], 1, &VEC_LAST(ids), &call->error))
            return error_prefix(&call->error, "the id of a finding");
    }
    Store *store = database_begin(call, STORE_READ);
    if (!store)
        return false;
    for (size_t i = 0; i < ids->count; i++)
        ids->items[i] = store_resolve_finding(store, ids->items[i]);
    Table all = ids->count ? (Table){0} : store_findings(store, call->arena, &(Filter){0});
    for (size_t i = 0; i < all.rows.count; i++)
        if (strcmp(table_cell(&all, i, "status").text, "ignored") != 0)
            VEC_PUSH(call->arena, ids, table_cell(&all, i, "id").number);
    return database_end(call, store);
}

static Status report(const Regress *regress) {
    Invocation *call = regress->call;
    const size_t *outcomes = regress->outcomes;
    Status status = print_table(call, &regress->table);
    fprintf(stderr, "%zu pass, %zu fail (%zu reopened), %zu flaky, %zu could not run\n",
            outcomes[REPLAY_PASSES], outcomes[REPLAY_FAILS], regress->reopened,
            outcomes[REPLAY_FLAKY], outcomes[REPLAY_COULD_NOT_RUN]);
    const char *path = call->options[OPTION_JUNIT].text;
    StrBuf xml = {.arena = call->arena};
    junit_print(&xml, "loopfuzz regress", regress->cases.items, regress->cases.count);
    if (path && !file_write(path, xml.data, xml.length, &call->error))
        return command_failed(call);
    return regress->reopened             ? STATUS_FINDING
           : regress->environment_failed ? STATUS_ENVIRONMENT
                                         : status;
}

static Status run_regress(Invocation *call) {
    static const char *columns[] = {"id",     "kind",   "pass",      "compiler",
                                    "replay", "status", "first_bad", "last_good"};
    Regress regress = {.call = call,
                       .oracle = oracle_options(call),
                       .opened = {.arena = call->arena},
                       .table = {.columns = {columns, COUNT_OF(columns), COUNT_OF(columns)}}};
    IdVec ids = {0};
    if (!given_contender(call, &regress.given) || !choose_findings(call, &ids))
        return command_failed(call);
    if (call->options[OPTION_LABEL].given && !regress.given)
        return command_misused(call, "--label names the --compiler, and none is given");
    regress.store = database_open(call, STORE_UPDATE);
    bool ok = regress.store;
    for (size_t i = 0; ok && i < ids.count; i++)
        ok = regress_finding(&regress, ids.items[i]);
    store_close(regress.store);
    return ok ? report(&regress) : command_failed(call);
}

static void explain(StrBuf *out) {
    strbuf_puts(out, "\nIt runs the compiler commands that are stored in the database. A --compiler"
                     "\nchanges the state of only those findings that are filed under its label.\n"
                     "Exit status: 1 if a finding is reopened.\n");
}

const Subcommand regress_command = {
    .name = "regress",
    .operands = "[ID...]",
    .most_operands = ANY_NUMBER,
    .summary = "replay the findings, and record which are fixed or back",
    .example = "regress --revision 4f2a91c --junit regress.xml",
    .options = {OPTION_JUNIT, OPTION_JSON, OPTION_CSV, OPTION_DB, OPTION_LABEL, OPTION_REVISION,
                ORACLE_OPTIONS},
    .more_help = explain,
    .run = run_regress,
};
