// --resume: storing a campaign's options, and finding it again by them.
#ifndef HARNESS_CAMPAIGN_RESUME_H
#define HARNESS_CAMPAIGN_RESUME_H

#include "harness/cli/command.h"
#include "results/campaigns.h"

// A JSON object: for each option that is given and not RESUME_FORGOTTEN, an array of its values.
const char *options_to_store(const Invocation *call);

// The latest campaign, unfinished ones first, that agrees with each defining option that is given.
// NULL if there is none.
const Campaign *choose_campaign(const Invocation *call, const CampaignVec *campaigns);
// Gives the invocation the campaign's other options. A new --time counts from now, and a new
// --count lifts the old time limit. Fails with ERROR_INPUT.
bool inherit_options(Invocation *call, const Campaign *campaign);

#endif
