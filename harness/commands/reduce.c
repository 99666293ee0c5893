// `reduce`: make a stored finding's reproducer, or a file that fails, as small as possible.
#include "harness/cli/database.h"
#include "harness/cli/destination.h"
#include "harness/cli/output.h"
#include "harness/cli/program.h"
#include "harness/keys.h"
#include "harness/reduce/reproducer.h"
#include "harness/replay/replay.h"
#include "harness/replay/watchdog.h"
#include "ir/case/case_file.h"
#include "results/db/tracking.h"
#include "results/report/escape.h"
#include "support/file.h"

#include <inttypes.h>
#include <math.h>
#include <sched.h>
#include <string.h>
#include <unistd.h>

enum { MOST_JOBS = 64 };

typedef struct ReduceJob {
    Invocation *call;
    OracleOptions oracle;
    Finding start, result;
    Watchdog *watchdog;
} ReduceJob;

static unsigned job_count(const Invocation *call) {
    cpu_set_t cores;
    int64_t jobs = call->options[OPTION_JOBS].number;
    if (!jobs)
        jobs = sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores) : 1;
    return jobs < MOST_JOBS ? (unsigned)jobs : MOST_JOBS;
}

static bool names_finding(const Invocation *call) {
    const char *operand = call->operands.items[0];
    return call->operands.count == 1 && *operand && !operand[strspn(operand, "0123456789")];
}

static ReducedForm wanted_form(const Invocation *call) {
    const char *path = call->options[OPTION_OUTPUT].text;
    if (path && language_of_path(path) != LANGUAGE_IR)
        return FORM_SOURCE;
    return names_finding(call) || (path && has_suffix(path, ".ll")) ? FORM_CASE : FORM_EITHER;
}

static void offer(Watchdog *watchdog, const Finding *finding) {
    watchdog_offer(watchdog, (BestCase){finding->reproducer, finding->language, finding->compiler});
}

static bool reduce(ReduceJob *reduction) {
    Invocation *call = reduction->call;
    const Finding *start = &reduction->start;
    ReduceOptions options = watchdog_options(reduction->watchdog, job_count(call));
    options.lists_cures = names_finding(call);
    offer(reduction->watchdog, start);
    reduction->oracle =
        oracle_options_as_found(call->arena, &reduction->oracle, start->targets, start->qemu_cpu);
    Oracle oracle = oracle_new(&reduction->oracle);
    bool ok = reduce_reproducer(&oracle, call->arena, start, wanted_form(call), &options,
                                &reduction->result, &call->error);
    oracle_close(&oracle);
    if (ok)
        offer(reduction->watchdog, &reduction->result);
    return ok;
}

static const char *lines_text(Arena *arena, const char *text) {
    size_t lines = 0;
    for (const char *at = text; *at; at++)
        lines += *at == '\n' || !at[1];
    return arena_printf(arena, "%zu line%s (%zu bytes)", lines, plural_s(lines), strlen(text));
}

// A case is measured in instructions, unless it has lost only other things.
static const char *outcome_text(Arena *arena, const Finding *start, const Finding *result) {
    bool counted = has_prefix(result->reproducer, CASE_HEADER) && result->instructions &&
                   result->instructions < start->instructions;
    if (counted)
        return arena_printf(arena, "reduced from %zu instructions to %zu instructions",
                            start->instructions, result->instructions);
    const char *before = lines_text(arena, start->reproducer);
    if (!is_smaller(result, start))
        return arena_printf(arena, "nothing could be cut from its %s", before);
    return arena_printf(arena, "reduced from %s to %s", before,
                        lines_text(arena, result->reproducer));
}

static void announce(ReduceJob *reduction) {
    Arena *arena = reduction->call->arena;
    const Finding *result = &reduction->result;
    const char *cut_short = watchdog_why_stopped(reduction->watchdog);
    if (cut_short)
        watchdog_say(reduction->watchdog, "%s; this is the best so far", cut_short);
    watchdog_say(reduction->watchdog, "%s%s%s with %s on %s: %s", finding_kind_name(result->kind),
                 *result->pass ? " in " : "", result->pass, result->compiler,
                 arches_text(arena, result->targets),
                 outcome_text(arena, &reduction->start, result));
}

// A file's name tells its language, so a text in another language goes to another file.
static const char *path_for(const Invocation *call, Language language) {
    const char *path = call->options[OPTION_OUTPUT].text;
    if (!path || language_of_path(path) == language ||
        (language_of_path(path) == LANGUAGE_IR && !has_suffix(path, ".ll")))
        return path;
    return arena_printf(call->arena, "%s.%s", path, language_suffix(language));
}

static bool needs_translation(const Invocation *call, Language language) {
    return path_for(call, language) != call->options[OPTION_OUTPUT].text;
}

// Puts the result into the language that -o asks for, if it fails there too.
static void translate_result(ReduceJob *reduction) {
    Invocation *call = reduction->call;
    Finding *result = &reduction->result;
    const char *path = call->options[OPTION_OUTPUT].text;
    if (!needs_translation(call, result->language) || result->language == LANGUAGE_PROJECT ||
        language_of_path(path) > LANGUAGE_C)
        return;
    const Toolchain *compiler =
        toolchain_open(call->arena, result->compiler, result->targets, &call->error);
    const char *text = compiler ? translate_reproducer(call->arena, &reduction->oracle, result,
                                                       compiler, &call->error)
                                : NULL;
    if (text) {
        result->reproducer = text;
        result->language = result->language == LANGUAGE_C ? LANGUAGE_IR : LANGUAGE_C;
    } else {
        watchdog_say(reduction->watchdog, "%s", call->error.message);
    }
}

// A project that is only one source is written as that, unless -o asks for a project.
static void unwrap_lone_source(const Invocation *call, const char **text, Language *language) {
    const char *path = call->options[OPTION_OUTPUT].text;
    Project project = {0};
    if (*language != LANGUAGE_PROJECT || (path && language_of_path(path) == LANGUAGE_PROJECT) ||
        !project_parse(call->arena, "", *text, &project, &(Error){0}) ||
        project.sources.count != 1 || !run_setup_is_empty(&project.setup))
        return;
    *text = project.sources.items->text;
    *language = language_of_path(project.sources.items->name);
}

static Status write_result(Invocation *call, const char *text, Language language) {
    unwrap_lone_source(call, &text, &language);
    const char *path = path_for(call, language);
    if (needs_translation(call, language))
        fprintf(stderr, "writing %s instead\n", escape_line(call->arena, path));
    call->options[OPTION_OUTPUT].text = path;
    StrBuf bytes = {.arena = call->arena};
    strbuf_puts(&bytes, !path && isatty(STDOUT_FILENO) ? escape_lines(call->arena, text) : text);
    return write_output(call, &bytes);
}

static bool store_result(Invocation *call, const Example *example, const Finding *reduced) {
    Store *store = database_begin(call, STORE_UPDATE);
    if (!store)
        return false;
    Signature signature = store_example_signature(store, call->arena, example->id);
    store_set_reduced(store, example, title_after_reduction(call->arena, &signature, reduced));
    return database_end(call, store);
}

// `example` is NULL for a file.
static Status conclude(ReduceJob *reduction, Example *example) {
    Invocation *call = reduction->call;
    announce(reduction);
    example = is_simpler(&reduction->result, &reduction->start) ? example : NULL;
    bool described =
        !example || example_take_reduced(call->arena, example, &reduction->result, &call->error);
    Status status = described ? STATUS_OK : command_failed(call);
    translate_result(reduction);
    watchdog_finish(reduction->watchdog);
    if (example && described && !store_result(call, example, &reduction->result))
        status = command_failed(call);
    Status written = write_result(call, reduction->result.reproducer, reduction->result.language);
    return status == STATUS_OK ? written : status;
}

static Status reduce_stored(ReduceJob *reduction) {
    Invocation *call = reduction->call;
    const Option *options = call->options;
    if (options[OPTION_COMPILER].given || options[OPTION_BUILTIN].given ||
        options[OPTION_TARGET].given || options[OPTION_AGAINST].given)
        return command_misused(call, "a stored finding is reduced with its own compiler and "
                                     "targets; `show ID --source` gives it as a file");
    if (gives_run_setup(call))
        return command_misused(call, "a stored finding has its own arguments, input and data");
    StoredFinding stored;
    if (!stored_from_operand(call, &stored))
        return command_failed(call);
    StoredExample *kept = &stored.examples.items[0];
    reduction->start = kept->finding;
    if (!example_can_be_judged(kept, &call->error) || !reduce(reduction)) {
        error_prefix(&call->error, "finding %" PRId64, stored.id);
        return command_failed(call);
    }
    return conclude(reduction, &kept->example);
}

static Status reduce_file(ReduceJob *reduction) {
    Invocation *call = reduction->call;
    const char *path = call->operands.items[0];
    if (call->options[OPTION_COMPILER].texts.count > 1)
        return command_misused(call, "this command takes one --compiler");
    if (call->options[OPTION_AGAINST].given && !wants_cost(call))
        return command_misused(call, "--against is for --oracle cost");
    CompilerArgVec compilers = {0};
    if (!open_compilers(call, &compilers) || !open_base(call, &compilers))
        return command_failed(call);
    const Toolchain *compiler = compilers.items[0].toolchain;
    CostQuestion question = {.against = compilers.count > 1 ? compilers.items[1].toolchain : NULL};
    JudgeRequest request = {given_program(call, compiler, given_arches(call)), compiler,
                            .cost = wants_cost(call) ? &question : NULL, .is_preliminary = true};
    Verdict verdict;
    if (!request.program ||
        !oracle_judge_once(&reduction->oracle, call->arena, request, &verdict, &call->error))
        return command_failed(call);
    if (verdict.kind == VERDICT_OK)
        return command_misused(call, "%s does not fail with %s, so there is nothing to reduce",
                               path, compiler->text);
    if (verdict.kind != VERDICT_FINDING) {
        Status status = command_misused(call, "%s", verdict.skip.detail);
        return verdict.kind == VERDICT_INCONCLUSIVE ? STATUS_INCONCLUSIVE : status;
    }
    reduction->start = verdict.findings.items[0];
    if (!reduce(reduction)) {
        error_prefix(&call->error, "%s", path);
        return command_failed(call);
    }
    return conclude(reduction, NULL);
}

static Status work(Invocation *call, Watchdog *watchdog) {
    ReduceJob reduction = {.call = call, .oracle = oracle_options(call), .watchdog = watchdog};
    return names_finding(call) ? reduce_stored(&reduction) : reduce_file(&reduction);
}

// The worker was still waiting for a compiler or a program when it had to go.
static Status salvage(Invocation *call, Watchdog *watchdog) {
    BestCase best = watchdog_best(watchdog);
    const char *why = watchdog_why_stopped(watchdog);
    if (!best.text) {
        watchdog_say(watchdog, "loopfuzz: %s before %s had a verdict, so nothing is reduced", why,
                     call->operands.items[0]);
        return STATUS_INCONCLUSIVE;
    }
    watchdog_say(watchdog, "%s; this is the best so far, without a last check of its blamed pass%s",
                 why, names_finding(call) ? ", so it is not stored" : "");
    watchdog_say(watchdog, "it fails with %s", best.command);
    return write_result(call, best.text, best.language);
}

static Status run_reduce(Invocation *call) {
    const Language languages[] = {LANGUAGE_IR, LANGUAGE_C, LANGUAGE_CXX, LANGUAGE_PROJECT};
    for (size_t i = 0; i < COUNT_OF(languages); i++)
        if (needs_translation(call, languages[i]) &&
            !destination_check(call, path_for(call, languages[i])))
            return command_failed(call);
    const Option *limit = &call->options[OPTION_TIME];
    return watchdog_run(call, limit->given ? limit->seconds : INFINITY, work, salvage);
}

static void explain(StrBuf *out) {
    strbuf_puts(out, "\nThe result goes to -o or to standard output, and for an ID into the "
                     "database too.\nAfter --time or an interrupt, it is the best so far. With -o "
                     "FILE.c it is C,\nif it fails as C. Several files, or one with its data, "
                     "become one .project file.\n");
    explain_programs(out);
}

const Subcommand reduce_command = {
    .name = "reduce",
    .operands = "ID|FILE...",
    .least_operands = 1,
    .most_operands = ANY_NUMBER,
    .summary = "make a reproducer small",
    .example = "reduce big.c --compiler 'clang-22 -O2' -o small.ll",
    .options = {OPTION_OUTPUT, OPTION_TIME, OPTION_JOBS, OPTION_EXAMPLE, OPTION_DB, OPTION_ORACLE,
                OPTION_AGAINST, PROGRAM_OPTIONS, ORACLE_OPTIONS},
    .more_help = explain,
    .run = run_reduce,
};
