// `reduce`: make a stored finding's reproducer, or a file that fails, as small as possible.
#include "harness/campaign/family.h"
#include "harness/campaign/progress.h"
#include "harness/cli/database.h"
#include "harness/cli/output.h"
#include "harness/track/cvise.h"
#include "harness/track/retrial.h"
#include "results/escape.h"
#include "support/file.h"

#include <inttypes.h>
#include <sched.h>
#include <string.h>
#include <unistd.h>

enum { MOST_JOBS = 64 };

typedef struct Reduction {
    Invocation *call;
    OracleOptions oracle;
    Finding start, result;
    double began, shown_at;
    Progress progress;
    const char *cut_short; // why, or NULL
} Reduction;

static const char *size_text(Arena *arena, size_t instructions, size_t bytes) {
    return instructions ? arena_printf(arena, "%zu instructions", instructions)
                        : arena_printf(arena, "%zu bytes", bytes);
}

static void show_progress(Reduction *reduction, const ReduceProgress *progress, double elapsed) {
    bool redraws = isatty(STDERR_FILENO);
    if (elapsed - reduction->shown_at < (redraws ? 0.25 : 5 + elapsed / 10))
        return;
    Arena arena = {0};
    progress_clear(&reduction->progress);
    fprintf(stderr, "%s  %s  %s", clock_text(&arena, elapsed),
            size_text(&arena, progress->instructions, progress->bytes), progress->stage);
    if (progress->candidates)
        fprintf(stderr, "  %zu tried", progress->candidates);
    fputs(redraws ? "" : "\n", stderr);
    reduction->progress.on_screen = redraws;
    reduction->shown_at = elapsed;
    arena_free(&arena);
}

static bool keep_going(void *context, const ReduceProgress *progress) {
    Reduction *reduction = context;
    const Option *limit = &reduction->call->options[OPTION_TIME];
    double elapsed = wall_clock() - reduction->began;
    show_progress(reduction, progress, elapsed);
    if (stop_requested_at() > 0)
        reduction->cut_short = "interrupted";
    else if (limit->given && elapsed >= limit->seconds)
        reduction->cut_short = "out of time";
    return !reduction->cut_short;
}

static unsigned job_count(const Invocation *call) {
    cpu_set_t cores;
    int64_t jobs = call->options[OPTION_JOBS].number;
    if (!jobs)
        jobs = sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
    return jobs < MOST_JOBS ? (unsigned)jobs : MOST_JOBS;
}

static bool reduce(Reduction *reduction) {
    Invocation *call = reduction->call;
    const Finding *start = &reduction->start;
    ReduceOptions options = {job_count(call), keep_going, reduction};
    reduction->oracle.targets = start->targets;
    family_found();
    Oracle *oracle = oracle_start(&reduction->oracle, &call->error);
    bool ok = oracle && reduce_finding(oracle, call->arena, start, &options, &reduction->result,
                                       &call->error);
    oracle_stop(oracle);
    if (!ok && call->error.kind == ERROR_UNSUPPORTED && start->language == LANGUAGE_C &&
        !finding_is_cost(start->kind)) {
        progress_say(&reduction->progress, "it fails only as C, so cvise reduces it");
        ok = reduce_with_cvise(call->arena, &reduction->oracle, start, &options, &reduction->result,
                               &call->error);
    } else if (!ok && call->error.kind == ERROR_UNSUPPORTED) {
        error_set(&call->error, ERROR_UNSUPPORTED,
                  "%s; give llvm-reduce a test that runs `loopfuzz check`",
                  arena_strdup(call->arena, call->error.message));
    }
    progress_clear(&reduction->progress);
    return ok;
}

static void announce(Reduction *reduction) {
    Arena *arena = reduction->call->arena;
    const Finding *start = &reduction->start, *result = &reduction->result;
    bool counted = start->instructions && result->instructions;
    if (reduction->cut_short)
        progress_say(&reduction->progress, "%s; this is the best so far", reduction->cut_short);
    progress_say(&reduction->progress, "%s%s%s with %s on %s: reduced from %s to %s",
                 finding_kind_name(result->kind), *result->pass ? " in " : "", result->pass,
                 result->compiler, targets_text(arena, result->targets),
                 size_text(arena, counted ? start->instructions : 0, strlen(start->reproducer)),
                 size_text(arena, counted ? result->instructions : 0, strlen(result->reproducer)));
}

// A file's name tells its language, so the text must be in that language or go to another file.
static Status write_result(Reduction *reduction) {
    Invocation *call = reduction->call;
    const Finding *result = &reduction->result;
    const char *text = result->reproducer, **path = &call->options[OPTION_OUTPUT].text;
    bool is_c = result->language == LANGUAGE_C;
    if (*path && has_suffix(*path, is_c ? ".ll" : ".c")) {
        const Compiler *compiler =
            compiler_open(call->arena, result->compiler, result->targets, &call->error);
        text = compiler ? translate_reproducer(call->arena, &reduction->oracle, result, compiler,
                                               &call->error)
                        : NULL;
    }
    if (!text) {
        text = result->reproducer;
        *path = arena_printf(call->arena, "%s%s", *path, is_c ? ".c" : ".ll");
        progress_say(&reduction->progress, "%s; writing %s instead", call->error.message, *path);
    }
    StrBuf bytes = {.arena = call->arena};
    strbuf_puts(&bytes, !*path && isatty(STDOUT_FILENO) ? escape_lines(call->arena, text) : text);
    return write_output(call, &bytes);
}

static bool store_result(Reduction *reduction, Example example) {
    Invocation *call = reduction->call;
    if (!example_take_reduced(call->arena, &example, &reduction->result, &call->error))
        return false;
    Store *store = database_begin(call, STORE_UPDATE);
    if (!store)
        return false;
    store_set_reduced(store, &example);
    return database_end(call, store);
}

static Status reduce_stored(Reduction *reduction) {
    Invocation *call = reduction->call;
    const Option *options = call->options;
    if (options[OPTION_COMPILER].given || options[OPTION_BUILTIN].given ||
        options[OPTION_TARGET].given || options[OPTION_AGAINST].given)
        return command_misused(call, "a stored finding is reduced with its own compiler and "
                                     "targets; `show ID --source` gives it as a file");
    Stored stored;
    if (!stored_from_operand(call, &stored))
        return command_failed(call);
    const Specimen *specimen = &stored.specimens.items[0];
    reduction->start = specimen->finding;
    if (!specimen_can_be_judged(specimen, &call->error) || !reduce(reduction)) {
        error_prefix(&call->error, "finding %" PRId64, stored.id);
        return command_failed(call);
    }
    announce(reduction);
    bool kept = store_result(reduction, specimen->example);
    Status status = kept ? STATUS_OK : command_failed(call);
    Status written = write_result(reduction);
    return kept ? written : status;
}

static Status reduce_file(Reduction *reduction) {
    Invocation *call = reduction->call;
    const char *path = call->operands.items[0];
    if (call->options[OPTION_COMPILER].texts.count > 1)
        return command_misused(call, "this command takes one --compiler");
    if (call->options[OPTION_AGAINST].given && !wants_cost(call))
        return command_misused(call, "--against is for --oracle cost");
    ContenderVec contenders = {0};
    Trial trial = {.isolated = true};
    if (!open_contenders(call, &contenders) || !open_base(call, &contenders) ||
        !(trial.program = program_load(call->arena, path, reduction->oracle.targets, &call->error)))
        return command_failed(call);
    trial.compiler = contenders.items[0].compiler;
    CostQuestion question = {.against = contenders.count > 1 ? contenders.items[1].compiler : NULL};
    trial.cost = wants_cost(call) ? &question : NULL;
    Oracle *oracle = oracle_start(&reduction->oracle, &call->error);
    bool judged = oracle && oracle_judge(oracle, call->arena, &trial, 1, &call->error);
    oracle_stop(oracle);
    if (!judged)
        return command_failed(call);
    if (trial.verdict.kind == VERDICT_OK)
        return command_misused(call, "%s does not fail with %s, so there is nothing to reduce",
                               path, trial.compiler->text);
    if (trial.verdict.kind != VERDICT_FINDING) {
        Status status = command_misused(call, "%s", trial.verdict.detail);
        return trial.verdict.kind == VERDICT_INCONCLUSIVE ? STATUS_INCONCLUSIVE : status;
    }
    reduction->start = trial.verdict.findings.items[0];
    if (!reduce(reduction)) {
        error_prefix(&call->error, "%s", path);
        return command_failed(call);
    }
    announce(reduction);
    return write_result(reduction);
}

static Status run_reduce(Invocation *call) {
    Reduction reduction = {.call = call, .oracle = oracle_options(call), .began = wall_clock()};
    const char *operand = call->operands.items[0];
    bool is_id = *operand && !operand[strspn(operand, "0123456789")];
    return is_id ? reduce_stored(&reduction) : reduce_file(&reduction);
}

static void explain(StrBuf *out) {
    strbuf_puts(out, "\nThe result goes to -o or to standard output, and for an ID into the "
                     "database too.\nAfter --time or an interrupt, it is the best so far. With -o "
                     "FILE.c it is C,\nif it fails as C.\n");
}

const Subcommand reduce_command = {
    .name = "reduce",
    .operands = "ID|FILE",
    .least_operands = 1,
    .most_operands = 1,
    .summary = "make a reproducer small",
    .example = "reduce big.c --compiler 'clang-22 -O2' -o small.ll",
    .options = {OPTION_OUTPUT, OPTION_TIME, OPTION_JOBS, OPTION_EXAMPLE, OPTION_DB, OPTION_ORACLE,
                OPTION_AGAINST, ORACLE_OPTIONS},
    .more_help = explain,
    .run = run_reduce,
};
