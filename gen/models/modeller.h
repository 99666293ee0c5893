// What the parts of the model builder share.
#ifndef GEN_MODELS_MODELLER_H
#define GEN_MODELS_MODELLER_H

#include "gen/models/fields.h"
#include "gen/models/models.h"
#include "ir/core/build.h"

#define STATE_GLOBAL "loopfuzz_state"
#define KEPT_GLOBAL "loopfuzz_kept"

// A few bytes that a model reads or writes.
typedef struct ModelCell {
    Value *address;
    unsigned size;
    Access access;
    bool small; // it may be an index or a count, so it gets a small number
} ModelCell;

typedef VEC(ModelCell) CellVec;

// What all calls allow a model to do with one pointer parameter.
typedef struct Allowance {
    uint64_t size;
    Access access;
} Allowance;

typedef struct Modeller {
    Arena *arena;
    Module *module;
    Module *models;
    Allowance **allowances; // by function id and parameter
    size_t global_limit;
    AccessedFields fields; // none, unless the models are wide
    bool keeps_state;
    uint64_t kept_size; // the bytes behind any pointer that a model keeps; 0 if none does
    // For the model at hand.
    const Function *declaration;
    Function *model;
    Builder at;
    Value *hash;
} Modeller;

static inline bool needs_model(const Function *function) {
    return !function->first && !is_runtime_function(function->name);
}

static inline bool is_speculatable(const Function *function) {
    return function->attributes.flags & ATTR_SPECULATABLE;
}

// cells.c: the numbers that a model touches.
void find_allowances(Modeller *modeller);
CellVec find_cells(Modeller *modeller);
// Adds the first 1, 2, 4 or 8 bytes at the address, as many as there is room for.
void add_cell(Modeller *modeller, CellVec *cells, Value *address, uint64_t room, Access access);
Value *offset_address(Modeller *modeller, Value *base, uint64_t offset);
// Each returns the models' global of that name, which it adds if need be.
Global *own_global(Modeller *modeller, const char *name, const Type *type);
Global *mirror_global(Modeller *modeller, const Global *original);
Value *outside_global(Modeller *modeller);

// pointers.c: what a wide model does with pointers.
uint64_t find_kept_size(const Modeller *modeller);
void keep_argument(Modeller *modeller);
void add_kept_cell(Modeller *modeller, CellVec *cells);
void redirect_pointers(Modeller *modeller);

#endif
