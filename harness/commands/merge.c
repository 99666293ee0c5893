// `merge`: add other databases to this one, and say what they hold together.
#include "harness/campaign/overlap.h"
#include "harness/cli/database.h"
#include "harness/cli/output.h"
#include "harness/replay/ancestry.h"
#include "results/db/query.h"

#include <inttypes.h>
#include <stdlib.h>

// Before the destination is created, so that a mistyped name leaves nothing behind.
static bool sources_are_databases(Invocation *call) {
    for (size_t i = 0; i < call->operands.count; i++) {
        Store *source =
            store_open(call->operands.items[i], &(StoreOptions){.mode = STORE_READ}, &call->error);
        if (!source)
            return false;
        store_close(source);
    }
    return true;
}

static Cell missing_shards(Arena *arena, const ShardGapVec *gaps) {
    StrBuf list = {.arena = arena};
    for (size_t i = 0; i < gaps->count; i++)
        if (!gaps->items[i].begun)
            strbuf_printf(&list, "%s%" PRId64 "/%" PRId64, list.length ? "," : "",
                          gaps->items[i].shard, gaps->items[i].shards);
    return list.length ? (Cell){.kind = CELL_LIST, .text = list.data} : text_cell(NULL);
}

static void print_notes(const Repeats *repeats, const ShardGapVec *gaps) {
    if (repeats->programs || repeats->discarded)
        fprintf(stderr, "%" PRId64 " runs repeat a program, which is counted once\n",
                repeats->programs + repeats->discarded);
    if (repeats->partial)
        fputs("some campaigns overlap in part, so there is no digest, and a discard or hit in the "
              "overlap may count twice\n",
              stderr);
    for (size_t i = 0; i < gaps->count; i++) {
        const ShardGap *gap = &gaps->items[i];
        fprintf(stderr, "seed %" PRId64 ": shard %" PRId64 "/%" PRId64 " is %s\n", gap->seed,
                gap->shard, gap->shards, gap->begun ? "unfinished" : "missing");
    }
}

static Status print_totals(Invocation *call, const Table *sums, const Repeats *repeats,
                           const ShardGapVec *gaps) {
    static const char *columns[] = {"campaigns", "programs", "discarded",     "findings",
                                    "hits",      "digest",   "missing_shards"};
    Arena *arena = call->arena;
    uint64_t digest = strtoull(table_cell(sums, 0, "digest").text, NULL, 16) - repeats->digest;
    Cell cells[] = {table_cell(sums, 0, "campaigns"),
                    number_cell(table_cell(sums, 0, "programs").number - repeats->programs),
                    number_cell(table_cell(sums, 0, "discarded").number - repeats->discarded),
                    table_cell(sums, 0, "findings"),
                    number_cell(table_cell(sums, 0, "hits").number - repeats->hits),
                    text_cell(repeats->partial ? NULL : arena_printf(arena, "%016" PRIx64, digest)),
                    missing_shards(arena, gaps)};
    Table totals = {.columns = {columns, COUNT_OF(columns), COUNT_OF(columns)}};
    VEC_PUSH(arena, &totals.rows, cells);
    print_notes(repeats, gaps);
    return print_table(call, &totals);
}

static Status run_merge(Invocation *call) {
    Store *store = sources_are_databases(call) ? database_open(call, STORE_CREATE) : NULL;
    if (!store)
        return command_failed(call);
    for (size_t i = 0; i < call->operands.count; i++)
        if (!store_merge(store, call->operands.items[i], &call->error)) {
            store_close(store);
            return command_failed(call);
        }
    OracleOptions oracle = {.platforms = platforms_for(call->arena, ALL_ARCHES, (Emulator){0})};
    Ancestry ancestry = ancestry_new(call->arena, &oracle);
    store_begin(store);
    ancestry_place_merged(&ancestry, store);
    Table sums = store_totals(store, call->arena);
    Repeats repeats = find_repeats(store, call->arena);
    ShardGapVec gaps = find_shard_gaps(store, call->arena);
    return database_end(call, store) ? print_totals(call, &sums, &repeats, &gaps)
                                     : command_failed(call);
}

const Subcommand merge_command = {
    .name = "merge",
    .operands = "DB...",
    .least_operands = 1,
    .most_operands = ANY_NUMBER,
    .summary = "add other databases, such as those of shards, to this one",
    .example = "merge --db all.db shard-*.db",
    .options = {OPTION_JSON, OPTION_DB},
    .run = run_merge,
};
