// One walk over a function and all that it mentions.
#include "gen/inputs/summary.h"

#include "gen/models/models.h"
#include "ir/case/library.h"
#include "ir/core/call.h"
#include "support/file.h"

#include <string.h>

enum { LARGEST_SET_GLOBAL = 64 << 10 };

typedef struct Summarizer {
    Arena *arena;
    const Case *test;
    FunctionSummary summary;
    VEC(const Value *) pending;
    Map symbols, globals, callees, integers; // those met so far
} Summarizer;

static void meet_symbol(Summarizer *summarizer, const Value *symbol) {
    if (map_get_pointer(&summarizer->symbols, symbol))
        return;
    map_set_pointer(&summarizer->symbols, symbol, symbol);
    VEC_PUSH(summarizer->arena, &summarizer->pending, symbol);
}

// Inputs name functions, so one of the rival stands for its namesake.
static void meet_callee(Summarizer *summarizer, const char *name) {
    const Case *test = summarizer->test;
    const Function *function = module_find_function(test->module, name);
    if (!function && test->models)
        function = module_find_function(test->models, name);
    if (!function || function->internal || linkage_is_discardable(function->linkage) ||
        function->unsupported || map_get_string(&summarizer->callees, name))
        return;
    map_set_string(&summarizer->callees, name, function);
    VEC_PUSH(summarizer->arena, &summarizer->summary.callees, function);
    meet_symbol(summarizer, &function->value);
}

static void meet_constant(Summarizer *summarizer, const Constant *constant) {
    const Type *type = constant->value.type;
    if (type->kind == TYPE_FLOAT) {
        VEC_PUSH(summarizer->arena, &summarizer->summary.reals, constant);
    } else if (type_is_wide(type) || !map_get(&summarizer->integers, constant->bits)) {
        map_set(&summarizer->integers, constant->bits, constant);
        VEC_PUSH(summarizer->arena, &summarizer->summary.integers, constant);
    }
}

static void meet_value(Summarizer *summarizer, const Value *value, bool is_model) {
    const Compound *compound = as_compound(value);
    for (size_t i = 0; compound && i < compound->count; i++)
        meet_value(summarizer, compound->members[i], is_model);
    summarizer->summary.scales |= value->type->scalable;
    if (as_global(value) || as_function(value))
        meet_symbol(summarizer, value);
    if (as_function(value))
        meet_callee(summarizer, value->name);
    if (as_constant(value) && !is_model)
        meet_constant(summarizer, as_constant(value));
}

static void trace_target(Summarizer *summarizer, const Value *value, const Inst *call);

// A front end keeps each variable in an alloca.
static void trace_variable(Summarizer *summarizer, const Inst *variable, const Inst *call) {
    FOR_EACH_USE (use, &variable->value)
        if (use->user->op == OP_STORE && use_index(use) == 1)
            trace_target(summarizer, inst_operand(use->user, 0), call);
}

static void trace_param(Summarizer *summarizer, const Param *param, const Inst *call) {
    const Module *module = call->block->function->module;
    for (size_t i = 0; i < module->functions.count; i++)
        FOR_EACH_BLOCK (block, module->functions.items[i])
            FOR_EACH_INST (inst, block) {
                const Function *callee = call_callee(inst);
                uint32_t id = param->value.id;
                if (callee && id < callee->param_count && &callee->params[id] == param)
                    trace_target(summarizer, inst_operand(inst, id), call);
            }
}

// Marks the values that may become the target of the indirect call.
static void trace_target(Summarizer *summarizer, const Value *value, const Inst *call) {
    Map *calls = &summarizer->summary.indirect_calls;
    if (!value_is_local(value) || map_get_pointer(calls, value))
        return;
    map_set_pointer(calls, value, call);
    const Inst *inst = as_inst(value);
    if (!inst)
        trace_param(summarizer, as_param(value), call);
    else if (inst->op == OP_LOAD && as_op(inst_operand(inst, 0), OP_ALLOCA))
        trace_variable(summarizer, as_inst(inst_operand(inst, 0)), call);
    else if (inst->op == OP_PHI || inst->op == OP_SELECT || inst->op == OP_FREEZE)
        for (size_t i = inst->op == OP_SELECT; i < inst->operand_count; i++)
            trace_target(summarizer, inst_operand(inst, i), call);
}

static void meet_indirect_call(Summarizer *summarizer, const Inst *call) {
    const Module *models = summarizer->test->models;
    for (size_t i = 0; models && i < models->functions.count; i++) {
        const Function *model = models->functions.items[i];
        if (has_prefix(model->name, MODEL_CALLEE_PREFIX) && call_fits(call, model))
            meet_callee(summarizer, model->name);
    }
    trace_target(summarizer, call_target(call), call);
}

static bool depends_on_choices(const Inst *inst) {
    for (size_t i = 0; i < inst->operand_count; i++)
        if (inst_operand(inst, i)->kind == VALUE_UNDEF)
            return true;
    return inst->op == OP_FREEZE || inst->op == OP_WIDENABLE_CONDITION || inst->op == OP_FMULADD ||
           opcode_has(inst->op, TRAIT_CONSTRAINED) || inst->flags & (FLAG_WEAK | FAST_MATH_FLAGS);
}

static void note_operation(FunctionSummary *summary, const Inst *inst) {
    const Type *lane = type_lane(inst->value.type);
    summary->scales |= inst->op == OP_VSCALE || inst->value.type->scalable ||
                       (inst->memory_type && inst->memory_type->scalable);
    summary->chooses |= depends_on_choices(inst);
    summary->synchronizes |= inst->ordering > ORDER_MONOTONIC;
    summary->stores_volatile |= inst->flags & FLAG_VOLATILE && opcode_has(inst->op, TRAIT_WRITES);
    summary->copies_memory |= inst->op == OP_MEMCPY || inst->op == OP_MEMMOVE;
    if (opcode_has(inst->op, TRAIT_INTRINSIC) && opcode_has(inst->op, TRAIT_READS) &&
        inst->value.type->kind == TYPE_VECTOR && lane->kind != TYPE_PTR && lane->bits >= 8)
        summary->usual_element = lane;
}

static void note_library_function(FunctionSummary *summary, const Function *function) {
    LibraryId id = library_function(function);
    summary->copies_memory |=
        id == LIBRARY_memcpy || id == LIBRARY_memmove || id == LIBRARY_mempcpy;
    summary->frees |= id == LIBRARY_loopfuzz_free;
    if (id >= LIBRARY_memcmp && id <= LIBRARY_strncat)
        summary->usual_element = type_int(8);
}

static bool may_be_replaced(Linkage linkage) {
    return linkage == LINKAGE_WEAK || linkage == LINKAGE_LINKONCE || linkage == LINKAGE_COMMON ||
           linkage == LINKAGE_EXTERN_WEAK;
}

static void walk_function(Summarizer *summarizer, const Function *function) {
    const Module *models = summarizer->test->models;
    FunctionSummary *summary = &summarizer->summary;
    const Function *model =
        !function->first && models ? module_find_function(models, function->name) : NULL;
    bool is_model = function->module == models;
    if (model)
        meet_symbol(summarizer, &model->value);
    note_library_function(summary, function);
    summary->has_weak_symbol |=
        may_be_replaced(function->linkage) && strcmp(function->name, summary->function->name) != 0;
    for (size_t i = 0; i < function->param_count; i++)
        summary->scales |= function->params[i].value.type->scalable;
    FOR_EACH_BLOCK (block, function)
        FOR_EACH_INST (inst, block) {
            for (const Use *use = inst->operands; use < inst->operands + inst->operand_count; use++)
                if (use_is_callee(use) && as_function(use->value))
                    meet_symbol(summarizer, use->value);
                else
                    meet_value(summarizer, use->value, is_model);
            if (call_is_indirect(inst))
                meet_indirect_call(summarizer, inst);
            if (!is_model)
                note_operation(summary, inst);
        }
}

static bool owns(const Module *module, const Global *global) {
    uint32_t id = global->value.id;
    return module && id < module->globals.count && module->globals.items[id] == global;
}

static void note_settable(Summarizer *summarizer, const Global *global) {
    FunctionSummary *summary = &summarizer->summary;
    const char *name = global->value.name;
    uint64_t size = global->memory_type->size;
    if (!global_is_settable(global) || !size || size > LARGEST_SET_GLOBAL ||
        map_get_string(&summarizer->globals, name))
        return;
    map_set_string(&summarizer->globals, name, global);
    if (strcmp(name, MODEL_REDIRECT_GLOBAL) == 0)
        summary->redirect = global;
    if (strcmp(name, MODEL_COUNTDOWN_GLOBAL) == 0)
        summary->countdown = global;
    else if (strcmp(name, BEHAVIOUR_GLOBAL) == 0)
        summary->behaviour = global;
    else
        VEC_PUSH(summarizer->arena, &summary->globals, global);
}

static void walk_global(Summarizer *summarizer, const Global *global) {
    const Case *test = summarizer->test;
    for (size_t i = 0; i < global->pointers.count; i++)
        meet_value(summarizer, global->pointers.items[i].target, false);
    if (owns(test->module, global) || owns(test->models, global)) {
        VEC_PUSH(summarizer->arena, &summarizer->summary.reached, global);
        summarizer->summary.has_weak_symbol |= may_be_replaced(global->linkage);
        note_settable(summarizer, global);
        return;
    }
    const Global *namesake = module_find_global(test->module, global->value.name);
    if (namesake)
        meet_symbol(summarizer, &namesake->value);
}

FunctionSummary summarize_function(Arena *arena, const Case *test, const Function *function,
                                   const Module *rival) {
    Map empty = {.arena = arena};
    Summarizer summarizer = {
        .arena = arena,
        .test = test,
        .summary = {.function = function, .indirect_calls = empty, .usual_element = type_int(32)},
        .symbols = empty,
        .globals = empty,
        .callees = empty,
        .integers = empty};
    const Function *other = rival ? module_find_function(rival, function->name) : NULL;
    if (other)
        meet_symbol(&summarizer, &other->value);
    meet_symbol(&summarizer, &function->value);
    while (summarizer.pending.count) {
        const Value *next = VEC_POP(&summarizer.pending);
        if (as_function(next))
            walk_function(&summarizer, as_function(next));
        else
            walk_global(&summarizer, as_global(next));
    }
    return summarizer.summary;
}

// Returns the word after them.
static size_t add_scalars(Arena *arena, FunctionSummary *summary, ArgumentScalar whole) {
    const Type *type = whole.type;
    if (type_is_scalar(type)) {
        VEC_PUSH(arena, &summary->scalars, whole);
        return whole.word + type_word_count(type);
    }
    uint64_t count = type_is_aggregate(type)
                         ? type->count
                         : type_lane_count(type, summary->vscale ? summary->vscale : 1);
    for (uint64_t i = 0; type->size && i < count; i++)
        whole.word = add_scalars(arena, summary,
                                 (ArgumentScalar){member_type(type, i), whole.param, whole.word});
    return whole.word;
}

bool summarize_arguments(Arena *arena, FunctionSummary *summary, unsigned vscale) {
    const Function *function = summary->function;
    summary->vscale = vscale;
    summary->words = argument_words(arena, function, vscale);
    summary->scalars.count = 0;
    if (summary->words.count > INPUT_MAX_WORDS)
        return false;
    for (size_t i = 0, word = 0; i < function->param_count; i++) {
        const Param *param = &function->params[i];
        word = add_scalars(arena, summary, (ArgumentScalar){param->value.type, param, word});
    }
    return true;
}
