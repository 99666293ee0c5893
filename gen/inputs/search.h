// A small coverage-guided search for the inputs of one function. Specs are drawn, or derived from
// earlier ones, and repaired until the interpreter finds their runs defined. Those are the
// candidates, and the few that together cover the most features become inputs.
#ifndef GEN_INPUTS_SEARCH_H
#define GEN_INPUTS_SEARCH_H

#include "gen/inputs/spec.h"

// When a search ends. Work is counted in interpreter steps.
typedef struct SearchLimits {
    size_t attempts;
    size_t fruitless_attempts; // it gives up if so many find no candidate
    size_t swept_arguments;    // over all paths together
    uint64_t modest_work;      // on short runs with small objects
    uint64_t generous_work;    // on all others
    uint64_t work_for_first;   // the same, while there is no candidate
} SearchLimits;

// From the kind of input that says most, and to most witnesses.
typedef enum CandidateKind {
    CANDIDATE_REFUTES, // the rival's run is wrong
    CANDIDATE_PLAIN,   // machine code can run it
    CANDIDATE_INTERPRETED,
    CANDIDATE_UNDEFINED, // it holds poison or undef, which often hides all else
} CandidateKind;

typedef struct Candidate {
    CandidateKind kind;
    InputSpec loose; // with room to spare, to derive others from
    InputSpec spec;
    uint64_t steps; // that it needs
    bool spins;     // in an endless loop, which makes each run of it long
    FeatureVec features;
    uint64_t worth; // when choose_candidates last looked, or 0
} Candidate;

typedef VEC(Candidate) CandidateVec;

typedef struct SearchResult {
    CandidateVec candidates;
    const char *skip_reason; // if there are none: what ended most runs
    const char *unsupported; // what some run met that the interpreter does not know, or NULL
} SearchResult;

typedef struct Interpreters {
    Arena *arena;
    Interpreter *original, *rival; // the second may be NULL
    StringVec builtins;            // as in SynthesisRequest
    bool has_c_heap;               // as in Case
} Interpreters;

// The result lives in the sampler's arena.
SearchResult search_inputs(InputSampler sampler, Interpreters interpreters, SearchLimits limits);

// choose.c: moves the best `count` candidates to the front, and drops the others.
void choose_candidates(Arena *arena, CandidateVec *candidates, size_t count);

#endif
