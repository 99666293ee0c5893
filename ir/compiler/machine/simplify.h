// Tidying of machine IR in SSA form.
#ifndef IR_COMPILER_MACHINE_SIMPLIFY_H
#define IR_COMPILER_MACHINE_SIMPLIFY_H

#include "ir/compiler/machine/mir.h"

// Replaces the result of each copy between virtual registers, and of each phi with one entry, by
// its input. With `merge_constants`, equal rematerializable instructions in a block become one,
// unless a call lies between them.
void mir_forward_copies(Arena *scratch, MFunction *function, bool merge_constants);
// Erases what no instruction with an effect depends on. Needs dead marks, and keeps them right.
void mir_erase_dead_code(Arena *scratch, MFunction *function);

#endif
