#include "ir/legalize/legalizer.h"

static void lower_module(Module *module, const AggregateAbi *abi) {
    Arena scratch = {0};
    Legalizer legalizer = {.module = module,
                           .abi = abi,
                           .scratch = &scratch,
                           .pieces = {.arena = &scratch},
                           .result_slots = {.arena = &scratch}};
    lower_linkage(module);
    adopt_extensions(module);
    spell_out_calls(module);
    for (size_t i = 0; i < module->functions.count; i++)
        lower_signature(&legalizer, module->functions.items[i]);
    for (size_t i = 0; i < module->functions.count; i++) {
        expand_atomics(&legalizer, module->functions.items[i]);
        lower_body(&legalizer, module->functions.items[i]);
    }
    drop_attributes(module);
    arena_free(&scratch);
}

static void leave_undefined(Module *module, const char *symbol) {
    Function *function = module_find_function(module, symbol);
    if (function)
        function_erase_body(function);
    else
        erase_initializer(module_find_global(module, symbol));
}

const Module *legalized(Arena *arena, const Module *module, const AggregateAbi *abi,
                        UnsupportedVec *refused, Error *error) {
    if (module_is_basic(module))
        return module;
    UnsupportedVec found = find_refusals(arena, module, abi);
    if (found.count && (!refused || module->unsupported)) {
        unsupported_error(found.items[0], error);
        return NULL;
    }
    refuse_dependents(arena, module, &found);
    Module *copy = module_clone(arena, module);
    for (size_t i = 0; i < found.count; i++) {
        leave_undefined(copy, found.items[i]->symbol);
        VEC_PUSH(arena, refused, found.items[i]);
    }
    lower_module(copy, abi);
    return copy;
}
