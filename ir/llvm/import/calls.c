// Importing calls and invokes, with their call sites.
#include "ir/llvm/import/importer.h"

#include <string.h>

CallConv import_convention(Importer *importer, unsigned convention) {
    switch (convention) {
    case CONVENTION_C:
    case CONVENTION_FAST:
    case CONVENTION_COLD:
    case CONVENTION_PRESERVE_MOST:
    case CONVENTION_PRESERVE_ALL:
    case CONVENTION_TAIL:
        return (CallConv)convention;
    default:
        refuse(importer, "calling convention %u", convention);
    }
}

static Bundle import_bundle(Importer *importer, LLVMValueRef call, unsigned index,
                            ValueVec *operands) {
    // A refusal must not leak LLVM's copy of the bundle.
    LLVMOperandBundleRef source = LLVMGetOperandBundleAtIndex(call, index);
    size_t length;
    const char *name = LLVMGetOperandBundleTag(source, &length);
    name = arena_strndup(importer->scratch, name, length);
    Bundle bundle = {.operand_count = LLVMGetNumOperandBundleArgs(source)};
    LLVMValueRef *values = NEW_ARRAY(importer->scratch, LLVMValueRef, bundle.operand_count);
    for (unsigned i = 0; i < bundle.operand_count; i++)
        values[i] = LLVMGetOperandBundleArgAtIndex(source, i);
    LLVMDisposeOperandBundle(source);

    while (bundle.kind < BUNDLE_COUNT && strcmp(name, bundle_names[bundle.kind]) != 0)
        bundle.kind++;
    if (bundle.kind == BUNDLE_COUNT)
        refuse(importer, "operand bundle %s", name);
    for (unsigned i = 0; i < bundle.operand_count; i++)
        VEC_PUSH(importer->scratch, operands, import_value(importer, values[i]));
    return bundle;
}

static void import_bundles(Importer *importer, LLVMValueRef call, Opcode op, CallSite *site,
                           ValueVec *operands) {
    site->bundle_count = LLVMGetNumOperandBundles(call);
    Bundle *bundles = NEW_ARRAY(importer->module->arena, Bundle, site->bundle_count);
    for (unsigned i = 0; i < site->bundle_count; i++) {
        bundles[i] = import_bundle(importer, call, i, operands);
        site->bundle_operand_count += bundles[i].operand_count;
        if ((bundles[i].kind == BUNDLE_DEOPT) == (op == OP_ASSUME))
            refuse(importer, "operand bundle %s", bundle_names[bundles[i].kind]);
    }
    site->bundles = bundles;
}

// A direct call passes a value as its callee asks without saying so again.
static void omit_callee_abi(Importer *importer, Attributes *set, const Attributes *declared) {
    if (attributes_have(declared, ATTR_BYVAL) != attributes_have(set, ATTR_BYVAL) &&
        attributes_have(set, ATTR_BYVAL))
        refuse(importer, "byval argument that the callee does not declare");
    if (attributes_extension(set) && attributes_extension(declared) &&
        attributes_extension(set) != attributes_extension(declared))
        refuse(importer, "both signext and zeroext on one value");
    attributes_remove(set,
                      declared->flags & (ATTR_SIGNEXT | ATTR_ZEROEXT | ATTR_BYVAL | ATTR_SRET));
    if (attributes_have(declared, ATTR_BYVAL) && set->align == declared->align)
        attributes_remove(set, ATTR_ALIGN);
}

static void import_argument_attributes(Importer *importer, LLVMValueRef call, CallSite *site,
                                       const Function *callee, size_t count) {
    Attributes *sets = NEW_ARRAY(importer->scratch, Attributes, count);
    for (unsigned i = 0; i < count; i++) {
        sets[i] = import_attributes(importer, call, i + 1);
        if (callee && i < callee->param_count)
            omit_callee_abi(importer, &sets[i], &callee->params[i].attributes);
        site->argument_count = sets[i].flags ? i + 1 : site->argument_count;
    }
    site->arguments =
        arena_copy(importer->module->arena, sets, site->argument_count * sizeof *sets);
}

static bool is_direct(LLVMValueRef call, const Value *target) {
    const Function *callee = as_function(target);
    LLVMValueRef source = LLVMGetCalledValue(call);
    return callee && !(callee->unsupported && callee->unsupported->type_lost) &&
           LLVMIsAFunction(source) &&
           LLVMGetCalledFunctionType(call) == LLVMGlobalGetValueType(source) &&
           LLVMGetInstructionCallConv(call) == callee->convention;
}

Inst *finish_call(Importer *importer, LLVMValueRef call, Opcode op, ValueVec operands,
                  Value *callee) {
    const Function *direct = callee && is_direct(call, callee) ? as_function(callee) : NULL;
    CallSite site = {.attributes = import_attributes(importer, call, LLVMAttributeFunctionIndex)};
    if (callee && !direct) {
        site.signature = import_type(importer, LLVMGetCalledFunctionType(call));
        site.convention = import_convention(importer, LLVMGetInstructionCallConv(call));
    }
    if (op != OP_INVOKE)
        site.tail = (TailKind)LLVMGetTailCallKind(call);
    import_argument_attributes(importer, call, &site, direct, operands.count);
    import_bundles(importer, call, op, &site, &operands);
    if (callee)
        VEC_PUSH(importer->scratch, &operands, callee);

    Inst *inst = build_inst(&importer->at, op, import_type_of(importer, call), operands.items,
                            operands.count);
    Attributes result = import_attributes(importer, call, LLVMAttributeReturnIndex);
    if (direct)
        omit_callee_abi(importer, &result, &direct->result_attributes);
    inst_set_attributes(importer->module, inst, &result);
    if (site.signature || site.tail || site.attributes.flags || site.argument_count ||
        site.bundle_count)
        *call_edit_site(importer->module, inst) = site;
    return inst;
}

Inst *import_call(Importer *importer, LLVMValueRef call, Opcode op) {
    LLVMValueRef source = LLVMGetCalledValue(call);
    if (LLVMIsAInlineAsm(source))
        refuse(importer, "inline assembly");
    const char *name = LLVMIsAFunction(source) ? llvm_name(importer, source) : NULL;
    if (name && strncmp(name, "llvm.", strlen("llvm.")) == 0) {
        if (op == OP_INVOKE)
            refuse(importer, "invoke of intrinsic %s", name);
        return import_intrinsic(importer, call, source);
    }
    Value *callee = import_value(importer, source);
    ValueVec arguments = {0};
    for (unsigned i = 0; i < LLVMGetNumArgOperands(call); i++)
        VEC_PUSH(importer->scratch, &arguments, import_operand(importer, call, i));
    return finish_call(importer, call, op, arguments, callee);
}
