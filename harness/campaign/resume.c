// Options to JSON and back.
#include "harness/campaign/resume.h"

#include "results/report/escape.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static json_t *values_of(const Option *option) {
    json_t *values = json_array();
    for (size_t i = 0; i < option->texts.count; i++)
        json_array_append_new(values, json_of_text(option->texts.items[i]));
    return values;
}

// Releases `object`.
static const char *text_of(Arena *arena, json_t *object) {
    char *dumped = json_dumps(object, JSON_COMPACT);
    const char *text = arena_strdup(arena, dumped);
    free(dumped);
    json_decref(object);
    return text;
}

const char *options_to_store(const Invocation *call) {
    json_t *object = json_object();
    for (OptionId id = OPTION_NONE + 1; id < OPTION_ID_COUNT; id++)
        if (call->options[id].given && option_table[id].resumption != RESUME_FORGOTTEN)
            json_object_set_new(object, option_table[id].name, values_of(&call->options[id]));
    return text_of(call->arena, object);
}

const char *options_shared_by_shards(Arena *arena, const Campaign *campaign) {
    json_t *stored = json_loads(campaign->options, 0, NULL), *shared = json_object();
    for (OptionId id = OPTION_NONE + 1; id < OPTION_ID_COUNT; id++) {
        json_t *values = json_object_get(stored, option_table[id].name);
        if (values && option_table[id].resumption == RESUME_DEFINING && id != OPTION_SHARD)
            json_object_set(shared, option_table[id].name, values);
    }
    json_decref(stored);
    return text_of(arena, shared);
}

bool campaign_has_option(const Campaign *campaign, OptionId id) {
    json_t *stored = json_loads(campaign->options, 0, NULL);
    bool has = json_object_get(stored, option_table[id].name);
    json_decref(stored);
    return has;
}

static bool agrees(const Invocation *call, const Campaign *campaign) {
    json_t *stored = json_loads(campaign->options, 0, NULL);
    bool same = stored;
    for (OptionId id = OPTION_NONE + 1; same && id < OPTION_ID_COUNT; id++)
        if (call->options[id].given && option_table[id].resumption == RESUME_DEFINING) {
            json_t *given = values_of(&call->options[id]);
            same = json_equal(given, json_object_get(stored, option_table[id].name));
            json_decref(given);
        }
    json_decref(stored);
    return same;
}

const Campaign *choose_campaign(const Invocation *call, const CampaignVec *campaigns) {
    const Campaign *finished = NULL;
    for (size_t i = 0; i < campaigns->count; i++) {
        const Campaign *campaign = &campaigns->items[i];
        if (!agrees(call, campaign))
            continue;
        if (strcmp(campaign->state, "finished") != 0)
            return campaign;
        finished = finished ? finished : campaign;
    }
    return finished;
}

static bool inherit(Invocation *call, OptionId id, const json_t *values) {
    for (size_t i = 0; i < json_array_size(values); i++)
        if (!option_set(call->arena, &call->options[id], id,
                        json_string_value(json_array_get(values, i)), &call->error))
            return false;
    return true;
}

bool inherit_options(Invocation *call, const Campaign *campaign) {
    Option *time = &call->options[OPTION_TIME];
    bool new_count = call->options[OPTION_COUNT].given;
    bool ok =
        !time->given ||
        option_set(call->arena, time, OPTION_TIME,
                   arena_printf(call->arena, "%.3f", campaign->totals.wall_seconds + time->seconds),
                   &call->error);
    json_t *stored = json_loads(campaign->options, 0, NULL);
    for (OptionId id = OPTION_NONE + 1; ok && id < OPTION_ID_COUNT; id++)
        if (!call->options[id].given && option_table[id].resumption != RESUME_FORGOTTEN &&
            !(id == OPTION_TIME && new_count))
            ok = inherit(call, id, json_object_get(stored, option_table[id].name));
    json_decref(stored);
    return ok || error_prefix(&call->error, "campaign %lld", (long long)campaign->id);
}

void announce_if_nothing_left(const Campaign *campaign, const Plan *plan) {
    const Totals *totals = &campaign->totals;
    if (!campaign->id || strcmp(campaign->state, "finished") != 0)
        return;
    bool counted_out = totals->programs + totals->discarded >= plan->positions;
    if (counted_out || totals->wall_seconds >= plan->seconds)
        fprintf(stderr, "campaign %lld is finished, and nothing is left to test; %s extends it\n",
                (long long)campaign->id, counted_out ? "a larger --count" : "a new --time");
}
