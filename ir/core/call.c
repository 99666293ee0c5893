#include "ir/core/call.h"

#include "ir/core/edit/edit.h"

const char *const bundle_names[BUNDLE_COUNT] = {
#define BUNDLE(id, name) name,
    BUNDLE_KINDS(BUNDLE)
#undef BUNDLE
};

size_t call_bundle_start(const Inst *call, size_t bundle) {
    size_t start = inst_argument_count(call);
    for (size_t i = 0; i < bundle; i++)
        start += call->site->bundles[i].operand_count;
    return start;
}

CallConv call_convention(const Inst *call) {
    const Function *callee = call_callee(call);
    return callee ? callee->convention : call->site ? call->site->convention : CONVENTION_C;
}

const Attributes *call_site_attributes(const Inst *call) {
    return call->site ? &call->site->attributes : &no_attributes;
}

const Attributes *call_argument_attributes(const Inst *call, size_t index) {
    const CallSite *site = call->site;
    return site && index < site->argument_count ? &site->arguments[index] : &no_attributes;
}

bool call_has_attribute(const Inst *call, uint64_t any_of_attributes) {
    const Function *callee = call_callee(call);
    return (callee && function_has(callee, any_of_attributes)) ||
           attributes_have(call_site_attributes(call), any_of_attributes);
}

bool call_argument_has(const Inst *call, size_t index, uint64_t any_of_attributes) {
    const Function *callee = call_callee(call);
    return (callee && index < callee->param_count &&
            param_has(&callee->params[index], any_of_attributes)) ||
           attributes_have(call_argument_attributes(call, index), any_of_attributes);
}

MemoryEffects call_memory(const Inst *call) {
    const Function *callee = call_callee(call);
    MemoryEffects declared = callee ? function_memory(callee) : attributes_memory(&no_attributes);
    if (!call->site)
        return declared;
    MemoryEffects own = attributes_memory(&call->site->attributes);
    Access bundled = call->site->bundle_count ? ACCESS_READ : ACCESS_NONE;
    return (MemoryEffects){own.argument & (declared.argument | bundled),
                           own.inaccessible & (declared.inaccessible | bundled),
                           own.other & (declared.other | bundled),
                           own.error_number & (declared.error_number | bundled)};
}

CallSite *call_edit_site(Module *module, Inst *call) {
    CallSite *site = NEW(module->arena, CallSite);
    if (call->site)
        *site = *call->site;
    call->site = site;
    return site;
}

// An array of its own, with at least `count` sets.
static Attributes *edit_arguments(Module *module, CallSite *site, size_t count) {
    count = count > site->argument_count ? count : site->argument_count;
    Attributes *sets = NEW_ARRAY(module->arena, Attributes, count);
    for (size_t i = 0; i < site->argument_count; i++)
        sets[i] = site->arguments[i];
    site->arguments = sets;
    site->argument_count = count;
    return sets;
}

void call_set_argument_attributes(Module *module, Inst *call, size_t index, const Attributes *set) {
    edit_arguments(module, call_edit_site(module, call), index + 1)[index] = *set;
}

void call_remove_argument(Module *module, Inst *call, size_t index) {
    inst_remove_operand(call, index);
    if (!call->site || index >= call->site->argument_count)
        return;
    CallSite *site = call_edit_site(module, call);
    Attributes *sets = edit_arguments(module, site, 0);
    for (site->argument_count--; index < site->argument_count; index++)
        sets[index] = sets[index + 1];
}

void inst_remove_attributes(Module *module, Inst *inst, uint64_t flags) {
    if (attributes_have(inst_attributes(inst), flags)) {
        Attributes result = *inst->attributes;
        attributes_remove(&result, flags);
        inst_set_attributes(module, inst, &result);
    }
    if (!inst->site)
        return;
    CallSite *site = call_edit_site(module, inst);
    attributes_remove(&site->attributes, flags);
    Attributes *sets = edit_arguments(module, site, 0);
    for (size_t i = 0; i < site->argument_count; i++)
        attributes_remove(&sets[i], flags);
    while (site->argument_count && !sets[site->argument_count - 1].flags)
        site->argument_count--;
    if (!site->signature && !site->convention && !site->tail && !site->attributes.flags &&
        !site->argument_count && !site->bundle_count)
        inst->site = NULL;
}
