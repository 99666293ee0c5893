// Making arbitrary bytes, such as a note or a compiler's output, safe to show. Control characters
// and bytes that are not UTF-8 become \xNN.
#ifndef RESULTS_REPORT_ESCAPE_H
#define RESULTS_REPORT_ESCAPE_H

#include "support/arena.h"

#include <jansson.h>

// For a terminal. The first keeps newlines and tabs; the second writes them as \n and \t.
const char *escape_lines(Arena *arena, const char *text);
const char *escape_line(Arena *arena, const char *text);

// A string, which keeps its control characters, or null for NULL. The caller owns it.
json_t *json_of_text(const char *text);
// An array of the items between commas; empty for NULL.
json_t *json_of_list(const char *text);

#endif
