// Each snapshot is a compilation under a bisect limit: one step short of the blamed one, or with
// it.
#include "harness/track/snapshot.h"

#include "harness/track/retrial.h"
#include "ir/c/print.h"
#include "ir/compiler/codegen.h"
#include "ir/compiler/passes/optimize.h"
#include "ir/llvm/print.h"
#include "runners/platform/data_layout.h"
#include "support/file.h"

#include <stdlib.h>
#include <string.h>

// A limit that lets every pass run, and makes the tool list them.
enum { EVERY_PASS = 1 << 30 };

bool request_for_program(Arena *arena, const Program *program, const Compiler *compiler, Arch arch,
                         CompileRequest *request, Error *error) {
    *request = (CompileRequest){.arch = arch,
                                .source = program->source,
                                .source_size = program->source_size,
                                .is_ir = program->language == LANGUAGE_IR,
                                .lenient = program->source};
    if (program->source)
        return true;
    Case *test = case_clone(arena, program->cases[arch]);
    case_adopt_c_abi(test);
    StrBuf text = {.arena = arena};
    request->is_ir = compiler->family == COMPILER_OPT_LLC;
    if (request->is_ir)
        print_unit(&text, (const Module *[]){test->module}, (const char *[]){EXPORT_PREFIX}, 1,
                   (PrintOptions[]){arch_print_options(arch, compiler->major)});
    else if (!print_c(&text, test, &(COptions){.prefix = EXPORT_PREFIX}, error))
        return false;
    request->source = text.data;
    request->source_size = text.length;
    return true;
}

// The number that a transformation ends with, after `mark`; 0 if there is none.
static int step_number(const Finding *finding, char mark) {
    const char *at = strrchr(finding->transformation, mark);
    return at ? (int)strtol(at + 1, NULL, 10) : 0;
}

// A pass that the verifier objects to leaves nothing that could be printed.
static const char *builtin_snapshot(Arena *arena, const Module *original, Arch arch,
                                    BuiltinOptions options, Pass pass) {
    Arena scratch = {0};
    StrBuf text = {.arena = arena};
    Error objection;
    options.dump_after = pass < PASS_SELECT ? 0 : 1U << (pass == PASS_REMAT ? PASS_REGALLOC : pass);
    PassContext context = {.options = &options, .scratch = &scratch, .dumps = &text};
    Module *module = module_clone(arena, original);
    bool optimized = optimize_module(&context, module, &objection);
    if (optimized && pass < PASS_SELECT)
        print_module(&text, module, &(PrintOptions){0});
    else if (optimized)
        codegen_module(arena, &context, module, target_for(arch), &(CodegenOutputs){0}, &objection);
    arena_free(&scratch);
    return text.data;
}

static Snapshots builtin_snapshots(Arena *arena, const Finding *finding, const Program *program,
                                   BuiltinOptions options) {
    Arch arch = first_target(finding->targets);
    Pass pass = pass_by_name(finding->pass);
    int step = step_number(finding, '#');
    // The built-in compiler runs in this process.
    if (!step || pass == PASS_COUNT || finding->kind == FINDING_COMPILER_CRASH)
        return (Snapshots){0};
    Snapshots snapshots = {.is_machine = pass >= PASS_SELECT};
    const Module *module = program->cases[arch]->module;
    options.bisect_limit = step - 1;
    snapshots.before = builtin_snapshot(arena, module, arch, options, pass);
    options.bisect_limit = step;
    snapshots.after = builtin_snapshot(arena, module, arch, options, pass);
    return snapshots;
}

typedef struct Camera {
    Arena *arena;
    const Finding *finding;
    const Compiler *compiler;
    CompileRequest request;
    Error *error;
} Camera;

static bool compile_with(const Camera *camera, ToolRole role, const char *switches, Emit emit,
                         CompileResult *result) {
    CompileRequest request = camera->request;
    request.emit = emit;
    const Compiler *compiler = compiler_with(camera->arena, camera->compiler, role, switches);
    *result = (CompileResult){.status = COMPILE_REJECTED, .logs = {"", "", ""}};
    return !compiler || compile(camera->arena, compiler, &request, result, camera->error);
}

static bool optimize_until(const Camera *camera, int limit, CompileResult *result) {
    const char *option = arena_printf(camera->arena, "-opt-bisect-limit=%d", limit);
    return compile_with(camera, TOOL_OPT, option, EMIT_IR_TEXT, result);
}

// The blamed step if it is one of the optimizer's, and otherwise 0.
static int optimizer_step(const Camera *camera, const CompileResult *listing) {
    static const char mark[] = "BISECT: running pass (";
    const char *log =
        listing->logs[camera->compiler->family == COMPILER_CLANG ? TOOL_DRIVER : TOOL_OPT];
    int wanted = step_number(camera->finding, '='), step = 0;
    for (const char *at = log; (at = strstr(at, mark));) {
        at += strcspn(at, ")");
        at += strspn(at, ") ");
        // A pipeline's two tools count apart, so the name must agree too.
        if (++step == wanted)
            return strncmp(at, camera->finding->transformation, strcspn(at, " ") + 1) ? 0 : step;
    }
    return !wanted && listing->status == COMPILE_CRASHED ? step : 0;
}

// clang lists hundreds of RISC-V extensions as off, none of which the generic processor has.
static void append_line(StrBuf *out, const char *line, size_t length) {
    static const char generic[] = "\"target-cpu\"=\"generic-rv64\"";
    const char *end = line + length;
    if (memmem(line, length, generic, strlen(generic)))
        for (const char *off; (off = memmem(line, (size_t)(end - line), ",-", 2));) {
            strbuf_append(out, line, (size_t)(off - line));
            line = off + 1 + strcspn(off + 1, ",\"\n");
        }
    strbuf_append(out, line, (size_t)(end - line));
}

// Without the lines that name a temporary file. NULL if the tool wrote nothing.
static const char *anonymous(const StrBuf *output) {
    StrBuf kept = {.arena = output->arena};
    for (const char *line = strbuf_text(output); *line;) {
        const char *words = line + strspn(line, " ");
        size_t length = strcspn(line, "\n");
        length += line[length] == '\n';
        if (!has_prefix(words, "; ModuleID = ") && !has_prefix(words, "source_filename = "))
            append_line(&kept, line, length);
        line += length;
    }
    return kept.data;
}

static bool machine_snapshots(const Camera *camera, Snapshots *snapshots) {
    const char *pass = camera->finding->pass;
    CompileResult before, after;
    if (!compile_with(camera, TOOL_LLC, arena_printf(camera->arena, "-stop-before=%s", pass),
                      EMIT_ASSEMBLY, &before) ||
        !compile_with(camera, TOOL_LLC, arena_printf(camera->arena, "-stop-after=%s", pass),
                      EMIT_ASSEMBLY, &after))
        return false;
    if (before.status == COMPILE_OK)
        *snapshots =
            (Snapshots){anonymous(&before.output), anonymous(&after.output), .is_machine = true};
    return true;
}

static bool llvm_snapshots(const Camera *camera, Snapshots *snapshots) {
    CompileResult listing, before, after;
    bool optimizes =
        camera->compiler->family == COMPILER_CLANG || camera->compiler->tools[TOOL_OPT].name;
    if (optimizes && !optimize_until(camera, EVERY_PASS, &listing))
        return false;
    int step = optimizes ? optimizer_step(camera, &listing) : 0;
    if (!step)
        return machine_snapshots(camera, snapshots);
    if (!optimize_until(camera, step - 1, &before) || !optimize_until(camera, step, &after))
        return false;
    if (before.status == COMPILE_OK)
        *snapshots = (Snapshots){.before = anonymous(&before.ir), .after = anonymous(&after.ir)};
    return true;
}

bool take_snapshots(Arena *arena, const Finding *finding, const Compiler *compiler,
                    Snapshots *snapshots, Error *error) {
    *snapshots = (Snapshots){0};
    if (!*finding->pass || compiler->family == COMPILER_GCC ||
        finding->kind == FINDING_COMPILER_HANG || finding_is_cost(finding->kind))
        return true;
    const Program *program = reproducer_program(arena, finding, compiler, error);
    if (program && compiler->family == COMPILER_BUILTIN) {
        *snapshots = builtin_snapshots(arena, finding, program, compiler->builtin);
        return true;
    }
    Camera camera = {.arena = arena, .finding = finding, .compiler = compiler, .error = error};
    if (compiler->family == COMPILER_CLANG)
        camera.compiler = compiler_with(arena, compiler, TOOL_DRIVER, "-fno-discard-value-names");
    if (!program || !request_for_program(arena, program, compiler, first_target(finding->targets),
                                         &camera.request, error))
        return error->kind != ERROR_ENVIRONMENT;
    return llvm_snapshots(&camera, snapshots);
}
