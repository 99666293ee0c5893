// What one instruction may do besides giving its result, and whether it may run where it did not.
#ifndef IR_COMPILER_ANALYSIS_EFFECTS_H
#define IR_COMPILER_ANALYSIS_EFFECTS_H

#include "ir/core/call.h"
#include "ir/core/ir.h"

// Whether the instruction may read or write any memory. A call is known by its attributes alone.
Access inst_memory_access(const Inst *inst);

// Volatile, a fence, or atomic and more than unordered: it keeps its place and its count.
static inline bool inst_is_ordered(const Inst *inst) {
    return (inst->flags & FLAG_VOLATILE) || inst->ordering > ORDER_UNORDERED;
}

static inline bool inst_is_convergent(const Inst *inst) {
    return (inst_is_call(inst) || inst->site) && call_has_attribute(inst, ATTR_CONVERGENT);
}

static inline bool inst_may_unwind(const Inst *inst) {
    return inst_is_call(inst) && !call_has_attribute(inst, ATTR_NOUNWIND);
}

// Whether the run may end here, or stay here for ever: in a call without willreturn, whatever its
// memory effects, in a trap or a guard, or in a volatile write.
bool inst_may_never_return(const Inst *inst);

// Whether the next instruction always runs.
static inline bool inst_always_continues(const Inst *inst) {
    return !inst_may_unwind(inst) && !inst_may_never_return(inst);
}

// Constrained floating point, and the intrinsics that get and set the rounding mode. As in LLVM,
// the floating-point environment counts as inaccessible memory.
static inline bool inst_uses_float_environment(const Inst *inst) {
    return opcode_has(inst->op, TRAIT_CONSTRAINED) || inst->op == OP_GET_ROUNDING ||
           inst->op == OP_SET_ROUNDING;
}

// Whether the instruction must run even if nothing uses its result.
bool inst_has_side_effects(const Inst *inst);

// Whether `size` bytes at `address` can be read anywhere in the function, and are so aligned.
bool address_is_readable(const Value *address, uint64_t size, uint64_t align);

// Whether the instruction has neither effects nor undefined behaviour, wherever it runs, once its
// attributes with DROP_TO_SPECULATE are gone.
bool inst_is_safe_to_speculate(const Inst *inst);

#endif
