// A case's modules, linked and decoded once for all runs.
#ifndef IR_INTERP_PROGRAM_H
#define IR_INTERP_PROGRAM_H

#include "ir/case/library.h"
#include "ir/interp/code.h"
#include "ir/interp/interp.h"
#include "support/map.h"

struct Routine {
    const Function *function; // what callers see: for a model, the declaration
    Code code;                // without steps if nothing defines it
    LibraryId library;        // what it is, if it has no steps
    uint32_t slot;            // of the object that stands for it, if a module takes its address
    bool is_model;
    bool is_opaque; // a model that is not speculatable
    uint64_t name_hash;
};

typedef enum Exposure {
    EXPOSURE_PRIVATE,      // a local or an internal global
    EXPOSURE_VISIBLE,      // the caller can see it
    EXPOSURE_INACCESSIBLE, // the models' own
} Exposure;

typedef struct GlobalSlot {
    const Global *global;     // the definition, if there is one
    const uint32_t *slots;    // of the globals of its module, by id
    Routine *const *routines; // of the functions of its module, by id
    Exposure exposure;
    uint64_t name_hash;
    // If the global is visible: what all observations share while no run has written to it.
    ObservedObject untouched;
} GlobalSlot;

struct Interpreter {
    Arena *arena;
    const Module *module;
    Map routines;                   // by name: the tested module's
    Map model_routines;             // by name
    VEC(const Routine *) addressed; // those with a slot; they follow the globals
    // By slot: nothing, the tested module's globals in order, then those that only models have.
    VEC(GlobalSlot) globals;
    uint8_t *zeros;              // as many as the largest visible global has bytes
    const uint32_t *model_slots; // of the models' globals, by id
    Map globals_by_name;         // those that are not internal
    bool needs_uses;             // see control/uses.c
    CodePool code;
    uint64_t value_count;      // in the functions of the tested module
    VEC(const TbaaTag *) tags; // NULL, then each distinct tag
};

// Of the tested module, or else of the models. NULL if neither has one.
const Routine *find_routine(const Interpreter *interpreter, const char *name);

#endif
