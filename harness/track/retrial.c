// The oracle judges a reproducer like any other program; this compares what it says with before.
#include "harness/track/retrial.h"

#include "harness/fuzz/importer.h"
#include "ir/c/print.h"
#include "ir/case/case_file.h"
#include "oracle/reduce/reduce.h"
#include "oracle/reduce/spelling.h"
#include "support/file.h"

#include <string.h>

const char *outcome_name(ReplayOutcome outcome) {
    static const char *const names[] = {[REPLAY_FAILS] = "fails",
                                        [REPLAY_PASSES] = "passes",
                                        [REPLAY_FLAKY] = "flaky",
                                        [REPLAY_COULD_NOT_RUN] = "could-not-run"};
    return names[outcome];
}

const Program *reproducer_program(Arena *arena, const Finding *finding, const Compiler *compiler,
                                  Error *error) {
    return program_from_text(arena, "the reproducer", finding->reproducer, finding->language,
                             compiler, finding->targets, error);
}

// Not every version of a compiler says which pass it was running.
static bool is_same_failure(const Finding *before, const Finding *now) {
    return before->kind == now->kind &&
           (!*now->pass || is_blamed_alike(before, now->pass, now->signature));
}

static const char *describe(Arena *arena, const Finding *finding) {
    return arena_printf(arena, "%s%s%s on %s: %s", finding_kind_name(finding->kind),
                        *finding->pass ? " in " : "", finding->pass,
                        targets_text(arena, finding->targets), finding->summary);
}

// Whether the fuzzer's sanitizers reported an error that need not crash a plain binary.
static bool needs_sanitizers(const Finding *finding) {
    const char *log = finding->actual;
    return has_prefix(finding->compiler, "builtin") && strstr(log, "Sanitizer: ") &&
           !strstr(log, "Sanitizer: SEGV") && !strstr(log, "Sanitizer: stack-overflow") &&
           !strstr(log, "Sanitizer: ABRT") && !strstr(log, "Sanitizer: FPE");
}

static Retrial compare(Arena *arena, const Finding *before, const Verdict *verdict) {
    for (size_t i = 0; i < verdict->findings.count; i++) {
        const Finding *now = &verdict->findings.items[i];
        if (is_same_failure(before, now))
            return (Retrial){
                .outcome = REPLAY_FAILS, .detail = describe(arena, now), .finding = *now};
    }
    if (verdict->kind == VERDICT_OK && needs_sanitizers(before) &&
        !__has_feature(address_sanitizer))
        return (Retrial){.outcome = REPLAY_COULD_NOT_RUN,
                         .detail = "only a sanitizer sees this failure; use a loopfuzz that is "
                                   "built with -DLOOPFUZZ_SANITIZE=ON"};
    if (verdict->kind == VERDICT_OK)
        return (Retrial){.outcome = REPLAY_PASSES, .detail = ""};
    if (verdict->kind == VERDICT_FINDING)
        return (Retrial){.outcome = REPLAY_COULD_NOT_RUN,
                         .detail = arena_printf(arena, "it fails in another way: %s",
                                                describe(arena, &verdict->findings.items[0])),
                         .fails_otherwise = true,
                         .finding = verdict->findings.items[0]};
    bool unsteady = strcmp(verdict->reason, "failure does not reproduce") == 0;
    return (Retrial){.outcome = unsteady ? REPLAY_FLAKY : REPLAY_COULD_NOT_RUN,
                     .detail = verdict->detail};
}

// The oracle imports a reproducer too, but does not print it and import it again.
static bool retry_import(Arena *arena, const Finding *finding, Retrial *retrial, Error *error) {
    Verdict verdict;
    size_t instructions;
    if (!importer_judge(arena, finding->reproducer, true, &verdict, &instructions, error))
        return false;
    *retrial = compare(arena, finding, &verdict);
    return true;
}

bool retry_finding(Arena *arena, const OracleOptions *options, const Finding *finding,
                   const Compiler *compiler, Retrial *retrial, Error *error) {
    if (compiler->family == COMPILER_BUILTIN && strcmp(finding->pass, IMPORT_PASS) == 0)
        return retry_import(arena, finding, retrial, error);
    Trial trial = {.program = reproducer_program(arena, finding, compiler, error),
                   .compiler = compiler,
                   .isolated = true};
    if (!trial.program || !cost_question_for(arena, finding, &trial.cost, error)) {
        *retrial = (Retrial){.outcome = REPLAY_COULD_NOT_RUN,
                             .detail = arena_strdup(arena, error->message)};
        return error->kind != ERROR_ENVIRONMENT;
    }
    OracleOptions narrowed = *options;
    narrowed.targets = finding->targets;
    Oracle *oracle = oracle_start(&narrowed, error);
    bool judged = oracle && oracle_judge(oracle, arena, &trial, 1, error);
    oracle_stop(oracle);
    if (judged)
        *retrial = compare(arena, finding, &trial.verdict);
    return judged;
}

static const char *with_stored_options(Arena *arena, const char *stored, const Compiler *given) {
    StringVec words = spelling_split(arena, stored);
    BuiltinOptions options = builtin_default_options();
    if (!words.count || strcmp(words.items[0], "builtin") != 0 ||
        !builtin_options_parse(&options, words.items + 1, words.count - 1, &(Error){0}))
        return given->text;
    memcpy(options.faults, given->builtin.faults, sizeof options.faults);
    return compiler_builtin(arena, &options)->text;
}

// Of a lone opt or llc. The stored tool may be gone, so only its name can tell.
static ToolRole role_by_name(const char *name) {
    const char *slash = strrchr(name, '/');
    return strstr(slash ? slash : name, "llc") ? TOOL_LLC : TOOL_OPT;
}

// The stored command with the given tools in place of its own. Of a pipeline, the half that is not
// given comes from the other's installation.
static const char *with_stored_flags(Arena *arena, const char *stored, const Compiler *given) {
    StringVec words = spelling_split(arena, stored);
    if (!words.count || strcmp(words.items[0], "builtin") == 0)
        return given->text;
    const Tool *opt = &given->tools[TOOL_OPT], *llc = &given->tools[TOOL_LLC];
    size_t bar = 0;
    while (bar < words.count && strcmp(words.items[bar], "|") != 0)
        bar++;
    const char *llc_name = llc->name ? llc->name : llc->paths[first_target(given->targets)];
    if (given->family != COMPILER_OPT_LLC) {
        words.items[0] = given->tools[TOOL_DRIVER].name;
    } else if (bar + 1 < words.count) {
        words.items[0] = opt->name ? opt->name : words.items[0];
        words.items[bar + 1] = llc_name;
    } else {
        words.items[0] =
            opt->name && role_by_name(words.items[0]) == TOOL_OPT ? opt->name : llc_name;
    }
    return spelling_join(arena, &words);
}

// The llc that loopfuzz adds to a lone opt has flags, but not the user's.
static bool has_flags(const Compiler *compiler) {
    for (const Tool *tool = compiler->tools; tool < compiler->tools + TOOL_ROLE_COUNT; tool++)
        if (tool->name && tool->flags.count)
            return true;
    return false;
}

const char *command_for_replay(Arena *arena, const Specimen *specimen, const Contender *given) {
    const char *stored = specimen->finding.compiler;
    if (!given)
        return stored;
    if (given->compiler->family == COMPILER_BUILTIN)
        return given->varies ? with_stored_options(arena, stored, given->compiler)
                             : given->compiler->text;
    return specimen->varied || !has_flags(given->compiler)
               ? with_stored_flags(arena, stored, given->compiler)
               : given->compiler->text;
}

bool given_contender(Invocation *call, const Contender **given) {
    const Option *options = call->options;
    *given = NULL;
    if (!options[OPTION_COMPILER].given && !options[OPTION_BUILTIN].given)
        return true;
    if (options[OPTION_COMPILER].texts.count > 1)
        return error_set(&call->error, ERROR_INPUT, "this command takes one --compiler");
    ContenderVec contenders = {0};
    if (!open_contenders(call, &contenders))
        return false;
    *given = contenders.items;
    return true;
}

// Texts that may say the same as the reproducer, the plainest first.
static StringVec translations(Arena *arena, const Finding *finding, const Program *program) {
    StringVec texts = {0};
    const Case *test = program->cases[first_target(finding->targets)];
    StrBuf plain = {.arena = arena}, driven = {.arena = arena};
    Error refusal;
    if (test && finding->language == LANGUAGE_C)
        case_print(&plain, test);
    else if (test && print_c(&plain, test, &(COptions){0}, &refusal))
        print_c_program(&driven, NULL, test, &(COptions){0}, &refusal);
    if (plain.length)
        VEC_PUSH(arena, &texts, plain.data);
    if (driven.length)
        VEC_PUSH(arena, &texts, driven.data);
    return texts;
}

const char *translate_reproducer(Arena *arena, const OracleOptions *options, const Finding *finding,
                                 const Compiler *compiler, Error *error) {
    const Program *program = reproducer_program(arena, finding, compiler, error);
    if (!program)
        return NULL;
    Finding translated = *finding;
    translated.language = finding->language == LANGUAGE_C ? LANGUAGE_IR : LANGUAGE_C;
    StringVec texts = translations(arena, finding, program);
    for (size_t i = 0; i < texts.count; i++) {
        Retrial retrial;
        translated.reproducer = texts.items[i];
        if (!retry_finding(arena, options, &translated, compiler, &retrial, error))
            return NULL;
        if (retrial.outcome == REPLAY_FAILS)
            return texts.items[i];
    }
    error_set(error, ERROR_UNSUPPORTED, "it does not fail as %s",
              translated.language == LANGUAGE_C ? "C" : "IR");
    return NULL;
}
