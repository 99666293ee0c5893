// Finds an attribute that the interpreter does not honour, and that an input or a model may
// therefore break.
//
// Most attributes are not of this kind. Those that a front end or an optimizer infers, such as
// readonly on a definition's parameter, hold on every defined run.
#include "ir/llvm/import/importer.h"

// Of a value that comes from an input.
static const uint64_t on_inputs =
    ATTR_RANGE | ATTR_NOFPCLASS | ATTR_DEREFERENCEABLE_OR_NULL | ATTR_WRITABLE;
// Of a load, and of the result of a model.
static const uint64_t on_results = ATTR_RANGE | ATTR_NOFPCLASS | ATTR_NOALIAS | ATTR_NONNULL |
                                   ATTR_ALIGN | ATTR_DEREFERENCEABLE | ATTR_DEREFERENCEABLE_OR_NULL;

static const char *first_name(uint64_t flags) {
    return flags ? attribute_table[__builtin_ctzll(flags)].name : NULL;
}

static unsigned packed(MemoryEffects memory) {
    return memory.argument | memory.inaccessible << 2 | (memory.other | memory.error_number) << 4;
}

// Models honour what all calls promise.
static bool promises_differ(const Inst *a, const Inst *b) {
    bool differ = packed(call_memory(a)) != packed(call_memory(b)) ||
                  call_has_attribute(a, ATTR_WILLRETURN) != call_has_attribute(b, ATTR_WILLRETURN);
    for (size_t i = 0; i < call_callee(a)->param_count; i++) {
        Access declared = attributes_denied(&call_callee(a)->params[i].attributes);
        differ |= (declared | attributes_denied(call_argument_attributes(a, i))) !=
                  (declared | attributes_denied(call_argument_attributes(b, i)));
    }
    return differ;
}

static const char *dropped_from_model(const Inst *call, const Inst **earlier) {
    const Function *callee = call_callee(call);
    uint64_t found = (inst_attributes(call)->flags | callee->result_attributes.flags) & on_results;
    // A model returns its pointer argument.
    uint64_t on_arguments =
        ATTR_RETURNED | ATTR_INITIALIZES | (callee->return_type == type_ptr() ? ATTR_CAPTURES : 0);
    for (size_t i = 0; i < callee->param_count; i++)
        found |= (callee->params[i].attributes.flags | call_argument_attributes(call, i)->flags) &
                 on_arguments;
    if (!found && *earlier && promises_differ(call, *earlier))
        return "an attribute that only some calls have";
    *earlier = call;
    return first_name(found);
}

static const char *dropped_from_instruction(Arena *arena, const Inst *inst, const Inst **calls) {
    if (inst->flags & FAST_MATH_FLAGS)
        return "a fast-math flag";
    if (inst->flags & FLAG_INVARIANT_GROUP)
        return "!invariant.group";
    if (inst->op == OP_FMULADD)
        return "the freedom to fuse llvm.fmuladd";
    if (inst->op == OP_INVARIANT_START)
        return "invariant.start";
    if (inst->op == OP_ASSUME && inst->operand_count > 1)
        return "assume with an operand bundle";
    if (inst->metadata && inst->op != OP_SCOPE_DECL && inst->metadata->scopes.count)
        return "!alias.scope";
    if (inst->metadata && inst->metadata->noalias.count)
        return "!noalias";
    if (inst->op == OP_LOAD && attributes_have(inst_attributes(inst), on_results))
        return arena_printf(arena, "!%s", first_name(inst->attributes->flags & on_results));
    const Function *callee = call_callee(inst);
    if (callee && callee->linkage == LINKAGE_AVAILABLE_EXTERNALLY)
        return "the available_externally definition";
    return callee && !callee->first ? dropped_from_model(inst, &calls[callee->id]) : NULL;
}

static const char *dropped_from_global(const Global *global) {
    if (global->linkage == LINKAGE_AVAILABLE_EXTERNALLY)
        return "the available_externally definition";
    // An optimizer may choose other bytes, if it can tell that nothing else has written them.
    return global->undefined && (global->constant || global->internal)
               ? "the undef or poison initializer"
               : NULL;
}

static void note(Module *module, const char *dropped, const char *symbol) {
    if (dropped && !module->dropped_attribute)
        module->dropped_attribute = arena_printf(module->arena, "%s in @%s", dropped, symbol);
}

void find_dropped_attributes(Module *module) {
    for (size_t i = 0; i < module->globals.count; i++) {
        const Global *global = module->globals.items[i];
        note(module, dropped_from_global(global), global->value.name);
    }
    const Inst **calls = NEW_ARRAY(module->arena, const Inst *, module->functions.count);
    for (size_t i = 0; i < module->functions.count; i++) {
        const Function *function = module->functions.items[i];
        for (size_t k = 0; function->first && !function->internal && k < function->param_count; k++)
            note(module, first_name(function->params[k].attributes.flags & on_inputs),
                 function->name);
        FOR_EACH_BLOCK (block, function)
            FOR_EACH_INST (inst, block)
                note(module, dropped_from_instruction(module->arena, inst, calls), function->name);
    }
}
