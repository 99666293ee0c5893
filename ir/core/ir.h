// The SSA IR: LLVM IR, with LLVM's meaning for every construct. docs/reference/ir.md lists them.
//
// It differs from LLVM in four ways, all of form: intrinsics are opcodes, constant expressions are
// instructions, a global's initializer is bytes plus pointers, and a phi has one entry for each
// predecessor, however many edges come from it. A function or global that needs more than the IR
// has is marked as unsupported, and has no contents: see unsupported.h.
//
// A module and all that it holds live in the module's arena. Read fields freely. Change operands,
// successors and list positions only through ir/core/edit/edit.h, which keeps uses and predecessors
// right; ir/core/edit/build.h makes new instructions.
#ifndef IR_CORE_IR_H
#define IR_CORE_IR_H

#include "ir/core/attributes.h"
#include "ir/core/metadata.h"
#include "ir/core/opcodes/opcode.h"

typedef struct Block Block;
typedef struct CallSite CallSite; // see call.h
typedef struct Function Function;
typedef struct Global Global;
typedef struct Inst Inst;
typedef struct Module Module;
typedef struct Unsupported Unsupported; // see unsupported.h
typedef struct Use Use;

typedef enum ValueKind {
    VALUE_INST,
    VALUE_PARAM,
    VALUE_GLOBAL,   // the address of a global
    VALUE_CONSTANT, // an integer, a floating-point number or null
    VALUE_UNDEF,    // of any type, like poison
    VALUE_POISON,
    VALUE_FUNCTION, // the address of a function
    VALUE_COMPOUND, // a constant vector, array or struct, or the token `none`
} ValueKind;

// The first member of Inst, Param, Global, Function, Constant and Compound.
typedef struct Value {
    ValueKind kind;
    // For side tables. Instructions and parameters: below their function's value_id_limit.
    // Globals and functions: the index in the module.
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
    uint64_t bits;         // zero-extended; the IEEE pattern for floating point
    const uint64_t *words; // of a wide integer, lowest first, so `bits` is the first; else NULL
} Constant;

// Its members are values that are not local. Read them with constant_member.
typedef struct Compound {
    Value value;
    Value *const *members;
    size_t count; // 1 for a vector whose lanes are alike; 0 for an aggregate that is all zero
} Compound;

enum { POISON_LANE = -1 };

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
    size_t capacity;          // of `operands` and `blocks`
    uint32_t *weights;        // branch weights, one for each of `blocks`, or NULL
    Predicate predicate;      // icmp, fcmp
    Ordering ordering;        // load, store, fence, atomicrmw, cmpxchg
    uint32_t align;           // load, store, atomicrmw, cmpxchg, both allocas
    uint8_t failure_ordering; // cmpxchg: an Ordering
    uint8_t rmw;              // atomicrmw: a RmwOperation
    uint8_t rounding;         // a constrained intrinsic: a RoundingMode, if it takes one
    uint8_t exceptions;       // and an ExceptionMode
    const Type *memory_type;  // both allocas, getelementptr
    // What these point to is immutable, and copies of the instruction share it. Each may be NULL.
    const TbaaTag *tag;             // what touches memory
    const AccessMetadata *metadata; // the same
    const Attributes *attributes;   // of the result of a load, call, invoke or intrinsic
    const CallSite *site;           // call, invoke, intrinsic
    // extractvalue, insertvalue, shufflevector. A mask may have POISON_LANE, and for a scalable
    // vector has one index for all lanes.
    const int32_t *indices;
    size_t index_count;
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

typedef struct Param {
    Value value; // its id is its position
    Attributes attributes;
} Param;

// How a symbol that is not internal is linked.
typedef enum Linkage {
    LINKAGE_EXTERNAL,
    LINKAGE_WEAK, // another definition may take its place; with ODR, only an equivalent one
    LINKAGE_WEAK_ODR,
    LINKAGE_COMMON,
    LINKAGE_EXTERN_WEAK, // a declaration whose address may be null
    // A compiler may leave these out of its output.
    LINKAGE_LINKONCE,
    LINKAGE_LINKONCE_ODR,
    LINKAGE_AVAILABLE_EXTERNALLY, // a copy of a definition that lies elsewhere
} Linkage;

static inline bool linkage_is_discardable(Linkage linkage) {
    return linkage >= LINKAGE_LINKONCE;
}

// Whether a symbol's address is insignificant: in this module, or everywhere.
typedef enum UnnamedAddr { ADDR_SIGNIFICANT, ADDR_LOCAL_UNNAMED, ADDR_UNNAMED } UnnamedAddr;

// LLVM's numbers. A call with another convention than its callee's is undefined.
typedef enum CallConv {
    CONVENTION_C = 0,
    CONVENTION_FAST = 8,
    CONVENTION_COLD = 9,
    CONVENTION_PRESERVE_MOST = 14,
    CONVENTION_PRESERVE_ALL = 15,
    CONVENTION_TAIL = 18,
} CallConv;

struct Function {
    union {
        Value value; // its address
        struct {     // the same fields, for short
            ValueKind kind;
            uint32_t id; // the index in the module
            const Type *type;
            const char *name;
        };
    };
    Module *module;
    const Unsupported *unsupported; // NULL, unless the importer could not hold it
    bool internal;                  // or private
    bool variadic;
    Linkage linkage;
    UnnamedAddr unnamed_addr;
    CallConv convention;
    const Type *return_type;
    Param *params;
    size_t param_count;
    Attributes attributes;
    Attributes result_attributes;
    Function *personality; // may be NULL
    uint64_t entry_count;  // the profile's function_entry_count, or 0
    Block *first, *last;   // the first is the entry; a declaration has none
    uint32_t value_id_limit;
    uint32_t block_id_limit;
};

// Eight bytes of an initializer that hold the address of a global or a function.
typedef struct GlobalPointer {
    uint64_t offset;
    Value *target;
    int64_t addend;
} GlobalPointer;

typedef enum InitialByte { INITIAL_DEFINED, INITIAL_UNDEF, INITIAL_POISON } InitialByte;

struct Global {
    Value value;
    const Type *memory_type;
    const Unsupported *unsupported; // if not NULL, it is `declared`
    uint32_t align;
    bool internal; // or private
    bool constant;
    bool declared;   // defined outside this module, so it has no initializer
    bool per_thread; // thread_local
    Linkage linkage;
    UnnamedAddr unnamed_addr;
    uint8_t *bytes;              // memory_type->size bytes, or NULL for all zero
    uint8_t *undefined;          // an InitialByte for each, or NULL; `bytes` is zero under them
    VEC(GlobalPointer) pointers; // by rising offset; `bytes` is zero under them
};

struct Module {
    Arena *arena;
    TypeTable *types;
    VEC(Global *) globals;
    VEC(Function *) functions;
    // What no one symbol accounts for, and every run may depend on: constructors, or assembly.
    const Unsupported *unsupported;
    // The file's data layout, if it lays out the module otherwise than type.h does; else NULL. The
    // module has our layout all the same, so it may not mean what the file meant.
    const char *foreign_layout;
};

// Constructors copy names.
Module *module_new(Arena *arena);
Global *global_new(Module *module, const char *name, const Type *memory_type);
Function *function_new(Module *module, const char *name, const Type *return_type,
                       const Type *const *param_types, size_t param_count);
// Adds a block at the end.
Block *block_new(Function *function, const char *name);

// A scalar, or a vector with it in every lane. `bits` is cut or zero-extended to the width. For a
// pointer it must be 0.
Value *constant_new(Module *module, const Type *type, uint64_t bits);
// A scalar from type_word_count words, lowest first.
Value *constant_from_words(Module *module, const Type *type, const uint64_t *words);
// Copies `members`. `count` is the type's, or as Compound allows.
Value *constant_compound(Module *module, const Type *type, Value *const *members, size_t count);
// Of any type.
Value *constant_zero(Module *module, const Type *type);
bool constant_is_zero(const Value *value);
// A lane, element or field of a compound, undef or poison.
Value *constant_member(Module *module, const Value *whole, uint64_t index);
// A float or a double.
Value *constant_real(Module *module, const Type *type, double number);
Value *undef_new(Module *module, const Type *type);
Value *poison_new(Module *module, const Type *type);

// A deep copy with the same ids, which shares nothing with the original.
Module *module_clone(Arena *arena, const Module *module);

Function *module_find_function(const Module *module, const char *name);
Global *module_find_global(const Module *module, const char *name);
// A TYPE_FUNCTION, in the module's table.
const Type *function_type(const Function *function);
size_t function_instruction_count(const Function *function);
// Whether the result and parameter types agree, even across modules. Attributes do not count.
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

static inline Function *as_function(const Value *value) {
    return value->kind == VALUE_FUNCTION ? (Function *)value : NULL;
}

static inline Compound *as_compound(const Value *value) {
    return value->kind == VALUE_COMPOUND ? (Compound *)value : NULL;
}

// type_word_count of them.
static inline const uint64_t *constant_words(const Constant *constant) {
    return constant->words ? constant->words : &constant->bits;
}

// The scalar constant itself, or the one that every lane of a vector has. Otherwise NULL.
const Constant *as_uniform_constant(const Value *value);

static inline MemoryEffects function_memory(const Function *function) {
    return attributes_memory(&function->attributes);
}

static inline bool function_has(const Function *function, uint64_t any_of_attributes) {
    return attributes_have(&function->attributes, any_of_attributes);
}

static inline bool param_has(const Param *param, uint64_t any_of_attributes) {
    return attributes_have(&param->attributes, any_of_attributes);
}

// The instruction's own; never NULL.
static inline const Attributes *inst_attributes(const Inst *inst) {
    return inst->attributes ? inst->attributes : &no_attributes;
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

// The address and the type of a load, store, atomicrmw or cmpxchg.
static inline Value *access_address(const Inst *access) {
    return inst_operand(access, access->op == OP_STORE);
}

static inline const Type *access_type(const Inst *access) {
    if (access->op == OP_CMPXCHG)
        return inst_operand(access, 1)->type;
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
    bool scalable; // times vscale
} GepStep;

enum { GEP_MAX_INDICES = 16 };

// Fills one step for each index and returns their number. Constant indices become offsets, unless
// they are wide, or a vector of several numbers, or the step is `scalable`.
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
