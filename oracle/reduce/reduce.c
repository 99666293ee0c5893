#include "oracle/reduce/reduce.h"

#include "oracle/reduce/flags.h"
#include "oracle/reduce/pipeline.h"
#include "oracle/reduce/search.h"

#include <string.h>

bool is_blamed_alike(const Finding *finding, const char *pass, const char *signature) {
    return !finding->pass || !*finding->pass || strcmp(finding->pass, pass) == 0 ||
           (finding->signature && strcmp(finding->signature, signature) == 0);
}

// A wrong result that the machine code shows makes a better report than one that only the
// interpreter sees in the optimized IR, so it is kept where there is one.
static bool prefer_execution(Goal *goal, Arena *arena, Error *error) {
    if (goal->query.request.toolchain->in_process || goal->failure.witness != WITNESS_OPTIMIZED_IR)
        return true;
    Query run = goal->query;
    run.request.witnesses = 1U << WITNESS_OPTIMIZED;
    CheckResult result;
    if (!query_one(goal->oracle, arena, &run, &result, error))
        return false;
    if (result.failure && result.failure->kind == goal->failure.kind) {
        goal->failure = *result.failure;
        goal->query = run;
    }
    return true;
}

// Later passes may turn invalid IR into a crash or into wrong code.
static bool may_show_as(FindingKind finding, FindingKind failure) {
    return finding_kinds_agree(finding, failure) ||
           (finding == FINDING_INVALID_IR && failure == FINDING_MISCOMPILE);
}

// Sets the goal to the way in which the case fails on the platform. Leaves its pass NULL if that is
// not the finding's way.
static bool aim(Goal *goal, Arena *arena, const Program *program, const Platform *platform,
                const Finding *finding, Error *error) {
    Query query = goal->query;
    query.request.platform = platform;
    query.request.reference =
        reference_new(arena, program_on(program, platform)->test, program->fuel);
    CheckResult result = {0};
    if (query.request.reference->inputs.count &&
        !query_one(goal->oracle, arena, &query, &result, error))
        return false;
    if (!result.failure || !may_show_as(finding->kind, result.failure->kind))
        return true;
    goal->failure = *result.failure;
    goal->query = query_narrowed(arena, &query, &result);
    // A child process doubles the cost. A candidate is unlikely to crash a compiler that did not.
    goal->query.request.isolated =
        finding->kind == FINDING_COMPILER_CRASH || finding->kind == FINDING_COMPILER_HANG;
    const Reference *reference = goal->query.request.reference;
    goal->fuel = 2 * reference->most_steps + 1000;
    if (!goal_diagnose(goal, arena, reference, &goal->pass, &goal->signature, error))
        return false;
    if (goal->pass && !is_blamed_alike(finding, goal->pass, goal->signature))
        goal->pass = NULL;
    return !goal->pass || prefer_execution(goal, arena, error);
}

static bool judge(const Goal *goal, Arena *arena, const Program *program, bool is_preliminary,
                  Verdict *verdict, Error *error) {
    JudgeRequest request = {program, goal->query.request.toolchain, goal->query.cost,
                            .isolated = true, .is_preliminary = is_preliminary};
    return oracle_judge(goal->oracle, arena, &request, verdict, 1, error);
}

static bool find_goal(Goal *goal, Arena *arena, const Program *program, const Finding *finding,
                      Error *error) {
    const Goal blank = *goal;
    FOR_EACH_PLATFORM (platform, &goal->oracle->options.platforms) {
        *goal = blank;
        if (finding->targets & platform_bit(platform) && program_on(program, platform)->test &&
            !aim(goal, arena, program, platform, finding, error))
            return false;
        if (goal->pass)
            return true;
    }
    Verdict verdict = {0};
    if (!program->is_stored_case && !blank.query.request.toolchain->in_process &&
        !judge(&blank, arena, program, true, &verdict, error))
        return false;
    if (verdict.kind == VERDICT_FINDING)
        return error_set(error, ERROR_UNSUPPORTED, "it fails only as written, not in our IR%s%s",
                         program->refusal ? ": " : "",
                         program->refusal ? program->refusal->message : "");
    return error_set(error, ERROR_INPUT, "it no longer fails in the same way with %s",
                     finding->compiler);
}

bool reduce_finding(Oracle *oracle, Arena *arena, const Finding *finding, const Program *program,
                    const Toolchain *toolchain, const ReduceOptions *options, Finding *reduced,
                    Error *error) {
    Goal goal = {
        .oracle = oracle,
        .jobs = options->jobs ? options->jobs : 1,
        .query.request = {.toolchain = toolchain, .witnesses = ALL_BUILDS, .isolated = true}};
    if (!cost_question_for(arena, finding, &goal.query.cost, error) ||
        !find_goal(&goal, arena, program, finding, error))
        return false;
    bool finished;
    const Case *simplest = search_simplest(&goal, arena, goal.query.request.reference->test,
                                           options, &finished, error);
    // Judged like any other case, the simplest is confirmed and described.
    Verdict verdict;
    if (!simplest || (finished && !reduce_pipeline(&goal, arena, &simplest, error)) ||
        (finished && !reduce_flags(&goal, arena, simplest, error)) ||
        !judge(&goal, arena, program_from_case(arena, simplest, goal.fuel), false, &verdict, error))
        return false;
    *reduced = *finding;
    for (size_t i = verdict.findings.count; i-- > 0;) {
        const Finding *found = &verdict.findings.items[i];
        if (may_show_as(found->kind, goal.failure.kind) && strcmp(found->pass, goal.pass) == 0)
            *reduced = *found;
    }
    return true;
}
