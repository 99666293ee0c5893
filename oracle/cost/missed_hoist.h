// Finding constants that a loop rebuilds or reloads while registers stay free.
#ifndef ORACLE_COST_MISSED_HOIST_H
#define ORACLE_COST_MISSED_HOIST_H

#include "ir/core/ir.h"
#include "oracle/cost/cost.h"
#include "oracle/cost/flow.h"

// Replaces `*worst`, which starts zeroed, if the function has one that runs more often. The text
// that it names belongs to the listing.
void find_missed_hoist(Arena *scratch, const CountedFlow *flow, MissedHoist *worst);

// Whether a volatile or atomic load may read a constant global. It must stay in its loop, and in
// machine code it looks like any other.
bool may_reload_constant_on_purpose(Arena *arena, const Module *module);

#endif
