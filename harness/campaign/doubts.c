// The counts are counters like any other, so they add up over resumptions.
#include "harness/campaign/doubts.h"

#include "harness/attribution.h"
#include "results/escape.h"
#include "support/file.h"

#include <inttypes.h>
#include <string.h>

static const char *last_level(const Tool *tool) {
    for (size_t i = tool->flags.count; i-- > 0;)
        if (has_prefix(tool->flags.items[i], "-O"))
            return tool->flags.items[i];
    return NULL;
}

static bool runs_default_pipeline(const Tool *opt) {
    for (size_t i = 0; i < opt->flags.count; i++)
        if (strstr(opt->flags.items[i], "default<O") && !strstr(opt->flags.items[i], "<O0"))
            return true;
    return false;
}

// A list of passes is no level: it may well leave every program as it is.
static bool asks_for_level(const Compiler *compiler) {
    for (ToolRole role = 0; role < TOOL_ROLE_COUNT; role++) {
        const char *level = last_level(&compiler->tools[role]);
        bool by_default = role == TOOL_LLC && compiler->tools[role].name;
        if (level ? level[strspn(level, "-O=")] != '0' : by_default)
            return true;
    }
    return runs_default_pipeline(&compiler->tools[TOOL_OPT]);
}

// Compilers that share a label must not make up for each other.
static const char *name_of(const Plan *plan, const Contender *contender) {
    for (size_t i = 0; i < plan->contenders.count; i++) {
        const Contender *other = &plan->contenders.items[i];
        if (other != contender && other->is_base == contender->is_base &&
            strcmp(other->label, contender->label) == 0)
            return contender->compiler->text;
    }
    return contender->label;
}

static const char *counter_name(Arena *arena, const Contender *contender, Arch target,
                                const char *what) {
    return arena_printf(arena, "%s%s %s", contender->is_base ? "base " : "", arch_name(target),
                        what);
}

static void count_some(Tally *tally, const Plan *plan, const Contender *contender, Arch target,
                       const char *what, int64_t count) {
    tally_count(tally,
                (Counter){SECTION_TARGET, counter_name(tally->arena, contender, target, what),
                          name_of(plan, contender), count});
}

void count_targets(Tally *tally, const Plan *plan, const Contender *contender,
                   const Compiler *compiler, const Verdict *verdict) {
    FOR_EACH_ARCH (arch, verdict->tried) {
        const TargetVerdict *on = &verdict->on[arch];
        if (on->kind == VERDICT_OK || on->kind == VERDICT_FINDING)
            count_some(tally, plan, contender, arch, "judged", 1);
        else if (on->kind == VERDICT_UNSUPPORTED || !on->program_at_fault)
            count_some(tally, plan, contender, arch, "no-verdict", 1);
        if (on->kind == VERDICT_OK && asks_for_level(compiler))
            count_some(tally, plan, contender, arch, on->unoptimized ? "unoptimized" : "optimized",
                       1);
    }
}

static int64_t old_valid_discards(const CounterVec *counters, const char *section,
                                  const char *label) {
    // As such a release stored them.
    static const char *const invalid[] = {
        "no input",      "out of fuel",        "undefined behaviour",
        "indeterminate", "the original traps", "out of time"};
    int64_t count = counters_sum(counters, section, NULL, label);
    for (size_t i = 0; i < COUNT_OF(invalid); i++)
        count -= counters_sum(counters, section, invalid[i], label);
    return count;
}

void count_targets_of_old_campaign(Tally *tally, const Plan *plan, const CounterVec *counters) {
    if (counters_sum(counters, SECTION_TARGET, NULL, NULL))
        return;
    for (size_t i = 0; i < plan->contenders.count; i++) {
        const Contender *one = &plan->contenders.items[i];
        const char *label = one->is_base ? plan->contenders.items[0].label : one->label;
        int64_t judged = counters_sum(counters, one->is_base ? SECTION_COMPARED : SECTION_JUDGED,
                                      "programs", label);
        int64_t lost = old_valid_discards(
            counters, one->is_base ? SECTION_BASE_DISCARD : SECTION_DISCARD, label);
        FOR_EACH_ARCH (arch, judged || lost ? plan->oracle.targets : 0) {
            count_some(tally, plan, one, arch, "judged", judged);
            count_some(tally, plan, one, arch, "no-verdict", lost);
        }
    }
}

static int64_t read_one(Arena *arena, const CounterVec *counters, const Plan *plan,
                        const Contender *contender, Arch target, const char *what) {
    return counters_sum(counters, SECTION_TARGET, counter_name(arena, contender, target, what),
                        name_of(plan, contender));
}

TargetCountsVec target_counts(Arena *arena, const Plan *plan, const CounterVec *counters) {
    // These got no verdict from any compiler, and nothing says that they are invalid.
    int64_t lost = counters_sum(counters, SECTION_DISCARD, REASON_OWN_FAILURE, NULL) +
                   counters_sum(counters, SECTION_UNFINISHED, "overdue", NULL);
    TargetCountsVec rows = {0};
    for (size_t i = 0; plan->compiles && i < plan->contenders.count; i++) {
        const Contender *one = &plan->contenders.items[i];
        FOR_EACH_ARCH (arch, plan->oracle.targets) {
            TargetCounts row = {
                .compiler = name_of(plan, one),
                .is_base = one->is_base,
                .target = arch,
                .judged = read_one(arena, counters, plan, one, arch, "judged"),
                .no_verdict = lost + read_one(arena, counters, plan, one, arch, "no-verdict"),
                .optimized = read_one(arena, counters, plan, one, arch, "optimized"),
                .unoptimized = read_one(arena, counters, plan, one, arch, "unoptimized"),
            };
            VEC_PUSH(arena, &rows, row);
        }
    }
    return rows;
}

json_t *target_counts_to_json(const TargetCountsVec *rows) {
    json_t *list = json_array();
    for (size_t i = 0; i < rows->count; i++) {
        const TargetCounts *row = &rows->items[i];
        json_array_append_new(
            list, json_pack("{so sb ss sI sI}", "compiler", json_of_text(row->compiler), "base",
                            row->is_base, "target", arch_name(row->target), "judged",
                            (json_int_t)row->judged, "no_verdict", (json_int_t)row->no_verdict));
    }
    return list;
}

// NULL if there is none.
static const char *doubt_about(Arena *arena, const TargetCounts *row) {
    int64_t valid = row->judged + row->no_verdict;
    if (100 * row->no_verdict > TOLERATED_PERCENT * valid)
        return arena_printf(arena,
                            "no verdict on %" PRId64 " of %" PRId64 " valid programs, over %d%%",
                            row->no_verdict, valid, TOLERATED_PERCENT);
    if (!row->judged)
        return "no program was judged";
    if (row->unoptimized && !row->optimized)
        return "the optimized code always equals the baseline's; do the flags reach the compiler?";
    return NULL;
}

StringVec find_doubts(Arena *arena, const Totals *totals, const CounterVec *counters,
                      const TargetCountsVec *rows) {
    StringVec doubts = {0};
    if (!totals->programs) {
        VEC_PUSH(arena, &doubts, "no program was judged");
        return doubts;
    }
    for (size_t i = 0; i < rows->count; i++) {
        const TargetCounts *row = &rows->items[i];
        const char *doubt = doubt_about(arena, row);
        if (doubt)
            VEC_PUSH(arena, &doubts,
                     arena_printf(arena, "%s%s on %s: %s", row->is_base ? "the base " : "",
                                  row->compiler, arch_name(row->target), doubt));
    }
    int64_t undecided =
        counters_sum(counters, SECTION_ATTRIBUTION, attribution_name(ATTRIBUTION_UNDECIDED), NULL);
    if (undecided)
        VEC_PUSH(arena, &doubts,
                 arena_printf(arena, "the base gives no verdict on %" PRId64 " of the failures",
                              undecided));
    return doubts;
}
