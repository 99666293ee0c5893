// Decides which numbers in memory a model reads and writes.
#include "gen/models/modeller.h"
#include "ir/core/call.h"

enum { OUTSIDE_SIZE = 64 };

static void narrow_allowance(Allowance *allowance, const Value *argument) {
    const Global *global = as_global(argument);
    const Inst *local = as_op(argument, OP_ALLOCA);
    uint64_t size = global                  ? global->memory_type->size
                    : local                 ? local->memory_type->size
                    : as_constant(argument) ? 0
                                            : UINT64_MAX;
    if (size < allowance->size)
        allowance->size = size;
    if (global && global->constant)
        allowance->access &= ACCESS_READ;
}

static Allowance *declared_allowances(Arena *arena, const Function *function) {
    Allowance *allowances = NEW_ARRAY(arena, Allowance, function->param_count);
    for (size_t i = 0; i < function->param_count; i++) {
        uint64_t size = function->params[i].attributes.dereferenceable;
        if (!size && !is_speculatable(function))
            size = MODEL_ACCESS_SIZE;
        allowances[i] = (Allowance){size, function_memory(function).argument &
                                              ~attributes_denied(&function->params[i].attributes)};
    }
    return allowances;
}

void find_allowances(Modeller *modeller) {
    const Module *module = modeller->module;
    modeller->allowances = NEW_ARRAY(modeller->arena, Allowance *, module->functions.count);
    for (size_t i = 0; i < module->functions.count; i++)
        if (needs_model(module->functions.items[i]))
            modeller->allowances[i] =
                declared_allowances(modeller->arena, module->functions.items[i]);
    for (size_t i = 0; i < module->functions.count; i++)
        FOR_EACH_BLOCK (block, module->functions.items[i])
            FOR_EACH_INST (inst, block) {
                Allowance *allowances =
                    inst->op == OP_CALL ? modeller->allowances[call_callee(inst)->id] : NULL;
                for (size_t j = 0; allowances && j < call_callee(inst)->param_count; j++)
                    narrow_allowance(&allowances[j], inst_operand(inst, j));
            }
}

Global *own_global(Modeller *modeller, const char *name, const Type *type) {
    Global *global = module_find_global(modeller->models, name);
    return global ? global : global_new(modeller->models, name, type);
}

Global *mirror_global(Modeller *modeller, const Global *original) {
    Global *global = own_global(modeller, original->value.name, original->memory_type);
    global->align = original->align;
    global->constant = original->constant;
    global->declared = !original->declared;
    return global;
}

Value *outside_global(Modeller *modeller) {
    const Type *type = type_array(modeller->models->types, type_int(64), OUTSIDE_SIZE / 8);
    return &own_global(modeller, MODEL_OUTSIDE_GLOBAL, type)->value;
}

void add_cell(Modeller *modeller, CellVec *cells, Value *address, uint64_t room, Access access) {
    unsigned size = room >= 8 ? 8 : room >= 4 ? 4 : room >= 2 ? 2 : (unsigned)room;
    if (is_speculatable(modeller->declaration))
        access &= ACCESS_READ;
    if (size && access)
        VEC_PUSH(modeller->arena, cells, (ModelCell){address, size, access, false});
}

Value *offset_address(Modeller *modeller, Value *base, uint64_t offset) {
    Value *index = build_constant(&modeller->at, type_int(64), offset);
    return build_gep(&modeller->at, type_int(8), base, &index, 1);
}

// Adds the fields that lie between the offsets `start` and `end`.
static void add_field_cells(Modeller *modeller, CellVec *cells, Value *base, FieldVec fields,
                            uint64_t start, uint64_t end, Access access) {
    for (size_t i = 0; i < fields.count && cells->count < WIDE_MODEL_CELL_LIMIT; i++) {
        AccessedField field = fields.items[i];
        Access allowed = access & (field.local ? ACCESS_WRITE : ACCESS_READ_WRITE) &
                         (is_speculatable(modeller->declaration) ? ACCESS_READ : ACCESS_READ_WRITE);
        if (!allowed || field.offset < start || field.offset + field.size > end)
            continue;
        Value *address = offset_address(modeller, base, field.offset);
        VEC_PUSH(modeller->arena, cells, (ModelCell){address, field.size, allowed, true});
    }
}

// The bytes at the start of a global that a model may touch.
static uint64_t leading_number_size(const Global *global) {
    if (global->internal || global->constant || !global->memory_type->size)
        return 0;
    const Type *type = global->memory_type;
    while (type->kind == TYPE_ARRAY || (type->kind == TYPE_STRUCT && type->count))
        type = type->kind == TYPE_ARRAY ? type->element : type->fields[0];
    if (type->kind == TYPE_PTR || type->bits % 8)
        return 0;
    return type->bits / 8 < MODEL_ACCESS_SIZE ? type->bits / 8 : MODEL_ACCESS_SIZE;
}

static void add_other_cells(Modeller *modeller, CellVec *cells, Access access) {
    size_t count = 0;
    for (size_t i = 0; i < modeller->module->globals.count && count < modeller->global_limit; i++) {
        const Global *global = modeller->module->globals.items[i];
        uint64_t size = leading_number_size(global);
        if (size) {
            add_cell(modeller, cells, &mirror_global(modeller, global)->value, size, access);
            count++;
        }
        FieldVec fields = fields_of_global(&modeller->fields, global);
        if (fields.count && !global->internal && !global->constant)
            add_field_cells(modeller, cells, &mirror_global(modeller, global)->value, fields, size,
                            UINT64_MAX, access);
    }
    if (count < modeller->global_limit)
        add_cell(modeller, cells, outside_global(modeller), MODEL_ACCESS_SIZE, access);
}

CellVec find_cells(Modeller *modeller) {
    const Function *declaration = modeller->declaration;
    CellVec cells = {0};
    for (size_t i = 0; i < declaration->param_count; i++) {
        const Allowance *allowance = &modeller->allowances[declaration->id][i];
        Value *param = &modeller->model->params[i].value;
        if (param->type != type_ptr())
            continue;
        Access denied = fields_denied_access(&modeller->fields, &declaration->params[i]);
        add_cell(modeller, &cells, param, allowance->size, allowance->access & ~denied);
        add_field_cells(
            modeller, &cells, param, fields_of_param(&modeller->fields, &declaration->params[i]),
            MODEL_ACCESS_SIZE, is_speculatable(declaration) ? allowance->size : UINT64_MAX,
            allowance->access);
    }
    if (function_memory(declaration).other)
        add_other_cells(modeller, &cells, function_memory(declaration).other);
    if (function_memory(declaration).inaccessible && modeller->keeps_state) {
        Global *state = own_global(modeller, STATE_GLOBAL, type_int(64));
        state->internal = true;
        add_cell(modeller, &cells, &state->value, 8, function_memory(declaration).inaccessible);
    }
    return cells;
}
