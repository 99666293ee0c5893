#include "support/file.h"
#include "tests/common/test.h"

#include <string.h>

const char *read_text(Arena *arena, const char *path) {
    StrBuf text = {.arena = arena};
    Error error;
    if (!file_read(path, FILE_SIZE_LIMIT, &text, &error))
        fail_msg("%s", error.message);
    return strbuf_text(&text);
}

void assert_contains(const char *text, const char *part) {
    if (!strstr(text, part))
        fail_msg("\"%s\" is missing from:\n%s", part, text);
}

void assert_lacks(const char *text, const char *part) {
    if (strstr(text, part))
        fail_msg("\"%s\" should not be in:\n%s", part, text);
}
