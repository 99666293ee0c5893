// Runs clang's front end alone and imports the bitcode that it writes.
#include "runners/toolchain/frontend.h"

#include "ir/llvm/import.h"
#include "runners/process/diagnostic.h"
#include "runners/process/process.h"
#include "support/file.h"

#include <string.h>

static const Limits FRONTEND_LIMITS = {.cpu_seconds = 60, .memory_bytes = (size_t)4 << 30};

static bool explain_failure(Arena *arena, const char *name, const ProcessResult *result,
                            Error *error) {
    if (result->ending == PROCESS_EXITED && result->code == 1) {
        const char *message = diagnostic_first_error(arena, strbuf_text(&result->err));
        if (has_prefix(message, "<stdin>:") || has_prefix(message, "input.c:") ||
            has_prefix(message, "input.cpp:"))
            return error_set(error, ERROR_INPUT, "%s%s", name, strchr(message, ':'));
        if (has_prefix(message, name))
            return error_set(error, ERROR_INPUT, "%s", message);
        return error_set(error, ERROR_INPUT, "%s: %s", name, message);
    }
    bool too_big = result->ending == PROCESS_CPU_TIMEOUT || result->ending == PROCESS_FLOODED;
    bool disturbed = result->ending == PROCESS_WALL_TIMEOUT || process_was_killed(result);
    return error_set(error,
                     too_big     ? ERROR_INPUT
                     : disturbed ? ERROR_ENVIRONMENT
                                 : ERROR_UNSUPPORTED,
                     "%s: %s failed: %s", name, LLVM_TOOL("clang"),
                     process_describe_ending(arena, result));
}

// Reads the file at `path`, or the source's text if that is "-". A NULL triple means the host.
static bool translate(Arena *arena, const CSource *source, const char *path, const char *triple,
                      StrBuf *bitcode, Error *error) {
    StringVec words = {0};
    WORDS_ADD(arena, &words, LLVM_TOOL("clang"));
    words_append(arena, &words, source->flags.items, source->flags.count);
    // Without strict aliasing, clang does not say where a struct has padding.
    WORDS_ADD(arena, &words,
              triple ? arena_printf(arena, "--target=%s", triple) : "-fstrict-aliasing");
    WORDS_ADD(arena, &words, "-O1", "-Xclang", "-disable-llvm-passes", "-fno-discard-value-names",
              "-fno-pic", C_MEANING_FLAGS, CSMITH_HEADER_FLAGS, "-w", C_LENIENT_FLAGS,
              "-fno-crash-diagnostics", "-emit-llvm", "-c", "-o", "-", "-x",
              source->is_cxx ? "c++" : "c", path);
    // Otherwise glibc's headers bring their own inline bodies for putchar and the like.
    WORDS_ADD(arena, &words, "-D__NO_INLINE__");
    // __FILE__ is what it is for the compiler under test.
    WORDS_ADD(arena, &words,
              arena_printf(arena, "-fmacro-prefix-map=%s=input.%s",
                           strcmp(path, "-") ? path : "<stdin>", source->is_cxx ? "cpp" : "c"));
    Command command = {.argv = words.items,
                       .input = source->text,
                       .input_size = source->size,
                       .limits = FRONTEND_LIMITS};
    ProcessResult result;
    if (!process_run(arena, &command, &result, error))
        return false;
    *bitcode = result.out;
    return process_succeeded(&result) || explain_failure(arena, source->name, &result, error);
}

static Module *import(Arena *arena, const CSource *source, const char *path,
                      const Platform *platform, Error *error) {
    StrBuf bitcode;
    if (!translate(arena, source, path, platform->triple, &bitcode, error))
        return NULL;
    return import_module(arena, source->name, bitcode.data, bitcode.length, error);
}

Module *frontend_import(Arena *arena, const CSource *source, const Platform *platform,
                        Error *error) {
    return import(arena, source, "-", platform, error);
}

Module *frontend_import_file(Arena *arena, const char *path, const Platform *platform,
                             Error *error) {
    // Refuses an unreadable or oversized file in the same words as any other input.
    StrBuf text = {.arena = arena};
    if (!file_read(path, FILE_SIZE_LIMIT, &text, error))
        return NULL;
    return import(arena, &(CSource){.name = path}, path_as_argument(arena, path), platform, error);
}

bool frontend_link(Arena *arena, const CSourceVec *sources, const Platform *platform,
                   LinkedBitcode *linked, Error *error) {
    NamedFileVec modules = {0};
    for (size_t i = 0; i < sources->count; i++) {
        const CSource *source = &sources->items[i];
        StrBuf bitcode;
        if (!translate(arena, source, "-", platform ? platform->triple : NULL, &bitcode, error))
            return false;
        VEC_PUSH(arena, &modules, (NamedFile){source->name, bitcode.data, bitcode.length});
    }
    return link_bitcode(arena, &modules, linked, error);
}
