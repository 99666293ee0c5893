#include "tests/interp/sections.h"

#include "gen/models/models.h"
#include "support/strbuf.h"
#include "tests/common/test.h"

#include <string.h>

SectionVec read_sections(Arena *arena, const char *path) {
    static const char marker[] = "\n=== ";
    SectionVec sections = {0};
    for (const char *at = strstr(read_text(arena, path), marker); at;) {
        const char *title = at + strlen(marker), *text = strchr(title, '\n');
        at = strstr(text, marker);
        TextSection section = {arena_strndup(arena, title, (size_t)(text - title)),
                               arena_strndup(arena, text, at ? (size_t)(at - text) : strlen(text))};
        VEC_PUSH(arena, &sections, section);
    }
    assert_true(sections.count > 0);
    return sections;
}

Case *parse_case(Arena *arena, const char *text) {
    Case *test = NEW(arena, Case);
    test->module = parse_module(arena, text);
    Error error;
    if (!case_add_wide_models(test, &error))
        fail_msg("%s", error.message);
    return test;
}

const char *side_of(Arena *arena, const char *text, char dropped) {
    StrBuf side = {.arena = arena};
    for (const char *line = text, *end; *line; line = end + (*end != '\0')) {
        end = strchrnul(line, '\n');
        const char *start = line + (*line == '-' || *line == '+');
        if (*line != dropped)
            strbuf_printf(&side, "%.*s\n", (int)(end - start), start);
    }
    return side.data;
}

const char *labelled_line(Arena *arena, const char *text, const char *label) {
    const char *at = strstr(text, label);
    return at ? arena_strndup(arena, at + strlen(label), strcspn(at + strlen(label), "\n")) : NULL;
}
