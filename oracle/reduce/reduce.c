#include "oracle/reduce/reduce.h"

#include "oracle/reduce/flags.h"
#include "oracle/reduce/search.h"

#include <string.h>

bool is_blamed_alike(const Finding *finding, const char *pass, const char *signature) {
    return !finding->pass || !*finding->pass || strcmp(finding->pass, pass) == 0 ||
           (finding->signature && strcmp(finding->signature, signature) == 0);
}

// A wrong result that the machine code shows makes a better report than one that only the
// interpreter sees in the optimized IR, so it is kept where there is one.
static bool prefer_execution(Goal *goal, Arena *arena, Error *error) {
    if (goal->exam.compiler->family == COMPILER_BUILTIN || !goal->failure.actual ||
        goal->failure.witness != WITNESS_OPTIMIZED_IR)
        return true;
    Exam run = exam_again(&goal->exam);
    run.asked = 1U << WITNESS_OPTIMIZED;
    if (!examine(goal->oracle, arena, &run, 1, error))
        return false;
    if (run.failure && run.failure->kind == goal->failure.kind) {
        goal->failure = *run.failure;
        goal->exam.asked = run.asked;
    }
    return true;
}

// Sets the goal to the way in which the case fails on the target. Leaves its pass NULL if that is
// not the finding's way.
static bool aim(Goal *goal, Arena *arena, const Program *program, Arch arch, const Finding *finding,
                Error *error) {
    Exam exam = exam_again(&goal->exam);
    exam.arch = arch;
    exam.reference = reference_new(arena, program->cases[arch], program->fuel);
    if (exam.reference->inputs.count && !examine(goal->oracle, arena, &exam, 1, error))
        return false;
    if (!exam.failure || exam.failure->kind != finding->kind)
        return true;
    goal->failure = *exam.failure;
    goal->exam = exam_again(&exam);
    goal->exam.reference = reference_narrow(arena, exam.reference, exam.failure->input);
    goal->exam.asked = failure_witnesses(exam.failure);
    // Rehearsing doubles the cost. A candidate is unlikely to crash a compiler that did not.
    goal->exam.isolated =
        finding->kind == FINDING_COMPILER_CRASH || finding->kind == FINDING_COMPILER_HANG;
    goal->fuel = 2 * goal->exam.reference->most_steps + 1000;
    if (!goal_diagnose(goal, arena, goal->exam.reference, &goal->pass, &goal->signature, error))
        return false;
    if (goal->pass && !is_blamed_alike(finding, goal->pass, goal->signature))
        goal->pass = NULL;
    return !goal->pass || prefer_execution(goal, arena, error);
}

static bool find_goal(Goal *goal, Arena *arena, const Program *program, const Finding *finding,
                      Error *error) {
    const Goal blank = *goal;
    FOR_EACH_ARCH (arch, finding->targets) {
        *goal = blank;
        if (program->cases[arch] && !aim(goal, arena, program, arch, finding, error))
            return false;
        if (goal->pass)
            return true;
    }
    Trial trial = {.program = program,
                   .compiler = blank.exam.compiler,
                   .cost = blank.exam.cost,
                   .isolated = true};
    if (program->source && !oracle_judge(goal->oracle, arena, &trial, 1, error))
        return false;
    if (trial.verdict.kind == VERDICT_FINDING && trial.compiler->family != COMPILER_BUILTIN)
        return error_set(error, ERROR_UNSUPPORTED, "it fails only as written, not in our IR%s%s",
                         program->obstacle ? ": " : "", program->obstacle ? program->obstacle : "");
    return error_set(error, ERROR_INPUT, "it no longer fails in the same way with %s",
                     finding->compiler);
}

// Judges the simplest case like any other, which confirms it and describes it.
static bool judge_result(const Goal *goal, Arena *arena, const Case *test, Finding *reduced,
                         Error *error) {
    Trial trial = {.program = program_from_case(arena, test, goal->fuel),
                   .compiler = goal->exam.compiler,
                   .cost = goal->exam.cost,
                   .isolated = true};
    if (!oracle_judge(goal->oracle, arena, &trial, 1, error))
        return false;
    for (size_t i = 0; i < trial.verdict.findings.count; i++) {
        const Finding *found = &trial.verdict.findings.items[i];
        if (found->kind == goal->failure.kind && strcmp(found->pass, goal->pass) == 0) {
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
        program_from_text(arena, "the reproducer", finding->reproducer, finding->language, compiler,
                          finding->targets, error);
    Goal goal = {.oracle = oracle,
                 .jobs = options->jobs ? options->jobs : 1,
                 .exam = {.compiler = compiler, .asked = ALL_BUILDS, .isolated = true}};
    if (!program || !cost_question_for(arena, finding, &goal.exam.cost, error) ||
        !find_goal(&goal, arena, program, finding, error))
        return false;
    bool finished;
    const Case *simplest =
        search_simplest(&goal, arena, goal.exam.reference->test, options, &finished, error);
    if (!simplest || (finished && !reduce_flags(&goal, arena, simplest, error)))
        return false;
    *reduced = *finding;
    return judge_result(&goal, arena, simplest, reduced, error);
}
