#include "ir/legalize/legalizer.h"

// After legalize_check, nothing uses these.
static void remove_odd_declarations(Module *module) {
    for (size_t i = module->functions.count; i-- > 0;) {
        Function *function = module->functions.items[i];
        if (!function->first && !signature_is_basic(function))
            module_remove_function(module, function);
    }
}

bool legalize_module(Module *module, Error *error) {
    if (module_is_basic(module))
        return true;
    if (!legalize_check(module, error))
        return false;
    Arena scratch = {0};
    Legalizer legalizer = {.module = module,
                           .scratch = &scratch,
                           .pieces = {.arena = &scratch},
                           .result_slots = {.arena = &scratch}};
    lower_linkage(module);
    remove_odd_declarations(module);
    adopt_call_attributes(module);
    for (size_t i = 0; i < module->functions.count; i++)
        lower_signature(&legalizer, module->functions.items[i]);
    for (size_t i = 0; i < module->functions.count; i++)
        lower_body(&legalizer, module->functions.items[i]);
    drop_attributes(module);
    arena_free(&scratch);
    return true;
}

const Module *legalized(Arena *arena, const Module *module, Error *error) {
    if (module_is_basic(module))
        return module;
    Module *copy = module_clone(arena, module);
    return legalize_module(copy, error) ? copy : NULL;
}
