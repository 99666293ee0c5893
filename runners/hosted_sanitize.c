#include "runners/hosted_sanitize.h"

#include "runners/diagnostic.h"
#include "runners/frontend.h"
#include "runners/hosted.h"
#include "support/file.h"

#include <string.h>

enum { BITCODE_LIMIT = 256 << 20, MARK_SECONDS = 60 };

static void add_flags_of_meaning(Arena *arena, StringVec *words, const Compiler *compiler) {
    static const char *const with_value[] = {"-D", "-U", "-I", "-include", "-isystem"};
    static const char *const plain[] = {"-std=", "-fwrapv", "-fno-strict-", "-fcommon"};
    const StringVec *flags = &compiler->tools[TOOL_DRIVER].flags;
    for (size_t i = 0; i < flags->count; i++) {
        const char *flag = flags->items[i];
        for (size_t k = 0; k < COUNT_OF(plain); k++)
            if (has_prefix(flag, plain[k]))
                WORDS_ADD(arena, words, flag);
        for (size_t k = 0; k < COUNT_OF(with_value); k++) {
            if (has_prefix(flag, with_value[k]))
                WORDS_ADD(arena, words, flag);
            if (strcmp(flag, with_value[k]) == 0 && i + 1 < flags->count)
                WORDS_ADD(arena, words, flags->items[i + 1]);
        }
    }
}

static void judge_sanitized_run(Arena *arena, SanitizeResult *result) {
    static const char *const failures[] = {"failed to allocate", "out of memory",  "Shadow memory",
                                           "rss limit",          "stack-overflow", "FATAL: "};
    const char *log = strbuf_text(&result->run.err);
    const char *report = strstr(log, "runtime error: ");
    report = report ? report : strstr(log, "Sanitizer: ");
    bool ended = result->run.ending == PROCESS_EXITED ||
                 (result->run.ending == PROCESS_SIGNALED && !process_was_killed(&result->run));
    result->verdict = report ? SANITIZE_UNDEFINED : ended ? SANITIZE_CLEAN : SANITIZE_UNKNOWN;
    for (size_t i = 0; i < COUNT_OF(failures) && strstr(log, "Sanitizer"); i++) {
        if (strstr(log, failures[i])) {
            report = strstr(log, failures[i]);
            result->verdict = SANITIZE_UNKNOWN;
        }
    }
    if (result->verdict != SANITIZE_CLEAN)
        result->message = report ? diagnostic_line_at(arena, log, report)
                                 : process_describe_ending(arena, &result->run);
}

static const char *const SWITCHES[] = {[SANITIZER_ADDRESS_UNDEFINED] =
                                           "-fsanitize=address,undefined",
                                       [SANITIZER_MEMORY] = "-fsanitize=memory",
                                       [SANITIZER_TYPE] = "-fsanitize=type"};

static bool build_c(Arena *arena, const SanitizeRequest *request, StrBuf *executable,
                    Error *error) {
    StringVec words = {0};
    WORDS_ADD(arena, &words, LLVM_TOOL("clang"));
    WORDS_ADD(arena, &words, "-O0", SWITCHES[request->sanitizer], "-fno-sanitize-recover=all",
              "-fsanitize-undefined-strip-path-components=-1", C_MEANING_FLAGS, "-Wno-everything",
              "-Werror=unsequenced", "-Werror=implicit-function-declaration",
              "-Werror=int-conversion");
    if (request->folder)
        WORDS_ADD(arena, &words, "-iquote", request->folder);
    if (request->compiler)
        add_flags_of_meaning(arena, &words, request->compiler);
    StrBuf source = {.arena = arena};
    strbuf_append(&source, request->source, request->source_size);
    return hosted_build(arena, &words, "input.c", &source, executable, error);
}

// The IR may be another target's. With these attributes misspelt, the host's back end takes it.
static void hide_processor(char *text) {
    static const char *const names[] = {"\"target-cpu\"=", "\"target-features\"=", "\"tune-cpu\"="};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        for (char *at = text; (at = strstr(at, names[i]));)
            at[1] = '_';
}

// A sanitizer instruments only the functions that have its attribute, which clang gives to C alone.
static bool build_ir(Arena *arena, const SanitizeRequest *request, StrBuf *executable,
                     Error *error) {
    char *text = arena_strndup(arena, request->source, request->source_size);
    hide_processor(text);
    StringVec words = {0};
    WORDS_ADD(arena, &words, LLVM_TOOL("opt"));
    WORDS_ADD(arena, &words, "-passes=forceattrs",
              request->sanitizer == SANITIZER_MEMORY ? "-force-attribute=sanitize_memory"
                                                     : "-force-attribute=sanitize_address");
    Command command = {.argv = words.items,
                       .input = text,
                       .input_size = strlen(text),
                       .limits = {.cpu_seconds = MARK_SECONDS, .output_bytes = BITCODE_LIMIT}};
    ProcessResult marked;
    if (!process_run(arena, &command, &marked, error))
        return false;
    if (!process_succeeded(&marked))
        return error_set(error, ERROR_INPUT, "%s cannot prepare it for the sanitizers: %s",
                         words.items[0], diagnostic_first_error(arena, strbuf_text(&marked.err)));
    words = (StringVec){0};
    WORDS_ADD(arena, &words, LLVM_TOOL("clang"));
    WORDS_ADD(arena, &words, "-O0", SWITCHES[request->sanitizer], "-Wno-everything");
    return hosted_build(arena, &words, "input.bc", &marked.out, executable, error);
}

bool hosted_sanitize(Arena *arena, const SanitizeRequest *request, SanitizeResult *result,
                     Error *error) {
    *result = (SanitizeResult){0};
    StrBuf executable = {.arena = arena};
    if (!(request->is_ir ? build_ir : build_c)(arena, request, &executable, error)) {
        result->verdict =
            strstr(error->message, "-Wunsequenced") ? SANITIZE_UNDEFINED : SANITIZE_UNKNOWN;
        result->message = arena_strdup(arena, error->message);
        return error->kind == ERROR_INPUT;
    }

    // Shadow memory rules out a limit on address space.
#define OPTIONS "_OPTIONS=symbolize=0:hard_rss_limit_mb=4096:allocator_may_return_null=1"
    Command command = {.environment =
                           (const char *[]){"ASAN" OPTIONS ":detect_leaks=0", "MSAN" OPTIONS,
                                            "TYSAN" OPTIONS, "UBSAN_OPTIONS=symbolize=0", NULL},
                       .limits = {.cpu_seconds = request->cpu_seconds}};
    if (!hosted_start(arena, &(StringVec){0}, command, &executable, &result->run, error))
        return false;
    judge_sanitized_run(arena, result);
    return true;
}
