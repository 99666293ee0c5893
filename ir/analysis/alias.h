// Alias analysis: the memory that an instruction touches, and whether two may touch the same bytes.
// It knows distinct objects, noalias, constant offsets and sizes, locals that do not escape,
// TBAA, alias scopes and the memory effects of calls.
//
// A value on which two addresses both depend is taken to be the same for both. So p[0] and p[1]
// are apart, and the answer says nothing about two runs between which `p` is defined again.
#ifndef IR_ANALYSIS_ALIAS_H
#define IR_ANALYSIS_ALIAS_H

#include "ir/analysis/address.h"

// Serves one function, and stays right as long as no local escapes that did not before.
typedef struct AliasAnalysis AliasAnalysis;

AliasAnalysis *alias_analysis_new(Arena *arena);

// An object that a pointer may be based on.
typedef struct Origin {
    const Value *value;
    bool confined; // an alloca or a noalias parameter whose address does not escape
} Origin;

// Bytes that are reached through one pointer.
typedef struct Location {
    Access access;
    Address address;
    StridedAddress strided;
    uint64_t size;
    const TbaaTag *tag;
    const AccessMetadata *metadata;
    Origin origins[MAX_ORIGINS];
    size_t origin_count; // 0 if they are unknown
    bool unchanging;     // a constant global, an !invariant.load, or an immutable TBAA tag
} Location;

// All that one instruction may touch.
typedef struct Footprint {
    Location *locations; // a load or store has exactly one
    size_t location_count;
    Access escaped;      // globals, and whatever else is not confined
    Access inaccessible; // state that the module cannot name, such as the rounding mode
    Access everything;   // a fence, an atomic access that orders others, a guard or a marker
} Footprint;

// The footprint lives in the analysis's arena.
Footprint footprint_of(AliasAnalysis *analysis, const Inst *inst);

// Whether the first may write bytes to which the second makes one of the accesses in `kinds`.
bool footprint_clobbers(const Footprint *writer, const Footprint *other, Access kinds);

// Whether all that it reads stays the same while the function runs.
bool footprint_is_unchanging(const Footprint *footprint);

#endif
