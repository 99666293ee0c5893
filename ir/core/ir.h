// The SSA IR: a subset of LLVM IR, with LLVM's meaning for every construct.
//
// It differs from LLVM in four ways, all of form: intrinsics are opcodes, constant expressions are
// instructions, a global's initializer is bytes plus pointers, and a phi has one entry for each
// predecessor, however many edges come from it.
//
// A module and all that it holds live in the module's arena. Read fields freely. Change operands,
// successors and list positions only through ir/core/edit.h, which keeps uses and predecessors
// right; ir/core/build.h makes new instructions.
#ifndef IR_CORE_IR_H
#define IR_CORE_IR_H

#include "ir/core/opcode.h"
#include "ir/core/type.h"
#include "support/vec.h"

typedef struct Block Block;
typedef struct Function Function;
typedef struct Global Global;
typedef struct Inst Inst;
typedef struct Module Module;
typedef struct Use Use;

typedef enum ValueKind {
    VALUE_INST,
    VALUE_PARAM,
    VALUE_GLOBAL,   // the address of a global
    VALUE_CONSTANT, // an integer, a floating-point number or null
    VALUE_UNDEF,
    VALUE_POISON,
} ValueKind;

// The first member of Inst, Param, Global and Constant.
typedef struct Value {
    ValueKind kind;
    // For side tables. Instructions and parameters: below their function's value_id_limit.
    // Globals: the index in the module.
    uint32_t id;
    const Type *type;
    const char
        *name; // without % or @. A local's may be NULL or repeat; the printer tells them apart
    Use *uses; // kept for instructions and parameters only
} Value;

// One operand of one instruction, and a link in its value's list of uses.
struct Use {
    Value *value;
    Inst *user;
    Use *next;
    Use **link; // what points at this use
};

// Equal constants may be different objects: compare values with value_same.
typedef struct Constant {
    Value value;
    uint64_t bits; // zero-extended; the IEEE pattern for floating point
} Constant;

struct Inst {
    Value value; // of type void if there is no result
    Opcode op;
    unsigned flags;
    Block *block; // NULL while the instruction is in no block
    Inst *prev, *next;
    Use *operands;
    size_t operand_count;
    Block **blocks; // a terminator's successors; for a phi, where each operand comes from
    size_t block_count;
    size_t capacity;         // of `operands` and `blocks`
    uint32_t *weights;       // branch weights, one for each of `blocks`, or NULL
    Predicate predicate;     // icmp, fcmp
    Ordering ordering;       // load, store, fence
    uint32_t align;          // load, store, alloca
    const Type *memory_type; // alloca, getelementptr
    const TbaaTag *tag;      // load, store; may be NULL
    Function *callee;        // call
};

typedef VEC(Block *) BlockVec;
typedef VEC(Inst *) InstVec;
typedef VEC(Value *) ValueVec;

struct Block {
    const char *name; // may be NULL or repeat
    uint32_t id;      // below its function's block_id_limit
    Function *function;
    Block *prev, *next;
    Inst *first, *last;
    BlockVec preds; // each predecessor once
};

typedef enum Extension { EXTEND_NONE, EXTEND_SIGN, EXTEND_ZERO } Extension;

typedef enum Access { ACCESS_NONE, ACCESS_READ, ACCESS_WRITE, ACCESS_READ_WRITE } Access;

typedef struct Param {
    Value value; // its id is its position
    Extension extension;
    bool noalias;
    bool nonnull;
    uint32_t align;           // 0 without the attribute
    uint64_t dereferenceable; // bytes
    Access denied;            // by readonly, writeonly or readnone; only on a declaration
    bool uncaptured; // the imported text limits its capture; not printed, and only for models
} Param;

// LLVM's memory(...) attribute.
typedef struct MemoryEffects {
    Access argument;     // through pointers based on the arguments
    Access inaccessible; // state that the module cannot name
    Access other;
} MemoryEffects;

enum {
    ATTR_WILLRETURN = 1 << 0,
    ATTR_NOUNWIND = 1 << 1,
    ATTR_SPECULATABLE = 1 << 2,
    ATTR_CONVERGENT = 1 << 3,
    ATTR_NOINLINE = 1 << 4,
    ATTR_NOBUILTIN = 1 << 5,
};

struct Function {
    const char *name;
    uint32_t id; // the index in the module
    Module *module;
    bool internal;
    bool tail_called; // in the imported text; not printed, and only for models
    bool variadic;    // declarations only
    const Type *return_type;
    Extension return_extension;
    Param *params;
    size_t param_count;
    unsigned attributes;
    MemoryEffects memory; // anything, in a new function
    uint64_t entry_count; // the profile's function_entry_count, or 0
    Block *first, *last;  // the first is the entry; a declaration has none
    uint32_t value_id_limit;
    uint32_t block_id_limit;
};

// Eight bytes of an initializer that hold the address of a global.
typedef struct GlobalPointer {
    uint64_t offset;
    Global *target;
    int64_t addend;
} GlobalPointer;

struct Global {
    Value value;
    const Type *memory_type;
    uint32_t align;
    bool internal;
    bool constant;
    bool declared;               // defined outside this module, so it has no initializer
    uint8_t *bytes;              // memory_type->size bytes, or NULL for all zero
    VEC(GlobalPointer) pointers; // by rising offset; `bytes` is zero under them
};

struct Module {
    Arena *arena;
    VEC(Global *) globals;
    VEC(Function *) functions;
    // From the importer, or NULL: an attribute of the file that inputs and models may break,
    // because the module lacks it. Copies do not keep it.
    const char *dropped_attribute;
};

// Constructors copy names.
Module *module_new(Arena *arena);
Global *global_new(Module *module, const char *name, const Type *memory_type);
Function *function_new(Module *module, const char *name, const Type *return_type,
                       const Type *const *param_types, size_t param_count);
// Adds a block at the end.
Block *block_new(Function *function, const char *name);

// `bits` is cut to the type's width. For a pointer it must be 0.
Value *constant_new(Module *module, const Type *type, uint64_t bits);
Value *constant_real(Module *module, const Type *type, double number);
Value *undef_new(Module *module, const Type *type);
Value *poison_new(Module *module, const Type *type);

// A deep copy with the same ids, which shares nothing with the original.
Module *module_clone(Arena *arena, const Module *module);

Function *module_find_function(const Module *module, const char *name);
Global *module_find_global(const Module *module, const char *name);
size_t function_instruction_count(const Function *function);
// Whether the result and parameter types agree. Attributes do not count.
bool same_signature(const Function *a, const Function *b);
size_t module_instruction_count(const Module *module);

// Checked casts: NULL for a value of another kind.
static inline Inst *as_inst(const Value *value) {
    return value->kind == VALUE_INST ? (Inst *)value : NULL;
}

static inline Inst *as_op(const Value *value, Opcode op) {
    return value->kind == VALUE_INST && ((Inst *)value)->op == op ? (Inst *)value : NULL;
}

static inline Param *as_param(const Value *value) {
    return value->kind == VALUE_PARAM ? (Param *)value : NULL;
}

static inline Global *as_global(const Value *value) {
    return value->kind == VALUE_GLOBAL ? (Global *)value : NULL;
}

static inline Constant *as_constant(const Value *value) {
    return value->kind == VALUE_CONSTANT ? (Constant *)value : NULL;
}

// An instruction or a parameter.
static inline bool value_is_local(const Value *value) {
    return value->kind == VALUE_INST || value->kind == VALUE_PARAM;
}

// The same value, or equal constants.
bool value_same(const Value *a, const Value *b);

static inline Value *inst_operand(const Inst *inst, size_t index) {
    return inst->operands[index].value;
}

static inline size_t use_index(const Use *use) {
    return (size_t)(use - use->user->operands);
}

// The address and the type of a load or store.
static inline Value *access_address(const Inst *access) {
    return inst_operand(access, access->op == OP_STORE);
}

static inline const Type *access_type(const Inst *access) {
    return access->op == OP_STORE ? inst_operand(access, 0)->type : access->value.type;
}

// NULL if the phi has no entry for `pred`.
Value *phi_value_from(const Inst *phi, const Block *pred);

// NULL while the block has no terminator.
static inline Inst *block_terminator(const Block *block) {
    return block->last && opcode_has(block->last->op, TRAIT_TERMINATOR) ? block->last : NULL;
}

Inst *block_first_non_phi(const Block *block);

// What one index of a getelementptr adds: sext(index) * scale, or `offset` if `index` is NULL.
typedef struct GepStep {
    Value *index;
    int64_t scale;
    int64_t offset;
} GepStep;

enum { GEP_MAX_INDICES = 16 };

// Fills one step for each index and returns their number. Constant indices become offsets.
size_t gep_steps(const Inst *gep, GepStep steps[GEP_MAX_INDICES]);

#define FOR_EACH_BLOCK(block, function) \
    for (Block *block = (function)->first; block; (block) = (block)->next)
#define FOR_EACH_INST(inst, block) for (Inst *inst = (block)->first; inst; (inst) = (inst)->next)
#define FOR_EACH_PHI(phi, block) \
    for (Inst *phi = (block)->first; (phi) && (phi)->op == OP_PHI; (phi) = (phi)->next)
#define FOR_EACH_USE(use, value) for (Use *use = (value)->uses; use; (use) = (use)->next)
// The body may move or erase `inst`, but not the instruction after it.
#define FOR_EACH_INST_SAFE(inst, block)              \
    for (Inst *inst = (block)->first, *inst##_after; \
         (inst) && (inst##_after = (inst)->next, true); (inst) = inst##_after)

#endif
