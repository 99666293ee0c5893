// Lowering signatures, calls and returns.
//
// Basic functions pass scalars only. The convention of an internal function is ours to choose: an
// aggregate argument is passed as its pieces, the callee copies a byval argument, and an aggregate
// result goes through an added last parameter.
#include "ir/legalize/legalizer.h"

// The function gains accesses through its arguments, which may be invalid ahead of the call.
static void add_argument_access(Function *function, Access access) {
    MemoryEffects memory = function_memory(function);
    memory.argument |= access;
    attributes_set_memory(&function->attributes, memory);
    attributes_remove(&function->attributes, ATTR_SPECULATABLE);
}

// The parameter's attributes are about the copy.
static void copy_byval(Function *function, Param *param) {
    const Type *type = param->attributes.type;
    Value *copy = build_alloca(function, type);
    if (param->attributes.align > as_inst(copy)->align)
        as_inst(copy)->align = param->attributes.align;
    value_replace_uses(&param->value, copy);
    Builder at = builder_before(as_inst(copy)->next);
    Value *operands[] = {copy, &param->value, build_constant(&at, type_int(64), type->size)};
    build_inst(&at, OP_MEMCPY, type_void(), operands, COUNT_OF(operands));
    param->attributes = no_attributes;
    add_argument_access(function, ACCESS_READ);
}

static void split_params(Legalizer *legalizer, Function *function) {
    bool needs_slot = type_is_aggregate(function->return_type);
    size_t count = needs_slot;
    for (size_t i = 0; i < function->param_count; i++)
        count += type_leaf_count(function->params[i].value.type);
    Param *params = NEW_ARRAY(legalizer->module->arena, Param, count), *next = params;
    for (size_t i = 0; i < function->param_count; i++) {
        Param *old = &function->params[i];
        TypeLeafVec leaves = type_leaves(legalizer->scratch, old->value.type);
        Value **pieces = NEW_ARRAY(legalizer->scratch, Value *, leaves.count);
        for (size_t k = 0; k < leaves.count; k++, next++) {
            next->value = (Value){VALUE_PARAM, (uint32_t)(next - params), leaves.items[k].type,
                                  old->value.name, NULL};
            pieces[k] = &next->value;
        }
        if (type_is_aggregate(old->value.type)) {
            map_set_pointer(&legalizer->pieces, old, pieces);
        } else {
            next[-1].attributes = old->attributes;
            value_replace_uses(&old->value, pieces[0]);
        }
    }
    if (needs_slot) {
        next->value =
            (Value){.kind = VALUE_PARAM, .id = (uint32_t)(next - params), .type = type_ptr()};
        map_set_pointer(&legalizer->result_slots, function, &next->value);
        function->return_type = type_void();
        function->result_attributes = no_attributes;
        add_argument_access(function, ACCESS_WRITE);
    }
    function->params = params;
    function->param_count = count;
}

void lower_signature(Legalizer *legalizer, Function *function) {
    function->convention = CONVENTION_C;
    if (!function->first)
        return;
    if (!signature_is_basic(function))
        split_params(legalizer, function);
    for (size_t i = 0; i < function->param_count; i++)
        if (param_has(&function->params[i], ATTR_BYVAL))
            copy_byval(function, &function->params[i]);
    // On x86-64 a function returns its sret pointer, which the callers that we do not see may use.
    if (!function->internal && function->param_count && param_has(&function->params[0], ATTR_SRET))
        function->return_type = type_ptr();
}

void lower_return(Legalizer *legalizer, Inst *ret) {
    Function *function = ret->block->function;
    Value *slot = map_get_pointer(&legalizer->result_slots, function);
    if (slot) {
        Value *aggregate = inst_operand(ret, 0);
        store_pieces(legalizer, aggregate->type, pieces_of(legalizer, aggregate), slot, NULL);
        inst_remove_operand(ret, 0);
    } else if (!ret->operand_count && function->return_type != type_void()) {
        inst_add_operand(function, ret, &function->params[0].value);
    }
}

// Only a signature can ask for an extension, and a variadic argument has none.
static Value *extend_variadic(Legalizer *legalizer, Value *argument, Extension extension) {
    if (extension == EXTEND_NONE || argument->type->bits >= 32)
        return argument;
    return build_cast(&legalizer->at, extension == EXTEND_SIGN ? OP_SEXT : OP_ZEXT, argument,
                      type_int(32));
}

Value **lower_call(Legalizer *legalizer, Inst *call) {
    Function *callee = call_callee(call);
    ValueVec arguments = {0};
    for (size_t i = 0; i < inst_argument_count(call); i++) {
        Value *argument = inst_operand(call, i);
        if (callee->variadic && i >= callee->param_count)
            argument = extend_variadic(legalizer, argument,
                                       attributes_extension(call_argument_attributes(call, i)));
        Value **pieces =
            type_is_aggregate(argument->type) ? pieces_of(legalizer, argument) : &argument;
        for (size_t k = 0, count = type_leaf_count(argument->type); k < count; k++)
            VEC_PUSH(legalizer->scratch, &arguments, pieces[k]);
    }
    const Type *type = call->value.type;
    Value *slot = type_is_aggregate(type) ? build_alloca(call->block->function, type) : NULL;
    if (slot)
        VEC_PUSH(legalizer->scratch, &arguments, slot);
    Value *result = build_call(&legalizer->at, callee, arguments.items, arguments.count);
    return slot ? load_pieces(legalizer, type, slot, NULL) : one_piece(legalizer, result);
}
