// Decides which numbers in memory a model reads and writes.
#include "gen/models/modeller.h"

#include "ir/case/library.h"
#include "support/bits.h"

enum { OUTSIDE_SIZE = 64, LARGEST_OUTSIDE = 64 << 10 };

Global *own_global(Modeller *modeller, const char *name, const Type *type) {
    Global *global = module_find_global(modeller->models, name);
    return global ? global : global_new(modeller->models, name, type);
}

Global *mirror_global(Modeller *modeller, const Global *original) {
    Global *global = own_global(modeller, original->value.name,
                                type_intern(modeller->models->types, original->memory_type));
    global->per_thread = original->per_thread;
    global->align = original->align;
    global->constant = original->constant;
    global->declared = !original->declared;
    return global;
}

// Models return it, so it is as large and as aligned as any result is promised to be.
Value *outside_global(Modeller *modeller) {
    Global *outside = module_find_global(modeller->models, OUTSIDE_GLOBAL);
    if (outside)
        return &outside->value;
    uint64_t size = OUTSIDE_SIZE;
    uint32_t align = 8;
    for (size_t i = 0; i < modeller->contracts.count; i++) {
        const Attributes *result = &modeller->contracts.items[i].result;
        uint64_t readable = result->dereferenceable | result->dereferenceable_or_null;
        uint64_t needed = readable + result->align + 1; // see RESULTS_LEAST
        size = needed > size && needed <= LARGEST_OUTSIDE ? align_up(needed, 8) : size;
        align = result->align > align && result->align <= GUEST_PAGE_SIZE ? result->align : align;
    }
    outside = global_new(modeller->models, OUTSIDE_GLOBAL,
                         type_array(modeller->models->types, type_int(64), size / 8));
    outside->align = align;
    return &outside->value;
}

void add_cell(Modeller *modeller, CellVec *cells, Value *address, uint64_t room, Access access) {
    unsigned size = room >= 8 ? 8 : room >= 4 ? 4 : room >= 2 ? 2 : (unsigned)room;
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
        Access allowed = access & (field.local ? ACCESS_WRITE : ACCESS_READ_WRITE);
        if (!allowed || field.offset < start || field.offset + field.size > end)
            continue;
        Value *address = offset_address(modeller, base, field.offset);
        VEC_PUSH(modeller->arena, cells, (ModelCell){address, field.size, allowed, true});
    }
}

// The bytes at the start of a global that a model may touch.
static uint64_t leading_number_size(const Global *global) {
    if (!global_is_settable(global) || !global->memory_type->size)
        return 0;
    const Type *type = global->memory_type;
    while (type->count)
        type = member_type(type, 0);
    if (type->kind == TYPE_PTR || type->bits % 8)
        return 0;
    return type->bits / 8 < MODEL_ACCESS_SIZE ? type->bits / 8 : MODEL_ACCESS_SIZE;
}

static void add_other_cells(Modeller *modeller, CellVec *cells, Access access) {
    size_t count = 0, limit = modeller->wide ? WIDE_MODEL_GLOBAL_LIMIT : MODEL_GLOBAL_LIMIT;
    for (size_t i = 0; i < modeller->module->globals.count && count < limit; i++) {
        const Global *global = modeller->module->globals.items[i];
        uint64_t size = leading_number_size(global);
        if (size) {
            add_cell(modeller, cells, &mirror_global(modeller, global)->value, size, access);
            count++;
        }
        FieldVec fields = fields_of_global(&modeller->fields, global);
        if (fields.count && global_is_settable(global))
            add_field_cells(modeller, cells, &mirror_global(modeller, global)->value, fields, size,
                            UINT64_MAX, access);
    }
    if (count < limit)
        add_cell(modeller, cells, outside_global(modeller), MODEL_ACCESS_SIZE, access);
}

static void add_argument_cells(Modeller *modeller, CellVec *cells, size_t index) {
    const ParamContract *contract = &modeller->contract->params[index];
    const Param *declared = &modeller->contract->declaration->params[index];
    Value *param = &modeller->model->params[index].value;
    Access access = modeller->freedom.arguments[index];
    if (param->type != type_ptr() || attributes_have(&contract->abi, ATTR_SRET))
        return;
    add_cell(modeller, cells, param, contract->size,
             access & ~fields_denied_access(&modeller->fields, declared));
    uint64_t end = contract->abi.type                    ? contract->abi.type->size
                   : is_speculatable(modeller->contract) ? contract->size
                                                         : UINT64_MAX;
    add_field_cells(modeller, cells, param, fields_of_param(&modeller->fields, declared),
                    MODEL_ACCESS_SIZE, end, access);
}

static void add_errno_cell(Modeller *modeller, CellVec *cells, Access access) {
    const Function *locator = module_find_function(modeller->module, "__errno_location");
    if (access && locator && library_knows(locator))
        add_cell(modeller, cells, call_runtime(modeller, locator->name, type_ptr(), NULL, 0),
                 type_int(32)->size, access);
}

CellVec find_cells(Modeller *modeller) {
    MemoryEffects memory = modeller->freedom.memory;
    CellVec cells = {0};
    for (size_t i = 0; i < modeller->model->param_count; i++)
        add_argument_cells(modeller, &cells, i);
    if (memory.other)
        add_other_cells(modeller, &cells, memory.other);
    if (modeller->wide)
        add_errno_cell(modeller, &cells, memory.error_number);
    if (memory.inaccessible && modeller->keeps_state) {
        Global *state = own_global(modeller, STATE_GLOBAL, type_int(64));
        state->internal = true;
        add_cell(modeller, &cells, &state->value, 8, memory.inaccessible);
    }
    return cells;
}
