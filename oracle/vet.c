#include "oracle/vet.h"

#include "oracle/blame.h"
#include "oracle/latitude.h"
#include "oracle/whole.h"
#include "runners/hosted_sanitize.h"

#include <string.h>

static const double SANITIZER_SLOWDOWN = 30;

static void doubt(Arena *arena, Exam *exam, const char *obstacle, const char *why) {
    exam_give_up(exam, obstacle, arena_printf(arena, "%s; but %s", exam->failure->difference, why));
}

// The program as IR for the host. Leaves `ir` empty, and the exam in doubt, if there is none.
static bool translate(Arena *arena, Exam *exam, StrBuf *ir, Error *error) {
    if (exam->whole->language == LANGUAGE_IR) {
        const char *text = whole_as_text(arena, exam, error);
        strbuf_puts(ir, text ? text : "");
        return text;
    }
    if (frontend_translate_for_host(arena, &exam->whole->readings[exam->arch], ir, error))
        return true;
    doubt(arena, exam, "undefined behaviour cannot be ruled out", error->message);
    return error->kind != ERROR_ENVIRONMENT;
}

static bool ask_sanitizers(Arena *arena, Exam *exam, const StrBuf *ir, Error *error) {
    bool is_c = exam->whole->language == LANGUAGE_C;
    // The interpreter has already ruled out what the others look for.
    Sanitizer last = exam->reference ? SANITIZER_ADDRESS_UNDEFINED : SANITIZER_POISON;
    bool clean = true;
    for (Sanitizer sanitizer = 0; sanitizer <= last && !exam->obstacle; sanitizer++) {
        if (sanitizer == SANITIZER_TYPE && !is_c)
            continue;
        SanitizeRequest request = {
            .sanitizer = sanitizer,
            .c = is_c && sanitizer != SANITIZER_POISON ? &exam->whole->readings[exam->arch] : NULL,
            .ir = ir,
            .cpu_seconds = 10 + (unsigned)(SANITIZER_SLOWDOWN * exam->baseline_seconds)};
        SanitizeResult result;
        if (!hosted_sanitize(arena, &request, &result, error))
            return false;
        if (result.verdict == SANITIZE_UNDEFINED)
            exam_give_up(exam, "undefined behaviour", result.message);
        else if (exam->reference)
            clean = result.verdict == SANITIZE_CLEAN;
        else if (result.verdict == SANITIZE_UNKNOWN)
            doubt(arena, exam, "undefined behaviour cannot be ruled out", result.message);
        else if (whole_difference(arena, exam->baseline_run, whole_observe(arena, &result.run)))
            exam_give_up(exam, "indeterminate", "two unoptimized builds give different results");
    }
    exam->witnesses |= (unsigned)(clean && !exam->obstacle) << WITNESS_SANITIZERS;
    return true;
}

bool settle_reading(Oracle *oracle, Arena *arena, Exam *exam, Error *error) {
    const Compiler *tested = exam->compiler;
    const char *name = tested->family == COMPILER_GCC ? "gcc" : LLVM_TOOL("clang");
    const Compiler *relative = compiler_open(arena, name, 1U << exam->arch, &(Error){0});
    const StringVec *flags = &tested->tools[TOOL_DRIVER].flags;
    Exam second;
    if (relative &&
        !examine_with(oracle, arena, exam,
                      compiler_with_flags(arena, relative, TOOL_DRIVER, flags->items, flags->count),
                      &second, error))
        return false;
    if (!relative || second.obstacle || (second.failure && !second.failure->actual)) {
        doubt(arena, exam, "indeterminate",
              arena_printf(arena, "%s cannot build it, to tell whether the source allows that",
                           name));
        exam->failure = NULL;
    } else if (second.failure) {
        *exam = exam_again(exam);
        exam->reference = NULL;
        exam->baseline_run = NULL;
        return examine(oracle, arena, exam, 1, error);
    }
    return true;
}

// Repeats the exam on the program without what gives a compiler latitude.
static bool try_strictly(Oracle *oracle, Arena *arena, Exam *exam, const Latitude *latitude,
                         Error *error) {
    const Program *whole = exam->whole;
    ProgramFile file = {whole->name, strbuf_text(&latitude->strict), latitude->strict.length,
                        whole->language, .path = NULL};
    const Program *read =
        program_read(arena, &file, latitude->compiler, 1U << exam->arch, whole->fuel, error);
    if (!read && error->kind == ERROR_ENVIRONMENT)
        return false;
    Exam strict = exam_again(exam);
    if (read && read->is_whole && (read->cases[exam->arch] || !whole->cases[exam->arch])) {
        Program *program = arena_copy(arena, read, sizeof *read);
        program->folder = whole->folder;
        strict.whole = program;
        strict.compiler = latitude->compiler;
        strict.asked |= 1U << WITNESS_BASELINE;
        strict.baseline_run = NULL;
        if (latitude->changes_meaning)
            strict.reference = NULL;
        if (!examine(oracle, arena, &strict, 1, error))
            return false;
    }
    if (!strict.failure)
        doubt(arena, exam, "the program may allow the difference",
              arena_printf(arena, "that does not show without %s", latitude->removed));
    return true;
}

static bool rule_out_latitude(Oracle *oracle, Arena *arena, Exam *exam, const StrBuf *ir,
                              Error *error) {
    const char *text = whole_as_text(arena, exam, error);
    Survey survey;
    if (!text)
        return false;
    if (!exam->reference &&
        !survey_program(arena, "the program", ir->data, ir->length, &survey, error)) {
        doubt(arena, exam, "undefined behaviour cannot be ruled out", error->message);
        return error->kind != ERROR_ENVIRONMENT;
    }
    Latitude latitude = latitude_of(arena, text, exam->whole->language, exam->compiler,
                                    exam->reference ? NULL : &survey);
    if (latitude.removed && !try_strictly(oracle, arena, exam, &latitude, error))
        return false;
    if (latitude.inherent)
        doubt(arena, exam, "the program may allow the difference", latitude.inherent);
    return true;
}

bool vet_whole(Oracle *oracle, Arena *arena, const Exam *failed, Exam *again, Error *error) {
    oracle_announce(oracle, "looking for undefined and unspecified behaviour in the program");
    StrBuf ir = {.arena = arena};
    if (!again->reference && whole_difference(arena, failed->baseline_run, again->baseline_run))
        exam_give_up(again, "indeterminate", "two runs of the unoptimized build differ");
    if (!again->reference && !translate(arena, again, &ir, error))
        return false;
    bool is_c = again->whole->language == LANGUAGE_C;
    if ((is_c || !again->reference) && !ask_sanitizers(arena, again, &ir, error))
        return false;
    if (!again->obstacle && !rule_out_latitude(oracle, arena, again, &ir, error))
        return false;
    oracle_announce(oracle, "finding the pass to blame");
    return true;
}
