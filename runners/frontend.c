// Runs clang's front end alone and imports the bitcode that it writes.
#include "runners/frontend.h"

#include "ir/text/import.h"
#include "runners/diagnostic.h"
#include "runners/process.h"
#include "support/file.h"

#include <string.h>

static const Limits FRONTEND_LIMITS = {.cpu_seconds = 60, .memory_bytes = (size_t)4 << 30};

static bool explain_failure(Arena *arena, const char *name, const ProcessResult *result,
                            Error *error) {
    if (result->ending == PROCESS_EXITED && result->code == 1) {
        const char *message = diagnostic_first_error(arena, strbuf_text(&result->err));
        if (has_prefix(message, "<stdin>"))
            return error_set(error, ERROR_INPUT, "%s%s", name, message + sizeof "<stdin>" - 1);
        if (has_prefix(message, name))
            return error_set(error, ERROR_INPUT, "%s", message);
        return error_set(error, ERROR_INPUT, "%s: %s", name, message);
    }
    bool too_big = result->ending == PROCESS_CPU_TIMEOUT || result->ending == PROCESS_FLOODED;
    return error_set(error, too_big ? ERROR_INPUT : ERROR_ENVIRONMENT, "%s: %s failed: %s", name,
                     LLVM_TOOL("clang"), process_describe_ending(arena, result));
}

static Module *translate(Arena *arena, const char *name, const char *source, Command command,
                         Arch arch, Error *error) {
    StringVec words = {0};
    WORDS_ADD(arena, &words, LLVM_TOOL("clang"));
    WORDS_ADD(arena, &words, "-target", arch_triple(arch), "-O1", "-Xclang", "-disable-llvm-passes",
              "-fno-discard-value-names", "-fno-pic", C_DIALECT_FLAGS, "-fno-crash-diagnostics",
              "-emit-llvm", "-c", "-o", "-", "-x", "c", source);
    // Otherwise glibc's headers bring their own inline bodies for putchar and the like.
    WORDS_ADD(arena, &words, "-D__NO_INLINE__");
    // __FILE__ is what it is for the compiler under test.
    WORDS_ADD(arena, &words,
              arena_printf(arena, "-fmacro-prefix-map=%s=input.c",
                           strcmp(source, "-") ? source : "<stdin>"));
    command.argv = words.items;
    command.limits = FRONTEND_LIMITS;
    ProcessResult result;
    if (!process_run(arena, &command, &result, error))
        return NULL;
    if (!process_succeeded(&result)) {
        explain_failure(arena, name, &result, error);
        return NULL;
    }
    return import_module(arena, name, result.out.data, result.out.length, error);
}

Module *frontend_import_text(Arena *arena, const char *name, const char *text, size_t size,
                             Arch arch, Error *error) {
    return translate(arena, name, "-", (Command){.input = text, .input_size = size}, arch, error);
}

Module *frontend_import_file(Arena *arena, const char *path, Arch arch, Error *error) {
    // Refuses an unreadable or oversized file in the same words as any other input.
    StrBuf text = {.arena = arena};
    if (!file_read(path, FILE_SIZE_LIMIT, &text, error))
        return NULL;
    return translate(arena, path, path_as_argument(arena, path), (Command){0}, arch, error);
}
