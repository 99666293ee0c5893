// printf's formatting, for the interpreter and for the guest runtime's host side alike.
#ifndef IR_CASE_FORMAT_H
#define IR_CASE_FORMAT_H

#include "support/strbuf.h"

typedef enum FormatArgument { FORMAT_INT, FORMAT_LONG, FORMAT_DOUBLE } FormatArgument;

// Hands out the arguments after the format, in order. Either callback may refuse.
typedef struct FormatSource {
    // The next argument's bits. Only the low 32 of a FORMAT_INT matter.
    bool (*next_number)(void *context, FormatArgument kind, uint64_t *bits);
    // The string that the next argument points to, or NULL. It is read up to its NUL, but for no
    // more than `limit` bytes.
    const char *(*next_string)(void *context, size_t limit);
    void *context;
} FormatSource;

// Appends what printf would print. Returns false if a callback refuses, or for what has no
// portable result: %p, %n, long double, wide characters, positional arguments, unknown
// conversions, and a width or precision over 4096.
bool format_printf(StrBuf *out, const char *format, const FormatSource *source);

#endif
