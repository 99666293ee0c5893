// The state of one run, shared by the interpreter's parts. A function here that returns bool
// returns false when it has ended the run.
#ifndef IR_INTERP_RUN_H
#define IR_INTERP_RUN_H

#include "ir/interp/control/state.h"
#include "ir/interp/program.h"
#include "ir/interp/values/values.h"

#include <xxhash.h>

enum { POINTER_SIZE = 8 };
// Work on this many bytes of memory counts as one instruction.
enum { BYTES_PER_STEP = 256 };

// The state of one byte of memory.
enum {
    BYTE_POISON = 1 << 0,
    BYTE_UNDEF = 1 << 1,
    // An address is a head and seven tails, which hold its offset and count as unknown.
    BYTE_HEAD = 1 << 2,
    BYTE_TAIL = 1 << 3,
    BYTE_PADDED = 1 << 4, // the last byte of an integer whose width is no multiple of 8
    BYTE_WRITTEN = 1 << 5,
    BYTE_INVARIANT = 1 << 6, // an invariant load has read it
};

// A noalias parameter of a running call, on the object that it points into.
typedef struct NoaliasClaim {
    uint32_t scope;
    uint32_t *marks; // for each byte: the scope, and how the call has touched the byte
} NoaliasClaim;

typedef struct MemoryObject {
    uint64_t size;
    // One for each byte, with room after the last so that each can be read by whole words.
    uint8_t *bytes, *unknown, *states;
    uint32_t serial;
    Protection protection;
    bool dead;                // outside its lifetime markers
    bool heap;                // it outlives the call that made it
    bool freed;               // and so dead and unmapped
    const Routine *routine;   // if it stands for a function
    uint64_t align;           // the address modulo this is known,
    uint64_t misalign;        // and is this
    const Value *value;       // its global or alloca, if any
    const InputObject *given; // if the input has it
    Exposure exposure;
    uint64_t place;   // names it alike in all builds; 0 if nothing does
    uint8_t *sharing; // in an original, if another thread may touch it: see threads.c
    Demand *demand;   // for an input's object, if the caller asks
    // These are made when first needed, for `capacity` bytes.
    uint64_t capacity;
    Provenance *origins;      // of the address whose head is in each group of eight bytes
    uint32_t *histories;      // for each byte, the tagged accesses to it; see attributes.c
    VEC(NoaliasClaim) claims; // the first `claim_count` are in force, outermost first
    size_t claim_count;
} MemoryObject;

// One pointer parameter of one call, if an attribute depends on what is based on it.
typedef struct Scope {
    uint32_t parent;  // what the argument is based on; always smaller
    uint32_t claimed; // the slot of the object that has its claim, or 0
    bool finished;
} Scope;

typedef struct Frame {
    const Routine *routine;
    const DecodedInst *call; // NULL for the outermost
    size_t first_register;
    size_t first_slot;
    uint32_t first_scope, scope_end;
    size_t restricted;   // the depth of the innermost call so far with limited memory effects, or 0
    uint64_t stack_size; // of this frame and its callers
} Frame;

// A set of tagged accesses: one more than the set `earlier`. Set 0 is empty.
typedef struct History {
    uint32_t earlier;
    uint32_t tag;
    bool write;
} History;

struct InterpRun {
    const Interpreter *interpreter;
    const InterpOptions *options;
    bool optimized;
    Arena *arena;     // released when the run ends
    Arena text_arena; // for the strings of one call to the runtime
    uint64_t allocated;
    uint64_t fuel;
    const DecodedInst *step; // the one being executed
    const DecodedInst *next;
    Scalar *frame_registers; // those of the innermost call
    bool reporting;          // `on_execute` is told of that call's steps
    Scalar *transfer;        // the words of phi inputs or call arguments in transit
    ComputeState values;
    ControlState control;

    VEC(Frame) frames;
    Scalar *registers;
    size_t register_capacity;
    VEC(MemoryObject) objects; // by slot; the first `object_count` exist
    size_t object_count;
    uint32_t last_serial;
    uint32_t *input_slots;

    VEC(Scope) scopes; // scope 0 is none
    VEC(History) histories;
    Map transitions; // from a history and an access to the history that follows

    Ending ending;
    Violation violation;
    const char *reason;      // for any other ending than a defined one
    const Type *result_type; // NULL, or that of the result or exit status in `transfer`
    VEC(Event) events;
    bool copied_volatile;
    VEC(OpaqueCall) opaque_calls;
    Map opaque_hashes;
    StrBuf output;
};

static inline bool stop(InterpRun *run, Ending ending, const char *reason) {
    run->ending = ending;
    run->reason = reason;
    run->violation = VIOLATION_OTHER;
    return false;
}

static inline bool undefined(InterpRun *run, const char *reason) {
    return stop(run, ENDED_UNDEFINED, reason);
}

// At something that the interpreter does not know.
static inline bool unsupported(InterpRun *run, const char *what) {
    return stop(run, ENDED_UNSUPPORTED, what);
}

// Undefined behaviour from doing what may not be done here, as a wrong speculation does.
static inline bool invalid(InterpRun *run, Violation violation, const char *reason) {
    undefined(run, reason);
    run->violation = violation;
    return false;
}

// Ends the run at a value that had to be known: poison and undef are undefined behaviour there.
static inline bool stop_at_unknown(InterpRun *run, const Scalar *value, const char *reason) {
    return stop(run, value->definedness == DEFINED ? ENDED_INDETERMINATE : ENDED_UNDEFINED, reason);
}

// A result that may or may not be poison.
static inline Scalar doubtful(const InterpRun *run, unsigned width) {
    return run->optimized ? scalar_unknown(width) : scalar_poison(width);
}

// Counts memory that the run is about to allocate.
static inline bool charge(InterpRun *run, uint64_t size) {
    if (size > INTERP_MEMORY_LIMIT - run->allocated)
        return stop(run, ENDED_OUT_OF_FUEL, "over the memory limit");
    run->allocated += size;
    return true;
}

// Work on a whole range of memory costs fuel too, so that fuel bounds a run's time.
static inline void spend_fuel_on_bytes(InterpRun *run, uint64_t size) {
    uint64_t cost = size / BYTES_PER_STEP;
    run->fuel -= cost < run->fuel ? cost : run->fuel;
}

static inline uint64_t hash_combine(uint64_t hash, uint64_t number) {
    return XXH3_64bits_withSeed(&number, sizeof number, hash);
}

// NULL for a number, or an address in a call that has returned.
static inline MemoryObject *object_of(const InterpRun *run, const Scalar *address) {
    uint32_t slot = address->from.slot;
    if (!slot || slot >= run->object_count)
        return NULL;
    MemoryObject *object = &run->objects.items[slot];
    return object->serial == address->from.serial ? object : NULL;
}

static inline const Scalar *operand_value(const InterpRun *run, const Scalar *registers,
                                          Operand which) {
    const Scalar *table =
        which & CONSTANT_OPERAND ? run->interpreter->code.constants.items : registers;
    return &table[which & ~CONSTANT_OPERAND];
}

// The words of the current step's operand.
static inline const Scalar *step_operand(const InterpRun *run, size_t index) {
    return operand_value(run, run->frame_registers, run->step->all_operands[index]);
}

static inline Scalar *step_result(const InterpRun *run) {
    return &run->frame_registers[run->step->result];
}

// effects.c
// Executes the current step, a STEP_EFFECT. `run->next` is the step after it.
bool execute_effect(InterpRun *run);

// objects.c
bool objects_initialize(InterpRun *run, const Input *input);
bool input_scalar(InterpRun *run, const InputValue *value, unsigned width, Scalar *scalar);
// Uninitialized unless `zeroed`. NULL if the run ends.
MemoryObject *object_allocate_heap(InterpRun *run, uint64_t size, uint64_t align, bool zeroed,
                                   Scalar *address);
// Ends the locals from this slot on.
void objects_release(InterpRun *run, size_t first_slot);
bool object_allocate_local(InterpRun *run, Scalar *address);
void object_mark_lifetime(InterpRun *run, const Scalar *address, bool starts);
void object_demand(const MemoryObject *object, int64_t offset, uint64_t size);

// memory.c
// The object that holds `size` readable bytes at the address.
MemoryObject *memory_locate(InterpRun *run, const Scalar *address, uint64_t size);
// The current step, a load or store. `value` has the words of its type.
bool memory_load(InterpRun *run, const Scalar *address, Scalar *value);
bool memory_store(InterpRun *run, const Scalar *address, const Scalar *value);
// One enabled lane of the current step, a masked or predicated access. `lane` is a scalar type.
bool memory_load_lane(InterpRun *run, const Scalar *address, const Type *lane, uint64_t align,
                      Scalar *value);
bool memory_store_lane(InterpRun *run, const Scalar *address, const Type *lane, uint64_t align,
                       const Scalar *value);
bool memory_read_byte(InterpRun *run, const Scalar *address, Scalar *value);
// memcpy, memmove or memset, with the operands of the opcode.
bool memory_fill(InterpRun *run, Opcode op, const Scalar *const operands[3]);
// Without any check. `offset` is inside the object.
bool memory_put_address(InterpRun *run, MemoryObject *object, uint64_t offset,
                        const Scalar *address);
bool memory_holds_address(const MemoryObject *object, uint64_t offset);
Scalar memory_get_address(const MemoryObject *object, uint64_t offset);

// attributes.c
typedef struct MemoryAccess {
    MemoryObject *object;
    const Scalar *address;
    uint64_t size;
    uint32_t tag;
    bool write;
    bool poisoned; // set for a read that optimized code may make, but not use
} MemoryAccess;

// Holds an access to noalias, TBAA tags and the memory effects of the running calls.
bool check_access_attributes(InterpRun *run, MemoryAccess *access);
// Whether the running calls may have side effects beyond visible memory.
bool check_side_effect_allowed(InterpRun *run);
// Checks the newest frame's arguments against their parameters' attributes, and opens their scopes.
bool attributes_enter(InterpRun *run, Scalar *arguments);
// Holds the words of an argument or result of a STEP_VALUE intrinsic to noundef, range and the
// like.
bool attributes_apply(InterpRun *run, const Attributes *set, const Type *type, Scalar *words);
void attributes_leave(InterpRun *run, const Frame *frame);

// control/
// Executes the current step, a STEP_EFFECT that calls, leaves a function or may stop the run.
bool execute_control(InterpRun *run);
// Makes `next`, a step of the innermost call, the next to execute.
void continue_at(InterpRun *run, const DecodedInst *next);
// At a side effect. Returns whether it is to be recorded.
bool note_progress(InterpRun *run);
bool record_event(InterpRun *run, Event event);
// After the event of a volatile store, which may be the program's last.
bool volatile_stored(InterpRun *run);
// At each access, within bounds, to an object that has `sharing`.
bool threads_note_access(InterpRun *run, MemoryObject *object, uint64_t offset, uint64_t size,
                         bool write);

// observe.c
Observation *observe(InterpRun *run, const Input *input);

#endif
