// `cost`: what one file's code executes under a compiler and under its baselines.
#include "harness/cli/compilers.h"
#include "harness/cli/output.h"
#include "harness/cli/program.h"
#include "results/report/escape.h"
#include "runners/process/process.h"

#include <math.h>

typedef struct Costing {
    Invocation *call;
    JudgeRequest request;
    CostQuestion question;
    VEC(Verdict) verdicts; // each platform has its own
} Costing;

static bool judge(Costing *costing) {
    Invocation *call = costing->call;
    CompilerArgVec compilers = {0};
    if (call->options[OPTION_COMPILER].texts.count > 1)
        return error_set(&call->error, ERROR_INPUT,
                         "cost takes one --compiler; name the other with --against");
    if (!open_compilers(call, &compilers) || !open_base(call, &compilers))
        return false;
    const Toolchain *compiler = compilers.items[0].toolchain;
    costing->question.against = base_of(&compilers) ? base_of(&compilers)->toolchain : NULL;
    costing->request = (JudgeRequest){given_program(call, compiler, given_arches(call)), compiler,
                                      .cost = &costing->question};
    OracleOptions all = oracle_options(call);
    FOR_EACH_PLATFORM (platform, &all.platforms) {
        OracleOptions options = oracle_options_on(call->arena, &all, platform_bit(platform));
        Verdict verdict;
        if (!costing->request.program ||
            !oracle_judge_once(&options, call->arena, costing->request, &verdict, &call->error))
            return false;
        if (verdict.kind == VERDICT_UNSUPPORTED)
            return error_set(&call->error, ERROR_UNSUPPORTED, "%s", verdict.skip.detail);
        VEC_PUSH(call->arena, &costing->verdicts, verdict);
    }
    return true;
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
        if (!build->why_missing)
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

static json_t *target_to_json(Arena *arena, const Verdict *verdict) {
    const CostComparison *all = verdict->platforms.items->costs;
    const BuildCost *baseline = all ? all->baseline : NULL;
    const Finding *finding = verdict->findings.count ? verdict->findings.items : NULL;
    json_t *row = json_pack("{ssss}", "target", verdict->platforms.items->platform->name, "verdict",
                            verdict_name(verdict->kind, verdict->findings.items));
    json_object_set_new(row, "pass",
                        json_of_text(finding && *finding->pass ? finding->pass : NULL));
    json_object_set_new(row, "detail",
                        json_of_text(finding ? finding->summary : verdict->skip.detail));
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
                    all->baselines.items[i].why_missing);
    const Table tables[] = {builds_table(arena, all), loops_table(arena, all)};
    for (size_t i = 0; i < COUNT_OF(tables) && tables[i].rows.count; i++) {
        putchar('\n');
        print_table(call, &tables[i]);
    }
}

static void print_target(Invocation *call, const JudgeRequest *request, const Verdict *verdict) {
    Arena *arena = call->arena;
    printf("%s on %s: %s\n", escape_line(arena, request->program->name),
           verdict->platforms.items->platform->name,
           verdict_name(verdict->kind, verdict->findings.items));
    print_field(arena, "compiler", request->toolchain->text);
    print_field(arena, "baseline", request->cost->against ? request->cost->against->text : NULL);
    print_field(arena, "inputs", arena_printf(arena, "%zu", verdict->inputs));
    if (verdict->kind == VERDICT_FINDING) {
        print_field(arena, "pass", verdict->findings.items[0].pass);
        print_field(arena, "difference", verdict->findings.items[0].summary);
    } else {
        print_field(arena, "reason", verdict->skip.detail);
    }
    if (verdict->platforms.items->costs)
        print_comparison(call, verdict->platforms.items->costs);
}

static Status report(const Costing *costing) {
    Invocation *call = costing->call;
    json_t *rows = call->options[OPTION_JSON].given ? json_array() : NULL;
    bool found = false, inconclusive = false;
    const char *gap = "";
    for (size_t i = 0; i < costing->verdicts.count; i++) {
        const Verdict *verdict = &costing->verdicts.items[i];
        found |= verdict->kind == VERDICT_FINDING;
        inconclusive |= verdict->kind == VERDICT_INCONCLUSIVE;
        if (rows) {
            json_array_append_new(rows, target_to_json(call->arena, verdict));
            continue;
        }
        fputs(gap, stdout);
        print_target(call, &costing->request, verdict);
        gap = "\n";
    }
    if (rows)
        print_json(rows);
    return found ? STATUS_FINDING : inconclusive ? STATUS_INCONCLUSIVE : STATUS_OK;
}

static Status run_cost(Invocation *call) {
    Costing costing = {.call = call};
    return judge(&costing) ? report(&costing) : command_failed(call);
}

static void explain_baseline(StrBuf *out) {
    strbuf_puts(out, "\nWithout --against, the baselines are the compiler itself with one "
                     "code-motion pass off.\nThe counts are exact, but they are not time.\n");
    explain_programs(out);
}

const Subcommand cost_command = {
    .name = "cost",
    .operands = "FILE...",
    .least_operands = 1,
    .most_operands = ANY_NUMBER,
    .summary = "count what a program's code executes, against a baseline",
    .example = "cost kernel.c --compiler 'clang-22 -O2'",
    .options = {OPTION_AGAINST, OPTION_JSON, PROGRAM_OPTIONS, ORACLE_OPTIONS},
    .more_help = explain_baseline,
    .run = run_cost,
};
