// The rows that a query gives, and the three ways to print them. In each, text stays text.
#ifndef RESULTS_REPORT_TABLE_H
#define RESULTS_REPORT_TABLE_H

#include "support/strbuf.h"
#include "support/vec.h"

#include <jansson.h>

typedef enum CellKind {
    CELL_NULL,
    CELL_NUMBER,
    CELL_REAL,
    CELL_TEXT,
    CELL_LIST, // text with commas between its items; an array in JSON
} CellKind;

// The fields that `kind` does not name are zero.
typedef struct Cell {
    CellKind kind;
    int64_t number;
    double real;
    const char *text;
} Cell;

static inline Cell text_cell(const char *text) {
    return (Cell){.kind = text ? CELL_TEXT : CELL_NULL, .text = text};
}

static inline Cell number_cell(int64_t number) {
    return (Cell){.kind = CELL_NUMBER, .number = number};
}

static inline Cell real_cell(double real) {
    return (Cell){.kind = CELL_REAL, .real = real};
}

typedef struct Table {
    StringVec columns;
    VEC(Cell *) rows;
} Table;

// A null cell if there is no such column.
Cell table_cell(const Table *table, size_t row, const char *column);
// These columns, in this order.
Table table_select(Arena *arena, const Table *table, const char *const *columns, size_t count);
// "" for a null cell.
const char *cell_text(Arena *arena, const Cell *cell);

// Aligned columns under a heading, one line for each row.
void table_print_text(StrBuf *out, const Table *table);
// RFC 4180. Text that a spreadsheet would take for a formula gets an apostrophe in front.
void table_print_csv(StrBuf *out, const Table *table);
// An array of objects. The caller owns it.
json_t *table_to_json(const Table *table);

#endif
