#include "harness/export/legacy.h"

#include "support/file.h"

#include <string.h>
#include <sys/stat.h>

// The format is that release's, and does not follow today's report.
static const char REPORT[] = "report.md", FILES_HEADING[] = "\n## Files\n\n",
                  LAST_LINE[] = "\nFound by loopfuzz, as finding ";

enum { REPORT_LIMIT = 1 << 20, NANOSECONDS_PER_SECOND = 1000000000 };

// In nanoseconds; INT64_MAX if it is missing.
static int64_t modified_at(const Manifest *manifest, const char *name) {
    struct stat status;
    if (lstat(arena_printf(manifest->arena, "%s/%s", manifest->folder, name), &status) != 0)
        return INT64_MAX;
    return status.st_mtim.tv_sec * (int64_t)NANOSECONDS_PER_SECOND + status.st_mtim.tv_nsec;
}

// None unless the report ends as that release ended it.
static StringVec listed_files(Arena *arena, const char *report) {
    StringVec names = {0};
    const char *line = NULL;
    for (const char *at = report; (at = strstr(at, FILES_HEADING)); at++)
        line = at + strlen(FILES_HEADING);
    while (line && has_prefix(line, "- `") && strchr(line, '\n')) {
        const char *name = line + strlen("- `");
        VEC_PUSH(arena, &names, arena_strndup(arena, name, strcspn(name, "`/\n")));
        line = strchr(line, '\n') + 1;
    }
    if (!line || !has_prefix(line, LAST_LINE))
        return (StringVec){0};
    line += strlen(LAST_LINE);
    return strcmp(line + strspn(line, "0123456789"), ".\n") == 0 ? names : (StringVec){0};
}

void legacy_export_adopt(Manifest *manifest) {
    Arena *arena = manifest->arena;
    const char *path = arena_printf(arena, "%s/%s", manifest->folder, REPORT);
    StrBuf report = {.arena = arena};
    struct stat status;
    if (manifest->names.count || lstat(path, &status) != 0 || !S_ISREG(status.st_mode) ||
        !file_read(path, REPORT_LIMIT, &report, &(Error){0}))
        return;
    StringVec names = listed_files(arena, strbuf_text(&report));
    int64_t finished = modified_at(manifest, REPORT), begun = INT64_MAX;
    for (size_t i = 0; i < names.count; i++) {
        int64_t written = modified_at(manifest, names.items[i]);
        begun = written < begun ? written : begun;
    }
    // An edited report no longer says when the export was made.
    if (begun > finished || finished - begun > NANOSECONDS_PER_SECOND)
        return;
    manifest_adopt(manifest, REPORT);
    for (size_t i = 0; i < names.count; i++)
        if (modified_at(manifest, names.items[i]) <= finished)
            manifest_adopt(manifest, names.items[i]);
}
