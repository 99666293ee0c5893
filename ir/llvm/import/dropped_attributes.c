// Finds an attribute that the importer drops and that an input or a model may therefore break.
//
// Most dropped attributes are not of this kind. Those that a front end or an optimizer infers, such
// as readonly on a definition's parameter, hold on every defined run.
#include "ir/llvm/import/importer.h"

#include <string.h>

static const char *const metadata[] = {"alias.scope",
                                       "noalias",
                                       "range",
                                       "nonnull",
                                       "align",
                                       "dereferenceable",
                                       "dereferenceable_or_null",
                                       "invariant.group",
                                       NULL};
// Of a value that comes from an input.
static const char *const on_inputs[] = {"range", "nofpclass", "dereferenceable_or_null", "writable",
                                        NULL};
// Of a call of a model: its result, its parameters, and itself.
static const char *const on_results[] = {"range",
                                         "nofpclass",
                                         "noalias",
                                         "nonnull",
                                         "align",
                                         "dereferenceable",
                                         "dereferenceable_or_null",
                                         NULL};
static const char *const on_arguments[] = {"returned", "initializes", NULL};

static const char *first_attribute(LLVMValueRef holder, LLVMAttributeIndex index,
                                   const char *const *names) {
    while (*names && !find_attribute(holder, index, *names))
        names++;
    return *names;
}

// `holder` is the declaration or one of its calls.
static const char *dropped_from_model(LLVMValueRef holder, LLVMValueRef declaration) {
    const char *found = first_attribute(holder, LLVMAttributeReturnIndex, on_results);
    LLVMTypeRef result = LLVMGetReturnType(LLVMGlobalGetValueType(declaration));
    for (unsigned i = 1; !found && i <= LLVMCountParams(declaration); i++) {
        found = first_attribute(holder, i, on_arguments);
        if (LLVMGetTypeKind(result) == LLVMPointerTypeKind && find_attribute(holder, i, "captures"))
            found = "captures"; // a model returns its pointer argument
    }
    return found;
}

static const char *dropped_from_intrinsic(LLVMValueRef call, LLVMValueRef callee) {
    size_t length;
    const char *name = LLVMGetValueName2(callee, &length);
    if (LLVMGetNumOperandBundles(call))
        return "assume with an operand bundle";
    // The importer rounds the product; LLVM's constant folder does not.
    if (strstr(name, "fmuladd"))
        return "the freedom to fuse llvm.fmuladd";
    return strstr(name, "invariant.start") ? "invariant.start" : NULL;
}

static const char *dropped_from_call(LLVMValueRef call) {
    LLVMValueRef callee = LLVMGetCalledValue(call);
    if (!LLVMIsAFunction(callee))
        return NULL;
    if (LLVMGetIntrinsicID(callee))
        return dropped_from_intrinsic(call, callee);
    if (!is_only_declared(callee))
        return NULL;
    const char *found = dropped_from_model(callee, callee);
    return found ? found : dropped_from_model(call, callee);
}

static const char *dropped_from_instruction(Importer *importer, LLVMValueRef inst) {
    if (LLVMCanValueUseFastMathFlags(inst) && LLVMGetFastMathFlags(inst))
        return "a fast-math flag";
    for (const char *const *name = metadata; *name && LLVMHasMetadata(inst); name++)
        if (LLVMGetMetadata(
                inst, LLVMGetMDKindIDInContext(importer->context, *name, (unsigned)strlen(*name))))
            return arena_printf(importer->scratch, "!%s", *name);
    return LLVMIsACallInst(inst) ? dropped_from_call(inst) : NULL;
}

void note_dropped_attribute(Importer *importer, const char *dropped) {
    Module *module = importer->module;
    if (dropped && !module->dropped_attribute)
        module->dropped_attribute =
            arena_printf(module->arena, "%s in @%s", dropped, importer->symbol);
}

void find_dropped_attributes(Importer *importer, LLVMValueRef function) {
    for (unsigned i = 1; !is_internal(function) && i <= LLVMCountParams(function); i++)
        note_dropped_attribute(importer, first_attribute(function, i, on_inputs));
    for (LLVMBasicBlockRef block = LLVMGetFirstBasicBlock(function); block;
         block = LLVMGetNextBasicBlock(block))
        for (LLVMValueRef at = LLVMGetFirstInstruction(block);
             at && !importer->module->dropped_attribute; at = LLVMGetNextInstruction(at))
            note_dropped_attribute(importer, dropped_from_instruction(importer, at));
}
