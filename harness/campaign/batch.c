// A program counts as judged if any compiler gave it a verdict, and as discarded otherwise.
// Witnesses and reasons are counted for each compiler.
#include "harness/campaign/batch.h"

#include "harness/record.h"

#include <string.h>
#include <xxhash.h>

typedef struct Entry {
    int64_t number;
    const char *origin;
    const Program *program;
    bool judged;
} Entry;

typedef struct Batch {
    const Plan *plan;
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
        Entry entry = {.number = number, .origin = draft.name, .program = program};
        VEC_PUSH(tally->arena, &batch->entries, entry);
    } else if (error->kind != ERROR_ENVIRONMENT) {
        tally->totals.discarded++;
        const char *reason = drafted ? reason_of(tally->arena, error) : "no input";
        tally_count(tally, (Counter){SECTION_DISCARD, reason, "", 1});
    }
    return program || error->kind != ERROR_ENVIRONMENT;
}

static int64_t instruction_count(const Program *program) {
    FOR_EACH_ARCH (arch, ALL_ARCHES)
        if (program->cases[arch])
            return (int64_t)module_instruction_count(program->cases[arch]->module);
    return 0;
}

static void count_verdict(Batch *batch, Entry *entry, const Contender *contender,
                          const Verdict *verdict) {
    Tally *tally = batch->tally;
    const char *label = contender->label;
    tally->totals.executions += (int64_t)verdict->executions;
    if (verdict->kind != VERDICT_OK && verdict->kind != VERDICT_FINDING) {
        tally_count(tally, (Counter){SECTION_DISCARD, verdict->reason, label, 1});
        return;
    }
    entry->judged = true;
    tally_count(tally, (Counter){SECTION_JUDGED, "programs", label, 1});
    tally_count(
        tally, (Counter){SECTION_JUDGED, "instructions", label, instruction_count(entry->program)});
    for (Witness witness = 0; witness < WITNESS_COUNT; witness++)
        if (verdict->witnesses >> witness & 1)
            tally_count(tally, (Counter){SECTION_WITNESS, witness_name(witness), label, 1});
    FOR_EACH_ARCH (arch, ALL_ARCHES)
        for (Rule rule = 0; rule < RULE_COUNT; rule++)
            batch->rule_counts[arch][rule] += verdict->rule_counts[arch][rule];
    for (size_t i = 0; i < verdict->findings.count; i++) {
        Hit hit = hit_of_finding(tally->arena, &verdict->findings.items[i], contender);
        hit.example.program = entry->number;
        hit.example.origin = entry->origin;
        VEC_PUSH(tally->arena, &tally->hits, hit);
    }
}

static bool try_contender(Batch *batch, Oracle *oracle, const Contender *contender, bool isolated,
                          Error *error) {
    Arena *arena = batch->tally->arena;
    size_t count = batch->entries.count;
    Trial *trials = NEW_ARRAY(arena, Trial, count);
    for (size_t i = 0; i < count; i++) {
        const Entry *entry = &batch->entries.items[i];
        trials[i].program = entry->program;
        trials[i].compiler = plan_compiler(batch->plan, arena, contender, entry->number);
        trials[i].isolated = isolated;
    }
    if (!oracle_judge(oracle, arena, trials, count, error))
        return false;
    for (size_t i = 0; i < count; i++)
        count_verdict(batch, &batch->entries.items[i], contender, &trials[i].verdict);
    return true;
}

// Zeros are kept, so that a rule that nothing exercises shows in the database.
static void count_rules(const Batch *batch) {
    for (Rule rule = 0; rule < RULE_COUNT; rule++)
        FOR_EACH_ARCH (arch, rule_table[rule].targets & batch->plan->oracle.targets)
            tally_count(batch->tally, (Counter){SECTION_RULE, rule_table[rule].name,
                                                arch_name(arch), batch->rule_counts[arch][rule]});
}

bool batch_judge(const Plan *plan, Oracle *oracle, const Lease *lease, Tally *tally, Error *error) {
    Batch batch = {.plan = plan, .tally = tally};
    for (int64_t position = lease->range.first; position < lease->range.beyond; position++)
        if (!add_program(&batch, plan_program_number(plan, position), error))
            return false;
    for (size_t i = 0; i < plan->contenders.count; i++)
        if (!try_contender(&batch, oracle, &plan->contenders.items[i], lease->isolated, error))
            return false;
    if (plan_builtin_count(plan))
        count_rules(&batch);
    for (size_t i = 0; i < batch.entries.count; i++)
        ++*(batch.entries.items[i].judged ? &tally->totals.programs : &tally->totals.discarded);
    VEC_PUSH(tally->arena, &tally->covered, lease->range);
    return true;
}
