// Lowering signatures, calls and returns, as LLVM does.
//
// An aggregate argument is passed as its pieces. An aggregate result comes back in registers if
// they hold it, and otherwise through a hidden first parameter. A byval argument is left to the
// selector if it goes on the stack, and otherwise the caller copies it.
#include "ir/legalize/legalizer.h"

#define PASSING_ATTRIBUTES (ATTR_SIGNEXT | ATTR_ZEROEXT | ATTR_BYVAL | ATTR_ALIGN)

unsigned float_count(const Type *type) {
    if (type->kind == TYPE_ARRAY)
        return (unsigned)type->count * float_count(type->element);
    unsigned count = type->kind == TYPE_FLOAT;
    for (size_t i = 0; type->kind == TYPE_STRUCT && i < type->count; i++)
        count += float_count(type->fields[i]);
    return count;
}

bool is_returned_in_registers(const AggregateAbi *abi, const Type *aggregate) {
    uint64_t scalars = type_leaf_count(aggregate), floats = float_count(aggregate);
    return scalars <= abi->result_scalars && floats <= abi->result_floats &&
           scalars - floats <= abi->result_integers;
}

static bool needs_result_slot(const Legalizer *legalizer, const Type *type) {
    return type_is_aggregate(type) && !is_returned_in_registers(legalizer->abi, type);
}

static bool is_copied_by_caller(const Legalizer *legalizer, const Attributes *set) {
    return attributes_have(set, ATTR_BYVAL) && !legalizer->abi->byval_on_stack;
}

// On x86-64 a function returns its sret pointer, which the callers that we do not see may use.
static bool returns_its_sret(const Function *function) {
    return function->first && function->param_count && param_has(&function->params[0], ATTR_SRET);
}

static bool has_only_scalar_operands(const Inst *call) {
    for (size_t i = 0; i < call->operand_count; i++)
        if (type_is_aggregate(inst_operand(call, i)->type))
            return false;
    return true;
}

static bool is_plain_call(const Inst *call, const Function *callee) {
    return signature_is_basic(callee) && !returns_its_sret(callee) &&
           (!callee->variadic || (!call->site && has_only_scalar_operands(call)));
}

static void spell_out(Module *module, Inst *call, const Function *callee) {
    for (size_t i = 0; i < callee->param_count; i++) {
        const Attributes *declared = &callee->params[i].attributes;
        Attributes set = *call_argument_attributes(call, i);
        attributes_take(&set, declared, declared->flags & PASSING_ATTRIBUTES);
        call_set_argument_attributes(module, call, i, &set);
    }
    inst_set_attributes(module, call, &callee->result_attributes);
    call_edit_site(module, call)->signature = function_type(callee);
}

void spell_out_calls(Module *module) {
    for (size_t i = 0; i < module->functions.count; i++)
        FOR_EACH_BLOCK (block, module->functions.items[i])
            FOR_EACH_INST (inst, block)
                if (call_callee(inst) && !is_plain_call(inst, call_callee(inst)))
                    spell_out(module, inst, call_callee(inst));
}

// The function gains accesses through its arguments, which may be invalid ahead of the call.
static void add_argument_access(Function *function, Access access) {
    MemoryEffects memory = function_memory(function);
    memory.argument |= access;
    attributes_set_memory(&function->attributes, memory);
    attributes_remove(&function->attributes, ATTR_SPECULATABLE);
}

static void split_params(Legalizer *legalizer, Function *function) {
    bool needs_slot = needs_result_slot(legalizer, function->return_type);
    size_t count = needs_slot;
    for (size_t i = 0; i < function->param_count; i++)
        count += type_leaf_count(function->params[i].value.type);
    Param *params = NEW_ARRAY(legalizer->module->arena, Param, count), *next = params + needs_slot;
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
        params->value = (Value){.kind = VALUE_PARAM, .type = type_ptr()};
        params->attributes.flags = ATTR_SRET;
        function->result_attributes = no_attributes;
        map_set_pointer(&legalizer->result_slots, function, &params->value);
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
    for (size_t i = 0; i < function->param_count; i++) {
        if (is_copied_by_caller(legalizer, &function->params[i].attributes)) {
            function->params[i].attributes = no_attributes;
            add_argument_access(function, ACCESS_READ_WRITE);
        }
    }
    if (returns_its_sret(function))
        function->return_type = type_ptr();
}

void lower_return(Legalizer *legalizer, Inst *ret) {
    Function *function = ret->block->function;
    Value *result = ret->operand_count ? inst_operand(ret, 0) : NULL;
    if (result && type_is_aggregate(result->type)) {
        Value **pieces = pieces_of(legalizer, result);
        Value *slot = map_get_pointer(&legalizer->result_slots, function);
        inst_remove_operand(ret, 0);
        if (slot)
            store_pieces(legalizer, result->type, pieces, slot, NULL);
        for (size_t i = 0; !slot && i < type_leaf_count(result->type); i++)
            inst_add_operand(function, ret, pieces[i]);
    }
    if (!ret->operand_count && returns_its_sret(function))
        inst_add_operand(function, ret, &function->params[0].value);
}

// The arguments of a lowered call.
typedef struct Arguments {
    ValueVec values;
    VEC(Attributes) attributes;
    VEC(const Type *) fixed; // the types of those that are not variadic
} Arguments;

static void add_argument(Legalizer *legalizer, Arguments *arguments, Value *value,
                         const Attributes *set, bool variadic) {
    Attributes kept = no_attributes;
    attributes_take(&kept, set, PASSING_ATTRIBUTES);
    VEC_PUSH(legalizer->scratch, &arguments->values, value);
    VEC_PUSH(legalizer->module->arena, &arguments->attributes, kept);
    if (!variadic)
        VEC_PUSH(legalizer->scratch, &arguments->fixed, value->type);
}

static Value *copy_byval(Legalizer *legalizer, Value *original, const Attributes *set) {
    Builder *at = &legalizer->at;
    Value *copy = build_alloca(at->block->function, set->type);
    if (set->align > as_inst(copy)->align)
        as_inst(copy)->align = set->align;
    Value *operands[] = {copy, original, build_constant(at, type_int(64), set->type->size)};
    build_inst(at, OP_MEMCPY, type_void(), operands, COUNT_OF(operands));
    return copy;
}

static void lower_argument(Legalizer *legalizer, Arguments *arguments, const Inst *call,
                           size_t index) {
    Value *value = inst_operand(call, index);
    const Attributes *set = call_argument_attributes(call, index);
    bool variadic = index >= call->site->signature->count;
    if (type_is_aggregate(value->type)) {
        Value **pieces = pieces_of(legalizer, value);
        for (size_t i = 0, count = type_leaf_count(value->type); i < count; i++)
            add_argument(legalizer, arguments, pieces[i], &no_attributes, variadic);
    } else if (is_copied_by_caller(legalizer, set)) {
        add_argument(legalizer, arguments, copy_byval(legalizer, value, set), &no_attributes,
                     variadic);
    } else {
        add_argument(legalizer, arguments, value, set, variadic);
    }
}

static Inst *build_call_like(Legalizer *legalizer, const Inst *call, const Type *result,
                             const Arguments *arguments) {
    Module *module = legalizer->module;
    Inst *lowered = build_inst(&legalizer->at, OP_CALL, result, arguments->values.items,
                               arguments->values.count);
    inst_add_operand(call->block->function, lowered, call_target(call));
    lowered->attributes = call->attributes;
    *call_edit_site(module, lowered) = (CallSite){
        .signature = type_function(module->types, result, arguments->fixed.items,
                                   arguments->fixed.count, call->site->signature->variadic),
        .arguments = arguments->attributes.items,
        .argument_count = arguments->attributes.count,
    };
    return lowered;
}

static Value **call_for_registers(Legalizer *legalizer, const Inst *call,
                                  const Arguments *arguments) {
    Module *module = legalizer->module;
    TypeLeafVec leaves = type_leaves(legalizer->scratch, call->value.type);
    const Type **fields = NEW_ARRAY(legalizer->scratch, const Type *, leaves.count);
    for (size_t i = 0; i < leaves.count; i++)
        fields[i] = leaves.items[i].type;
    const Type *flat = type_struct(module->types, NULL, fields, leaves.count, false);
    Value *whole = &build_call_like(legalizer, call, flat, arguments)->value;
    Value **pieces = NEW_ARRAY(legalizer->scratch, Value *, leaves.count);
    for (int32_t i = 0; (size_t)i < leaves.count; i++) {
        Inst *piece = build_inst(&legalizer->at, OP_EXTRACTVALUE, fields[i], &whole, 1);
        piece->indices = arena_copy(module->arena, &i, sizeof i);
        piece->index_count = 1;
        pieces[i] = &piece->value;
    }
    return pieces;
}

Value **lower_call(Legalizer *legalizer, Inst *call) {
    const Type *type = call->value.type;
    Arguments arguments = {0};
    Value *slot =
        needs_result_slot(legalizer, type) ? build_alloca(call->block->function, type) : NULL;
    if (slot)
        add_argument(legalizer, &arguments, slot, &no_attributes, false);
    for (size_t i = 0; i < inst_argument_count(call); i++)
        lower_argument(legalizer, &arguments, call, i);
    if (type_is_aggregate(type) && !slot)
        return call_for_registers(legalizer, call, &arguments);
    Value *result = &build_call_like(legalizer, call, slot ? type_void() : type, &arguments)->value;
    return slot ? load_pieces(legalizer, type, slot, NULL) : one_piece(legalizer, result);
}
