#include "runners/exec/hosted/sanitize.h"

#include "ir/llvm/cxx_library.h"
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

static bool has_cxx(const SanitizeRequest *request) {
    bool found = false;
    for (size_t i = 0; i < request->sources.count; i++)
        found |= request->sources.items[i].is_cxx;
    return found;
}

static bool compile_with(Arena *arena, const CSource *source, Sanitizer sanitizer,
                         const StringVec *more, StrBuf *output, Error *error) {
    StringVec words = {0};
    WORDS_ADD(arena, &words, LLVM_TOOL("clang"));
    words_append(arena, &words, source->flags.items, source->flags.count);
    WORDS_ADD(arena, &words, "-c", "-O0", SWITCHES[sanitizer], "-fno-sanitize-recover=all",
              "-fsanitize-undefined-strip-path-components=-1", C_MEANING_FLAGS, CSMITH_HEADER_FLAGS,
              "-Wno-everything", "-Werror=unsequenced");
    words_append(arena, &words, more->items, more->count);
    NamedFile input = {source->is_cxx ? "input.cpp" : "input.c", source->text, source->size};
    return hosted_build_one(arena, &words, input, output, error);
}

static bool compile_for_memory(Arena *arena, const CSource *source, StrBuf *object, Error *error) {
    StringVec first = {0}, second = {0};
    WORDS_ADD(arena, &first, "-emit-llvm", "-Xclang", "-disable-llvm-passes");
    WORDS_ADD(arena, &second, LLVM_TOOL("clang"));
    WORDS_ADD(arena, &second, "-c", "-O0", "-Wno-everything", SWITCHES[SANITIZER_MEMORY]);
    StrBuf marked = {.arena = arena}, excused = {.arena = arena};
    return compile_with(arena, source, SANITIZER_MEMORY, &first, &marked, error) &&
           excuse_cxx_library(&marked, &excused, error) &&
           hosted_build_one(arena, &second, (NamedFile){"input.bc", excused.data, excused.length},
                            object, error);
}

// The library's own code reuses storage in ways that only its compiler need allow.
static bool compile_for_types(Arena *arena, const CSource *source, StrBuf *object, Error *error) {
    static const char trusted[] = "src:*/include/c++/*\nsrc:*/include/*/c++/*\n";
    Scratch scratch;
    if (!scratch_create(arena, &scratch, error))
        return false;
    const char *list = scratch_path(arena, &scratch, "trusted.txt");
    StringVec more = {0};
    WORDS_ADD(arena, &more, arena_printf(arena, "-fsanitize-ignorelist=%s", list));
    bool ok = file_write(list, trusted, strlen(trusted), error) &&
              compile_with(arena, source, SANITIZER_TYPE, &more, object, error);
    scratch_remove(&scratch);
    return ok;
}

static bool compile_source(Arena *arena, const SanitizeRequest *request, const CSource *source,
                           StrBuf *object, Error *error) {
    Sanitizer sanitizer = request->sanitizer;
    if (sanitizer == SANITIZER_MEMORY && has_cxx(request))
        return compile_for_memory(arena, source, object, error);
    if (sanitizer == SANITIZER_TYPE && source->is_cxx)
        return compile_for_types(arena, source, object, error);
    StringVec more = {0};
    // This puts const local arrays and structs in read-only memory, where a write to one faults.
    if (sanitizer == SANITIZER_ADDRESS_UNDEFINED)
        WORDS_ADD(arena, &more, "-fmerge-all-constants");
    // An uninitialized value that the library was trusted with shows as a different result here.
    if (source->is_cxx)
        WORDS_ADD(arena, &more, "-D_GLIBCXX_ASSERTIONS", "-fsanitize=vptr",
                  "-ftrivial-auto-var-init=pattern");
    return compile_with(arena, source, sanitizer, &more, object, error);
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
        StrBuf object = {.arena = arena};
        if (!compile_source(arena, request, &request->sources.items[i], &object, error))
            return false;
        VEC_PUSH(arena, &objects,
                 (NamedFile){arena_printf(arena, "%zu.o", i), object.data, object.length});
    }
    if (has_cxx(request) && request->sanitizer == SANITIZER_MEMORY)
        VEC_PUSH(arena, &objects, (NamedFile){"hook.c", CLEAN_HEAP_HOOK, strlen(CLEAN_HEAP_HOOK)});
    if (has_cxx(request))
        WORDS_ADD(arena, &words, "-fsanitize-link-c++-runtime");
    if (has_cxx(request) && request->sanitizer == SANITIZER_ADDRESS_UNDEFINED)
        WORDS_ADD(arena, &words, "-fsanitize=vptr");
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
