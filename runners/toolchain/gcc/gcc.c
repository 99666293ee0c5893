// gcc, with a cross compiler for each architecture that it is not for. It cannot stop after a step
// and gives no IR, so blame switches its passes off one by one.
#include "runners/process/diagnostic.h"
#include "runners/toolchain/external/plan.h"
#include "runners/toolchain/external/remarks.h"
#include "support/file.h"

#include <stdlib.h>
#include <string.h>

enum { FIRST_WITH_C23 = 15, SINKS = PASS_MOVES_CODE | PASS_SINKS };

// All of these switches exist in gcc 11 and newer.
static const PassRow PASSES[] = {
    {"lim", "-fno-tree-loop-im", TOOL_DRIVER, PASS_MOVES_CODE, true, 10},
    {"loop2_invariant", "-fno-move-loop-invariants", TOOL_DRIVER,
     PASS_MOVES_CODE | PASS_HOISTS_CONSTANTS, true, 10},
    {"sink", "-fno-tree-sink", TOOL_DRIVER, SINKS, true, 10},
    {"lra-remat", "-fno-lra-remat", TOOL_DRIVER, SINKS, true, 10},
    {"code-hoisting", "-fno-code-hoisting", TOOL_DRIVER, .roles = PASS_MOVES_CODE},
    {"pre", "-fno-tree-pre", TOOL_DRIVER, .roles = PASS_MOVES_CODE},
    {"store_motion", "-fno-gcse-sm", .tool = TOOL_DRIVER},
    {"gcse", "-fno-gcse", .tool = TOOL_DRIVER},
    {"pcom", "-fno-predictive-commoning", .tool = TOOL_DRIVER},
    {"cselim", "-fno-tree-cselim", .tool = TOOL_DRIVER},
    {"unswitch", "-fno-unswitch-loops", .tool = TOOL_DRIVER},
    {"lsplit", "-fno-split-loops", .tool = TOOL_DRIVER},
    {"ldist", "-fno-tree-loop-distribute-patterns -fno-tree-loop-distribution",
     .tool = TOOL_DRIVER},
    {"vect", "-fno-tree-loop-vectorize", .tool = TOOL_DRIVER},
    {"slp", "-fno-tree-slp-vectorize", .tool = TOOL_DRIVER},
    {"ivopts", "-fno-ivopts", .tool = TOOL_DRIVER},
    {"sccp", "-fno-tree-scev-cprop", .tool = TOOL_DRIVER},
    {"ce", "-fno-if-conversion -fno-if-conversion2", .tool = TOOL_DRIVER},
    {"sched", "-fno-schedule-insns -fno-schedule-insns2", .tool = TOOL_DRIVER},
    {"store-merging", "-fno-store-merging", .tool = TOOL_DRIVER},
    {"phiprop", "-fno-tree-phiprop", .tool = TOOL_DRIVER},
    {"phiopt", "-fno-ssa-phiopt", .tool = TOOL_DRIVER},
    {"tail-merge", "-fno-tree-tail-merge", .tool = TOOL_DRIVER},
    {"modref", "-fno-ipa-modref", .tool = TOOL_DRIVER},
    {"dse", "-fno-tree-dse -fno-dse", .tool = TOOL_DRIVER},
    {"reassoc", "-fno-tree-reassoc", .tool = TOOL_DRIVER},
    {"slsr", "-fno-tree-slsr", .tool = TOOL_DRIVER},
    {"vrp", "-fno-tree-vrp", .tool = TOOL_DRIVER},
    {"loop", "-fno-tree-loop-optimize", .tool = TOOL_DRIVER},
    {"dom", "-fno-tree-dominator-opts", .tool = TOOL_DRIVER},
    {"fre", "-fno-tree-fre", .tool = TOOL_DRIVER},
    {"sra", "-fno-tree-sra", .tool = TOOL_DRIVER},
    {"forwprop", "-fno-tree-forwprop", .tool = TOOL_DRIVER},
    {"ccp", "-fno-tree-ccp", .tool = TOOL_DRIVER},
    {"ter", "-fno-tree-ter", .tool = TOOL_DRIVER},
    {"combine", "-fdisable-rtl-combine", .tool = TOOL_DRIVER},
    {0},
};

static const VariedSwitch VARIED[] = {
    {TOOL_DRIVER, 10, "move-loop-stores", .values = {"-fno-move-loop-stores"}},
    {TOOL_DRIVER, 30, "ira-loop-pressure", .values = {"-fira-loop-pressure"}},
    {TOOL_DRIVER, 40, "allow-store-data-races", .values = {"-fallow-store-data-races"}},
    {0},
};

static const OptionalSwitch OPTIONAL[] = {{TOOL_DRIVER, VERIFY_DEFAULT, {"-fchecking"}}, {0}};

static const char *find_version(const char *text) {
    return strstr(text, "for copying conditions") ? strstr(text, ") ") : NULL;
}

// gcc-12 gives TRIPLE-gcc-12. One named by a path is never paired with the system's.
static const char *find_cross(Arena *arena, const Tool *tool, const Platform *platform,
                              Error *error) {
    static const char *const vendors[] = {"-unknown", "-pc", ""};
    const char *name = tool->name, *base = path_base_name(name),
               *gcc = strstr(base, strstr(base, "g++") ? "g++" : "gcc");
    for (size_t i = 0; i < COUNT_OF(vendors); i++) {
        const char *cross =
            arena_printf(arena, "%.*s%s%s%s-%s", (int)(base - name), name, platform->name,
                         vendors[i], strchr(platform->triple, '-'), gcc ? gcc : "gcc");
        const char *path = tool_locate(arena, tool, cross, error);
        if (path)
            return path;
    }
    error_prefix(error, "no gcc for %s (--target can leave it out)", platform->name);
    return NULL;
}

static bool settle(Arena *arena, External *gcc, const NamedTool *named, size_t count,
                   Error *error) {
    (void)count;
    const Tool *tool = &named->tool;
    gcc->tools[TOOL_DRIVER] = *tool;
    const char *machine = tool_ask(arena, tool, tool->path, "-dumpmachine", error);
    if (!machine || !external_take_triple(arena, gcc, machine, error))
        return false;
    PlatformVec platforms = platforms_for(arena, gcc->toolchain.arches, (Emulator){0});
    FOR_EACH_PLATFORM (platform, &platforms) {
        const char *path = has_prefix(machine, platform->name)
                               ? tool->path
                               : find_cross(arena, tool, platform, error);
        if (!path && external_lacks(arena, gcc, platform->arch, error))
            continue;
        const char *cc1 = path ? tool_ask(arena, tool, path, "-print-prog-name=cc1", error) : NULL;
        const char *libgcc =
            cc1 ? tool_ask(arena, tool, path, "-print-libgcc-file-name", error) : NULL;
        if (!libgcc)
            return false;
        if (*libgcc == '/')
            gcc->installation->helpers[platform->arch] = diagnostic_line_at(arena, libgcc, libgcc);
        gcc->installation->drivers[platform->arch] = path;
        components_add(arena, &gcc->installation->components, path, false);
        components_add(arena, &gcc->installation->components, diagnostic_line_at(arena, cc1, cc1),
                       false);
    }
    return true;
}

static void plan_statistics(Planner *planner) {
    if (planner->request->remarks)
        PLAN_FORMAT(planner, "-fdump-statistics=%s" STATISTICS_SUFFIX, planner->step->output);
}

static void plan(Planner *planner) {
    Emit emit = planner->request->emit == EMIT_OBJECT_AND_IR ? EMIT_OBJECT : planner->request->emit;
    if (emit_is_ir(emit))
        return;
    if (!planner->request->objects.count) {
        plan_driver(planner, emit);
        plan_statistics(planner);
        plan_user_flags(planner);
        plan_output_kind(planner, emit);
        plan_files(planner);
    }
    if (!plan_needs_link(planner))
        return;
    plan_link(planner);
    PLAN(planner, "-flinker-output=nolto-rel");
    plan_statistics(planner);
    plan_user_flags(planner);
    plan_files(planner);
}

// 142 sink "Sunk statements" "function" 3
static void read_remarks(RemarkTally *tally, const char *step_output) {
    char *text = remarks_file(tally, step_output, STATISTICS_SUFFIX).data;
    for (char *line; (line = strsep(&text, "\n"));) {
        strsep(&line, " ");
        Remark remark = {.pass = strsep(&line, " ")};
        strsep(&line, "\"");
        remark.name = strsep(&line, "\"");
        strsep(&line, "\"");
        remark.function = strsep(&line, "\"");
        if (line) {
            remark.count = strtoull(line, NULL, 10);
            remarks_count(tally, remark);
        }
    }
}

static void read_log(Arena *arena, const CompileResult *result, Build *build) {
    (void)arena, (void)result;
    build->failure.culprit = build->failure.pass;
}

// glibc's headers give gcc these types, which clang lacks.
static void add_dialect(Arena *arena, const External *gcc, StringVec *flags) {
    WORDS_ADD(arena, flags, "-D_Float32=float", "-D_Float64=double", "-D_Float32x=double",
              "-D_Float64x=long double", "-D_Float128=long double");
    if (gcc->major >= FIRST_WITH_C23)
        WORDS_ADD(arena, flags, "-std=gnu23");
}

static PassSwitchVec passes(Arena *arena, const Toolchain *toolchain) {
    PassSwitchVec all = {0};
    for (const PassRow *row = PASSES; row->name; row++)
        VEC_PUSH(arena, &all,
                 (PassSwitch){row->name, external_with(arena, toolchain, row->tool, row->off),
                              row->off, row->roles});
    return all;
}

static const Toolchain *without_lifetimes(Arena *arena, const Toolchain *toolchain) {
    return external_with(arena, toolchain, TOOL_DRIVER, "-fno-lifetime-dse");
}

const Family gcc_family = {
    .ops = {EXTERNAL_OPS, .without_builtin = driver_without_builtin,
            .without_lifetimes = without_lifetimes, .passes = passes,
            .find_variation = external_find_variation, .vary = external_vary,
            .adopt = driver_adopt},
    .find_version = find_version,
    .oldest = 11,
    .relative = "gcc",
    .settle = settle,
    .plan = plan,
    .read_remarks = read_remarks,
    .read_log = read_log,
    .add_dialect = add_dialect,
    .optional = OPTIONAL,
    .passes = PASSES,
    .varied = VARIED,
};
