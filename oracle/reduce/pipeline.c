// The blamed pass is tried alone first. Otherwise runs of passes are dropped, ever shorter ones,
// and the few that are left before it are applied to the case.
#include "oracle/reduce/pipeline.h"

#include "oracle/blame/invalid_ir.h"

static Goal goal_with(const Goal *goal, Arena *arena, const PipelinePassVec *passes) {
    Goal other = *goal;
    const Toolchain *toolchain = goal->query.request.toolchain;
    other.query.request.toolchain = toolchain->ops->with_pipeline(arena, toolchain, passes);
    return other;
}

static bool take_if_met(Goal *goal, Arena *arena, const Goal *other, const Case *test, bool *met,
                        Error *error) {
    if (!goal_is_met(other, arena, test, met, error))
        return false;
    *goal = *met ? *other : *goal;
    return true;
}

static bool try_alone(Goal *goal, Arena *arena, const Case *test, bool *met, Error *error) {
    const Toolchain *whole = goal->query.request.toolchain;
    CommandTest command = goal_command_test(goal, arena, test, true);
    if (!reduce_to_pass(&command, arena, goal->pass, &goal->query.request.toolchain, error))
        return false;
    *met |= goal->query.request.toolchain != whole;
    return true;
}

static PipelinePassVec without_run(Arena *arena, const PipelinePassVec *passes, size_t first,
                                   size_t beyond) {
    PipelinePassVec kept = {0};
    for (size_t i = 0; i < passes->count; i++)
        if (i < first || i >= beyond)
            VEC_PUSH(arena, &kept, passes->items[i]);
    return kept;
}

// Passes are plainer to read apart, but a failure may need them to share analyses.
static bool separate_passes(const Goal *goal, Arena *arena, PipelinePassVec *passes,
                            const Case *test, Error *error) {
    PipelinePassVec apart = without_run(arena, passes, 0, 0);
    for (size_t i = 0; i < apart.count; i++)
        apart.items[i].group = NULL;
    Goal other = goal_with(goal, arena, &apart);
    bool fails;
    if (!goal_try(&other, arena, &test, 1, &fails, error))
        return false;
    *passes = fails ? apart : *passes;
    return true;
}

// Blame is left unchecked.
static bool drop_passes(const Goal *goal, Arena *arena, PipelinePassVec *passes, const Case *test,
                        Error *error) {
    for (size_t length = passes->count / 2; length > 0; length /= 2)
        for (size_t beyond = passes->count, first; beyond > 0; beyond = first) {
            first = beyond > length ? beyond - length : 0;
            PipelinePassVec fewer = without_run(arena, passes, first, beyond);
            if (!fewer.count)
                continue;
            Goal other = goal_with(goal, arena, &fewer);
            bool fails;
            if (!goal_try(&other, arena, &test, 1, &fails, error))
                return false;
            *passes = fails ? fewer : *passes;
        }
    return true;
}

// What all but the last of the passes make of the case. Leaves it NULL if that is much larger.
static bool prepare_case(const Goal *goal, Arena *arena, const PipelinePassVec *passes,
                         const Case *test, const Case **prepared, Error *error) {
    PipelinePassVec earlier = without_run(arena, passes, passes->count - 1, passes->count);
    Query query = goal_with(goal, arena, &earlier).query;
    query.request.reference = reference_new(arena, test, goal->fuel);
    query.request.witnesses = 1U << WITNESS_OPTIMIZED_IR;
    CheckResult result;
    if (!query_one(goal->oracle, arena, &query, &result, error))
        return false;
    Case made = *test;
    made.module = (Module *)result.build.ir;
    if (made.module && !result.failure &&
        module_instruction_count(made.module) <=
            module_instruction_count(test->module) + passes->count)
        *prepared = case_clone(arena, &made);
    return true;
}

// A pass that only trips over invalid IR need not stay: with the guilty one last, the final
// verifier objects.
static bool aim_at_invalid_ir(Goal *goal, Arena *arena, const Case *test, Error *error) {
    Query query = goal->query;
    query.request.reference = reference_new(arena, test, goal->fuel);
    CheckResult result;
    bool is_invalid;
    if (!look_for_invalid_ir(goal->oracle, arena, &goal->failure, &query, &result, &is_invalid,
                             error))
        return false;
    if (is_invalid) {
        goal->query = query;
        goal->failure = *result.failure;
    }
    return true;
}

static bool reduce_passes(Goal *goal, const Goal *whole, Arena *arena, const Case **test,
                          Error *error) {
    const Toolchain *toolchain = goal->query.request.toolchain;
    PipelinePassVec passes = toolchain->ops->pipeline(arena, toolchain);
    bool met = passes.count <= 1;
    if (!try_alone(goal, arena, *test, &met, error))
        return false;
    if (met)
        return true;
    if (!drop_passes(goal, arena, &passes, *test, error) ||
        !separate_passes(goal, arena, &passes, *test, error))
        return false;
    Goal fewest = goal_with(goal, arena, &passes);
    const Case *prepared = NULL;
    if (!take_if_met(goal, arena, &fewest, *test, &met, error) ||
        (met && passes.count > 1 && !prepare_case(goal, arena, &passes, *test, &prepared, error)))
        return false;
    bool fails_whole = false, fails_alone = false;
    if ((prepared && !goal_is_met(whole, arena, prepared, &fails_whole, error)) ||
        (fails_whole && !try_alone(goal, arena, prepared, &fails_alone, error)))
        return false;
    *test = fails_alone ? prepared : *test;
    return true;
}

bool reduce_pipeline(Goal *goal, Arena *arena, const Case **test, Error *error) {
    const Toolchain *toolchain = goal->query.request.toolchain;
    // Each try of a hang takes the whole time limit, and a cost is that of the whole pipeline.
    if (!toolchain->ops->pipeline || goal->query.cost ||
        goal->failure.kind == FINDING_COMPILER_HANG)
        return true;
    Goal plain = *goal;
    plain.query.request.toolchain = toolchain->ops->without_back_end(arena, toolchain);
    bool met;
    if (plain.query.request.toolchain && !take_if_met(goal, arena, &plain, *test, &met, error))
        return false;
    Goal fewer = *goal;
    if (!aim_at_invalid_ir(&fewer, arena, *test, error) ||
        !reduce_passes(&fewer, goal, arena, test, error))
        return false;
    if (fewer.query.request.toolchain == goal->query.request.toolchain)
        return true;
    *goal = fewer;
    CommandTest command = goal_command_test(&fewer, arena, *test, true);
    return reduce_pass_options(&command, arena, &goal->query.request.toolchain, error);
}
