// How the campaigns in a database fit together: which of them ran the same programs, and which
// shards are missing. Two campaigns are parts of one if their defining options differ only in
// --shard. They repeat each other's work only if they also used the same builds.
// See store.h for failures.
#ifndef HARNESS_CAMPAIGN_OVERLAP_H
#define HARNESS_CAMPAIGN_OVERLAP_H

#include "results/db/campaigns.h"

// What must come off the sums over all campaigns, for each program to count once.
typedef struct Repeats {
    int64_t programs, discarded, hits;
    uint64_t digest;
    // A campaign repeats only a part of the others. The database has no record of single programs,
    // so only the sum of `programs` and `discarded` is then exact.
    bool partial;
} Repeats;

Repeats find_repeats(Store *store, Arena *arena);

typedef struct ShardGap {
    int64_t seed, shard, shards;
    bool begun; // it is there, but unfinished
} ShardGap;

typedef VEC(ShardGap) ShardGapVec;

// The shards whose programs no other campaign has run in their place.
ShardGapVec find_shard_gaps(Store *store, Arena *arena);

#endif
