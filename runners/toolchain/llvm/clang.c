// clang, which runs the optimizer and the code generator in one process.
#include "runners/toolchain/external/plan.h"
#include "runners/toolchain/llvm/llvm.h"

#include <string.h>

static const OptionalSwitch OPTIONAL[] = {
    {TOOL_DRIVER, VERIFY_DEFAULT, {"-fverify-intermediate-code"}},
    {TOOL_DRIVER, VERIFY_DEFAULT, {"-mllvm", "-verify-coalescing"}},
    {TOOL_DRIVER, VERIFY_EACH_PASS, {"-Xclang", "-llvm-verify-each"}},
    {TOOL_DRIVER, VERIFY_EACH_PASS, {"-mllvm", "-verify-machineinstrs"}},
    {0},
};

static const char *find_version(const char *text) {
    return strstr(text, "clang version ");
}

static bool settle(Arena *arena, External *clang, const NamedTool *named, size_t count,
                   Error *error) {
    (void)count, (void)error;
    clang->tools[TOOL_DRIVER] = named->tool;
    clang->gives_ir = clang->toolchain.reads_ir = true;
    clang->toolchain.ir_reader = llvm_find_reader(arena, named);
    clang->toolchain.stages = 1;
    clang->toolchain.motion_passes = LLVM_MOTION_PASSES;
    components_add(arena, &clang->installation->components, named->tool.path, true);
    return true;
}

static void plan_step(Planner *planner, Emit emit, bool already_optimized) {
    const CompileRequest *request = planner->request;
    plan_driver(planner, emit);
    PLAN_FORMAT(planner, "--target=%s", request->platform->triple);
    PLAN_EXTRA(planner, "-fno-crash-diagnostics");
    if (already_optimized)
        PLAN(planner, "-Xclang", "-disable-llvm-passes");
    if (request->remarks) {
        PLAN_FORMAT(planner, "-foptimization-record-file=%s" REMARKS_SUFFIX, planner->step->output);
        PLAN_FORMAT(planner, "-foptimization-record-passes=%s", request->remarks);
        PLAN(planner, "-Xclang");
        PLAN_FORMAT(planner, "-stats-file=%s" STATISTICS_SUFFIX, planner->step->output);
    }
    plan_files(planner);
}

static void plan(Planner *planner) {
    bool both = planner->request->emit == EMIT_OBJECT_AND_IR;
    if (both)
        plan_step(planner, EMIT_IR, false);
    plan_step(planner, both ? EMIT_OBJECT : planner->request->emit, both);
}

static const char *print_bitcode(Arena *arena, const Toolchain *toolchain, const char *bitcode,
                                 size_t size, Error *error) {
    StringVec command = {0};
    WORDS_ADD(arena, &command, as_external(toolchain)->tools[TOOL_DRIVER].path, "-x", "ir",
              "-emit-llvm", "-Xclang", "-disable-llvm-passes");
    return llvm_print_bitcode(arena, &command, bitcode, size, error);
}

const Family clang_family = {
    .ops = {LLVM_OPS, .print_bitcode = print_bitcode, .without_builtin = driver_without_builtin,
            .find_variation = external_find_variation, .vary = external_vary,
            .adopt = driver_adopt},
    LLVM_FAMILY,
    .find_version = find_version,
    .oldest = 13,
    .forwarding = "-mllvm",
    .settle = settle,
    .plan = plan,
    .optional = OPTIONAL,
};
