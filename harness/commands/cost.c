// `cost`: what one file's code executes under a compiler and under its baselines.
#include "harness/cli/output.h"
#include "harness/contenders.h"
#include "results/escape.h"
#include "runners/process.h"

#include <math.h>

typedef struct Costing {
    Invocation *call;
    OracleOptions oracle;
    CostQuestion question;
    Trial trials[ARCH_COUNT]; // each target has its own verdict
} Costing;

static bool open_compilers(Costing *costing, const Compiler **compiler) {
    Invocation *call = costing->call;
    ContenderVec contenders = {0};
    if (!open_contenders(call, &contenders))
        return false;
    if (contenders.count > 1)
        return error_set(&call->error, ERROR_INPUT,
                         "cost takes one --compiler; name the other with --against");
    *compiler = contenders.items[0].compiler;
    const char *against = call->options[OPTION_AGAINST].text;
    if (against)
        costing->question.against =
            compiler_open(call->arena, against, costing->oracle.targets, &call->error);
    return !against || costing->question.against;
}

static bool judge(Costing *costing, const Program *program, const Compiler *compiler) {
    Invocation *call = costing->call;
    FOR_EACH_ARCH (arch, costing->oracle.targets) {
        OracleOptions options = costing->oracle;
        options.targets = 1U << arch;
        options.executor.counting = true;
        Trial *trial = &costing->trials[arch];
        *trial = (Trial){
            .program = program, .compiler = compiler, .isolated = true, .cost = &costing->question};
        Oracle *oracle = oracle_start(&options, &call->error);
        bool judged = oracle && oracle_judge(oracle, call->arena, trial, 1, &call->error);
        oracle_stop(oracle);
        if (!judged)
            return false;
        if (trial->verdict.kind == VERDICT_UNSUPPORTED)
            return error_set(&call->error, ERROR_UNSUPPORTED, "%s", trial->verdict.detail);
    }
    return true;
}

static const char *verdict_name(const Verdict *verdict) {
    return verdict->kind == VERDICT_FINDING ? finding_kind_name(verdict->findings.items[0].kind)
           : verdict->kind == VERDICT_OK    ? "ok"
                                            : "inconclusive";
}

static Cell count_cell(uint64_t count) {
    return number_cell((int64_t)count);
}

static void add_row(Arena *arena, Table *table, const Cell *cells) {
    VEC_PUSH(arena, &table->rows, arena_copy(arena, cells, table->columns.count * sizeof *cells));
}

static double ratio(const BuildCost *subject, const BuildCost *baseline) {
    return (double)subject->total.counts.instructions / (double)baseline->total.counts.instructions;
}

static const char *build_name(Arena *arena, const CostComparison *all, const BuildCost *build) {
    return build == &all->subject ? "compiler"
           : build->pass          ? arena_printf(arena, "without %s", build->pass)
                                  : "baseline";
}

// The ratio is the compiler's instructions to the row's.
static Table builds_table(Arena *arena, const CostComparison *all) {
    Table table = {0};
    WORDS_ADD(arena, &table.columns, "build", "instructions", "stack_loads", "stack_stores",
              "constant_loads", "ratio");
    for (size_t i = 0; i <= all->baselines.count; i++) {
        const BuildCost *build = i ? &all->baselines.items[i - 1] : &all->subject;
        const Counts *counts = &build->total.counts;
        if (!build->obstacle)
            add_row(arena, &table,
                    (Cell[]){text_cell(build_name(arena, all, build)),
                             count_cell(counts->instructions), count_cell(counts->stack_loads),
                             count_cell(counts->stack_stores), count_cell(counts->constant_loads),
                             real_cell(round(ratio(&all->subject, build) * 1000) / 1000)});
    }
    return table;
}

static Table loops_table(Arena *arena, const CostComparison *all) {
    Table table = {0};
    WORDS_ADD(arena, &table.columns, "build", "loop", "depth", "entries", "trips", "instructions",
              "stack_loads", "stack_stores", "constant_loads");
    const BuildCost *builds[] = {&all->subject, all->baseline};
    for (size_t b = 0; b < COUNT_OF(builds) && builds[b]; b++) {
        for (size_t i = 0; i < builds[b]->total.loops.count; i++) {
            const LoopCost *loop = &builds[b]->total.loops.items[i];
            const Counts *counts = &loop->counts;
            add_row(arena, &table,
                    (Cell[]){
                        text_cell(build_name(arena, all, builds[b])),
                        text_cell(arena_printf(arena, "%s+0x%x", loop->function, loop->offset)),
                        count_cell(loop->depth), count_cell(loop->entries), count_cell(loop->trips),
                        count_cell(counts->instructions), count_cell(counts->stack_loads),
                        count_cell(counts->stack_stores), count_cell(counts->constant_loads)});
        }
    }
    return table;
}

static const char *unswitchable_text(Arena *arena, const CostComparison *all) {
    StrBuf text = {.arena = arena};
    for (size_t i = 0; i < all->unswitchable.count; i++)
        strbuf_printf(&text, "%s%s", i ? "," : "", all->unswitchable.items[i]);
    return strbuf_text(&text);
}

// Null for a build that is not there.
static void add_counts(Arena *arena, json_t *row, const char *prefix, const BuildCost *build) {
    Counts counts = build ? build->total.counts : (Counts){0};
    const struct {
        const char *key;
        uint64_t value;
    } fields[] = {{"instructions", counts.instructions},
                  {"stack_accesses", stack_accesses(&counts)},
                  {"constant_loads", counts.constant_loads}};
    for (size_t i = 0; i < COUNT_OF(fields); i++)
        json_object_set_new(row, arena_printf(arena, "%s%s", prefix, fields[i].key),
                            build ? json_integer((json_int_t)fields[i].value) : json_null());
}

static json_t *target_to_json(Arena *arena, Arch arch, const Verdict *verdict) {
    const CostComparison *all = verdict->costs[arch];
    const BuildCost *baseline = all ? all->baseline : NULL;
    const Finding *finding = verdict->findings.count ? verdict->findings.items : NULL;
    json_t *row = json_pack("{ssss}", "target", arch_name(arch), "verdict", verdict_name(verdict));
    json_object_set_new(row, "pass",
                        json_of_text(finding && *finding->pass ? finding->pass : NULL));
    json_object_set_new(row, "detail", json_of_text(finding ? finding->summary : verdict->detail));
    add_counts(arena, row, "", all ? &all->subject : NULL);
    add_counts(arena, row, "baseline_", baseline);
    json_object_set_new(row, "baseline", json_of_text(baseline ? baseline->compiler : NULL));
    json_object_set_new(row, "ratio",
                        baseline ? json_real(ratio(&all->subject, baseline)) : json_null());
    if (!all)
        return row;
    Table builds = builds_table(arena, all), loops = loops_table(arena, all);
    json_object_set_new(row, "no_switch", json_of_list(unswitchable_text(arena, all)));
    json_object_set_new(row, "builds", table_to_json(&builds));
    json_object_set_new(row, "loops", table_to_json(&loops));
    return row;
}

static void print_comparison(Invocation *call, const CostComparison *all) {
    Arena *arena = call->arena;
    if (!call->options[OPTION_AGAINST].given)
        print_field(arena, "no switch", unswitchable_text(arena, all));
    for (size_t i = 0; i < all->baselines.count; i++)
        print_field(arena, build_name(arena, all, &all->baselines.items[i]),
                    all->baselines.items[i].obstacle);
    const Table tables[] = {builds_table(arena, all), loops_table(arena, all)};
    for (size_t i = 0; i < COUNT_OF(tables) && tables[i].rows.count; i++) {
        putchar('\n');
        print_table(call, &tables[i]);
    }
}

static void print_target(Invocation *call, Arch arch, const Trial *trial) {
    Arena *arena = call->arena;
    const Verdict *verdict = &trial->verdict;
    printf("%s on %s: %s\n", escape_line(arena, trial->program->name), arch_name(arch),
           verdict_name(verdict));
    print_field(arena, "compiler", trial->compiler->text);
    print_field(arena, "baseline", trial->cost->against ? trial->cost->against->text : NULL);
    print_field(arena, "inputs", arena_printf(arena, "%zu", verdict->inputs));
    if (verdict->kind == VERDICT_FINDING) {
        print_field(arena, "pass", verdict->findings.items[0].pass);
        print_field(arena, "difference", verdict->findings.items[0].summary);
    } else {
        print_field(arena, "reason", verdict->detail);
    }
    if (verdict->costs[arch])
        print_comparison(call, verdict->costs[arch]);
}

static Status report(const Costing *costing) {
    Invocation *call = costing->call;
    json_t *rows = call->options[OPTION_JSON].given ? json_array() : NULL;
    bool found = false, inconclusive = false;
    const char *gap = "";
    FOR_EACH_ARCH (arch, costing->oracle.targets) {
        const Trial *trial = &costing->trials[arch];
        found |= trial->verdict.kind == VERDICT_FINDING;
        inconclusive |= trial->verdict.kind == VERDICT_INCONCLUSIVE;
        if (rows) {
            json_array_append_new(rows, target_to_json(call->arena, arch, &trial->verdict));
            continue;
        }
        fputs(gap, stdout);
        print_target(call, arch, trial);
        gap = "\n";
    }
    if (rows)
        print_json(rows);
    return found ? STATUS_FINDING : inconclusive ? STATUS_INCONCLUSIVE : STATUS_OK;
}

static Status run_cost(Invocation *call) {
    Costing costing = {.call = call, .oracle = oracle_options(call)};
    const Compiler *compiler = NULL;
    if (!open_compilers(&costing, &compiler))
        return command_failed(call);
    const Program *program = program_load(call->arena, call->operands.items[0], compiler,
                                          costing.oracle.targets, &call->error);
    return program && judge(&costing, program, compiler) ? report(&costing) : command_failed(call);
}

static void explain_baseline(StrBuf *out) {
    strbuf_puts(out, "\nWithout --against, the baselines are the compiler itself with one "
                     "code-motion pass off.\nThe counts are exact, but they are not time.\n");
}

const Subcommand cost_command = {
    .name = "cost",
    .operands = "FILE",
    .least_operands = 1,
    .most_operands = 1,
    .summary = "count what a file's code executes, against a baseline",
    .example = "cost kernel.c --compiler 'clang-22 -O2'",
    .options = {OPTION_AGAINST, OPTION_JSON, ORACLE_OPTIONS},
    .more_help = explain_baseline,
    .run = run_cost,
};
