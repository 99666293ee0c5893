// What a campaign with --oracle cost adds: its mix of profiles, and the distribution of the ratio
// between the compiler's instructions and the baseline's.
#ifndef HARNESS_CAMPAIGN_TOTALS_COSTS_H
#define HARNESS_CAMPAIGN_TOTALS_COSTS_H

#include "harness/campaign/source.h"
#include "harness/campaign/totals/tally.h"
#include "oracle/cost/cost.h"

#include <jansson.h>

// The scope of each is a target, with a compiler's label before it if there are several.
#define SECTION_COST "cost"                 // sums
#define SECTION_COST_RATIO "cost-ratio"     // programs, by the lower bound of a bucket
#define SECTION_COST_EXTREME "cost-extreme" // the ratio of one program, in millionths

enum { EXTREMES_SHOWN = 3 };

// The lowest and highest ratios that one worker has seen on one compiler and target. Only programs
// that enter these lists are stored, so the database stays small. Zeroed at first.
typedef struct Extremes {
    double best[EXTREMES_SHOWN], worst[EXTREMES_SHOWN]; // absolute logarithms, largest first
} Extremes;

// Draws from the profiles that put registers under pressure.
void costs_choose_profiles(ProgramSource *source, Arena *arena);
// `comparison` has a baseline. `origin` names the program.
void costs_count(Tally *tally, Extremes *extremes, const char *scope, const char *origin,
                 const CostComparison *comparison);

// Both do nothing for a campaign that has counted no cost.
void costs_print(Arena *arena, const CounterVec *counters, bool against);
void costs_add_json(json_t *summary, Arena *arena, const CounterVec *counters);

#endif
