#include "runners/exec/hosted/sanitize.h"

#include "ir/llvm/instrument.h"
#include "runners/exec/hosted/hosted.h"
#include "runners/process/diagnostic.h"

#include <string.h>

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

static const char *const SWITCHES[] = {
    [SANITIZER_ADDRESS_UNDEFINED] = "-fsanitize=address,undefined,pointer-compare,pointer-subtract",
    [SANITIZER_MEMORY] = "-fsanitize=memory",
    [SANITIZER_TYPE] = "-fsanitize=type",
};

static bool build_c(Arena *arena, const SanitizeRequest *request, StrBuf *executable,
                    Error *error) {
    StringVec words = {0};
    WORDS_ADD(arena, &words, LLVM_TOOL("clang"));
    WORDS_ADD(arena, &words, C_DEFAULT_FLAGS);
    words_append(arena, &words, request->c->flags.items, request->c->flags.count);
    WORDS_ADD(arena, &words, "-O0", SWITCHES[request->sanitizer], "-fno-sanitize-recover=all",
              "-fsanitize-undefined-strip-path-components=-1", C_MEANING_FLAGS, CSMITH_HEADER_FLAGS,
              "-Wno-everything", "-Werror=unsequenced");
    StrBuf source = {.arena = arena};
    strbuf_append(&source, request->c->text, request->c->size);
    return hosted_build(arena, &words, "input.c", &source, executable, error);
}

static bool build_ir(Arena *arena, const SanitizeRequest *request, StrBuf *executable,
                     Error *error) {
    Instrumentation kind = request->sanitizer == SANITIZER_POISON   ? INSTRUMENT_POISON_CHECKS
                           : request->sanitizer == SANITIZER_MEMORY ? INSTRUMENT_FOR_MSAN
                                                                    : INSTRUMENT_FOR_ASAN;
    StrBuf bitcode = {.arena = arena};
    if (!instrument_program("the program", request->ir->data, request->ir->length, kind, &bitcode,
                            error))
        return false;
    StringVec words = {0};
    WORDS_ADD(arena, &words, LLVM_TOOL("clang"));
    WORDS_ADD(arena, &words, "-O0", "-Wno-everything");
    if (kind != INSTRUMENT_POISON_CHECKS)
        WORDS_ADD(arena, &words, SWITCHES[request->sanitizer]);
    return hosted_build(arena, &words, "input.bc", &bitcode, executable, error);
}

bool hosted_sanitize(Arena *arena, const SanitizeRequest *request, SanitizeResult *result,
                     Error *error) {
    *result = (SanitizeResult){0};
    StrBuf executable = {.arena = arena};
    if (!(request->c ? build_c : build_ir)(arena, request, &executable, error)) {
        result->verdict =
            strstr(error->message, "-Wunsequenced") ? SANITIZE_UNDEFINED : SANITIZE_UNKNOWN;
        result->message = arena_strdup(arena, error->message);
        return error->kind == ERROR_INPUT;
    }

    // Shadow memory rules out a limit on address space.
#define OPTIONS "_OPTIONS=symbolize=0:hard_rss_limit_mb=4096:allocator_may_return_null=1"
    Command command = {
        .environment =
            (const char *[]){"ASAN" OPTIONS ":detect_leaks=0:detect_invalid_pointer_pairs=1",
                             "MSAN" OPTIONS, "TYSAN" OPTIONS, "UBSAN_OPTIONS=symbolize=0", NULL},
        .limits = {.cpu_seconds = request->cpu_seconds}};
    if (!hosted_start(arena, &(StringVec){0}, command, &executable, &result->run, error))
        return false;
    judge_sanitized_run(arena, result);
    return true;
}
