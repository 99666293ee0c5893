// `export`: a folder with all that a bug report and a patch need.
#include "harness/cli/database.h"
#include "harness/export/folder.h"
#include "harness/export/shell.h"
#include "harness/replay/replay.h"
#include "results/db/query.h"
#include "results/report/escape.h"
#include "support/file.h"

static bool read_finding(Invocation *call, ExportBundle *bundle) {
    int64_t id;
    Store *store = finding_operand(call, &id) ? database_begin(call, STORE_READ) : NULL;
    if (!store)
        return false;
    bundle->database = absolute_path(call->arena, database_path(call));
    bundle->stored = stored_read(store, call->arena, id, call->options[OPTION_EXAMPLE].number);
    const StoredExample *kept = bundle->stored.examples.items;
    if (kept) {
        bundle->finding = kept->finding;
        bundle->tools = store_example_tools(store, call->arena, kept->example.id);
        bundle->bounds = store_bounds(store, call->arena, bundle->stored.id);
    }
    return database_end(call, store) && example_can_be_judged(kept, &call->error);
}

// A finding whose compiler is gone or repaired is still exported, with a doubt.
static bool see_again(ExportBundle *bundle, Error *error) {
    Finding *finding = &bundle->finding;
    bundle->compiler = toolchain_open(bundle->arena, finding->compiler, finding->targets, error);
    if (!bundle->compiler) {
        bundle->doubt = arena_strdup(bundle->arena, error->message);
        return true;
    }
    ReplayResult replayed;
    if (!replay_reproducer(bundle->arena, &bundle->oracle, finding, bundle->compiler, &replayed,
                           error))
        return false;
    if (replayed.outcome == REPLAY_FAILS)
        *finding = replayed.finding;
    else
        bundle->doubt = replayed.outcome == REPLAY_PASSES ? "it passes now" : replayed.detail;
    return true;
}

static bool add_translation(ExportBundle *bundle, Error *error) {
    const char *name = bundle->finding.language == LANGUAGE_C ? "reproducer.ll" : "reproducer.c";
    if (bundle->doubt || bundle_find(bundle, name) || bundle->finding.language == LANGUAGE_PROJECT)
        return true;
    const char *text = translate_reproducer(bundle->arena, &bundle->oracle, &bundle->finding,
                                            bundle->compiler, error);
    if (text)
        bundle_add(bundle, name, "the same program, which fails too", text);
    return text || error->kind != ERROR_ENVIRONMENT;
}

// The blamed step's number, the observations and the snapshots must be those of the target that the
// script's commands are for.
static bool describe_target(ExportBundle *bundle, Error *error) {
    Finding narrowed = bundle->finding;
    ArchSet targets = narrowed.targets;
    if (bundle->target && first_platform(bundle->target) != first_platform(targets)) {
        ReplayResult replayed;
        narrowed.targets = bundle->target;
        if (!replay_reproducer(bundle->arena, &bundle->oracle, &narrowed, bundle->compiler,
                               &replayed, error))
            return false;
        if (replayed.outcome != REPLAY_FAILS)
            return true;
        bundle->finding = narrowed = replayed.finding;
        bundle->finding.targets = targets;
    }
    return take_snapshots(bundle->arena, &narrowed, bundle->compiler, &bundle->snapshots, error);
}

static bool gather(ExportBundle *bundle, Error *error) {
    if (!see_again(bundle, error))
        return false;
    bundle->shown =
        arena_printf(bundle->arena, "reproducer.%s", language_suffix(bundle->finding.language));
    bundle_add(bundle, bundle->shown,
               finding_is_cost(bundle->finding.kind) ? "the program, for `loopfuzz cost`"
                                                     : "the program, for `loopfuzz check`",
               bundle->finding.reproducer);
    if (!bundle_add_script(bundle, error) || !add_translation(bundle, error) ||
        (!bundle->doubt && !describe_target(bundle, error)))
        return false;
    bundle_add_pass_test(bundle);
    bundle_add_report(bundle);
    return true;
}

static Status run_export(Invocation *call) {
    Arena *arena = call->arena;
    const char *folder = call->operands.items[1];
    ExportBundle bundle = {.arena = arena, .oracle = oracle_options(call)};
    if (!read_finding(call, &bundle) || !export_folder_open(arena, folder, &call->error) ||
        !gather(&bundle, &call->error) || !export_folder_write(&bundle, folder, &call->error))
        return command_failed(call);
    for (size_t i = 0; i < bundle.files.count; i++)
        printf("%s%s%-14s %s\n", escape_line(arena, folder), has_suffix(folder, "/") ? "" : "/",
               bundle.files.items[i].name, bundle.files.items[i].purpose);
    if (bundle.doubt)
        fprintf(stderr, "loopfuzz: warning: the failure was not seen again: %s\n",
                escape_line(arena, bundle.doubt));
    if (bundle.why_replay)
        fprintf(stderr, "%s calls `loopfuzz replay`, because %s\n", SCRIPT_NAME, bundle.why_replay);
    return STATUS_OK;
}

static void explain(StrBuf *out) {
    strbuf_puts(
        out, "\nIt runs the compiler command that is stored in the database. In DIR it replaces\n"
             "only the files of an earlier export that have not been edited.\n");
}

const Subcommand export_command = {
    .name = "export",
    .operands = "ID DIR",
    .least_operands = 2,
    .most_operands = 2,
    .summary = "write a finding's reproducer, script and bug report to a folder",
    .example = "export 3 bug3",
    .options = {OPTION_EXAMPLE, OPTION_DB, OPTION_COMPILE_TIMEOUT, OPTION_QEMU_DIR,
                OPTION_QEMU_CPU},
    .more_help = explain,
    .run = run_export,
};
