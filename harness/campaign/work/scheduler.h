// The parent's loop: it hands out leases, replaces workers that fail, and commits what comes back.
#ifndef HARNESS_CAMPAIGN_WORK_SCHEDULER_H
#define HARNESS_CAMPAIGN_WORK_SCHEDULER_H

#include "harness/campaign/plan.h"
#include "harness/campaign/totals/checkpoint.h"

// Runs what `done` does not cover, until the plan is met or a signal asks to stop. No process is
// left afterwards, and the campaign's last state is committed. Fails with ERROR_ENVIRONMENT.
bool schedule(const Plan *plan, const RangeVec *done, Checkpoint *checkpoint, Error *error);

#endif
