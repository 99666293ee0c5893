// The passes have the names that blame gives them for other kinds of finding.
#include "oracle/cost/switches.h"

#include "support/file.h"

#include <string.h>

enum { FIRST_LLVM_WITH_OPT_DISABLE = 22 };

typedef struct ExternalSwitch {
    const char *pass;
    const char *off; // NULL if there is no switch
    ToolRole tool;
    bool sinks;
    bool on_request; // no standard pipeline runs it
} ExternalSwitch;

static const ExternalSwitch llvm_switches[] = {
    {"licm", "-opt-disable=licm", .tool = TOOL_OPT},
    {"lnicm", "-opt-disable=lnicm", .tool = TOOL_OPT, .on_request = true},
    {"loop-sink", "-opt-disable=loop-sink", .tool = TOOL_OPT, .sinks = true},
    {"early-machinelicm", "-disable-machine-licm", .tool = TOOL_LLC},
    {"machine-sink", "-disable-machine-sink", .tool = TOOL_LLC, .sinks = true},
    {"rematerialization", NULL, .tool = TOOL_LLC, .sinks = true},
    {"machinelicm", "-disable-postra-machine-licm", .tool = TOOL_LLC},
    {"postra-machine-sink", "-disable-postra-machine-sink", .tool = TOOL_LLC},
};

static const ExternalSwitch gcc_switches[] = {
    {"lim", "-fno-tree-loop-im", .tool = TOOL_DRIVER},
    {"pre", "-fno-tree-pre", .tool = TOOL_DRIVER},
    {"code-hoisting", "-fno-code-hoisting", .tool = TOOL_DRIVER},
    {"sink", "-fno-tree-sink", .tool = TOOL_DRIVER, .sinks = true},
    {"loop2_invariant", "-fno-move-loop-invariants", .tool = TOOL_DRIVER},
    {"lra-remat", "-fno-lra-remat", .tool = TOOL_DRIVER, .sinks = true},
};

static const struct {
    Pass pass;
    bool sinks;
} builtin_switches[] = {
    {.pass = PASS_LNICM},
    {.pass = PASS_LICM},
    {.pass = PASS_CYCLE_SINK, .sinks = true},
    {.pass = PASS_MACHINE_LICM},
    {.pass = PASS_MACHINE_SINK, .sinks = true},
    {.pass = PASS_REMAT, .sinks = true},
    {.pass = PASS_POST_RA_LICM},
};

static MotionSwitchVec switches_of_builtin(Arena *arena, const BuiltinOptions *options) {
    MotionSwitchVec switches = {0};
    PassSet idle = options->disabled | 1U << (options->nest ? PASS_LICM : PASS_LNICM);
    for (size_t i = 0; options->optimize && i < COUNT_OF(builtin_switches); i++) {
        Pass pass = builtin_switches[i].pass;
        BuiltinOptions without = *options;
        without.disabled |= 1U << pass;
        if (!(idle >> pass & 1))
            VEC_PUSH(arena, &switches,
                     (MotionSwitch){pass_table[pass].name, compiler_builtin(arena, &without),
                                    builtin_switches[i].sinks});
    }
    return switches;
}

static bool may_run(const Compiler *compiler, const ExternalSwitch *row) {
    if (compiler->family != COMPILER_OPT_LLC)
        return !row->on_request;
    const Tool *tool = &compiler->tools[row->tool];
    for (size_t i = 0; row->tool == TOOL_OPT && i < tool->flags.count; i++) {
        const char *flag = tool->flags.items[i];
        bool standard = has_prefix(flag, "-O") || strstr(flag, "<O");
        if (strstr(flag, row->pass) || (standard && !row->on_request))
            return true;
    }
    return row->tool == TOOL_LLC && tool->name;
}

MotionSwitchVec motion_switches(Arena *arena, const Compiler *compiler) {
    if (compiler->family == COMPILER_BUILTIN)
        return switches_of_builtin(arena, &compiler->builtin);
    bool gcc = compiler->family == COMPILER_GCC;
    const ExternalSwitch *rows = gcc ? gcc_switches : llvm_switches;
    size_t count = gcc ? COUNT_OF(gcc_switches) : COUNT_OF(llvm_switches);
    MotionSwitchVec switches = {0};
    for (const ExternalSwitch *row = rows; row < rows + count; row++) {
        if (!may_run(compiler, row))
            continue;
        bool exists =
            row->off && (row->tool != TOOL_OPT || compiler->major >= FIRST_LLVM_WITH_OPT_DISABLE);
        const Compiler *without =
            exists ? compiler_with(arena, compiler, row->tool, row->off) : NULL;
        VEC_PUSH(arena, &switches, (MotionSwitch){row->pass, without, row->sinks});
    }
    return switches;
}

const char *constant_hoisting_pass(const Compiler *compiler) {
    return compiler->family == COMPILER_BUILTIN ? pass_table[PASS_MACHINE_LICM].name
           : compiler->family == COMPILER_GCC   ? "loop2_invariant"
                                                : "early-machinelicm";
}
