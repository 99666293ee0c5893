// What the parts of the register allocator share. They run in this order:
//
//   intervals.c  numbers the instructions and finds where each SSA value is live
//   coalesce.c   joins values that a phi or a tied operand connects into bundles
//   assign.c     gives registers to pieces of bundles, the most valuable first
//   split.c      cuts smaller pieces out of one that gets none
//   resolve.c    finds the moves between pieces, places spills, and rewrites the function
//   remat.c      recomputes a value in place of a reload
//   moves.c      orders the moves that happen at once
//
// timeline.c keeps track of which registers are taken where.
//
// Until resolve.c the function stays in SSA form. Wherever no piece with a register covers a live
// value, it is on the stack: in its bundle's slot, or nowhere if it is always recomputed.
#ifndef IR_COMPILER_REGALLOC_ALLOCATOR_H
#define IR_COMPILER_REGALLOC_ALLOCATOR_H

#include "ir/compiler/context.h"
#include "ir/compiler/machine/cfg.h"
#include "ir/compiler/machine/liveness.h"
#include "ir/compiler/regalloc/timeline.h"
#include "ir/compiler/target/target.h"

// A step is a block's label with its phis, one instruction, or all of a block's terminators. Step
// s reads at point 2s and writes at point 2s + 1. Moves go between steps.
typedef uint32_t Point;

typedef struct NumberedInst {
    MBlock *block;
    MInst *inst; // NULL for a label
} NumberedInst;

static inline Point step_start(Point point) {
    return point & ~1U;
}

// The points from `from` up to, but without, `to`.
typedef struct Span {
    Point from, to;
} Span;

typedef struct LiveRange {
    Point from, to;
    Reg value;
    Reg reg; // in a bundle's `placed` only
} LiveRange;

typedef VEC(LiveRange) LiveRangeVec; // sorted and disjoint

// A read or a write.
typedef struct Touch {
    Point at;
    Reg partner;       // the other end, if this is one end of a move; otherwise NO_REG
    bool needs_reg;    // a move can also reach the stack
    bool recomputable; // the value is trivially rematerializable
} Touch;

typedef VEC(Touch) TouchVec; // sorted

#define NO_SLOT UINT32_MAX

// Values that are never live together, and share a register wherever possible.
typedef struct LiveBundle {
    LiveRangeVec ranges;
    TouchVec touches;
    RegClass class;
    // Once assigned whole, its register. Otherwise the one that it would like, or NO_REG.
    Reg reg;
    bool split;          // it did not get one register throughout
    LiveRangeVec placed; // if `split`: where it is in a register
    uint32_t slot;
} LiveBundle;

typedef struct LiveValue {
    LiveBundle *bundle; // NULL for a virtual register without a definition
    Point defined_at;
    bool needs_slot;          // something reads it from its bundle's slot
    bool stored_early;        // the slot holds it from its definition on
    bool recomputed;          // somewhere
    double leaving_cost;      // how often it leaves a register for the stack
    const MBlock *stacked_in; // the last block in which it came from the stack
} LiveValue;

// A part of a bundle that gets one register or none.
typedef struct SplitInterval {
    LiveBundle *bundle;
    LiveRangeVec ranges;
    TouchVec touches;
    const Loop *scope; // the loop that it was cut out for, or NULL
    double weight;     // touches for each point that it covers; infinite if it must have a register
    uint32_t id;
    Reg reg;
    bool evicted;
} SplitInterval;

typedef VEC(SplitInterval *) PieceVec;

typedef struct PhiInput {
    Reg result, input;
    const MBlock *block; // the phi's
} PhiInput;

typedef VEC(PhiInput) PhiInputVec;

typedef struct Allocator {
    PassContext *context;
    Arena *arena;
    MFunction *function;
    const Target *target;
    const MCfg *cfg;
    Liveness live;

    NumberedInst *steps; // each loop's blocks lie together
    uint32_t step_count;
    Span *block_spans;       // by block id
    Span *loop_spans;        // by loop index
    double *loop_entries;    // by loop index: how often it is entered; 0 until it is needed
    PhiInputVec *phi_inputs; // by the id of the predecessor
    LiveValue *values;       // by virtual register
    RegSet *fixed;           // by point: physical registers that are live or clobbered
    Timeline *busy;          // those, and the registers of pieces

    PieceVec pieces; // by id
    bool any_split;
} Allocator;

static inline LiveValue *live_value(const Allocator *allocator, Reg reg) {
    return &allocator->values[vreg_index(reg)];
}

static inline MBlock *block_at(const Allocator *allocator, Point point) {
    return allocator->steps[point / 2].block;
}

static inline double frequency_at(const Allocator *allocator, Point point) {
    return mblock_frequency(allocator->cfg, block_at(allocator, point));
}

static inline RegSet allocatable_in(const Allocator *allocator, RegClass class) {
    return allocator->function->allocatable & allocator->target->classes[class].members;
}

// The best member of a set in the target's order, or NO_REG.
static inline Reg first_in_order(const Allocator *allocator, RegClass class, RegSet regs) {
    const RegClassInfo *info = &allocator->target->classes[class];
    for (size_t i = 0; regs && i < info->order_count; i++)
        if (regs & REG_BIT(info->order[i]))
            return info->order[i];
    return NO_REG;
}

// The index of the first range that ends after `point`; the count if there is none.
static inline size_t ranges_search(const LiveRangeVec *ranges, Point point) {
    size_t low = 0, high = ranges->count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (ranges->items[middle].to <= point)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

// The range in which `value` covers `point`, or NULL.
static inline const LiveRange *ranges_find(const LiveRangeVec *ranges, Reg value, Point point) {
    size_t index = ranges_search(ranges, point);
    const LiveRange *range = index < ranges->count ? &ranges->items[index] : NULL;
    return range && range->from <= point && range->value == value ? range : NULL;
}

static inline bool value_is_live(const Allocator *allocator, Reg value, Point point) {
    return ranges_find(&live_value(allocator, value)->bundle->ranges, value, point);
}

// After assignment: the register of a value that is live at `point`, or NO_REG for the stack.
static inline Reg value_register(const Allocator *allocator, Reg value, Point point) {
    const LiveBundle *bundle = live_value(allocator, value)->bundle;
    if (!bundle->split)
        return bundle->reg;
    const LiveRange *range = ranges_find(&bundle->placed, value, point);
    return range ? range->reg : NO_REG;
}

// The result of such an instruction starts as a copy of operand 1, made just before it. All its
// reads of that value then read the copy.
static inline bool is_two_address(const MInst *inst) {
    return minst_has(inst, MTRAIT_TIED) && minst_result(inst) != NO_REG;
}

// Gives each value a bundle of its own. May exchange commutative operands.
void build_intervals(Allocator *allocator);
void coalesce(Allocator *allocator);
// Once the bundles are final.
void collect_touches(Allocator *allocator);
// Fails if an instruction needs more registers than there are.
bool assign_registers(Allocator *allocator, Error *error);
// Appends to `pieces` what is cut out of `piece`. Each touch that needs a register is in one.
void split_piece(Allocator *allocator, const SplitInterval *piece);
bool resolve(Allocator *allocator, Error *error);

// A place for moves, which take the state at one point to the state at another.
typedef struct Gap {
    Point before, after;
} Gap;

// An instruction in no block that recomputes `value` after the gap's other moves, with operand 0
// yet to be set; or NULL. Without `may_read`, it must have no inputs.
MInst *rematerialize(Allocator *allocator, Reg value, Gap gap, bool may_read);

// A physical register, or FIRST_SLOT plus the index of a frame object.
typedef uint32_t ValueLocation;
enum { FIRST_SLOT = FIRST_VIRTUAL_REG };

typedef struct Move {
    ValueLocation to, from;
    RegClass class;
    MInst *recompute; // if not NULL, this makes the value, and `from` means nothing
    bool done;
} Move;

typedef struct MoveWriter MoveWriter;

// All slots that moves will name must exist.
MoveWriter *move_writer_new(Allocator *allocator);
// Inserts code before `position` that acts as if all moves happened at once.
void write_moves(MoveWriter *writer, Move *moves, size_t count, Gap gap, MInst *position);

#endif
