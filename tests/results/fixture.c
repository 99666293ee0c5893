#include "tests/results/fixture.h"

#include "results/db/query.h"
#include "runners/process/scratch.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef struct Folder {
    Arena arena;
    Scratch scratch;
} Folder;

int enter_folder(void **state) {
    Folder *folder = *state = calloc(1, sizeof *folder);
    Error error;
    return scratch_create(&folder->arena, &folder->scratch, &error) ? chdir(folder->scratch.path)
                                                                    : -1;
}

int leave_folder(void **state) {
    Folder *folder = *state;
    scratch_remove(&folder->scratch);
    arena_free(&folder->arena);
    free(folder);
    return chdir("/");
}

Store *open_store(const char *path, StoreMode mode) {
    Error error;
    Store *store = store_open(path, &(StoreOptions){.mode = mode}, &error);
    if (!store)
        fail_msg("%s", error.message);
    return store;
}

void commit(Store *store) {
    Error error;
    if (!store_commit(store, &error))
        fail_msg("%s", error.message);
}

const char *ask(Store *store, Arena *arena, const char *sql) {
    store_begin_reading(store);
    Table table = store_query(store, arena, sql);
    commit(store);
    StrBuf csv = {.arena = arena};
    table_print_csv(&csv, &table);
    char *rows = strchr(csv.data, '\n') + 1;
    for (char *end; (end = strchr(rows, '\n'));)
        *end = end[1] ? ';' : '\0';
    return rows;
}

int64_t add_build(Store *store, const char *compiler) {
    return store_add_build(store, &(CompilerBuild){.compiler = compiler, .version = "1"});
}

Campaign add_campaign(Store *store) {
    Campaign campaign = {.command = "run", .options = "{}", .shards = 1, .state = "running"};
    store_add_campaign(store, &campaign);
    store_use_build(store, campaign.id, add_build(store, "cc"), "tested");
    return campaign;
}

Recorded add_hit(Store *store, const Campaign *campaign, const char *key, const char *targets,
                 int64_t instructions) {
    char source[64];
    snprintf(source, sizeof source, "a case of %lld", (long long)instructions);
    return store_add_hit(store, &(Hit){.signature = {"miscompile", "cc", "licm", key},
                                       .title = key,
                                       .example = {.campaign = campaign->id,
                                                   .build = add_build(store, "cc"),
                                                   .instructions = instructions,
                                                   .targets = targets,
                                                   .command = "cc -O2",
                                                   .language = "ll",
                                                   .source = source}});
}

void next_moment(void) {
    usleep(2000);
}
