// Changing the IR. These functions keep use lists and predecessor lists right. Unless one says
// otherwise, the entries of phis are the caller's to update when an edge comes or goes.
#ifndef IR_CORE_EDIT_EDIT_H
#define IR_CORE_EDIT_EDIT_H

#include "ir/core/ir.h"

// An instruction without operands that is in no block yet.
Inst *inst_new(Function *function, Opcode op, const Type *type);
// The same, with all of `model`'s properties but its operands and blocks.
Inst *inst_new_like(Function *function, const Inst *model);
// A copy with the same operands, successors and name, in no block yet.
Inst *inst_clone(Function *function, const Inst *inst);

// Makes room for this many operands and blocks. Optional.
void inst_reserve(Function *function, Inst *inst, size_t capacity);
// Adding may move `inst->operands`, so pointers to its uses go stale.
void inst_add_operand(Function *function, Inst *inst, Value *value);
void inst_add_successor(Function *function, Inst *terminator, Block *target);
void inst_set_operand(Inst *inst, size_t index, Value *value);
// Not for a phi or a switch. For an argument, call_remove_argument keeps the attributes in step.
void inst_remove_operand(Inst *inst, size_t index);
// Copies `set`.
void inst_set_attributes(Module *module, Inst *inst, const Attributes *set);
// Turns every edge from `block` to `old_target` toward `new_target`.
void block_redirect(Block *block, Block *old_target, Block *new_target);
void value_replace_uses(Value *value, Value *replacement);

// These place an instruction, taking it out of its block first if it has one.
void inst_insert_before(Inst *inst, Inst *position);
void inst_append(Inst *inst, Block *block);
void inst_prepend(Inst *inst, Block *block);
// Takes the instruction out of its block and drops its operands. Its own uses are left alone.
void inst_erase(Inst *inst);

// The phi must be in a block.
void phi_add(Inst *phi, Value *value, Block *pred);
// Does nothing if there is no entry for `pred`.
void phi_remove(Inst *phi, const Block *pred);
// Removes a case, with its weight; `index` is at least 1.
void switch_remove_case(Inst *terminator, size_t index);

// These two apply to every phi of `block`.
void block_forget_pred(Block *block, const Block *pred);
void block_rename_pred(Block *block, const Block *old_pred, Block *new_pred);

void block_move_after(Block *block, Block *position);
// Erases the block with its instructions, and its entries in its successors' phis. Remaining uses
// of its values become poison.
void block_erase(Block *block);
// Erases all blocks that the entry does not reach. Says whether there were any.
bool function_erase_unreachable(Function *function);
// Erases a block that jumps to another, and sends its predecessors there. It updates the phis; a
// predecessor that already has an entry keeps it.
void block_bypass(Block *block);
// Moves `inst` and all after it to a new block, jumps there, and updates the phis.
Block *block_split_before(Inst *inst, const char *name);

// Leaves a declaration.
void function_erase_body(Function *function);
// Makes ids dense and rising in layout order. Side tables go stale.
void function_renumber(Function *function);
// Nothing may refer to what is removed. The later ones get new ids.
void module_remove_function(Module *module, Function *function);
void module_remove_global(Module *module, Global *global);

#endif
