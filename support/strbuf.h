// A growing buffer of text or bytes in an arena. Start one as `StrBuf out = {.arena = arena}`.
#ifndef SUPPORT_STRBUF_H
#define SUPPORT_STRBUF_H

#include "support/arena.h"

typedef struct StrBuf {
    Arena *arena;
    char *data; // NULL until something is added; then always followed by a NUL
    size_t length;
    size_t capacity;
} StrBuf;

void strbuf_append(StrBuf *buffer, const void *bytes, size_t size);
void strbuf_puts(StrBuf *buffer, const char *text);
void strbuf_putc(StrBuf *buffer, char c);
void strbuf_printf(StrBuf *buffer, const char *format, ...) PRINTF_LIKE(2, 3);
void strbuf_vprintf(StrBuf *buffer, const char *format, va_list args) PRINTF_LIKE(2, 0);
// The contents so far; "" for an empty buffer.
const char *strbuf_text(const StrBuf *buffer);

// What follows a noun that is counted.
static inline const char *plural_s(int64_t count) {
    return count == 1 ? "" : "s";
}

#endif
