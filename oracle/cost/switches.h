// Each compiler's code-motion passes, and how to switch one off.
#ifndef ORACLE_COST_SWITCHES_H
#define ORACLE_COST_SWITCHES_H

#include "runners/compiler.h"

typedef struct MotionSwitch {
    const char *pass;
    const Compiler *without; // NULL if the pass has no switch
    bool sinks;              // it can put an instruction into a loop
} MotionSwitch;

typedef VEC(MotionSwitch) MotionSwitchVec;

// The passes that the compiler may run. No process is started.
MotionSwitchVec motion_switches(Arena *arena, const Compiler *compiler);
// The pass whose job it is to take constants out of loops.
const char *constant_hoisting_pass(const Compiler *compiler);

#endif
