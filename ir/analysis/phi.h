// Phis that merge nothing.
#ifndef IR_ANALYSIS_PHI_H
#define IR_ANALYSIS_PHI_H

#include "ir/core/ir.h"

// The one value other than itself that a phi merges, or NULL.
Value *phi_only_value(const Inst *phi);

#endif
