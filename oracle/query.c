#include "oracle/query.h"

#include "ir/c/print.h"
#include "oracle/cost/check.h"

#include <string.h>
#include <xxhash.h>

bool query_all(Oracle *oracle, Arena *arena, const Query *queries, Answer *answers, size_t count,
               Error *error) {
    if (count && queries->cost)
        return check_costs(oracle, arena, queries, answers, count, error);
    CheckRequest *requests = NEW_ARRAY(arena, CheckRequest, count);
    CheckResult *results = NEW_ARRAY(arena, CheckResult, count);
    for (size_t i = 0; i < count; i++)
        requests[i] = queries[i].request;
    if (!check_all(oracle, arena, requests, results, count, error))
        return false;
    for (size_t i = 0; i < count; i++)
        answers[i] = (Answer){.result = results[i]};
    return true;
}

bool query_one(Oracle *oracle, Arena *arena, const Query *query, CheckResult *result,
               Error *error) {
    Answer answer = {0};
    bool ok = query_all(oracle, arena, query, &answer, 1, error);
    *result = answer.result;
    return ok;
}

typedef VEC(size_t) IndexVec;

static uint64_t hash_as_c(const CheckRequest *request, const IndexVec *inputs) {
    Arena scratch = {0};
    CheckRequest part = *request;
    part.reference = reference_narrow(&scratch, request->reference, inputs->items, inputs->count);
    BuildRequest build = check_build_request(&part);
    Case *test = case_clone(&scratch, build.test);
    case_adopt_c_abi(test);
    StrBuf text = {.arena = &scratch};
    print_c(&text, test, &(COptions){.fuel = build.fuel}, &(Error){0});
    uint64_t hash = XXH3_64bits(text.data, text.length);
    arena_free(&scratch);
    return hash;
}

// A function is printed in the plainest C that is safe on all its inputs: one that stores a short
// over an int makes a later load `may_alias`. Without that input the compiler would get another
// text, and might get it right.
static void add_inputs_that_shape_c(Arena *arena, const CheckRequest *request, IndexVec *kept) {
    const InputVec *inputs = &request->reference->inputs;
    IndexVec all = {0};
    size_t needed = kept->count;
    for (size_t i = 0; i < needed; i++)
        VEC_PUSH(arena, &all, kept->items[i]);
    for (size_t i = 0; i < inputs->count; i++)
        if (i != kept->items[0] && i != kept->items[needed - 1] &&
            strcmp(inputs->items[i].function, inputs->items[kept->items[0]].function) == 0)
            VEC_PUSH(arena, &all, i);
    if (all.count == needed)
        return;
    uint64_t wanted = hash_as_c(request, &all), now = hash_as_c(request, kept);
    for (size_t i = needed; i < all.count && now != wanted; i++) {
        uint64_t before = now;
        VEC_PUSH(arena, kept, all.items[i]);
        now = hash_as_c(request, kept);
        kept->count -= now == before;
    }
}

static const Reference *narrow_inputs(Arena *arena, const CheckRequest *request,
                                      const CheckResult *result) {
    IndexVec kept = {0};
    VEC_PUSH(arena, &kept, result->failure->input);
    if (result->failure->partner)
        VEC_PUSH(arena, &kept, *result->failure->partner);
    if (result->build.as_c)
        add_inputs_that_shape_c(arena, request, &kept);
    return reference_narrow(arena, request->reference, kept.items, kept.count);
}

Query query_narrowed(Arena *arena, const Query *query, const CheckResult *result) {
    const Failure *failure = result->failure;
    Query narrow = *query;
    CheckRequest *request = &narrow.request;
    request->witnesses = 1U << failure->witness;
    request->baseline_run = result->baseline_run;
    request->remarks = NULL;
    if (request->reference)
        request->reference = narrow_inputs(arena, request, result);
    if (query->cost) {
        CostQuestion question = {query->cost->against, failure->pass, failure->kind, COST_COUNTED,
                                 query->cost->is_replay};
        narrow.cost = arena_copy(arena, &question, sizeof question);
    }
    return narrow;
}

Query query_of_case(const Query *query) {
    Query of_case = *query;
    of_case.request.source = NULL;
    of_case.request.baseline_run = NULL;
    of_case.request.mode = RUN_BARE;
    return of_case;
}

Query query_of_edited(Arena *arena, const Query *query, const Case *edited) {
    Query other = *query;
    other.request.reference =
        reference_new(arena, edited, 2 * query->request.reference->most_steps + 1);
    return other;
}
