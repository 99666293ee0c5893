#include "runners/toolchain/toolchain.h"

#include "runners/process/process.h"
#include "runners/toolchain/builtin/builtin.h"
#include "runners/toolchain/external/external.h"

const Toolchain *toolchain_open(Arena *arena, const char *text, ArchSet arches, Error *error) {
    StringVec words = words_split(arena, text);
    const Toolchain *toolchain = NULL;
    if (!words.count)
        error_set(error, ERROR_INPUT, "it names no compiler, or a quote is not closed");
    else if (names_builtin(&words))
        toolchain = builtin_open(arena, &words, error);
    else
        toolchain = external_open(arena, text, &words, arches, error);
    if (!toolchain)
        error_prefix(error, "'%s'", text);
    return toolchain;
}

const char *toolchain_text_with_options(Arena *arena, const char *text, const StringVec *options) {
    StringVec words = words_split(arena, text);
    return names_builtin(&words) ? arena_printf(arena, "%s%s%s", text, options->count ? " " : "",
                                                words_join(arena, options))
                                 : NULL;
}

bool toolchain_takes_cases(const Toolchain *toolchain, Error *error) {
    return !toolchain->misreads_printed_c ||
           error_set(error, ERROR_INPUT,
                     "'%s': %s, which changes what generated programs mean; with these flags, only "
                     "a C file that has a main can be checked",
                     toolchain->text, toolchain->misreads_printed_c);
}
