// The state that the parts of the generator share, and the choices that all of them make.
//
// Code is written once, front to back, straight into SSA form. It is defined by construction:
// the generator knows facts about the inputs that the compiler cannot know (this parameter is
// always zero, that pointer is valid only when `valid` is not), and it knows on which inputs the
// point where it is writing can be reached.
//
// C leaves the order of a call's arguments open, so no call here has two that make random choices.
#ifndef GEN_LOOPS_GENERATOR_H
#define GEN_LOOPS_GENERATOR_H

#include "gen/loops/policy/distribution.h"
#include "gen/loops/policy/profile.h"
#include "gen/loops/shape.h"
#include "ir/core/edit/build.h"

enum { MAX_LOOP_DEPTH = 4, MAX_VARIABLES = 80, MAX_PALETTE = 8, MAX_RANK = 3 };

// In steps of the interpreter on one input.
enum {
    KERNEL_WORK = 5000, // after which a kernel gets only short loops
    LOOP_OVERHEAD = 8,  // of one trip
};

// The inputs on which a point may run. Each allows all that the one before it does.
typedef enum Reachability {
    REACH_ANY,
    REACH_VALID, // only those whose `valid` is not zero
    REACH_NEVER, // none, so anything goes
} Reachability;

enum { ORIGIN_ARGUMENT = 1, ORIGIN_GLOBAL = 2, ORIGIN_LOCAL = 4, ORIGIN_SHORT_LIVED = 8 };

// What a pointer points at: `count` elements of one shape.
typedef struct Pointee Pointee;
struct Pointee {
    const Shape *shape;
    unsigned count;
    Reachability readable, writable; // from where
    unsigned origins;
    bool unchanging;       // nothing writes it under any name
    bool is_retyped;       // each store gives it a new type, so only an untagged load may read it
    const Shape *outer;    // for a field, the outermost struct on its access path
    uint64_t outer_offset; // and where it lies in that
    const Pointee *target; // for a cell that holds a pointer, what that points at
};

typedef struct Label Label;
typedef struct Array Array;         // see arrays/array.h
typedef struct ArrayNest ArrayNest; // likewise
typedef struct Conflict Conflict;   // see memory/conflicts.h

// The dimensions of an array, innermost first.
typedef struct Geometry {
    unsigned rank;
    unsigned extents[MAX_RANK];
} Geometry;

enum { NO_DIMENSION = -1 };

typedef struct CounterRange {
    bool is_known;
    int64_t low, high;
} CounterRange;

typedef struct LoopFrame LoopFrame;
struct LoopFrame {
    LoopFrame *parent;
    unsigned depth; // 1 for an outermost loop
    bool finished;
    Label *exit;
    Label *next;   // where `continue` goes; NULL where that would skip the test or the step
    unsigned runs; // how often the body may run in one call

    Value *counter; // as it is at the top of the loop; may be NULL
    CounterRange range;
    bool is_range_proved; // and not just likely
    int dimension;        // of the nest's arrays, along which the counter goes
    const Array *walked;  // if not NULL, `walker` points at one of its elements
    Value *walker;
};

// A value that dominates the point of writing. The list from one of these back to the start of
// the function is a scope; scopes share their tails.
typedef struct Known Known;
struct Known {
    Value *value;
    const Known *earlier;
    unsigned position;      // how many are earlier
    bool reserved;          // kept for an arm or an exit, so that ordinary code does not use it
    bool is_induction;      // a counter at the top of its loop
    uint64_t bound;         // if not 0, the value is below it, for reasons the compiler cannot see
    const LoopFrame *loop;  // the innermost loop in which it may vary
    const Pointee *pointee; // for a pointer
};

// Something that statements assign; phis carry it across joins.
typedef struct Variable {
    const char *name;
    Value *value;
    bool is_counter;        // a loop's counter, which only that loop may assign
    const Pointee *pointee; // for a pointer
} Variable;

// Integers of one type, at least 32 bits wide, whose values on the inputs are planned.
typedef struct Secrets {
    Value *trips; // from 0 to max_trips, and seldom 0
    Value *few;   // from 1 to MAX_FEW
    Value *zero;
    Value *valid;    // from 0 to MAX_FEW. Where it is 0, flawed pointers are invalid
    Value *length;   // from 0 to the length of the arrays' rows; NULL without arrays
    Value *nullable; // a pointer that is null just where `valid` is 0; may be NULL
    Value *selector; // data that tells the special inputs from the others; may be NULL
} Secrets;

// What `selector` is on the input that ends at a volatile store, on the one that has another
// thread, and on those that stop in a later nest.
enum { SELECTS_HALT = 75, SELECTS_THREAD, SELECTS_FIRST_STOP };

enum { MAX_FEW = 3 };

// An object that a loop nest can work on.
typedef struct Root {
    Value *address;
    const Pointee *pointee;
} Root;

typedef VEC(Root) RootVec;

typedef struct Callee {
    Function *function;
    MemoryEffects effects;      // true even where the function does not declare them
    const Shape *shape;         // what a helper's pointer parameter points at
    uint64_t control;           // likewise true: willreturn, nounwind, speculatable and so on
    bool is_described_at_sites; // its calls have those attributes, and its declaration has none
} Callee;

// What all functions of one module share.
typedef struct ModuleGen {
    Module *module;
    const Profile *profile;
    Features features;
    bool has_short_floats; // its data and constants have few digits, so most arithmetic is exact
    unsigned max_trips;
    const Type *types[MAX_PALETTE]; // of values; the first is an integer
    size_t type_count;
    const Type *counter_type; // of most counters
    Shapes shapes;
    uint64_t big_constants[4]; // few, so that equal ones meet
    RootVec globals;
    Root late_zero;          // see induction/planned.c; without an address until it is needed
    unsigned usual_disguise; // likewise: that of most constants that show late
    Global *zeros;           // an array that stays zero, or NULL
    VEC(Callee) callees;
    Geometry geometry;    // of its arrays; the rank is 0 if it has none
    const Shape *boolean; // made when an array first needs it
    InstVec safeguards;   // see repair/safeguard.h
    unsigned symbol_count;
    bool extends_module; // that has names of its own
} ModuleGen;

// The state of writing one function.
typedef struct FunctionGen {
    Arena *arena;
    Rng *rng;
    ModuleGen *program;
    Function *function;
    Features features; // of the loop nest being written
    bool is_focused;   // that nest favours the profile's own statements
    const Type *usual_type;
    Secrets secrets;   // all NULL in a helper
    RootVec arguments; // the pointer parameters
    Label *leave;      // the function's end; NULL if no statement may go there
    Label *handler;    // where calls unwind to; NULL if they leave the function
    MemoryEffects effects;
    bool opaque; // it has effects that `effects` cannot express, or may not return

    Builder at;
    Reachability reach;
    const Known *scope;
    const Known *focus; // if not NULL, the pointer that accesses start from where they can
    Variable variables[MAX_VARIABLES];
    size_t variable_count;
    LoopFrame *loop;
    unsigned max_depth;     // of loops in this nest
    unsigned branch_depth;  // of the statements around the point of writing
    size_t transient_count; // phis, safeguards and the like, most of which do not stay
    size_t work;            // roughly the steps that the loops written so far take
    size_t last_result;     // if not 0, the variable that holds what an earlier loop came to
    size_t partial_result;  // if not 0, the variable of one; see induction/result.h
    ArrayNest *arrays;      // of this nest, or NULL
    Conflict *conflict;     // likewise
    unsigned frozen_count;  // of the freezes of poison so far
    bool stops_input;       // the invalid input may have ended in the code so far
    VEC(const Array *) known_arrays; // that any nest may use
} FunctionGen;

// Whether any of the features is on.
static inline bool has(const FunctionGen *g, Features features) {
    return g->features & features;
}

// The choices that distributions.def names.

static inline bool happens(FunctionGen *g, DistributionId percent) {
    return distribution_happens(g->rng, percent);
}

// False unless one of the features is on.
static inline bool happens_with(FunctionGen *g, Features features, DistributionId percent) {
    return has(g, features) && happens(g, percent);
}

static inline unsigned draw(FunctionGen *g, DistributionId range) {
    return distribution_draw(g->rng, range);
}

static inline unsigned choose(FunctionGen *g, DistributionId weights) {
    return distribution_choose(g->rng, weights, UINT32_MAX);
}

// Bit N of `allowed` says whether case N may be chosen.
static inline unsigned choose_among(FunctionGen *g, DistributionId weights, uint32_t allowed) {
    return distribution_choose(g->rng, weights, allowed);
}

static inline bool coin(FunctionGen *g) {
    return rng_below(g->rng, 2);
}

static inline unsigned below(FunctionGen *g, uint64_t bound) {
    return (unsigned)rng_below(g->rng, bound);
}

static inline unsigned between(FunctionGen *g, unsigned low, unsigned high) {
    return low + below(g, high - low + 1);
}

// The weight of a choice that needs any of `needs`, or nothing if that is 0.
static inline unsigned weight_of(const FunctionGen *g, Features needs, unsigned weight) {
    if (needs && !has(g, needs))
        return 0;
    return needs & g->program->profile->always ? 2 * weight : weight;
}

// A value of level N varies at most in the outermost N of the loops around the point of writing.
static inline unsigned current_level(const FunctionGen *g) {
    return g->loop ? g->loop->depth : 0;
}

// How often the point of writing may run in one call.
static inline unsigned loop_runs(const FunctionGen *g) {
    return g->loop && g->loop->runs ? g->loop->runs : 1;
}

// Instructions written so far that are likely to stay.
static inline size_t written(const FunctionGen *g) {
    return g->function->value_id_limit - g->transient_count;
}

static inline Value *number(FunctionGen *g, const Type *type, uint64_t bits) {
    return build_constant(&g->at, type, bits);
}

static inline Value *named(Value *value, const char *name) {
    value->name = name;
    return value;
}

#endif
