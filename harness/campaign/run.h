// A campaign from its plan to its summary.
#ifndef HARNESS_CAMPAIGN_RUN_H
#define HARNESS_CAMPAIGN_RUN_H

#include "harness/campaign/plan.h"

// `campaign` is the one to resume, or has only its command set. process_tree_adopt must have been
// called. Prints the summary and any error.
Status campaign_run(Invocation *call, Plan *plan, Campaign *campaign);

#endif
