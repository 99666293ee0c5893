// The generators behind one interface.
#include "harness/campaign/source.h"

#include "ir/case/case_file.h"

#include <inttypes.h>
#include <sys/random.h>

void source_list_profiles(StrBuf *out) {
    strbuf_puts(out, "\nProfiles:\n");
    const Profile *profile;
    for (size_t i = 0; (profile = profile_at(i)); i++)
        strbuf_printf(out, "  %-14s %s\n", profile_name(profile), profile_description(profile));
}

static bool refuse_profile(Invocation *call, const char *name) {
    StrBuf names = {.arena = call->arena};
    for (size_t i = 0; profile_at(i); i++)
        strbuf_printf(&names, "%s%s", i ? "|" : "", profile_name(profile_at(i)));
    return error_set(&call->error, ERROR_INPUT, "--profile: '%s' is not one of %s", name,
                     names.data);
}

// Short enough to type, and exact in every reader of JSON.
static int64_t fresh_seed(void) {
    uint64_t bits = 0;
    getrandom(&bits, sizeof bits, 0);
    return (int64_t)(bits >> 24);
}

bool source_open(Source *source, Invocation *call) {
    const Option *options = call->options;
    *source = (Source){
        .generator = (Generator)options[OPTION_GEN].number,
        .seed = options[OPTION_SEED].given ? options[OPTION_SEED].number : fresh_seed(),
    };
    const char *profile = options[OPTION_PROFILE].text;
    if (profile && source->generator != GENERATOR_LOOPS)
        return error_set(&call->error, ERROR_INPUT, "--profile is only for --gen loops");
    if (profile && !(source->profile = profile_by_name(profile)))
        return refuse_profile(call, profile);
    return true;
}

static const char *name_of(const Source *source, Arena *arena, int64_t number) {
    return arena_printf(arena, "gen --seed %" PRId64 " --program %" PRId64 "%s%s%s", source->seed,
                        number, source->generator == GENERATOR_CSMITH ? " --gen csmith" : "",
                        source->profile ? " --profile " : "",
                        source->profile ? profile_name(source->profile) : "");
}

bool source_draft(const Source *source, Arena *arena, int64_t number, Draft *draft, Error *error) {
    Rng rng = rng_new(source->seed, number);
    *draft = (Draft){.name = name_of(source, arena, number), .text = {.arena = arena}};
    (void)error;
    draft->test = generate_case(arena, &rng, source->profile);
    case_print(&draft->text, draft->test);
    return true;
}

const Program *draft_program(Arena *arena, const Draft *draft, ArchSet targets, Error *error) {
    if (draft->test)
        return program_from_case(arena, draft->test, GENERATED_FUEL);
    return program_from_text(arena, draft->name, strbuf_text(&draft->text), draft->text.length,
                             LANGUAGE_C, targets, FUEL_FOR_CSMITH, error);
}
