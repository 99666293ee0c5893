#include "oracle/blame.h"

#include "oracle/build_builtin.h"

bool examine_with(Oracle *oracle, Arena *arena, const Exam *failed, const Compiler *compiler,
                  Exam *exam, Error *error) {
    *exam = exam_again(failed);
    exam->compiler = compiler;
    exam->asked = failure_witnesses(failed->failure);
    return examine(oracle, arena, exam, 1, error);
}

bool bisect_steps(Oracle *oracle, Arena *arena, const Exam *failed, LimitedCompiler *limited,
                  const void *context, int *failing, Error *error) {
    for (int passing = -1; *failing - passing > 1;) {
        int limit = passing + (*failing - passing) / 2;
        ArenaMark mark = arena_mark(arena);
        Exam exam;
        if (!examine_with(oracle, arena, failed, limited(arena, context, limit), &exam, error))
            return false;
        *(exam.failure ? failing : &passing) = limit;
        arena_rewind(arena, mark);
    }
    return true;
}

static const Compiler *limited_builtin(Arena *arena, const void *compiler, int limit) {
    BuiltinOptions options = ((const Compiler *)compiler)->builtin;
    options.bisect_limit = limit;
    return compiler_builtin(arena, &options);
}

// Coalescing and rematerialization change every later choice of registers, and so may merely expose
// a slip of the allocator. They are cleared if the checker objects without them too, with any
// number of registers and on either target, since the targets share the allocator.
static bool fails_without(Oracle *oracle, Arena *arena, const Exam *failed, Pass pass, bool *fails,
                          Error *error) {
    static const int register_counts[] = {0, MIN_REGISTERS, 5, 6, 7, 8, 10, 12};
    BuiltinOptions options = failed->compiler->builtin;
    PassSet off = options.disabled | 1U << pass, both = 1U << PASS_COALESCE | 1U << PASS_REMAT;
    *fails = false;
    for (size_t i = 0; i < 2 * COUNT_OF(register_counts) && !*fails; i++) {
        options.registers = register_counts[i / 2];
        options.disabled = i % 2 ? off | both : off;
        FOR_EACH_ARCH (arch, ALL_ARCHES) {
            Exam exam = exam_again(failed);
            exam.compiler = compiler_builtin(arena, &options);
            exam.asked = failure_witnesses(failed->failure);
            exam.arch = arch;
            if (!build_builtin(oracle, arena, &exam, 1, error))
                return false;
            *fails |= exam.failure && exam.failure->kind == FINDING_INVALID_IR &&
                      pass_by_name(exam.failure->pass) == PASS_REGALLOC;
        }
    }
    return true;
}

static bool blame_builtin(Oracle *oracle, Arena *arena, const Exam *failed, Blame *blame,
                          Error *error) {
    int failing = failed->transformations;
    if (!bisect_steps(oracle, arena, failed, limited_builtin, failed->compiler, &failing, error))
        return false;
    if (failing == 0) {
        // It fails with no optional step at all.
        if (!*blame->pass)
            blame->pass = pass_table[PASS_SELECT].name;
        return true;
    }
    Exam exam;
    if (!examine_with(oracle, arena, failed, limited_builtin(arena, failed->compiler, failing),
                      &exam, error))
        return false;
    Step step = exam.last_step;
    // The verifier runs after every pass, so an earlier one has only set the stage for this
    // objection. The allocation checker alone speaks for several passes.
    Pass objecting = pass_by_name(blame->pass);
    bool checked =
        objecting == PASS_REGALLOC && (step.pass == PASS_COALESCE || step.pass == PASS_REMAT);
    bool cleared = objecting != PASS_COUNT && objecting != step.pass;
    if (checked && !fails_without(oracle, arena, failed, step.pass, &cleared, error))
        return false;
    if (cleared)
        return true;
    *blame = (Blame){.pass = pass_table[step.pass].name,
                     .transformation = arena_printf(arena, "%s #%d", step.remark, failing),
                     .has_rule = true,
                     .rule = step.rule};
    return true;
}

bool blame_failure(Oracle *oracle, Arena *arena, const Exam *failed, Blame *blame, Error *error) {
    const Failure *failure = failed->failure;
    *blame = (Blame){.pass = failure->pass ? failure->pass : "", .transformation = ""};
    // Each step of bisecting a hang would take the whole time limit.
    if (failed->after || failure->kind == FINDING_BASELINE_MISMATCH ||
        failure->kind == FINDING_COMPILER_HANG || failure->in_baseline)
        return true;
    // The cost oracle names the pass itself.
    if (failure->kind == FINDING_PESSIMIZATION || failure->kind == FINDING_MISSED_HOIST)
        return true;
    switch (failed->compiler->family) {
    case COMPILER_BUILTIN:
        return blame_builtin(oracle, arena, failed, blame, error);
    case COMPILER_GCC:
        return blame_gcc(oracle, arena, failed, blame, error);
    default:
        return blame_llvm(oracle, arena, failed, blame, error);
    }
}
