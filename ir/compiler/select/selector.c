// Walks a function in reverse postorder, so that every operand but a phi's is selected before its
// user, and appends the machine instructions.
#include "ir/compiler/select/selector.h"

#include "ir/analysis/cfg.h"
#include "support/bits.h"

#include <assert.h>

enum { MAX_INPUTS = 7 };

MFunction *selector_function(const Selector *selector) {
    return selector->function;
}

MBlock *selector_block(const Selector *selector) {
    return selector->block;
}

MBlock *selector_new_block(Selector *selector) {
    MBlock *block = mblock_new(selector->function, selector->block->name);
    mblock_move_after(block, selector->block);
    return block;
}

MInst *selector_emit(Selector *selector, unsigned op, const MOperand *operands, size_t count) {
    MInst *inst = minst_new(selector->function, op, operands, count);
    minst_append(inst, selector->block);
    return inst;
}

MInst *selector_define(Selector *selector, unsigned op, RegClass class, const MOperand *inputs,
                       size_t count) {
    assert(count <= MAX_INPUTS);
    MOperand operands[1 + MAX_INPUTS];
    operands[0] = mo_def(vreg_new(selector->function, class));
    for (size_t i = 0; i < count; i++)
        operands[1 + i] = inputs[i];
    return selector_emit(selector, op, operands, 1 + count);
}

static size_t cache_slot(unsigned op, const MOperand *inputs, size_t count) {
    uint64_t hash = op;
    for (size_t i = 0; i < count; i++) {
        uint64_t name =
            inputs[i].kind == OPERAND_GLOBAL ? inputs[i].global->value.id : inputs[i].reg;
        hash =
            (hash * 31 + name + ((uint64_t)inputs[i].value * 1021)) * UINT64_C(0x9e3779b97f4a7c15);
    }
    return (hash >> 56) % COMPUTED_CACHE_SIZE;
}

MInst *selector_compute(Selector *selector, unsigned op, RegClass class, const MOperand *inputs,
                        size_t count) {
    MInst **cached = &selector->computed[cache_slot(op, inputs, count)];
    bool reusable = *cached && (*cached)->block == selector->block && (*cached)->op == op;
    for (size_t i = 0; reusable && i < count; i++)
        reusable = operand_same(&(*cached)->operands[1 + i], &inputs[i]);
    if (!reusable)
        *cached = selector_define(selector, op, class, inputs, count);
    return *cached;
}

Reg constant_load_result(MInst *load, MemoryKind kind) {
    load->memory = (MMemory){.kind = (uint8_t)kind, .invariant = true, .dereferenceable = true};
    load->traits |= MTRAIT_REMAT;
    return minst_result(load);
}

RegOrImm value_word(Selector *selector, const Value *value) {
    if (value->kind == VALUE_GLOBAL ||
        (value_is_local(value) && selector->values[value->id].in_frame))
        return address_word(selector, value);
    if (value_is_local(value))
        return selector->values[value->id].word;
    if (value->kind == VALUE_FUNCTION)
        return word_in(constant_load_result(
            selector->lowering->got_load(selector, mo_symbol(value->name)), MEMORY_GOT));
    // Undef and poison become 0, which leaves freeze nothing to do.
    uint64_t pattern = as_constant(value) ? as_constant(value)->bits : 0;
    unsigned bits = value->type->bits;
    if (value->type->kind == TYPE_FLOAT)
        return word_in(selector->lowering->float_constant(selector, bits, pattern));
    return word_constant(bits == 1 ? (int64_t)pattern : bits_signed(pattern, bits));
}

static RegOrImm select_float_math(Selector *selector, const Inst *inst) {
    Reg left = operand_word(selector, inst, 0).reg;
    Reg right = inst->operand_count > 1 ? operand_word(selector, inst, 1).reg : NO_REG;
    return word_in(
        selector->lowering->float_math(selector, inst->op, inst->value.type->bits, left, right));
}

static RegOrImm select_value(Selector *selector, const Inst *inst) {
    if (opcode_has(inst->op, TRAIT_FLOAT_MATH))
        return select_float_math(selector, inst);
    if (opcode_has(inst->op, TRAIT_CAST))
        return select_cast(selector, inst);
    switch (inst->op) {
    case OP_ICMP:
    case OP_FCMP:
        return selector->lowering->test(selector, compare_condition(selector, inst));
    case OP_SELECT:
        return select_select(selector, inst);
    case OP_FREEZE:
        return operand_word(selector, inst, 0);
    case OP_GEP:
        return address_word(selector, &inst->value);
    case OP_LOAD:
        return select_load(selector, inst);
    case OP_ATOMICRMW:
    case OP_CMPXCHG:
        return select_atomic(selector, inst);
    case OP_CALL:
    case OP_MEMCPY:
    case OP_MEMMOVE:
    case OP_MEMSET:
        return select_call(selector, inst);
    default:
        return select_integer_math(selector, inst);
    }
}

static void select_inst(Selector *selector, const Inst *inst) {
    switch (inst->op) {
    case OP_PHI:
    case OP_EXTRACTVALUE:
    case OP_LIFETIME_START:
    case OP_LIFETIME_END:
    case OP_ASSUME:
        break;
    case OP_ALLOCA:
        select_alloca(selector, inst);
        break;
    case OP_STORE:
        select_store(selector, inst);
        break;
    case OP_FENCE:
        select_fence(selector);
        break;
    default:
        if (opcode_has(inst->op, TRAIT_TERMINATOR))
            select_terminator(selector, inst);
        else if (!is_folded(selector, inst))
            selector->values[inst->value.id].word = select_value(selector, inst);
    }
}

static void plan_folding(Selector *selector, const Block *block) {
    for (const Inst *inst = block->last; inst; inst = inst->prev) {
        if (inst->op == OP_GEP)
            plan_gep_folding(selector, inst);
        else if (inst->op == OP_ICMP || inst->op == OP_FCMP)
            selector->values[inst->value.id].folding = compare_folding(inst);
    }
}

void select_function(Arena *scratch, MFunction *function, const Lowering *lowering) {
    const Function *source = function->source;
    Selector selector = {
        .scratch = scratch,
        .function = function,
        .lowering = lowering,
        .values = NEW_ARRAY(scratch, ValueState, source->value_id_limit),
        .blocks = NEW_ARRAY(scratch, SelectedBlock, source->block_id_limit),
    };
    const Cfg *cfg = cfg_new(scratch, source);
    const NodeList *order = &cfg->graph->order;
    FOR_EACH_BLOCK (block, source) {
        if (!flow_reaches(cfg->graph, block->id))
            continue;
        selector.block = selector.blocks[block->id].start = mblock_new(function, block->name);
        declare_phis(&selector, block);
    }
    for (size_t i = order->count; i-- > 0;)
        plan_folding(&selector, cfg_block(cfg, order, i));

    selector.block = function->first;
    select_parameters(&selector);
    for (size_t i = 0; i < order->count; i++) {
        const Block *block = cfg_block(cfg, order, i);
        selector.block = selector.blocks[block->id].start;
        FOR_EACH_INST (inst, block)
            select_inst(&selector, inst);
    }
}
