// From --compiler, --label, --target and the built-in compiler's options to compilers.
#include "harness/contenders.h"

#include "support/file.h"

#include <math.h>
#include <string.h>

OracleOptions oracle_options(const Invocation *call) {
    const Option *options = call->options;
    return (OracleOptions){
        .targets =
            options[OPTION_TARGET].given ? (ArchSet)options[OPTION_TARGET].number : ALL_ARCHES,
        .executor = {.qemu_dir = options[OPTION_QEMU_DIR].text,
                     .qemu_cpu = options[OPTION_QEMU_CPU].text},
        .compile_seconds = (unsigned)ceil(options[OPTION_COMPILE_TIMEOUT].seconds),
    };
}

bool wants_cost(const Invocation *call) {
    const char *oracle = call->options[OPTION_ORACLE].text;
    return oracle && strcmp(oracle, "cost") == 0;
}

static bool names_builtin(const char *text) {
    text += strspn(text, " \t");
    return has_prefix(text, "builtin") && strchr(" \t", text[strlen("builtin")]);
}

static bool only_injects(Arena *arena, const char *text) {
    char *rest = arena_strdup(arena, text);
    for (const char *word; (word = strsep(&rest, " \t'\""));)
        if (*word == '-' && !has_prefix(word, "--inject"))
            return false;
    return true;
}

// The built-in compiler's options may also stand on the command line itself.
static const char *with_builtin_options(Invocation *call, const char *text) {
    const StringVec *words = &call->options[OPTION_BUILTIN].texts;
    for (size_t i = 0; i < words->count; i++)
        text = arena_printf(call->arena, "%s %s", text, words->items[i]);
    return text;
}

static const char *nth_text(const Invocation *call, OptionId id, size_t index) {
    const StringVec *texts = &call->options[id].texts;
    return index < texts->count ? texts->items[index] : NULL;
}

static const Compiler *open_conforming(Invocation *call, const char *text) {
    OracleOptions options = oracle_options(call);
    const Compiler *compiler = compiler_open(call->arena, text, options.targets, &call->error);
    return compiler && compiler_conforms(compiler, &options.executor, &call->error) ? compiler
                                                                                    : NULL;
}

static bool open_contender(Invocation *call, size_t index, Contender *contender) {
    const char *text = nth_text(call, OPTION_COMPILER, index);
    const char *label = nth_text(call, OPTION_LABEL, index);
    bool builtin = !text || names_builtin(text);
    if (builtin)
        text = with_builtin_options(call, text ? text : "builtin");
    *contender = (Contender){
        .compiler = open_conforming(call, text),
        .label = label     ? label
                 : builtin ? "builtin"
                           : text,
        .revision = nth_text(call, OPTION_REVISION, index),
        .varies = builtin && only_injects(call->arena, text),
    };
    return contender->compiler;
}

bool open_contenders(Invocation *call, ContenderVec *contenders) {
    const Option *options = call->options;
    size_t count = options[OPTION_COMPILER].given ? options[OPTION_COMPILER].texts.count : 1;
    if (options[OPTION_LABEL].texts.count > count || options[OPTION_REVISION].texts.count > count)
        return error_set(&call->error, ERROR_INPUT,
                         "give at most one --label and one --revision for each --compiler");
    bool any_builtin = false;
    for (size_t i = 0; i < count; i++) {
        Contender contender;
        if (!open_contender(call, i, &contender))
            return false;
        any_builtin |= contender.compiler->family == COMPILER_BUILTIN;
        VEC_PUSH(call->arena, contenders, contender);
    }
    if (options[OPTION_BUILTIN].given && !any_builtin)
        return error_set(&call->error, ERROR_INPUT, "%s is only for the built-in compiler",
                         options[OPTION_BUILTIN].text);
    return true;
}

bool open_base(Invocation *call, ContenderVec *contenders) {
    const char *text = call->options[OPTION_AGAINST].text;
    if (!text)
        return true;
    if (contenders->count > 1)
        return error_set(&call->error, ERROR_INPUT, "--against compares with one --compiler");
    Contender *tested = &contenders->items[0];
    Contender base = {
        .compiler = open_conforming(call, text),
        .label = text,
        .varies = names_builtin(text) && only_injects(call->arena, text),
        .is_base = true,
    };
    if (!base.compiler) {
        const char *cause = call->error.message;
        return error_set(&call->error, call->error.kind, "--against%s",
                         arena_strdup(call->arena, cause + strcspn(cause, " ")));
    }
    // Otherwise the options, and not the compilers, would make the difference.
    base.varies = tested->varies = base.varies && tested->varies;
    VEC_PUSH(call->arena, contenders, base);
    return true;
}

const Contender *base_of(const ContenderVec *contenders) {
    return VEC_LAST(contenders).is_base ? &VEC_LAST(contenders) : NULL;
}

bool only_builtin_compiler(Invocation *call, BuiltinOptions *options) {
    const Option *named = &call->options[OPTION_COMPILER];
    if (named->given && (named->texts.count > 1 || !names_builtin(named->text)))
        return error_set(&call->error, ERROR_INPUT,
                         "--compiler: this command runs only the built-in compiler, once");
    Contender contender;
    if (!open_contender(call, 0, &contender))
        return false;
    *options = contender.compiler->builtin;
    return true;
}

const char *targets_text(Arena *arena, ArchSet targets) {
    StrBuf text = {.arena = arena};
    FOR_EACH_ARCH (arch, targets)
        strbuf_printf(&text, "%s%s", text.length ? "," : "", arch_name(arch));
    return strbuf_text(&text);
}
