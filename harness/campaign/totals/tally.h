// The outcome of some programs. A worker makes one for each lease; the parent gathers them, and
// commits the sum in one transaction, so that the database never has a part of one.
#ifndef HARNESS_CAMPAIGN_TOTALS_TALLY_H
#define HARNESS_CAMPAIGN_TOTALS_TALLY_H

#include "results/db/campaigns.h"
#include "results/db/findings.h"
#include "support/map.h"
#include "support/strbuf.h"

// The sections of a campaign's counters.
#define SECTION_JUDGED "judged"   // "programs" and their "instructions", for each compiler
#define SECTION_WITNESS "witness" // for each compiler
#define SECTION_DISCARD "discard" // by reason, for each compiler, or "" for all
#define SECTION_RULE "rule"       // for each target
#define SECTION_REMARK "remark"   // "licm.Hoisted", over all targets, for each compiler
#define SECTION_BASE_DISCARD "base-discard" // as above, for the compiler of --against
#define SECTION_BASE_REMARK "base-remark"
#define SECTION_COMPARED "compared"       // "programs" that both judged, and those "different"
#define SECTION_ATTRIBUTION "attribution" // hits, for the tested compiler
#define SECTION_TARGET "target" // "riscv64 judged" and the like, for each compiler; see doubts.h
// "programs" that were under way when the campaign last stopped, and those of them "overdue".
#define SECTION_UNFINISHED "unfinished"

#define REASON_OWN_FAILURE "loopfuzz failed"

typedef VEC(Hit) HitVec;

// Start one with tally_new. Its strings are not copied, except by tally_decode.
typedef struct Tally {
    Arena *arena;
    Totals totals; // without times
    RangeVec covered;
    VEC(Counter *) counters;
    Map counters_by_key;
    HitVec hits;
    HitVec reduced; // stored examples that now have a reduced form
    DiscardVec discards;
} Tally;

Tally tally_new(Arena *arena);
void tally_count(Tally *tally, Counter counter);
// NULL stands for any name or scope.
int64_t counters_sum(const CounterVec *counters, const char *section, const char *name,
                     const char *scope);
// Leaves the times alone.
void totals_add(Totals *sum, const Totals *more);

// The bytes mean something only to the same binary.
void tally_encode(StrBuf *out, const Tally *tally);
// Adds an encoded tally to this one.
void tally_decode(Tally *tally, const char *bytes);

#endif
