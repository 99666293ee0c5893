// `doctor`: whether this machine has what loopfuzz needs, shown by using it.
#include "gen/load.h"
#include "harness/cli/output.h"
#include "harness/record.h"
#include "harness/version.h"
#include "runners/process/process.h"
#include "runners/process/version.h"

#include <inttypes.h>
#include <string.h>

static const struct {
    const char *program;
    const char *needed_for;
    bool required;
} tools[] = {
    {LLVM_TOOL("clang"), "C input", true},
    {LLVM_TOOL("ld.lld"), "whole programs under an external compiler", false},
    {LLVM_TOOL("opt"), "--compiler opt", false},
    {LLVM_TOOL("llc"), "--compiler llc", false},
    {"gcc", "--compiler gcc", false},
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
static const char *run_probe(Invocation *call, const Platform *platform, const CostQuestion *cost) {
    OracleOptions options = {.platforms = {&platform, 1, 1}};
    ArchSet arch = platform_bit(platform);
    JudgeRequest request = {program_from_text(call->arena, "a small loop", probe, LANGUAGE_IR, NULL,
                                              arch, &call->error),
                            toolchain_open(call->arena,
                                           platform->backend ? "builtin" : LLVM_TOOL("llc"), arch,
                                           &call->error),
                            .cost = cost};
    Verdict *verdict = NEW(call->arena, Verdict);
    bool judged = request.program && request.toolchain &&
                  oracle_judge_once(&options, call->arena, request, verdict, &call->error);
    const CostComparison *costs = judged ? verdict->platforms.items[0].costs : NULL;
    if (costs)
        return arena_printf(call->arena,
                            "it counts %" PRIu64 " instructions in %zu runs of a small loop",
                            costs->subject.total.counts.instructions, verdict->inputs);
    if (judged && verdict->kind == VERDICT_OK)
        return arena_printf(call->arena, "%zu runs of a small loop agree with the interpreter",
                            verdict->executions);
    if (judged)
        error_set(&call->error, ERROR_ENVIRONMENT, "%s",
                  verdict->findings.count ? verdict->findings.items[0].summary
                                          : verdict->skip.detail);
    return NULL;
}

static void check_target(Doctor *doctor, const Platform *platform) {
    Invocation *call = doctor->call;
    const char *version = qemu_version(call->arena, platform, &call->error);
    add_row(doctor, arena_printf(call->arena, "qemu-%s", platform->name), version, true,
            "running code");
    if (!version)
        return;
    add_row(doctor, arena_printf(call->arena, "run on %s", platform->name),
            run_probe(call, platform, NULL), true, "running code");
    add_row(doctor, arena_printf(call->arena, "plugin on %s", platform->name),
            run_probe(call, platform, &(CostQuestion){0}), false, "cost and --oracle cost");
}

static void check_compiler(Doctor *doctor, const char *text) {
    Invocation *call = doctor->call;
    const Toolchain *compiler =
        toolchain_open_checked(call->arena, text, (ArchSet)call->options[OPTION_TARGET].number,
                               oracle_options(call).platforms.items[0]->emulator, &call->error);
    const char *version = !compiler           ? NULL
                          : compiler->version ? compiler->version
                                              : loopfuzz_version();
    add_row(doctor, text, version, true, "--compiler");
}

static Status run_doctor(Invocation *call) {
    Doctor doctor = {.call = call, .healthy = true};
    WORDS_ADD(call->arena, &doctor.table.columns, "check", "status", "detail");
    add_row(&doctor, "loopfuzz", loopfuzz_version(), true, NULL);
    PlatformVec platforms = oracle_options(call).platforms;
    FOR_EACH_PLATFORM (platform, &platforms)
        check_target(&doctor, platform);
    for (size_t i = 0; i < COUNT_OF(tools); i++)
        add_row(&doctor, tools[i].program,
                tool_version(call->arena, tools[i].program, &call->error), tools[i].required,
                tools[i].needed_for);
    FOR_EACH_PLATFORM (platform, &platforms) {
        const char *gcc = arena_printf(call->arena, "%s-gcc", platform->triple);
        if (!platform_is_host(platform))
            add_row(&doctor, gcc, tool_version(call->arena, gcc, &call->error), false,
                    arena_printf(call->arena, "--compiler gcc on %s", platform->name));
    }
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
