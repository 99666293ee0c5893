// The type rule of each opcode, and the rules for the fields that only some opcodes have.
#include "ir/analysis/verify_inst.h"

#include "support/bits.h"
#include "support/map.h"

static const Type *operand_type(const Inst *inst, size_t index) {
    return inst_operand(inst, index)->type;
}

static bool operands_have_type(const Inst *inst, size_t first, const Type *type) {
    for (size_t i = first; i < inst->operand_count; i++)
        if (operand_type(inst, i) != type)
            return false;
    return true;
}

static bool cast_is_typed(Opcode op, const Type *from, const Type *to) {
    bool integers = from->kind == TYPE_INT && to->kind == TYPE_INT;
    switch (op) {
    case OP_TRUNC:
        return integers && from->bits > to->bits;
    case OP_ZEXT:
    case OP_SEXT:
        return integers && from->bits < to->bits;
    case OP_FPTRUNC:
        return from == type_double() && to == type_float();
    case OP_FPEXT:
        return from == type_float() && to == type_double();
    case OP_FPTOUI:
    case OP_FPTOSI:
        return from->kind == TYPE_FLOAT && to->kind == TYPE_INT;
    case OP_UITOFP:
    case OP_SITOFP:
        return from->kind == TYPE_INT && to->kind == TYPE_FLOAT;
    case OP_PTRTOINT:
        return from->kind == TYPE_PTR && to->kind == TYPE_INT;
    case OP_INTTOPTR:
        return from->kind == TYPE_INT && to->kind == TYPE_PTR;
    default:
        return from->bits == to->bits && (from->kind == TYPE_PTR) == (to->kind == TYPE_PTR);
    }
}

static bool compare_is_typed(const Inst *inst) {
    const Type *type = operand_type(inst, 0);
    bool real = inst->op == OP_FCMP;
    return inst->value.type == type_int(1) && operand_type(inst, 1) == type &&
           (type->kind == TYPE_FLOAT) == real && (inst->predicate < ICMP_EQ) == real &&
           inst->predicate < PREDICATE_COUNT;
}

static bool gep_is_typed(const Inst *gep) {
    const Type *type = gep->memory_type;
    if (!type || !gep->operand_count || gep->operand_count > GEP_MAX_INDICES + 1 ||
        gep->value.type != type_ptr() || operand_type(gep, 0) != type_ptr())
        return false;
    for (size_t i = 1; i < gep->operand_count; i++) {
        const Constant *field = as_constant(inst_operand(gep, i));
        if (operand_type(gep, i)->kind != TYPE_INT)
            return false;
        if (i == 1)
            continue;
        if (type->kind == TYPE_ARRAY)
            type = type->element;
        else if (type->kind == TYPE_STRUCT && field && field->bits < type->count)
            type = type->fields[field->bits];
        else
            return false;
    }
    return true;
}

static bool call_is_typed(const Inst *call) {
    const Function *callee = call->callee;
    if (!callee || call->value.type != callee->return_type ||
        call->operand_count < callee->param_count ||
        (call->operand_count > callee->param_count && !callee->variadic))
        return false;
    for (size_t i = 0; i < callee->param_count; i++)
        if (operand_type(call, i) != callee->params[i].value.type)
            return false;
    return true;
}

static bool statement_is_typed(const Inst *inst) {
    const Type *returned = inst->block->function->return_type;
    switch (inst->op) {
    case OP_STORE:
        return operand_type(inst, 1) == type_ptr();
    case OP_MEMCPY:
    case OP_MEMMOVE:
    case OP_MEMSET:
        return operand_type(inst, 0) == type_ptr() && operand_type(inst, 2) == type_int(64) &&
               operand_type(inst, 1) == (inst->op == OP_MEMSET ? type_int(8) : type_ptr());
    case OP_LIFETIME_START:
    case OP_LIFETIME_END:
        return as_op(inst_operand(inst, 0), OP_ALLOCA);
    case OP_ASSUME:
    case OP_BRANCH:
        return operand_type(inst, 0) == type_int(1);
    case OP_SWITCH:
        return inst->operand_count && operand_type(inst, 0)->kind == TYPE_INT &&
               operands_have_type(inst, 1, operand_type(inst, 0));
    case OP_RET:
        return inst->operand_count == (returned != type_void()) &&
               operands_have_type(inst, 0, returned);
    default:
        return inst->op == OP_FENCE || inst->op == OP_JUMP || inst->op == OP_UNREACHABLE;
    }
}

static bool is_typed(const Inst *inst) {
    const Type *type = inst->value.type;
    if (inst->op == OP_CALL)
        return call_is_typed(inst);
    if (!type_is_scalar(type))
        return type->kind == TYPE_VOID && statement_is_typed(inst);
    if (opcode_has(inst->op, TRAIT_INT_BINARY))
        return type->kind == TYPE_INT && operands_have_type(inst, 0, type);
    if (opcode_has(inst->op, TRAIT_FLOAT_MATH))
        return type->kind == TYPE_FLOAT && operands_have_type(inst, 0, type);
    if (opcode_has(inst->op, TRAIT_CAST))
        return cast_is_typed(inst->op, operand_type(inst, 0), type);
    switch (inst->op) {
    case OP_ICMP:
    case OP_FCMP:
        return compare_is_typed(inst);
    case OP_SELECT:
        return operand_type(inst, 0) == type_int(1) && operands_have_type(inst, 1, type);
    case OP_FREEZE:
    case OP_PHI:
        return operands_have_type(inst, 0, type);
    case OP_ALLOCA:
        return type == type_ptr() && inst->memory_type;
    case OP_GEP:
        return gep_is_typed(inst);
    case OP_LOAD:
        return operand_type(inst, 0) == type_ptr();
    default: // the other integer intrinsics
        return !opcode_has(inst->op, TRAIT_PINNED | TRAIT_WRITES) && type->kind == TYPE_INT &&
               operands_have_type(inst, 0, type);
    }
}

static size_t blocks_needed(const Inst *inst) {
    if (inst->op == OP_PHI || inst->op == OP_SWITCH)
        return inst->operand_count;
    return inst->op == OP_BRANCH ? 2 : inst->op == OP_JUMP;
}

static bool ordering_fits(const Inst *inst) {
    switch (inst->op) {
    case OP_LOAD:
        return inst->ordering != ORDER_RELEASE && inst->ordering != ORDER_ACQ_REL;
    case OP_STORE:
        return inst->ordering != ORDER_ACQUIRE && inst->ordering != ORDER_ACQ_REL;
    case OP_FENCE:
        return inst->ordering >= ORDER_ACQUIRE;
    default:
        return inst->ordering == ORDER_NOT_ATOMIC;
    }
}

static bool cases_are_distinct_constants(Arena *scratch, const Inst *terminator) {
    Map seen = {.arena = scratch};
    for (size_t i = 1; i < terminator->operand_count; i++) {
        const Constant *label = as_constant(inst_operand(terminator, i));
        if (!label || map_get(&seen, label->bits))
            return false;
        map_set(&seen, label->bits, label);
    }
    return true;
}

const char *inst_defect(Arena *scratch, const Inst *inst) {
    const OpcodeInfo *info = &opcode_table[inst->op];
    if (info->operand_count != ANY_COUNT && inst->operand_count != (size_t)info->operand_count)
        return "has the wrong number of operands";
    if (inst->block_count != blocks_needed(inst))
        return "names the wrong number of blocks";
    if (!is_typed(inst))
        return "has an operand or result of the wrong type";
    if (inst->flags & ~info->allowed_flags)
        return "has a flag that its opcode cannot carry";
    if (!ordering_fits(inst))
        return "has an ordering that its opcode cannot carry";
    if ((inst->op == OP_LOAD || inst->op == OP_STORE || inst->op == OP_ALLOCA) &&
        !is_power_of_two(inst->align))
        return "has an alignment that is not a power of two";
    if (inst->op == OP_ALLOCA && inst->block != inst->block->function->first)
        return "is outside the entry block";
    if (inst->op == OP_SWITCH && !cases_are_distinct_constants(scratch, inst))
        return "has a case that repeats or is not a constant";
    return NULL;
}
