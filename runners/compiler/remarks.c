// Counting what passes did, from the files in which compilers report it. All three formats put one
// fact on a line.
#include "runners/compiler/installation.h"

#include "support/file.h"

#include <regex.h>
#include <stdlib.h>
#include <string.h>

enum { REPORT_LIMIT = 128 << 20 };

typedef struct Tally {
    Arena *arena;
    CompileResult *result;
    regex_t passes;
    Map positions; // from a remark's three names to its index in the result
} Tally;

static void count(Tally *tally, Remark remark) {
    if (!remark.pass || !remark.name || regexec(&tally->passes, remark.pass, 0, NULL, 0) != 0)
        return;
    const char *key = arena_printf(tally->arena, "%s\n%s\n%s", remark.pass, remark.name,
                                   remark.function ? remark.function : "");
    const size_t *position = map_get_string(&tally->positions, key);
    if (position) {
        tally->result->remarks.items[*position].count += remark.count;
        return;
    }
    map_set_string(&tally->positions, key,
                   arena_copy(tally->arena, &tally->result->remarks.count, sizeof *position));
    VEC_PUSH(tally->arena, &tally->result->remarks, remark);
}

// NULL if there is no such file.
static char *read_report(Arena *arena, const char *step_output, const char *suffix) {
    StrBuf text = {.arena = arena};
    const char *path = arena_printf(arena, "%s%s", step_output, suffix);
    return file_read(path, REPORT_LIMIT, &text, &(Error){0}) ? text.data : NULL;
}

static const char *yaml_value(char *line) {
    char *value = strchr(line, ':') + 1;
    value += strspn(value, " '");
    return strsep(&value, "'");
}

// Documents of the kind "--- !Passed", with the keys Pass, Name and Function in this order.
static void read_llvm_remarks(Tally *tally, char *text) {
    bool passed = false;
    Remark remark = {.count = 1};
    for (char *line; (line = strsep(&text, "\n"));) {
        if (has_prefix(line, "---")) {
            passed = strcmp(line, "--- !Passed") == 0;
        } else if (passed && has_prefix(line, "Pass:")) {
            remark.pass = yaml_value(line);
        } else if (passed && has_prefix(line, "Name:")) {
            remark.name = yaml_value(line);
        } else if (passed && has_prefix(line, "Function:")) {
            remark.function = yaml_value(line);
            count(tally, remark);
        }
    }
}

// "licm.NumHoisted": 3,
static void read_llvm_statistics(Tally *tally, char *text) {
    for (char *line; (line = strsep(&text, "\n"));) {
        strsep(&line, "\"");
        Remark remark = {.pass = strsep(&line, ".")};
        remark.name = strsep(&line, "\"");
        if (line && *line == ':' && strcmp(remark.pass, "time") != 0) {
            remark.count = strtoull(line + 1, NULL, 10);
            count(tally, remark);
        }
    }
}

// 142 sink "Sunk statements" "function" 3
static void read_gcc_statistics(Tally *tally, char *text) {
    for (char *line; (line = strsep(&text, "\n"));) {
        strsep(&line, " ");
        Remark remark = {.pass = strsep(&line, " ")};
        strsep(&line, "\"");
        remark.name = strsep(&line, "\"");
        strsep(&line, "\"");
        remark.function = strsep(&line, "\"");
        if (line) {
            remark.count = strtoull(line, NULL, 10);
            count(tally, remark);
        }
    }
}

void remarks_collect(Arena *arena, CompilerFamily family, const char *step_output,
                     const char *pattern, CompileResult *result) {
    Tally tally = {.arena = arena, .result = result, .positions = {.arena = arena}};
    if (regcomp(&tally.passes, pattern, REG_EXTENDED | REG_NOSUB) != 0)
        return;
    char *statistics = read_report(arena, step_output, STATISTICS_SUFFIX);
    if (family == COMPILER_GCC) {
        read_gcc_statistics(&tally, statistics);
    } else {
        read_llvm_remarks(&tally, read_report(arena, step_output, REMARKS_SUFFIX));
        read_llvm_statistics(&tally, statistics);
    }
    regfree(&tally.passes);
}
