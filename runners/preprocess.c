#include "runners/preprocess.h"

#include "runners/compile.h"
#include "runners/process.h"
#include "support/file.h"

#include <string.h>

enum { FIRST_GCC_WITH_C23 = 15 };

// The flags that change what preprocessed C means, by their beginnings.
static const char *const MEANING_FLAGS[] = {
    "-std=",
    "-ansi",
    "-fwrapv",
    "-fno-strict-aliasing",
    "-fno-strict-overflow",
    "-fno-delete-null-pointer-checks",
    "-fno-finite-loops",
    "-fshort-enums",
    "-fshort-wchar",
    "-fpack-struct",
    "-mms-bitfields",
    "-fms-extensions",
    "-fcommon",
    "-fgnu89-inline",
    "-ftrivial-auto-var-init=",
};

// glibc's headers give gcc these types, which clang lacks.
static void add_gcc_dialect(Arena *arena, const Compiler *gcc, StringVec *flags) {
    WORDS_ADD(arena, flags, "-D_Float32=float", "-D_Float64=double", "-D_Float32x=double",
              "-D_Float64x=long double", "-D_Float128=long double");
    if (gcc->major >= FIRST_GCC_WITH_C23)
        WORDS_ADD(arena, flags, "-std=gnu23");
}

static StringVec meaning_flags(Arena *arena, const Compiler *compiler) {
    StringVec flags = {0};
    // Where these are still in the text, they are identifiers.
    WORDS_ADD(arena, &flags, "-Ulinux", "-Uunix");
    if (compiler->family == COMPILER_GCC)
        add_gcc_dialect(arena, compiler, &flags);
    const StringVec *given = &compiler->tools[TOOL_DRIVER].flags;
    for (size_t i = 0; i < given->count; i++)
        for (size_t k = 0; k < COUNT_OF(MEANING_FLAGS); k++)
            if (has_prefix(given->items[i], MEANING_FLAGS[k]))
                WORDS_ADD(arena, &flags, given->items[i]);
    return flags;
}

bool preprocess(Arena *arena, const Compiler *compiler, Arch arch, const char *folder,
                CSource *source, Error *error) {
    CompileRequest request = {.arch = arch,
                              .source = source->text,
                              .source_size = source->size,
                              .folder = folder,
                              .emit = EMIT_PREPROCESSED,
                              .verify = VERIFY_NOTHING};
    CompileResult result;
    if (!compile(arena, compiler, &request, &result, error))
        return false;
    if (result.status == COMPILE_REJECTED) {
        bool is_placed = has_prefix(result.cause, "input.c:");
        return error_set(error, ERROR_INPUT, "%s%s%s", source->name, is_placed ? "" : ": ",
                         is_placed ? strchr(result.cause, ':') : result.cause);
    }
    if (result.status == COMPILE_OK)
        *source = (CSource){source->name, result.output.data, result.output.length,
                            meaning_flags(arena, compiler), .is_preprocessed = true};
    return true;
}
