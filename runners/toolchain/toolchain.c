#include "runners/toolchain/toolchain.h"

#include "runners/process/process.h"
#include "runners/toolchain/builtin/builtin.h"
#include "runners/toolchain/external/external.h"

#include <string.h>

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

const Platform *toolchain_platform(Arena *arena, const Toolchain *toolchain,
                                   const Platform *platform) {
    Cpu cpu = toolchain->cpus[platform->arch];
    if (cpu.extensions == platform->cpu.extensions && cpu.vector_bits == platform->cpu.vector_bits)
        return platform;
    Platform *fitted = arena_copy(arena, platform, sizeof *fitted);
    fitted->cpu = cpu;
    return fitted;
}

static const Toolchain *open_conforming(Arena *arena, const char *text, ArchSet arches,
                                        Emulator emulator, Error *error) {
    const Toolchain *toolchain = toolchain_open(arena, text, arches, error);
    if (!toolchain || !toolchain->ops->conforms)
        return toolchain;
    PlatformVec platforms = platforms_for(arena, toolchain->arches, emulator);
    FOR_EACH_PLATFORM (platform, &platforms)
        if (!toolchain->ops->conforms(toolchain, platform, error))
            return NULL;
    return toolchain;
}

// The last flag, with its operands, without which the command is accepted; or NULL.
static const char *refused_flag(Arena *arena, const char *text, ArchSet arches, Emulator emulator) {
    enum { MOST_TRIES = 12 };
    StringVec words = words_split(arena, text);
    unsigned tries = 0;
    for (size_t start = words.count, end = start; start-- > 1 && tries < MOST_TRIES;) {
        const char *word = words.items[start], *before = words.items[start - 1];
        end = strcmp(word, "|") == 0 ? start : end;
        if (!strchr("-@", *word) || strcmp(before, "-mllvm") == 0 || strcmp(before, "-Xclang") == 0)
            continue;
        StringVec rest = {0}, flag = {.items = words.items + start, .count = end - start};
        words_append(arena, &rest, words.items, start);
        words_append(arena, &rest, words.items + end, words.count - end);
        end = start;
        if (word[1] && strchr("ODUIW", word[1]))
            continue;
        tries++;
        if (open_conforming(arena, words_join(arena, &rest), arches, emulator, &(Error){0}))
            return words_join(arena, &flag);
    }
    return NULL;
}

const Toolchain *toolchain_open_checked(Arena *arena, const char *text, ArchSet arches,
                                        Emulator emulator, Error *error) {
    const Toolchain *toolchain = open_conforming(arena, text, arches, emulator, error);
    if (toolchain || error->kind != ERROR_INPUT ||
        toolchain_text_with_options(arena, text, &(StringVec){0}))
        return toolchain;
    const char *flag = refused_flag(arena, text, arches, emulator);
    if (flag)
        error_set(error, ERROR_INPUT, "%s\nthe command is accepted without %s",
                  arena_strdup(arena, error->message), flag);
    return NULL;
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

PassSwitch toolchain_pass(Arena *arena, const Toolchain *toolchain, const char *name) {
    PassSwitchVec all = {0};
    if (toolchain->ops->passes)
        all = toolchain->ops->passes(arena, toolchain);
    for (size_t i = 0; i < all.count; i++)
        if (strcmp(all.items[i].name, name) == 0)
            return all.items[i];
    return (PassSwitch){0};
}
