// The built-in back end for x86-64.
#ifndef IR_COMPILER_X86_64_TARGET_H
#define IR_COMPILER_X86_64_TARGET_H

#include "ir/compiler/target/target.h"

extern const Target x86_64_target;

#endif
