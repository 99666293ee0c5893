// Features are chosen for code motion: a move shows only on a path that skips the moved
// instruction while it would be harmful, or where it crosses an access to the same bytes.
#include "gen/inputs/trace.h"

#include "gen/inputs/numbers.h"
#include "gen/models/models.h"
#include "ir/core/call.h"
#include "support/bits.h"
#include "support/file.h"

#include <xxhash.h>

enum { ACCESS_LIMIT = 48, POINTER_LOAD_LIMIT = 256, COMPARE_LIMIT = 64, PLACE_LIMIT = 1024 };
// Beyond this many arguments, their pairs are too many to cover.
enum { PAIRED_ARGUMENT_LIMIT = 8, CLASSIFIED_ARGUMENT_LIMIT = 64 };

enum { ROUNDING_INPUTS = 12, ROUNDING_WEIGHT = 4 };

// A run hashes at every step, so this is just enough to mix the bits.
static uint64_t hash_pair(uint64_t a, uint64_t b) {
    uint64_t hash = (a ^ a >> 32) * 0x9e3779b97f4a7c15 + b;
    hash = (hash ^ hash >> 29) * 0xbf58476d1ce4e5b9;
    return hash ^ hash >> 32;
}

static uint64_t inst_key(const Trace *trace, const Inst *inst) {
    const Function *function = inst->block->function;
    uint64_t is_rival = function->module != trace->summary->function->module;
    return is_rival << 63 | (uint64_t)function->id << 32 | inst->value.id;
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

Trace *trace_new(Arena *arena, const FunctionSummary *summary, const Input *input) {
    Trace *trace = NEW(arena, Trace);
    *trace = (Trace){.arena = arena,
                     .summary = summary,
                     .input = input,
                     .has_feature = bitset_new(arena, FEATURE_LIMIT),
                     .loaded = NEW_ARRAY(arena, bool, input->objects.count),
                     .last_reads.arena = arena,
                     .last_writes.arena = arena};
    return trace;
}

void trace_rival(Trace *trace) {
    trace->last_reads = trace->last_writes = (Map){.arena = trace->arena};
}

static void note_compare(Trace *trace, const Inst *inst, uint64_t other_way, uint64_t left,
                         uint64_t right) {
    const Type *type = type_lane(inst_operand(inst, 0)->type);
    uint32_t feature = feature_of(FEATURE_EDGE, inst_key(trace, inst), other_way);
    if (type->kind == TYPE_INT && !type_is_wide(type) && trace->compares.count < COMPARE_LIMIT)
        VEC_PUSH(trace->arena, &trace->compares,
                 (TracedCompare){inst, feature, left, right, type->bits});
}

static void trace_edge(Trace *trace, const Execution *execution) {
    const Inst *inst = execution->inst;
    uint64_t target = execution->target->id;
    // A second trip tests the loop's condition again, whichever way that goes.
    trace->looped = trace->looped || !add_feature(trace, FEATURE_PAIR, inst_key(trace, inst), 0);
    if (!add_feature(trace, FEATURE_EDGE, inst_key(trace, inst), target)) {
        if (add_feature(trace, FEATURE_OUTCOME, inst_key(trace, inst), target))
            trace->path += hash_pair(inst_key(trace, inst), ~target);
        return;
    }
    trace->path += hash_pair(inst_key(trace, inst), target);
    for (size_t i = 1; inst->op == OP_SWITCH && i < inst->operand_count; i++)
        note_compare(trace, inst, inst->blocks[i]->id, execution->operands[0],
                     as_constant(inst_operand(inst, i))->bits);
}

// A condition that feeds a select decides as much as one that feeds a branch.
static void trace_condition(Trace *trace, const Execution *execution) {
    const Inst *inst = execution->inst;
    uint64_t left = execution->operands[0], right = execution->operands[1];
    if (add_feature(trace, FEATURE_EDGE, inst_key(trace, inst), execution->bits))
        trace->path += hash_pair(inst_key(trace, inst), execution->bits);
    uint64_t relation = execution->bits | (left == right) << 1 | (left + 1 == right) << 2 |
                        (left - 1 == right) << 3;
    if (inst->op == OP_ICMP && add_feature(trace, FEATURE_OUTCOME, inst_key(trace, inst), relation))
        note_compare(trace, inst, !execution->bits, left, right);
}

static const Type *first_word(const Type *type) {
    while (type->count)
        type = member_type(type, 0);
    return type_is_wide(type) || !type_is_scalar(type) ? type_int(WORD_BITS) : type;
}

static void trace_access(Trace *trace, const Execution *execution) {
    const Inst *inst = execution->inst;
    bool reads = inst->op != OP_STORE, writes = inst->op != OP_LOAD;
    uint64_t offset = execution->operands[!reads];
    const Type *type = first_word(access_type(inst));
    uint32_t object = 0;
    if (execution->input_object)
        object = (uint32_t)(execution->input_object - trace->input->objects.items);
    else if (!execution->object || !as_global(execution->object))
        return;
    uint64_t owner = execution->input_object ? object : ~(uint64_t)execution->object->id;
    uint64_t place = hash_pair(owner, offset / 4);
    const Inst *conflicts[] = {map_get(&trace->last_writes, place),
                               writes ? map_get(&trace->last_reads, place) : NULL};
    for (size_t i = 0; i < COUNT_OF(conflicts); i++)
        if (conflicts[i])
            add_feature(trace, FEATURE_DEPENDENCE, inst_key(trace, conflicts[i]),
                        inst_key(trace, inst));
    Map *last = writes ? &trace->last_writes : &trace->last_reads;
    if (last->count < PLACE_LIMIT)
        map_set(last, place, inst);
    if (writes && !conflicts[0] && execution->input_object && trace->stores.count < ACCESS_LIMIT)
        VEC_PUSH(trace->arena, &trace->stores, (TracedAccess){object, offset, inst, type, 0});
    // Only a load of the input's own bytes says anything about them.
    if (!reads || conflicts[0] || !execution->input_object)
        return;
    size_t limit = type == type_ptr() ? POINTER_LOAD_LIMIT : ACCESS_LIMIT;
    if (trace->loads.count < limit || !trace->loaded[object])
        VEC_PUSH(trace->arena, &trace->loads,
                 (TracedAccess){object, offset, inst, type, execution->bits});
    trace->loaded[object] = true;
}

// The result of a call is as much an input as an argument is.
static void trace_result(Trace *trace, const Execution *execution) {
    const Inst *inst = execution->inst;
    const Type *type = first_word(inst->value.type);
    uint64_t class = execution->unknown   ? UINT64_MAX - execution->poison
                     : type == type_ptr() ? execution->bits % INPUT_OBJECT_ALIGN
                                          : classify_number(execution->bits, type);
    if (add_feature(trace, FEATURE_OUTCOME, inst_key(trace, inst), class))
        trace->results += hash_pair(inst_key(trace, inst), class);
}

static bool calls_model(const Inst *inst) {
    return inst_is_call(inst) && !(call_callee(inst) && call_callee(inst)->first);
}

void trace_execution(void *context, const Execution *execution) {
    Trace *trace = context;
    const Inst *inst = execution->inst;
    trace->last = inst;
    if (calls_model(inst) && inst->value.uses)
        trace_result(trace, execution);
    if (execution->target)
        trace_edge(trace, execution);
    else if (inst->op == OP_LOAD || inst->op == OP_STORE || inst->op == OP_ATOMICRMW ||
             inst->op == OP_CMPXCHG)
        trace_access(trace, execution);
    else if (type_lane(inst->value.type)->bits == 1)
        trace_condition(trace, execution);
    else if (execution->broken_flags)
        add_feature(trace, FEATURE_OUTCOME, inst_key(trace, inst), execution->broken_flags);
}

static uint64_t classify_object(const InputObject *object) {
    if (object->global)
        return XXH3_64bits(object->global, strlen(object->global));
    return 2 + 2 * (object->size ? object->protection : MEMORY_UNMAPPED) + object->ends_at_guard;
}

static uint64_t classify_argument(const Trace *trace, size_t index) {
    const Input *input = trace->input;
    const InputValue *argument = &input->arguments.items[index];
    uint64_t class = 0;
    if (argument->points) {
        uint64_t align =
            (argument->bits | INPUT_OBJECT_ALIGN) & -(argument->bits | INPUT_OBJECT_ALIGN);
        class = hash_pair(classify_object(&input->objects.items[argument->object]), align);
    } else if (argument->function) {
        class = XXH3_64bits(argument->function, strlen(argument->function));
    } else if (argument->poison || argument->undef) {
        class = UINT64_MAX - argument->poison;
    } else {
        class = classify_number(argument->bits, trace->summary->words.items[index]);
    }
    return hash_pair(index, class);
}

static void add_argument_pair(Trace *trace, size_t i, size_t j) {
    const Input *input = trace->input;
    const InputValue *a = &input->arguments.items[i], *b = &input->arguments.items[j];
    if (a->points && b->points && a->object == b->object) {
        int order = (a->bits > b->bits) - (a->bits < b->bits);
        add_feature(trace, FEATURE_HAZARD, trace->path, hash_pair(i << 16 | j, (uint64_t)order));
    } else if (!a->points && !b->points) {
        add_feature(trace, FEATURE_PAIR, classify_argument(trace, i), classify_argument(trace, j));
    }
}

static void add_setting(Trace *trace, uint64_t what, uint64_t setting) {
    if (!setting)
        return;
    add_feature(trace, FEATURE_EDGE, what, setting);
    trace->path += hash_pair(what, setting);
}

static ModelBehaviour behaviour_of(const Input *input) {
    ModelBehaviour behaviour = {0};
    const InputObject *last = input->objects.count ? &VEC_LAST(&input->objects) : NULL;
    if (last && last->global && strcmp(last->global, BEHAVIOUR_GLOBAL) == 0)
        memcpy(&behaviour, last->bytes, sizeof behaviour);
    return behaviour;
}

// Models are not traced, so what an input lets them do to memory counts as a part of the path.
static void add_model_settings(Trace *trace) {
    const Input *input = trace->input;
    ModelBehaviour behaviour = behaviour_of(input);
    add_feature(trace, FEATURE_HAZARD, trace->path, behaviour.manner);
    if (behaviour.manner >= MANNER_ONLY_LOGS)
        return;
    add_setting(trace, UINT64_MAX - 1, behaviour.frees);
    for (size_t i = 0; i < input->objects.count; i++) {
        const InputObject *object = &input->objects.items[i];
        if (!object->global || !object->bytes)
            continue;
        if (strcmp(object->global, MODEL_KEEPING_GLOBAL) == 0)
            add_setting(trace, classify_object(object), object->bytes[0] % 8);
        else if (object->pointers.count && strcmp(object->global, MODEL_REDIRECT_GLOBAL) == 0)
            add_setting(trace, classify_object(object),
                        VEC_LAST(&object->pointers).offset == MODEL_REDIRECT_OFFSET);
    }
}

// Whatever follows the place where a run stops is skipped, as on another path.
static void add_ending(Trace *trace, const Observation *seen) {
    bool stops = seen->ending != ENDED_RETURN;
    uint64_t place = stops && trace->last ? inst_key(trace, trace->last) : 0;
    add_feature(trace, FEATURE_EDGE, seen->ending, place);
    if (stops)
        trace->path += hash_pair(seen->ending, place);
}

// The order of floating-point operations shows only on numbers that round, and then on few. So each
// input that has no others counts as new, up to a dozen, and above all if a loop goes round.
static void add_rounding(Trace *trace) {
    const Input *input = trace->input;
    size_t count = input->arguments.count;
    uint64_t hash = 0;
    for (size_t i = 0; i < count + trace->loads.count; i++) {
        const TracedAccess *load = i < count ? NULL : &trace->loads.items[i - count];
        const Type *type = load ? load->type : trace->summary->words.items[i];
        uint64_t bits = load ? load->bits : input->arguments.items[i].bits;
        if (type->kind == TYPE_FLOAT && !is_long_fraction(bits, type))
            return;
        hash = type->kind == TYPE_FLOAT ? hash_pair(bits, hash) : hash;
    }
    for (uint64_t i = 0; hash && i < (trace->looped ? ROUNDING_WEIGHT : 1); i++)
        add_feature(trace, FEATURE_HAZARD, hash % ROUNDING_INPUTS, i);
}

// Whoever wrote the file chose the numbers in its globals, perhaps for what they show.
static void add_initializers(Trace *trace) {
    const Input *input = trace->input;
    for (size_t i = 0; i < input->objects.count; i++) {
        const InputObject *object = &input->objects.items[i];
        if (object->global && object->bytes && !has_prefix(object->global, RESERVED_PREFIX))
            return;
    }
    if (trace->summary->globals.count)
        add_feature(trace, FEATURE_DEPENDENCE, 0, 0);
}

void trace_finish(Trace *trace, const Observation *seen) {
    const Input *input = trace->input;
    add_ending(trace, seen);
    add_rounding(trace);
    add_initializers(trace);
    add_setting(trace, UINT64_MAX, input->choices & (CHOICE_OTHER_THREAD | CHOICE_OTHER_LINKING));
    add_model_settings(trace);
    add_feature(trace, FEATURE_HAZARD, trace->path, trace->results);
    for (size_t i = 0; i < input->objects.count; i++)
        if (input->objects.items[i].undefined)
            add_feature(trace, FEATURE_HAZARD, trace->path,
                        hash_pair(i, input->objects.items[i].undefined[0]));
    if (input->choices)
        add_feature(trace, FEATURE_PAIR, trace->path, input->choices);
    // A dependence may matter only on some paths, such as those with a second trip.
    for (size_t i = 0, count = trace->features.count; i < count; i++)
        if (trace->features.items[i] / FEATURES_PER_KIND == FEATURE_DEPENDENCE)
            add_feature(trace, FEATURE_HAZARD, trace->path, trace->features.items[i]);
    for (size_t i = 0; i < input->arguments.count && i < CLASSIFIED_ARGUMENT_LIMIT; i++) {
        add_feature(trace, FEATURE_HAZARD, trace->path, classify_argument(trace, i));
        add_feature(trace, FEATURE_PAIR, i, input->arguments.items[i].bits);
        for (size_t j = 0; j < i && i < PAIRED_ARGUMENT_LIMIT; j++)
            add_argument_pair(trace, i, j);
    }
    for (size_t i = 0; i < trace->loads.count; i++) {
        const TracedAccess *load = &trace->loads.items[i];
        add_feature(trace, FEATURE_PAIR, trace->path + load->object,
                    classify_number(load->bits, load->type));
    }
}
