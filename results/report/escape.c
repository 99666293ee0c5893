// One walk over UTF-8 text serves every kind of output; they differ in the controls they let by.
#include "results/report/escape.h"

#include "support/strbuf.h"

#include <string.h>

typedef enum Controls { KEEP_NONE, KEEP_LAYOUT, KEEP_ALL } Controls;

// The length of the well-formed character at `text`, or 0.
static size_t decode(const unsigned char *text, uint32_t *code) {
    static const uint32_t smallest[] = {[2] = 0x80, [3] = 0x800, [4] = 0x10000};
    *code = text[0];
    if (*code < 0x80)
        return 1;
    if (*code < 0xc0 || *code >= 0xf8)
        return 0;
    size_t length = *code < 0xe0 ? 2 : *code < 0xf0 ? 3 : 4;
    *code &= 0x7f >> length;
    for (size_t i = 1; i < length; i++) {
        if ((text[i] & 0xc0) != 0x80)
            return 0;
        *code = *code << 6 | (text[i] & 0x3f);
    }
    bool surrogate = *code >= 0xd800 && *code < 0xe000;
    return *code >= smallest[length] && *code <= 0x10ffff && !surrogate ? length : 0;
}

static const char *escape(Arena *arena, const char *text, Controls controls) {
    StrBuf out = {.arena = arena};
    for (const unsigned char *at = (const unsigned char *)text; *at;) {
        uint32_t code;
        size_t length = decode(at, &code);
        bool layout = *at == '\n' || *at == '\t';
        bool control = code < 0x20 || (code >= 0x7f && code < 0xa0);
        if (length && (!control || controls == KEEP_ALL || (layout && controls == KEEP_LAYOUT))) {
            strbuf_append(&out, at, length);
            at += length;
        } else if (layout) {
            strbuf_puts(&out, *at++ == '\n' ? "\\n" : "\\t");
        } else {
            strbuf_printf(&out, "\\x%02x", *at++);
        }
    }
    return strbuf_text(&out);
}

const char *escape_lines(Arena *arena, const char *text) {
    return escape(arena, text, KEEP_LAYOUT);
}

const char *escape_line(Arena *arena, const char *text) {
    return escape(arena, text, KEEP_NONE);
}

json_t *json_of_text(const char *text) {
    json_t *string = text ? json_string(text) : json_null();
    if (string)
        return string;
    Arena scratch = {0};
    string = json_string(escape(&scratch, text, KEEP_ALL));
    arena_free(&scratch);
    return string;
}

json_t *json_of_list(const char *text) {
    json_t *items = json_array();
    while (text && *text) {
        size_t length = strcspn(text, ",");
        json_array_append_new(items, json_stringn(text, length));
        text += length + (text[length] == ',');
    }
    return items;
}
