// A toolchain that can stop after a step is bisected.
#include "oracle/blame/blame.h"

#include "oracle/blame/invalid_ir.h"
#include "oracle/blame/switches.h"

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
static bool choose_stage(Bisection *bisection, const Failure *failure) {
    if (failure->witness == WITNESS_OPTIMIZED_IR && failure->actual)
        return true;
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
// A compiler that breaks down mostly does so in the guilty step, so that is tried first.
static bool bisect(const Bisection *bisection, bool breaks_down, Step *step) {
    int failing = step->number;
    for (int passing = -1; failing - passing > 1; breaks_down = false) {
        int limit = breaks_down ? failing - 1 : passing + (failing - passing) / 2;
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

bool interpret_until(Oracle *oracle, Arena *arena, const Query *query, unsigned stage, int limit,
                     CheckResult *result, Error *error) {
    Query asked = *query;
    const Toolchain *toolchain = query->request.toolchain;
    asked.request.toolchain = toolchain->ops->stop_after(arena, toolchain, stage, limit);
    asked.request.witnesses = 1U << WITNESS_OPTIMIZED_IR;
    asked.request.mode = RUN_BARE;
    return query_one(oracle, arena, &asked, result, error);
}

// A bug in the back end shows from the step on that first makes the IR which it gets wrong. That
// may be any pass, and another one in each program. If the step changes the IR and leaves it right,
// this sets `*miscompiled` to that IR.
static bool clear_ir_pass(const Bisection *bisection, const Failure *failure, const Step *step,
                          const Module **miscompiled) {
    const CheckRequest *request = &bisection->query.request;
    if (!failure->actual || failure->witness != WITNESS_OPTIMIZED || !request->reference ||
        step->stage || request->toolchain->in_process || request->toolchain->only_ir)
        return true;
    CheckResult after, before = {0};
    if (!interpret_until(bisection->oracle, bisection->arena, &bisection->query, 0, step->number,
                         &after, bisection->error))
        return false;
    if (!check_passed(&after) || !(after.witnesses & 1U << WITNESS_OPTIMIZED_IR))
        return true;
    if (step->number && !interpret_until(bisection->oracle, bisection->arena, &bisection->query, 0,
                                         step->number - 1, &before, bisection->error))
        return false;
    if (!step->number ||
        (before.build.ir && build_ir_hash(&before.build) != build_ir_hash(&after.build)))
        *miscompiled = after.build.ir;
    return true;
}

// A pass that no limit stops goes wrong from the step on that prepares its work.
static bool blame_unstoppable(const Bisection *bisection, Blame *blame) {
    Arena *arena = bisection->arena;
    Query query = bisection->query;
    if (!blame->step.number || !blame->failure->actual ||
        !query.request.toolchain->ops->unstoppable_after)
        return true;
    const Toolchain *stopped = limited(bisection, blame->step.number);
    PassSwitchVec later =
        stopped->ops->unstoppable_after(arena, stopped, query.request.platform, blame->pass);
    for (const PassSwitch *pass = later.items; pass < later.items + later.count; pass++) {
        CheckResult result;
        query.request.toolchain = pass->without;
        if (!query_one(bisection->oracle, arena, &query, &result, bisection->error))
            return false;
        if (check_passed(&result)) {
            const char *text =
                arena_printf(arena, "after %s; cured by %s", blame->transformation, pass->flags);
            *blame = (Blame){blame->failure, pass->name, .transformation = text};
            break;
        }
    }
    return true;
}

static bool blame_step(Bisection *bisection, const Failure *failure, Blame *blame) {
    const CheckRequest request = bisection->query.request;
    CheckResult whole;
    if (!choose_stage(bisection, failure) || !try_limit(bisection, EVERY_STEP, &whole))
        return false;
    Step step = whole.failure ? whole.build.last_step : (Step){0};
    // Instruction selection and register allocation cannot be skipped, but they leave the IR alone.
    bool is_in_ir = failure->witness == WITNESS_OPTIMIZED_IR && failure->actual;
    const char *without_steps = step.number && !is_in_ir ? "codegen" : "", *other = NULL;
    BuildRequest build = check_build_request(&request);
    const ToolchainOps *ops = request.toolchain->ops;
    if (!bisect(bisection, !failure->actual, &step) ||
        (ops->overrule_blame &&
         !ops->overrule_blame(&bisection->oracle->build, bisection->arena, &build, &step,
                              failure->pass, &other, bisection->error)))
        return false;
    if (*without_steps && !clear_ir_pass(bisection, failure, &step, &blame->miscompiled))
        return false;
    if (other || !step.number || blame->miscompiled)
        blame->pass = other ? other : without_steps;
    else
        *blame = (Blame){failure, step.pass, step.description, .step = step};
    if (blame->miscompiled && step.number)
        blame->transformation =
            arena_printf(bisection->arena, "code generation; the IR that it gets after %s is right",
                         step.description);
    return blame_unstoppable(bisection, blame);
}

bool blame_by_search(Oracle *oracle, Arena *arena, const Query *query, const Failure *failure,
                     Blame *blame, Error *error) {
    const Toolchain *toolchain = query->request.toolchain;
    Query asked = *query;
    // Each step of bisecting a hang would take the whole time limit.
    bool can_search =
        failure->witness != WITNESS_BASELINE && failure->kind != FINDING_COMPILER_HANG;
    if (can_search)
        oracle_announce(oracle, "finding the pass to blame");
    CheckResult verified;
    bool is_invalid;
    if (!look_for_invalid_ir(oracle, arena, failure, &asked, &verified, &is_invalid, error))
        return false;
    failure = is_invalid ? verified.failure : failure;
    *blame = (Blame){failure, failure->pass ? failure->pass : "", .transformation = ""};
    if (!can_search)
        return true;
    if (failure->culprit) {
        blame->pass = failure->culprit;
        return true;
    }
    // A search would take each lucky run for a cure.
    if (failure->is_intermittent)
        return true;
    if (toolchain->stages)
        return blame_step(&(Bisection){oracle, arena, asked, .error = error}, failure, blame);
    return !toolchain->ops->pass_order || blame_by_order(oracle, arena, query, blame, error);
}
