// Opening the file that --db names.
#include "harness/cli/database.h"

#include <stdio.h>

const char *database_path(const Invocation *call) {
    return call->options[OPTION_DB].given ? call->options[OPTION_DB].text : "loopfuzz.db";
}

static bool keep_waiting(void *context, double waited_seconds) {
    bool *announced = context;
    if (waited_seconds >= 2 && !*announced) {
        fputs("loopfuzz: waiting for another process to unlock the database\n", stderr);
        *announced = true;
    }
    return waited_seconds < 60;
}

Store *database_open(Invocation *call, StoreMode mode) {
    StoreOptions options = {
        .mode = mode, .keep_waiting = keep_waiting, .context = NEW(call->arena, bool)};
    return store_open(database_path(call), &options, &call->error);
}

Store *database_begin(Invocation *call, StoreMode mode) {
    Store *store = database_open(call, mode);
    if (store)
        store_begin(store);
    return store;
}

bool database_end(Invocation *call, Store *store) {
    bool committed = store_commit(store, &call->error);
    store_close(store);
    return committed;
}

bool finding_operand(Invocation *call, int64_t *id) {
    return parse_whole_number(call->operands.items[0], 1, id, &call->error) ||
           error_prefix(&call->error, "the id of a finding");
}
