// Links a module with its models, and decodes their functions into steps.
#include "ir/core/call.h"
#include "ir/interp/program.h"
#include "ir/legalize/legalize.h"

#include <stdlib.h>
#include <xxhash.h>

// The phis of one block.
typedef struct PhiGroup {
    uint32_t *registers;
    size_t count;
} PhiGroup;

typedef struct Decoder {
    Interpreter *interpreter;
    Arena *scratch;
    Map tags; // from a hash to an index into the interpreter's tags
    // For the module at hand, by id.
    const uint32_t *slots;
    Routine *routines;
    // For the function at hand.
    DecodedInst **block_starts;
    PhiGroup *phis;
    Map sources; // from edge_key to the operands of the target's phis
} Decoder;

static uint64_t hash_name(const char *name) {
    return XXH3_64bits(name, strlen(name));
}

static Operand decode_operand(Decoder *decoder, const Value *value) {
    if (value_is_local(value))
        return value->id;
    Scalar constant = {0};
    if (value->kind == VALUE_GLOBAL)
        constant.from.slot = decoder->slots[value->id];
    else if (value->kind == VALUE_CONSTANT)
        constant.bits = as_constant(value)->bits;
    else if (value->kind == VALUE_UNDEF)
        constant = scalar_undef(value->type->bits);
    else
        constant = scalar_poison(value->type->bits);
    Interpreter *interpreter = decoder->interpreter;
    VEC_PUSH(interpreter->arena, &interpreter->constants, constant);
    return CONSTANT_OPERAND | (Operand)(interpreter->constants.count - 1);
}

static uint32_t decode_tag(Decoder *decoder, const TbaaTag *tag) {
    if (!tag)
        return 0;
    Interpreter *interpreter = decoder->interpreter;
    uint64_t key = XXH3_64bits(tag, sizeof *tag);
    uint32_t *index = map_get(&decoder->tags, key);
    if (!index) {
        index = NEW(decoder->scratch, uint32_t);
        *index = (uint32_t)interpreter->tags.count;
        VEC_PUSH(interpreter->arena, &interpreter->tags, tag);
        map_set(&decoder->tags, key, index);
    }
    return *index;
}

static uint64_t edge_key(const Block *from, const Block *to) {
    return (uint64_t)from->id << 32 | to->id;
}

static void note_transfer(Interpreter *interpreter, size_t count) {
    if (count > interpreter->widest_transfer)
        interpreter->widest_transfer = count;
}

static void decode_phis(Decoder *decoder, const Block *block) {
    Arena *arena = decoder->interpreter->arena;
    PhiGroup *group = &decoder->phis[block->id];
    FOR_EACH_PHI (phi, block)
        group->count++;
    note_transfer(decoder->interpreter, group->count);
    group->registers = NEW_ARRAY(arena, uint32_t, group->count);
    size_t position = 0;
    FOR_EACH_PHI (phi, block) {
        for (size_t i = 0; i < phi->operand_count; i++) {
            uint64_t key = edge_key(phi->blocks[i], block);
            Operand *sources = map_get(&decoder->sources, key);
            if (!sources) {
                sources = NEW_ARRAY(arena, Operand, group->count);
                map_set(&decoder->sources, key, sources);
            }
            sources[position] = decode_operand(decoder, inst_operand(phi, i));
        }
        group->registers[position++] = phi->value.id;
    }
}

static int compare_cases(const void *left, const void *right) {
    uint64_t a = ((const Edge *)left)->constant, b = ((const Edge *)right)->constant;
    return (a > b) - (a < b);
}

static void decode_edges(Decoder *decoder, const Inst *inst, DecodedInst *step) {
    step->count = (uint32_t)inst->block_count;
    step->edges = NEW_ARRAY(decoder->interpreter->arena, Edge, inst->block_count);
    for (size_t i = 0; i < inst->block_count; i++) {
        const Block *target = inst->blocks[i];
        const Operand *sources = map_get(&decoder->sources, edge_key(inst->block, target));
        step->edges[i] = (Edge){.block = target,
                                .target = decoder->block_starts[target->id],
                                .sources = sources,
                                .registers = decoder->phis[target->id].registers,
                                .phi_count = sources ? decoder->phis[target->id].count : 0};
        if (inst->op == OP_SWITCH && i > 0)
            step->edges[i].constant = as_constant(inst_operand(inst, i))->bits;
    }
    if (inst->op == OP_SWITCH)
        qsort(step->edges + 1, step->count - 1, sizeof(Edge), compare_cases);
}

static void decode_strides(Decoder *decoder, const Inst *inst, DecodedInst *step) {
    GepStep parts[GEP_MAX_INDICES];
    size_t count = gep_steps(inst, parts);
    Stride *strides = NEW_ARRAY(decoder->interpreter->arena, Stride, count);
    for (size_t i = 0; i < count; i++) {
        if (parts[i].index)
            strides[step->count++] = (Stride){.index = decode_operand(decoder, parts[i].index),
                                              .width = parts[i].index->type->bits,
                                              .scale = parts[i].scale};
        else if (parts[i].offset)
            strides[step->count++] = (Stride){.offset = parts[i].offset};
    }
    step->strides = strides;
}

static void decode_call(Decoder *decoder, const Inst *inst, DecodedInst *step) {
    size_t count = inst_argument_count(inst);
    Operand *arguments = NEW_ARRAY(decoder->interpreter->arena, Operand, count);
    for (size_t i = 0; i < count; i++)
        arguments[i] = decode_operand(decoder, inst_operand(inst, i));
    step->arguments = arguments;
    step->count = (uint32_t)count;
    step->callee = &decoder->routines[call_callee(inst)->id];
    note_transfer(decoder->interpreter, count);
}

static void decode_inst(Decoder *decoder, const Inst *inst, DecodedInst *step) {
    const Type *type = inst->op == OP_STORE ? access_type(inst) : inst->value.type;
    *step = (DecodedInst){.inst = inst,
                          .op = inst->op,
                          .flags = inst->flags,
                          .result = inst->value.id,
                          .operands = {CONSTANT_OPERAND, CONSTANT_OPERAND, CONSTANT_OPERAND},
                          .width = type->bits,
                          .is_real = type->kind == TYPE_FLOAT};
    for (size_t i = 0; i < COUNT_OF(step->operands) && inst->op != OP_CALL; i++)
        step->operands[i] = i < inst->operand_count ? decode_operand(decoder, inst_operand(inst, i))
                                                    : step->operands[0];
    if (inst->block_count)
        decode_edges(decoder, inst, step);
    else if (inst->op == OP_GEP)
        decode_strides(decoder, inst, step);
    else if (inst->op == OP_CALL)
        decode_call(decoder, inst, step);
    else if (inst->op == OP_LOAD || inst->op == OP_STORE)
        step->tag = decode_tag(decoder, inst->tag);
    else if (inst->op == OP_ALLOCA)
        FOR_EACH_USE (use, &inst->value)
            step->starts_dead |= use->user->op == OP_LIFETIME_START;
}

static const DecodedInst *decode_body(Decoder *decoder, const Function *function) {
    DecodedInst *steps = arena_alloc_raw(
        decoder->interpreter->arena, function_instruction_count(function) * sizeof(DecodedInst));
    decoder->block_starts = NEW_ARRAY(decoder->scratch, DecodedInst *, function->block_id_limit);
    decoder->phis = NEW_ARRAY(decoder->scratch, PhiGroup, function->block_id_limit);
    decoder->sources = (Map){.arena = decoder->scratch};
    DecodedInst *next = steps;
    FOR_EACH_BLOCK (block, function) {
        decoder->block_starts[block->id] = next;
        decode_phis(decoder, block);
        FOR_EACH_INST (inst, block)
            next += inst->op != OP_PHI;
    }
    next = steps;
    FOR_EACH_BLOCK (block, function)
        FOR_EACH_INST (inst, block)
            if (inst->op != OP_PHI)
                decode_inst(decoder, inst, next++);
    return steps;
}

static Routine *decode_module(Decoder *decoder, const Module *module, const uint32_t *slots) {
    decoder->slots = slots;
    decoder->routines = NEW_ARRAY(decoder->interpreter->arena, Routine, module->functions.count);
    for (size_t i = 0; i < module->functions.count; i++) {
        const Function *function = module->functions.items[i];
        Routine *routine = &decoder->routines[i];
        *routine = (Routine){.function = function,
                             .register_count = function->value_id_limit,
                             .is_model = module != decoder->interpreter->module,
                             .name_hash = hash_name(function->name)};
        for (size_t j = 0; j < function->param_count; j++)
            routine->has_pointer_params |= function->params[j].value.type == type_ptr();
        note_transfer(decoder->interpreter, function->param_count);
        if (function->first)
            routine->steps = decode_body(decoder, function);
        else
            routine->runtime = find_runtime_function(function);
    }
    return decoder->routines;
}

static void link_models(Interpreter *interpreter, const Module *models, const Routine *bodies) {
    for (size_t i = 0; i < models->functions.count; i++) {
        const Function *model = models->functions.items[i];
        Routine *routine = map_get_string(&interpreter->routines, model->name);
        if (!routine || routine->steps || !model->first ||
            !same_signature(routine->function, model))
            continue;
        routine->steps = bodies[i].steps;
        routine->register_count = bodies[i].register_count;
        routine->is_model = true;
        // A declaration that has been through C has lost the attribute; its model has not.
        routine->is_opaque =
            !((routine->function->attributes.flags | model->attributes.flags) & ATTR_SPECULATABLE);
    }
}

// Gives each global of the module a slot; one that is not internal shares that of its namesake.
static const uint32_t *link_globals(Interpreter *interpreter, const Module *module) {
    uint32_t *slots = NEW_ARRAY(interpreter->arena, uint32_t, module->globals.count);
    Exposure hidden = module == interpreter->module ? EXPOSURE_PRIVATE : EXPOSURE_INACCESSIBLE;
    for (size_t i = 0; i < module->globals.count; i++) {
        const Global *global = module->globals.items[i];
        const char *name = global->value.name;
        GlobalSlot *slot =
            global->internal ? NULL : map_get_string(&interpreter->globals_by_name, name);
        if (!slot) {
            slot = &interpreter->globals.items[interpreter->globals.count++];
            *slot = (GlobalSlot){.exposure = global->internal ? hidden : EXPOSURE_VISIBLE,
                                 .name_hash = hash_name(name)};
            if (!global->internal)
                map_set_string(&interpreter->globals_by_name, name, slot);
        }
        if (!slot->global || (slot->global->declared && !global->declared)) {
            slot->global = global;
            slot->slots = slots;
        }
        slots[i] = (uint32_t)(slot - interpreter->globals.items);
    }
    return slots;
}

static ObservedBytes initial_contents(const Interpreter *interpreter, const Global *global) {
    uint64_t size = global->memory_type->size;
    return (ObservedBytes){.size = size,
                           .bytes = global->bytes
                                        ? arena_copy(interpreter->arena, global->bytes, size)
                                        : interpreter->zeros,
                           .known = global->declared ? interpreter->zeros : NULL};
}

static void observe_initializers(Interpreter *interpreter) {
    GlobalSlot *first = interpreter->globals.items + 1;
    GlobalSlot *end = first + interpreter->module->globals.count;
    uint64_t largest = 0;
    for (const GlobalSlot *slot = first; slot < end; slot++)
        if (slot->exposure == EXPOSURE_VISIBLE && slot->global->memory_type->size > largest)
            largest = slot->global->memory_type->size;
    interpreter->zeros = arena_alloc(interpreter->arena, largest);
    for (GlobalSlot *slot = first; slot < end; slot++)
        if (slot->exposure == EXPOSURE_VISIBLE)
            slot->untouched = (ObservedObject){
                .global = arena_strdup(interpreter->arena, slot->global->value.name),
                .contents = initial_contents(interpreter, slot->global)};
}

bool interpreter_supports(const Module *module, Error *error) {
    return legalize_check(module, error);
}

Interpreter *interpreter_new(Arena *arena, const Module *module, const Module *models) {
    Interpreter *interpreter = NEW(arena, Interpreter);
    Error refusal;
    module = legalized(arena, module, &refusal);
    if (!module || (models && !(models = legalized(arena, models, &refusal)))) {
        *interpreter =
            (Interpreter){.arena = arena, .refusal = arena_strdup(arena, refusal.message)};
        return interpreter;
    }
    *interpreter = (Interpreter){.arena = arena,
                                 .module = module,
                                 .routines = {.arena = arena},
                                 .globals_by_name = {.arena = arena}};
    // The slots must not move: a map points at them.
    size_t slot_limit = 1 + module->globals.count + (models ? models->globals.count : 0);
    interpreter->globals.items = NEW_ARRAY(arena, GlobalSlot, slot_limit);
    interpreter->globals.count = 1;
    VEC_PUSH(arena, &interpreter->constants, (Scalar){0});
    VEC_PUSH(arena, &interpreter->tags, NULL);

    Arena scratch = {0};
    Decoder decoder = {
        .interpreter = interpreter, .scratch = &scratch, .tags = {.arena = &scratch}};
    Routine *routines = decode_module(&decoder, module, link_globals(interpreter, module));
    for (size_t i = 0; i < module->functions.count; i++)
        map_set_string(&interpreter->routines, routines[i].function->name, &routines[i]);
    if (models) {
        interpreter->model_slots = link_globals(interpreter, models);
        link_models(interpreter, models, decode_module(&decoder, models, interpreter->model_slots));
    }
    observe_initializers(interpreter);
    arena_free(&scratch);
    return interpreter;
}
