#include "gen/inputs/undef_operands.h"

#include "ir/core/edit/build.h"

static const char *unused_name(const Module *module, const char *stem) {
    const char *name = stem;
    for (unsigned i = 1; module_find_global(module, name) || module_find_function(module, name);
         i++)
        name = arena_printf(module->arena, "%s.%u", stem, i);
    return name;
}

// It may answer otherwise each time, so that a loop goes round and ends, and it aliases nothing.
static Function *declare_condition(Module *module) {
    Function *condition =
        function_new(module, unused_name(module, "undef.condition"), type_int(1), NULL, 0);
    condition->attributes.flags = ATTR_NOUNWIND | ATTR_WILLRETURN | ATTR_NOSYNC | ATTR_NOFREE;
    attributes_set_memory(&condition->attributes,
                          (MemoryEffects){.inaccessible = ACCESS_READ_WRITE});
    condition->result_attributes.flags = ATTR_NOUNDEF | ATTR_ZEROEXT;
    return condition;
}

static Value *load_new_global(Function *function, const Type *type) {
    Module *module = function->module;
    Global *global = global_new(module, unused_name(module, "undef"), type);
    Builder at = builder_before(function->first->first);
    return build_load(&at, type, &global->value);
}

static bool is_replaceable(const Use *use) {
    const Value *value = use->value;
    Opcode op = use->user->op;
    return (value->kind == VALUE_UNDEF || value->kind == VALUE_POISON) &&
           type_is_basic(value->type) && op != OP_LANDINGPAD && op != OP_LIFETIME_START &&
           op != OP_LIFETIME_END;
}

bool replace_undef_operands(Function *function) {
    Function *condition = NULL;
    Map loads = {.arena = function->module->arena}; // by type
    FOR_EACH_BLOCK (block, function)
        FOR_EACH_INST (inst, block)
            for (size_t i = 0; i < inst->operand_count; i++) {
                const Type *type = inst_operand(inst, i)->type;
                if (!is_replaceable(&inst->operands[i]))
                    continue;
                if (inst->op == OP_BRANCH) {
                    condition = condition ? condition : declare_condition(function->module);
                    Builder at = builder_before(inst);
                    inst_set_operand(inst, i, build_call(&at, condition, NULL, 0));
                    continue;
                }
                if (!map_get_pointer(&loads, type))
                    map_set_pointer(&loads, type, load_new_global(function, type));
                inst_set_operand(inst, i, map_get_pointer(&loads, type));
            }
    if (!condition && !loads.count)
        return false;
    attributes_remove(&function->attributes, ATTR_MEMORY | ATTR_SPECULATABLE);
    return true;
}
