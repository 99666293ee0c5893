// `doctor`: whether this machine has what loopfuzz needs, shown by using it.
#include "harness/cli/output.h"
#include "harness/record.h"
#include "harness/version.h"
#include "runners/process.h"

#include <inttypes.h>
#include <string.h>

static const struct {
    const char *program;
    const char *needed_for;
    bool required;
} tools[] = {
    {LLVM_TOOL("clang"), "C input", true},
    {LLVM_TOOL("ld.lld"), "whole programs under an external compiler", false},
    {LLVM_TOOL("opt"), "--compiler opt, and IR that the interpreter cannot run", false},
    {LLVM_TOOL("llc"), "--compiler llc", false},
    {"gcc", "--compiler gcc", false},
    {"riscv64-linux-gnu-gcc", "--compiler gcc on riscv64", false},
    {"csmith", "--gen csmith", false},
};

static const char probe[] = "define i64 @sum(i64 %step) {\n"
                            "entry:\n"
                            "  br label %loop\n"
                            "loop:\n"
                            "  %i = phi i64 [ 0, %entry ], [ %next, %loop ]\n"
                            "  %total = phi i64 [ 0, %entry ], [ %more, %loop ]\n"
                            "  %square = mul i64 %step, %step\n"
                            "  %more = add i64 %total, %square\n"
                            "  %next = add i64 %i, 1\n"
                            "  %again = icmp ult i64 %next, 10\n"
                            "  br i1 %again, label %loop, label %done\n"
                            "done:\n"
                            "  ret i64 %more\n"
                            "}\n";

typedef struct Doctor {
    Invocation *call;
    Table table;
    bool healthy;
} Doctor;

// `outcome` is NULL if the check failed, with the invocation's error.
static void add_row(Doctor *doctor, const char *name, const char *outcome, bool required,
                    const char *needed_for) {
    Arena *arena = doctor->call->arena;
    const Cell row[] = {
        text_cell(name),
        text_cell(outcome    ? "ok"
                  : required ? "FAILED"
                             : "missing"),
        text_cell(outcome ? outcome
                          : arena_printf(arena, "%s (needed for %s)", doctor->call->error.message,
                                         needed_for)),
    };
    VEC_PUSH(arena, &doctor->table.rows, arena_copy(arena, row, sizeof row));
    doctor->healthy &= outcome || !required;
}

// With `cost`, it runs under the counting plugin.
static const char *run_probe(Invocation *call, Arch arch, const CostQuestion *cost) {
    OracleOptions options = oracle_options(call);
    options.targets = 1U << arch;
    BuiltinOptions builtin = builtin_default_options();
    Trial trial = {
        .program = program_from_text(call->arena, "a small loop", probe, LANGUAGE_IR, NULL,
                                     options.targets, &call->error),
        .compiler = compiler_builtin(call->arena, &builtin),
        .isolated = true,
        .cost = cost,
    };
    Oracle *oracle = trial.program ? oracle_start(&options, &call->error) : NULL;
    bool judged = oracle && oracle_judge(oracle, call->arena, &trial, 1, &call->error);
    oracle_stop(oracle);
    const Verdict *verdict = &trial.verdict;
    if (judged && verdict->costs[arch])
        return arena_printf(
            call->arena, "it counts %" PRIu64 " instructions in %zu runs of a small loop",
            verdict->costs[arch]->subject.total.counts.instructions, verdict->inputs);
    if (judged && verdict->kind == VERDICT_OK)
        return arena_printf(call->arena, "%zu runs of a small loop agree with the interpreter",
                            verdict->executions);
    if (judged)
        error_set(&call->error, ERROR_ENVIRONMENT, "%s",
                  verdict->findings.count ? verdict->findings.items[0].summary : verdict->detail);
    return NULL;
}

static void check_target(Doctor *doctor, Arch arch) {
    Invocation *call = doctor->call;
    OracleOptions options = oracle_options(call);
    const char *version = qemu_version(call->arena, arch, &options.executor, &call->error);
    add_row(doctor, arena_printf(call->arena, "qemu-%s", arch_name(arch)), version, true,
            "running code");
    if (!version)
        return;
    add_row(doctor, arena_printf(call->arena, "run on %s", arch_name(arch)),
            run_probe(call, arch, NULL), true, "running code");
    add_row(doctor, arena_printf(call->arena, "plugin on %s", arch_name(arch)),
            run_probe(call, arch, &(CostQuestion){0}), false, "cost and --oracle cost");
}

static void check_compiler(Doctor *doctor, const char *text) {
    Invocation *call = doctor->call;
    const Compiler *compiler =
        compiler_open(call->arena, text, oracle_options(call).targets, &call->error);
    const char *version = !compiler                              ? NULL
                          : compiler->family == COMPILER_BUILTIN ? loopfuzz_version()
                                                                 : compiler->version;
    add_row(doctor, text, version, true, "--compiler");
}

static Status run_doctor(Invocation *call) {
    Doctor doctor = {.call = call, .healthy = true};
    WORDS_ADD(call->arena, &doctor.table.columns, "check", "status", "detail");
    add_row(&doctor, "loopfuzz", loopfuzz_version(), true, NULL);
    FOR_EACH_ARCH (arch, oracle_options(call).targets)
        check_target(&doctor, arch);
    for (size_t i = 0; i < COUNT_OF(tools); i++)
        add_row(&doctor, tools[i].program,
                tool_version(call->arena, tools[i].program, &call->error), tools[i].required,
                tools[i].needed_for);
    const StringVec *compilers = &call->options[OPTION_COMPILER].texts;
    for (size_t i = 0; i < compilers->count; i++)
        check_compiler(&doctor, compilers->items[i]);
    print_table(call, &doctor.table);
    return doctor.healthy ? STATUS_OK : STATUS_ENVIRONMENT;
}

const Subcommand doctor_command = {
    .name = "doctor",
    .summary = "check the tools that loopfuzz needs",
    .example = "doctor --compiler 'clang-22 -O2'",
    .options = {OPTION_TARGET, OPTION_COMPILER, OPTION_QEMU_DIR, OPTION_QEMU_CPU, OPTION_JSON},
    .run = run_doctor,
};
