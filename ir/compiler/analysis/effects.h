// What one instruction may do besides giving its result, and whether it may run where it did not.
#ifndef IR_COMPILER_ANALYSIS_EFFECTS_H
#define IR_COMPILER_ANALYSIS_EFFECTS_H

#include "ir/core/call.h"
#include "ir/core/ir.h"

// Whether the instruction may read or write any memory. A call is known by its attributes alone.
Access inst_memory_access(const Inst *inst);

static inline bool call_has(const Inst *inst, uint64_t attribute) {
    return inst->op == OP_CALL && (call_callee(inst)->attributes.flags & attribute);
}

// Volatile, a fence, or atomic and more than unordered: it keeps its place and its count.
static inline bool inst_is_ordered(const Inst *inst) {
    return (inst->flags & FLAG_VOLATILE) || inst->ordering > ORDER_UNORDERED;
}

static inline bool inst_may_unwind(const Inst *inst) {
    return inst->op == OP_CALL && !call_has(inst, ATTR_NOUNWIND);
}

// Whether the next instruction always runs. It need not after a call that may exit, loop or
// unwind, or after a volatile write.
bool inst_always_continues(const Inst *inst);

// Whether the instruction must run even if nothing uses its result.
bool inst_has_side_effects(const Inst *inst);

// Whether `size` bytes at `address` can be read anywhere in the function, and are so aligned.
bool address_is_readable(const Value *address, uint64_t size, uint64_t align);

// Whether the instruction has neither effects nor undefined behaviour, wherever it runs.
bool inst_is_safe_to_speculate(const Inst *inst);

#endif
