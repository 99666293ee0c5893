// The command lines of a compilation. loopfuzz's own flags follow the user's where they must win,
// and precede them where the user may overrule.
#include "runners/compiler/installation.h"

#include "runners/frontend.h"
#include "support/file.h"

#include <string.h>

const OptionalSwitch OPTIONAL_SWITCHES[OPTIONAL_SWITCH_COUNT] = {
    {COMPILER_CLANG, TOOL_DRIVER, VERIFY_DEFAULT, {"-fverify-intermediate-code"}},
    {COMPILER_CLANG, TOOL_DRIVER, VERIFY_DEFAULT, {"-mllvm", "-verify-coalescing"}},
    {COMPILER_CLANG, TOOL_DRIVER, VERIFY_EACH_PASS, {"-Xclang", "-llvm-verify-each"}},
    {COMPILER_CLANG, TOOL_DRIVER, VERIFY_EACH_PASS, {"-mllvm", "-verify-machineinstrs"}},
    {COMPILER_GCC, TOOL_DRIVER, VERIFY_DEFAULT, {"-fchecking"}},
    {COMPILER_OPT_LLC, TOOL_OPT, VERIFY_EACH_PASS, {"-verify-each"}},
    {COMPILER_OPT_LLC, TOOL_LLC, VERIFY_DEFAULT, {"-verify-coalescing"}},
    {COMPILER_OPT_LLC, TOOL_LLC, VERIFY_EACH_PASS, {"-verify-machineinstrs"}},
    {COMPILER_OPT_LLC, TOOL_LLC, VERIFY_NOTHING, {"-fp-contract=off"}},
};

static const struct {
    const char *suffix;
    const char *driver_flags[2];
} OUTPUTS[] = {
    [EMIT_OBJECT] = {".o", {"-c"}},
    [EMIT_IR] = {".opt.bc", {"-c", "-emit-llvm"}},
    [EMIT_IR_TEXT] = {".opt.ll", {"-S", "-emit-llvm"}},
    [EMIT_ASSEMBLY] = {".s", {"-S"}},
    // Without the macro, glibc's headers bring inline bodies for putchar and the like.
    [EMIT_PREPROCESSED] = {".i", {"-E", "-D__NO_INLINE__"}},
};

typedef struct Planner {
    Arena *arena;
    const Compiler *compiler;
    const CompileRequest *request;
    const char *input, *stem;
    CompilePlan plan;
    CompileStep *step; // the one being written
} Planner;

#define ADD(planner, ...) WORDS_ADD((planner)->arena, &(planner)->step->words, __VA_ARGS__)
#define ADD_FORMAT(planner, ...) ADD(planner, arena_printf((planner)->arena, __VA_ARGS__))

static bool is_ir(Emit emit) {
    return emit == EMIT_IR || emit == EMIT_IR_TEXT;
}

static bool any_flag_contains(const Tool *tool, const char *part) {
    for (size_t i = 0; i < tool->flags.count; i++)
        if (strstr(tool->flags.items[i], part))
            return true;
    return false;
}

static void begin_step(Planner *planner, ToolRole role, const char *path, const char *suffix) {
    planner->step = &planner->plan.steps[planner->plan.count++];
    planner->step->tool = role;
    planner->step->output = arena_printf(planner->arena, "%s%s", planner->stem, suffix);
    ADD(planner, path);
}

static void end_step(Planner *planner) {
    ADD(planner, path_as_argument(planner->arena, planner->input), "-o",
        path_as_argument(planner->arena, planner->step->output));
    planner->input = planner->step->output;
}

static void add_optional_switches(Planner *planner) {
    const Compiler *compiler = planner->compiler;
    Verify verify = planner->request->baseline ? VERIFY_NOTHING : planner->request->verify;
    for (unsigned i = 0; i < OPTIONAL_SWITCH_COUNT; i++) {
        const OptionalSwitch *option = &OPTIONAL_SWITCHES[i];
        size_t count = option->words[1] ? 2 : 1;
        bool wanted = option->level == VERIFY_NOTHING || verify == VERIFY_EACH_PASS ||
                      option->level == verify;
        if (wanted && option->family == compiler->family && option->tool == planner->step->tool &&
            !(compiler->installation->refused >> i & 1) &&
            !any_flag_contains(&compiler->tools[option->tool], option->words[count - 1]))
            words_append(planner->arena, &planner->step->words, option->words, count);
    }
}

static void begin_tool(Planner *planner, ToolRole role, Emit emit) {
    begin_step(planner, role, planner->compiler->tools[role].paths[planner->request->arch],
               OUTPUTS[emit].suffix);
    planner->step->gives_ir = is_ir(emit);
    add_optional_switches(planner);
}

// A baseline keeps the driver's flags, since they may say what the source means.
static void add_user_flags(Planner *planner) {
    const StringVec *flags = &planner->compiler->tools[planner->step->tool].flags;
    bool baseline = planner->request->baseline;
    for (size_t i = 0; i < flags->count; i++) {
        const char *flag = flags->items[i];
        if (baseline && strcmp(flag, "-mllvm") == 0)
            i++;
        else if (!baseline || (planner->step->tool == TOOL_DRIVER && !has_prefix(flag, "-mllvm=") &&
                               !has_prefix(flag, "-fpass-plugin=")))
            ADD(planner, flag);
    }
    if (baseline)
        ADD(planner, "-O0");
}

static void add_c_flags(Planner *planner) {
    ADD(planner, C_DIALECT_FLAGS, "-fno-stack-protector");
    if (planner->request->lenient)
        ADD(planner, C_LENIENT_FLAGS);
    if (planner->request->folder)
        ADD(planner, "-iquote", planner->request->folder);
    // __FILE__ must be the same in all builds.
    const char *slash = strrchr(planner->input, '/');
    if (slash)
        ADD_FORMAT(planner, "-ffile-prefix-map=%.*s/=", (int)(slash - planner->input),
                   planner->input);
}

static void add_output_flags(Planner *planner, Emit emit) {
    words_append(planner->arena, &planner->step->words, OUTPUTS[emit].driver_flags,
                 OUTPUTS[emit].driver_flags[1] ? 2 : 1);
}

static void add_driver_flags(Planner *planner, Emit emit) {
    static const char *const inexact[] = {"fast", "math", "signed-zeros", "no-honor", "fp-model"};
    add_user_flags(planner);
    for (size_t i = 0; i < COUNT_OF(inexact); i++) {
        if (any_flag_contains(&planner->compiler->tools[TOOL_DRIVER], inexact[i])) {
            ADD(planner, "-fno-fast-math");
            break;
        }
    }
    add_c_flags(planner);
    ADD(planner, "-ffunction-sections", "-fdata-sections");
    add_output_flags(planner, emit);
}

static void plan_gcc(Planner *planner, Emit emit) {
    begin_tool(planner, TOOL_DRIVER, emit);
    add_driver_flags(planner, emit);
    if (planner->request->scalar)
        ADD(planner, "-fno-tree-vectorize");
    if (planner->request->remarks)
        ADD_FORMAT(planner, "-fdump-statistics=%s" STATISTICS_SUFFIX, planner->step->output);
    end_step(planner);
}

static void plan_clang(Planner *planner, Emit emit, bool already_optimized) {
    const CompileRequest *request = planner->request;
    begin_tool(planner, TOOL_DRIVER, emit);
    add_driver_flags(planner, emit);
    ADD_FORMAT(planner, "--target=%s", arch_triple(request->arch));
    ADD(planner, "-fno-crash-diagnostics");
    if (already_optimized)
        ADD(planner, "-Xclang", "-disable-llvm-passes");
    if (request->scalar)
        ADD(planner, "-fno-vectorize", "-fno-slp-vectorize");
    if (request->remarks) {
        ADD_FORMAT(planner, "-foptimization-record-file=%s" REMARKS_SUFFIX, planner->step->output);
        ADD_FORMAT(planner, "-foptimization-record-passes=%s", request->remarks);
        ADD(planner, "-Xclang");
        ADD_FORMAT(planner, "-stats-file=%s" STATISTICS_SUFFIX, planner->step->output);
    }
    end_step(planner);
}

static void plan_frontend(Planner *planner, Emit emit) {
    begin_step(planner, TOOL_DRIVER, planner->compiler->installation->frontend,
               emit == EMIT_IR ? ".front.bc" : OUTPUTS[emit].suffix);
    ADD_FORMAT(planner, "--target=%s", arch_triple(planner->request->arch));
    ADD(planner, "-O1", "-Xclang", "-disable-llvm-passes", "-fno-crash-diagnostics");
    add_output_flags(planner, emit);
    add_c_flags(planner);
    end_step(planner);
}

static void begin_llvm_tool(Planner *planner, ToolRole role, Emit emit) {
    const CompileRequest *request = planner->request;
    begin_tool(planner, role, emit);
    if (request->arch == ARCH_RISCV64)
        ADD(planner, "-mattr=+m,+a,+f,+d,+c");
    add_user_flags(planner);
    ADD_FORMAT(planner, "-mtriple=%s", arch_triple(request->arch));
    if (!request->remarks)
        return;
    ADD_FORMAT(planner, "-pass-remarks-output=%s" REMARKS_SUFFIX, planner->step->output);
    ADD_FORMAT(planner, "-pass-remarks-filter=%s", request->remarks);
    ADD_FORMAT(planner, "-info-output-file=%s" STATISTICS_SUFFIX, planner->step->output);
    ADD(planner, "-stats", "-stats-json");
}

static void plan_pipeline(Planner *planner, Emit emit) {
    const CompileRequest *request = planner->request;
    bool runs_opt = planner->compiler->tools[TOOL_OPT].name && !request->baseline;
    if (is_ir(emit) && !runs_opt)
        return;
    if (!request->is_ir)
        plan_frontend(planner, emit == EMIT_PREPROCESSED ? emit : EMIT_IR);
    if (emit == EMIT_PREPROCESSED)
        return;
    if (runs_opt) {
        begin_llvm_tool(planner, TOOL_OPT, is_ir(emit) ? emit : EMIT_IR);
        if (emit == EMIT_IR_TEXT)
            ADD(planner, "-S");
        if (request->scalar)
            ADD(planner, "-vectorize-loops=false", "-vectorize-slp=false");
        end_step(planner);
    }
    if (is_ir(emit))
        return;
    begin_llvm_tool(planner, TOOL_LLC, emit);
    if (request->arch == ARCH_RISCV64)
        ADD(planner, "-target-abi=lp64d");
    ADD(planner, "-function-sections", "-data-sections",
        emit == EMIT_ASSEMBLY ? "-filetype=asm" : "-filetype=obj");
    end_step(planner);
}

CompilePlan compile_plan(Arena *arena, const Compiler *compiler, const CompileRequest *request,
                         const char *input, const char *stem) {
    Planner planner = {
        .arena = arena, .compiler = compiler, .request = request, .input = input, .stem = stem};
    bool both = request->emit == EMIT_OBJECT_AND_IR;
    Emit emit = both ? EMIT_OBJECT : request->emit;
    if (compiler->family == COMPILER_CLANG) {
        if (both)
            plan_clang(&planner, EMIT_IR, false);
        plan_clang(&planner, emit, both);
    } else if (compiler->family == COMPILER_OPT_LLC) {
        plan_pipeline(&planner, emit);
    } else if (compiler->family == COMPILER_GCC && !is_ir(emit)) {
        plan_gcc(&planner, emit);
    }
    return planner.plan;
}
