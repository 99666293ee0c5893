// `regress`: replay the stored findings, and record which are fixed and which are back.
#include "harness/campaign/work/process_tree.h"
#include "harness/cli/database.h"
#include "harness/cli/output.h"
#include "harness/record.h"
#include "harness/replay/ancestry.h"
#include "harness/replay/replay.h"
#include "results/db/query.h"
#include "results/db/tracking.h"
#include "results/report/escape.h"
#include "results/report/junit.h"
#include "support/map.h"

#include <inttypes.h>
#include <string.h>

// A finding becomes or stays fixed only if its best reproducer passes this often in a row.
enum { PASSES_TO_FIX = 3 };

// Probing and hashing a compiler take longer than a replay, so each is done once.
typedef struct Opened {
    const Toolchain *compiler; // NULL with `error`
    CompilerBuild build;       // without its label and revision
    Error error;
} Opened;

typedef struct Regress {
    Invocation *call;
    Store *store; // opened once, since that checks the whole file
    OracleOptions oracle;
    const CompilerArg *given; // NULL: each finding's own compiler
    Map opened;               // by targets and command
    Table table;
    VEC(JunitCase) cases;
    size_t outcomes[REPLAY_COULD_NOT_RUN + 1];
    size_t reopened, new_failures;
    bool environment_failed;
} Regress;

// One finding's replay.
typedef struct FindingReplay {
    Arena arena;
    StoredFinding stored;
    const char *command;
    CompilerBuild build;
    ReplayResult replayed;
    ReplayResult other; // the first that fails in another way, if one does
    // What the database says afterwards.
    News news;
    bool other_is_news;
    const char *status;
    Bounds bounds;
} FindingReplay;

static const Opened *open_once(Regress *regress, const char *command, ArchSet targets) {
    Arena *arena = regress->call->arena;
    const char *key = arena_printf(arena, "%u %s", targets, command);
    const Opened *known = map_get_string(&regress->opened, key);
    if (known)
        return known;
    Opened *opened = NEW(arena, Opened);
    map_set_string(&regress->opened, key, opened);
    CompilerArg arg = {.toolchain = toolchain_open(arena, command, targets, &opened->error)};
    Versions versions;
    if (arg.toolchain && versions_find(arena, &versions, &(CompilerArgVec){&arg, 1, 1},
                                       &(OracleOptions){0}, &opened->error))
        *opened = (Opened){.compiler = arg.toolchain, .build = versions.builds.items[0]};
    return opened;
}

static bool try_example(Regress *regress, FindingReplay *round, const StoredExample *kept,
                        Error *error) {
    round->command = command_for_replay(&round->arena, kept, regress->given);
    Finding finding = kept->finding;
    if (!example_can_be_judged(kept, error))
        return false;
    const Opened *opened = open_once(regress, round->command, finding.targets);
    *error = opened->error;
    round->build = opened->build;
    return opened->compiler && replay_reproducer(&round->arena, &regress->oracle, &finding,
                                                 opened->compiler, &round->replayed, error);
}

static ReplayOutcome replay_example(Regress *regress, FindingReplay *round,
                                    const StoredExample *kept) {
    Error error;
    if (!try_example(regress, round, kept, &error)) {
        regress->environment_failed |= error.kind == ERROR_ENVIRONMENT;
        round->replayed = (ReplayResult){.outcome = REPLAY_COULD_NOT_RUN,
                                         .detail = arena_strdup(&round->arena, error.message)};
    }
    if (round->replayed.fails_otherwise && !round->other.fails_otherwise)
        round->other = round->replayed;
    return round->replayed.outcome;
}

static void add_unreduced_example(FindingReplay *round) {
    StoredFinding *stored = &round->stored;
    for (size_t i = 0, count = stored->examples.count; i < count; i++) {
        StoredExample kept = stored->examples.items[i];
        if (kept.example.reduced_source && example_can_be_judged(&kept, &(Error){0}))
            VEC_PUSH(&round->arena, &stored->examples, example_as_found(&kept));
    }
}

// It passes only if every example does, both reduced and as it was found: a patch may cure the
// smallest and leave the bug.
static void replay_finding(Regress *regress, FindingReplay *round) {
    add_unreduced_example(round);
    const StoredFinding *stored = &round->stored;
    ReplayResult undecided = {.outcome = REPLAY_PASSES};
    for (size_t i = 0; i < stored->examples.count; i++) {
        ReplayOutcome outcome = replay_example(regress, round, &stored->examples.items[i]);
        if (outcome == REPLAY_FAILS || outcome == REPLAY_FLAKY)
            return;
        if (undecided.outcome == REPLAY_PASSES)
            undecided = round->replayed;
    }
    if (undecided.outcome != REPLAY_PASSES) {
        round->replayed = round->other.fails_otherwise ? round->other : undecided;
        return;
    }
    for (int passes = 1; passes < PASSES_TO_FIX && round->replayed.outcome == REPLAY_PASSES;
         passes++)
        replay_example(regress, round, &stored->examples.items[0]);
    if (round->replayed.outcome == REPLAY_FAILS)
        round->replayed.outcome = REPLAY_FLAKY;
}

// It is stored as `check --db` would store it.
static Recorded record_other_failure(const Regress *regress, FindingReplay *round, int64_t build) {
    Store *store = regress->store;
    Campaign campaign = {.command = "check", .options = "{}", .shards = 1, .state = "finished"};
    store_add_campaign(store, &campaign);
    store_use_build(store, campaign.id, build, "tested");
    Hit hit = hit_of_finding(&round->arena, &round->other.finding,
                             &(CompilerArg){.label = round->build.compiler, .build = build});
    hit.example.campaign = campaign.id;
    hit.example.origin =
        arena_printf(&round->arena, "the reproducer of finding %" PRId64, round->stored.id);
    Ancestry ancestry = ancestry_new(&round->arena, &regress->oracle);
    ancestry_place_hit(&ancestry, store, &hit);
    Recorded recorded = store_add_hit(store, &hit);
    campaign.totals.programs = 1;
    store_update_campaign(store, &campaign);
    return recorded;
}

static bool record_round(const Regress *regress, FindingReplay *round) {
    Invocation *call = regress->call;
    Store *store = regress->store;
    ReplayResult *replayed = &round->replayed;
    store_begin(store);
    int64_t id = round->stored.id;
    round->build.compiler = regress->given ? regress->given->label : round->stored.label;
    round->build.revision = call->options[OPTION_REVISION].text;
    int64_t build = store_add_build(store, &round->build);
    bool is_own_compiler = strcmp(round->build.compiler, round->stored.label) == 0;
    if (round->other.fails_otherwise) {
        Recorded other = record_other_failure(regress, round, build);
        round->other_is_news = other.news != NEWS_NONE ||
                               (is_own_compiler && strcmp(round->stored.status, "fixed") == 0);
        replayed->detail = arena_printf(
            &round->arena, "%s; %s stored as finding %" PRId64, replayed->detail,
            replayed->fails_otherwise ? "that is" : "another failure is", other.finding);
    }
    round->news = store_add_replay(store, &(Replay){.finding = id,
                                                    .build = build,
                                                    .outcome = replayed->outcome,
                                                    .command = round->command,
                                                    .detail = replayed->detail});
    if (replayed->outcome == REPLAY_FLAKY && is_own_compiler)
        round->news = store_reopen_flaky(store, id);
    Table row = store_findings(store, call->arena, &(Filter){.id = id});
    round->status = row.rows.count ? table_cell(&row, 0, "status").text : NULL;
    round->bounds = store_bounds(store, call->arena, id);
    return store_commit(store, &call->error);
}

static JunitCase junit_case(Arena *arena, const FindingReplay *round, double seconds) {
    static const JunitResult results[] = {[REPLAY_FAILS] = JUNIT_FAILURE,
                                          [REPLAY_PASSES] = JUNIT_PASSED,
                                          [REPLAY_FLAKY] = JUNIT_FAILURE,
                                          [REPLAY_COULD_NOT_RUN] = JUNIT_ERROR};
    const StoredFinding *stored = &round->stored;
    const ReplayResult *replayed = &round->replayed;
    const char *fields[][2] = {{"command", round->command},
                               {"status", round->status},
                               {"first bad", round->bounds.first_bad},
                               {"last good", round->bounds.last_good},
                               {"url", stored->url},
                               {"note", stored->note},
                               {"expected", replayed->finding.expected},
                               {"actual", replayed->finding.actual}};
    StrBuf detail = {.arena = arena};
    for (size_t i = 0; i < COUNT_OF(fields); i++)
        if (fields[i][1] && *fields[i][1])
            strbuf_printf(&detail, "%s: %s\n", fields[i][0], fields[i][1]);
    return (JunitCase){.group = arena_strdup(arena, round->build.compiler),
                       .name =
                           arena_printf(arena, "finding %" PRId64 ": %s%s%s", stored->id,
                                        stored->kind, *stored->pass ? " in " : "", stored->pass),
                       .result = round->other_is_news ? JUNIT_FAILURE : results[replayed->outcome],
                       .type = round->news == NEWS_REOPENED ? "reopened"
                               : round->other_is_news       ? "new-failure"
                                                            : outcome_name(replayed->outcome),
                       .message = arena_strdup(arena, replayed->detail),
                       .detail = strbuf_text(&detail),
                       .seconds = seconds};
}

static void add_results(Regress *regress, const FindingReplay *round, double seconds) {
    Arena *arena = regress->call->arena;
    const StoredFinding *stored = &round->stored;
    ReplayOutcome outcome = round->replayed.outcome;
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
    regress->new_failures += round->other_is_news;
    fprintf(stderr, "finding %" PRId64 ": %s%s%s\n", stored->id, VEC_LAST(&regress->cases).type,
            *round->replayed.detail ? ": " : "", escape_line(arena, round->replayed.detail));
}

// Each finding is read and recorded by itself, so no lock is held while a compiler runs.
static bool regress_finding(Regress *regress, int64_t id) {
    store_begin_reading(regress->store);
    FindingReplay round = {0};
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
    if (regress->new_failures)
        fprintf(stderr, "%zu failed in a new way\n", regress->new_failures);
    const char *path = call->options[OPTION_JUNIT].text;
    StrBuf xml = {.arena = call->arena};
    junit_print(&xml, "loopfuzz regress", regress->cases.items, regress->cases.count);
    if (path && !write_file(call, path, &xml))
        return command_failed(call);
    if (regress->reopened || regress->new_failures)
        return STATUS_FINDING;
    if (regress->environment_failed)
        return STATUS_ENVIRONMENT;
    return outcomes[REPLAY_COULD_NOT_RUN] ? STATUS_INCONCLUSIVE : status;
}

static Status run_regress(Invocation *call) {
    static const char *columns[] = {"id",     "kind",   "pass",      "compiler",
                                    "replay", "status", "first_bad", "last_good"};
    Regress regress = {.call = call,
                       .oracle = oracle_options(call),
                       .opened = {.arena = call->arena},
                       .table = {.columns = {columns, COUNT_OF(columns), COUNT_OF(columns)}}};
    IdVec ids = {0};
    if (call->options[OPTION_JSON].given && call->options[OPTION_CSV].given)
        return command_misused(call, "give --json or --csv, not both");
    if (!given_compiler(call, &regress.given) || !choose_findings(call, &ids))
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
    strbuf_puts(out,
                "\nIt runs the compiler commands that are stored in the database. A --compiler"
                "\nchanges the state of only those findings that are filed under its label.\n"
                "Exit status: 1 if a finding is reopened or fails in a new way; otherwise 3 or 4\n"
                "if a replay could not run.\n");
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
