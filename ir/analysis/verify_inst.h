// The part of the verifier that looks at one instruction alone.
#ifndef IR_ANALYSIS_VERIFY_INST_H
#define IR_ANALYSIS_VERIFY_INST_H

#include "ir/core/ir.h"

// What is wrong with the counts, types, flags or fields of an instruction that is in a block and
// has no NULL operand; NULL if nothing is.
const char *inst_defect(Arena *scratch, const Inst *inst);

#endif
