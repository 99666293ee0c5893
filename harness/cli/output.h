// Where a command's results go. A failed write to standard output is noticed at its end.
#ifndef HARNESS_CLI_OUTPUT_H
#define HARNESS_CLI_OUTPUT_H

#include "harness/cli/command.h"
#include "results/report/table.h"

// Whole or not at all. Fails as destination_check does.
bool write_file(Invocation *call, const char *path, const StrBuf *bytes);
// To the file that -o names, or else to standard output.
Status write_output(Invocation *call, const StrBuf *bytes);
// Releases `value`.
void print_json(json_t *value);
// As JSON, CSV or aligned text, whichever the options ask for.
Status print_table(Invocation *call, const Table *table);
// A line "name: value", with further lines indented. Nothing if the value is NULL or empty.
void print_field(Arena *arena, const char *name, const char *value);

#endif
