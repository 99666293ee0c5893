#include "gen/models/fields.h"

#include "ir/analysis/address.h"
#include "ir/core/call.h"

enum { FIELD_LIMIT = 8, DISTANCE_LIMIT = 1024 };

static FieldVec *entry_for(Map *map, const void *key) {
    FieldVec *list = map_get_pointer(map, key);
    if (!list) {
        list = NEW(map->arena, FieldVec);
        map_set_pointer(map, key, list);
    }
    return list;
}

static FieldVec look_up(const Map *map, const void *key) {
    const FieldVec *list = map->count ? map_get_pointer(map, key) : NULL;
    return list ? *list : (FieldVec){0};
}

static bool covers(FieldVec list, uint64_t offset, unsigned size) {
    for (size_t i = 0; i < list.count; i++)
        if (list.items[i].offset == offset && list.items[i].size >= size)
            return true;
    return false;
}

static void add_field(Arena *arena, FieldVec *list, AccessedField field) {
    if (list->count < FIELD_LIMIT && !covers(*list, field.offset, field.size))
        VEC_PUSH(arena, list, field);
}

// NULL unless the base is a whole object.
static const Type *object_type(const Value *base) {
    const Inst *local = as_op(base, OP_ALLOCA);
    return local ? local->memory_type : as_global(base) ? as_global(base)->memory_type : NULL;
}

static bool fits(const Type *object, uint64_t offset, unsigned size) {
    return offset < object->size && size <= object->size - offset;
}

// In a front end's output, a pointer variable is loaded anew for each use.
static const void *key_of(const Value *base) {
    const Inst *load = as_op(base, OP_LOAD);
    const Inst *variable = load ? as_op(inst_operand(load, 0), OP_ALLOCA) : NULL;
    return variable ? (const void *)&variable->memory_type : base;
}

static void note_access(AccessedFields *fields, const Inst *inst) {
    bool loads = inst->op == OP_LOAD;
    const Type *type = loads ? inst->value.type : inst_operand(inst, 0)->type;
    Address address = address_split(inst_operand(inst, loads ? 0 : 1));
    AccessedField field = {address.offset, type_store_size(type), as_op(address.base, OP_ALLOCA)};
    const Type *object = object_type(address.base);
    fields->follows_pointers |= loads && type == type_ptr() && !object;
    if (type == type_ptr())
        add_field(fields->pointers.arena, entry_for(&fields->pointers, key_of(address.base)),
                  field);
    else if (type->bits == 8 * field.size && !type_is_wide(type) &&
             __builtin_popcount(field.size) == 1 && !(inst->flags & FLAG_INVARIANT) &&
             (!object || fits(object, field.offset, field.size)))
        add_field(fields->by_base.arena, entry_for(&fields->by_base, key_of(address.base)), field);
}

static void offer(const Map *by_base, Map *by_param, const Param *param, Address argument) {
    FieldVec known = look_up(by_base, key_of(argument.base));
    for (size_t i = 0; i < known.count; i++) {
        AccessedField field = known.items[i];
        field.offset -= argument.offset;
        if (field.offset < DISTANCE_LIMIT)
            add_field(by_param->arena, entry_for(by_param, param), field);
    }
}

static void offer_fields(AccessedFields *fields, const Param *param, Address argument) {
    offer(&fields->by_base, &fields->by_param, param, argument);
    offer(&fields->pointers, &fields->pointers_by_param, param, argument);
}

static bool is_private(const Value *object) {
    return as_op(object, OP_ALLOCA) || (as_global(object) && as_global(object)->internal) ||
           (as_param(object) && param_has(as_param(object), ATTR_NOALIAS));
}

static void note_escape(AccessedFields *fields, const Param *param, Address argument) {
    const Value *origins[MAX_ORIGINS];
    for (size_t i = pointer_origins(argument.base, origins); i-- > 0;)
        if (is_private(origins[i]))
            map_set_pointer(&fields->escapes, param, param);
}

static void keep_shared_fields(AccessedFields *fields, const Param *param, Address argument) {
    FieldVec *list = entry_for(&fields->by_param, param);
    const Type *object = object_type(argument.base);
    for (size_t i = list->count; i-- > 0;) {
        AccessedField *field = &list->items[i];
        uint64_t offset = argument.offset + field->offset;
        field->local |= as_op(argument.base, OP_ALLOCA) != NULL;
        if (object ? !fits(object, offset, field->size)
                   : !covers(look_up(&fields->by_base, key_of(argument.base)), offset, field->size))
            VEC_REMOVE(list, i);
    }
}

static void deny_harm(AccessedFields *fields, const Param *param, Address argument) {
    Access denied = fields_denied_access(fields, param);
    if (covers(look_up(&fields->pointers, key_of(argument.base)), argument.offset, 1))
        denied = ACCESS_READ_WRITE;
    else if (as_op(argument.base, OP_ALLOCA) && !map_get_pointer(&fields->written, argument.base))
        denied |= ACCESS_READ;
    map_set_pointer(&fields->denied, param,
                    arena_copy(fields->denied.arena, &denied, sizeof denied));
}

static void note_writes(AccessedFields *fields, const Inst *inst) {
    bool writes = opcode_has(inst->op, TRAIT_WRITES) && inst->op != OP_LIFETIME_START &&
                  inst->op != OP_LIFETIME_END;
    for (size_t i = inst->op == OP_STORE; writes && i < inst_argument_count(inst); i++) {
        const Value *operand = inst_operand(inst, i);
        if (operand->type == type_ptr())
            map_set_pointer(&fields->written, address_strides(operand).root, inst);
    }
}

static void visit_arguments(AccessedFields *fields, const Inst *inst,
                            void (*visit)(AccessedFields *fields, const Param *param,
                                          Address argument)) {
    const Function *callee = call_callee(inst);
    for (size_t i = 0; callee && !callee->first && i < callee->param_count; i++)
        if (callee->params[i].value.type == type_ptr())
            visit(fields, &callee->params[i], address_split(inst_operand(inst, i)));
}

AccessedFields fields_find(Arena *arena, const Module *module) {
    Map empty = {.arena = arena};
    AccessedFields fields = {empty, empty, empty, empty, empty, empty, empty, false};
    InstVec all = {0};
    for (size_t f = 0; f < module->functions.count; f++)
        FOR_EACH_BLOCK (block, module->functions.items[f])
            FOR_EACH_INST (inst, block) {
                VEC_PUSH(arena, &all, inst);
                if (inst->op == OP_LOAD || inst->op == OP_STORE)
                    note_access(&fields, inst);
            }
    for (size_t i = 0; i < all.count; i++) {
        visit_arguments(&fields, all.items[i], offer_fields);
        visit_arguments(&fields, all.items[i], deny_harm);
        visit_arguments(&fields, all.items[i], note_escape);
        note_writes(&fields, all.items[i]);
    }
    for (size_t i = 0; i < all.count; i++)
        visit_arguments(&fields, all.items[i], keep_shared_fields);
    return fields;
}

Access fields_denied_access(const AccessedFields *fields, const Param *param) {
    const Access *denied = fields->denied.count ? map_get_pointer(&fields->denied, param) : NULL;
    return denied ? *denied : ACCESS_NONE;
}

FieldVec fields_of_global(const AccessedFields *fields, const Global *global) {
    return look_up(&fields->by_base, &global->value);
}

FieldVec fields_of_param(const AccessedFields *fields, const Param *param) {
    return look_up(&fields->by_param, param);
}

FieldVec fields_pointers_of_global(const AccessedFields *fields, const Global *global) {
    return look_up(&fields->pointers, &global->value);
}

FieldVec fields_pointers_of_param(const AccessedFields *fields, const Param *param) {
    return look_up(&fields->pointers_by_param, param);
}

bool fields_is_escape(const AccessedFields *fields, const Param *param) {
    return fields->escapes.count && map_get_pointer(&fields->escapes, param);
}
