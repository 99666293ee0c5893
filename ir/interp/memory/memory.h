// What the files that check accesses share. A function that returns bool and takes a run that is
// not const returns false when it has ended the run.
#ifndef IR_INTERP_MEMORY_MEMORY_H
#define IR_INTERP_MEMORY_MEMORY_H

#include "ir/core/call.h"
#include "ir/interp/run.h"

#define EACH_BYTE(state) (UINT64_C(0x0101010101010101) * (state))

typedef struct MemoryAccess {
    MemoryObject *object;
    const Scalar *address;
    uint64_t size;
    const AccessMetadata *metadata;
    uint32_t tag;
    bool write;
    bool invariant; // the bytes never change
    bool implied;   // the write that `writable` stands for, which changes nothing
    bool poisoned;  // set for a read that may be made, but not used
} MemoryAccess;

static inline Access access_kind(const MemoryAccess *access) {
    return access->write ? ACCESS_WRITE : ACCESS_READ;
}

// An access that metadata or an attribute rules out. An optimizer may add a read whose value it
// does not use.
static inline bool forbid_access(InterpRun *run, MemoryAccess *access, const char *reason) {
    access->poisoned = true;
    return (run->optimized && !access->write) || undefined(run, reason);
}

static inline bool is_local(const MemoryObject *object) {
    return object->serial && !object->heap;
}

static inline bool is_null(const Scalar *address) {
    return scalar_is_number(address) && !address->bits;
}

// The attributes that hold for an argument or a result. Neither is NULL.
typedef struct AttributePair {
    const Attributes *site, *callee;
} AttributePair;

static inline uint64_t pair_flags(AttributePair pair) {
    return pair.site->flags | pair.callee->flags;
}

// What an optimizer says of a declared function's behaviour comes from its name, which a model
// knows nothing of.
static inline bool callee_binds(const InterpRun *run, const Routine *routine) {
    return !run->optimized || routine->function->first;
}

// access.c
// Finds the object that holds the bytes, and sets it in `access`.
bool access_locate(InterpRun *run, MemoryAccess *access);
// The same, and checks all else but the states of the bytes.
bool access_begin(InterpRun *run, MemoryAccess *access, uint64_t align);
// Holds a located access to all attributes and metadata.
bool access_check(InterpRun *run, MemoryAccess *access);
bool stop_at_invariant(InterpRun *run);

// bytes.c: none of these checks anything.
// Zeroed, with one entry for each byte that the object may hold. NULL if the run ends.
uint32_t *byte_table_new(InterpRun *run, const MemoryObject *object);
// The union of their states.
uint8_t bytes_states(const MemoryObject *object, uint64_t offset, uint64_t size);
// Writes one value of eight bits to each.
void bytes_fill(MemoryObject *object, uint64_t offset, uint64_t size, Scalar byte);
bool bytes_copy(InterpRun *run, const MemoryAccess *to, const MemoryAccess *from);
Scalar bytes_read(const InterpRun *run, const MemoryObject *object, uint64_t offset,
                  unsigned width);
bool bytes_write(InterpRun *run, MemoryObject *object, uint64_t offset, unsigned width,
                 const Scalar *value);
// The same for a lane that does not fill whole bytes. Lanes are written in rising order.
Scalar bits_read(const InterpRun *run, const MemoryObject *object, uint64_t first_bit,
                 unsigned width);
void bits_write(const InterpRun *run, MemoryObject *object, uint64_t first_bit, unsigned width,
                const Scalar *value);

// address.c
typedef enum Certainty { CERTAINLY_NOT, PERHAPS, CERTAINLY } Certainty;
// Whether the address is a multiple of `align`. Not in every layout counts as
// certainly not.
Certainty address_is_aligned(const InterpRun *run, const Scalar *address, uint64_t align);
Certainty address_is_nonnull(const Scalar *address);

// value_attributes.c
Certainty words_are_equal(const Scalar *a, const Scalar *b);
// The most bytes that dereferenceable, dereferenceable_or_null, byval or sret promise.
uint64_t dereferenceable_size(AttributePair pair, const Scalar *address);
// Both sets together, on the words of one value. `holder` is the depth of the call for whose whole
// length LLVM takes `dereferenceable` to hold, or 0.
bool check_value_attributes(InterpRun *run, AttributePair pair, const Type *type, Scalar *words,
                            size_t holder);
bool check_dereferenceable(InterpRun *run, const Scalar *address, uint64_t size, size_t holder);

// assume.c
bool execute_assume(InterpRun *run);

// stack.c
// Uninitialized. NULL if the run ends.
MemoryObject *local_new(InterpRun *run, uint64_t size, uint64_t align, Scalar *address);
bool execute_alloca(InterpRun *run);
void execute_lifetime(InterpRun *run);
bool execute_stacksave(InterpRun *run);
bool execute_stackrestore(InterpRun *run);

// objects.c
// Takes the next slot. Its contents are left over from the slot's earlier user, or zero.
MemoryObject *object_push(InterpRun *run, uint64_t size, uint64_t align);
void object_forget_contents(MemoryObject *object);

// tbaa.c
bool check_tags(InterpRun *run, MemoryAccess *access, uint32_t tag);

// alias_scopes.c
void declare_alias_scopes(InterpRun *run, const ScopeList *scopes);
// `step`, which has alias scopes, is a step of the call at `depth`.
void note_scoped_step(InterpRun *run, size_t depth, const DecodedInst *step);
// The access is made by or inside the last such step of that call, which has `metadata`.
bool check_alias_scopes(InterpRun *run, MemoryAccess *access, size_t depth,
                        const AccessMetadata *metadata);

static inline bool has_alias_scopes(const AccessMetadata *metadata) {
    return metadata && (metadata->scopes.count || metadata->noalias.count);
}

// invariants.c
bool check_invariant_load(InterpRun *run, MemoryAccess *access);
// `words` are what an access with !invariant.group has moved. `loaded` is the same for a load, and
// NULL for a store.
bool check_invariant_group(InterpRun *run, const MemoryAccess *access, const Scalar *words,
                           Scalar *loaded, size_t count);
bool execute_invariant_marker(InterpRun *run);

// arguments.c
// Makes `address` a pointer of its own for the newest frame, which holds it to `pair`.
bool argument_open(InterpRun *run, AttributePair pair, Scalar *address);
// Ends the scopes of the innermost frame. `result` has `count` words, which may become poison.
void arguments_close(InterpRun *run, Scalar *result, size_t count, bool unwinding);
bool address_launder(InterpRun *run, Scalar *address);
// The innermost of `scope` and what it is based on that is older than `limit`.
uint32_t scope_before(const InterpRun *run, uint32_t scope, uint32_t limit);
// The innermost of them whose call is running.
const Scope *running_scope(const InterpRun *run, uint32_t scope);
// What may not be done through a pointer with this scope.
Access scope_denies(const InterpRun *run, uint32_t scope);
bool check_claims(InterpRun *run, MemoryAccess *access);
// Whether storing the word there keeps an argument without an object, which may not be captured.
bool is_captured_number(const InterpRun *run, const MemoryObject *holder, const Scalar *word);
// The address now lies at this place.
bool note_stored_address(InterpRun *run, const MemoryObject *holder, uint64_t offset,
                         const Scalar *address);

// call_effects.c
// Sets what the newest frame's call may access.
void restrict_call(InterpRun *run);
// Holds an access to readonly and its like, and to what the running calls say of their accesses.
bool check_call_effects(InterpRun *run, MemoryAccess *access);
bool check_volatile_allowed(InterpRun *run);
// For an access inside a tail call that `caller` makes, to an object older than that call.
bool check_spares_locals(InterpRun *run, MemoryAccess *access, const Frame *caller);

static inline bool is_tail_call(const Inst *inst) {
    return inst->site && (inst->site->tail == TAIL_MAY || inst->site->tail == TAIL_MUST);
}

// linkage.c
// For CHOICE_OTHER_LINKING.
void link_otherwise(InterpRun *run);
bool symbol_is_absent(const InterpRun *run, const Value *symbol);
bool slot_is_absent(const InterpRun *run, uint32_t slot);
void replace_weak_variable(const InterpRun *run, MemoryObject *object, const Global *global);
void replace_weak_result(const InterpRun *run, const Frame *frame, Scalar *words);
// Whether a linker or an optimizer may give the two objects one address.
bool objects_may_merge(const MemoryObject *a, const MemoryObject *b);

#endif
