#include "oracle/finding.h"

#include "ir/case/case_file.h"
#include "oracle/blame/flag_dependence.h"
#include "oracle/blame/signature.h"
#include "oracle/confirm/confirm.h"

#include <string.h>

// Confirming and blaming take an external compiler as long as dozens of programs do. Once this many
// failures of a batch have looked alike and proved to be one bug, the others count as its hits.
enum { PRECEDENTS_NEEDED = 3 };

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

static bool make_finding(const Reporter *reporter, const Query *narrow, const Failure *failure,
                         Finding *finding, Error *error) {
    Arena *arena = reporter->arena;
    const CheckRequest *request = &narrow->request;
    const Toolchain *toolchain = request->toolchain;
    Blame blame;
    const char *dependence = NULL;
    if (!blame_failure(reporter->oracle, arena, narrow, failure, &blame, error))
        return false;
    if (!toolchain->in_process && !request->source && failure->kind == FINDING_MISCOMPILE &&
        failure_symptom(failure) == SYMPTOM_WRONG_RESULT &&
        !find_flag_dependence(reporter->oracle, arena, narrow, &dependence, error))
        return false;
    const char *signature = failure_signature(arena, toolchain, failure, &blame);
    *finding = (Finding){
        .kind = failure->kind,
        .targets = platform_bit(request->platform),
        .compiler = toolchain->text,
        .against = narrow->cost && narrow->cost->against ? narrow->cost->against->text : "",
        .pass = blame.pass,
        .transformation = blame.transformation,
        .step = blame.step,
        .signature =
            dependence ? arena_printf(arena, "%s, from %s", signature, dependence) : signature};
    describe_failure(arena, request, failure, finding);
    return add_reproducer(arena, request, finding, error);
}

static bool looks_like(const Precedent *precedent, const Query *query, const Failure *failure) {
    const CheckRequest *a = &precedent->query->request, *b = &query->request;
    const Failure *earlier = precedent->failure;
    if (a->toolchain != b->toolchain || earlier->kind != failure->kind ||
        earlier->witness != failure->witness)
        return false;
    bool same_program = a->source ? a->source == b->source : a->reference == b->reference;
    return (a->platform == b->platform ||
            (failure->kind == FINDING_COMPILER_HANG && same_program)) &&
           (!query->cost || strcmp(earlier->pass, failure->pass) == 0) &&
           strcmp(failure_mark(earlier), failure_mark(failure)) == 0;
}

static const Finding *settled_precedent(const Reporter *reporter, const Query *query,
                                        const Failure *failure) {
    const Finding *first = NULL;
    size_t agreeing = 0;
    for (size_t i = 0; i < reporter->precedents.count; i++) {
        const Precedent *precedent = &reporter->precedents.items[i];
        if (!looks_like(precedent, query, failure))
            continue;
        first = first ? first : &precedent->finding;
        if (strcmp(first->signature, precedent->finding.signature) != 0)
            return NULL;
        agreeing++;
    }
    // Hangs have no blame that could tell them apart, and each takes the whole time limit.
    return agreeing >= (failure->kind == FINDING_COMPILER_HANG ? 1 : PRECEDENTS_NEEDED) ? first
                                                                                        : NULL;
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

bool report_failure(Reporter *reporter, const Query *query, const CheckResult *result,
                    Report *report, Error *error) {
    Arena *arena = reporter->arena;
    const Failure *failure = result->failure;
    Finding *finding = NEW(arena, Finding);
    const Finding *settled = settled_precedent(reporter, query, failure);
    if (settled) {
        *finding = *settled;
        finding->targets = platform_bit(query->request.platform);
        *report = (Report){.finding = finding};
        return true;
    }
    Query narrow = query_narrowed(arena, query, result);
    narrow.request.patient = false;
    CheckResult again;
    if (!confirm_failure(reporter->oracle, arena, &narrow, result, &again, error))
        return false;
    if (was_only_slow(query, failure, &again.skip))
        return report_patiently(reporter, query, report, error);
    *report = (Report){again.failure ? finding : NULL, again.skip, again.witnesses};
    if (!again.failure)
        return true;
    if (!make_finding(reporter, &narrow, again.failure, finding, error))
        return false;
    // A whole program's wrong result may be its own undefined behaviour, so each is looked into.
    if (!query->request.toolchain->in_process &&
        (!query->request.source || failure->kind == FINDING_COMPILER_HANG))
        VEC_PUSH(arena, &reporter->precedents, (Precedent){query, failure, *finding});
    return true;
}
