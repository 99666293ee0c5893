// The database: one SQLite file with a rollback journal. docs/reference/database.md describes the
// format.
//
// All reading and writing happens between store_begin and store_commit. The first failure sticks:
// later calls do nothing and return empty results, and store_commit rolls back and reports it.
// So a caller checks once, and trusts nothing that it read or wrote until that check has passed.
#ifndef RESULTS_DB_STORE_H
#define RESULTS_DB_STORE_H

#include "results/db/migrations.h"
#include "support/error.h"

typedef struct Store Store;

typedef enum StoreMode {
    STORE_READ,   // never creates or changes the file; an older format is migrated in a copy
    STORE_UPDATE, // the file must exist
    STORE_CREATE,
} StoreMode;

typedef struct StoreOptions {
    StoreMode mode;
    // Asked about every 10 ms while another process holds a lock; false gives up. NULL waits on.
    bool (*keep_waiting)(void *context, double waited_seconds);
    void *context;
    const Migrations *migrations; // NULL for store_migrations
} StoreOptions;

// A missing, corrupt, foreign or newer file is left untouched, with ERROR_INPUT. A full disk or a
// lock that was waited for in vain is ERROR_ENVIRONMENT, here and in store_commit.
Store *store_open(const char *path, const StoreOptions *options, Error *error);
// Accepts NULL.
void store_close(Store *store);

// Takes the write lock, unless the store is only for reading.
void store_begin(Store *store);
// Takes no write lock.
void store_begin_reading(Store *store);
bool store_commit(Store *store, Error *error);
// Makes the transaction fail, unless it already has. The file's name goes before the message.
void store_refuse(Store *store, ErrorKind kind, const char *format, ...) PRINTF_LIKE(3, 4);

// Adds all that the database at `path` holds. Doing so again changes nothing. Of two triages of
// one finding the later wins, field by field. This is a transaction of its own.
bool store_merge(Store *store, const char *path, Error *error);

#endif
