#include "oracle/blame.h"

// The same exam with only the first `limit` transformations.
static bool examine_with_limit(Oracle *oracle, Arena *arena, const Exam *failed, int limit,
                               Exam *exam, Error *error) {
    BuiltinOptions options = failed->compiler->builtin;
    options.bisect_limit = limit;
    *exam = exam_again(failed);
    exam->compiler = compiler_builtin(arena, &options);
    exam->asked = failure_witnesses(failed->failure);
    return examine(oracle, arena, exam, 1, error);
}

static bool blame_builtin(Oracle *oracle, Arena *arena, const Exam *failed, Blame *blame,
                          Error *error) {
    int passing = -1, failing = failed->transformations;
    Exam exam;
    while (failing - passing > 1) {
        int limit = passing + (failing - passing) / 2;
        ArenaMark mark = arena_mark(arena);
        if (!examine_with_limit(oracle, arena, failed, limit, &exam, error))
            return false;
        *(exam.failure ? &failing : &passing) = limit;
        arena_rewind(arena, mark);
    }
    if (failing == 0) {
        // It fails with no optional step at all.
        if (!*blame->pass)
            blame->pass = pass_table[PASS_SELECT].name;
        return true;
    }
    if (!examine_with_limit(oracle, arena, failed, failing, &exam, error))
        return false;
    Step step = exam.last_step;
    *blame = (Blame){.pass = pass_table[step.pass].name,
                     .transformation = arena_printf(arena, "%s #%d", step.remark, failing),
                     .rule = rule_table[step.rule].name};
    return true;
}

bool blame_failure(Oracle *oracle, Arena *arena, const Exam *failed, Blame *blame, Error *error) {
    const Failure *failure = failed->failure;
    *blame = (Blame){.pass = failure->pass ? failure->pass : "", .transformation = ""};
    // Each step of bisecting a hang would take the whole time limit.
    if (failed->after || failure->kind == FINDING_BASELINE_MISMATCH ||
        failure->kind == FINDING_COMPILER_HANG)
        return true;
    return blame_builtin(oracle, arena, failed, blame, error);
}
