#include "oracle/reduce/reduce.h"

#include "oracle/reduce/flags.h"
#include "oracle/reduce/search.h"

#include <string.h>

// Finds a target on which the program's case fails as the finding says, and sets the goal to that.
static bool find_goal(Goal *goal, Arena *arena, const Program *program, const Finding *finding,
                      Error *error) {
    FOR_EACH_ARCH (arch, finding->targets) {
        if (!program->cases[arch])
            continue;
        Exam exam = exam_again(&goal->exam);
        exam.arch = arch;
        exam.reference = reference_new(arena, program->cases[arch], program->fuel);
        if (exam.reference->inputs.count && !examine(goal->oracle, arena, &exam, 1, error))
            return false;
        if (!exam.failure || exam.failure->kind != finding->kind)
            continue;
        goal->failure = *exam.failure;
        goal->failure.input = 0;
        exam.reference = reference_narrow(arena, exam.reference, exam.failure->input);
        exam.failure = &goal->failure;
        exam.asked = failure_witnesses(exam.failure);
        // Rehearsing doubles the cost. A candidate is unlikely to crash a compiler that did not.
        exam.isolated = !exam.failure->actual && finding->kind != FINDING_INVALID_IR;
        goal->exam = exam;
        goal->fuel = 2 * exam.reference->most_steps + 1000;
        return blame_failure(goal->oracle, arena, &exam, &goal->blame, error);
    }
    if (program->source)
        return error_set(error, ERROR_UNSUPPORTED,
                         "it fails only in its own source, not in our IR");
    return error_set(error, ERROR_INPUT, "it no longer fails with %s", finding->compiler);
}

// Judges the simplest case like any other, which confirms it and describes it.
static bool judge_result(const Goal *goal, Arena *arena, const Case *test, Finding *reduced,
                         Error *error) {
    Trial trial = {.program = program_from_case(arena, test, goal->fuel),
                   .compiler = goal->exam.compiler,
                   .isolated = true};
    if (!oracle_judge(goal->oracle, arena, &trial, 1, error))
        return false;
    for (size_t i = 0; i < trial.verdict.findings.count; i++) {
        const Finding *found = &trial.verdict.findings.items[i];
        if (found->kind == goal->failure.kind && strcmp(found->pass, goal->blame.pass) == 0) {
            *reduced = *found;
            break;
        }
    }
    return true;
}

bool reduce_finding(Oracle *oracle, Arena *arena, const Finding *finding,
                    const ReduceOptions *options, Finding *reduced, Error *error) {
    const Compiler *compiler = compiler_open(arena, finding->compiler, finding->targets, error);
    if (!compiler)
        return false;
    const Program *program =
        program_from_text(arena, "the reproducer", finding->reproducer, strlen(finding->reproducer),
                          finding->language, finding->targets, FUEL_FOR_MAIN, error);
    Goal goal = {.oracle = oracle,
                 .jobs = options->jobs ? options->jobs : 1,
                 .exam = {.compiler = compiler, .asked = ALL_BUILDS, .isolated = true}};
    if (!program || !find_goal(&goal, arena, program, finding, error))
        return false;
    bool finished;
    const Case *simplest =
        search_simplest(&goal, arena, goal.exam.reference->test, options, &finished, error);
    if (!simplest || (finished && !reduce_flags(&goal, arena, simplest, error)))
        return false;
    *reduced = *finding;
    return judge_result(&goal, arena, simplest, reduced, error);
}
