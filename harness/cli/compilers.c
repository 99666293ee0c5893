#include "harness/cli/compilers.h"

#include "runners/toolchain/builtin/builtin.h"

#include <math.h>
#include <string.h>

ArchSet given_arches(const Invocation *call) {
    const Option *target = &call->options[OPTION_TARGET];
    return target->given ? (ArchSet)target->number : ALL_ARCHES;
}

OracleOptions oracle_options(const Invocation *call) {
    const Option *options = call->options;
    Emulator emulator = {.folder = options[OPTION_QEMU_DIR].text,
                         .cpu = options[OPTION_QEMU_CPU].text};
    return (OracleOptions){.platforms = platforms_for(call->arena, given_arches(call), emulator),
                           .compile_seconds =
                               (unsigned)ceil(options[OPTION_COMPILE_TIMEOUT].seconds)};
}

bool wants_cost(const Invocation *call) {
    const char *oracle = call->options[OPTION_ORACLE].text;
    return oracle && strcmp(oracle, "cost") == 0;
}

static const char *nth_text(const Invocation *call, OptionId id, size_t index) {
    const StringVec *texts = &call->options[id].texts;
    return index < texts->count ? texts->items[index] : NULL;
}

// The built-in compiler's options may also stand on the command line itself.
static const char *nth_command(const Invocation *call, size_t index, bool *takes_options) {
    const char *text = nth_text(call, OPTION_COMPILER, index);
    const char *with_options = toolchain_text_with_options(call->arena, text ? text : "builtin",
                                                           &call->options[OPTION_BUILTIN].texts);
    *takes_options |= with_options != NULL;
    return with_options ? with_options : text;
}

static bool open_one(Invocation *call, const char *option, const char *text, CompilerArg *arg) {
    const Toolchain *toolchain =
        toolchain_open(call->arena, text, given_arches(call), &call->error);
    OracleOptions options = oracle_options(call);
    FOR_EACH_PLATFORM (platform, &options.platforms)
        if (toolchain && toolchain->ops->conforms &&
            !toolchain->ops->conforms(toolchain, platform, &call->error))
            toolchain = NULL;
    if (!toolchain)
        return error_set(&call->error, call->error.kind, "%s %s", option, call->error.message);
    *arg = (CompilerArg){toolchain, toolchain->label, .draws_options = toolchain->draws_options};
    return true;
}

bool open_compilers(Invocation *call, CompilerArgVec *compilers) {
    const Option *options = call->options;
    size_t count = options[OPTION_COMPILER].given ? options[OPTION_COMPILER].texts.count : 1;
    if (options[OPTION_LABEL].texts.count > count || options[OPTION_REVISION].texts.count > count)
        return error_set(&call->error, ERROR_INPUT,
                         "give at most one --label and one --revision for each --compiler");
    bool takes_options = false;
    for (size_t i = 0; i < count; i++) {
        CompilerArg arg = {0};
        if (!open_one(call, "--compiler", nth_command(call, i, &takes_options), &arg))
            return false;
        const char *label = nth_text(call, OPTION_LABEL, i);
        arg.label = label ? label : arg.label;
        arg.revision = nth_text(call, OPTION_REVISION, i);
        VEC_PUSH(call->arena, compilers, arg);
    }
    if (options[OPTION_BUILTIN].given && !takes_options)
        return error_set(&call->error, ERROR_INPUT, "%s is only for the built-in compiler",
                         options[OPTION_BUILTIN].text);
    return true;
}

bool open_base(Invocation *call, CompilerArgVec *compilers) {
    const char *text = call->options[OPTION_AGAINST].text;
    if (!text)
        return true;
    if (compilers->count > 1)
        return error_set(&call->error, ERROR_INPUT, "--against compares with one --compiler");
    CompilerArg *tested = &compilers->items[0], base = {0};
    if (!open_one(call, "--against", text, &base))
        return false;
    base.label = text;
    base.is_base = true;
    // Otherwise the options, and not the compilers, would make the difference.
    base.draws_options = tested->draws_options = base.draws_options && tested->draws_options;
    VEC_PUSH(call->arena, compilers, base);
    return true;
}

const CompilerArg *base_of(const CompilerArgVec *compilers) {
    return VEC_LAST(compilers).is_base ? &VEC_LAST(compilers) : NULL;
}

bool given_builtin_options(Invocation *call, BuiltinOptions *options) {
    if (call->options[OPTION_COMPILER].texts.count > 1)
        return error_set(&call->error, ERROR_INPUT,
                         "--compiler: this command runs only the built-in compiler, once");
    const char *text = nth_command(call, 0, &(bool){false});
    return builtin_options_in(call->arena, text, options, &call->error) ||
           error_prefix(&call->error, "--compiler '%s'", text);
}
