// The shared selector's state, and what its files call in each other.
#ifndef IR_COMPILER_SELECT_SELECTOR_H
#define IR_COMPILER_SELECT_SELECTOR_H

#include "ir/compiler/select/lowering.h"

// A compare or a getelementptr is either selected where it stands or folded into all of its users.
typedef enum Folding { FOLD_NEVER, FOLD_IN_BLOCK, FOLD_ACROSS_BLOCKS } Folding;

typedef struct ValueState {
    RegOrImm word;
    Folding folding;
    uint8_t fold_depth; // the longest chain of folded users
    bool in_frame;      // an alloca or a byval parameter, whose address is that of `frame_object`
    uint32_t frame_object;
} ValueState;

// What a block passes to a phi in one of its successors.
typedef struct PendingPhiInput {
    const Inst *phi;
    MInst *machine_phi;
    const Value *value;
} PendingPhiInput;

typedef struct SelectedBlock {
    MBlock *start; // NULL if it is unreachable
    VEC(PendingPhiInput) phi_inputs;
    MBlock *landing; // while a switch is selected: where its edges to this block lead
} SelectedBlock;

enum { COMPUTED_CACHE_SIZE = 128 };

struct Selector {
    Arena *scratch;
    MFunction *function;
    const Lowering *lowering;
    MBlock *block;
    ValueState *values;                   // by id
    SelectedBlock *blocks;                // by id
    MInst *computed[COMPUTED_CACHE_SIZE]; // by a hash of opcode and operands
};

static inline RegClass type_class(const Type *type) {
    return type->kind == TYPE_FLOAT ? REG_CLASS_FLOAT : REG_CLASS_INT;
}

// The width at which integers of `bits` bits are computed.
static inline unsigned operation_bits(unsigned bits) {
    return bits <= 32 ? 32 : 64;
}

static inline bool is_folded(const Selector *selector, const Inst *inst) {
    return inst && selector->values[inst->value.id].folding != FOLD_NEVER;
}

// selector.c

// A new block after the current one, which stays current.
MBlock *selector_new_block(Selector *selector);
// Constants and addresses are built here, in the block that uses them.
RegOrImm value_word(Selector *selector, const Value *value);

static inline RegOrImm operand_word(Selector *selector, const Inst *inst, size_t index) {
    return value_word(selector, inst_operand(inst, index));
}

// words.c

bool word_is_extended(RegOrImm word, unsigned bits, Extension extension);
// What is known of a register that holds one of the two words.
RegOrImm word_either(Reg reg, RegOrImm a, RegOrImm b);
// How the target likes a value of this type to be extended in phis and arguments.
Extension preferred_extension(const Selector *selector, const Type *type);

// arithmetic.c

RegOrImm select_integer_math(Selector *selector, const Inst *inst);
RegOrImm select_cast(Selector *selector, const Inst *inst);

// conditions.c

Folding compare_folding(const Inst *compare);
// Compares two integers of any width.
Comparison compare_words(Selector *selector, Predicate predicate, unsigned bits, RegOrImm left,
                         RegOrImm right);
Comparison compare_condition(Selector *selector, const Inst *compare);
Comparison value_condition(Selector *selector, const Value *value);
RegOrImm choose_word(Selector *selector, Comparison condition, RegClass class, RegOrImm if_true,
                     RegOrImm if_false);
RegOrImm select_select(Selector *selector, const Inst *inst);

// addresses.c

// The getelementptrs that use it must be planned first.
void plan_gep_folding(Selector *selector, const Inst *gep);
void select_alloca(Selector *selector, const Inst *alloca);
// The value of a getelementptr, a global or an alloca.
RegOrImm address_word(Selector *selector, const Value *pointer);
// For an access at `offset` bytes from the pointer.
AddressMode access_address_at(Selector *selector, const Value *pointer, int64_t offset);
// For an access at `offset` bytes from a register or frame object.
AddressMode base_address_at(Selector *selector, MOperand base, int64_t offset);

// memory.c

RegOrImm select_load(Selector *selector, const Inst *load);
void select_store(Selector *selector, const Inst *store);
void select_fence(Selector *selector);
// An atomicrmw or a cmpxchg.
RegOrImm select_atomic(Selector *selector, const Inst *atomic);

// calls.c

void select_parameters(Selector *selector);
// Also for memcpy, memmove and memset. It gives the extractvalues of its result their words.
RegOrImm select_call(Selector *selector, const Inst *call);
void select_return(Selector *selector, const Inst *ret);

// control.c

// Makes the block's phis, so that predecessors can fill them in any order.
void declare_phis(Selector *selector, const Block *block);
void select_terminator(Selector *selector, const Inst *terminator);

#endif
