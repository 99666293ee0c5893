#include "harness/campaign/overlap.h"

#include "harness/campaign/plan.h"
#include "harness/campaign/resume.h"
#include "results/db/query.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_GAPS = 10000 };

// The programs that one campaign has run.
typedef struct Part {
    Campaign campaign;
    int64_t stripe; // as in Plan
    RangeVec done;  // positions
    int64_t size;
    bool counts;
} Part;

typedef VEC(Part) PartVec;
typedef VEC(PartVec *) Groups;

static int64_t number_at(const Part *part, int64_t position) {
    Plan plan = {
        .shard = part->campaign.shard, .shards = part->campaign.shards, .stripe = part->stripe};
    return plan_program_number(&plan, position);
}

static bool has_run(const Part *part, int64_t number) {
    int64_t stripes = number / part->stripe;
    if (stripes % part->campaign.shards != part->campaign.shard)
        return false;
    int64_t position = stripes / part->campaign.shards * part->stripe + number % part->stripe;
    for (size_t i = 0; i < part->done.count; i++)
        if (part->done.items[i].first <= position && position < part->done.items[i].beyond)
            return true;
    return false;
}

static bool may_overlap(const Part *part, const Part *other) {
    return other != part && other->counts &&
           (other->campaign.shards != part->campaign.shards ||
            other->campaign.shard == part->campaign.shard);
}

// How many of the part's programs the other parts that count have run too.
static int64_t count_shared(Arena *arena, const Part *part, const PartVec *group) {
    VEC(const Part *) others = {0};
    for (size_t i = 0; i < group->count; i++)
        if (may_overlap(part, &group->items[i]))
            VEC_PUSH(arena, &others, &group->items[i]);
    int64_t shared = 0;
    for (size_t r = 0; others.count && r < part->done.count; r++)
        for (int64_t at = part->done.items[r].first; at < part->done.items[r].beyond; at++) {
            bool found = false;
            for (size_t i = 0; !found && i < others.count; i++)
                found = has_run(others.items[i], number_at(part, at));
            shared += found;
        }
    return shared;
}

static Part read_part(Store *store, Arena *arena, const Campaign *campaign) {
    Part part = {.campaign = *campaign,
                 .stripe = campaign_has_option(campaign, OPTION_VARY_FLAGS) ? BLOCK_SIZE : 1,
                 .done = store_progress(store, arena, campaign->id),
                 .counts = true};
    for (size_t i = 0; i < part.done.count; i++)
        part.size += part.done.items[i].beyond - part.done.items[i].first;
    return part;
}

// Only `run` numbers its programs.
static Groups read_groups(Store *store, Arena *arena, bool by_builds) {
    CampaignVec campaigns = store_campaigns(store, arena, "run");
    Groups groups = {0};
    Map by_key = {.arena = arena};
    for (size_t i = 0; i < campaigns.count; i++) {
        const Campaign *campaign = &campaigns.items[i];
        if (campaign->shards < 1)
            continue;
        const char *key =
            arena_printf(arena, "%s %s", options_shared_by_shards(arena, campaign),
                         by_builds ? store_campaign_builds(store, arena, campaign->id) : "");
        PartVec *group = map_get_string(&by_key, key);
        if (!group) {
            group = NEW(arena, PartVec);
            map_set_string(&by_key, key, group);
            VEC_PUSH(arena, &groups, group);
        }
        VEC_PUSH(arena, group, read_part(store, arena, campaign));
    }
    return groups;
}

static int smaller_first(const void *left, const void *right) {
    const Part *a = left, *b = right;
    return a->size != b->size
               ? (a->size > b->size) - (a->size < b->size)
               : (a->campaign.id < b->campaign.id) - (a->campaign.id > b->campaign.id);
}

// Whole campaigns are set aside first, because their totals are known exactly.
static void add_repeats(Store *store, Arena *arena, PartVec *group, Repeats *repeats) {
    qsort(group->items, group->count, sizeof *group->items, smaller_first);
    for (Part *part = group->items; part < group->items + group->count; part++) {
        if (!part->size || count_shared(arena, part, group) < part->size)
            continue;
        part->counts = false;
        repeats->programs += part->campaign.totals.programs;
        repeats->discarded += part->campaign.totals.discarded;
        repeats->digest += part->campaign.totals.digest;
        repeats->hits += store_campaign_hits(store, part->campaign.id);
    }
    for (Part *part = group->items; part < group->items + group->count; part++) {
        int64_t shared = part->counts ? count_shared(arena, part, group) : 0;
        int64_t judged = part->campaign.totals.programs;
        part->counts = false;
        repeats->programs += shared < judged ? shared : judged;
        repeats->discarded += shared < judged ? 0 : shared - judged;
        repeats->partial |= shared > 0;
    }
}

Repeats find_repeats(Store *store, Arena *arena) {
    Groups groups = read_groups(store, arena, true);
    Repeats repeats = {0};
    for (size_t i = 0; i < groups.count; i++)
        add_repeats(store, arena, groups.items[i], &repeats);
    return repeats;
}

// Whether campaigns that are split in another way have run the shard as far as its sibling got.
static bool is_run_elsewhere(Arena *arena, const PartVec *group, const Part *sibling,
                             int64_t shard) {
    Range wanted = {0, sibling->size > sibling->stripe ? sibling->size - sibling->stripe : 1};
    Part absent = {.campaign = {.shard = shard, .shards = sibling->campaign.shards},
                   .stripe = sibling->stripe,
                   .done = {&wanted, 1, 1}};
    return count_shared(arena, &absent, group) == wanted.beyond;
}

static void add_gaps(Arena *arena, const PartVec *group, const Part *sibling, ShardGapVec *gaps) {
    int64_t shards = sibling->campaign.shards;
    for (int64_t shard = 0; shard < shards && shard < MOST_GAPS; shard++) {
        bool begun = false, finished = false;
        for (size_t i = 0; i < group->count; i++) {
            const Campaign *campaign = &group->items[i].campaign;
            bool is_it = campaign->shards == shards && campaign->shard == shard;
            begun |= is_it;
            finished |= is_it && strcmp(campaign->state, "finished") == 0;
        }
        if (!finished && (begun || !is_run_elsewhere(arena, group, sibling, shard)))
            VEC_PUSH(arena, gaps, (ShardGap){sibling->campaign.seed, shard, shards, begun});
    }
}

ShardGapVec find_shard_gaps(Store *store, Arena *arena) {
    Groups groups = read_groups(store, arena, false);
    ShardGapVec gaps = {0};
    for (size_t g = 0; g < groups.count; g++) {
        PartVec *group = groups.items[g];
        qsort(group->items, group->count, sizeof *group->items, smaller_first);
        Map seen = {.arena = arena};
        for (size_t i = group->count; i-- > 0;) {
            const Part *part = &group->items[i];
            uint64_t shards = (uint64_t)part->campaign.shards;
            if (shards > 1 && !map_get(&seen, shards))
                add_gaps(arena, group, part, &gaps);
            map_set(&seen, shards, part);
        }
    }
    return gaps;
}
