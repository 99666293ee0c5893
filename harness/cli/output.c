// Results as bytes, JSON, tables and labelled lines.
#include "harness/cli/output.h"

#include "results/escape.h"
#include "support/file.h"

#include <string.h>

Status write_output(Invocation *call, const StrBuf *bytes) {
    const char *path = call->options[OPTION_OUTPUT].text;
    if (!path || strcmp(path, "-") == 0)
        fwrite(strbuf_text(bytes), 1, bytes->length, stdout);
    else if (!file_write(path, strbuf_text(bytes), bytes->length, &call->error))
        return command_failed(call);
    return STATUS_OK;
}

void print_json(json_t *value) {
    json_dumpf(value, stdout, JSON_INDENT(2) | JSON_ENSURE_ASCII | JSON_REAL_PRECISION(15));
    putchar('\n');
    json_decref(value);
}

Status print_table(Invocation *call, const Table *table) {
    bool json = call->options[OPTION_JSON].given;
    bool csv = call->options[OPTION_CSV].given;
    if (json && csv)
        return command_misused(call, "give --json or --csv, not both");
    StrBuf text = {.arena = call->arena};
    if (json)
        print_json(table_to_json(table));
    else if (csv)
        table_print_csv(&text, table);
    else
        table_print_text(&text, table);
    return write_output(call, &text);
}

void print_field(Arena *arena, const char *name, const char *value) {
    enum { NAME_WIDTH = 16 };
    const char *label = arena_printf(arena, "%s:", name);
    for (const char *line = value ? escape_lines(arena, value) : ""; *line; label = "") {
        size_t length = strcspn(line, "\n");
        printf("%-*s%.*s\n", NAME_WIDTH, label, (int)length, line);
        line += length + (line[length] == '\n');
    }
}
