// A program counts as judged if any compiler gave it a verdict, and as discarded otherwise.
// Witnesses and reasons are counted for each compiler.
#include "harness/campaign/batch.h"

#include "harness/campaign/discards.h"
#include "harness/campaign/doubts.h"
#include "harness/record.h"

#include <string.h>
#include <xxhash.h>

typedef struct Entry {
    int64_t number;
    const char *origin;
    const Program *program;
    int64_t instructions;
    bool judged;
} Entry;

typedef struct Batch {
    const Plan *plan;
    Oracle *oracle;
    bool isolated;
    Tally *tally;
    VEC(Entry) entries;
    int64_t rule_counts[ARCH_COUNT][RULE_COUNT];
} Batch;

// "unsupported: vector type" from "f.ll: @f: unsupported: vector type <4 x i32>".
static const char *reason_of(Arena *arena, const Error *error) {
    const char *start = strstr(error->message, "unsupported: ");
    if (!start)
        return "refused on import";
    size_t length = strcspn(start, "<@%'\"(0123456789\n");
    while (start[length - 1] == ' ')
        length--;
    return arena_strndup(arena, start, length);
}

static int64_t instruction_count(const Program *program) {
    FOR_EACH_ARCH (arch, ALL_ARCHES)
        if (program->cases[arch])
            return (int64_t)module_instruction_count(program->cases[arch]->module);
    return 0;
}

static bool add_program(Batch *batch, int64_t number, Error *error) {
    Tally *tally = batch->tally;
    Draft draft;
    const Program *program = NULL;
    bool drafted = source_draft(&batch->plan->source, tally->arena, number, &draft, error);
    if (drafted) {
        tally->totals.digest += XXH3_64bits(draft.text.data, draft.text.length);
        program = draft_program(tally->arena, &draft, batch->plan->oracle.targets, error);
    }
    if (program) {
        Entry entry = {.number = number,
                       .origin = draft.name,
                       .program = program,
                       .instructions = instruction_count(program)};
        VEC_PUSH(tally->arena, &batch->entries, entry);
    } else if (error->kind != ERROR_ENVIRONMENT) {
        tally->totals.discarded++;
        const char *reason = drafted ? reason_of(tally->arena, error) : "no input";
        count_discard(tally, (Discard){.reason = reason,
                                       .compiler = "",
                                       .program = number,
                                       .origin = plan_origin(batch->plan, tally->arena, number),
                                       .message = error->message});
    }
    return program || error->kind != ERROR_ENVIRONMENT;
}

static void count_remarks(Tally *tally, const char *section, const char *label,
                          const Verdict *verdict) {
    FOR_EACH_ARCH (arch, ALL_ARCHES)
        for (size_t i = 0; i < verdict->remark_counts[arch].count; i++) {
            const RemarkCount *remark = &verdict->remark_counts[arch].items[i];
            const char *name = arena_printf(tally->arena, "%s.%s", remark->pass, remark->name);
            tally_count(tally, (Counter){section, name, label, (int64_t)remark->count});
        }
}

// Without its reason and message.
static Discard discard_of(const Batch *batch, const Entry *entry, const char *label, bool by_base) {
    return (Discard){.compiler = label,
                     .by_base = by_base,
                     .program = entry->number,
                     .origin = plan_origin(batch->plan, batch->tally->arena, entry->number)};
}

static void count_verdict(Batch *batch, Entry *entry, const Contender *contender,
                          const Trial *trial) {
    Tally *tally = batch->tally;
    const char *label = contender->label;
    const Verdict *verdict = &trial->verdict;
    tally->totals.executions += (int64_t)verdict->executions;
    count_targets(tally, batch->plan, contender, trial->compiler, verdict);
    count_discard_in(tally, discard_of(batch, entry, label, false), verdict);
    if (!verdict_is_reached(verdict))
        return;
    entry->judged = true;
    tally_count(tally, (Counter){SECTION_JUDGED, "programs", label, 1});
    tally_count(tally, (Counter){SECTION_JUDGED, "instructions", label, entry->instructions});
    for (Witness witness = 0; witness < WITNESS_COUNT; witness++)
        if (verdict->witnesses >> witness & 1)
            tally_count(tally, (Counter){SECTION_WITNESS, witness_name(witness), label, 1});
    FOR_EACH_ARCH (arch, ALL_ARCHES)
        for (Rule rule = 0; rule < RULE_COUNT; rule++)
            batch->rule_counts[arch][rule] += verdict->rule_counts[arch][rule];
    count_remarks(tally, SECTION_REMARK, label, verdict);
}

static void count_comparison(Batch *batch, const Entry *entry, const char *label,
                             const Verdict *tested, const Trial *base_trial) {
    Tally *tally = batch->tally;
    const Verdict *base = &base_trial->verdict;
    tally->totals.executions += (int64_t)base->executions;
    count_targets(tally, batch->plan, base_of(&batch->plan->contenders), base_trial->compiler,
                  base);
    count_discard_in(tally, discard_of(batch, entry, label, true), base);
    if (!verdict_is_reached(tested))
        return;
    bool compared = verdict_is_reached(base);
    tally_count(tally, (Counter){SECTION_COMPARED, "programs", label, compared});
    tally_count(tally, (Counter){SECTION_COMPARED, "different", label,
                                 compared && tested->code_hash != base->code_hash});
    if (compared)
        count_remarks(tally, SECTION_BASE_REMARK, label, base);
}

static void add_hit(Tally *tally, const Entry *entry, const Contender *contender, Hit hit) {
    hit.example.program = entry->number;
    hit.example.origin = entry->origin;
    VEC_PUSH(tally->arena, &tally->hits, hit);
    if (hit.example.attribution)
        tally_count(tally,
                    (Counter){SECTION_ATTRIBUTION, hit.example.attribution, contender->label, 1});
}

// `base_trial` is NULL without a base.
static void count_trial(Batch *batch, Entry *entry, const Contender *contender, const Trial *trial,
                        const Trial *base_trial) {
    Tally *tally = batch->tally;
    const Verdict *base = base_trial ? &base_trial->verdict : NULL;
    count_verdict(batch, entry, contender, trial);
    if (base)
        count_comparison(batch, entry, contender->label, &trial->verdict, base_trial);
    AttributedVec found = attribute_findings(tally->arena, &trial->verdict, base);
    for (size_t i = 0; i < found.count; i++) {
        Hit hit = hit_of_attributed(tally->arena, found.items[i], contender,
                                    base_of(&batch->plan->contenders), base_trial);
        add_hit(tally, entry, contender, hit);
    }
}

// The base is part of the question, so every finding against it is introduced.
static void count_cost_trial(Batch *batch, Entry *entry, size_t index, const Trial *trial) {
    const Plan *plan = batch->plan;
    Tally *tally = batch->tally;
    const Contender *contender = &plan->contenders.items[index], *base = base_of(&plan->contenders);
    const char *label = contender->label;
    const Verdict *verdict = &trial->verdict;
    count_verdict(batch, entry, contender, trial);
    if (base)
        count_targets(tally, plan, base, trial->cost->against, verdict);
    if (!verdict_is_reached(verdict))
        return;
    bool different = false, several = !base && plan->contenders.count > 1;
    FOR_EACH_ARCH (arch, ALL_ARCHES) {
        const CostComparison *costs = verdict->costs[arch];
        if (!costs || !costs->baseline)
            continue;
        different |= costs->subject.code_hash != costs->baseline->code_hash;
        const char *scope =
            several ? arena_printf(tally->arena, "%s %s", label, arch_name(arch)) : arch_name(arch);
        costs_count(tally, &plan->costs[index][arch], scope, entry->origin, costs);
    }
    if (base) {
        tally_count(tally, (Counter){SECTION_COMPARED, "programs", label, 1});
        tally_count(tally, (Counter){SECTION_COMPARED, "different", label, different});
    }
    for (size_t i = 0; i < verdict->findings.count; i++) {
        Attributed found = {&verdict->findings.items[i],
                            base ? ATTRIBUTION_INTRODUCED : ATTRIBUTION_NONE};
        add_hit(tally, entry, contender,
                hit_of_attributed(tally->arena, found, contender, base,
                                  &(Trial){.compiler = trial->cost->against}));
    }
}

// NULL if the campaign is about correctness.
static const CostQuestion *cost_question(const Plan *plan, Arena *arena, int64_t number) {
    if (!plan->costs)
        return NULL;
    CostQuestion *question = NEW(arena, CostQuestion);
    if (base_of(&plan->contenders))
        question->against = plan_compiler(plan, arena, plan->contenders.count - 1, number);
    return question;
}

// A trial for each entry, or NULL.
static Trial *try_contender(Batch *batch, size_t contender, Error *error) {
    const Plan *plan = batch->plan;
    Arena *arena = batch->tally->arena;
    const Entry *entries = batch->entries.items;
    bool external = plan->contenders.items[contender].compiler->family != COMPILER_BUILTIN;
    Trial *trials = NEW_ARRAY(arena, Trial, batch->entries.count);
    for (size_t i = 0; i < batch->entries.count; i++) {
        // The oracle saves work among trials that share the very same Compiler.
        bool shares = external && i > 0 &&
                      entries[i].number / BLOCK_SIZE == entries[i - 1].number / BLOCK_SIZE;
        trials[i] =
            (Trial){.program = entries[i].program,
                    .compiler = shares ? trials[i - 1].compiler
                                       : plan_compiler(plan, arena, contender, entries[i].number),
                    .isolated = batch->isolated,
                    .cost = cost_question(plan, arena, entries[i].number),
                    .hash_code = base_of(&plan->contenders)};
    }
    return oracle_judge(batch->oracle, arena, trials, batch->entries.count, error) ? trials : NULL;
}

static bool has_attribution(Arena *arena, const Trial *tested, const Trial *base,
                            Attribution wanted) {
    AttributedVec found = attribute_findings(arena, &tested->verdict, &base->verdict);
    for (size_t i = 0; i < found.count; i++)
        if (found.items[i].attribution == wanted)
            return true;
    return false;
}

static bool has_hang(const Verdict *verdict) {
    for (size_t i = 0; i < verdict->findings.count; i++)
        if (verdict->findings.items[i].kind == FINDING_COMPILER_HANG)
            return true;
    return false;
}

// The oracle counts a failure as a hit of an earlier one that looks like it. That must not file a
// new bug under an old one, nor excuse a failure by a base that is merely slow on the program.
static bool separate_old_from_new(Batch *batch, Trial *tested, Trial *base, Error *error) {
    Arena *arena = batch->tally->arena;
    size_t count = batch->entries.count;
    bool any_old = false;
    for (size_t i = 0; count > 1 && i < count; i++) {
        if (tested[i].verdict.findings.count && has_hang(&base[i].verdict) &&
            !oracle_judge(batch->oracle, arena, &base[i], 1, error))
            return false;
        any_old |= has_attribution(arena, &tested[i], &base[i], ATTRIBUTION_PREEXISTING) ||
                   has_attribution(arena, &tested[i], &base[i], ATTRIBUTION_UNDECIDED);
    }
    VEC(Trial) again = {0};
    VEC(size_t) places = {0};
    for (size_t i = 0; any_old && i < count; i++)
        if (has_attribution(arena, &tested[i], &base[i], ATTRIBUTION_INTRODUCED)) {
            VEC_PUSH(arena, &again, tested[i]);
            VEC_PUSH(arena, &places, i);
        }
    if (again.count && !oracle_judge(batch->oracle, arena, again.items, again.count, error))
        return false;
    for (size_t i = 0; i < again.count; i++)
        tested[places.items[i]] = again.items[i];
    return true;
}

static bool try_contenders(Batch *batch, Error *error) {
    const ContenderVec *contenders = &batch->plan->contenders;
    size_t tested_count = contenders->count - (base_of(contenders) != NULL);
    Trial *base_trials = NULL;
    if (base_of(contenders) && !batch->plan->costs &&
        !(base_trials = try_contender(batch, tested_count, error)))
        return false;
    for (size_t c = 0; c < tested_count; c++) {
        Trial *trials = try_contender(batch, c, error);
        if (!trials || (base_trials && !separate_old_from_new(batch, trials, base_trials, error)))
            return false;
        for (size_t i = 0; i < batch->entries.count; i++)
            if (batch->plan->costs)
                count_cost_trial(batch, &batch->entries.items[i], c, &trials[i]);
            else
                count_trial(batch, &batch->entries.items[i], &contenders->items[c], &trials[i],
                            base_trials ? &base_trials[i] : NULL);
    }
    return true;
}

static bool tests_builtin(const Plan *plan) {
    const Contender *base = base_of(&plan->contenders);
    return plan_builtin_count(plan) > (base && base->compiler->family == COMPILER_BUILTIN);
}

// Zeros are kept, so that a rule that nothing exercises shows in the database.
static void count_rules(const Batch *batch) {
    for (Rule rule = 0; rule < RULE_COUNT; rule++)
        FOR_EACH_ARCH (arch, arches_with(rule_table[rule].needs) & batch->plan->oracle.targets)
            tally_count(batch->tally, (Counter){SECTION_RULE, rule_table[rule].name,
                                                arch_name(arch), batch->rule_counts[arch][rule]});
}

bool batch_judge(const Plan *plan, Oracle *oracle, const Lease *lease, Tally *tally, Error *error) {
    Batch batch = {.plan = plan, .oracle = oracle, .isolated = lease->isolated, .tally = tally};
    for (int64_t position = lease->range.first; position < lease->range.beyond; position++)
        if (!add_program(&batch, plan_program_number(plan, position), error))
            return false;
    if (batch.entries.count && !try_contenders(&batch, error))
        return false;
    if (tests_builtin(plan))
        count_rules(&batch);
    for (size_t i = 0; i < batch.entries.count; i++)
        ++*(batch.entries.items[i].judged ? &tally->totals.programs : &tally->totals.discarded);
    VEC_PUSH(tally->arena, &tally->covered, lease->range);
    return true;
}
