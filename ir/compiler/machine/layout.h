// Block layout: the order of blocks, and which jumps can go.
#ifndef IR_COMPILER_MACHINE_LAYOUT_H
#define IR_COMPILER_MACHINE_LAYOUT_H

#include "ir/compiler/context.h"
#include "ir/compiler/machine/mir.h"

// Brings an allocated function into its laid-out form. If the pass is switched off, the blocks keep
// their order, and only jumps to the next block go.
void lay_out_blocks(PassContext *context, MFunction *function);

#endif
