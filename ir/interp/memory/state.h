// What attributes and metadata make a run, a call and an object remember.
//
// `InterpRun.last_serial` is the clock here: objects, calls and scope declarations all advance it,
// so their numbers tell which came first.
#ifndef IR_INTERP_MEMORY_STATE_H
#define IR_INTERP_MEMORY_STATE_H

#include "ir/interp/effect.h"
#include "ir/interp/values/words.h"
#include "support/map.h"

// One pointer argument of one call, if an attribute depends on what is based on it. Laundering a
// pointer makes one too.
typedef struct Scope {
    uint32_t parent;     // what the argument is based on; always smaller
    uint32_t claimed;    // the slot of the object that has its claim, or 0
    uint32_t group;      // for !invariant.group: the scope that last laundered the pointer
    uint32_t uncaptured; // when the innermost call that may not keep the pointer started, or 0
    // An Access. While the call runs: what it and its callers may not do through the pointer.
    // Afterwards: what nobody may do through a copy that it kept.
    uint8_t denied;
    uint8_t captured, captured_by_ret; // as in Attributes
    bool hides_address;                // a call other than the outermost may not look at it
    bool nofree;
    bool finished;
} Scope;

// An argument of a running call with an attribute that speaks of single bytes, on the object that
// it points into.
typedef struct ArgumentClaim {
    uint32_t scope;
    uint64_t flags;              // noalias, initializes, dead_on_return, dead_on_unwind
    uint64_t offset;             // where the argument points
    IntervalList initializes[2]; // by the call site and by the callee
    uint32_t *marks;             // for each byte: the scope, and how the call has touched the byte
} ArgumentClaim;

// A set of tagged accesses: one more than the set `earlier`. Set 0 is empty.
typedef struct History {
    uint32_t earlier;
    uint32_t tag;
    bool write;
} History;

// Where a call has put a pointer that it may not keep.
typedef struct StoredPointer {
    Provenance holder;
    uint64_t offset;
} StoredPointer;

typedef struct ScopeDeclaration {
    const AliasScope *scope;
    uint32_t time;
} ScopeDeclaration;

typedef struct ScopedAccess ScopedAccess;

// The part of a frame. It starts zeroed.
typedef struct CallState {
    uint32_t started;
    uint32_t first_scope, scope_end;
    // The depth of the innermost call so far that limits or labels the accesses inside it, or 0.
    uint32_t restricted;
    MemoryEffects memory;
    bool spares_caller;     // a tail call from a function with locals
    bool defined_arguments; // and it is nocreateundeforpoison
    // Where its entries start in the lists of MemoryState.
    uint32_t first_stored, first_declaration, first_returned;
    // The last step with alias scopes, and when its block was entered.
    const DecodedInst *last_scoped;
    uint32_t block_started;
} CallState;

typedef struct MemoryState {
    VEC(Scope) scopes; // scope 0 is none
    VEC(History) histories;
    Map transitions; // from a history and an access to the history that follows
    Map groups;      // from a pointer to the Scalar that !invariant.group has seen behind it
    VEC(StoredPointer) stored;
    VEC(ScopeDeclaration) declarations;
    VEC(Scalar) returned; // the words of `returned` arguments
    WordPlace *places;    // of the words that an access moves
    size_t place_capacity;
    bool other_linking;
} MemoryState;

#endif
