#include "runners/process/version.h"

#include "runners/process/process.h"
#include "runners/process/scratch.h"

#include <string.h>

const char *tool_version(Arena *arena, const char *program, Error *error) {
    // Even for this, csmith writes a file wherever it is.
    Scratch scratch = {0};
    if (strcmp(program, "csmith") == 0 && !scratch_create(arena, &scratch, error))
        return NULL;
    Command command = {.argv = (const char *[]){program, "--version", NULL},
                       .folder = scratch.path,
                       .limits = {.cpu_seconds = 10, .wall_seconds = 60, .output_bytes = 1 << 16}};
    ProcessResult result;
    bool ran = process_run(arena, &command, &result, error);
    scratch_remove(&scratch);
    if (!ran)
        return NULL;
    if (!process_succeeded(&result)) {
        error_set(error, ERROR_ENVIRONMENT, "%s --version: %s", program,
                  process_describe_ending(arena, &result));
        return NULL;
    }
    char *rest = arena_strdup(arena, strbuf_text(&result.out));
    for (const char *line; (line = strsep(&rest, "\n"));)
        if (strpbrk(line, "0123456789"))
            return line + strspn(line, " \t");
    return "unknown version";
}
