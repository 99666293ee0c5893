// Making instructions. Nothing is folded: every call adds exactly one. Set flags, tags and names
// on the result. Loads, stores and allocas get their type's natural alignment.
#ifndef IR_CORE_EDIT_BUILD_H
#define IR_CORE_EDIT_BUILD_H

#include "ir/core/call.h"
#include "ir/core/edit/edit.h"

// Where new instructions go: before `before`, or at the end of `block` if that is NULL.
typedef struct Builder {
    Block *block;
    Inst *before;
} Builder;

static inline Builder builder_at_end(Block *block) {
    return (Builder){.block = block};
}

static inline Builder builder_before(Inst *inst) {
    return (Builder){.block = inst->block, .before = inst};
}

Inst *build_inst(Builder *at, Opcode op, const Type *type, Value *const *operands, size_t count);

// A constant; this adds no instruction.
Value *build_constant(Builder *at, const Type *type, uint64_t bits);
Value *build_unary(Builder *at, Opcode op, Value *operand);
Value *build_binary(Builder *at, Opcode op, Value *left, Value *right);
Value *build_cast(Builder *at, Opcode op, Value *operand, const Type *type);
// icmp or fcmp, by the predicate.
Value *build_compare(Builder *at, Predicate predicate, Value *left, Value *right);
Value *build_select(Builder *at, Value *condition, Value *if_true, Value *if_false);
Value *build_gep(Builder *at, const Type *type, Value *base, Value *const *indices, size_t count);
Value *build_load(Builder *at, const Type *type, Value *address);
Inst *build_store(Builder *at, Value *value, Value *address);
Value *build_call(Builder *at, Function *callee, Value *const *arguments, size_t count);

Inst *build_jump(Builder *at, Block *target);
Inst *build_branch(Builder *at, Value *condition, Block *if_true, Block *if_false);
Inst *build_switch(Builder *at, Value *value, Block *otherwise);
void switch_add_case(Inst *terminator, uint64_t constant, Block *target);
// `value` is NULL for `ret void`.
Inst *build_ret(Builder *at, Value *value);

// A phi without entries, after the block's other phis.
Inst *build_phi(Block *block, const Type *type);
// At the start of the entry block.
Value *build_alloca(Function *function, const Type *type);

#endif
