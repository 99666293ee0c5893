// What a campaign is to do.
//
// A shard takes every `shards`-th stripe of programs. A position is an index among its own
// programs; work is handed out, and progress recorded, as ranges of positions.
#ifndef HARNESS_CAMPAIGN_PLAN_H
#define HARNESS_CAMPAIGN_PLAN_H

#include "harness/campaign/costs.h"
#include "harness/campaign/source.h"
#include "harness/campaign/switches.h"
#include "harness/contenders.h"
#include "results/campaigns.h"

// So many programs in a row get the same switches from --vary-flags, and are compiled together.
enum { BLOCK_SIZE = 64 };

typedef struct Plan {
    Source source;
    ContenderVec contenders;
    Repertoire *repertoires; // for each contender; NULL without --vary-flags
    OracleOptions oracle;
    int64_t shard, shards;
    int64_t stripe;    // a block with --vary-flags, otherwise one program
    int64_t positions; // INT64_MAX without --count
    double seconds;    // of wall time, over all resumptions; INFINITY without --time
    size_t jobs;
    bool reduces;
    bool compiles; // false if only the importer is fuzzed
    // For --oracle cost, otherwise NULL: each worker's own, for each contender and target.
    Extremes (*costs)[ARCH_COUNT];
    // If it is set, a worker calls it to answer leases (see worker.h), in place of judging them.
    void (*serve)(const struct Plan *plan, int socket);
    const void *serve_context;
} Plan;

// Also fixes the seed in the invocation's options. Fails with `call->error`.
bool plan_from_options(Plan *plan, Invocation *call);

static inline int64_t plan_program_number(const Plan *plan, int64_t position) {
    return (position / plan->stripe * plan->shards + plan->shard) * plan->stripe +
           position % plan->stripe;
}

// The command that makes the program.
static inline const char *plan_origin(const Plan *plan, Arena *arena, int64_t number) {
    return plan->serve ? "fuzz" : source_origin(&plan->source, arena, number);
}

// How many of the contenders are the built-in compiler.
size_t plan_builtin_count(const Plan *plan);
// A contender with the options that belong to this program.
const Compiler *plan_compiler(const Plan *plan, Arena *arena, size_t contender, int64_t number);

#endif
