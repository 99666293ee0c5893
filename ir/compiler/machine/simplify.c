// Selectors emit copies and constants freely, and leave behind what they fold; this cleans up.
#include "ir/compiler/machine/simplify.h"

#include "ir/compiler/machine/edit.h"
#include "ir/compiler/machine/liveness.h"

#include <string.h>

// Constants seen lately. One that is forgotten is merely built twice.
enum { RECENT_BITS = 6, RECENT_COUNT = 1 << RECENT_BITS };

// The result of an earlier duplicate, or NO_REG.
static Reg earlier_constant(const MInst **recent, const MInst *inst) {
    const MInst **entry = &recent[minst_hash(inst) >> (64 - RECENT_BITS)];
    if (*entry && (*entry)->block == inst->block &&
        minst_same_result(inst->block->function, *entry, inst))
        return minst_result(*entry);
    *entry = inst;
    return NO_REG;
}

static bool passes_input_on(const MInst *inst) {
    return (inst->op == MOP_COPY && operand_is_virtual(&inst->operands[1])) ||
           (inst->op == MOP_PHI && mphi_count(inst) == 1);
}

// `replacements` holds 0 for a register that stays.
static Reg resolve(Reg *replacements, Reg reg) {
    Reg last = reg;
    while (replacements[vreg_index(last)])
        last = replacements[vreg_index(last)];
    while (reg != last) {
        Reg next = replacements[vreg_index(reg)];
        replacements[vreg_index(reg)] = last;
        reg = next;
    }
    return last;
}

void mir_forward_copies(Arena *scratch, MFunction *function, bool merge_constants) {
    Reg *replacements = NEW_ARRAY(scratch, Reg, function->vregs.count);
    const MInst *recent[RECENT_COUNT] = {0};
    uint32_t edits = function->edits;
    FOR_EACH_MBLOCK (block, function)
        FOR_EACH_MINST_SAFE (inst, block) {
            // Across a call, a constant would tie up a callee-saved register.
            if (minst_has(inst, MTRAIT_CALL))
                memset((void *)recent, 0, sizeof recent);
            Reg result = minst_result(inst), replacement = NO_REG;
            if (result == NO_REG)
                continue;
            if (passes_input_on(inst))
                replacement = inst->operands[1].reg;
            else if (merge_constants && minst_has(inst, MTRAIT_REMAT) && minst_is_removable(inst))
                replacement = earlier_constant(recent, inst);
            if (replacement != NO_REG) {
                replacements[vreg_index(result)] = replacement;
                minst_erase(inst);
            }
        }
    if (function->edits == edits)
        return;
    FOR_EACH_MBLOCK (block, function)
        FOR_EACH_MINST (inst, block)
            FOR_EACH_OPERAND (operand, inst)
                if (operand_is_virtual(operand))
                    operand->reg = resolve(replacements, operand->reg);
}

void mir_erase_dead_code(Arena *scratch, MFunction *function) {
    bool *needed = NEW_ARRAY(scratch, bool, function->inst_id_limit);
    const MInst **stack = NEW_ARRAY(scratch, const MInst *, function->inst_id_limit);
    size_t depth = 0;
    FOR_EACH_MBLOCK (block, function)
        FOR_EACH_MINST (inst, block)
            if (!minst_is_removable(inst)) {
                needed[inst->id] = true;
                stack[depth++] = inst;
            }
    while (depth) {
        const MInst *inst = stack[--depth];
        FOR_EACH_OPERAND (operand, inst) {
            const MInst *def =
                operand_is_virtual(operand) ? vreg_info(function, operand->reg)->def : NULL;
            if (def && !needed[def->id]) {
                needed[def->id] = true;
                stack[depth++] = def;
            }
        }
    }
    bool lost_reader = false;
    FOR_EACH_MBLOCK (block, function)
        FOR_EACH_MINST_SAFE (inst, block)
            if (!needed[inst->id]) {
                lost_reader |= minst_reads(inst) != 0;
                minst_erase(inst);
            }
    if (lost_reader)
        mir_mark_dead_defs(function);
}
