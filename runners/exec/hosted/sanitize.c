#include "runners/exec/hosted/sanitize.h"

#include "ir/llvm/instrument.h"
#include "runners/process/diagnostic.h"
#include "runners/process/scratch.h"
#include "support/file.h"

#include <string.h>

static void judge_sanitized_run(Arena *arena, SanitizeResult *result) {
    static const char *const failures[] = {"failed to allocate", "out of memory",  "Shadow memory",
                                           "rss limit",          "stack-overflow", "FATAL: "};
    const ProcessResult *run = &result->run.process;
    const char *log = strbuf_text(&run->err);
    const char *report = strstr(log, "runtime error: ");
    report = report ? report : strstr(log, "Sanitizer: ");
    bool ended = run->ending == PROCESS_EXITED ||
                 (run->ending == PROCESS_SIGNALED && !process_was_killed(run));
    result->verdict = report ? SANITIZE_UNDEFINED : ended ? SANITIZE_CLEAN : SANITIZE_UNKNOWN;
    for (size_t i = 0; i < COUNT_OF(failures) && strstr(log, "Sanitizer"); i++) {
        if (strstr(log, failures[i])) {
            report = strstr(log, failures[i]);
            result->verdict = SANITIZE_UNKNOWN;
        }
    }
    if (result->verdict != SANITIZE_CLEAN)
        result->message =
            report ? diagnostic_line_at(arena, log, report) : process_describe_ending(arena, run);
}

static const char *const SWITCHES[] = {
    [SANITIZER_ADDRESS_UNDEFINED] = "-fsanitize=address,undefined,pointer-compare,pointer-subtract",
    [SANITIZER_MEMORY] = "-fsanitize=memory",
    [SANITIZER_TYPE] = "-fsanitize=type",
};

// libstdc++ is not built with the sanitizers, so what it writes would pass for uninitialized or
// mistyped. Its templates are therefore all instantiated here, and all its code is taken on trust.
static const char TRUSTED_CODE[] = "src:*/include/c++/*\nsrc:*/include/*/c++/*\n";
static const char OWN_INSTANCES[] = "#include <bits/c++config.h>\n"
                                    "#undef _GLIBCXX_EXTERN_TEMPLATE\n"
                                    "#define _GLIBCXX_EXTERN_TEMPLATE 0\n";

static bool add_cxx_flags(Arena *arena, const Scratch *scratch, const CSource *source,
                          Sanitizer sanitizer, StringVec *words, Error *error) {
    // An uninitialized value that goes through trusted code shows as a different result here.
    if (sanitizer == SANITIZER_ADDRESS_UNDEFINED) {
        WORDS_ADD(arena, words, "-D_GLIBCXX_ASSERTIONS", "-fsanitize=vptr",
                  "-ftrivial-auto-var-init=pattern", "-fno-sanitize=pointer-compare");
        return true;
    }
    const char *list = scratch_path(arena, scratch, "trusted.txt");
    const char *header = scratch_path(arena, scratch, "instances.h");
    WORDS_ADD(arena, words, arena_printf(arena, "-fsanitize-ignorelist=%s", list));
    if (!source->is_preprocessed)
        WORDS_ADD(arena, words, "-include", header);
    return file_write(list, TRUSTED_CODE, strlen(TRUSTED_CODE), error) &&
           file_write(header, OWN_INSTANCES, strlen(OWN_INSTANCES), error);
}

static bool compile_source(Arena *arena, const CSource *source, Sanitizer sanitizer, StrBuf *object,
                           Error *error) {
    StringVec words = {0};
    WORDS_ADD(arena, &words, LLVM_TOOL("clang"));
    words_append(arena, &words, source->flags.items, source->flags.count);
    WORDS_ADD(arena, &words, "-c", "-O0", SWITCHES[sanitizer], "-fno-sanitize-recover=all",
              "-fsanitize-undefined-strip-path-components=-1", C_MEANING_FLAGS, CSMITH_HEADER_FLAGS,
              "-Wno-everything", "-Werror=unsequenced");
    NamedFile input = {source->is_cxx ? "input.cpp" : "input.c", source->text, source->size};
    Scratch scratch = {0};
    bool ok =
        (!source->is_cxx || (scratch_create(arena, &scratch, error) &&
                             add_cxx_flags(arena, &scratch, source, sanitizer, &words, error))) &&
        hosted_build_one(arena, &words, input, object, error);
    scratch_remove(&scratch);
    return ok;
}

static StringVec link_command(Arena *arena, const SanitizeRequest *request) {
    StringVec words = {0};
    WORDS_ADD(arena, &words, LLVM_TOOL("clang"));
    WORDS_ADD(arena, &words, "-O0", "-Wno-everything", "-lm");
    if (request->sanitizer != SANITIZER_POISON)
        WORDS_ADD(arena, &words, SWITCHES[request->sanitizer]);
    words_append(arena, &words, request->libraries.items, request->libraries.count);
    return words;
}

static bool build_sources(Arena *arena, const SanitizeRequest *request, StrBuf *executable,
                          Error *error) {
    StringVec words = link_command(arena, request);
    NamedFileVec objects = {0};
    for (size_t i = 0; i < request->sources.count; i++) {
        const CSource *source = &request->sources.items[i];
        StrBuf object = {.arena = arena};
        if (!compile_source(arena, source, request->sanitizer, &object, error))
            return false;
        VEC_PUSH(arena, &objects,
                 (NamedFile){arena_printf(arena, "%zu.o", i), object.data, object.length});
        if (source->is_cxx)
            WORDS_ADD(arena, &words, "-fsanitize-link-c++-runtime");
        if (source->is_cxx && request->sanitizer == SANITIZER_ADDRESS_UNDEFINED)
            WORDS_ADD(arena, &words, "-fsanitize=vptr");
    }
    return hosted_build(arena, &words, &objects, executable, error);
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
    StringVec words = link_command(arena, request);
    return hosted_build_one(arena, &words, (NamedFile){"input.bc", bitcode.data, bitcode.length},
                            executable, error);
}

bool hosted_sanitize(Arena *arena, const SanitizeRequest *request, SanitizeResult *result,
                     Error *error) {
    *result = (SanitizeResult){0};
    HostedProgram program = {{.arena = arena}, request->setup};
    if (!(request->sources.count ? build_sources : build_ir)(arena, request, &program.executable,
                                                             error)) {
        result->verdict =
            strstr(error->message, "-Wunsequenced") ? SANITIZE_UNDEFINED : SANITIZE_UNKNOWN;
        result->message = arena_strdup(arena, error->message);
        return error->kind == ERROR_INPUT;
    }

    // Shadow memory rules out a limit on address space.
#define OPTIONS "_OPTIONS=symbolize=0:hard_rss_limit_mb=4096:allocator_may_return_null=1"
    Command command = {
        .environment =
            (const char *[]){"ASAN" OPTIONS ":detect_leaks=0:detect_invalid_pointer_pairs=1"
                             ":check_initialization_order=1:strict_init_order=1",
                             "MSAN" OPTIONS, "TYSAN" OPTIONS, "UBSAN_OPTIONS=symbolize=0", NULL},
        .limits = {.cpu_seconds = request->cpu_seconds}};
    if (!hosted_start(arena, &(StringVec){0}, command, &program, &result->run, error))
        return false;
    judge_sanitized_run(arena, result);
    return true;
}
