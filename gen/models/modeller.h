// What the parts of the model builder share.
#ifndef GEN_MODELS_MODELLER_H
#define GEN_MODELS_MODELLER_H

#include "gen/models/contract.h"
#include "gen/models/fields.h"
#include "gen/models/models.h"
#include "ir/core/edit/build.h"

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

typedef struct Modeller {
    Arena *arena;
    Module *module;
    Module *models;
    ContractVec contracts;
    bool wide;
    AccessedFields fields; // none, unless the models are wide
    bool keeps_state;
    uint64_t kept_size; // the bytes behind any pointer that a model keeps; 0 if none does
    // For the model at hand.
    const Contract *contract;
    Function *model;
    Value *behaviour; // a ModelBehaviour as an i64, if the model is wide
    // For the body at hand, of which a wide model has one for each manner.
    Freedom freedom;
    Builder at;
    Value *hash;
} Modeller;

// values.c: arithmetic, and values of every type.
Value *model_number(Modeller *modeller, const Type *type, int64_t value);
Value *model_apply(Modeller *modeller, Opcode op, Value *left, int64_t right);
Value *model_equals(Modeller *modeller, Value *left, int64_t right);
Value *model_resize(Modeller *modeller, Value *value, unsigned bits);
// One byte of the behaviour, as an i8.
#define BEHAVIOUR_FIELD(modeller, field) behaviour_byte(modeller, offsetof(ModelBehaviour, field))
Value *behaviour_byte(Modeller *modeller, size_t offset);
// Calls a function that the interpreter and the guest runtime supply.
Value *call_runtime(Modeller *modeller, const char *name, const Type *result,
                    Value *const *arguments, size_t count);
// Adds the numbers in the value to the hash.
void absorb(Modeller *modeller, Value *value);
// Fills what the sret and initializes attributes say that the model writes.
void initialize_arguments(Modeller *modeller);
// NULL for void.
Value *make_result(Modeller *modeller);

// cells.c: the numbers that a model touches.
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
