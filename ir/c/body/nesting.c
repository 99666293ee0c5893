// Which instructions are printed inside their users, and so computed later than in the IR.
//
// An operand keeps its value for as long as its users need it, so a pure instruction can wait. A
// load or a division can wait until the next side effect. A call can wait only while nothing else
// touches memory, as C leaves the order within an expression open.
#include "ir/c/body/body.h"
#include "ir/core/call.h"

// In instructions.
enum { MAX_EXPRESSION = 10, MAX_REPEATED_ADDRESS = 8, MAX_REPEATED_OPERAND = 2 };

typedef enum Impurity { IMPURITY_NONE, IMPURITY_READS, IMPURITY_ACTS } Impurity;

// An instruction with those that are nested in it.
typedef struct Subtree {
    unsigned size;
    Impurity impurity;
    uint32_t stamp; // the clock for that impurity, just after it
} Subtree;

typedef struct Nester {
    CWriter *writer;
    const Cfg *cfg;
    Subtree *trees;                     // by value id
    uint32_t clocks[IMPURITY_ACTS + 1]; // each ticks at what such a tree may not pass
} Nester;

static Impurity impurity_of(const Inst *inst) {
    if (opcode_has(inst->op, TRAIT_DIVIDES) ||
        (inst->op == OP_LOAD && c_is_expression(inst) && !(inst->flags & FLAG_VOLATILE)))
        return IMPURITY_READS;
    return c_only_computes(inst) ? IMPURITY_NONE : IMPURITY_ACTS;
}

// The runtime's functions may have another result type in C than in the IR.
static bool can_nest(const CWriter *writer, const Inst *inst) {
    if (!c_is_expression(inst) || !type_is_scalar(inst->value.type))
        return false;
    if (inst->op == OP_CALL)
        return !call_callee(inst) || !c_symbol(writer, call_callee(inst))->is_runtime;
    return impurity_of(inst) != IMPURITY_ACTS;
}

static bool repeats_operands(const Inst *inst) {
    if (inst->op == OP_FPTOUI || inst->op == OP_FPTOSI || inst->op == OP_FREM ||
        inst->op == OP_ATOMICRMW || inst->op == OP_DYNAMIC_ALLOCA)
        return true;
    bool has_fixed_size =
        inst->operand_count == 3 && as_constant(inst_operand(inst, 2)) && !c_only_computes(inst);
    return opcode_has(inst->op, TRAIT_INTRINSIC) && inst->op != OP_ASSUME && !has_fixed_size;
}

// Whether the operand is sure to be evaluated, and once.
static bool evaluates(const Inst *user, size_t index) {
    if (user->op == OP_CALL)
        return index < inst_argument_count(user);
    if (user->op == OP_STORE)
        return index == 0 && user->ordering == ORDER_NOT_ATOMIC;
    return user->op == OP_ICMP || user->op == OP_RET || user->op == OP_BRANCH ||
           opcode_has(user->op, TRAIT_INT_BINARY | TRAIT_FLOAT_MATH | TRAIT_CAST);
}

static bool has_one_user_nearby(const Inst *inst) {
    const Use *use = inst->value.uses;
    return use && !use->next && use->user->block == inst->block && use->user->op != OP_PHI;
}

// Outside its loop, an expression would need the old values of the loop's variables.
static bool is_used_in_place(const Nester *nester, const Inst *inst) {
    const Loop *loop = block_loop(nester->cfg, inst->block);
    FOR_EACH_USE (use, &inst->value)
        if (use->user->op == OP_PHI ||
            (loop && !loop_has_block(nester->cfg, loop, use->user->block)))
            return false;
    return inst->value.uses;
}

static bool is_only_accessed(const Nester *nester, const Inst *inst) {
    if (inst->op != OP_GEP || inst->value.type != type_ptr())
        return false;
    FOR_EACH_USE (use, &inst->value) {
        Opcode op = use->user->op;
        if ((op != OP_GEP && op != OP_LOAD && op != OP_STORE) || use_index(use) != (op == OP_STORE))
            return false;
    }
    return is_used_in_place(nester, inst);
}

// It costs at most a cast, and often nothing.
static bool converts_variable(const Nester *nester, const Inst *inst) {
    return opcode_has(inst->op, TRAIT_RESIZE) &&
           nester->trees[inst->value.id].size <= MAX_REPEATED_OPERAND &&
           is_used_in_place(nester, inst);
}

// The step of a counter waits for the end of the trip, so that the old value needs no copy.
static bool only_steps_counter(const Nester *nester, const Inst *inst) {
    const Use *use = inst->value.uses;
    return (inst->op == OP_ADD || inst->op == OP_SUB || inst->op == OP_GEP) && use && !use->next &&
           use->user->op == OP_PHI && inst_operand(inst, 0) == &use->user->value &&
           inst->operand_count == 2 && !as_inst(inst_operand(inst, 1)) &&
           use_block(use)->last->op == OP_JUMP &&
           block_loop(nester->cfg, inst->block) == block_loop(nester->cfg, use_block(use));
}

static bool may_wait(const Nester *nester, const Subtree *operand, const Inst *user, size_t index,
                     bool is_repeated) {
    if (repeats_operands(user))
        return operand->impurity == IMPURITY_NONE && operand->size <= MAX_REPEATED_OPERAND;
    if (operand->impurity == IMPURITY_NONE)
        return true;
    return !is_repeated && operand->stamp == nester->clocks[operand->impurity] &&
           (operand->impurity == IMPURITY_READS || evaluates(user, index));
}

static Subtree nest_operands(Nester *nester, const Inst *inst, bool is_repeated) {
    Subtree tree = {.size = 1, .impurity = impurity_of(inst)};
    unsigned room = is_repeated ? MAX_REPEATED_ADDRESS : MAX_EXPRESSION;
    for (size_t i = 0; i < inst->operand_count; i++) {
        const Inst *operand = as_inst(inst_operand(inst, i));
        if (!operand)
            continue;
        CLocal *local = &nester->writer->locals[operand->value.id];
        const Subtree *below = &nester->trees[operand->value.id];
        local->is_nested |= has_one_user_nearby(operand) && can_nest(nester->writer, operand) &&
                            tree.size + below->size <= room &&
                            may_wait(nester, below, inst, i, is_repeated);
        if (local->is_nested) {
            tree.size += below->size;
            tree.impurity = below->impurity > tree.impurity ? below->impurity : tree.impurity;
        }
    }
    return tree;
}

static void visit(Nester *nester, const Inst *inst) {
    bool is_address = is_only_accessed(nester, inst);
    Subtree *tree = &nester->trees[inst->value.id];
    *tree = nest_operands(nester, inst, is_address && !has_one_user_nearby(inst));
    nester->clocks[IMPURITY_READS] += impurity_of(inst) == IMPURITY_ACTS;
    nester->clocks[IMPURITY_ACTS] += impurity_of(inst) != IMPURITY_NONE;
    tree->stamp = nester->clocks[tree->impurity];
    nester->writer->locals[inst->value.id].is_nested =
        tree->impurity == IMPURITY_NONE && type_is_scalar(inst->value.type) &&
        ((is_address && tree->size <= MAX_REPEATED_ADDRESS) || converts_variable(nester, inst) ||
         only_steps_counter(nester, inst));
}

void c_choose_nesting(CWriter *writer, const Cfg *cfg) {
    Nester nester = {writer, cfg,
                     .trees = NEW_ARRAY(writer->arena, Subtree, writer->function->value_id_limit)};
    for (uint32_t i = 0; i < cfg->graph->order.count; i++)
        FOR_EACH_INST (inst, cfg_block(cfg, &cfg->graph->order, i))
            if (inst->op != OP_PHI)
                visit(&nester, inst);
}
