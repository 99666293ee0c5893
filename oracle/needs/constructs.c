// The constructs that a failure may need. Operations that a compiler handles alike are one.
#include "oracle/needs/constructs.h"

#include "ir/analysis/cfg.h"
#include "ir/core/call.h"
#include "ir/core/edit/edit.h"
#include "support/bits.h"

enum { ARGUMENT_REGISTERS = 6 };

typedef struct InstInLoop {
    const Inst *inst;
    const Cfg *cfg;
    const Loop *loop; // the innermost; may be NULL
} InstInLoop;

static bool has_type(const Inst *inst, bool (*fits)(const Type *type)) {
    for (size_t i = 0; i < inst->operand_count; i++)
        if (fits(inst_operand(inst, i)->type))
            return true;
    return fits(inst->value.type);
}

static bool is_float_type(const Type *type) {
    return type_lane(type)->kind == TYPE_FLOAT;
}

static bool is_vector_type(const Type *type) {
    return type->kind == TYPE_VECTOR;
}

static bool is_odd_type(const Type *type) {
    unsigned bits = type_lane(type)->bits;
    return type_lane(type)->kind == TYPE_INT && bits > 1 &&
           (bits < 8 || bits > WORD_BITS || (bits & (bits - 1)));
}

static bool has_float(const InstInLoop *at) {
    return has_type(at->inst, is_float_type);
}

static bool has_vector(const InstInLoop *at) {
    return has_type(at->inst, is_vector_type);
}

static bool has_odd_integer(const InstInLoop *at) {
    return has_type(at->inst, is_odd_type);
}

static bool has_aggregate(const InstInLoop *at) {
    return at->inst->op != OP_LANDINGPAD && has_type(at->inst, type_is_aggregate);
}

static bool has_poison(const InstInLoop *at) {
    for (size_t i = 0; i < at->inst->operand_count; i++) {
        ValueKind kind = inst_operand(at->inst, i)->kind;
        if ((kind == VALUE_POISON || kind == VALUE_UNDEF) && !has_vector(at))
            return true;
    }
    return false;
}

static bool is_scaling_shift(const InstInLoop *at) {
    return at->inst->op == OP_SHL && as_uniform_constant(inst_operand(at->inst, 1));
}

static bool is_variable_shift(const InstInLoop *at) {
    return at->inst->op == OP_SHL && !is_scaling_shift(at);
}

static bool uses_stack_argument(const InstInLoop *at) {
    for (size_t i = 0; i < at->inst->operand_count; i++) {
        const Param *param = as_param(inst_operand(at->inst, i));
        if (param && (param->value.id >= ARGUMENT_REGISTERS || param_has(param, ATTR_BYVAL)))
            return true;
    }
    return inst_is_call(at->inst) && inst_argument_count(at->inst) > ARGUMENT_REGISTERS;
}

static bool is_ordered(const InstInLoop *at) {
    return at->inst->ordering != ORDER_NOT_ATOMIC;
}

static bool has_wrap_flag(const InstInLoop *at) {
    return at->inst->op != OP_GEP && at->inst->flags & (FLAG_NSW | FLAG_NUW);
}

static bool has_address_flag(const InstInLoop *at) {
    return at->inst->op == OP_GEP && at->inst->flags;
}

static bool has_alias_metadata(const InstInLoop *at) {
    return at->inst->tag || at->inst->metadata;
}

static bool promises(const Attributes *set) {
    uint64_t silent =
        attributes_with_trait(IS_ABI | IS_HINT) | ATTR_NOBUILTIN | ATTR_NO_BUILTINS | ATTR_STRICTFP;
    return attributes_have(set, ~silent);
}

static bool has_attribute(const InstInLoop *at) {
    const Inst *inst = at->inst;
    const Function *callee = call_callee(inst);
    bool any = promises(inst_attributes(inst)) || promises(call_site_attributes(inst)) ||
               (callee && (promises(&callee->attributes) || promises(&callee->result_attributes)));
    for (size_t i = 0; i < inst_argument_count(inst); i++) {
        const Param *param = as_param(inst_operand(inst, i));
        any |=
            promises(call_argument_attributes(inst, i)) || (param && promises(&param->attributes));
    }
    return any;
}

static bool is_in_loop(const InstInLoop *at) {
    return at->loop;
}

static bool is_in_nest(const InstInLoop *at) {
    return at->loop && at->loop->parent;
}

static bool is_in_irreducible_function(const InstInLoop *at) {
    return at->cfg->forest->irreducible;
}

static bool has_several_exits(const InstInLoop *at) {
    return at->loop && at->loop->exiting.count > 1;
}

static bool leaves_loop(const InstInLoop *at, const Inst *terminator) {
    for (size_t i = 0; i < terminator->block_count; i++)
        if (!loop_has_block(at->cfg, at->loop, terminator->blocks[i]))
            return true;
    return false;
}

static bool branches_within_loop(const InstInLoop *at) {
    return at->loop && at->inst->op == OP_BRANCH && !leaves_loop(at, at->inst);
}

// What is left of the loop's relation to its bound, if it goes on; PREDICATE_COUNT if this is no
// exit test.
static Predicate exit_predicate(const InstInLoop *at) {
    const Inst *branch = at->inst;
    const Inst *test = at->loop && branch->op == OP_BRANCH && leaves_loop(at, branch)
                           ? as_op(inst_operand(branch, 0), OP_ICMP)
                           : NULL;
    if (!test || as_uniform_constant(inst_operand(test, 0)) ||
        as_uniform_constant(inst_operand(test, 1)))
        return PREDICATE_COUNT;
    return loop_has_block(at->cfg, at->loop, branch->blocks[0])
               ? test->predicate
               : predicate_inverse(test->predicate);
}

static bool has_inclusive_bound(const InstInLoop *at) {
    Predicate goes_on = exit_predicate(at);
    return goes_on == ICMP_ULE || goes_on == ICMP_UGE || goes_on == ICMP_SLE || goes_on == ICMP_SGE;
}

static bool is_resize(const Inst *inst) {
    return inst && opcode_has(inst->op, TRAIT_RESIZE);
}

static const Inst *update_of(const InstInLoop *at) {
    const Inst *phi = at->inst;
    if (phi->op != OP_PHI || !at->loop || at->loop->header != phi->block->id)
        return NULL;
    for (size_t i = 0; i < phi->operand_count; i++)
        if (loop_defines(at->cfg, at->loop, inst_operand(phi, i)))
            return as_inst(inst_operand(phi, i));
    return NULL;
}

static bool decides_exit(const InstInLoop *at, const Value *value) {
    FOR_EACH_USE (use, value) {
        if (is_resize(use->user) && decides_exit(at, &use->user->value))
            return true;
        if (use->user->op == OP_ICMP)
            FOR_EACH_USE (branch, &use->user->value)
                if (branch->user->op == OP_BRANCH && leaves_loop(at, branch->user))
                    return true;
    }
    return false;
}

static bool is_counter(const InstInLoop *at) {
    const Inst *update = update_of(at);
    return update && (decides_exit(at, &at->inst->value) || decides_exit(at, &update->value));
}

static bool has_long_step(const InstInLoop *at) {
    const Inst *update = is_counter(at) ? update_of(at) : NULL;
    // C steps a narrow counter as an int.
    if (is_resize(update))
        update = as_inst(inst_operand(update, 0));
    if (!update || (update->op != OP_ADD && update->op != OP_SUB))
        return false;
    const Constant *step = as_constant(inst_operand(update, 1));
    return !step || (step->bits != 1 && step->bits != bits_mask(update->value.type->bits));
}

// In a register, or in memory at a fixed address.
static bool carries_value(const InstInLoop *at) {
    const Inst *store = at->inst;
    if (store->op != OP_STORE || !at->loop)
        return update_of(at) && !is_counter(at);
    const Inst *stored = as_inst(inst_operand(store, 0));
    for (size_t i = 0; stored && i < stored->operand_count; i++) {
        const Inst *load = as_op(inst_operand(stored, i), OP_LOAD);
        if (load && value_same(access_address(load), access_address(store)))
            return true;
    }
    return false;
}

typedef struct ConstructRow {
    ConstructInfo construct;
    // An instruction is one if it has any of these.
    const Opcode *opcodes; // ends with OP_NONE
    unsigned flags;
    bool (*test)(const InstInLoop *at);
    bool is_arithmetic;
} ConstructRow;

#define OPCODES(...) .opcodes = ((const Opcode[]){__VA_ARGS__, OP_NONE})

static const ConstructRow CONSTRUCTS[] = {
    {{"subtract", "a subtraction", WEIGHT_TELLING},
     OPCODES(OP_SUB, OP_FSUB, OP_FNEG),
     .is_arithmetic = true},
    {{"multiply", "a multiplication", WEIGHT_TELLING},
     OPCODES(OP_MUL, OP_FMUL, OP_FMA, OP_FMULADD),
     .test = is_scaling_shift,
     .is_arithmetic = true},
    {{"divide", "a division", WEIGHT_RARE},
     OPCODES(OP_UDIV, OP_SDIV, OP_UREM, OP_SREM, OP_FDIV, OP_FREM),
     .is_arithmetic = true},
    {{"shift", "a shift", WEIGHT_TELLING},
     OPCODES(OP_LSHR, OP_ASHR),
     .test = is_variable_shift,
     .is_arithmetic = true},
    {{"bitwise", "a bitwise operation", WEIGHT_USUAL},
     OPCODES(OP_AND, OP_OR, OP_XOR),
     .is_arithmetic = true},
    {{"min-max", "a minimum or maximum", WEIGHT_RARE},
     OPCODES(OP_SMIN, OP_SMAX, OP_UMIN, OP_UMAX, OP_ABS, OP_MINNUM, OP_MAXNUM, OP_MINIMUM,
             OP_MAXIMUM),
     .is_arithmetic = true},
    {{"bits", "a count or permutation of bits", WEIGHT_RARE},
     OPCODES(OP_FSHL, OP_FSHR, OP_CTPOP, OP_CTLZ, OP_CTTZ, OP_BSWAP, OP_BITREVERSE)},
    {{"overflow", "checked or saturating arithmetic", WEIGHT_RARE},
     OPCODES(OP_UADD_OVERFLOW, OP_USUB_OVERFLOW, OP_UMUL_OVERFLOW, OP_SADD_OVERFLOW,
             OP_SSUB_OVERFLOW, OP_SMUL_OVERFLOW, OP_UADD_SAT, OP_USUB_SAT, OP_SADD_SAT,
             OP_SSUB_SAT)},
    {{"choice", "a condition", WEIGHT_USUAL}, OPCODES(OP_SELECT), .test = branches_within_loop},
    {{"resize", "a change of width", WEIGHT_COMMON}, OPCODES(OP_TRUNC, OP_ZEXT, OP_SEXT)},
    {{"convert", "a floating-point conversion", WEIGHT_RARE},
     OPCODES(OP_FPTRUNC, OP_FPEXT, OP_FPTOUI, OP_FPTOSI, OP_UITOFP, OP_SITOFP)},
    {{"reinterpret", "a cast of bits or of a pointer", WEIGHT_USUAL},
     OPCODES(OP_PTRTOINT, OP_INTTOPTR, OP_BITCAST)},
    {{"load", "a load", WEIGHT_COMMON}, OPCODES(OP_LOAD)},
    {{"store", "a store", WEIGHT_COMMON}, OPCODES(OP_STORE)},
    {{"local", "a local in memory", WEIGHT_COMMON}, OPCODES(OP_ALLOCA, OP_DYNAMIC_ALLOCA)},
    {{"block", "a block copy or fill", WEIGHT_USUAL}, OPCODES(OP_MEMCPY, OP_MEMMOVE, OP_MEMSET)},
    {{"ordered", "a volatile or atomic access", WEIGHT_RARE},
     .flags = FLAG_VOLATILE,
     .test = is_ordered},
    {{"call", "a call", WEIGHT_USUAL}, OPCODES(OP_CALL, OP_INVOKE)},
    {{"stack-argument", "an argument on the stack", WEIGHT_RARE},
     OPCODES(OP_VA_ARG, OP_VA_START),
     .test = uses_stack_argument},
    {{"exception", "an exception", WEIGHT_RARE}, OPCODES(OP_LANDINGPAD)},
    {{"switch", "a switch", WEIGHT_TELLING}, OPCODES(OP_SWITCH)},
    {{"assume", "an assumption", WEIGHT_RARE}, OPCODES(OP_ASSUME)},

    {{"float", "floating point", WEIGHT_USUAL}, .test = has_float},
    {{"vector", "a vector", WEIGHT_RARE}, .test = has_vector},
    {{"odd-width", "an integer of an unusual width", WEIGHT_RARE}, .test = has_odd_integer},
    {{"aggregate", "a struct or array as a value", WEIGHT_TELLING}, .test = has_aggregate},
    {{"poison", "a poison or undefined value", WEIGHT_RARE},
     OPCODES(OP_FREEZE),
     .test = has_poison},

    {{"no-wrap", "a no-wrap flag", WEIGHT_TELLING}, .test = has_wrap_flag},
    {{"inbounds", "inbounds", WEIGHT_TELLING}, .test = has_address_flag},
    {{"samesign", NULL, WEIGHT_RARE}, .flags = FLAG_SAMESIGN},
    {{"exact", "a flag such as exact or disjoint", WEIGHT_RARE},
     .flags = FLAG_EXACT | FLAG_DISJOINT | FLAG_NNEG},
    {{"fast-math", "a fast-math flag", WEIGHT_RARE}, .flags = FAST_MATH_FLAGS},
    {{"alias", "alias metadata", WEIGHT_RARE}, .test = has_alias_metadata},
    {{"attribute", "an attribute", WEIGHT_TELLING}, .flags = FLAG_INVARIANT, .test = has_attribute},

    {{"loop", "a loop", WEIGHT_COMMON}, .test = is_in_loop},
    {{"nest", "a loop nest", WEIGHT_USUAL}, .test = is_in_nest},
    {{"irreducible", "an irreducible cycle", WEIGHT_RARE}, .test = is_in_irreducible_function},
    {{"exits", "a loop with several exits", WEIGHT_USUAL}, .test = has_several_exits},
    {{"inclusive", "an inclusive bound", WEIGHT_TELLING}, .test = has_inclusive_bound},
    {{"stride", "a step other than one", WEIGHT_USUAL}, .test = has_long_step},
    {{"recurrence", "a value carried from trip to trip", WEIGHT_USUAL}, .test = carries_value},
};

const ConstructInfo *construct_at(size_t index) {
    return index < COUNT_OF(CONSTRUCTS) ? &CONSTRUCTS[index].construct : NULL;
}

static Needs constructs_at(const Cfg *cfg, const Inst *inst) {
    InstInLoop at = {inst, cfg, block_loop(cfg, inst->block)};
    Needs found = 0;
    for (size_t i = 0; i < COUNT_OF(CONSTRUCTS); i++) {
        const ConstructRow *row = &CONSTRUCTS[i];
        bool is_one = inst->flags & row->flags || (row->test && row->test(&at));
        for (const Opcode *op = row->opcodes; op && *op != OP_NONE; op++)
            is_one |= inst->op == *op;
        found |= (Needs)is_one << i;
    }
    return found;
}

Needs case_constructs(Arena *arena, const Case *test) {
    Needs found = 0;
    for (size_t i = 0; i < test->module->functions.count; i++) {
        const Function *function = test->module->functions.items[i];
        const Cfg *cfg = function->first ? cfg_with_loops(arena, function) : NULL;
        FOR_EACH_BLOCK (block, function)
            FOR_EACH_INST (inst, block)
                found |= constructs_at(cfg, inst);
    }
    const Input *input = test->inputs.items;
    for (size_t i = 0; input && i < input->arguments.count; i++)
        if (input->arguments.items[i].poison || input->arguments.items[i].undef)
            found |= needs_from_text("poison");
    return found;
}

Needs arithmetic_constructs(void) {
    Needs found = 0;
    for (size_t i = 0; i < COUNT_OF(CONSTRUCTS); i++)
        found |= (Needs)CONSTRUCTS[i].is_arithmetic << i;
    return found;
}

SubstituteVec list_substitutes(Arena *arena) {
    SubstituteVec all = {0};
    VEC_PUSH(arena, &all, (Substitute){.op = OP_ADD});
    VEC_PUSH(arena, &all, PLAIN_ADDITION);
    for (size_t i = 0; i < COUNT_OF(CONSTRUCTS); i++)
        for (const Opcode *op = CONSTRUCTS[i].opcodes;
             CONSTRUCTS[i].is_arithmetic && *op != OP_NONE; op++)
            if (opcode_has(*op, TRAIT_INT_BINARY))
                VEC_PUSH(arena, &all, (Substitute){*op, .construct = (Needs)1 << i});
    return all;
}

static Opcode float_counterpart(Opcode op) {
    return op == OP_SUB ? OP_FSUB : op == OP_MUL ? OP_FMUL : op == OP_SDIV ? OP_FDIV : OP_FADD;
}

static void replace(Inst *inst, Substitute by) {
    const Constant *constant = as_constant(inst_operand(inst, 1));
    if (by.drops_flags && inst->op == OP_SUB && constant && !constant->words)
        inst_set_operand(
            inst, 1,
            constant_new(inst->block->function->module, inst->value.type, -constant->bits));
    inst->op = opcode_has(inst->op, TRAIT_FLOAT_MATH) ? float_counterpart(by.op) : by.op;
    inst->flags &= by.drops_flags ? 0 : opcode_table[inst->op].allowed_flags;
    inst->site = NULL;
    inst->attributes = NULL;
}

Case *case_replacing(Arena *arena, const Case *test, Needs constructs, Substitute by) {
    Case *other = case_clone(arena, test);
    for (size_t i = 0; i < other->module->functions.count; i++) {
        const Function *function = other->module->functions.items[i];
        const Cfg *cfg = function->first ? cfg_with_loops(arena, function) : NULL;
        FOR_EACH_BLOCK (block, function)
            FOR_EACH_INST (inst, block)
                if (opcode_has(inst->op, TRAIT_INT_BINARY | TRAIT_FLOAT_MATH) &&
                    inst->operand_count == 2 && constructs_at(cfg, inst) & constructs)
                    replace(inst, by);
    }
    return other;
}
