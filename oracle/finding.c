#include "oracle/finding.h"

#include "ir/case/case_file.h"
#include "oracle/blame/changes.h"
#include "oracle/blame/diagnosis.h"
#include "oracle/blame/switches.h"
#include "oracle/confirm/confirm.h"
#include "oracle/needs/constructs.h"
#include "oracle/needs/search.h"

#include <string.h>

static const char *describe(Arena *arena, const Observation *seen) {
    StrBuf text = {.arena = arena};
    observation_describe(&text, seen);
    return strbuf_text(&text);
}

static void describe_failure(Arena *arena, const CheckRequest *request, const Failure *failure,
                             Finding *finding) {
    static const char *const builds[WITNESS_COUNT] = {
        [WITNESS_BASELINE] = "the unoptimized build",
        [WITNESS_OPTIMIZED] = "the optimized build",
        [WITNESS_OPTIMIZED_IR] = "the optimized IR",
    };
    if (!failure->actual) {
        finding->summary = failure->summary;
        finding->expected = failure->wanted ? failure->wanted : "";
        finding->actual = failure->log;
        return;
    }
    const char *function = request->source ? "main" : request->reference->inputs.items[0].function;
    finding->summary =
        arena_printf(arena, "@%s in %s: %s", function, builds[failure->witness], failure->summary);
    finding->expected = describe(arena, failure->expected);
    finding->actual = describe(arena, failure->actual);
}

static bool add_reproducer(Arena *arena, const CheckRequest *request, Finding *finding,
                           Error *error) {
    const Case *test = check_build_request(request).test;
    finding->instructions = test ? module_instruction_count(test->module) : 0;
    if (request->source) {
        finding->language = request->source->language;
        finding->reproducer = program_as_text(arena, request->source, request->toolchain, error);
        return finding->reproducer;
    }
    StrBuf text = {.arena = arena};
    case_print(&text, test);
    finding->reproducer = strbuf_text(&text);
    return true;
}

// A pass that a toolchain can only switch off may be one of many that the failure needs. Without a
// blamed pass, it fails with all of them off.
bool finding_has_cures(const Finding *finding, const Toolchain *toolchain) {
    return finding->kind == FINDING_MISCOMPILE && *finding->pass && toolchain->ops->pass_order;
}

// Trying them all is dear, so a campaign's worker does it only for its first hit of a bug.
static bool add_cures(Reporter *reporter, const Query *narrow, Finding *finding, Error *error) {
    Arena *arena = reporter->arena;
    if (reporter->omits_cures || !finding_has_cures(finding, narrow->request.toolchain))
        return true;
    Oracle *oracle = reporter->oracle;
    const char *key =
        arena_printf(arena, "%s\n%s", narrow->request.toolchain->label, finding->signature);
    StringVec *listed = reporter->is_batch ? &oracle->with_cures : &reporter->with_cures;
    for (size_t i = 0; i < listed->count; i++)
        if (strcmp(listed->items[i], key) == 0)
            return true;
    Arena *lasting = reporter->is_batch ? &oracle->arena : arena;
    VEC_PUSH(lasting, listed, arena_strdup(lasting, key));
    PassSwitchVec cures = {0};
    if (!find_cures(reporter->oracle, arena, narrow, &cures, error))
        return false;
    StrBuf text = {.arena = arena};
    strbuf_puts(&text, finding->transformation);
    for (size_t i = 0; i < cures.count; i++) {
        const char *lead = i ? ", or" : text.length ? "; passes with" : "passes with";
        strbuf_printf(&text, "%s %s", lead, cures.items[i].flags);
        VEC_PUSH(arena, &finding->cures, cures.items[i].name);
    }
    finding->transformation = strbuf_text(&text);
    return true;
}

// Without a case, any construct may be needed.
static bool add_needs(Reporter *reporter, const Query *narrow, Finding *finding, Error *error) {
    Arena *arena = reporter->arena;
    const Reference *reference = narrow->request.reference;
    if (!finding->is_vague)
        return true;
    finding->needs =
        reference ? (FoundNeeds){case_constructs(arena, reference->test), false} : ANY_NEEDS;
    if (reference && reporter->finds_needs &&
        !find_needs(reporter->oracle, arena, narrow, finding, error))
        return false;
    if (finding->needs.are_exact)
        finding->title = title_with_needs(arena, finding->title, finding->needs.constructs);
    return true;
}

static bool make_finding(Reporter *reporter, const Query *narrow, const Failure *failure,
                         const Blame *blame, Finding *finding, Error *error) {
    Arena *arena = reporter->arena;
    const CheckRequest *request = &narrow->request;
    const Toolchain *toolchain = request->toolchain;
    Diagnosis diagnosis;
    Oracle *oracle = reporter->oracle;
    if (request->source
            ? !diagnose_failure(oracle, arena, narrow, failure, &diagnosis, error)
            : !diagnose_after_log(oracle, arena, narrow, failure, *blame, &diagnosis, error))
        return false;
    *finding = (Finding){
        .kind = diagnosis.kind,
        .targets = platform_bit(request->platform),
        .compiler = toolchain->text,
        .against = narrow->cost && narrow->cost->against ? narrow->cost->against->text : "",
        .pass = diagnosis.blame.pass,
        .transformation = diagnosis.blame.transformation,
        .step = diagnosis.blame.step,
        .signature = diagnosis.signature,
        .is_vague = diagnosis.is_vague,
        .title = diagnosis.title};
    failure = failure->actual ? diagnosis.blame.failure : failure;
    describe_failure(arena, request, failure, finding);
    return add_needs(reporter, narrow, finding, error) &&
           add_cures(reporter, narrow, finding, error) &&
           add_reproducer(arena, request, finding, error);
}

// Whether the compiler or its code only ran past the short limit that screens for endless ones.
static bool was_only_slow(const Query *query, const Failure *failure, const Skip *skip) {
    bool timed_out = failure->kind == FINDING_COMPILER_HANG
                         ? !query->request.source
                         : failure->actual && failure->actual->ending == ENDED_OUT_OF_FUEL;
    return timed_out && skip->reason == SKIP_INTERMITTENT && !query->request.patient &&
           !query->cost;
}

static bool report_patiently(Reporter *reporter, const Query *query, Report *report, Error *error) {
    Query *patient = arena_copy(reporter->arena, query, sizeof *query);
    patient->request.patient = true;
    CheckResult result;
    if (!query_afresh(reporter->oracle, reporter->arena, patient, &result, error))
        return false;
    *report = (Report){.skip = result.skip, .witnesses = result.witnesses};
    return !result.failure || report_failure(reporter, patient, &result, report, error);
}

// A campaign asks for remarks, and the code that writes them has bugs of its own. Such a finding
// gets a command that asks for them too. `report` stays as it is if they are not the reason.
static bool report_with_remarks(Reporter *reporter, const Query *query, Report *report,
                                Error *error) {
    const Toolchain *toolchain = query->request.toolchain;
    if (!query->request.remarks || !toolchain->ops->with_remarks)
        return true;
    Query *remarking = arena_copy(reporter->arena, query, sizeof *query);
    remarking->request.toolchain = toolchain->ops->with_remarks(reporter->arena, toolchain);
    remarking->request.remarks = NULL;
    CheckResult result;
    return query_afresh(reporter->oracle, reporter->arena, remarking, &result, error) &&
           (!result.failure || report_failure(reporter, remarking, &result, report, error));
}

// An optimizer often makes the same wrong IR for each target, which then needs blaming only once.
static bool repeats_last(const Reporter *reporter, const Query *query, const CheckResult *result) {
    const Failure *failure = result->failure;
    if (!reporter->last_finding || !failure->actual || failure->witness != WITNESS_OPTIMIZED_IR)
        return false;
    const CheckRequest *now = &query->request, *before = &reporter->last.query->request;
    const CheckResult *earlier = reporter->last.result;
    return now->reference == before->reference && now->toolchain == before->toolchain &&
           earlier->failure->witness == WITNESS_OPTIMIZED_IR &&
           strcmp(earlier->failure->summary, failure->summary) == 0 &&
           build_ir_hash(&earlier->build) == build_ir_hash(&result->build);
}

bool report_failure(Reporter *reporter, const Query *query, const CheckResult *result,
                    Report *report, Error *error) {
    Arena *arena = reporter->arena;
    const Failure *failure = result->failure;
    Finding *finding = NEW(arena, Finding);
    Query narrow = query_narrowed(arena, query, result);
    narrow.request.patient = false;
    Suspect suspect = {query, &narrow, result};
    const Finding *known = repeats_last(reporter, query, result) ? reporter->last_finding : NULL;
    if (!known && !precedents_find(&reporter->precedents, &suspect, &known, error))
        return false;
    if (known) {
        *finding = *known;
        finding->targets = platform_bit(query->request.platform);
        *report = (Report){.finding = finding};
        return true;
    }
    Blame blame = {0};
    if (!blame_by_logged_changes(reporter->oracle, arena, &narrow, failure, &blame, error))
        return false;
    CheckResult again = {.failure = blame.failure};
    if (!blame.failure && !confirm_failure(reporter->oracle, arena, &narrow, result, &again, error))
        return false;
    if (was_only_slow(query, failure, &again.skip))
        return report_patiently(reporter, query, report, error);
    *report = (Report){again.failure ? finding : NULL, again.skip, again.witnesses};
    if (!again.failure)
        return again.skip.reason != SKIP_INTERMITTENT || query->cost ||
               failure->kind == FINDING_COMPILER_HANG ||
               report_with_remarks(reporter, query, report, error);
    reporter->last = (Suspect){query, .result = arena_copy(arena, result, sizeof *result)};
    reporter->last_finding = finding;
    return make_finding(reporter, &narrow, again.failure, &blame, finding, error) &&
           precedents_add(&reporter->precedents, &suspect, finding, error);
}
