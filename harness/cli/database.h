// The database, as the commands other than `run` use it.
#ifndef HARNESS_CLI_DATABASE_H
#define HARNESS_CLI_DATABASE_H

#include "harness/cli/command.h"
#include "results/db/store.h"

const char *database_path(const Invocation *call);
// It waits a minute for another process's lock, and says so. NULL comes with `call->error`.
Store *database_open(Invocation *call, StoreMode mode);
// Opens it and begins a transaction; commits and closes it.
Store *database_begin(Invocation *call, StoreMode mode);
bool database_end(Invocation *call, Store *store);

// The first operand, as the id of a finding.
bool finding_operand(Invocation *call, int64_t *id);

#endif
