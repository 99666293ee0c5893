// A signature is the kind, the pass and a mark. The mark is the cause if one can be shown, and
// otherwise the symptom. It depends on the failing case alone, so campaigns agree on it whatever
// they have seen before.
#include "oracle/blame/diagnosis.h"

#include "oracle/blame/cause/cause.h"
#include "oracle/blame/cause/trace.h"
#include "oracle/blame/changes.h"

#include <string.h>

static const char WRONG_RESULT[] = "wrong result";

static Symptom failure_symptom(const Failure *failure) {
    const Observation *seen = failure->actual;
    if (!seen)
        return failure->kind == FINDING_INVALID_IR ? SYMPTOM_INVALID_IR : SYMPTOM_NO_RUN;
    bool is_invalid = seen->ending == ENDED_UNDEFINED && seen->violation != VIOLATION_OTHER;
    return is_invalid || seen->ending == ENDED_TRAP ? SYMPTOM_INVALID_OPERATION
                                                    : SYMPTOM_WRONG_RESULT;
}

static const char *symptom_mark(const Failure *failure) {
    return !failure->actual                                   ? failure->cause
           : failure_symptom(failure) == SYMPTOM_WRONG_RESULT ? WRONG_RESULT
                                                              : "invalid operation";
}

const char *failure_looks(Arena *arena, const Query *narrow, const CheckResult *result) {
    const Failure *failure = result->failure;
    Cause cause = {0};
    if (failure->witness == WITNESS_OPTIMIZED_IR && failure->actual)
        explain_stale_annotation(&(Inquiry){.arena = arena, narrow, .after = result->build.ir},
                                 &cause);
    return arena_printf(arena, "%s|%s|%s|%s|%s", finding_kind_name(failure->kind),
                        witness_name(failure->witness), failure->pass ? failure->pass : "",
                        symptom_mark(failure), cause.mark ? cause.mark : "");
}

static bool interpret_step(const Inquiry *inquiry, const Step *step, int limit,
                           CheckResult *result) {
    return interpret_until(inquiry->oracle, inquiry->arena, inquiry->query, step->stage, limit,
                           result, inquiry->error);
}

static unsigned roles_of(const Inquiry *inquiry, const char *pass) {
    return toolchain_pass(inquiry->arena, inquiry->query->request.toolchain, pass).roles;
}

static bool moves_code(const Inquiry *inquiry, const char *pass) {
    return roles_of(inquiry, pass) & PASS_MOVES_CODE;
}

static bool only_rearranges(const Inquiry *inquiry, const char *pass) {
    return roles_of(inquiry, pass) & (PASS_MOVES_CODE | PASS_MERGES | PASS_SCHEDULES);
}

static const Inst *moved_load(const Module *module, const Step *step) {
    if (!step->load.is_set || step->load.function >= module->functions.count)
        return NULL;
    FOR_EACH_BLOCK (block, module->functions.items[step->load.function])
        FOR_EACH_INST (inst, block)
            if (inst->value.id == step->load.id && inst->op == OP_LOAD)
                return inst;
    return NULL;
}

// Sets the inquiry's `before` and `after` if the step makes the IR wrong. A step of the back end
// may get its cause instead.
static bool look_around_step(Inquiry *inquiry, const Step *step, Cause *cause) {
    CheckResult before, after;
    if (!interpret_step(inquiry, step, step->number, &after))
        return false;
    const Inst *load = after.build.ir ? moved_load(after.build.ir, step) : NULL;
    if (load)
        explain_machine_load(inquiry, load, cause);
    if (load || !after.failure || !after.failure->actual)
        return true;
    if (!interpret_step(inquiry, step, step->number - 1, &before))
        return false;
    if (!before.failure && before.build.ir) {
        inquiry->before = before.build.ir;
        inquiry->after = after.build.ir;
    }
    return true;
}

static bool explain_step(Inquiry *inquiry, const Blame *blame, Cause *cause) {
    const Step *step = &blame->step;
    inquiry->before = blame->before;
    inquiry->after = blame->after;
    if (!inquiry->before && !look_around_step(inquiry, step, cause))
        return false;
    // The experiments make one call, so they cannot explain what only a later call shows.
    if (!inquiry->before || runs_rightly(inquiry->arena, &inquiry->query->request, inquiry->after))
        return true;
    if (moves_code(inquiry, step->pass) && !explain_motion(inquiry, cause))
        return false;
    if (inquiry->class->promotes_locals)
        explain_promoted_local(inquiry, cause);
    explain_poison_branch(inquiry, cause);
    explain_stale_annotation(inquiry, cause);
    return true;
}

static bool has_vectors(const Module *module) {
    for (size_t i = 0; i < module->functions.count; i++)
        FOR_EACH_BLOCK (block, module->functions.items[i])
            FOR_EACH_INST (inst, block)
                if (inst->value.type->kind == TYPE_VECTOR)
                    return true;
    return false;
}

static bool explain_wrong_run(Inquiry *inquiry, const Blame *blame, Cause *cause) {
    const CheckRequest *request = &inquiry->query->request;
    if (!request->reference || cause->mark)
        return true;
    if (blame->step.number && !explain_step(inquiry, blame, cause))
        return false;
    // Targets share little of how they lower vectors.
    if (blame->miscompiled && has_vectors(blame->miscompiled))
        *cause = (Cause){arena_printf(inquiry->arena, "vectors on %s", request->platform->name),
                         arena_printf(inquiry->arena, "makes wrong %s code for IR with vectors",
                                      request->platform->name)};
    // The built-in compiler names its rule, which says more than what the case needs. And where
    // a pass does more, an annotation mostly just lets it get to work on that one program.
    bool tries_annotations = !cause->mark && !blame->step.rule && !request->source &&
                             !request->toolchain->in_process &&
                             failure_symptom(blame->failure) == SYMPTOM_WRONG_RESULT &&
                             only_rearranges(inquiry, blame->pass);
    return (!tries_annotations || explain_needed_annotation(inquiry, cause)) &&
           explain_retyped_heap(inquiry, cause);
}

// Whether a bit that is known to be one thing is another, or is not known.
static bool observed_bytes_differ(const ObservedBytes *expected, const ObservedBytes *seen) {
    if (expected->incomplete || expected->pointers.count || expected->size != seen->size)
        return false;
    for (size_t i = 0; i < expected->size; i++) {
        unsigned wrong = expected->bytes[i] ^ seen->bytes[i];
        wrong |= seen->known ? ~(unsigned)seen->known[i] : 0;
        if (wrong & (expected->known ? expected->known[i] : UINT8_MAX))
            return true;
    }
    return false;
}

static const char *harm_of(const Failure *failure) {
    const Observation *expected = failure->expected, *seen = failure->actual;
    if (seen->ending == ENDED_TRAP)
        return "makes the program trap";
    if (failure_symptom(failure) != SYMPTOM_WRONG_RESULT)
        return seen->violation == VIOLATION_DIVISION ? "makes the program do an invalid division"
                                                     : "makes the program do an invalid operation";
    if (seen->ending != expected->ending)
        return seen->ending == ENDED_OUT_OF_FUEL || seen->ending == ENDED_NEVER
                   ? "makes the program run for ever"
               : seen->ending == ENDED_UNDEFINED ? "gives the program undefined behaviour"
               : seen->ending == ENDED_ABORT     ? "makes the program abort"
                                                 : "changes how the program ends";
    if (seen->output_size != expected->output_size ||
        (seen->output_size && memcmp(seen->output, expected->output, seen->output_size) != 0))
        return "changes what the program prints";
    if (observed_bytes_differ(&expected->result, &seen->result))
        return "changes the value that is returned";
    for (size_t i = 0; i < expected->objects.count && i < seen->objects.count; i++)
        if (observed_bytes_differ(&expected->objects.items[i].contents,
                                  &seen->objects.items[i].contents))
            return "leaves a wrong value in memory";
    return seen->events.count != expected->events.count
               ? "adds or drops a call or a volatile access"
               : "changes what the program computes";
}

static const char *title_of(Arena *arena, const Blame *blame, const BugClass *class,
                            const Cause *cause) {
    const Failure *failure = blame->failure;
    const char *who = failure->witness == WITNESS_BASELINE ? "the unoptimized build"
                      : *blame->pass                       ? blame->pass
                                                           : "the compiler";
    if (cause->phrase)
        return arena_printf(arena, "%s %s", who, cause->phrase);
    if (failure->kind == FINDING_INVALID_IR)
        return arena_printf(arena, "%s leaves invalid code: %s", who,
                            blame->step.rule ? failure->cause : class->mark);
    if (failure->kind == FINDING_PESSIMIZATION)
        return arena_printf(arena, "%s makes the program execute more instructions", who);
    if (failure->kind == FINDING_MISSED_HOIST)
        return arena_printf(arena, "%s misses a hoist: %s", who, failure->cause);
    if (!failure->actual)
        return *blame->pass ? arena_printf(arena, "%s: %s", who, failure->summary)
                            : failure->summary;
    const char *harm = harm_of(failure);
    return blame->step.rule
               ? arena_printf(arena, "%s %s, by its rule %s", who, harm, blame->step.rule->name)
               : arena_printf(arena, "%s %s", who, harm);
}

bool diagnose_after_log(Oracle *oracle, Arena *arena, const Query *query, const Failure *failure,
                        Blame blame, Diagnosis *diagnosis, Error *error) {
    if (!blame.failure && !blame_by_search(oracle, arena, query, failure, &blame, error))
        return false;
    failure = blame.failure;
    const ToolchainOps *ops = query->request.toolchain->ops;
    BugClass class = {blame.pass, .mark = symptom_mark(failure)};
    if (ops->classify)
        ops->classify(arena, &blame.step, failure_symptom(failure), &class);
    if (failure->actual && class.traps_by_chance)
        class.mark = WRONG_RESULT;
    Cause cause = {blame.step.conflict, blame.step.conflict};
    Inquiry inquiry = {oracle, arena, query, .class = &class, .error = error};
    if (failure->kind == FINDING_MISCOMPILE && !explain_wrong_run(&inquiry, &blame, &cause))
        return false;
    // The built-in compiler names its rule. Where a pass does more than move, merge or schedule
    // code, a cause is only a kind of damage.
    bool is_vague = failure->actual && !query->request.toolchain->in_process &&
                    !(cause.mark && only_rearranges(&inquiry, blame.pass));
    *diagnosis = (Diagnosis){failure->kind, blame,
                             arena_printf(arena, "%s|%s|%s", finding_kind_name(failure->kind),
                                          class.pass, cause.mark ? cause.mark : class.mark),
                             title_of(arena, &blame, &class, &cause), is_vague};
    return true;
}

static bool diagnose_as_given(Oracle *oracle, Arena *arena, const Query *query,
                              const Failure *failure, Diagnosis *diagnosis, Error *error) {
    Blame blame = {0};
    return blame_by_logged_changes(oracle, arena, query, failure, &blame, error) &&
           diagnose_after_log(oracle, arena, query, failure, blame, diagnosis, error);
}

// Experiments change a case, and cannot change a user's text. So a whole program takes the cause of
// its case, if that fails in the same pass. It then joins what campaigns find of its bug.
static bool take_cause_of_case(Oracle *oracle, Arena *arena, const Query *whole,
                               Diagnosis *diagnosis, Error *error) {
    Query query = query_of_case(whole);
    CheckResult result;
    if (!query_one(oracle, arena, &query, &result, error))
        return false;
    if (!result.failure || result.failure->kind != diagnosis->kind)
        return true;
    Query narrow = query_narrowed(arena, &query, &result);
    Diagnosis of_case;
    if (!diagnose_as_given(oracle, arena, &narrow, result.failure, &of_case, error))
        return false;
    if (!of_case.is_vague && strcmp(of_case.blame.pass, diagnosis->blame.pass) == 0) {
        of_case.blame = diagnosis->blame;
        *diagnosis = of_case;
    }
    return true;
}

bool diagnose_failure(Oracle *oracle, Arena *arena, const Query *query, const Failure *failure,
                      Diagnosis *diagnosis, Error *error) {
    const CheckRequest *request = &query->request;
    if (!diagnose_as_given(oracle, arena, query, failure, diagnosis, error))
        return false;
    Inquiry inquiry = {.arena = arena, query};
    return !diagnosis->is_vague || !request->source || !request->reference ||
           !only_rearranges(&inquiry, diagnosis->blame.pass) ||
           take_cause_of_case(oracle, arena, query, diagnosis, error);
}
