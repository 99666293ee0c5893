// The machine passes that move code; docs/internals/machine-passes.md gives their rules. Each keeps
// the function's form, its edges, dead marks and live-ins right.
#ifndef IR_COMPILER_MACHINE_MOTION_MOTION_H
#define IR_COMPILER_MACHINE_MOTION_MOTION_H

#include "ir/compiler/context.h"
#include "ir/compiler/machine/mir.h"

// In SSA form.
void sink_into_cycles(PassContext *context, MFunction *function);
void machine_licm(PassContext *context, MFunction *function);
void machine_sink(PassContext *context, MFunction *function);

// After allocation.
void post_ra_licm(PassContext *context, MFunction *function);

#endif
