// The type rule of each opcode, and the rules for the fields that only some opcodes have.
#include "ir/analysis/verify_inst.h"

#include "ir/core/call.h"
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
    bool reals = from->kind == TYPE_FLOAT && to->kind == TYPE_FLOAT;
    switch (op) {
    case OP_TRUNC:
        return integers && from->bits > to->bits;
    case OP_ZEXT:
    case OP_SEXT:
        return integers && from->bits < to->bits;
    case OP_FPTRUNC:
        return reals && from->bits > to->bits;
    case OP_FPEXT:
        return reals && from->bits < to->bits;
    case OP_FPTOUI:
    case OP_FPTOSI:
        return from->kind == TYPE_FLOAT && to->kind == TYPE_INT;
    case OP_UITOFP:
    case OP_SITOFP:
        return from->kind == TYPE_INT && to->kind == TYPE_FLOAT;
    case OP_PTRTOINT:
        return from->kind == TYPE_PTR && to->kind == TYPE_INT;
    default:
        return from->kind == TYPE_INT && to->kind == TYPE_PTR;
    }
}

static bool bitcast_is_typed(const Type *from, const Type *to) {
    uint64_t bits = type_lane(from)->bits * type_lane_count(from, 1);
    return bits && bits == type_lane(to)->bits * type_lane_count(to, 1) &&
           from->scalable == to->scalable &&
           (type_lane(from) == type_ptr()) == (type_lane(to) == type_ptr());
}

static bool compare_is_typed(const Inst *inst) {
    const Type *type = operand_type(inst, 0);
    bool real = inst->op == OP_FCMP;
    return type_lane(inst->value.type) == type_int(1) && type_same_shape(inst->value.type, type) &&
           type_is_scalar(type_lane(type)) && operand_type(inst, 1) == type &&
           (type_lane(type)->kind == TYPE_FLOAT) == real && (inst->predicate < ICMP_EQ) == real &&
           inst->predicate < PREDICATE_COUNT;
}

static bool gep_is_typed(const Inst *gep) {
    const Type *type = gep->memory_type;
    if (!type || !gep->operand_count || gep->operand_count > GEP_MAX_INDICES + 1 ||
        type_lane(gep->value.type) != type_ptr() || type_lane(operand_type(gep, 0)) != type_ptr())
        return false;
    for (size_t i = 1; i < gep->operand_count; i++) {
        const Constant *field = as_uniform_constant(inst_operand(gep, i));
        if (type_lane(operand_type(gep, i))->kind != TYPE_INT ||
            (operand_type(gep, i)->kind == TYPE_VECTOR &&
             !type_same_shape(operand_type(gep, i), gep->value.type)))
            return false;
        if (i == 1)
            continue;
        if (type->kind == TYPE_ARRAY || type->kind == TYPE_VECTOR)
            type = type->element;
        else if (type->kind == TYPE_STRUCT && field && field->bits < type->count)
            type = type->fields[field->bits];
        else
            return false;
    }
    return true;
}

static bool call_is_typed(const Inst *call) {
    size_t bundled = call->site ? call->site->bundle_operand_count : 0;
    if (call->operand_count <= bundled || call_target(call)->type != type_ptr())
        return false;
    const Function *callee = call_callee(call);
    const Type *signature = call->site ? call->site->signature : NULL;
    if (!callee && !signature)
        return false;
    size_t wanted = callee ? callee->param_count : signature->count,
           given = inst_argument_count(call);
    if (call->value.type != (callee ? callee->return_type : signature->element) || given < wanted ||
        (given > wanted && !(callee ? callee->variadic : signature->variadic)))
        return false;
    for (size_t i = 0; i < wanted; i++)
        if (operand_type(call, i) != (callee ? callee->params[i].value.type : signature->fields[i]))
            return false;
    return true;
}

static bool is_mask_for(const Type *mask, const Type *shape) {
    return type_lane(mask) == type_int(1) && type_same_shape(mask, shape);
}

static bool is_pair(const Type *type, const Type *first) {
    return type->kind == TYPE_STRUCT && type->count == 2 && type->fields[0] == first &&
           is_mask_for(type->fields[1], first);
}

// `overloads` holds the types of the signature's first two capitals.
static bool fits_letter(const Type *type, char letter, const Type *const overloads[2]) {
    switch (letter) {
    case 'I':
        return type_lane(type)->kind == TYPE_INT;
    case 'F':
        return type_lane(type)->kind == TYPE_FLOAT;
    case 'P':
        return type_lane(type) == type_ptr();
    case 'V':
        return type->kind == TYPE_VECTOR;
    case '0':
    case '1':
        return type == overloads[letter - '0'];
    case 'e':
        return type == type_lane(overloads[0]);
    case 'm':
        return is_mask_for(type, overloads[0]);
    case 'o':
        return is_pair(type, overloads[0]);
    case 'v':
        return type == type_void();
    case 'p':
        return type == type_ptr();
    case 'A':
    case '?':
        return true;
    default:
        return type == type_int(letter == 'b' ? 1 : letter == 'c' ? 8 : letter == 'w' ? 32 : 64);
    }
}

static bool intrinsic_is_typed(const Inst *inst) {
    enum { MAX_LETTERS = 12 };
    const char *signature = opcode_table[inst->op].signature;
    char letters[MAX_LETTERS] = {signature[0]};
    const Type *types[MAX_LETTERS] = {inst->value.type};
    size_t count = 1, given = inst_argument_count(inst);
    for (const char *letter = signature + strlen("v:"); *letter; letter++) {
        if (!signature_is_operand(*letter))
            continue;
        if (count > given)
            return false;
        letters[count] = *letter;
        types[count] = operand_type(inst, count - 1);
        count++;
    }
    const Type *overloads[2] = {type_void(), type_void()};
    for (size_t i = 0, found = 0; i < count && found < COUNT_OF(overloads); i++)
        if (signature_is_overloaded(letters[i]))
            overloads[found++] = types[i];
    for (size_t i = 0; i < count; i++)
        if (!fits_letter(types[i], letters[i], overloads))
            return false;
    if (inst->op == OP_LIFETIME_START || inst->op == OP_LIFETIME_END)
        return as_op(inst_operand(inst, 0), OP_ALLOCA) ||
               as_op(inst_operand(inst, 0), OP_DYNAMIC_ALLOCA);
    if (inst->op == OP_MEMCPY || inst->op == OP_MEMMOVE || inst->op == OP_MEMSET)
        return given == 3 && operand_type(inst, 2) == type_int(64);
    return count == given + 1 || strchr(signature, '*');
}

static bool statement_is_typed(const Inst *inst) {
    const Type *returned = inst->block->function->return_type;
    switch (inst->op) {
    case OP_STORE:
        return operand_type(inst, 1) == type_ptr();
    case OP_BRANCH:
        return operand_type(inst, 0) == type_int(1);
    case OP_SWITCH:
        return inst->operand_count && operand_type(inst, 0)->kind == TYPE_INT &&
               operands_have_type(inst, 1, operand_type(inst, 0));
    case OP_RET:
        return inst->operand_count == (returned != type_void()) &&
               operands_have_type(inst, 0, returned);
    case OP_RESUME:
        return inst->block->function->personality;
    default:
        return inst->op == OP_FENCE || inst->op == OP_JUMP || inst->op == OP_UNREACHABLE;
    }
}

// The member that an extractvalue or insertvalue names, or NULL.
static const Type *named_member(const Inst *inst) {
    const Type *type = operand_type(inst, 0);
    for (size_t i = 0; i < inst->index_count; i++) {
        if (!type_is_aggregate(type) || (uint64_t)inst->indices[i] >= type->count)
            return NULL;
        type = member_type(type, inst->indices[i]);
    }
    return inst->index_count ? type : NULL;
}

static bool shuffle_is_typed(const Inst *inst) {
    const Type *from = operand_type(inst, 0), *to = inst->value.type;
    if (from->kind != TYPE_VECTOR || to->kind != TYPE_VECTOR || from->element != to->element ||
        from->scalable != to->scalable || inst->index_count != (to->scalable ? 1 : to->count))
        return false;
    for (size_t i = 0; i < inst->index_count; i++)
        if (inst->indices[i] < POISON_LANE ||
            inst->indices[i] >= (to->scalable ? 1 : 2 * (int64_t)from->count))
            return false;
    return operand_type(inst, 1) == from;
}

static bool is_typed(const Inst *inst) {
    const Type *type = inst->value.type;
    if (inst_is_call(inst))
        return call_is_typed(inst);
    if (opcode_has(inst->op, TRAIT_INTRINSIC))
        return intrinsic_is_typed(inst);
    if (type->kind == TYPE_VOID)
        return statement_is_typed(inst);
    if (opcode_has(inst->op, TRAIT_INT_BINARY))
        return type_lane(type)->kind == TYPE_INT && operands_have_type(inst, 0, type);
    if (opcode_has(inst->op, TRAIT_FLOAT_MATH))
        return type_lane(type)->kind == TYPE_FLOAT && operands_have_type(inst, 0, type);
    if (inst->op == OP_BITCAST)
        return bitcast_is_typed(operand_type(inst, 0), type);
    if (opcode_has(inst->op, TRAIT_CAST))
        return type_same_shape(operand_type(inst, 0), type) &&
               cast_is_typed(inst->op, type_lane(operand_type(inst, 0)), type_lane(type));
    switch (inst->op) {
    case OP_ICMP:
    case OP_FCMP:
        return compare_is_typed(inst);
    case OP_SELECT:
        return (operand_type(inst, 0) == type_int(1) || is_mask_for(operand_type(inst, 0), type)) &&
               operands_have_type(inst, 1, type);
    case OP_FREEZE:
    case OP_PHI:
        return operands_have_type(inst, 0, type);
    case OP_ALLOCA:
        return type == type_ptr() && inst->memory_type;
    case OP_DYNAMIC_ALLOCA:
        return type == type_ptr() && inst->memory_type && operand_type(inst, 0)->kind == TYPE_INT;
    case OP_GEP:
        return gep_is_typed(inst);
    case OP_LOAD:
    case OP_VA_ARG:
        return operand_type(inst, 0) == type_ptr();
    case OP_ATOMICRMW:
        return operand_type(inst, 0) == type_ptr() && operand_type(inst, 1) == type;
    case OP_CMPXCHG:
        return operand_type(inst, 0) == type_ptr() &&
               operand_type(inst, 1) == operand_type(inst, 2) &&
               is_pair(type, operand_type(inst, 1));
    case OP_EXTRACTELEMENT:
        return operand_type(inst, 0)->kind == TYPE_VECTOR &&
               operand_type(inst, 0)->element == type && operand_type(inst, 1)->kind == TYPE_INT;
    case OP_INSERTELEMENT:
        return type->kind == TYPE_VECTOR && operand_type(inst, 0) == type &&
               operand_type(inst, 1) == type->element && operand_type(inst, 2)->kind == TYPE_INT;
    case OP_SHUFFLEVECTOR:
        return shuffle_is_typed(inst);
    case OP_EXTRACTVALUE:
        return named_member(inst) == type;
    case OP_INSERTVALUE:
        return operand_type(inst, 0) == type && named_member(inst) == operand_type(inst, 1);
    default:
        return inst->op == OP_LANDINGPAD;
    }
}

static size_t blocks_needed(const Inst *inst) {
    if (inst->op == OP_PHI || inst->op == OP_SWITCH)
        return inst->operand_count;
    return inst->op == OP_BRANCH || inst->op == OP_INVOKE ? 2 : inst->op == OP_JUMP;
}

static bool ordering_fits(const Inst *inst) {
    switch (inst->op) {
    case OP_LOAD:
        return inst->ordering != ORDER_RELEASE && inst->ordering != ORDER_ACQ_REL;
    case OP_STORE:
        return inst->ordering != ORDER_ACQUIRE && inst->ordering != ORDER_ACQ_REL;
    case OP_ATOMICRMW:
        return inst->ordering >= ORDER_MONOTONIC;
    case OP_CMPXCHG:
        return inst->ordering >= ORDER_MONOTONIC && inst->failure_ordering >= ORDER_MONOTONIC &&
               inst->failure_ordering != ORDER_RELEASE && inst->failure_ordering != ORDER_ACQ_REL;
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
        if (!label)
            return false;
        // Wide labels may share their lowest word.
        uint64_t key = label->bits;
        for (const Value *other; (other = map_get(&seen, key)); key++)
            if (value_same(other, &label->value))
                return false;
        map_set(&seen, key, label);
    }
    return true;
}

static bool attributes_fit(const Inst *inst) {
    if (opcode_has(inst->op, TRAIT_CALL | TRAIT_INTRINSIC))
        return !inst->site || inst->site->argument_count <= inst_argument_count(inst);
    return !inst->site &&
           (!inst->attributes ||
            (inst->op == OP_LOAD && !(inst->attributes->flags & ~attributes_with_trait(ON_LOADS))));
}

static bool is_returned_at_once(const Inst *inst) {
    const Inst *ret = inst->next;
    return ret && ret->op == OP_RET &&
           (ret->operand_count ? inst_operand(ret, 0) == &inst->value
                               : inst->value.type == type_void());
}

static bool has_callers_signature(const Inst *call) {
    const Function *caller = call->block->function, *callee = call_callee(call);
    if (call_convention(call) != caller->convention)
        return false;
    return caller->convention == CONVENTION_TAIL ||
           (callee ? function_type(callee) : call->site->signature) == function_type(caller);
}

static const char *call_site_defect(const Inst *call) {
    const Function *callee = call_callee(call);
    if (call->site->tail == TAIL_MUST && inst_is_call(call) &&
        !(call->next && call->next->op == OP_RET && has_callers_signature(call)))
        return "must be a tail call, but cannot be one";
    if (inst_is_call(call) && attributes_have(&call->site->attributes, ATTR_SPECULATABLE) &&
        !(callee && function_has(callee, ATTR_SPECULATABLE)))
        return "is speculatable, but its callee is not";
    return NULL;
}

// What LLVM asks of single opcodes beyond their types.
static const char *special_defect(const Inst *inst) {
    switch (inst->op) {
    case OP_LANDINGPAD:
        return inst->operand_count || inst->flags & FLAG_CLEANUP ? NULL : "takes no exception";
    case OP_DEOPTIMIZE:
        return is_returned_at_once(inst) ? NULL : "is not followed by a return of its result";
    case OP_VA_START:
        return inst->block->function->variadic ? NULL : "is in a function that is not variadic";
    case OP_THREADLOCAL_ADDRESS: {
        const Global *global = as_global(inst_operand(inst, 0));
        return global && (global->per_thread || global->unsupported) ? NULL
                                                                     : "names no thread-local";
    }
    case OP_PHI:
    case OP_SELECT:
        return inst->value.type == type_token() ? "chooses a token" : NULL;
    default:
        return inst->site ? call_site_defect(inst) : NULL;
    }
}

const char *inst_defect(Arena *scratch, const Inst *inst) {
    const OpcodeInfo *info = &opcode_table[inst->op];
    int wanted = opcode_operand_count(inst->op);
    bool takes_more = info->signature && (inst->site || strchr(info->signature, '*'));
    if (wanted != ANY_COUNT &&
        (takes_more ? inst->operand_count < (size_t)wanted : inst->operand_count != (size_t)wanted))
        return "has the wrong number of operands";
    if (inst->block_count != blocks_needed(inst))
        return "names the wrong number of blocks";
    if (!is_typed(inst))
        return "has an operand or result of the wrong type";
    if (inst->flags & ~info->allowed_flags)
        return "has a flag that its opcode cannot carry";
    if (!ordering_fits(inst))
        return "has an ordering that its opcode cannot carry";
    if ((inst->op == OP_LOAD || inst->op == OP_STORE || inst->op == OP_ALLOCA ||
         inst->op == OP_DYNAMIC_ALLOCA || inst->op == OP_ATOMICRMW || inst->op == OP_CMPXCHG) &&
        !is_power_of_two(inst->align))
        return "has an alignment that is not a power of two";
    if (inst->op == OP_ALLOCA && inst->block != inst->block->function->first)
        return "is outside the entry block";
    if (inst->op == OP_LANDINGPAD &&
        (inst != block_first_non_phi(inst->block) || !inst->block->function->personality))
        return "does not start its block, or its function has no personality";
    if (!attributes_fit(inst))
        return "has attributes that its opcode cannot carry";
    if (inst->op == OP_SWITCH && !cases_are_distinct_constants(scratch, inst))
        return "has a case that repeats or is not a constant";
    return special_defect(inst);
}
