// `opt` and `compile`: the two halves of the built-in compiler, on one file.
#include "gen/load.h"
#include "harness/cli/compilers.h"
#include "harness/cli/output.h"
#include "ir/compiler/codegen.h"
#include "ir/compiler/passes/optimize.h"
#include "ir/llvm/print.h"
#include "support/file.h"

#include <string.h>
#include <unistd.h>

typedef enum CodeFormat { FORMAT_ASSEMBLY, FORMAT_MIR, FORMAT_OBJECT } CodeFormat;

typedef struct CompilerRun {
    Invocation *call;
    const Platform *platform;
    Module *module;
    BuiltinOptions options;
    PassContext context;
    StrBuf log; // remarks and dumps, in the order in which they happen
    Arena scratch;
} CompilerRun;

static bool begin(CompilerRun *job, Invocation *call) {
    *job = (CompilerRun){.call = call, .log = {.arena = call->arena}};
    job->context = (PassContext){.options = &job->options,
                                 .remarks = call->options[OPTION_REMARKS].given ? &job->log : NULL,
                                 .dumps = &job->log,
                                 .scratch = &job->scratch};
    ArchSet targets = (ArchSet)call->options[OPTION_TARGET].number;
    if (targets & (targets - 1))
        return error_set(&call->error, ERROR_INPUT, "--target: this command takes only one");
    job->platform = platform_of((Arch)__builtin_ctz(given_arches(call)));
    return given_builtin_options(call, &job->options) &&
           (job->module = program_load_module(call->arena, call->operands.items[0], job->platform,
                                              &call->error));
}

static Status finish(CompilerRun *job, bool succeeded, const StrBuf *output) {
    Invocation *call = job->call;
    fputs(strbuf_text(&job->log), stderr);
    arena_free(&job->scratch);
    if (succeeded)
        return write_output(call, output);
    if (call->error.kind == ERROR_INVALID_IR) {
        // The IR pipeline's messages name the pass already.
        if (job->context.pass >= PASS_SELECT)
            error_prefix(&call->error, "after %s", pass_table[job->context.pass].name);
        error_prefix(&call->error, "%s: invalid IR", call->operands.items[0]);
    } else if (call->error.kind == ERROR_UNSUPPORTED) {
        error_prefix(&call->error, "%s", call->operands.items[0]);
    }
    return command_failed(call);
}

static void list_ir_passes(StrBuf *out) {
    strbuf_puts(out, "\nIR passes:");
    for (Pass pass = 0; pass < PASS_SELECT; pass++)
        strbuf_printf(out, " %s", pass_table[pass].name);
    strbuf_putc(out, '\n');
}

static bool run_named_passes(CompilerRun *job, const char *names) {
    Invocation *call = job->call;
    VEC(Pass) passes = {0};
    for (char *rest = *names ? arena_strdup(call->arena, names) : NULL; rest;) {
        const char *name = strsep(&rest, ",");
        if (pass_by_name(name) >= PASS_SELECT) {
            StrBuf known = {.arena = call->arena};
            list_ir_passes(&known);
            return error_set(&call->error, ERROR_INPUT, "--passes: '%s' is not an IR pass%.*s",
                             name, (int)known.length - 1, known.data);
        }
        VEC_PUSH(call->arena, &passes, pass_by_name(name));
    }
    return run_ir_passes(&job->context, job->module, passes.items, passes.count, &call->error);
}

static Status run_opt(Invocation *call) {
    CompilerRun job;
    const char *passes = call->options[OPTION_PASSES].text;
    bool ok =
        begin(&job, call) && (passes ? run_named_passes(&job, passes)
                                     : optimize_module(&job.context, job.module, &call->error));
    StrBuf text = {.arena = call->arena};
    PrintOptions print = call->options[OPTION_TARGET].given
                             ? platform_print_options(job.platform, 0)
                             : (PrintOptions){0};
    if (ok)
        print_module(&text, job.module, &print);
    return finish(&job, ok, &text);
}

static Status run_compile(Invocation *call) {
    const char *path = call->options[OPTION_OUTPUT].text;
    CodeFormat emit = (CodeFormat)call->options[OPTION_EMIT_CODE].number;
    if (!call->options[OPTION_EMIT_CODE].given && path && has_suffix(path, ".o"))
        emit = FORMAT_OBJECT;
    if (!call->options[OPTION_TARGET].given)
        return command_misused(call, "compile needs --target " ARCH_CHOICES);
    if (emit == FORMAT_OBJECT && !path && isatty(STDOUT_FILENO))
        return command_misused(call, "an object is not for a terminal; give -o FILE");

    CompilerRun job;
    StrBuf bytes = {.arena = call->arena};
    Object object = {0};
    CodegenOutputs outputs = {.object = emit == FORMAT_OBJECT ? &object : NULL,
                              .assembly = emit == FORMAT_ASSEMBLY ? &bytes : NULL,
                              .mir = emit == FORMAT_MIR ? &bytes : NULL};
    bool ok = begin(&job, call) && optimize_module(&job.context, job.module, &call->error) &&
              codegen_module(call->arena, &job.context, job.module, job.platform->backend, &outputs,
                             &call->error);
    if (ok && emit == FORMAT_OBJECT)
        object_write_elf(&bytes, &object);
    return finish(&job, ok, &bytes);
}

const Subcommand opt_command = {
    .name = "opt",
    .operands = "FILE",
    .least_operands = 1,
    .most_operands = 1,
    .summary = "run the built-in IR passes on a file and print LLVM IR",
    .example = "opt loop.ll --passes licm --remarks",
    .options = {OPTION_PASSES, OPTION_REMARKS, OPTION_OUTPUT, COMPILER_OPTIONS},
    .more_help = list_ir_passes,
    .works_in_place = true,
    .run = run_opt,
};

const Subcommand compile_command = {
    .name = "compile",
    .operands = "FILE",
    .least_operands = 1,
    .most_operands = 1,
    .summary = "compile a file for one target with the built-in compiler",
    .example = "compile loop.c --target riscv64 --emit obj -o loop.o",
    .options = {OPTION_EMIT_CODE, OPTION_REMARKS, OPTION_OUTPUT, COMPILER_OPTIONS},
    .run = run_compile,
};
