// One function's machine code as a flow graph of single instructions, with one run's counts.
#ifndef ORACLE_COST_FLOW_H
#define ORACLE_COST_FLOW_H

#include "ir/analysis/loops.h"
#include "runners/exec/counts.h"
#include "runners/platform/instruction.h"

// What is the same in every run.
typedef struct Listing {
    const InstructionSet *instructions;
    const LinkedFunction *function;
    MachineOperation *operations; // a node's number is an index into these
    uint32_t count;
    RegisterMask mentioned; // anywhere; all registers if some instruction is unknown
    bool calls;             // or jumps to another function
} Listing;

Listing *listing_new(Arena *arena, Disassembler *disassembler, const InstructionSet *instructions,
                     const LinkedFunction *function);
// Whether the instruction passes control to another function, or may.
bool listing_calls_at(const Listing *listing, uint32_t node);

typedef struct CountedNode {
    Counts counts;
    const CountRecord *records; // all that have its address
    uint32_t record_count;
} CountedNode;

typedef struct CountedFlow {
    const Listing *listing;
    CountedNode *nodes;
    // An indirect jump has an edge only to where it went in this run.
    const LoopForest *forest;
} CountedFlow;

// `records` are those of a run that lie in the function.
CountedFlow counted_flow_new(Arena *arena, const Listing *listing, const CountRecord *records,
                             size_t count);
// How often control came to the loop's header from outside.
uint64_t counted_flow_entries(const CountedFlow *flow, const Loop *loop);

#endif
