#include "harness/cli/compilers.h"

#include "results/report/escape.h"
#include "runners/toolchain/builtin/builtin.h"

#include <math.h>
#include <string.h>

ArchSet given_arches(const Invocation *call) {
    const Option *target = &call->options[OPTION_TARGET];
    return target->number ? (ArchSet)target->number : ALL_ARCHES;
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

// Says where the command has decided which targets are tested, or on what CPU, and which of its
// flags has no effect.
static void announce(Invocation *call, const Toolchain *toolchain) {
    Arena *arena = call->arena;
    const char *label = escape_line(arena, toolchain->label);
    if (toolchain->error_flag)
        fprintf(stderr, "loopfuzz: %s has no effect, as warnings are off; the code is the same\n",
                escape_line(arena, toolchain->error_flag));
    for (Arch arch = 0; arch < ARCH_COUNT; arch++)
        if (toolchain->why_absent[arch])
            fprintf(stderr, "loopfuzz: '%s' is tested on %s only: %s\n", label,
                    arches_text(arena, toolchain->arches),
                    escape_line(arena, toolchain->why_absent[arch]));
    OracleOptions options = oracle_options(call);
    options = oracle_options_on(arena, &options, toolchain->arches);
    FOR_EACH_PLATFORM (platform, &options.platforms) {
        const Platform *fitted = toolchain_platform(arena, toolchain, platform);
        const char *cpu = fitted == platform ? NULL : platform_qemu_cpu(arena, fitted, &(Error){0});
        if (cpu)
            fprintf(stderr, "loopfuzz: the code of '%s' runs under qemu-%s -cpu %s\n", label,
                    platform->name, cpu);
    }
}

// Without --target, the command's targets are from now on those of its compilers.
static void narrow_targets(Invocation *call, ArchSet arches) {
    if (!call->options[OPTION_TARGET].given)
        call->options[OPTION_TARGET].number = arches;
}

static bool open_one(Invocation *call, const char *option, const char *text, CompilerArg *arg) {
    const Toolchain *toolchain = toolchain_open_checked(
        call->arena, text, call->options[OPTION_TARGET].given ? given_arches(call) : OWN_ARCHES,
        oracle_options(call).platforms.items[0]->emulator, &call->error);
    if (!toolchain)
        return error_set(&call->error, call->error.kind, "%s %s", option, call->error.message);
    announce(call, toolchain);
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
    ArchSet arches = 0;
    for (size_t i = 0; i < count; i++) {
        CompilerArg arg = {0};
        if (!open_one(call, "--compiler", nth_command(call, i, &takes_options), &arg))
            return false;
        const char *label = nth_text(call, OPTION_LABEL, i);
        arg.label = label ? label : arg.label;
        arg.revision = nth_text(call, OPTION_REVISION, i);
        VEC_PUSH(call->arena, compilers, arg);
        arches |= arg.toolchain->arches;
    }
    narrow_targets(call, arches);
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
    ArchSet shared = tested->toolchain->arches & base.toolchain->arches;
    if (!shared)
        return error_set(&call->error, ERROR_INPUT,
                         "--against '%s' has none of the targets of --compiler", text);
    narrow_targets(call, shared);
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
