#include "ir/core/edit/build.h"

static Inst *place(Builder *at, Inst *inst) {
    if (at->before)
        inst_insert_before(inst, at->before);
    else
        inst_append(inst, at->block);
    return inst;
}

// `first` may be NULL.
static Inst *build_with_first(Builder *at, Opcode op, const Type *type, Value *first,
                              Value *const *others, size_t count) {
    Function *function = at->block->function;
    Inst *inst = inst_new(function, op, type);
    inst_reserve(function, inst, count + (first != NULL));
    if (first)
        inst_add_operand(function, inst, first);
    for (size_t i = 0; i < count; i++)
        inst_add_operand(function, inst, others[i]);
    return place(at, inst);
}

Inst *build_inst(Builder *at, Opcode op, const Type *type, Value *const *operands, size_t count) {
    return build_with_first(at, op, type, NULL, operands, count);
}

Value *build_constant(Builder *at, const Type *type, uint64_t bits) {
    return constant_new(at->block->function->module, type, bits);
}

Value *build_unary(Builder *at, Opcode op, Value *operand) {
    return build_cast(at, op, operand, operand->type);
}

Value *build_binary(Builder *at, Opcode op, Value *left, Value *right) {
    return &build_inst(at, op, left->type, (Value *[]){left, right}, 2)->value;
}

Value *build_cast(Builder *at, Opcode op, Value *operand, const Type *type) {
    return &build_inst(at, op, type, &operand, 1)->value;
}

Value *build_compare(Builder *at, Predicate predicate, Value *left, Value *right) {
    Opcode op = predicate >= ICMP_EQ ? OP_ICMP : OP_FCMP;
    const Type *type = type_with_lane(at->block->function->module->types, left->type, type_int(1));
    Inst *compare = build_inst(at, op, type, (Value *[]){left, right}, 2);
    compare->predicate = predicate;
    return &compare->value;
}

Value *build_select(Builder *at, Value *condition, Value *if_true, Value *if_false) {
    Value *operands[] = {condition, if_true, if_false};
    return &build_inst(at, OP_SELECT, if_true->type, operands, 3)->value;
}

Value *build_gep(Builder *at, const Type *type, Value *base, Value *const *indices, size_t count) {
    Inst *gep = build_with_first(at, OP_GEP, type_ptr(), base, indices, count);
    gep->memory_type = type;
    return &gep->value;
}

Value *build_load(Builder *at, const Type *type, Value *address) {
    Inst *load = build_inst(at, OP_LOAD, type, &address, 1);
    load->align = (uint32_t)type->align;
    return &load->value;
}

Inst *build_store(Builder *at, Value *value, Value *address) {
    Inst *store = build_inst(at, OP_STORE, type_void(), (Value *[]){value, address}, 2);
    store->align = (uint32_t)value->type->align;
    return store;
}

Value *build_call(Builder *at, Function *callee, Value *const *arguments, size_t count) {
    Function *function = at->block->function;
    Inst *call = inst_new(function, OP_CALL, callee->return_type);
    inst_reserve(function, call, count + 1);
    for (size_t i = 0; i < count; i++)
        inst_add_operand(function, call, arguments[i]);
    inst_add_operand(function, call, &callee->value);
    place(at, call);
    return &call->value;
}

// `operand` may be NULL.
static Inst *build_terminator(Builder *at, Opcode op, Value *operand, Block *const *targets,
                              size_t count) {
    Inst *terminator = build_with_first(at, op, type_void(), operand, NULL, 0);
    for (size_t i = 0; i < count; i++)
        inst_add_successor(at->block->function, terminator, targets[i]);
    return terminator;
}

Inst *build_jump(Builder *at, Block *target) {
    return build_terminator(at, OP_JUMP, NULL, &target, 1);
}

Inst *build_branch(Builder *at, Value *condition, Block *if_true, Block *if_false) {
    return build_terminator(at, OP_BRANCH, condition, (Block *[]){if_true, if_false}, 2);
}

Inst *build_switch(Builder *at, Value *value, Block *otherwise) {
    return build_terminator(at, OP_SWITCH, value, &otherwise, 1);
}

void switch_add_case(Inst *terminator, uint64_t constant, Block *target) {
    Function *function = target->function;
    const Type *type = inst_operand(terminator, 0)->type;
    inst_add_operand(function, terminator, constant_new(function->module, type, constant));
    inst_add_successor(function, terminator, target);
}

Inst *build_ret(Builder *at, Value *value) {
    return build_terminator(at, OP_RET, value, NULL, 0);
}

Inst *build_phi(Block *block, const Type *type) {
    // From the end if the block holds only phis, so that filling one with them is not quadratic.
    bool only_phis = !block->last || block->last->op == OP_PHI;
    Builder at = {.block = block, .before = only_phis ? NULL : block_first_non_phi(block)};
    return place(&at, inst_new(block->function, OP_PHI, type));
}

Value *build_alloca(Function *function, const Type *type) {
    Inst *slot = inst_new(function, OP_ALLOCA, type_ptr());
    slot->memory_type = type;
    slot->align = (uint32_t)type->align;
    inst_prepend(slot, function->first);
    return &slot->value;
}
