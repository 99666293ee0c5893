// Rewriting a module into what C has words for. The result is one of the things that the module may
// do. What cannot be rewritten stays, for refusals.c to name.
#include "ir/c/writer.h"
#include "ir/core/build.h"
#include "ir/legalize/legalize.h"

// Their result, if anything needs it, is their pointer or their first operand.
static bool only_informs(const Inst *inst) {
    switch (inst->op) {
    case OP_SCOPE_DECL:
    case OP_SIDEEFFECT:
    case OP_INVARIANT_START:
    case OP_INVARIANT_END:
    case OP_LAUNDER_GROUP:
    case OP_STRIP_GROUP:
    case OP_THREADLOCAL_ADDRESS:
        return true;
    default:
        return opcode_has(inst->op, TRAIT_HINT);
    }
}

static bool needs_expanding(const Inst *inst) {
    if (!opcode_has(inst->op, TRAIT_INTRINSIC) || c_prints_opcode(inst->op) ||
        opcode_has(inst->op, TRAIT_READS | TRAIT_WRITES | TRAIT_PINNED))
        return false;
    for (size_t i = 0; i < inst->operand_count; i++)
        if (!type_is_scalar(inst_operand(inst, i)->type))
            return false;
    return inst->operand_count > 0;
}

// A module whose one function returns the intrinsic's result, or a field of it. Its parameters
// stand for the operands that are not constants.
static Module *module_for(Arena *arena, const Inst *inst, int32_t field) {
    Module *module = module_new(arena);
    const Type *whole = type_intern(module->types, inst->value.type);
    const Type *result = whole->kind == TYPE_STRUCT ? whole->fields[field] : whole;
    const Type **types = NEW_ARRAY(arena, const Type *, inst->operand_count);
    Value **operands = NEW_ARRAY(arena, Value *, inst->operand_count);
    for (size_t i = 0; i < inst->operand_count; i++)
        types[i] = inst_operand(inst, i)->type;
    Function *function = function_new(module, "expansion", result, types, inst->operand_count);
    for (size_t i = 0; i < inst->operand_count; i++)
        operands[i] =
            as_constant(inst_operand(inst, i)) ? inst_operand(inst, i) : &function->params[i].value;
    Builder at = builder_at_end(block_new(function, "entry"));
    Value *value = &build_inst(&at, inst->op, whole, operands, inst->operand_count)->value;
    if (whole != result) {
        Inst *member = build_inst(&at, OP_EXTRACTVALUE, result, &value, 1);
        member->indices = arena_copy(arena, &field, sizeof field);
        member->index_count = 1;
        value = &member->value;
    }
    build_ret(&at, value);
    return module;
}

// Puts the built-in compiler's straight-line code for the intrinsic before it. NULL if it has none.
static Value *expansion(Inst *inst, int32_t field) {
    Function *function = inst->block->function;
    Arena *arena = function->module->arena;
    const Module *basic = legalized(arena, module_for(arena, inst, field), &(Error){0});
    const Function *code = basic ? basic->functions.items[0] : NULL;
    if (!code || basic->functions.count > 1 || code->first->next)
        return NULL;
    Value **copies = NEW_ARRAY(arena, Value *, code->value_id_limit);
    for (size_t i = 0; i < inst->operand_count; i++)
        copies[i] = inst_operand(inst, i);
    FOR_EACH_INST (step, code->first) {
        Inst *copy = inst_new_like(function, step);
        for (size_t i = 0; i < step->operand_count; i++) {
            Value *operand = inst_operand(step, i);
            operand = value_is_local(operand) ? copies[operand->id] : operand;
            if (step->op == OP_RET)
                return operand;
            inst_add_operand(function, copy, operand);
        }
        inst_insert_before(copy, inst);
        copies[step->value.id] = &copy->value;
    }
    return NULL;
}

static Value *expanded(Inst *inst) {
    const Type *type = inst->value.type;
    if (type->kind != TYPE_STRUCT)
        return expansion(inst, 0);
    Module *module = inst->block->function->module;
    Builder at = builder_before(inst);
    Value *result = poison_new(module, type);
    for (int32_t field = 0; field < (int32_t)type->count; field++) {
        Value *operands[] = {result, expansion(inst, field)};
        if (!operands[1])
            return NULL;
        Inst *insert = build_inst(&at, OP_INSERTVALUE, type, operands, COUNT_OF(operands));
        insert->indices = arena_copy(module->arena, &field, sizeof field);
        insert->index_count = 1;
        result = &insert->value;
    }
    return result;
}

static void lower_intrinsic(Inst *inst) {
    Value *result = needs_expanding(inst) && !only_informs(inst) ? expanded(inst) : NULL;
    if (only_informs(inst) && inst->value.uses)
        result = inst_operand(inst, inst->op == OP_INVARIANT_START);
    if (result)
        value_replace_uses(&inst->value, result);
    if (result || only_informs(inst))
        inst_erase(inst);
}

// The caller passes the address, and the callee starts by making its copy.
static void copy_byval(Function *function, Param *param) {
    const Type *type = param->attributes.type;
    Inst *copy = as_inst(build_alloca(function, type));
    copy->align = param->attributes.align > copy->align ? param->attributes.align : copy->align;
    value_replace_uses(&param->value, &copy->value);
    Builder at = builder_before(copy->next);
    Value *operands[] = {&copy->value, &param->value,
                         build_constant(&at, type_int(64), type->size)};
    build_inst(&at, OP_MEMCPY, type_void(), operands, COUNT_OF(operands));
    attributes_remove(&param->attributes, ~(ATTR_BYVAL | ATTR_ALIGN));
}

static void lower_function(Function *function) {
    for (size_t i = 0; function->first && i < function->param_count; i++)
        if (param_has(&function->params[i], ATTR_BYVAL))
            copy_byval(function, &function->params[i]);
    function_erase_unreachable(function);
    c_scalarize(function);
    FOR_EACH_BLOCK (block, function)
        FOR_EACH_INST_SAFE (inst, block)
            lower_intrinsic(inst);
}

static bool needs_lowering(const Function *function) {
    if (function->first && c_has_byval(function))
        return true;
    FOR_EACH_BLOCK (block, function)
        FOR_EACH_INST (inst, block)
            if (only_informs(inst) || needs_expanding(inst) || c_needs_scalarizing(inst))
                return true;
    return false;
}

bool c_has_byval(const Function *function) {
    for (size_t i = 0; i < function->param_count; i++)
        if (param_has(&function->params[i], ATTR_BYVAL))
            return true;
    return false;
}

Module *c_lowered(Arena *arena, Module *module) {
    Module *lowered = module;
    for (size_t i = 0; module && i < module->functions.count; i++) {
        if (!needs_lowering(module->functions.items[i]))
            continue;
        if (lowered == module)
            lowered = module_clone(arena, module);
        lower_function(lowered->functions.items[i]);
    }
    return lowered;
}
