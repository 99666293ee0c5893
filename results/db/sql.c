// Statements, their values and their rows, and what SQLite's errors mean to a user.
#include "results/db/sql.h"

#include <stdio.h>
#include <string.h>

void store_refuse(Store *store, ErrorKind kind, const char *format, ...) {
    if (store_failed(store))
        return;
    char message[sizeof store->failure.message];
    va_list args;
    va_start(args, format);
    vsnprintf(message, sizeof message, format, args);
    va_end(args);
    error_set(&store->failure, kind, "%s: %s", store->path, message);
}

void store_note_failure(Store *store) {
    const char *message = sqlite3_errmsg(store->db);
    int cause = sqlite3_system_errno(store->db);
    switch (sqlite3_errcode(store->db)) {
    case SQLITE_CORRUPT:
    case SQLITE_NOTADB:
        store_refuse(store, ERROR_INPUT, "the database is corrupt: %s", message);
        break;
    case SQLITE_ERROR:
    case SQLITE_CONSTRAINT:
    case SQLITE_MISMATCH:
    case SQLITE_TOOBIG:
        store_refuse(store, ERROR_INPUT, "%s", message);
        break;
    case SQLITE_BUSY:
        store_refuse(store, ERROR_ENVIRONMENT, "another process keeps the database locked");
        break;
    case SQLITE_IOERR:
    case SQLITE_CANTOPEN:
        store_refuse(store, ERROR_ENVIRONMENT, "%s: %s", message,
                     cause ? strerror(cause) : "the disk may be full");
        break;
    default:
        store_refuse(store, ERROR_ENVIRONMENT, "%s", message);
    }
}

void sql_script(Store *store, const char *script) {
    if (!store_failed(store) && sqlite3_exec(store->db, script, NULL, NULL, NULL) != SQLITE_OK)
        store_note_failure(store);
}

static int bind_cell(sqlite3_stmt *statement, int index, const Cell *cell) {
    switch (cell->kind) {
    case CELL_NULL:
        return sqlite3_bind_null(statement, index);
    case CELL_NUMBER:
        return sqlite3_bind_int64(statement, index, cell->number);
    case CELL_REAL:
        return sqlite3_bind_double(statement, index, cell->real);
    default:
        return sqlite3_bind_text(statement, index, cell->text, -1, SQLITE_STATIC);
    }
}

// NULL once the store has failed.
static sqlite3_stmt *prepare(Store *store, const char *sql, Bindings bindings) {
    if (store_failed(store))
        return NULL;
    sqlite3_stmt *statement = NULL;
    int status = sqlite3_prepare_v2(store->db, sql, -1, &statement, NULL);
    for (size_t i = 0; i < bindings.count && status == SQLITE_OK; i++)
        status = bind_cell(statement, (int)i + 1, &bindings.cells[i]);
    if (status == SQLITE_OK)
        return statement;
    store_note_failure(store);
    sqlite3_finalize(statement);
    return NULL;
}

static bool next_row(Store *store, sqlite3_stmt *statement) {
    int status = statement ? sqlite3_step(statement) : SQLITE_DONE;
    if (status != SQLITE_ROW && status != SQLITE_DONE)
        store_note_failure(store);
    return status == SQLITE_ROW;
}

int64_t sql_number(Store *store, const char *sql, Bindings bindings) {
    sqlite3_stmt *statement = prepare(store, sql, bindings);
    int64_t number = next_row(store, statement) ? sqlite3_column_int64(statement, 0) : 0;
    sqlite3_finalize(statement);
    return number;
}

int64_t sql_run(Store *store, const char *sql, Bindings bindings) {
    sql_number(store, sql, bindings);
    return store_failed(store) ? 0 : sqlite3_changes64(store->db);
}

static Cell read_cell(Arena *arena, sqlite3_stmt *statement, int column) {
    switch (sqlite3_column_type(statement, column)) {
    case SQLITE_NULL:
        return text_cell(NULL);
    case SQLITE_INTEGER:
        return number_cell(sqlite3_column_int64(statement, column));
    case SQLITE_FLOAT:
        return real_cell(sqlite3_column_double(statement, column));
    default:
        return text_cell(arena_strdup(arena, (const char *)sqlite3_column_text(statement, column)));
    }
}

Table sql_collect(Store *store, Arena *arena, sqlite3_stmt *statement) {
    Table table = {0};
    int width = sqlite3_column_count(statement);
    for (int i = 0; i < width; i++)
        VEC_PUSH(arena, &table.columns, arena_strdup(arena, sqlite3_column_name(statement, i)));
    while (next_row(store, statement)) {
        Cell *row = NEW_ARRAY(arena, Cell, width);
        for (int i = 0; i < width; i++)
            row[i] = read_cell(arena, statement, i);
        VEC_PUSH(arena, &table.rows, row);
    }
    sqlite3_finalize(statement);
    return table;
}

Table sql_table(Store *store, Arena *arena, const char *sql, Bindings bindings) {
    return sql_collect(store, arena, prepare(store, sql, bindings));
}

void sql_copy_database(Store *store, const char *schema, sqlite3 *source) {
    if (store_failed(store))
        return;
    sqlite3_backup *backup = sqlite3_backup_init(store->db, schema, source, "main");
    if (backup)
        sqlite3_backup_step(backup, -1);
    if (!backup || sqlite3_backup_finish(backup) != SQLITE_OK)
        store_note_failure(store);
}
