#include "oracle/whole.h"

#include "ir/llvm/import.h"
#include "oracle/build_external.h"
#include "runners/hosted_count.h"
#include "support/file.h"

#include <signal.h>
#include <string.h>
#include <strings.h>

enum { NAN_PADDING_LIMIT = 64 };

enum { COUNTING_SLOWDOWN = 4 };
// Far fewer of the interpreter's steps than unoptimized code takes in a second under qemu.
enum { STEPS_PER_SECOND = 10000000 };

bool whole_is_interpretable(const Exam *exam) {
    if (exam->whole->language == LANGUAGE_C && exam->compiler->dialect)
        return false;
    // With models, the interpreter would not see what libc does.
    const Case *test = exam->whole->cases[exam->arch];
    return test && !test->models;
}

static CompileRequest request_for(const Oracle *oracle, const Exam *exam) {
    const Program *program = exam->whole;
    return (CompileRequest){.arch = exam->arch,
                            .source = program->source,
                            .source_size = program->source_size,
                            .is_ir = program->language == LANGUAGE_IR,
                            .lenient = true,
                            .folder = program->folder,
                            .cpu_seconds = oracle->options.compile_seconds};
}

const char *whole_as_text(Arena *arena, const Exam *exam, Error *error) {
    const Program *program = exam->whole;
    if (!program_is_bitcode(program))
        return arena_strndup(arena, program->source, program->source_size);
    return compile_disassemble(arena, exam->compiler, program->source, program->source_size, error);
}

bool build_whole_ir(Oracle *oracle, Arena *arena, Exam *exam, Error *error) {
    if (!exam->reference || !exam_wants_ir(exam))
        return true;
    CompileRequest request = request_for(oracle, exam);
    request.emit = EMIT_IR;
    request.scalar = true;
    CompileResult result;
    if (!compile(arena, exam->compiler, &request, &result, error))
        return false;
    memcpy(exam->logs, result.logs, sizeof exam->logs);
    Error refusal;
    const Module *module =
        result.status == COMPILE_OK
            ? import_module(arena, "the optimized IR", result.ir.data, result.ir.length, &refusal)
            : NULL;
    // The optimizer may have brought in a library call, which the interpreter does not know.
    exam->optimized.ir = module && !module_foreign_symbol(module) ? module : NULL;
    return true;
}

bool build_whole_unit(Oracle *oracle, Arena *arena, Exam *exam, Error *error) {
    CompileRequest request = request_for(oracle, exam);
    CompileResult result;
    if (!compile(arena, exam->compiler, &request, &result, error))
        return false;
    if (exam_takes_result(arena, exam, &request, &result))
        exam->optimized.unit = result.unit;
    return true;
}

// csmith's programs often never end, so they get little.
static unsigned baseline_limit(const Exam *exam) {
    unsigned usual = exam->reference
                         ? 2 + (unsigned)(exam->reference->most_steps / STEPS_PER_SECOND)
                     : exam->whole->fuel >= FUEL_FOR_MAIN ? 20
                                                          : 2;
    return usual * (exam->patient ? 3 : 1);
}

// qemu can be many times slower on optimized code, if that has vectors.
static unsigned optimized_limit(const Exam *exam) {
    if (!exam->baseline_run)
        return baseline_limit(exam);
    double seconds = exam->baseline_seconds;
    return (unsigned)(exam->patient || exam->counting ? 3 + 24 * seconds : 1.5 + 4 * seconds);
}

Observation *whole_observe(Arena *arena, const ProcessResult *run) {
    Observation *seen = NEW(arena, Observation);
    *seen = (Observation){.ending = ENDED_OUT_OF_FUEL,
                          .output = strbuf_text(&run->out),
                          .output_size = run->out.length};
    if (run->ending == PROCESS_EXITED) {
        seen->ending = ENDED_EXIT;
        seen->result = (ObservedBytes){.size = sizeof run->code,
                                       .bytes = arena_copy(arena, &run->code, sizeof run->code)};
    } else if (run->ending == PROCESS_SIGNALED) {
        seen->ending = run->code == SIGABRT ? ENDED_ABORT : ENDED_TRAP;
        seen->detail = signal_name(run->code);
    }
    return seen;
}

static const Observation *observe_build(Arena *arena, const Exam *exam, Witness witness,
                                        const ProcessResult *run) {
    Observation *seen = whole_observe(arena, run);
    // Only the interpreter can tell a return from an exit. As an expectation, no size matches all.
    if (exam->whole->main_is_void && !exam->reference && witness == WITNESS_BASELINE)
        seen->result.size = 0;
    return seen;
}

// Macros such as __OPTIMIZE__ must be those of the optimized build. gcc's headers for intrinsics
// then hold code that it can only compile with optimization; nothing but the source will do there.
static bool compile_baseline(Arena *arena, const Exam *exam, const CompileRequest *request,
                             CompileResult *result, Error *error) {
    const CSource *reading = &exam->whole->readings[exam->arch];
    if (reading->is_preprocessed) {
        CompileRequest expanded = *request;
        expanded.source = reading->text;
        expanded.source_size = reading->size;
        expanded.is_preprocessed = true;
        if (!compile(arena, exam->compiler, &expanded, result, error))
            return false;
        if (result->status != COMPILE_REJECTED)
            return true;
    }
    return compile(arena, exam->compiler, request, result, error);
}

// Leaves `object` empty if the exam gets a failure or an obstacle on the way.
static bool build_object(Oracle *oracle, Arena *arena, Exam *exam, Witness witness, StrBuf *object,
                         Error *error) {
    Build *build = witness == WITNESS_BASELINE ? &exam->baseline : &exam->optimized;
    if (exam->compiler->family == COMPILER_BUILTIN) {
        if (build->code)
            object_write_elf(object, build->code);
        return true;
    }
    CompileRequest request = request_for(oracle, exam);
    request.baseline = witness == WITNESS_BASELINE;
    request.remarks = request.baseline ? NULL : exam->remarks;
    CompileResult result;
    if (!(request.baseline ? compile_baseline(arena, exam, &request, &result, error)
                           : compile(arena, exam->compiler, &request, &result, error)))
        return false;
    if (!exam_takes_result(arena, exam, &request, &result))
        return true;
    for (size_t r = 0; r < result.remarks.count; r++)
        exam_count_remark(arena, exam, &result.remarks.items[r]);
    build->unit = result.unit;
    *object = result.output;
    return true;
}

// Leaves `*seen` NULL if the exam gets a failure or an obstacle on the way.
static bool build_and_run(Oracle *oracle, Arena *arena, Exam *exam, Witness witness,
                          const Observation **seen, Error *error) {
    StrBuf object = {.arena = arena}, executable = {.arena = arena};
    if (!build_object(oracle, arena, exam, witness, &object, error))
        return false;
    if (!object.length || exam->compile_only)
        return true;
    if (!(exam->counting ? hosted_link_counted : hosted_link)(arena, exam->arch, &object,
                                                              &executable, error)) {
        exam_give_up(exam, "cannot be linked", arena_strdup(arena, error->message));
        return error->kind != ERROR_ENVIRONMENT;
    }
    ProcessResult run;
    unsigned seconds = witness == WITNESS_BASELINE ? baseline_limit(exam) : optimized_limit(exam);
    const ExecutorOptions *options = &oracle->options.executor;
    Census *census = exam->counting ? NEW(arena, Census) : NULL;
    if (census ? !hosted_run_counted(arena, exam->arch, options, &executable,
                                     COUNTING_SLOWDOWN * seconds, &run, census, error)
               : !hosted_run(arena, exam->arch, options, &executable, seconds, &run, error)) {
        exam_give_up(exam, "cannot be counted", arena_strdup(arena, error->message));
        return error->kind != ERROR_ENVIRONMENT;
    }
    exam->censuses = census;
    exam->executions++;
    if (witness == WITNESS_BASELINE)
        exam->baseline_seconds = run.cpu_seconds;
    // SIGILL under qemu may be an instruction that it lacks.
    if (run.ending == PROCESS_WALL_TIMEOUT ||
        (run.ending == PROCESS_SIGNALED && (run.code == SIGKILL || run.code == SIGILL)))
        exam_give_up(exam, "cannot be run", process_describe_ending(arena, &run));
    else if (census && !census->records.count)
        exam_give_up(exam, "cannot be counted", process_describe_ending(arena, &run));
    else
        *seen = observe_build(arena, exam, witness, &run);
    return true;
}

static const char *describe_ending(Arena *arena, const Observation *seen) {
    if (seen->ending == ENDED_EXIT || seen->ending == ENDED_RETURN)
        return arena_printf(arena, "exit status %d", seen->result.bytes[0]);
    return seen->ending == ENDED_ABORT  ? "SIGABRT"
           : seen->ending == ENDED_TRAP ? seen->detail
                                        : "no end";
}

// The length of a printed NaN with its sign and padding, or 0. Correct builds differ in that sign.
static size_t nan_length(const char *text, size_t size) {
    size_t length = 0;
    while (length < size && length < NAN_PADDING_LIMIT && text[length] &&
           strchr(" +-", text[length]))
        length++;
    if (size - length < 3 || strncasecmp(text + length, "nan", 3) != 0)
        return 0;
    for (length += 3; length < size && text[length] == ' ';)
        length++;
    return length;
}

static const char *output_difference(Arena *arena, const Observation *expected,
                                     const Observation *actual) {
    size_t e = 0, a = 0;
    while (e < expected->output_size && a < actual->output_size) {
        size_t e_nan = nan_length(expected->output + e, expected->output_size - e);
        size_t a_nan = e_nan ? nan_length(actual->output + a, actual->output_size - a) : 0;
        if (!a_nan && expected->output[e] != actual->output[a])
            break;
        e += a_nan ? e_nan : 1;
        a += a_nan ? a_nan : 1;
    }
    if (e == expected->output_size && a == actual->output_size)
        return NULL;
    return arena_printf(arena, "the output differs from byte %zu on", e);
}

const char *whole_difference(Arena *arena, const Observation *expected, const Observation *actual) {
    const ObservedBytes *status = &expected->result;
    bool any_status = expected->ending != ENDED_ABORT &&
                      (status->size == 0 || (status->known && status->known[0] != 0xff));
    const char *ending = describe_ending(arena, actual);
    if (any_status ? actual->ending != ENDED_EXIT
                   : strcmp(describe_ending(arena, expected), ending) != 0)
        return arena_printf(arena, "%s instead of %s", ending,
                            any_status ? "an exit" : describe_ending(arena, expected));
    // abort does not flush what was printed.
    return expected->ending == ENDED_ABORT ? NULL : output_difference(arena, expected, actual);
}

static void compare(Arena *arena, Exam *exam, Witness witness, const Observation *expected,
                    const Observation *actual) {
    exam->witnesses |= 1U << witness;
    const char *found = expected ? whole_difference(arena, expected, actual) : NULL;
    if (found)
        exam_fail_run(arena, exam, witness, 0, expected, actual, found);
}

bool run_whole(Oracle *oracle, Arena *arena, Exam *exam, Error *error) {
    const Observation *interpreted = exam->reference ? exam->reference->expected.items[0] : NULL;
    const Observation *baseline = NULL, *optimized = NULL;
    if (exam_asks(exam, WITNESS_BASELINE)) {
        if (!build_and_run(oracle, arena, exam, WITNESS_BASELINE, &baseline, error))
            return false;
        exam->program_at_fault = baseline && !interpreted && !observation_is_defined(baseline);
        if (exam->program_at_fault)
            exam_give_up(exam,
                         baseline->ending == ENDED_TRAP ? "the original traps" : "out of time",
                         baseline->ending == ENDED_TRAP
                             ? baseline->detail
                             : arena_printf(arena,
                                            "the unoptimized build does not end within %u "
                                            "CPU-seconds, or prints too much",
                                            baseline_limit(exam)));
        else if (baseline)
            compare(arena, exam, WITNESS_BASELINE, interpreted, baseline);
        exam->baseline_run = baseline;
    }
    if (!exam_asks(exam, WITNESS_OPTIMIZED) || exam->failure || exam->obstacle)
        return true;
    if (!build_and_run(oracle, arena, exam, WITNESS_OPTIMIZED, &optimized, error))
        return false;
    if (optimized)
        compare(arena, exam, WITNESS_OPTIMIZED, interpreted ? interpreted : exam->baseline_run,
                optimized);
    return true;
}
