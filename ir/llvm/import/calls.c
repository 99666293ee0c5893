// Importing signatures, calls and returns.
//
// Our functions pass scalars only. The convention of an internal function is ours to choose: an
// aggregate argument is passed as its pieces, the callee copies a byval argument, and an aggregate
// result goes through an added last parameter. An external function that needs this is refused.
#include "ir/llvm/import/importer.h"

#include <string.h>

static unsigned attribute_kind(const char *name) {
    return LLVMGetEnumAttributeKindForName(name, strlen(name));
}

LLVMAttributeRef find_attribute(LLVMValueRef holder, LLVMAttributeIndex index, const char *name) {
    if (LLVMIsAFunction(holder))
        return LLVMGetAttributeCountAtIndex(holder, index)
                   ? LLVMGetEnumAttributeAtIndex(holder, index, attribute_kind(name))
                   : NULL;
    return LLVMGetCallSiteAttributeCount(holder, index)
               ? LLVMGetCallSiteEnumAttribute(holder, index, attribute_kind(name))
               : NULL;
}

static uint64_t attribute_number(LLVMValueRef holder, LLVMAttributeIndex index, const char *name) {
    LLVMAttributeRef found = find_attribute(holder, index, name);
    return found ? LLVMGetEnumAttributeValue(found) : 0;
}

static Extension import_extension(LLVMValueRef holder, LLVMAttributeIndex index) {
    if (find_attribute(holder, index, "signext"))
        return EXTEND_SIGN;
    return find_attribute(holder, index, "zeroext") ? EXTEND_ZERO : EXTEND_NONE;
}

// Two bits for each location, which mean what Access means. The first two locations are the
// arguments and inaccessible memory. Later versions split errno and targets' state off the rest.
static MemoryEffects import_memory_effects(uint64_t bits) {
    MemoryEffects memory = {.argument = bits & 3, .inaccessible = bits >> 2 & 3};
    memory.other = (bits >> 4 | bits >> 6) & 3;
    return memory;
}

static void import_function_attributes(LLVMValueRef source, Function *function) {
    LLVMAttributeIndex index = LLVMAttributeFunctionIndex;
#define ATTRIBUTE(flag, name)                \
    if (find_attribute(source, index, name)) \
        function->attributes |= (flag);
#include "ir/llvm/attributes.def"
#undef ATTRIBUTE
    if (find_attribute(source, index, "memory"))
        function->memory = import_memory_effects(attribute_number(source, index, "memory"));
}

static Access denied_access(LLVMValueRef holder, LLVMAttributeIndex index) {
    if (find_attribute(holder, index, "readnone"))
        return ACCESS_READ_WRITE;
    if (find_attribute(holder, index, "readonly"))
        return ACCESS_WRITE;
    return find_attribute(holder, index, "writeonly") ? ACCESS_READ : ACCESS_NONE;
}

// What a declaration or a call promises, as a set: each bit is one thing that does not happen.
enum { NO_ARGUMENT = 0, NO_INACCESSIBLE = 2, NO_OTHER = 4, NO_UNWINDING = 6, NO_STOPPING = 7 };

static unsigned attributes_of(LLVMValueRef holder) {
    Function view = {.memory = {ACCESS_READ_WRITE, ACCESS_READ_WRITE, ACCESS_READ_WRITE}};
    import_function_attributes(holder, &view);
    unsigned happens = view.memory.argument << NO_ARGUMENT |
                       view.memory.inaccessible << NO_INACCESSIBLE | view.memory.other << NO_OTHER |
                       !(view.attributes & ATTR_NOUNWIND) << NO_UNWINDING |
                       !(view.attributes & ATTR_WILLRETURN) << NO_STOPPING;
    return (uint8_t)~happens;
}

// Only a declaration can hold an attribute, so one that all its calls have moves there.
static void adopt_call_attributes(Importer *importer, LLVMValueRef source, Function *function) {
    unsigned all = LLVMGetFirstUse(source) ? UINT8_MAX : 0, any = 0;
    for (LLVMUseRef use = LLVMGetFirstUse(source); use; use = LLVMGetNextUse(use)) {
        unsigned attributes =
            LLVMIsACallInst(LLVMGetUser(use)) ? attributes_of(LLVMGetUser(use)) : 0;
        all &= attributes;
        any |= attributes;
    }
    function->memory.argument &= ~(all >> NO_ARGUMENT);
    function->memory.inaccessible &= ~(all >> NO_INACCESSIBLE);
    function->memory.other &= ~(all >> NO_OTHER);
    function->attributes |= (all >> NO_UNWINDING & 1 ? ATTR_NOUNWIND : 0) |
                            (all >> NO_STOPPING & 1 ? ATTR_WILLRETURN : 0);
    // No model unwinds.
    if (any & ~(all | attributes_of(source) | 1U << NO_UNWINDING))
        note_dropped_attribute(importer, "an attribute that only some calls have");
}

static Access denied_by_declaration_or_calls(Importer *importer, LLVMValueRef source,
                                             unsigned index) {
    Access all = LLVMGetFirstUse(source) ? ACCESS_READ_WRITE : ACCESS_NONE, any = ACCESS_NONE;
    for (LLVMUseRef use = LLVMGetFirstUse(source); use; use = LLVMGetNextUse(use)) {
        Access denied = LLVMIsACallInst(LLVMGetUser(use)) ? denied_access(LLVMGetUser(use), index)
                                                          : ACCESS_NONE;
        all &= denied;
        any |= denied;
    }
    all |= denied_access(source, index);
    if (any & ~all)
        note_dropped_attribute(importer, "an attribute that only some calls have");
    return all;
}

static bool is_aggregate(const Type *type) {
    return type->kind == TYPE_ARRAY || type->kind == TYPE_STRUCT;
}

static const Type *result_type(Importer *importer, LLVMValueRef function) {
    return import_type(importer, LLVMGetReturnType(LLVMGlobalGetValueType(function)));
}

static void check_convention(Importer *importer, LLVMValueRef source) {
    static const char *const unsupported_on_params[] = {
        "inreg", "nest", "inalloca", "preallocated", "swiftself", "swiftasync", "swifterror"};
    static const char *const unsupported_on_functions[] = {"naked", "returns_twice", "strictfp",
                                                           "null_pointer_is_valid"};
    bool internal = is_internal(source);
    unsigned convention = LLVMGetFunctionCallConv(source);
    if (convention != LLVMCCallConv && !(convention == LLVMFastCallConv && internal))
        refuse(importer, "calling convention %u", convention);
    if (LLVMIsFunctionVarArg(LLVMGlobalGetValueType(source)) && !is_only_declared(source))
        refuse(importer, "definition of a variadic function");
    if (!internal && is_aggregate(result_type(importer, source)))
        refuse(importer, "aggregate result of an external function");
    for (size_t i = 0; i < COUNT_OF(unsupported_on_functions); i++)
        if (find_attribute(source, LLVMAttributeFunctionIndex, unsupported_on_functions[i]))
            refuse(importer, "attribute %s", unsupported_on_functions[i]);

    for (unsigned param = 0; param < LLVMCountParams(source); param++) {
        if (!internal && is_aggregate(import_type_of(importer, LLVMGetParam(source, param))))
            refuse(importer, "aggregate parameter of an external function");
        if (!internal && find_attribute(source, param + 1, "byval"))
            refuse(importer, "byval parameter of an external function");
        for (size_t i = 0; i < COUNT_OF(unsupported_on_params); i++)
            if (find_attribute(source, param + 1, unsupported_on_params[i]))
                refuse(importer, "attribute %s", unsupported_on_params[i]);
    }
}

// On x86-64 a function returns its sret pointer, which the callers that we do not see may use.
static bool returns_sret_pointer(LLVMValueRef source) {
    return !is_internal(source) && !is_only_declared(source) && find_attribute(source, 1, "sret");
}

// The function gains accesses through its arguments, which may be invalid ahead of the call.
static void add_argument_access(Function *function, Access access) {
    function->memory.argument |= access;
    function->attributes &= ~ATTR_SPECULATABLE;
}

static void import_param_attributes(Importer *importer, LLVMValueRef source, unsigned index,
                                    Function *function, Param *param) {
    param->extension = import_extension(source, index);
    if (find_attribute(source, index, "byval")) { // its attributes are about the copy
        add_argument_access(function, ACCESS_READ);
        return;
    }
    param->noalias = find_attribute(source, index, "noalias");
    param->nonnull = find_attribute(source, index, "nonnull");
    param->dereferenceable = attribute_number(source, index, "dereferenceable");
    if (param->nonnull && !param->dereferenceable)
        param->dereferenceable = attribute_number(source, index, "dereferenceable_or_null");
    if (is_only_declared(source) && param->value.type == type_ptr())
        param->denied = denied_by_declaration_or_calls(importer, source, index);
    uint64_t align = attribute_number(source, index, "align");
    param->align = import_alignment(importer, align < IMPORT_MAX_ALIGN ? align : IMPORT_MAX_ALIGN);
}

void declare_function(Importer *importer, LLVMValueRef source, const char *name) {
    check_convention(importer, source);
    VEC(const Type *) types = {0};
    for (LLVMValueRef at = LLVMGetFirstParam(source); at; at = LLVMGetNextParam(at)) {
        PieceVec pieces = type_pieces(importer, import_type_of(importer, at));
        for (size_t i = 0; i < pieces.count; i++)
            VEC_PUSH(importer->scratch, &types, pieces.items[i].type);
    }
    const Type *result = returns_sret_pointer(source) ? type_ptr() : result_type(importer, source);
    if (is_aggregate(result))
        VEC_PUSH(importer->scratch, &types, type_ptr());

    Function *function =
        function_new(importer->module, name, is_aggregate(result) ? type_void() : result,
                     types.items, types.count);
    function->internal = is_internal(source);
    function->variadic = LLVMIsFunctionVarArg(LLVMGlobalGetValueType(source));
    function->return_extension = import_extension(source, LLVMAttributeReturnIndex);
    import_function_attributes(source, function);
    if (is_only_declared(source))
        adopt_call_attributes(importer, source, function);
    if (is_aggregate(result))
        add_argument_access(function, ACCESS_WRITE);

    size_t position = 0;
    for (unsigned i = 0; i < LLVMCountParams(source); i++) {
        const Type *type = import_type_of(importer, LLVMGetParam(source, i));
        if (!is_aggregate(type))
            import_param_attributes(importer, source, i + 1, function, &function->params[position]);
        position += piece_count(importer, type);
    }
    map_set_pointer(&importer->symbols, source, function);
}

static Value *copy_byval(Importer *importer, LLVMValueRef source, unsigned index, Value *original) {
    const Type *type =
        import_type(importer, LLVMGetTypeAttributeValue(find_attribute(source, index, "byval")));
    Value *copy = build_alloca(importer->function, type);
    uint32_t align = import_alignment(importer, attribute_number(source, index, "align"));
    if (align > as_inst(copy)->align)
        as_inst(copy)->align = align;
    Value *operands[] = {copy, original, build_constant(&importer->at, type_int(64), type->size)};
    build_inst(&importer->at, OP_MEMCPY, type_void(), operands, COUNT_OF(operands));
    return copy;
}

void import_params(Importer *importer, LLVMValueRef source) {
    Function *function = importer->function;
    size_t position = 0;
    for (unsigned index = 0; index < LLVMCountParams(source); index++) {
        LLVMValueRef param = LLVMGetParam(source, index);
        const char *name = arena_strdup(importer->module->arena, llvm_name(importer, param));
        size_t count = piece_count(importer, import_type_of(importer, param));
        Value **pieces = NEW_ARRAY(importer->scratch, Value *, count);
        for (size_t i = 0; i < count; i++) {
            pieces[i] = &function->params[position++].value;
            pieces[i]->name = name;
        }
        if (find_attribute(source, index + 1, "byval"))
            pieces[0] = copy_byval(importer, source, index + 1, pieces[0]);
        map_set_pointer(&importer->values, param, pieces);
    }
    importer->result_slot =
        position < function->param_count ? &function->params[position].value : NULL;
    importer->returned = returns_sret_pointer(source) ? &function->params[0].value : NULL;
}

void import_return(Importer *importer, LLVMValueRef ret) {
    Value *result = importer->returned;
    if (importer->result_slot) {
        LLVMValueRef aggregate = LLVMGetOperand(ret, 0);
        store_pieces(importer, import_type_of(importer, aggregate),
                     import_pieces(importer, aggregate), importer->result_slot, NULL);
    } else if (LLVMGetNumOperands(ret)) {
        result = import_operand(importer, ret, 0);
    }
    build_ret(&importer->at, result);
}

// Only a signature can ask for an extension, so one that a call asks for moves there.
static void merge_extension(Importer *importer, const Function *callee, Extension *declared,
                            Extension at_call) {
    if (*declared == EXTEND_NONE)
        *declared = at_call;
    else if (at_call != EXTEND_NONE && at_call != *declared)
        refuse(importer, "both signext and zeroext on one value of @%s", callee->name);
}

static Value *import_variadic_argument(Importer *importer, LLVMValueRef call, unsigned index) {
    const Type *type = import_type_of(importer, LLVMGetOperand(call, index));
    if (is_aggregate(type) || find_attribute(call, index + 1, "byval"))
        refuse(importer, "aggregate as a variadic argument");
    Value *argument = import_operand(importer, call, index);
    Extension extension = import_extension(call, index + 1);
    if (extension == EXTEND_NONE || type->bits >= 32)
        return argument;
    return build_cast(&importer->at, extension == EXTEND_SIGN ? OP_SEXT : OP_ZEXT, argument,
                      type_int(32));
}

static ValueVec import_arguments(Importer *importer, LLVMValueRef call, Function *callee) {
    LLVMValueRef source = LLVMGetCalledValue(call);
    ValueVec arguments = {0};
    callee->tail_called |= LLVMIsTailCall(call);
    for (unsigned index = 0; index < LLVMGetNumArgOperands(call); index++) {
        if (index >= LLVMCountParams(source)) {
            VEC_PUSH(importer->scratch, &arguments,
                     import_variadic_argument(importer, call, index));
            continue;
        }
        if (find_attribute(call, index + 1, "byval") && !find_attribute(source, index + 1, "byval"))
            refuse(importer, "byval argument that @%s does not declare", callee->name);
        LLVMValueRef argument = LLVMGetOperand(call, index);
        const Type *type = import_type_of(importer, argument);
        if (type->kind == TYPE_INT)
            merge_extension(importer, callee, &callee->params[arguments.count].extension,
                            import_extension(call, index + 1));
        if (type == type_ptr() && (find_attribute(call, index + 1, "captures") ||
                                   find_attribute(source, index + 1, "captures")))
            callee->params[arguments.count].uncaptured = true;
        Value **pieces = import_pieces(importer, argument);
        for (size_t i = 0, count = piece_count(importer, type); i < count; i++)
            VEC_PUSH(importer->scratch, &arguments, pieces[i]);
    }
    return arguments;
}

// The other attributes of a call are promises, which the declaration has adopted or which are
// dropped.
Value **import_call(Importer *importer, LLVMValueRef call) {
    LLVMValueRef source = LLVMGetCalledValue(call);
    if (LLVMIsAInlineAsm(source))
        refuse(importer, "inline assembly");
    if (!LLVMIsAFunction(source))
        refuse(importer, "indirect call");
    Function *callee = import_symbol(importer, source);
    if (!callee)
        return import_intrinsic(importer, call, source);
    if (LLVMGetCalledFunctionType(call) != LLVMGlobalGetValueType(source))
        refuse(importer, "call of @%s with another signature than its own", callee->name);
    if (LLVMGetInstructionCallConv(call) != LLVMGetFunctionCallConv(source))
        refuse(importer, "call of @%s with another convention than its own", callee->name);
    if (LLVMGetNumOperandBundles(call))
        refuse(importer, "operand bundle");
    if (find_attribute(call, LLVMAttributeFunctionIndex, "convergent"))
        callee->attributes |= ATTR_CONVERGENT;
    if (find_attribute(call, LLVMAttributeFunctionIndex, "nobuiltin"))
        callee->attributes |= ATTR_NOBUILTIN;

    ValueVec arguments = import_arguments(importer, call, callee);
    const Type *type = import_type_of(importer, call);
    Value *slot = is_aggregate(type) ? build_alloca(importer->function, type) : NULL;
    if (slot)
        VEC_PUSH(importer->scratch, &arguments, slot);
    Value *result = build_call(&importer->at, callee, arguments.items, arguments.count);
    if (slot)
        return load_pieces(importer, type, slot, NULL);
    return type->kind == TYPE_VOID ? NULL : one_piece(importer, result);
}
