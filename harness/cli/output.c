// Results as bytes, JSON, tables and labelled lines.
#include "harness/cli/output.h"

#include "harness/cli/destination.h"
#include "results/report/escape.h"
#include "support/replace.h"

#include <string.h>

static bool write_standard_output(const StrBuf *bytes) {
    fwrite(strbuf_text(bytes), 1, bytes->length, stdout);
    return true;
}

// It is checked again because a database may have appeared while the command worked.
bool write_file(Invocation *call, const char *path, const StrBuf *bytes) {
    if (!destination_check(call, path))
        return false;
    return names_standard_output(path)
               ? write_standard_output(bytes)
               : file_replace(path, bytes->data, bytes->length, &call->error);
}

Status write_output(Invocation *call, const StrBuf *bytes) {
    const char *path = call->options[OPTION_OUTPUT].text;
    bool written = !path || strcmp(path, "-") == 0 ? write_standard_output(bytes)
                                                   : write_file(call, path, bytes);
    return written ? STATUS_OK : command_failed(call);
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
