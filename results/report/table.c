// Printing rows as aligned text, CSV and JSON.
#include "results/report/table.h"

#include "results/report/escape.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

// A longer cell overflows its column instead of widening every row.
enum { WIDEST_COLUMN = 60 };

Cell table_cell(const Table *table, size_t row, const char *column) {
    for (size_t i = 0; i < table->columns.count; i++)
        if (strcmp(table->columns.items[i], column) == 0)
            return table->rows.items[row][i];
    return text_cell(NULL);
}

Table table_select(Arena *arena, const Table *table, const char *const *columns, size_t count) {
    Table chosen = {0};
    for (size_t i = 0; i < count; i++)
        VEC_PUSH(arena, &chosen.columns, columns[i]);
    for (size_t row = 0; row < table->rows.count; row++) {
        VEC_PUSH(arena, &chosen.rows, NEW_ARRAY(arena, Cell, count));
        for (size_t i = 0; i < count; i++)
            chosen.rows.items[row][i] = table_cell(table, row, columns[i]);
    }
    return chosen;
}

const char *cell_text(Arena *arena, const Cell *cell) {
    if (cell->kind == CELL_NUMBER)
        return arena_printf(arena, "%" PRId64, cell->number);
    if (cell->kind == CELL_REAL)
        return arena_printf(arena, "%.15g", cell->real);
    return cell->text ? cell->text : "";
}

// Line 0 is the heading.
static Cell cell_on_line(const Table *table, size_t line, size_t column) {
    return line ? table->rows.items[line - 1][column] : text_cell(table->columns.items[column]);
}

static size_t character_count(const char *text) {
    size_t count = 0;
    for (; *text; text++)
        count += (*text & 0xc0) != 0x80;
    return count;
}

void table_print_text(StrBuf *out, const Table *table) {
    Arena scratch = {0};
    size_t columns = table->columns.count;
    size_t lines = table->rows.count + 1;
    const char **texts = NEW_ARRAY(&scratch, const char *, lines *columns);
    size_t *widths = NEW_ARRAY(&scratch, size_t, columns);
    for (size_t i = 0; i < lines * columns; i++) {
        Cell cell = cell_on_line(table, i / columns, i % columns);
        texts[i] = cell.kind == CELL_NULL ? "-" : escape_line(&scratch, cell_text(&scratch, &cell));
        size_t width = character_count(texts[i]);
        if (width > widths[i % columns] && width <= WIDEST_COLUMN)
            widths[i % columns] = width;
    }
    for (size_t i = 0; i < lines * columns; i++) {
        size_t width = character_count(texts[i]);
        size_t padding = width < widths[i % columns] ? widths[i % columns] - width : 0;
        if ((i + 1) % columns)
            strbuf_printf(out, "%s%*s", texts[i], (int)padding + 2, "");
        else
            strbuf_printf(out, "%s\n", texts[i]);
    }
    arena_free(&scratch);
}

static void print_csv_text(StrBuf *out, const char *text) {
    bool formula = *text && strchr("=+-@\t\r", *text);
    bool quoted = strpbrk(text, ",\"\r\n");
    strbuf_puts(out, quoted ? "\"" : "");
    strbuf_puts(out, formula ? "'" : "");
    for (; *text; text++) {
        if (*text == '"')
            strbuf_putc(out, '"');
        strbuf_putc(out, *text);
    }
    strbuf_puts(out, quoted ? "\"" : "");
}

void table_print_csv(StrBuf *out, const Table *table) {
    Arena scratch = {0};
    for (size_t line = 0; line <= table->rows.count; line++) {
        for (size_t column = 0; column < table->columns.count; column++) {
            Cell cell = cell_on_line(table, line, column);
            if (cell.text)
                print_csv_text(out, escape_lines(&scratch, cell.text));
            else
                strbuf_puts(out, cell_text(&scratch, &cell));
            strbuf_putc(out, column + 1 < table->columns.count ? ',' : '\n');
        }
        arena_reset(&scratch);
    }
    arena_free(&scratch);
}

static json_t *cell_to_json(const Cell *cell) {
    switch (cell->kind) {
    case CELL_NUMBER:
        return json_integer(cell->number);
    case CELL_REAL:
        return isfinite(cell->real) ? json_real(cell->real) : json_null();
    case CELL_LIST:
        return json_of_list(cell->text);
    default:
        return json_of_text(cell->text);
    }
}

json_t *table_to_json(const Table *table) {
    json_t *rows = json_array();
    for (size_t row = 0; row < table->rows.count; row++) {
        json_t *object = json_object();
        for (size_t i = 0; i < table->columns.count; i++)
            json_object_set_new(object, table->columns.items[i],
                                cell_to_json(&table->rows.items[row][i]));
        json_array_append_new(rows, object);
    }
    return rows;
}
