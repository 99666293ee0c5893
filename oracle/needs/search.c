#include "oracle/needs/search.h"

#include "oracle/needs/constructs.h"
#include "oracle/needs/quota.h"
#include "oracle/reduce/search.h"

enum {
    MOST_WORK = 100000, // of one search, in instructions compiled
    WORK_PER_CANDIDATE = 20,
    WORK_PER_DIAGNOSIS = 8000,
    STEPS_PER_WORK = 1000,
};

// Of known needs, a failure that has them has more than this. The rest may have been accidents.
static const double LEAST_SHARE = 0.5;

// What an oracle knows of one signature of one compiler.
typedef struct NeedsRecord {
    VEC(Needs) found;
    SearchQuota quota;
} NeedsRecord;

typedef struct SearchBudget {
    const OracleOptions *options;
    uint64_t steps; // of the first case's run
    size_t candidates, work;
} SearchBudget;

static bool is_within_budget(void *context, const ReduceProgress *progress) {
    SearchBudget *budget = context;
    budget->work += (progress->candidates - budget->candidates) *
                    (progress->instructions + WORK_PER_CANDIDATE + budget->steps / STEPS_PER_WORK);
    budget->candidates = progress->candidates;
    const OracleOptions *options = budget->options;
    return budget->work + progress->diagnoses * WORK_PER_DIAGNOSIS < MOST_WORK &&
           (!options->may_search || options->may_search(options->search_context));
}

// A user's whole program is searched as a case. Leaves the goal's pass NULL if that does not fail
// in the same pass. Any signature will do, since a smaller case may show a cause that this one
// hides.
static bool open_goal(Goal *goal, Oracle *oracle, Arena *arena, const Query *narrow,
                      const Finding *finding, Error *error) {
    Query query = query_of_case(narrow);
    CheckResult result;
    *goal = (Goal){.oracle = oracle, .jobs = 1};
    if (!query_one(oracle, arena, &query, &result, error))
        return false;
    if (!result.failure || result.failure->kind != finding->kind)
        return true;
    goal_aim(goal, arena, &query, &result);
    goal->pass = finding->pass;
    bool is_met = true;
    if (narrow->request.source &&
        !goal_is_met(goal, arena, goal->query.request.reference->test, &is_met, error))
        return false;
    goal->pass = is_met ? goal->pass : NULL;
    return true;
}

// The reducer removes instructions, but keeps a multiplication where any operation would do. If an
// addition does, that takes its place. If several others do, it is added to `*incidental`; just one
// may have met another bug.
static bool vary_operation(const Goal *goal, Arena *arena, Needs construct, const Case **test,
                           Needs *incidental, Error *error) {
    SubstituteVec all = list_substitutes(arena);
    const Case **candidates = NEW_ARRAY(arena, const Case *, all.count);
    bool *fails = NEW_ARRAY(arena, bool, all.count);
    for (size_t i = 0; i < all.count; i++)
        if (all.items[i].construct != construct)
            candidates[i] = case_replacing(arena, *test, construct, all.items[i]);
    if (!goal_try(goal, arena, candidates, all.count, fails, error))
        return false;
    Needs others = 0;
    for (size_t i = 0; i < all.count; i++) {
        if (fails[i] && !all.items[i].construct) {
            *test = candidates[i];
            break;
        }
        others |= fails[i] ? all.items[i].construct : 0;
    }
    *incidental |= __builtin_popcountll(others) > 1 ? construct : 0;
    return true;
}

static bool search(Oracle *oracle, Arena *arena, const Query *narrow, Finding *finding,
                   Error *error) {
    oracle_announce(oracle, "finding what the failure needs");
    Goal goal;
    if (!open_goal(&goal, oracle, arena, narrow, finding, error))
        return false;
    if (!goal.pass)
        return true;
    const Reference *reference = goal.query.request.reference;
    SearchBudget budget = {&oracle->options, .steps = reference->most_steps};
    ReduceOptions options = {.keep_going = is_within_budget, .context = &budget};
    bool finished;
    const Case *simplest =
        search_simplest(&goal, arena, reference->test, &options, &finished, error);
    if (!simplest)
        return false;
    Needs incidental = 0, left = case_constructs(arena, simplest) & arithmetic_constructs();
    for (; finished && left; left &= left - 1)
        if (!vary_operation(&goal, arena, left & -left, &simplest, &incidental, error))
            return false;
    finding->needs =
        (FoundNeeds){case_constructs(arena, simplest) & ~incidental, .are_exact = finished};
    return true;
}

bool may_have_needs(Oracle *oracle, Arena *arena, const Query *narrow, Needs needs, bool *may_have,
                    Error *error) {
    const Reference *reference = narrow->request.reference;
    Needs present = needs & case_constructs(arena, reference->test);
    Needs replaceable = present & arithmetic_constructs();
    *may_have = needs_share(needs, present) > LEAST_SHARE;
    if (!*may_have || needs_share(needs, present & ~replaceable) > LEAST_SHARE ||
        narrow->request.source)
        return true;
    Query plain = query_of_edited(
        arena, narrow, case_replacing(arena, reference->test, replaceable, PLAIN_ADDITION));
    CheckResult result = {0};
    if (plain.request.reference->inputs.count && !query_one(oracle, arena, &plain, &result, error))
        return false;
    *may_have = !result.failure || !result.failure->actual;
    return true;
}

static NeedsRecord *record_of(Oracle *oracle, Arena *arena, const Query *narrow,
                              const Finding *finding) {
    const char *key =
        arena_printf(arena, "%s\n%s", narrow->request.toolchain->label, finding->signature);
    oracle->needs.arena = &oracle->arena;
    NeedsRecord *record = map_get_string(&oracle->needs, key);
    if (!record) {
        record = NEW(&oracle->arena, NeedsRecord);
        map_set_string(&oracle->needs, arena_strdup(&oracle->arena, key), record);
    }
    return record;
}

static void remember(Oracle *oracle, NeedsRecord *record, Needs needs) {
    for (size_t i = 0; i < record->found.count; i++)
        if (record->found.items[i] == needs)
            return;
    VEC_PUSH(&oracle->arena, &record->found, needs);
}

// Of the needs that the failure may have, it gets those that it has most fully.
static bool recall(Oracle *oracle, Arena *arena, const Query *narrow, const NeedsRecord *record,
                   Finding *finding, Error *error) {
    Needs present = finding->needs.constructs;
    double best = 0;
    for (size_t i = 0; i < record->found.count; i++) {
        Needs known = record->found.items[i];
        double share = needs_share(known, present);
        bool may_have = false;
        if (share > best && !may_have_needs(oracle, arena, narrow, known, &may_have, error))
            return false;
        if (may_have) {
            best = share;
            finding->needs = (FoundNeeds){known, .are_exact = true};
        }
    }
    return true;
}

bool find_needs(Oracle *oracle, Arena *arena, const Query *narrow, Finding *finding, Error *error) {
    NeedsRecord *record = record_of(oracle, arena, narrow, finding);
    if (!quota_take_sample(&record->quota, oracle->programs)) {
        if (!recall(oracle, arena, narrow, record, finding, error))
            return false;
        if (finding->needs.are_exact || !record->found.count ||
            !quota_take_other(&record->quota, oracle->programs))
            return true;
    }
    if (!search(oracle, arena, narrow, finding, error))
        return false;
    if (finding->needs.are_exact)
        remember(oracle, record, finding->needs.constructs);
    return true;
}
