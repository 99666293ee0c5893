#include "oracle/build_builtin.h"

#include "ir/compiler/codegen.h"
#include "ir/compiler/passes/optimize.h"
#include "oracle/isolate.h"
#include "oracle/signature.h"

#include <string.h>

static void fail_verification(Arena *arena, Exam *exam, const PassContext *context,
                              const Error *objection) {
    exam_fail(arena, exam,
              (Failure){.kind = FINDING_INVALID_IR,
                        .pass = pass_table[context->pass].name,
                        .cause = without_particulars(arena, objection->message),
                        .log = arena_strdup(arena, objection->message)});
}

// Only the object is kept. The machine IR's memory is used again while it is still in the cache.
static const Object *generate_code(Oracle *oracle, Arena *arena, Exam *exam, PassContext *context,
                                   const Module *module) {
    Object object = {0};
    Error objection;
    arena_reset(&oracle->machine_ir);
    if (codegen_module(&oracle->machine_ir, context, module, target_for(exam->arch),
                       &(CodegenOutputs){.object = &object}, &objection))
        return object_clone(arena, &object);
    if (objection.kind == ERROR_UNSUPPORTED)
        exam_give_up(exam, "past a limit of the built-in compiler",
                     arena_strdup(arena, objection.message));
    else
        fail_verification(arena, exam, context, &objection);
    return NULL;
}

const Object *build_plainly(Oracle *oracle, Arena *arena, Exam *exam, const Module *module) {
    BuiltinOptions options = builtin_default_options();
    options.optimize = false;
    PassContext context = {.options = &options, .scratch = &oracle->scratch};
    return generate_code(oracle, arena, exam, &context, module);
}

static const Module *original_of(const Exam *exam) {
    return (exam->reference ? exam->reference->test : exam->whole->cases[exam->arch])->module;
}

// The IR half of a compilation, which the targets of one case share.
typedef struct Optimized {
    const Exam *exam;
    const Module *module; // NULL if the verifier objects
    Error objection;
    PassContext context;
} Optimized;

static void optimize(Arena *arena, const Exam *exam, PassContext *context, Optimized *shared) {
    if (shared->exam && original_of(shared->exam) == original_of(exam) &&
        shared->exam->compiler == exam->compiler) {
        *context = shared->context;
        return;
    }
    Module *module = module_clone(arena, original_of(exam));
    shared->module = optimize_module(context, module, &shared->objection) ? module : NULL;
    shared->exam = exam;
    shared->context = *context;
}

static void note_progress(Arena *arena, Exam *exam, const PassContext *context) {
    exam->transformations = context->transformations;
    exam->last_step =
        (Step){context->last_pass, context->last_rule, arena_strdup(arena, context->last_remark)};
    exam->rule_counts = arena_copy(arena, context->rule_counts, sizeof context->rule_counts);
}

typedef struct Compilation {
    Oracle *oracle;
    Arena *arena;
    Exam *exam;
    Optimized *shared;
} Compilation;

// Builds one exam. `progress` is a zeroed PassContext that shows how far the compiler came.
static void compile(void *argument, void *progress) {
    const Compilation *job = argument;
    Exam *exam = job->exam;
    PassContext *context = progress;
    context->options = &exam->compiler->builtin;
    context->scratch = &job->oracle->scratch;
    context->pass = PASS_SELECT;
    if (exam_asks(exam, WITNESS_BASELINE))
        exam->baseline.code = build_plainly(job->oracle, job->arena, exam, original_of(exam));
    bool wants_code = exam_asks(exam, WITNESS_OPTIMIZED);
    if (exam->after) {
        exam->optimized.ir = exam->after;
        if (wants_code)
            exam->optimized.code = build_plainly(job->oracle, job->arena, exam, exam->after);
        return;
    }
    optimize(job->arena, exam, context, job->shared);
    exam->optimized.ir = job->shared->module;
    if (!exam->optimized.ir)
        fail_verification(job->arena, exam, context, &job->shared->objection);
    else if (wants_code)
        exam->optimized.code =
            generate_code(job->oracle, job->arena, exam, context, exam->optimized.ir);
    note_progress(job->arena, exam, context);
}

// Tries the compilation in a child. If the child dies, the exam fails.
static bool rehearse(Compilation *job, Error *error) {
    PassContext context = {0};
    Isolation isolation = {.work = compile,
                           .argument = job,
                           .shared = &context,
                           .shared_size = sizeof context,
                           .cpu_seconds = job->oracle->options.compile_seconds};
    if (!isolate(job->arena, &isolation, 1, error))
        return false;
    if (!isolation.death)
        return true;
    note_progress(job->arena, job->exam, &context);
    exam_fail(
        job->arena, job->exam,
        (Failure){.kind = isolation.timed_out ? FINDING_COMPILER_HANG : FINDING_COMPILER_CRASH,
                  .pass = pass_table[context.pass].name,
                  .cause = isolation_cause(job->arena, &isolation),
                  .log = arena_printf(job->arena, "%s%s", isolation.log, isolation.death)});
    return true;
}

bool build_builtin(Oracle *oracle, Arena *arena, Exam *exams, size_t count, Error *error) {
    Optimized shared = {0};
    for (Exam *exam = exams; exam < exams + count; exam++) {
        if (exam->compiler->family != COMPILER_BUILTIN)
            continue;
        Compilation job = {oracle, arena, exam, &shared};
        if (exam->isolated && !rehearse(&job, error))
            return false;
        if (!exam->failure)
            compile(&job, &(PassContext){0});
        arena_reset(&oracle->scratch);
    }
    return true;
}
