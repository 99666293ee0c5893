// What one run of a candidate input did: the features that make it worth keeping, and the loads
// and comparisons that suggest the next candidate.
#ifndef GEN_INPUTS_TRACE_H
#define GEN_INPUTS_TRACE_H

#include "gen/inputs/summary.h"
#include "support/bitset.h"
#include "support/map.h"

// From the most valuable down.
typedef enum FeatureKind {
    FEATURE_EDGE,
    FEATURE_DEPENDENCE, // two instructions touch the same bytes, and one writes
    FEATURE_OUTCOME,    // of a comparison; an overflow; a block that runs again
    FEATURE_HAZARD,     // a risky argument or object, on one path
    FEATURE_PAIR,       // two risky arguments, or just another value
    FEATURE_KIND_COUNT
} FeatureKind;

// A feature is a number below FEATURE_LIMIT. Different ones rarely share a number.
enum { FEATURES_PER_KIND = 1 << 14, FEATURE_LIMIT = FEATURE_KIND_COUNT * FEATURES_PER_KIND };
typedef VEC(uint32_t) FeatureVec;

static inline FeatureKind feature_kind(uint32_t feature) {
    return feature / FEATURES_PER_KIND;
}

typedef struct TracedAccess {
    uint32_t object; // of the input
    uint64_t offset;
    const Inst *inst;
    const Type *type; // of the first word
    uint64_t bits;
} TracedAccess;

typedef struct TracedCompare {
    const Inst *inst;
    uint32_t other_way; // the feature that another outcome would show
    uint64_t left, right;
    unsigned width;
} TracedCompare;

typedef struct Trace {
    Arena *arena;
    const FunctionSummary *summary;
    const Input *input;
    const Inst *last;    // the latest to be executed
    FeatureVec features; // each once
    BitSet has_feature;
    uint64_t path;    // a hash of the set of edges
    bool looped;      // it reached a branch twice
    uint64_t results; // a hash of the kinds of value that declared functions returned
    // The first few; but for each object its first load, and all loads of pointers.
    VEC(TracedAccess) loads;
    VEC(TracedAccess) stores;
    VEC(TracedCompare) compares;
    bool *loaded; // by object
    Map last_reads, last_writes;
} Trace;

Trace *trace_new(Arena *arena, const FunctionSummary *summary, const Input *input);
// An interpreter hook; `context` is the trace.
void trace_execution(void *context, const Execution *execution);
// Adds the features of the input itself, once the run has ended.
void trace_finish(Trace *trace, const Observation *seen);
// Prepares to add the features of the rival's run of the same input.
void trace_rival(Trace *trace);

#endif
