#include "support/strbuf.h"

#include <stdio.h>
#include <string.h>

// Makes room for `extra` bytes and the NUL after them.
static void reserve(StrBuf *buffer, size_t extra) {
    if (buffer->length + extra < buffer->capacity)
        return;
    size_t needed = buffer->length + extra + 64;
    buffer->capacity = needed > 2 * buffer->capacity ? needed : 2 * buffer->capacity;
    char *larger = arena_alloc_raw(buffer->arena, buffer->capacity);
    if (buffer->length)
        memcpy(larger, buffer->data, buffer->length);
    buffer->data = larger;
}

void strbuf_append(StrBuf *buffer, const void *bytes, size_t size) {
    reserve(buffer, size);
    if (size)
        memcpy(buffer->data + buffer->length, bytes, size);
    buffer->length += size;
    buffer->data[buffer->length] = '\0';
}

void strbuf_puts(StrBuf *buffer, const char *text) {
    strbuf_append(buffer, text, strlen(text));
}

void strbuf_putc(StrBuf *buffer, char c) {
    strbuf_append(buffer, &c, 1);
}

void strbuf_vprintf(StrBuf *buffer, const char *format, va_list args) {
    va_list again;
    va_copy(again, args);
    reserve(buffer, 0);
    size_t room = buffer->capacity - buffer->length;
    size_t size = (size_t)vsnprintf(buffer->data + buffer->length, room, format, args);
    if (size >= room) {
        reserve(buffer, size);
        vsnprintf(buffer->data + buffer->length, size + 1, format, again);
    }
    buffer->length += size;
    va_end(again);
}

void strbuf_printf(StrBuf *buffer, const char *format, ...) {
    va_list args;
    va_start(args, format);
    strbuf_vprintf(buffer, format, args);
    va_end(args);
}

const char *strbuf_text(const StrBuf *buffer) {
    return buffer->data ? buffer->data : "";
}
