// A case's modules, decoded once into the form that runs execute.
#ifndef IR_INTERP_PROGRAM_H
#define IR_INTERP_PROGRAM_H

#include "ir/interp/interp.h"
#include "ir/interp/scalar.h"
#include "support/map.h"

// A register of the current call, which is the value's id, or CONSTANT_OPERAND plus an index into
// the interpreter's constants.
typedef uint32_t Operand;
#define CONSTANT_OPERAND (UINT32_C(1) << 31)

typedef struct DecodedInst DecodedInst;
typedef struct Routine Routine;

typedef struct Edge {
    const Block *block;
    const DecodedInst *target;
    const Operand *sources;    // one for each phi of `block`
    const uint32_t *registers; // of those phis
    size_t phi_count;
    uint64_t constant; // of a switch case
} Edge;

// One index of a getelementptr. It adds `offset` if `width` is 0.
typedef struct Stride {
    Operand index;
    unsigned width;
    int64_t scale;
    int64_t offset;
} Stride;

// An instruction other than a phi.
struct DecodedInst {
    const Inst *inst;
    Opcode op;
    unsigned flags;
    uint32_t result;
    Operand operands[3]; // the first is repeated if there are fewer
    unsigned width;      // of the result, or of what is stored
    bool is_real;        // that value is floating point
    bool starts_dead;    // an alloca with a lifetime.start
    uint32_t count;      // of edges, strides or arguments
    union {
        Edge *edges; // as `inst->blocks`, but a switch's cases are sorted
        const Stride *strides;
        const Operand *arguments;
        uint32_t tag; // an index into the interpreter's tags; 0 for none
    };
    const Routine *callee;
};

typedef struct InterpRun InterpRun;
// Runs a call to a function of the runtime. Returns false if that ends the run.
typedef bool RuntimeFunction(InterpRun *run, const Scalar *arguments, Scalar *result);

struct Routine {
    const Function *function; // what callers see: for a model, the declaration
    const DecodedInst *steps; // NULL if nothing defines it
    RuntimeFunction *runtime; // NULL unless the runtime does
    uint32_t register_count;
    bool is_model;
    bool is_opaque; // a model that is not speculatable
    bool has_pointer_params;
    uint64_t name_hash;
};

typedef enum Exposure {
    EXPOSURE_PRIVATE,      // a local or an internal global
    EXPOSURE_VISIBLE,      // the caller can see it
    EXPOSURE_INACCESSIBLE, // the models' own
} Exposure;

typedef struct GlobalSlot {
    const Global *global;  // the definition, if there is one
    const uint32_t *slots; // of the globals of its module, by id
    Exposure exposure;
    uint64_t name_hash;
    // If the global is visible: what all observations share while no run has written to it.
    ObservedObject untouched;
} GlobalSlot;

struct Interpreter {
    Arena *arena;
    const char *refusal; // if set, why nothing can run; the other fields are empty
    const Module *module;
    Map routines; // by name: the tested module's
    // By slot: nothing, the tested module's globals in order, then those that only models have.
    VEC(GlobalSlot) globals;
    uint8_t *zeros;              // as many as the largest visible global has bytes
    const uint32_t *model_slots; // of the models' globals, by id
    Map globals_by_name;         // those that are not internal
    VEC(Scalar) constants;
    VEC(const TbaaTag *) tags; // NULL, then each distinct tag
    size_t widest_transfer;    // the most phis of a block or arguments of a call
};

// NULL if the runtime has no function of this name and shape.
RuntimeFunction *find_runtime_function(const Function *declaration);

#endif
