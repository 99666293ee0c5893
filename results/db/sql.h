// Running SQL, for the files of results/ only. Values are always bound, never pasted into the text.
#ifndef RESULTS_DB_SQL_H
#define RESULTS_DB_SQL_H

#include "results/db/store.h"
#include "results/report/table.h"

#include <sqlite3.h>

struct Store {
    sqlite3 *db;
    Arena arena;
    const char *path;
    StoreOptions options;
    Error failure; // the first one since store_begin
};

#define SQL_NOW "strftime('%Y-%m-%d %H:%M:%f', 'now')"
#define SQL_NEW_UID "lower(hex(randomblob(16)))"
// Of an attribution. A finding has the gravest of its hits'.
#define SQL_GRAVITY(column) "instr('fixed undecided preexisting introduced', " column ")"

// The values of ?1, ?2 and so on.
typedef struct Bindings {
    const Cell *cells;
    size_t count;
} Bindings;

#define BIND(...) ((Bindings){(Cell[]){__VA_ARGS__}, COUNT_OF(((Cell[]){__VA_ARGS__}))})
#define NO_BINDINGS ((Bindings){0})

// For a column that holds "" in place of NULL.
static inline Cell required_text(const char *text) {
    return text_cell(text ? text : "");
}

static inline bool store_failed(const Store *store) {
    return store->failure.kind != ERROR_NONE;
}

// As store_refuse, with the error that SQLite last reported.
void store_note_failure(Store *store);
// Reads the whole file, and fails if it is damaged.
void store_check_integrity(Store *store);

// Any number of statements, without values.
void sql_script(Store *store, const char *script);
// Returns the number of rows that changed.
int64_t sql_run(Store *store, const char *sql, Bindings bindings);
// The first column of the first row; 0 if there is none.
int64_t sql_number(Store *store, const char *sql, Bindings bindings);
Table sql_table(Store *store, Arena *arena, const char *sql, Bindings bindings);
// Runs a prepared statement, and finalizes it.
Table sql_collect(Store *store, Arena *arena, sqlite3_stmt *statement);
// Replaces database `schema` of `store` by a snapshot of `source`.
void sql_copy_database(Store *store, const char *schema, sqlite3 *source);

#endif
