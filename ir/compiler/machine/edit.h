// Building and changing machine IR.
#ifndef IR_COMPILER_MACHINE_EDIT_H
#define IR_COMPILER_MACHINE_EDIT_H

#include "ir/compiler/machine/mir.h"

static inline MOperand mo_none(void) {
    return (MOperand){.kind = OPERAND_NONE};
}

static inline MOperand mo_def(Reg reg) {
    return (MOperand){.kind = OPERAND_REG, .def = true, .reg = reg};
}

static inline MOperand mo_use(Reg reg) {
    return (MOperand){.kind = OPERAND_REG, .reg = reg};
}

static inline MOperand mo_immediate(int64_t value) {
    return (MOperand){.kind = OPERAND_IMMEDIATE, .value = value};
}

// Weights are relative to the others that leave the block. If all are 0, they are estimated.
static inline MOperand mo_block(MBlock *block, int64_t weight) {
    return (MOperand){.kind = OPERAND_BLOCK, .block = block, .value = weight};
}

static inline MOperand mo_global(const Global *global, int64_t offset) {
    return (MOperand){.kind = OPERAND_GLOBAL, .global = global, .value = offset};
}

static inline MOperand mo_symbol(const char *name) {
    return (MOperand){.kind = OPERAND_SYMBOL, .symbol = name};
}

static inline MOperand mo_frame(uint32_t index, int64_t offset) {
    return (MOperand){.kind = OPERAND_FRAME, .index = index, .value = offset};
}

static inline MOperand mo_pool(uint32_t index) {
    return (MOperand){.kind = OPERAND_POOL, .index = index};
}

// Whether they name the same thing in the same role.
bool operand_same(const MOperand *a, const MOperand *b);

// For instructions with a virtual result: whether they do the same to the same inputs, and a hash
// on which such instructions agree.
bool minst_same_result(const MFunction *function, const MInst *a, const MInst *b);
uint64_t minst_hash(const MInst *inst);

// An empty function, in which the allocator may use all of the target's registers.
MFunction *mfunction_new(Arena *arena, const Target *target, const Function *source);
// Adds a block at the end. The name is not copied.
MBlock *mblock_new(MFunction *function, const char *name);
Reg vreg_new(MFunction *function, RegClass class);
// Both return an index. Equal constants share one entry.
uint32_t frame_object_new(MFunction *function, FrameKind kind, uint64_t size, uint32_t align);
uint32_t pool_constant(MFunction *function, uint64_t bits);

// An instruction in no block yet. Copies the operands, and adds a use and then a definition of the
// flags register after them if the opcode's traits call for it.
MInst *minst_new(MFunction *function, unsigned op, const MOperand *operands, size_t count);
// MINST(function, MOP_COPY, mo_def(to), mo_use(from))
#define MINST(function, op, ...)                             \
    minst_new(function, op, (const MOperand[]){__VA_ARGS__}, \
              sizeof((const MOperand[]){__VA_ARGS__}) / sizeof(MOperand))
// A copy with the same operands, in no block yet. In SSA form, give it a new result before placing.
MInst *minst_clone(MFunction *function, const MInst *inst);
MInst *minst_spill(MFunction *function, Reg reg, uint32_t slot);
MInst *minst_reload(MFunction *function, Reg reg, uint32_t slot);

// These place an instruction, taking it out of its block first if it has one, and record it as the
// definition of its result.
void minst_insert_before(MInst *inst, MInst *position);
void minst_append(MInst *inst, MBlock *block);
void minst_prepend(MInst *inst, MBlock *block);
// Takes the instruction out of its block. Uses of its result are left alone.
void minst_erase(MInst *inst);
// Whether it has no effect but on its virtual result and on registers that are marked dead.
bool minst_is_removable(const MInst *inst);

// A phi starts as MINST(function, MOP_PHI, mo_def(result)). Adding may move its operands.
void mphi_add(MFunction *function, MInst *phi, Reg value, MBlock *pred);
// NULL if the phi has no entry for `pred`.
MOperand *mphi_value_from(const MInst *phi, const MBlock *pred);

// NULL if there is none.
MInst *mblock_first_non_phi(const MBlock *block);
MInst *mblock_first_terminator(const MBlock *block);

// Derives every block's successors and predecessors from the terminators. Not after layout.
void mir_update_cfg(MFunction *function);
// Also erases the blocks that the entry does not reach, and phi entries for edges that are gone.
void mir_prune_cfg(MFunction *function);
// Puts a new block on the edges from `from` to `to`; updates both, their phis and live-ins.
MBlock *medge_split(MBlock *from, MBlock *to);
// Leads the edges from `preds` to `block` through one new block, which gets the phis that this
// needs. This is how a loop gets a preheader. `preds` must not be the block's own list.
MBlock *mblock_split_preds(MBlock *block, MBlock *const *preds, size_t count);
void mblock_move_after(MBlock *block, MBlock *position);

#endif
