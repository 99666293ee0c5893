// A campaign from its plan to its summary.
#ifndef HARNESS_CAMPAIGN_CONDUCT_H
#define HARNESS_CAMPAIGN_CONDUCT_H

#include "harness/campaign/plan.h"

// `campaign` is the one to resume, or has only its command set. family_found must have been called.
// Prints the summary and any error.
Status campaign_conduct(Invocation *call, Plan *plan, Campaign *campaign);

#endif
