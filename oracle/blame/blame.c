// A toolchain that can stop after a step is bisected. Of another, each pass is switched off in
// turn.
#include "oracle/blame/blame.h"

typedef struct Bisection {
    Oracle *oracle;
    Arena *arena;
    Query query;
    unsigned stage;
    Error *error;
} Bisection;

static const Toolchain *limited(const Bisection *bisection, int limit) {
    const Toolchain *toolchain = bisection->query.request.toolchain;
    return toolchain->ops->stop_after(bisection->arena, toolchain, bisection->stage, limit);
}

static bool try_limit(const Bisection *bisection, int limit, CheckResult *result) {
    Query query = bisection->query;
    query.request.toolchain = limited(bisection, limit);
    return query_one(bisection->oracle, bisection->arena, &query, result, bisection->error);
}

// A later tool is to blame if the failure goes with its steps; otherwise they can stay off.
static bool choose_stage(Bisection *bisection) {
    for (bisection->stage = bisection->query.request.toolchain->stages - 1; bisection->stage > 0;
         bisection->stage--) {
        CheckResult result;
        if (!try_limit(bisection, 0, &result))
            return false;
        if (!result.failure)
            break;
        bisection->query.request.toolchain = limited(bisection, 0);
    }
    return true;
}

// Lowers `*step`, a limit at which the check fails, to one at which it has just begun to.
static bool bisect(const Bisection *bisection, Step *step) {
    int failing = step->number;
    for (int passing = -1; failing - passing > 1;) {
        int limit = passing + (failing - passing) / 2;
        ArenaMark mark = arena_mark(bisection->arena);
        CheckResult result;
        if (!try_limit(bisection, limit, &result))
            return false;
        *(result.failure ? &failing : &passing) = limit;
        if (result.failure)
            *step = result.build.last_step;
        else
            arena_rewind(bisection->arena, mark);
    }
    CheckResult last;
    if (failing && !step->pass) {
        if (!try_limit(bisection, failing, &last))
            return false;
        *step = last.build.last_step;
    }
    *step = failing && step->pass ? *step : (Step){0};
    step->stage = bisection->stage;
    return true;
}

static bool blame_step(Bisection *bisection, const Failure *failure, Blame *blame) {
    const CheckRequest request = bisection->query.request;
    CheckResult whole;
    if (!choose_stage(bisection) || !try_limit(bisection, EVERY_STEP, &whole))
        return false;
    Step step = whole.failure ? whole.build.last_step : (Step){0};
    // Instruction selection and register allocation cannot be skipped.
    const char *without_steps = step.number ? "codegen" : "", *other = NULL;
    BuildRequest build = check_build_request(&request);
    const ToolchainOps *ops = request.toolchain->ops;
    if (!bisect(bisection, &step) ||
        (ops->overrule_blame &&
         !ops->overrule_blame(&bisection->oracle->build, bisection->arena, &build, &step,
                              failure->pass, &other, bisection->error)))
        return false;
    if (other || !step.number)
        blame->pass = other ? other : without_steps;
    else
        *blame = (Blame){step.pass, step.description, step};
    return true;
}

static bool blame_switch(Oracle *oracle, Arena *arena, const Query *query, Blame *blame,
                         Error *error) {
    const Toolchain *toolchain = query->request.toolchain;
    PassSwitchVec passes = toolchain->ops->passes(arena, toolchain);
    for (size_t i = 0; i < passes.count && !*blame->pass; i++) {
        const PassSwitch *pass = &passes.items[i];
        ArenaMark mark = arena_mark(arena);
        Query without = *query;
        without.request.toolchain = pass->without;
        CheckResult result;
        if (!query_one(oracle, arena, &without, &result, error))
            return false;
        arena_rewind(arena, mark);
        if (check_passed(&result))
            *blame = (Blame){pass->name,
                             .transformation = arena_printf(arena, "passes with %s", pass->flags)};
    }
    return true;
}

bool blame_failure(Oracle *oracle, Arena *arena, const Query *query, const Failure *failure,
                   Blame *blame, Error *error) {
    const Toolchain *toolchain = query->request.toolchain;
    *blame = (Blame){failure->pass ? failure->pass : "", .transformation = ""};
    // Each step of bisecting a hang would take the whole time limit.
    if (failure->witness == WITNESS_BASELINE || failure->kind == FINDING_COMPILER_HANG)
        return true;
    if (failure->culprit) {
        blame->pass = failure->culprit;
        return true;
    }
    oracle_announce(oracle, "finding the pass to blame");
    if (toolchain->stages)
        return blame_step(&(Bisection){oracle, arena, *query, .error = error}, failure, blame);
    return !toolchain->ops->passes || blame_switch(oracle, arena, query, blame, error);
}
