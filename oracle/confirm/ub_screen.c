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
    const char *text; // the source
    StrBuf ir;        // the same as IR for the host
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

static const CSource *c_source(const Screen *screen) {
    const Program *program = screen->request->source;
    return program->language == LANGUAGE_C ? &program_on(program, screen->request->platform)->c
                                           : NULL;
}

static bool is_needed(const Screen *screen, Sanitizer sanitizer) {
    if (sanitizer == SANITIZER_POISON)
        return screen->ir.length > 0;
    if (screen->request->reference)
        return sanitizer == SANITIZER_ADDRESS_UNDEFINED && c_source(screen);
    return sanitizer != SANITIZER_TYPE || c_source(screen);
}

static bool differs_from_original(const Screen *screen, const ProcessResult *process) {
    HostedRun run = hosted_run_of(screen->arena, process);
    const Reference *reference = screen->request->reference;
    const HostedRun *baseline = screen->result->baseline_run;
    if (reference)
        return process_difference(screen->arena, reference->expected.items[0], &run.seen);
    return process_difference(screen->arena, &baseline->seen, &run.seen) ||
           (screen->result->failure->only_in_errors &&
            errors_difference(screen->arena, baseline, &run));
}

static bool ask_sanitizers(const Screen *screen) {
    CheckResult *result = screen->result;
    bool interpreted = screen->request->reference, any_clean = false;
    double seconds = result->baseline_run ? result->baseline_run->cpu_seconds : 0;
    for (Sanitizer sanitizer = 0; sanitizer <= SANITIZER_POISON && !result->skip.reason;
         sanitizer++) {
        bool is_ours = sanitizer == SANITIZER_POISON;
        SanitizeRequest request = {sanitizer, is_ours ? NULL : c_source(screen), &screen->ir,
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
static bool try_strictly(const Screen *screen, const Unspecified *unspecified) {
    const Program *original = screen->request->source;
    const Platform *platform = screen->request->platform;
    ProgramFile file = {original->name, strbuf_text(&unspecified->strict),
                        unspecified->strict.length, original->language, .path = NULL};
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
        strict.reference = unspecified->changes_meaning ? NULL : strict.reference;
        if (!check_all(screen->oracle, screen->arena, &strict, &result, 1, screen->error))
            return false;
    }
    if (!result.failure)
        doubt(screen, SKIP_MAY_BE_ALLOWED,
              arena_printf(screen->arena, "that does not show without %s", unspecified->removed));
    return true;
}

static bool rule_out_unspecified(const Screen *screen) {
    const CheckRequest *request = screen->request;
    Survey survey;
    if (!request->reference && !survey_program(screen->arena, "the program", screen->ir.data,
                                               screen->ir.length, &survey, screen->error))
        return tool_failed(screen, screen->error->message);
    Unspecified unspecified =
        find_unspecified(screen->arena, screen->text, request->source->language, request->toolchain,
                         request->reference ? NULL : &survey);
    if (unspecified.removed && !try_strictly(screen, &unspecified))
        return false;
    if (unspecified.inherent)
        doubt(screen, SKIP_MAY_BE_ALLOWED, unspecified.inherent);
    return true;
}

bool screen_program(Oracle *oracle, Arena *arena, const CheckRequest *request,
                    const CheckResult *first, CheckResult *again, Error *error) {
    oracle_announce(oracle, "looking for undefined and unspecified behaviour in the program");
    Screen screen = {oracle, arena, request, again, .ir.arena = arena, .error = error};
    if (!request->reference &&
        process_difference(arena, &first->baseline_run->seen, &again->baseline_run->seen))
        skip_set(&again->skip, SKIP_INDETERMINATE, "two runs of the unoptimized build differ");
    if (!(screen.text = program_as_text(arena, request->source, request->toolchain, error)))
        return false;
    if (!c_source(&screen))
        strbuf_puts(&screen.ir, screen.text);
    else if (!frontend_translate_for_host(arena, c_source(&screen), &screen.ir, error) &&
             !tool_failed(&screen, error->message))
        return false;
    return ask_sanitizers(&screen) && (again->skip.reason || rule_out_unspecified(&screen));
}
