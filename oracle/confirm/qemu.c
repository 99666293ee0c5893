#include "oracle/confirm/qemu.h"

#include "oracle/confirm/confirm.h"
#include "oracle/reduce/prune.h"
#include "runners/platform/qemu_defect.h"

static bool run_natively(const Oracle *oracle, Arena *arena, const Query *query, CheckResult *again,
                         Error *error) {
    Platform host = *query->request.platform;
    host.emulator.native = true;
    Query native = *query;
    native.request.platform = &host;
    CheckResult result;
    if (!query_afresh(oracle, arena, &native, &result, error))
        return false;
    // The host may lack an instruction that qemu has.
    if (!result.failure && result.skip.reason != SKIP_NOT_RUN)
        skip_set(&again->skip, SKIP_ONLY_UNDER_QEMU, again->failure->summary);
    return true;
}

// NULL if the builds that the failure rests on have nothing that qemu gets wrong.
static bool find_doubt(Arena *arena, const CheckRequest *request, const CheckResult *result,
                       const char **doubt, Error *error) {
    Witness witness = result->failure->witness;
    bool needs_optimized = witness == WITNESS_OPTIMIZED;
    // A whole program's baseline may be all that says what is right.
    bool needs_baseline = witness == WITNESS_BASELINE || (needs_optimized && request->source);
    const Unit *units[] = {needs_optimized ? result->build.optimized.unit : NULL,
                           needs_baseline ? result->build.baseline.unit : NULL};
    *doubt = NULL;
    for (size_t i = 0; i < COUNT_OF(units) && !*doubt; i++)
        if (units[i] && !look_for_qemu_defect(arena, request->platform, units[i], doubt, error))
            return false;
    return true;
}

// The instruction may lie in a function that the failing input never reaches.
static bool ask_without_unreached(const Oracle *oracle, Arena *arena, const Query *query,
                                  const char **doubt, Error *error) {
    Case *reached = case_clone(arena, query->request.reference->test);
    prune_case(reached);
    Query of_case = query->request.source ? query_of_case(query) : *query;
    Query pruned = query_of_edited(arena, &of_case, reached);
    CheckResult result = {0};
    if (pruned.request.reference->inputs.count &&
        !query_afresh(oracle, arena, &pruned, &result, error))
        return false;
    return !result.failure || !result.failure->actual ||
           find_doubt(arena, &pruned.request, &result, doubt, error);
}

bool rule_out_qemu(const Oracle *oracle, Arena *arena, const Query *query, CheckResult *again,
                   Error *error) {
    const CheckRequest *request = &query->request;
    if (platform_is_host(request->platform))
        return !again->executions || run_natively(oracle, arena, query, again, error);
    const char *doubt;
    if (!find_doubt(arena, request, again, &doubt, error) ||
        (doubt && request->reference &&
         !ask_without_unreached(oracle, arena, query, &doubt, error)))
        return false;
    if (doubt)
        skip_set(&again->skip, SKIP_MAY_BE_QEMU,
                 arena_printf(arena, "%s; but %s", again->failure->summary, doubt));
    return true;
}
