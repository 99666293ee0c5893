// Phis and terminators. A switch becomes a binary search over its cases.
#include "ir/compiler/select/selector.h"

#include "support/bits.h"

#include <stdlib.h>

enum { MAX_LINEAR_CASES = 3 };

void declare_phis(Selector *selector, const Block *block) {
    FOR_EACH_PHI (phi, block) {
        const Type *type = phi->value.type;
        Reg reg = vreg_new(selector->function, type_class(type));
        Extension extension = preferred_extension(selector, type);
        selector->values[phi->value.id].word =
            word_bounded(reg, extension == EXTEND_SIGN ? type->bits : 64,
                         extension == EXTEND_ZERO ? type->bits : 64);
        MInst *machine_phi = EMIT(selector, MOP_PHI, mo_def(reg));
        for (size_t i = 0; i < phi->operand_count; i++)
            VEC_PUSH(selector->scratch, &selector->blocks[phi->blocks[i]->id].phi_inputs,
                     (PendingPhiInput){phi, machine_phi, inst_operand(phi, i)});
    }
}

static void feed_phi(Selector *selector, const PendingPhiInput *input) {
    const Type *type = input->value->type;
    RegOrImm word = word_extend(selector, value_word(selector, input->value), type->bits,
                                preferred_extension(selector, type));
    mphi_add(selector->function, input->machine_phi, word_reg(selector, word), selector->block);
}

static MOperand successor(const Selector *selector, const Inst *terminator, size_t index) {
    return mo_block(selector->blocks[terminator->blocks[index]->id].start,
                    terminator->weights ? terminator->weights[index] : 0);
}

static void select_branch(Selector *selector, const Inst *branch) {
    const SelectedBlock *state = &selector->blocks[branch->block->id];
    for (size_t i = 0; i < state->phi_inputs.count; i++)
        feed_phi(selector, &state->phi_inputs.items[i]);
    size_t last = branch->block_count - 1;
    if (branch->blocks[0] != branch->blocks[last])
        selector->lowering->branch(selector, value_condition(selector, inst_operand(branch, 0)),
                                   successor(selector, branch, 0));
    EMIT(selector, MOP_JUMP, successor(selector, branch, last));
}

typedef struct SwitchCase {
    int64_t number;
    MBlock *target;
    int64_t weight;
} SwitchCase;

// Weights are multiplied by the number of cases, so that each case can carry an equal share of the
// default's.
typedef struct SwitchTree {
    RegOrImm value; // extended to `bits`
    unsigned bits;
    MBlock *otherwise;
    int64_t default_share;
    uint32_t successor_count;
} SwitchTree;

// The cases that remain once the value is known to lie between `low` and `high`.
typedef struct CaseRange {
    const SwitchCase *cases;
    size_t count;
    int64_t low, high;
} CaseRange;

static int by_number(const void *a, const void *b) {
    int64_t left = ((const SwitchCase *)a)->number;
    int64_t right = ((const SwitchCase *)b)->number;
    return (left > right) - (left < right);
}

static int64_t range_weight(const SwitchTree *search, CaseRange range) {
    int64_t weight = 0;
    for (size_t i = 0; i < range.count; i++)
        weight += range.cases[i].weight + search->default_share;
    return weight;
}

static MBlock *new_search_block(Selector *selector, const SwitchTree *search) {
    MBlock *block = selector_new_block(selector);
    block->switch_size = search->successor_count;
    return block;
}

static void branch_on_value(Selector *selector, const SwitchTree *search, Predicate predicate,
                            int64_t number, MOperand target) {
    Comparison condition = {predicate, search->bits, search->value, word_constant(number)};
    selector->lowering->branch(selector, condition, target);
}

static void try_each_case(Selector *selector, const SwitchTree *search, CaseRange range) {
    bool exhaustive = range.count && (uint64_t)range.high - (uint64_t)range.low == range.count - 1;
    MBlock *last_resort = exhaustive ? range.cases[range.count - 1].target : search->otherwise;
    size_t tests = range.count - exhaustive;
    int64_t remaining = range_weight(search, range);
    for (size_t i = 0; i < tests; i++) {
        const SwitchCase *tried = &range.cases[i];
        MBlock *next = i + 1 < tests ? new_search_block(selector, search) : last_resort;
        remaining -= tried->weight;
        if (tried->target != next)
            branch_on_value(selector, search, ICMP_EQ, tried->number,
                            mo_block(tried->target, tried->weight));
        EMIT(selector, MOP_JUMP, mo_block(next, remaining));
        selector->block = next;
    }
    if (!tests)
        EMIT(selector, MOP_JUMP, mo_block(last_resort, 0));
}

static void search_cases(Selector *selector, const SwitchTree *search, CaseRange range) {
    if (range.count <= MAX_LINEAR_CASES) {
        try_each_case(selector, search, range);
        return;
    }
    size_t half = range.count / 2;
    int64_t pivot = range.cases[half].number;
    CaseRange below = {range.cases, half, range.low, pivot - 1};
    CaseRange above = {range.cases + half, range.count - half, pivot, range.high};
    MBlock *above_block = new_search_block(selector, search);
    MBlock *below_block = new_search_block(selector, search);
    branch_on_value(selector, search, ICMP_SGE, pivot,
                    mo_block(above_block, range_weight(search, above)));
    EMIT(selector, MOP_JUMP, mo_block(below_block, range_weight(search, below)));
    selector->block = below_block;
    search_cases(selector, search, below);
    selector->block = above_block;
    search_cases(selector, search, above);
}

// Gives each successor with phis one block that feeds them, however many tests lead there.
// Returns the number of distinct successors.
static uint32_t make_landings(Selector *selector, const Inst *terminator) {
    MBlock *head = selector->block;
    uint32_t distinct = 0;
    for (size_t i = 0; i < terminator->block_count; i++)
        selector->blocks[terminator->blocks[i]->id].landing = NULL;
    for (size_t i = 0; i < terminator->block_count; i++) {
        const Block *target = terminator->blocks[i];
        SelectedBlock *state = &selector->blocks[target->id];
        if (state->landing)
            continue;
        state->landing = target->first->op == OP_PHI ? selector_new_block(selector) : state->start;
        distinct++;
    }
    const SelectedBlock *own = &selector->blocks[terminator->block->id];
    for (size_t i = 0; i < own->phi_inputs.count; i++) {
        selector->block = selector->blocks[own->phi_inputs.items[i].phi->block->id].landing;
        feed_phi(selector, &own->phi_inputs.items[i]);
    }
    for (size_t i = 0; i < terminator->block_count; i++) {
        const SelectedBlock *state = &selector->blocks[terminator->blocks[i]->id];
        selector->block = state->landing;
        if (state->landing != state->start && !mblock_first_terminator(state->landing))
            EMIT(selector, MOP_JUMP, mo_block(state->start, 0));
    }
    selector->block = head;
    return distinct;
}

static void select_switch(Selector *selector, const Inst *inst) {
    unsigned bits = inst_operand(inst, 0)->type->bits;
    size_t count = inst->operand_count - 1;
    RegOrImm value = operand_word(selector, inst, 0);
    SwitchTree search = {
        .bits = selector->lowering->narrow_logic ? operation_bits(bits) : 64,
        .default_share = inst->weights ? inst->weights[0] : 1,
        .successor_count = make_landings(selector, inst),
    };
    // The search compares signed numbers, for which either extension of a narrow value will do.
    bool zero = bits < search.bits && (bits < 32 || word_is_extended(value, bits, EXTEND_ZERO));
    Extension extension = zero ? EXTEND_ZERO : EXTEND_SIGN;
    search.value = bits < search.bits ? word_extend(selector, value, bits, extension) : value;
    search.otherwise = selector->blocks[inst->blocks[0]->id].landing;
    selector->block->switch_size = search.successor_count;

    SwitchCase *cases = NEW_ARRAY(selector->scratch, SwitchCase, count);
    for (size_t i = 1; i <= count; i++)
        cases[i - 1] = (SwitchCase){
            .number =
                word_extend(selector, operand_word(selector, inst, i), bits, extension).number,
            .target = selector->blocks[inst->blocks[i]->id].landing,
            .weight = (int64_t)count * (inst->weights ? inst->weights[i] : 1),
        };
    qsort(cases, count, sizeof *cases, by_number);
    int64_t high = (int64_t)bits_mask(zero ? bits : bits - 1);
    search_cases(selector, &search, (CaseRange){cases, count, zero ? 0 : ~high, high});
}

void select_terminator(Selector *selector, const Inst *terminator) {
    selector->function->has_weights |= terminator->weights != NULL;
    if (terminator->op == OP_SWITCH)
        select_switch(selector, terminator);
    else if (terminator->op == OP_RET)
        select_return(selector, terminator);
    else if (terminator->op == OP_UNREACHABLE)
        selector_emit(selector, selector->lowering->trap_op, NULL, 0);
    else
        select_branch(selector, terminator);
}
