// --resume: storing a campaign's options, and finding it again by them.
#ifndef HARNESS_CAMPAIGN_RESUME_H
#define HARNESS_CAMPAIGN_RESUME_H

#include "harness/campaign/plan.h"

// A JSON object: for each option that is given and not RESUME_FORGOTTEN, an array of its values.
const char *options_to_store(const Invocation *call);

// A text that is equal for the shards of one campaign: the defining options but --shard.
const char *options_shared_by_shards(Arena *arena, const Campaign *campaign);
bool campaign_has_option(const Campaign *campaign, OptionId id);

// The latest campaign, unfinished ones first, that agrees with each defining option that is given.
// NULL if there is none.
const Campaign *choose_campaign(const Invocation *call, const CampaignVec *campaigns);
// Gives the invocation the campaign's other options. A new --time counts from now, and a new
// --count lifts the old time limit. Fails with ERROR_INPUT.
bool inherit_options(Invocation *call, const Campaign *campaign);
// Says so on standard error if the campaign has finished, and the plan gives it no more to do.
void announce_if_nothing_left(const Campaign *campaign, const Plan *plan);

#endif
