// Running one pass with opt or llc, as a lit test does. Blame knows a pass only by its name, so
// there may be several ways: with the default options, or with those that it has in the pipeline.
#include "runners/toolchain/llvm/llvm.h"
#include "runners/toolchain/reproducer.h"
#include "support/file.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

// A program of the installation: in the folder of the user's tool, or with the version in its name.
static const char *find_sibling(Arena *arena, const External *external, const char *name) {
    const Tool *tool = external->tools;
    while (!tool->name)
        tool++;
    char real[PATH_MAX];
    const char *names[] = {
        realpath(tool->path, real)
            ? arena_printf(arena, "%.*s%s", (int)(path_base_name(real) - real), real, name)
            : name,
        arena_printf(arena, "%s-%u", name, external->major)};
    const char *version = arena_printf(arena, "LLVM version %u.", external->major);
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        const char *path = tool_find(arena, names[i], &(Error){0});
        const char *said =
            path ? tool_ask(arena, &(Tool){0}, path, "--version", &(Error){0}) : NULL;
        if (said && strstr(said, version))
            return path;
    }
    return NULL;
}

typedef struct WayFinder {
    Arena *arena;
    const External *external;
    Tool tool;
    StringVec switches; // the user's
    PassCommands *commands;
} WayFinder;

// Those that loopfuzz gives opt or llc. clang writes the same on each function.
static StringVec target_flags(const WayFinder *finder, const Platform *platform, ToolRole role) {
    static const char *const options[] = {
        "-mtriple=", "-march=", "-mcpu=", "-mattr=", "-target-abi="};
    Arena *arena = finder->arena;
    CompileRequest request = {platform, "", .is_ir = true, .minimal = true};
    CompilePlan plan = compile_plan(arena, &finder->external->toolchain, &request, "in.ll", "out");
    StringVec flags = {0};
    for (const CompileStep *step = plan.steps; step < plan.steps + plan.count; step++)
        for (size_t i = 0; step->tool == role && i < step->words.count; i++)
            for (size_t k = 0; k < COUNT_OF(options); k++)
                if (has_prefix(step->words.items[i], options[k]) &&
                    !any_flag_contains(&finder->external->tools[role], step->words.items[i]))
                    WORDS_ADD(arena, &flags, step->words.items[i]);
    if (role == TOOL_LLC && !finder->external->tools[role].path)
        WORDS_ADD(arena, &flags, arena_printf(arena, "-mtriple=%s", platform->triple));
    return flags;
}

static void add_machine_way(const WayFinder *finder, const char *pass, const StringVec *target) {
    Arena *arena = finder->arena;
    PassCommand way = {0};
    StringVec *lists[] = {&way.flags, &way.idle_flags};
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        words_append(arena, lists[i], target->items, target->count);
        WORDS_ADD(arena, lists[i], arena_printf(arena, "-run-pass=%s", i ? "none" : pass));
        words_append(arena, lists[i], finder->switches.items, finder->switches.count);
        if (!any_flag_contains(&(Tool){.flags = finder->switches}, "-verify-machineinstrs"))
            WORDS_ADD(arena, lists[i], "-verify-machineinstrs");
        WORDS_ADD(arena, lists[i], "-simplify-mir", "-x", "mir", "-o", "-");
    }
    VEC_PUSH(arena, &finder->commands->ways, way);
}

// llc has no level for size; clang asks for that by an attribute.
static void add_back_end_way(const WayFinder *finder, const StringVec *target) {
    Arena *arena = finder->arena;
    const Tool *tools = finder->external->tools;
    const char *level = tool_level(&tools[tools[TOOL_DRIVER].name ? TOOL_DRIVER : TOOL_LLC]);
    StringVec own = {0}, whole = {0};
    WORDS_ADD(arena, &own, level && level[2] && strchr("0123", level[2]) ? level : "-O2");
    if (any_flag_contains(&tools[TOOL_DRIVER], "-fglobal-isel"))
        WORDS_ADD(arena, &own, "-global-isel", "-global-isel-abort=0");
    words_append(arena, &own, finder->switches.items, finder->switches.count);
    words_append(arena, &whole, finder->commands->tool.items, finder->commands->tool.count);
    words_append(arena, &whole, own.items, own.count);
    PassCommand way = {.compiler = words_join(arena, &whole)};
    words_append(arena, &way.flags, target->items, target->count);
    words_append(arena, &way.flags, own.items, own.count);
    VEC_PUSH(arena, &finder->commands->ways, way);
}

static PipelinePassVec expand(const WayFinder *finder, StringVec flags) {
    External opt = {.tools[TOOL_OPT] = finder->tool};
    opt.tools[TOOL_OPT].flags = flags;
    return opt_pipeline(finder->arena, &opt.toolchain);
}

static PipelinePassVec expand_one(const WayFinder *finder, const char *passes) {
    StringVec flags = {0};
    WORDS_ADD(finder->arena, &flags, arena_printf(finder->arena, "-passes=%s", passes));
    return expand(finder, flags);
}

static PipelinePassVec whole_pipeline(const WayFinder *finder) {
    const Tool *tools = finder->external->tools;
    if (tools[TOOL_OPT].name)
        return expand(finder, tools[TOOL_OPT].flags);
    const char *level = tool_level(&tools[TOOL_DRIVER]);
    char digit = level && level[2] && strchr("123sz", level[2]) ? level[2] : '2';
    return expand_one(finder, arena_printf(finder->arena, "default<O%c>", digit));
}

static void add_way(const WayFinder *finder, const PipelinePass *pass, const StringVec *target) {
    Arena *arena = finder->arena;
    const char *unit = pass->unit ? pass->unit : "";
    const char *passes = strcmp(unit, "loop-mssa") == 0 || strcmp(unit, "cgscc") == 0
                             ? arena_printf(arena, "-passes=%s(%s)", unit, pass->text)
                             : arena_printf(arena, "-passes=%s", pass->text);
    StringVec own = {0}, whole = {0};
    WORDS_ADD(arena, &own, passes);
    words_append(arena, &own, target->items, target->count);
    words_append(arena, &own, finder->switches.items, finder->switches.count);
    words_append(arena, &whole, finder->commands->tool.items, finder->commands->tool.count);
    WORDS_ADD(arena, &whole, passes);
    words_append(arena, &whole, finder->switches.items, finder->switches.count);
    PassCommand way = {.compiler = words_join(arena, &whole)};
    WORDS_ADD(arena, &way.flags, "-S");
    words_append(arena, &way.flags, own.items, own.count);
    WORDS_ADD(arena, &way.idle_flags, "-S",
              has_prefix(unit, "loop") ? "-passes=no-op-loop" : "-passes=verify");
    for (size_t i = 0; i < finder->commands->ways.count; i++)
        if (strcmp(words_join(arena, &finder->commands->ways.items[i].flags),
                   words_join(arena, &way.flags)) == 0)
            return;
    VEC_PUSH(arena, &finder->commands->ways, way);
}

static PipelinePass with_default_options(const WayFinder *finder, const char *name) {
    enum { FIRST_TO_INSIST_ON_FIXPOINT = 18 }; // a check of its own, which valid IR can fail
    if (strcmp(name, "licm") == 0 || strcmp(name, "lnicm") == 0)
        return (PipelinePass){name, name, .unit = "loop-mssa"};
    if (strcmp(name, "instcombine") == 0 && finder->external->major >= FIRST_TO_INSIST_ON_FIXPOINT)
        return (PipelinePass){name, .text = "instcombine<no-verify-fixpoint>"};
    PipelinePassVec alone = expand_one(finder, name);
    return (PipelinePass){name, name, .unit = alone.count ? alone.items[0].unit : NULL};
}

static void add_ir_ways(const WayFinder *finder, const char *name, const StringVec *target) {
    Arena *arena = finder->arena;
    PipelinePassVec pipeline = whole_pipeline(finder), spellings = {0};
    VEC_PUSH(arena, &spellings, with_default_options(finder, name));
    for (size_t i = 0; i < pipeline.count; i++)
        if (strcmp(pipeline.items[i].name, name) == 0)
            VEC_PUSH(arena, &spellings, pipeline.items[i]);
    for (size_t i = 0; i < spellings.count; i++) {
        add_way(finder, &spellings.items[i], &(StringVec){0});
        add_way(finder, &spellings.items[i], target);
    }
    const Tool *opt = &finder->external->tools[TOOL_OPT];
    if (!opt->name || spellings.count == 1)
        return;
    PassCommand whole = {.is_pipeline = true};
    WORDS_ADD(arena, &whole.flags, "-S");
    words_append(arena, &whole.flags, opt->flags.items, opt->flags.count);
    words_append(arena, &whole.flags, target->items, target->count);
    if (finder->external->major >= FIRST_WITH_OPT_DISABLE) {
        words_append(arena, &whole.idle_flags, whole.flags.items, whole.flags.count);
        WORDS_ADD(arena, &whole.idle_flags, arena_printf(arena, "-opt-disable=%s", name));
    } else {
        WORDS_ADD(arena, &whole.idle_flags, "-S", "-passes=verify");
    }
    VEC_PUSH(arena, &finder->commands->ways, whole);
}

bool llvm_pass_commands(Arena *arena, const Toolchain *toolchain, const Platform *platform,
                        const char *pass, bool is_machine, PassCommands *commands, Error *error) {
    static const char *const without_symbolizer[] = {"LLVM_DISABLE_SYMBOLIZATION=1", NULL};
    const External *external = as_external(toolchain);
    ToolRole role = is_machine ? TOOL_LLC : TOOL_OPT;
    *commands =
        (PassCommands){is_machine ? "llc" : "opt", .crash_marks = failure_crash_marks(arena),
                       .quick_environment = without_symbolizer};
    WayFinder finder = {arena, external, external->tools[role], .commands = commands};
    if (!finder.tool.path)
        finder.tool.path = find_sibling(arena, external, commands->name);
    if (!finder.tool.path)
        return error_set(error, ERROR_UNSUPPORTED,
                         "there is no %s of LLVM %u to run it with; build one, or install llvm-%u",
                         commands->name, external->major, external->major);
    finder.tool.name = finder.tool.path;
    commands->tool = tool_launcher(arena, &finder.tool);
    WORDS_ADD(arena, &commands->tool, finder.tool.path);
    commands->checker = tool_find(arena, LLVM_TOOL("FileCheck"), &(Error){0});
    if (!commands->checker && !(commands->checker = find_sibling(arena, external, "FileCheck")))
        return error_set(
            error, ERROR_UNSUPPORTED,
            "there is no FileCheck to run it with; install " LLVM_TOOL("llvm") "-tools");
    llvm_add_switches(arena, &finder.switches, external, role);
    commands->switches = finder.switches;
    StringVec target = target_flags(&finder, platform, role);
    if (!pass)
        add_back_end_way(&finder, &target);
    else if (is_machine)
        add_machine_way(&finder, llvm_pass_argument(pass), &target);
    else
        add_ir_ways(&finder, llvm_pass_argument(pass), &target);
    return true;
}
