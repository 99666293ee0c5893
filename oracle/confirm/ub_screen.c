#include "oracle/confirm/ub_screen.h"

#include "oracle/check/run.h"
#include "oracle/confirm/unspecified.h"
#include "runners/exec/hosted/sanitize.h"

static const double SANITIZER_SLOWDOWN = 30;

typedef struct Screen {
    Oracle *oracle;
    Arena *arena;
    const CheckRequest *request;
    CheckResult *result;
    CSourceVec sources;   // none for IR
    LinkedBitcode linked; // the program as IR for the host
    Error *error;
} Screen;

static void doubt(const Screen *screen, SkipReason reason, const char *why) {
    skip_set(&screen->result->skip, reason,
             arena_printf(screen->arena, "%s; but %s", screen->result->failure->summary, why));
}

// What the interpreter has vouched for needs no tool to confirm it.
static bool tool_failed(const Screen *screen, const char *message) {
    if (!screen->request->reference)
        doubt(screen, SKIP_MAY_BE_UNDEFINED, message);
    return screen->error->kind != ERROR_ENVIRONMENT;
}

static bool is_needed(const Screen *screen, Sanitizer sanitizer) {
    if (sanitizer == SANITIZER_POISON)
        return screen->linked.bitcode.length > 0;
    if (screen->request->reference)
        return sanitizer == SANITIZER_ADDRESS_UNDEFINED && screen->sources.count;
    return sanitizer != SANITIZER_TYPE || screen->sources.count;
}

static bool differs_from_original(const Screen *screen, const HostedResult *process) {
    HostedRun run = hosted_run_of(screen->arena, process);
    const Reference *reference = screen->request->reference;
    const HostedRun *baseline = screen->result->baseline_run;
    if (reference)
        return process_difference(screen->arena, reference->expected.items[0], &run.seen);
    return run_difference(screen->arena, baseline, &run) ||
           (screen->result->failure->only_in_errors &&
            errors_difference(screen->arena, baseline, &run));
}

static bool ask_sanitizers(const Screen *screen) {
    CheckResult *result = screen->result;
    const Program *program = screen->request->source;
    bool interpreted = screen->request->reference, any_clean = false;
    double seconds = result->baseline_run ? result->baseline_run->cpu_seconds : 0;
    for (Sanitizer sanitizer = 0; sanitizer <= SANITIZER_POISON && !result->skip.reason;
         sanitizer++) {
        bool is_ours = sanitizer == SANITIZER_POISON;
        SanitizeRequest request = {sanitizer,
                                   is_ours ? (CSourceVec){0} : screen->sources,
                                   &screen->linked.bitcode,
                                   program->libraries,
                                   program->setup,
                                   10 + (unsigned)(SANITIZER_SLOWDOWN * seconds)};
        SanitizeResult seen;
        if (!is_needed(screen, sanitizer))
            continue;
        if (!hosted_sanitize(screen->arena, &request, &seen, screen->error))
            return false;
        // Of our own checks, the interpreter lacks only the one that changes padding.
        if (seen.verdict == SANITIZE_UNDEFINED && !(interpreted && is_ours))
            skip_set(&result->skip, SKIP_UNDEFINED, seen.message);
        else if (seen.verdict == SANITIZE_UNKNOWN && !interpreted)
            doubt(screen, SKIP_MAY_BE_UNDEFINED, seen.message);
        else if (seen.verdict == SANITIZE_CLEAN && (!interpreted || is_ours) &&
                 differs_from_original(screen, &seen.run))
            skip_set(&result->skip, SKIP_INDETERMINATE,
                     "two unoptimized builds give different results");
        any_clean |= seen.verdict == SANITIZE_CLEAN;
    }
    result->witnesses |= (unsigned)(any_clean && !result->skip.reason) << WITNESS_SANITIZERS;
    return true;
}

// Repeats the check on the program without what leaves a compiler a choice.
static bool try_strictly(const Screen *screen, const Unspecified *unspecified,
                         const Project *project) {
    const Program *original = screen->request->source;
    const Platform *platform = screen->request->platform;
    ProgramFile file = {original->name, strbuf_text(&unspecified->strict),
                        unspecified->strict.length, original->language, .project = project};
    Program *program = program_import(screen->arena, &file, unspecified->toolchain,
                                      platform_bit(platform), original->fuel, screen->error);
    if (!program && screen->error->kind == ERROR_ENVIRONMENT)
        return false;
    CheckResult result = {0};
    if (program && program->has_main &&
        (program_on(program, platform)->test || !program_on(original, platform)->test)) {
        CheckRequest strict = *screen->request;
        program->folder = original->folder;
        strict.source = program;
        strict.toolchain = unspecified->toolchain;
        strict.witnesses |= 1U << WITNESS_BASELINE;
        if (!check_all(screen->oracle, screen->arena, &strict, &result, 1, screen->error))
            return false;
    }
    if (!result.failure)
        doubt(screen, SKIP_MAY_BE_ALLOWED,
              arena_printf(screen->arena, "that does not show without %s", unspecified->removed));
    return true;
}

// Of all its sources, which `strict` gets in their strict forms. The survey is of them all, and
// may come from any.
static Unspecified find_unspecified_in_project(const Screen *screen, const Survey *survey,
                                               Project *strict) {
    const Project *project = screen->request->source->project;
    Unspecified all = {.toolchain = screen->request->toolchain};
    strict->setup = project->setup;
    for (size_t i = 0; i < project->sources.count; i++) {
        ProjectSource source = project->sources.items[i];
        Unspecified one = find_unspecified(screen->arena, source.text,
                                           language_of_path(source.name), all.toolchain, survey);
        all.toolchain = one.toolchain;
        all.inherent = all.inherent ? all.inherent : one.inherent;
        all.removed = all.removed ? all.removed : one.removed;
        source.text = strbuf_text(&one.strict);
        VEC_PUSH(screen->arena, &strict->sources, source);
    }
    return all;
}

static bool rule_out_unspecified(const Screen *screen, const char *text, const Survey *survey) {
    const CheckRequest *request = screen->request;
    const Program *program = request->source;
    Project strict = {0};
    Unspecified unspecified =
        program->project
            ? find_unspecified_in_project(screen, survey, &strict)
            : find_unspecified(screen->arena, text, program->language, request->toolchain, survey);
    if (unspecified.removed &&
        !try_strictly(screen, &unspecified, program->project ? &strict : NULL))
        return false;
    if (unspecified.inherent)
        doubt(screen, SKIP_MAY_BE_ALLOWED, unspecified.inherent);
    return true;
}

// The sanitizers see nothing of the first, and cannot be linked with the second.
static void rule_out_other_definitions(const Screen *screen, const Survey *survey) {
    const char *twice = screen->linked.defined_twice;
    if (twice)
        skip_set(&screen->result->skip, SKIP_UNDEFINED,
                 arena_printf(screen->arena, "two files define %s differently", twice));
    if (survey->replaces_new)
        doubt(screen, SKIP_MAY_BE_ALLOWED,
              "it replaces operator new or delete, whose calls a compiler may leave out");
}

bool screen_program(Oracle *oracle, Arena *arena, const CheckRequest *request,
                    const CheckResult *first, CheckResult *again, Error *error) {
    oracle_announce(oracle, "looking for undefined and unspecified behaviour in the program");
    const Program *program = request->source;
    Screen screen = {oracle,
                     arena,
                     request,
                     again,
                     program_sources(arena, program, request->platform),
                     .linked.bitcode.arena = arena,
                     .error = error};
    if (!request->reference && run_difference(arena, first->baseline_run, again->baseline_run))
        skip_set(&again->skip, SKIP_INDETERMINATE, "two runs of the unoptimized build differ");
    const char *text = program_as_text(arena, program, request->toolchain, error);
    if (!text)
        return false;
    if (!screen.sources.count)
        strbuf_puts(&screen.linked.bitcode, text);
    else if (!frontend_link(arena, &screen.sources, NULL, &screen.linked, error) &&
             !tool_failed(&screen, error->message))
        return false;
    const StrBuf *ir = &screen.linked.bitcode;
    Survey survey = {0};
    Error unread = {0};
    if (!request->reference)
        survey_program(arena, "the program", ir->data, ir->length, &survey, &unread);
    rule_out_other_definitions(&screen, &survey);
    if (!ask_sanitizers(&screen))
        return false;
    if (again->skip.reason)
        return true;
    if (!unread.kind)
        return rule_out_unspecified(&screen, text, request->reference ? NULL : &survey);
    *error = unread;
    return tool_failed(&screen, error->message);
}
