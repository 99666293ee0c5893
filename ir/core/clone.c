// Deep copies of a module.
#include "ir/core/edit.h"
#include "support/map.h"

typedef struct Cloner {
    Arena *arena;
    Module *module;
    Map copies;     // aggregate types, tags and their nodes
    Value **locals; // by id, for the current function
    Block **blocks;
} Cloner;

static const Type *clone_type(Cloner *cloner, const Type *type) {
    if (!type || (type->kind != TYPE_ARRAY && type->kind != TYPE_STRUCT))
        return type;
    const Type *copy = map_get_pointer(&cloner->copies, type);
    if (copy)
        return copy;
    if (type->kind == TYPE_ARRAY) {
        copy = type_array(cloner->arena, clone_type(cloner, type->element), type->count);
    } else {
        const Type **fields = NEW_ARRAY(cloner->arena, const Type *, type->count);
        for (size_t i = 0; i < type->count; i++)
            fields[i] = clone_type(cloner, type->fields[i]);
        copy = type_struct(cloner->arena, type->name, fields, type->count, type->packed);
    }
    map_set_pointer(&cloner->copies, type, copy);
    return copy;
}

static const TbaaType *clone_tag_type(Cloner *cloner, const TbaaType *type) {
    TbaaType *copy = map_get_pointer(&cloner->copies, type);
    if (copy)
        return copy;
    TagMember *members = NEW_ARRAY(cloner->arena, TagMember, type->member_count);
    for (size_t i = 0; i < type->member_count; i++)
        members[i] =
            (TagMember){clone_tag_type(cloner, type->members[i].type), type->members[i].offset};
    copy = NEW(cloner->arena, TbaaType);
    *copy = (TbaaType){arena_strdup(cloner->arena, type->name), members, type->member_count};
    map_set_pointer(&cloner->copies, type, copy);
    return copy;
}

static const TbaaTag *clone_tag(Cloner *cloner, const TbaaTag *tag) {
    TbaaTag *copy = tag ? map_get_pointer(&cloner->copies, tag) : NULL;
    if (copy || !tag)
        return copy;
    copy = NEW(cloner->arena, TbaaTag);
    copy->base = clone_tag_type(cloner, tag->base);
    copy->access = clone_tag_type(cloner, tag->access);
    copy->offset = tag->offset;
    map_set_pointer(&cloner->copies, tag, copy);
    return copy;
}

static Value *clone_operand(Cloner *cloner, const Value *value) {
    if (value_is_local(value))
        return cloner->locals[value->id];
    if (value->kind == VALUE_GLOBAL)
        return &cloner->module->globals.items[value->id]->value;
    return arena_copy(cloner->arena, value, sizeof(Constant));
}

static void clone_globals(Cloner *cloner, const Module *original) {
    for (size_t i = 0; i < original->globals.count; i++) {
        const Global *global = original->globals.items[i];
        Global *copy =
            global_new(cloner->module, global->value.name, clone_type(cloner, global->memory_type));
        copy->align = global->align;
        copy->internal = global->internal;
        copy->constant = global->constant;
        copy->declared = global->declared;
        if (global->bytes)
            copy->bytes = arena_copy(cloner->arena, global->bytes, global->memory_type->size);
    }
    Global **copies = cloner->module->globals.items;
    for (size_t i = 0; i < original->globals.count; i++)
        for (size_t p = 0; p < original->globals.items[i]->pointers.count; p++) {
            GlobalPointer pointer = original->globals.items[i]->pointers.items[p];
            pointer.target = copies[pointer.target->value.id];
            VEC_PUSH(cloner->arena, &copies[i]->pointers, pointer);
        }
}

static void clone_signature(Cloner *cloner, const Function *function) {
    Function *copy = arena_copy(cloner->arena, function, sizeof *function);
    copy->name = arena_strdup(cloner->arena, function->name);
    copy->module = cloner->module;
    copy->first = copy->last = NULL;
    copy->params = arena_copy(cloner->arena, function->params, copy->param_count * sizeof(Param));
    for (size_t i = 0; i < copy->param_count; i++) {
        Value *param = &copy->params[i].value;
        param->name = arena_strdup(cloner->arena, param->name);
        param->uses = NULL;
    }
    VEC_PUSH(cloner->arena, &cloner->module->functions, copy);
}

static Inst *clone_bare_inst(Cloner *cloner, Function *function, const Inst *inst) {
    Inst *copy = inst_new_like(function, inst);
    copy->value.id = inst->value.id;
    copy->value.name = arena_strdup(cloner->arena, inst->value.name);
    copy->memory_type = clone_type(cloner, inst->memory_type);
    copy->tag = clone_tag(cloner, inst->tag);
    if (inst->callee)
        copy->callee = cloner->module->functions.items[inst->callee->id];
    return copy;
}

static void clone_body(Cloner *cloner, Function *copy, const Function *function) {
    Arena *arena = cloner->arena;
    cloner->locals = NEW_ARRAY(arena, Value *, function->value_id_limit);
    cloner->blocks = NEW_ARRAY(arena, Block *, function->block_id_limit);
    for (size_t i = 0; i < copy->param_count; i++)
        cloner->locals[i] = &copy->params[i].value;
    FOR_EACH_BLOCK (block, function) {
        Block *block_copy = cloner->blocks[block->id] = block_new(copy, block->name);
        block_copy->id = block->id;
        FOR_EACH_INST (inst, block) {
            inst_append(clone_bare_inst(cloner, copy, inst), block_copy);
            cloner->locals[inst->value.id] = &block_copy->last->value;
        }
    }
    FOR_EACH_BLOCK (block, function) {
        for (size_t i = 0; i < block->preds.count; i++)
            VEC_PUSH(arena, &cloner->blocks[block->id]->preds,
                     cloner->blocks[block->preds.items[i]->id]);
        FOR_EACH_INST (inst, block) {
            Inst *inst_copy = as_inst(cloner->locals[inst->value.id]);
            for (size_t i = 0; i < inst->operand_count; i++)
                inst_add_operand(copy, inst_copy, clone_operand(cloner, inst_operand(inst, i)));
            for (size_t i = 0; i < inst->block_count; i++)
                inst_copy->blocks[inst_copy->block_count++] = cloner->blocks[inst->blocks[i]->id];
        }
    }
    copy->value_id_limit = function->value_id_limit;
    copy->block_id_limit = function->block_id_limit;
}

Module *module_clone(Arena *arena, const Module *module) {
    Cloner cloner = {.arena = arena, .module = module_new(arena), .copies = {.arena = arena}};
    clone_globals(&cloner, module);
    for (size_t i = 0; i < module->functions.count; i++)
        clone_signature(&cloner, module->functions.items[i]);
    for (size_t i = 0; i < module->functions.count; i++)
        clone_body(&cloner, cloner.module->functions.items[i], module->functions.items[i]);
    return cloner.module;
}
