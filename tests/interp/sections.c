#include "tests/interp/sections.h"

#include "gen/models/models.h"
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
