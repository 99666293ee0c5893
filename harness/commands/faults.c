// `faults`: the seeded bugs that --inject switches on.
#include "harness/cli/compilers.h"
#include "harness/cli/output.h"
#include "ir/compiler/target/target.h"

#include <string.h>

static ArchSet arches_with(TargetTrait needs) {
    ArchSet arches = 0;
    for (Arch arch = 0; arch < ARCH_COUNT; arch++)
        if (platform_of(arch)->backend && target_has(platform_of(arch)->backend, needs))
            arches |= 1U << arch;
    return arches;
}

static Status run_faults(Invocation *call) {
    static const char *const columns[] = {"name", "pass", "class", "targets", "description"};
    Table table = {0};
    for (size_t i = 0; i < COUNT_OF(columns); i++)
        VEC_PUSH(call->arena, &table.columns, columns[i]);
    for (Fault fault = 0; fault < FAULT_COUNT; fault++) {
        const FaultInfo *info = &fault_table[fault];
        const Cell row[] = {
            text_cell(info->name),
            text_cell(pass_table[info->pass].name),
            text_cell(fault_class_name(info->class)),
            {.kind = CELL_LIST, .text = arches_text(call->arena, arches_with(info->needs))},
            text_cell(info->description),
        };
        VEC_PUSH(call->arena, &table.rows, arena_copy(call->arena, row, sizeof row));
    }
    if (call->options[OPTION_JSON].given)
        return print_table(call, &table);
    // Without the heading, so that each line begins with a fault's name.
    StrBuf text = {.arena = call->arena};
    table_print_text(&text, &table);
    fputs(strchr(text.data, '\n') + 1, stdout);
    return STATUS_OK;
}

const Subcommand faults_command = {
    .name = "faults",
    .summary = "list the seeded faults of the built-in compiler",
    .example = "faults",
    .options = {OPTION_JSON},
    .run = run_faults,
};
