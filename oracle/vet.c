#include "oracle/vet.h"

#include "oracle/blame.h"
#include "oracle/latitude.h"
#include "oracle/whole.h"
#include "runners/hosted_sanitize.h"

#include <string.h>

static void doubt(Arena *arena, Exam *exam, const char *obstacle, const char *why) {
    exam_give_up(exam, obstacle, arena_printf(arena, "%s; but %s", exam->failure->difference, why));
}

static bool ask_sanitizers(Arena *arena, Exam *exam, Error *error) {
    const Program *program = exam->whole;
    bool is_ir = program->language == LANGUAGE_IR;
    const char *source = is_ir ? whole_as_text(arena, exam, error) : program->source;
    if (!source)
        return false;
    // The interpreter has already ruled out what the other two look for.
    Sanitizer last = exam->reference ? SANITIZER_ADDRESS_UNDEFINED
                     : is_ir         ? SANITIZER_MEMORY
                                     : SANITIZER_TYPE;
    bool clean = true;
    for (Sanitizer sanitizer = 0; sanitizer <= last && !exam->obstacle; sanitizer++) {
        SanitizeRequest request = {.sanitizer = sanitizer,
                                   .source = source,
                                   .source_size = is_ir ? strlen(source) : program->source_size,
                                   .is_ir = is_ir,
                                   .folder = program->folder,
                                   .compiler = exam->compiler,
                                   .cpu_seconds = 2 * whole_run_seconds(exam)};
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

// The interpreter knows only one reading of the C, that of our own front end. Another compiler may
// evaluate arguments in another order, or define other macros. If so, its relatives do the same.
static bool ask_a_relative(Oracle *oracle, Arena *arena, Exam *exam, Error *error) {
    const char *name = exam->compiler->family == COMPILER_GCC ? "gcc" : LLVM_TOOL("clang");
    const Compiler *relative = compiler_open(arena, name, 1U << exam->arch, &(Error){0});
    Exam second;
    if (relative && !examine_with(oracle, arena, exam, relative, &second, error))
        return false;
    if (!relative || second.failure || second.obstacle)
        doubt(arena, exam, "indeterminate",
              arena_printf(arena,
                           "%s -O0 does not give the interpreter's result either, so the program "
                           "may depend on the order of evaluation, or on who compiles it",
                           name));
    return true;
}

// Repeats the exam on the program without what gives a compiler latitude.
static bool try_strictly(Oracle *oracle, Arena *arena, Exam *exam, const Latitude *latitude,
                         Error *error) {
    const Program *whole = exam->whole;
    const Program *read = program_from_text(arena, whole->name, strbuf_text(&latitude->strict),
                                            latitude->strict.length, whole->language,
                                            1U << exam->arch, whole->fuel, error);
    if (!read && error->kind == ERROR_ENVIRONMENT)
        return false;
    Exam strict = exam_again(exam);
    if (read && read->source && (read->cases[exam->arch] || !whole->cases[exam->arch])) {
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

static bool rule_out_latitude(Oracle *oracle, Arena *arena, Exam *exam, Error *error) {
    const char *text = whole_as_text(arena, exam, error);
    if (!text)
        return false;
    Latitude latitude =
        latitude_of(arena, text, exam->whole->language, exam->compiler, exam->reference);
    if (latitude.inherent)
        doubt(arena, exam, "the program may allow the difference", latitude.inherent);
    return exam->obstacle || !latitude.removed ||
           try_strictly(oracle, arena, exam, &latitude, error);
}

bool vet_whole(Oracle *oracle, Arena *arena, const Exam *failed, Exam *again, Error *error) {
    if (!again->reference && whole_difference(arena, failed->baseline_run, again->baseline_run))
        exam_give_up(again, "indeterminate", "two runs of the unoptimized build differ");
    bool is_c = again->whole->language == LANGUAGE_C;
    if ((is_c || !again->reference) && !ask_sanitizers(arena, again, error))
        return false;
    if (is_c && !again->obstacle && again->failure->kind == FINDING_BASELINE_MISMATCH &&
        !ask_a_relative(oracle, arena, again, error))
        return false;
    return again->obstacle || rule_out_latitude(oracle, arena, again, error);
}
