// Constructors and queries.
#include "ir/core/ir.h"

#include "support/bits.h"

#include <assert.h>
#include <string.h>

_Static_assert(offsetof(Function, id) == offsetof(Value, id) &&
                   offsetof(Function, name) == offsetof(Value, name),
               "a function's short fields are those of its value");

Module *module_new(Arena *arena) {
    Module *module = NEW(arena, Module);
    module->arena = arena;
    module->types = NEW(arena, TypeTable);
    module->types->by_hash.arena = arena;
    return module;
}

Global *global_new(Module *module, const char *name, const Type *memory_type) {
    Global *global = NEW(module->arena, Global);
    global->value = (Value){.kind = VALUE_GLOBAL,
                            .id = (uint32_t)module->globals.count,
                            .type = type_ptr(),
                            .name = arena_strdup(module->arena, name)};
    global->memory_type = memory_type;
    global->align = (uint32_t)memory_type->align;
    VEC_PUSH(module->arena, &module->globals, global);
    return global;
}

Function *function_new(Module *module, const char *name, const Type *return_type,
                       const Type *const *param_types, size_t param_count) {
    Function *function = NEW(module->arena, Function);
    *function = (Function){
        .value = {.kind = VALUE_FUNCTION,
                  .id = (uint32_t)module->functions.count,
                  .type = type_ptr(),
                  .name = arena_strdup(module->arena, name)},
        .module = module,
        .return_type = return_type,
        .params = NEW_ARRAY(module->arena, Param, param_count),
        .param_count = param_count,
        .value_id_limit = (uint32_t)param_count,
    };
    for (uint32_t i = 0; i < param_count; i++)
        function->params[i].value = (Value){.kind = VALUE_PARAM, .id = i, .type = param_types[i]};
    VEC_PUSH(module->arena, &module->functions, function);
    return function;
}

Block *block_new(Function *function, const char *name) {
    Arena *arena = function->module->arena;
    Block *block = NEW(arena, Block);
    block->name = arena_strdup(arena, name);
    block->id = function->block_id_limit++;
    block->function = function;
    block->prev = function->last;
    *(function->last ? &function->last->next : &function->first) = block;
    function->last = block;
    return block;
}

Function *module_find_function(const Module *module, const char *name) {
    for (size_t i = 0; i < module->functions.count; i++)
        if (strcmp(module->functions.items[i]->name, name) == 0)
            return module->functions.items[i];
    return NULL;
}

Global *module_find_global(const Module *module, const char *name) {
    for (size_t i = 0; i < module->globals.count; i++)
        if (strcmp(module->globals.items[i]->value.name, name) == 0)
            return module->globals.items[i];
    return NULL;
}

size_t function_instruction_count(const Function *function) {
    size_t count = 0;
    FOR_EACH_BLOCK (block, function)
        FOR_EACH_INST (inst, block)
            count++;
    return count;
}

size_t module_instruction_count(const Module *module) {
    size_t count = 0;
    for (size_t i = 0; i < module->functions.count; i++)
        count += function_instruction_count(module->functions.items[i]);
    return count;
}

const Type *function_type(const Function *function) {
    Module *module = function->module;
    const Type **params = NEW_ARRAY(module->arena, const Type *, function->param_count);
    for (size_t i = 0; i < function->param_count; i++)
        params[i] = function->params[i].value.type;
    return type_function(module->types, function->return_type, params, function->param_count,
                         function->variadic);
}

Value *phi_value_from(const Inst *phi, const Block *pred) {
    for (size_t i = 0; i < phi->block_count; i++)
        if (phi->blocks[i] == pred)
            return inst_operand(phi, i);
    return NULL;
}

Inst *block_first_non_phi(const Block *block) {
    Inst *inst = block->first;
    while (inst && inst->op == OP_PHI)
        inst = inst->next;
    return inst;
}

size_t gep_steps(const Inst *gep, GepStep steps[GEP_MAX_INDICES]) {
    size_t count = gep->operand_count - 1;
    assert(count <= GEP_MAX_INDICES);
    const Type *type = gep->memory_type;
    for (size_t i = 0; i < count; i++) {
        Value *index = inst_operand(gep, i + 1);
        const Constant *constant = as_uniform_constant(index);
        if (i > 0 && type->kind == TYPE_STRUCT) {
            steps[i] = (GepStep){.offset = (int64_t)type->offsets[constant->bits]};
            type = type->fields[constant->bits];
            continue;
        }
        if (i > 0)
            type = type->element;
        bool folds = constant && !constant->words && !type->scalable;
        steps[i] = (GepStep){.index = folds ? NULL : index,
                             .scale = (int64_t)type->size,
                             .scalable = type->scalable};
        if (folds)
            steps[i].offset =
                (int64_t)((uint64_t)bits_signed(constant->bits, constant->value.type->bits) *
                          type->size);
    }
    return count;
}

bool same_signature(const Function *a, const Function *b) {
    if (!type_equal(a->return_type, b->return_type) || a->param_count != b->param_count)
        return false;
    for (size_t i = 0; i < a->param_count; i++)
        if (!type_equal(a->params[i].value.type, b->params[i].value.type))
            return false;
    return true;
}
