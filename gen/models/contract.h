// What a declared function and all its calls together allow a model to do.
#ifndef GEN_MODELS_CONTRACT_H
#define GEN_MODELS_CONTRACT_H

#include "ir/core/call.h"
#include "ir/core/edit/edit.h"

// What one call allows, or several.
typedef struct Freedom {
    MemoryEffects memory;
    Access *arguments; // by parameter
    bool may_return, may_unwind, may_stay;
} Freedom;

typedef struct ParamContract {
    Attributes abi;
    uint64_t size; // the bytes at the start that every call offers
    IntervalList initializes;
    bool may_keep, may_return, may_free;
    bool returned;
} ParamContract;

typedef struct Contract {
    const Function *declaration; // for indirect calls, one that the module does not have
    uint32_t id;
    Freedom some_call, every_call;
    // The rest holds for every call.
    ParamContract *params;
    Attributes result;
    Attributes allocator; // allockind and allocsize
    bool tail_called;
    bool returns_no_poison;
} Contract;

typedef VEC(Contract) ContractVec;

// One for each function that needs a model, and for each kind of indirect call. `after`, if not
// NULL, adds the functions that only it declares; what its calls promise binds no model.
ContractVec contracts_find(Arena *arena, const Module *module, const Module *after);
bool freedoms_equal(const Contract *contract);

static inline bool is_speculatable(const Contract *contract) {
    return function_has(contract->declaration, ATTR_SPECULATABLE);
}

#endif
