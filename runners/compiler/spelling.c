// From a compiler's text to its words and back.
#include "runners/compiler/installation.h"

#include "support/file.h"

#include <popt.h>
#include <stdlib.h>
#include <string.h>

const Compiler *compiler_builtin(Arena *arena, const BuiltinOptions *options) {
    StrBuf text = {.arena = arena};
    strbuf_puts(&text, "builtin");
    builtin_options_print(&text, options);
    Compiler *compiler = NEW(arena, Compiler);
    *compiler = (Compiler){.family = COMPILER_BUILTIN, .text = text.data, .builtin = *options};
    return compiler;
}

static bool split_words(Arena *arena, const char *text, StringVec *words, Error *error) {
    int count = 0;
    const char **split = NULL;
    int status = poptParseArgvString(text, &count, &split);
    for (int i = 0; status == 0 && i < count; i++)
        WORDS_ADD(arena, words, arena_strdup(arena, split[i]));
    free((void *)split);
    return status == 0 ||
           error_set(error, ERROR_INPUT, "%s",
                     status == POPT_ERROR_NOARG ? "it names no compiler" : poptStrerror(status));
}

static void spell_word(StrBuf *text, const char *word) {
    if (text->length)
        strbuf_putc(text, ' ');
    for (const char *at = word; *at; at++) {
        if (strchr(" \t\n\v\f\r\"'\\", *at))
            strbuf_putc(text, '\\');
        strbuf_putc(text, *at);
    }
}

static const Compiler *spell(Arena *arena, Compiler *compiler) {
    StrBuf text = {.arena = arena};
    for (const Tool *tool = compiler->tools; tool < compiler->tools + TOOL_ROLE_COUNT; tool++) {
        if (!tool->name)
            continue;
        if (text.length)
            spell_word(&text, "|");
        spell_word(&text, tool->name);
        for (size_t i = 0; i < tool->flags.count; i++)
            spell_word(&text, tool->flags.items[i]);
    }
    compiler->text = text.data;
    return compiler;
}

// No shell expands a tilde inside the quotes, and a stored finding is replayed from any folder.
static const char *settle_name(Arena *arena, const char *name) {
    const char *home = getenv("HOME");
    if (has_prefix(name, "~/") && home)
        return arena_printf(arena, "%s%s", home, name + 1);
    const char *path = strchr(name, '/') ? tool_find(arena, name, &(Error){0}) : NULL;
    return path ? path : name;
}

static const Compiler *open_external(Arena *arena, const StringVec *words, ArchSet targets,
                                     Error *error) {
    Tool named[2] = {0};
    size_t count = 1;
    for (size_t i = 0; i < words->count; i++) {
        const char *word = words->items[i];
        Tool *tool = &named[count - 1];
        if (strcmp(word, "|") == 0) {
            if (!tool->name || count++ == COUNT_OF(named) || i + 1 == words->count) {
                error_set(error, ERROR_INPUT, "the only pipeline is 'opt ... | llc ...'");
                return NULL;
            }
        } else if (strcmp(word, "-o") == 0) {
            error_set(error, ERROR_INPUT, "leave out -o: loopfuzz adds the input and the output");
            return NULL;
        } else if (tool->name) {
            WORDS_ADD(arena, &tool->flags, word);
        } else {
            tool->name = settle_name(arena, word);
        }
    }
    Compiler *compiler = NEW(arena, Compiler);
    compiler->targets = targets;
    return compiler_probe(arena, compiler, named, count, error) ? spell(arena, compiler) : NULL;
}

const Compiler *compiler_open(Arena *arena, const char *text, ArchSet targets, Error *error) {
    StringVec words = {0};
    BuiltinOptions options = builtin_default_options();
    const Compiler *compiler = NULL;
    if (split_words(arena, text, &words, error)) {
        if (strcmp(words.items[0], "builtin") != 0)
            compiler = open_external(arena, &words, targets, error);
        else if (builtin_options_parse(&options, words.items + 1, words.count - 1, error))
            compiler = compiler_builtin(arena, &options);
    }
    if (!compiler)
        error_prefix(error, "--compiler '%s'", text);
    return compiler;
}

static const char *any_path(const Tool *tool) {
    return tool->paths[ARCH_RISCV64] ? tool->paths[ARCH_RISCV64] : tool->paths[ARCH_X86_64];
}

const Compiler *compiler_with_flags(Arena *arena, const Compiler *compiler, ToolRole role,
                                    const char *const *flags, size_t count) {
    Compiler *changed = arena_copy(arena, compiler, sizeof *compiler);
    Tool *tool = &changed->tools[role];
    tool->name = tool->name ? tool->name : any_path(tool);
    tool->flags = (StringVec){0};
    words_append(arena, &tool->flags, flags, count);
    return spell(arena, changed);
}

const Compiler *compiler_with(Arena *arena, const Compiler *compiler, ToolRole role,
                              const char *switches) {
    bool through_clang = compiler->family == COMPILER_CLANG && role != TOOL_DRIVER;
    role = through_clang ? TOOL_DRIVER : role;
    const Tool *tool = &compiler->tools[role];
    StringVec more = {0}, flags = {0};
    if (!any_path(tool) || !split_words(arena, switches, &more, &(Error){0}))
        return NULL;
    words_append(arena, &flags, tool->flags.items, tool->flags.count);
    for (size_t i = 0; i < more.count; i++) {
        if (through_clang)
            WORDS_ADD(arena, &flags, "-mllvm");
        WORDS_ADD(arena, &flags, more.items[i]);
    }
    return compiler_with_flags(arena, compiler, role, flags.items, flags.count);
}
