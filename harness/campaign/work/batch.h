// What a worker does with a lease: make the programs, judge them, and count.
#ifndef HARNESS_CAMPAIGN_WORK_BATCH_H
#define HARNESS_CAMPAIGN_WORK_BATCH_H

#include "harness/campaign/plan.h"
#include "harness/campaign/totals/tally.h"
#include "harness/campaign/work/backlog.h"

// Everything lives in the tally's arena. Fails with ERROR_ENVIRONMENT.
bool batch_judge(const Plan *plan, Oracle *oracle, const Lease *lease, Tally *tally, Error *error);

#endif
