// Features are chosen for code motion: a move shows only on a path that skips the moved
// instruction while it would be harmful, or where it crosses an access to the same bytes.
#include "gen/inputs/trace.h"

#include "gen/models/models.h"
#include "support/bits.h"

#include <xxhash.h>

enum { ACCESS_LIMIT = 48, POINTER_LOAD_LIMIT = 256, COMPARE_LIMIT = 64, PLACE_LIMIT = 1024 };
// Beyond this many arguments, their pairs are too many to cover.
enum { PAIRED_ARGUMENT_LIMIT = 8 };

static uint64_t hash_pair(uint64_t a, uint64_t b) {
    return XXH3_64bits_withSeed(&a, sizeof a, b);
}

static uint64_t inst_key(const Inst *inst) {
    return (uint64_t)inst->block->function->id << 32 | inst->value.id;
}

static uint32_t feature_of(FeatureKind kind, uint64_t a, uint64_t b) {
    return kind * FEATURES_PER_KIND + (uint32_t)(hash_pair(a, b) % FEATURES_PER_KIND);
}

// Says whether the feature is new to the trace.
static bool add_feature(Trace *trace, FeatureKind kind, uint64_t a, uint64_t b) {
    uint32_t feature = feature_of(kind, a, b);
    if (bitset_has(&trace->has_feature, feature))
        return false;
    bitset_add(&trace->has_feature, feature);
    VEC_PUSH(trace->arena, &trace->features, feature);
    return true;
}

Trace *trace_new(Arena *arena, const Input *input) {
    Trace *trace = NEW(arena, Trace);
    *trace = (Trace){.arena = arena,
                     .input = input,
                     .has_feature = bitset_new(arena, FEATURE_LIMIT),
                     .loaded = NEW_ARRAY(arena, bool, input->objects.count),
                     .last_reads.arena = arena,
                     .last_writes.arena = arena};
    return trace;
}

static void note_compare(Trace *trace, const Inst *inst, uint64_t other_way, uint64_t left,
                         uint64_t right) {
    const Type *type = inst_operand(inst, 0)->type;
    uint32_t feature = feature_of(FEATURE_EDGE, inst_key(inst), other_way);
    if (type->kind == TYPE_INT && trace->compares.count < COMPARE_LIMIT)
        VEC_PUSH(trace->arena, &trace->compares,
                 (TracedCompare){inst, feature, left, right, type->bits});
}

static void trace_edge(Trace *trace, const Execution *execution) {
    const Inst *inst = execution->inst;
    uint64_t target = execution->target->id;
    if (!add_feature(trace, FEATURE_EDGE, inst_key(inst), target)) {
        if (add_feature(trace, FEATURE_OUTCOME, inst_key(inst), target))
            trace->path += hash_pair(inst_key(inst), ~target);
        return;
    }
    trace->path += hash_pair(inst_key(inst), target);
    for (size_t i = 1; inst->op == OP_SWITCH && i < inst->operand_count; i++)
        note_compare(trace, inst, inst->blocks[i]->id, execution->operands[0],
                     as_constant(inst_operand(inst, i))->bits);
}

// A condition that feeds a select decides as much as one that feeds a branch.
static void trace_condition(Trace *trace, const Execution *execution) {
    const Inst *inst = execution->inst;
    uint64_t left = execution->operands[0], right = execution->operands[1];
    if (add_feature(trace, FEATURE_EDGE, inst_key(inst), execution->bits))
        trace->path += hash_pair(inst_key(inst), execution->bits);
    uint64_t relation = execution->bits | (left == right) << 1 | (left + 1 == right) << 2 |
                        (left - 1 == right) << 3;
    if (inst->op == OP_ICMP && add_feature(trace, FEATURE_OUTCOME, inst_key(inst), relation))
        note_compare(trace, inst, !execution->bits, left, right);
}

static void trace_access(Trace *trace, const Execution *execution) {
    const Inst *inst = execution->inst;
    bool writes = inst->op == OP_STORE;
    uint64_t offset = execution->operands[writes];
    uint32_t object = 0;
    if (execution->input_object)
        object = (uint32_t)(execution->input_object - trace->input->objects.items);
    else if (!as_global(execution->object))
        return;
    uint64_t owner = execution->input_object ? object : ~(uint64_t)execution->object->id;
    uint64_t place = hash_pair(owner, offset / 4);
    const Inst *rivals[] = {map_get(&trace->last_writes, place),
                            writes ? map_get(&trace->last_reads, place) : NULL};
    for (size_t i = 0; i < COUNT_OF(rivals); i++)
        if (rivals[i])
            add_feature(trace, FEATURE_DEPENDENCE, inst_key(rivals[i]), inst_key(inst));
    Map *last = writes ? &trace->last_writes : &trace->last_reads;
    if (last->count < PLACE_LIMIT)
        map_set(last, place, inst);
    if (writes && !rivals[0] && execution->input_object && trace->stores.count < ACCESS_LIMIT)
        VEC_PUSH(trace->arena, &trace->stores,
                 (TracedAccess){object, offset, access_type(inst), 0});
    // Only a load of the input's own bytes says anything about them.
    if (writes || rivals[0] || !execution->input_object)
        return;
    size_t limit = inst->value.type == type_ptr() ? POINTER_LOAD_LIMIT : ACCESS_LIMIT;
    if (trace->loads.count < limit || !trace->loaded[object])
        VEC_PUSH(trace->arena, &trace->loads,
                 (TracedAccess){object, offset, inst->value.type, execution->bits});
    trace->loaded[object] = true;
}

void trace_execution(void *context, const Execution *execution) {
    Trace *trace = context;
    const Inst *inst = execution->inst;
    if (execution->target)
        trace_edge(trace, execution);
    else if (inst->value.type->bits == 1 && inst->op != OP_LOAD)
        trace_condition(trace, execution);
    else if (inst->op == OP_LOAD || inst->op == OP_STORE)
        trace_access(trace, execution);
    else if (execution->broken_flags)
        add_feature(trace, FEATURE_OUTCOME, inst_key(inst), execution->broken_flags);
}

// A small number for each kind of value that could make a skipped instruction go wrong.
static uint64_t classify_number(uint64_t bits, const Type *type) {
    uint64_t lowest = UINT64_C(1) << (type->bits - 1);
    if (type->kind == TYPE_FLOAT)
        return bits == 0 ? 1 : (bits & (lowest - 1)) >> (type->bits - 6) == 31 ? 2 : 0;
    int64_t number = bits_signed(bits, type->bits);
    const bool classes[] = {number == 0,
                            number == 1,
                            number == -1,
                            bits == lowest,
                            bits == lowest - 1,
                            number < 0,
                            number >= (int64_t)type->bits};
    for (size_t i = 0; i < COUNT_OF(classes); i++)
        if (classes[i])
            return i + 1;
    return 0;
}

static uint64_t classify_object(const InputObject *object) {
    if (object->global)
        return XXH3_64bits(object->global, strlen(object->global));
    return 2 + 2 * (object->size ? object->protection : MEMORY_UNMAPPED) + object->ends_at_guard;
}

static uint64_t classify_argument(const Input *input, const Function *function, size_t index) {
    const InputValue *argument = &input->arguments.items[index];
    if (!argument->points)
        return hash_pair(index,
                         classify_number(argument->bits, function->params[index].value.type));
    uint64_t class = classify_object(&input->objects.items[argument->object]);
    return hash_pair(index, class << 8 | 128 | argument->bits % 2);
}

static void add_argument_pair(Trace *trace, const Function *function, size_t i, size_t j) {
    const Input *input = trace->input;
    const InputValue *a = &input->arguments.items[i], *b = &input->arguments.items[j];
    if (a->points && b->points && a->object == b->object) {
        int order = (a->bits > b->bits) - (a->bits < b->bits);
        add_feature(trace, FEATURE_HAZARD, trace->path, hash_pair(i << 16 | j, (uint64_t)order));
    } else if (!a->points && !b->points) {
        add_feature(trace, FEATURE_PAIR, classify_argument(input, function, i),
                    classify_argument(input, function, j));
    }
}

// Models are not traced, so what an input lets them do counts as a part of the path.
static void add_model_switch(Trace *trace, const InputObject *object) {
    uint64_t setting = 0;
    if (object->bytes && strcmp(object->global, MODEL_KEEPING_GLOBAL) == 0)
        setting = object->bytes[0] % 8;
    else if (object->pointers.count && strcmp(object->global, MODEL_REDIRECT_GLOBAL) == 0)
        setting = VEC_LAST(&object->pointers).offset == MODEL_REDIRECT_OFFSET;
    if (!setting)
        return;
    add_feature(trace, FEATURE_EDGE, classify_object(object), setting);
    trace->path += hash_pair(classify_object(object), setting);
}

void trace_finish(Trace *trace, const Function *function, const Observation *seen) {
    const Input *input = trace->input;
    if (seen->ending != ENDED_RETURN)
        trace->path += hash_pair(seen->ending, seen->events.count < 3 ? seen->events.count : 3);
    add_feature(trace, FEATURE_EDGE, seen->ending, 0);
    for (size_t i = 0; i < input->objects.count; i++)
        if (input->objects.items[i].global)
            add_model_switch(trace, &input->objects.items[i]);
    // A dependence may matter only on some paths, such as those with a second trip.
    for (size_t i = 0, count = trace->features.count; i < count; i++)
        if (trace->features.items[i] / FEATURES_PER_KIND == FEATURE_DEPENDENCE)
            add_feature(trace, FEATURE_HAZARD, trace->path, trace->features.items[i]);
    for (size_t i = 0; i < input->arguments.count; i++) {
        add_feature(trace, FEATURE_HAZARD, trace->path, classify_argument(input, function, i));
        add_feature(trace, FEATURE_PAIR, i, input->arguments.items[i].bits);
        for (size_t j = 0; j < i && i < PAIRED_ARGUMENT_LIMIT; j++)
            add_argument_pair(trace, function, i, j);
    }
    for (size_t i = 0; i < trace->loads.count; i++) {
        const TracedAccess *load = &trace->loads.items[i];
        add_feature(trace, FEATURE_PAIR, trace->path + load->object,
                    classify_number(load->bits, load->type));
    }
}
