// A wide model may keep a pointer for later calls, and may redirect the module's own pointers.
// Either can leave a run undefined, so each depends on a global that only some inputs set. To stay
// straight-line code, a model that is switched off aims the same access at a word of its own.
#include "gen/models/modeller.h"

enum { POINTER_SIZE = 8 };

static Global *pointer_pair(Modeller *modeller, const char *name) {
    return own_global(modeller, name, type_array(modeller->models->types, type_ptr(), 2));
}

static Value *is_set(Modeller *modeller, Value *value) {
    return build_compare(&modeller->at, ICMP_NE, value,
                         build_constant(&modeller->at, value->type, 0));
}

static bool may_keep(const Modeller *modeller, const Contract *contract, const Freedom *freedom,
                     size_t index) {
    const Param *param = &contract->declaration->params[index];
    return freedom->memory.other == ACCESS_READ_WRITE && contract->params[index].may_keep &&
           contract->params[index].size && freedom->arguments[index] == ACCESS_READ_WRITE &&
           fields_is_escape(&modeller->fields, param) &&
           fields_denied_access(&modeller->fields, param) != ACCESS_READ_WRITE;
}

uint64_t find_kept_size(const Modeller *modeller) {
    uint64_t least = 0;
    for (size_t c = 0; c < modeller->contracts.count; c++) {
        const Contract *contract = &modeller->contracts.items[c];
        for (size_t i = 0; i < contract->declaration->param_count; i++) {
            uint64_t size = contract->params[i].size;
            if (may_keep(modeller, contract, &contract->some_call, i) && (!least || size < least))
                least = size;
        }
    }
    return least;
}

// The kept pointer, and a word that stands in for its target.
static Value *kept_global(Modeller *modeller) {
    Global *kept = pointer_pair(modeller, KEPT_GLOBAL);
    kept->internal = true;
    return &kept->value;
}

void keep_argument(Modeller *modeller) {
    Builder *at = &modeller->at;
    const Type *type = type_int(32);
    for (size_t i = 0; i < modeller->model->param_count; i++) {
        if (!may_keep(modeller, modeller->contract, &modeller->freedom, i))
            continue;
        Value *bits =
            build_load(at, type, &own_global(modeller, MODEL_KEEPING_GLOBAL, type)->value);
        Value *bit = build_binary(at, OP_AND, bits, build_constant(at, type, 1U << i % 32));
        Value *kept = kept_global(modeller), *old = build_load(at, type_ptr(), kept);
        Value *param = &modeller->model->params[i].value;
        build_store(at, build_select(at, is_set(modeller, bit), param, old), kept);
    }
}

void add_kept_cell(Modeller *modeller, CellVec *cells) {
    Access access = modeller->freedom.memory.other;
    if (!modeller->kept_size || !(access & ACCESS_READ) || is_speculatable(modeller->contract) ||
        modeller->contract->tail_called)
        return;
    Value *kept = kept_global(modeller), *pointer = build_load(&modeller->at, type_ptr(), kept);
    Value *stand_in = offset_address(modeller, kept, POINTER_SIZE);
    Value *address = build_select(&modeller->at, is_set(modeller, pointer), pointer, stand_in);
    add_cell(modeller, cells, address, modeller->kept_size, access);
}

static void add_places(Modeller *modeller, ValueVec *places, Value *base, FieldVec fields) {
    for (size_t i = 0; i < fields.count && places->count < WIDE_MODEL_CELL_LIMIT; i++)
        VEC_PUSH(modeller->arena, places, offset_address(modeller, base, fields.items[i].offset));
}

static ValueVec find_pointer_places(Modeller *modeller) {
    const Function *declaration = modeller->contract->declaration;
    ValueVec places = {0};
    for (size_t i = 0; i < declaration->param_count; i++) {
        if (modeller->contract->params[i].size && modeller->freedom.arguments[i] & ACCESS_WRITE)
            add_places(modeller, &places, &modeller->model->params[i].value,
                       fields_pointers_of_param(&modeller->fields, &declaration->params[i]));
    }
    for (size_t i = 0; i < modeller->module->globals.count; i++) {
        const Global *global = modeller->module->globals.items[i];
        FieldVec fields = fields_pointers_of_global(&modeller->fields, global);
        if (fields.count && global_is_settable(global))
            add_places(modeller, &places, &mirror_global(modeller, global)->value, fields);
    }
    if (modeller->fields.follows_pointers)
        VEC_PUSH(modeller->arena, &places, &pointer_pair(modeller, MODEL_REDIRECT_GLOBAL)->value);
    return places;
}

void redirect_pointers(Modeller *modeller) {
    if (modeller->freedom.memory.other != ACCESS_READ_WRITE)
        return;
    ValueVec places = find_pointer_places(modeller);
    if (!places.count)
        return;
    Builder *at = &modeller->at;
    Value *source = offset_address(modeller, &pointer_pair(modeller, MODEL_REDIRECT_GLOBAL)->value,
                                   MODEL_REDIRECT_OFFSET);
    Value *target = build_load(at, type_ptr(), source), *on = is_set(modeller, target);
    for (size_t i = 0; i < places.count; i++)
        build_store(at, target, build_select(at, on, places.items[i], source))->align = 1;
}
