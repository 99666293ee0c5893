// The built-in back end for riscv64.
#ifndef IR_COMPILER_RISCV64_TARGET_H
#define IR_COMPILER_RISCV64_TARGET_H

#include "ir/compiler/target/target.h"

extern const Target riscv64_target;

#endif
