// A pass's activity is the number of its remarks or, for the built-in compiler, of the moves that
// are lost without it. For a pass that makes no remarks, it is whether the code differs without it.
#include "harness/campaign/focus.h"

#include "harness/attribution.h"
#include "harness/campaign/family.h"
#include "oracle/cost/switches.h"

#include <ctype.h>
#include <string.h>

enum {
    PROGRAMS_PER_PROFILE = 8,
    PROFILES_AT_ONCE = 4,
    HEAVIEST = 100, // the lightest weighs 1, so that no profile drops out
};

typedef struct Survey {
    Oracle *oracle;
    const Compiler *compiler;
    const Compiler *without; // the same with the pass off; NULL to go by remarks
    size_t profile_count;
    uint64_t *activity; // for each profile
} Survey;

static uint64_t remarks_made(const Verdict *verdict) {
    uint64_t count = 0;
    FOR_EACH_ARCH (arch, ALL_ARCHES)
        for (size_t i = 0; i < verdict->remark_counts[arch].count; i++)
            count += verdict->remark_counts[arch].items[i].count;
    return count;
}

static uint64_t difference_made(const Verdict *with, const Verdict *without) {
    if (!verdict_is_reached(with) || !verdict_is_reached(without))
        return 0;
    uint64_t count = with->code_hash != without->code_hash;
    FOR_EACH_ARCH (arch, ALL_ARCHES)
        for (Rule rule = 0; rule < RULE_COUNT; rule++)
            if (rule_table[rule].moves && !without->rule_counts[arch][rule])
                count += with->rule_counts[arch][rule];
    return count;
}

static bool survey_some(Survey *survey, Arena *arena, size_t first_profile, Error *error) {
    size_t left = survey->profile_count - first_profile;
    size_t count = (left < PROFILES_AT_ONCE ? left : PROFILES_AT_ONCE) * PROGRAMS_PER_PROFILE;
    Trial *with = NEW_ARRAY(arena, Trial, 2 * count), *without = with + count;
    for (size_t i = 0; i < count; i++) {
        Rng rng = rng_new(first_profile, i);
        const Profile *profile = profile_at(first_profile + i / PROGRAMS_PER_PROFILE);
        with[i] = without[i] =
            (Trial){.program = program_from_case(arena, generate_case(arena, &rng, profile),
                                                 GENERATED_FUEL),
                    .compiler = survey->compiler,
                    .isolated = true,
                    .hash_code = true};
        without[i].compiler = survey->without;
    }
    if (!oracle_judge(survey->oracle, arena, with, survey->without ? 2 * count : count, error))
        return false;
    for (size_t i = 0; i < count; i++)
        survey->activity[first_profile + i / PROGRAMS_PER_PROFILE] +=
            survey->without ? difference_made(&with[i].verdict, &without[i].verdict)
                            : remarks_made(&with[i].verdict);
    return true;
}

static bool survey_all(Survey *survey, Error *error) {
    bool ok = true;
    for (size_t first = 0; ok && first < survey->profile_count && stop_requested_at() == 0;
         first += PROFILES_AT_ONCE) {
        Arena arena = {0};
        ok = survey_some(survey, &arena, first, error);
        arena_free(&arena);
    }
    return ok;
}

static uint64_t most_activity(const Survey *survey) {
    uint64_t most = 0;
    for (size_t i = 0; i < survey->profile_count; i++)
        most = survey->activity[i] > most ? survey->activity[i] : most;
    return most;
}

// NULL if there is no switch for it.
static const Compiler *without_pass(Arena *arena, const Compiler *compiler, const char *pass) {
    if (compiler->family == COMPILER_BUILTIN) {
        Pass id = pass_by_name(pass);
        if (id == PASS_COUNT || !pass_table[id].optional)
            return NULL;
        BuiltinOptions options = compiler->builtin;
        options.disabled |= 1U << id;
        return compiler_builtin(arena, &options);
    }
    MotionSwitchVec switches = motion_switches(arena, compiler);
    for (size_t i = 0; i < switches.count; i++)
        if (strcmp(switches.items[i].pass, pass) == 0)
            return switches.items[i].without;
    return NULL;
}

static bool is_plain_name(const char *pass) {
    for (const char *at = pass; *at; at++)
        if (!isalnum((unsigned char)*at) && !strchr("-_", *at))
            return false;
    return *pass;
}

static void set_weights(Source *source, Arena *arena, const Survey *survey, const char *pass) {
    source->weights = NEW_ARRAY(arena, unsigned, survey->profile_count);
    source->weight_count = survey->profile_count;
    unsigned sum = 0;
    for (size_t i = 0; i < survey->profile_count; i++) {
        double share = (double)survey->activity[i] / (double)most_activity(survey);
        sum += source->weights[i] = 1 + (unsigned)((HEAVIEST - 1) * share * share);
    }
    fprintf(stderr, "focus on %s:", pass);
    for (size_t i = 0; i < survey->profile_count; i++)
        if (source->weights[i] * survey->profile_count >= sum)
            fprintf(stderr, " %s %u%%", profile_name(profile_at(i)),
                    100 * source->weights[i] / sum);
    fputc('\n', stderr);
}

bool focus_source(Source *source, Arena *arena, const char *pass, const Compiler *compiler,
                  OracleOptions options, Error *error) {
    if (!is_plain_name(pass))
        return error_set(error, ERROR_INPUT, "--focus: '%s' is not the name of a pass", pass);
    options.remarks = arena_printf(arena, "^%s$", pass);
    Survey survey = {.oracle = oracle_start(&options, error), .compiler = compiler};
    while (profile_at(survey.profile_count))
        survey.profile_count++;
    survey.activity = NEW_ARRAY(arena, uint64_t, survey.profile_count);
    bool ok = survey.oracle && (compiler->family == COMPILER_BUILTIN || survey_all(&survey, error));
    if (ok && !most_activity(&survey) && (survey.without = without_pass(arena, compiler, pass)))
        ok = survey_all(&survey, error);
    oracle_stop(survey.oracle);
    if (!ok || stop_requested_at() != 0)
        return ok;
    if (most_activity(&survey)) {
        set_weights(source, arena, &survey, pass);
        return true;
    }
    if (survey.without)
        return error_set(error, ERROR_INPUT, "--focus: %s changes none of %zu programs under '%s'",
                         pass, survey.profile_count * PROGRAMS_PER_PROFILE, compiler->text);
    return error_set(error, ERROR_INPUT,
                     "--focus: '%s' has no pass '%s' that makes remarks or can be switched off",
                     compiler->text, pass);
}
