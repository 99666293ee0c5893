// Lowering linkage, attributes and metadata. The basic IR has attributes only on signatures.
#include "ir/legalize/legalizer.h"

void erase_initializer(Global *global) {
    global->declared = true;
    global->bytes = NULL;
    global->pointers.count = 0;
}

static void lower_global(Module *module, Global *global) {
    if (global->linkage == LINKAGE_AVAILABLE_EXTERNALLY)
        erase_initializer(global);
    if (!memory_type_is_basic(global->memory_type))
        global->memory_type = type_array(module->types, type_int(8), global->memory_type->size);
    global->linkage = LINKAGE_EXTERNAL;
    global->unnamed_addr = ADDR_SIGNIFICANT;
    global->per_thread = false; // nothing uses one that is
    global->undefined = NULL;   // zero, as in an object file
}

void lower_linkage(Module *module) {
    for (size_t i = 0; i < module->globals.count; i++)
        lower_global(module, module->globals.items[i]);
    for (size_t i = 0; i < module->functions.count; i++) {
        Function *function = module->functions.items[i];
        if (function->linkage == LINKAGE_AVAILABLE_EXTERNALLY)
            function_erase_body(function);
        function->linkage = LINKAGE_EXTERNAL;
        function->unnamed_addr = ADDR_SIGNIFICANT;
        function->personality = NULL;
    }
}

static void adopt_from_call(Function *callee, const Inst *call) {
    for (size_t i = 0; i < callee->param_count; i++) {
        Attributes *declared = &callee->params[i].attributes;
        if (!attributes_extension(declared))
            attributes_set_extension(declared,
                                     attributes_extension(call_argument_attributes(call, i)));
    }
}

// A plain call loses its site, so its callee must ask for the extensions that the site asked for.
void adopt_extensions(Module *module) {
    for (size_t i = 0; i < module->functions.count; i++)
        FOR_EACH_BLOCK (block, module->functions.items[i])
            FOR_EACH_INST (inst, block)
                if (call_callee(inst))
                    adopt_from_call(call_callee(inst), inst);
}

static void drop_from_signature(Function *function) {
    MemoryEffects memory = function_memory(function);
    memory.other = memory.error_number = memory.other | memory.error_number;
    attributes_set_memory(&function->attributes, memory);
    attributes_remove(&function->attributes, ~BASIC_FUNCTION_ATTRIBUTES);
    attributes_remove(&function->result_attributes, ~BASIC_RESULT_ATTRIBUTES);
    for (size_t i = 0; i < function->param_count; i++) {
        Attributes *set = &function->params[i].attributes;
        if (attributes_have(set, ATTR_NONNULL) && !set->dereferenceable)
            attributes_set_dereferenceable(set, set->dereferenceable_or_null);
        attributes_remove(
            set, ~(BASIC_PARAM_ATTRIBUTES | (function->first ? ATTR_BYVAL : ACCESS_ATTRIBUTES)));
    }
}

static void drop_from_instruction(Module *module, Inst *inst) {
    inst->flags &= BASIC_FLAGS;
    if (!has_own_signature(inst)) {
        inst->site = NULL;
        inst->attributes = NULL;
    }
    inst->metadata = NULL;
    if (inst->op != OP_LOAD && inst->op != OP_STORE)
        inst->tag = NULL;
    if (inst->tag && inst->tag->immutable) {
        TbaaTag tag = {
            .base = inst->tag->base, .access = inst->tag->access, .offset = inst->tag->offset};
        inst->tag = arena_copy(module->arena, &tag, sizeof tag);
    }
}

void drop_attributes(Module *module) {
    for (size_t i = 0; i < module->functions.count; i++) {
        drop_from_signature(module->functions.items[i]);
        FOR_EACH_BLOCK (block, module->functions.items[i])
            FOR_EACH_INST (inst, block)
                drop_from_instruction(module, inst);
    }
}
