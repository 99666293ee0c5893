// Puts variables in SSA form, one after another, with phis only where a value is asked for. Begin
// a variable, give all its definitions, ask for its values, and finish it. Every block must be
// reachable, and no edge may change meanwhile.
#ifndef IR_COMPILER_PASSES_SSA_H
#define IR_COMPILER_PASSES_SSA_H

#include "ir/compiler/passes/pass.h"

typedef struct Ssa Ssa;

Ssa *ssa_new(PassContext *context, const Cfg *cfg);

// `name` must live as long as the module.
void ssa_begin(Ssa *ssa, const Type *type, const char *name);
// The variable has the value `*holder` at the end of the block. It is read when it is needed, so a
// definition that is an operand follows replacements.
void ssa_define(Ssa *ssa, const Block *block, Value *const *holder);
// The value is undef where no definition reaches.
Value *ssa_value_at_start(Ssa *ssa, const Block *block);
// Fills in the new phis and returns them. The list lasts until the next variable begins.
const InstVec *ssa_finish(Ssa *ssa);

// Takes the stores among `accesses` as the variable's last definitions, and replaces each load by
// the value that it would read. The accesses of one block are together and in order. The stores
// must stay until the variable is finished.
void ssa_forward_stores(Ssa *ssa, const InstVec *accesses);

// Restores LCSSA for one value: outside the loop that defines it, it is used only through phis in
// that loop's exits, which must be dedicated. This takes the place of any unfinished variable.
void ssa_close_value(Ssa *ssa, Value *value);

#endif
