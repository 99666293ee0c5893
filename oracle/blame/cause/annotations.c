// Dropping an annotation never changes what a defined run does, so a failure that goes with it
// depends on what the compiler made of it.
#include "oracle/blame/cause/cause.h"

#include "ir/core/call.h"
#include "oracle/blame/cause/trace.h"

const Cause WRONG_TAG = {"type tags", "relies on a TBAA tag that does not hold"};

// Each says whether the instruction had any.
static bool drop_tag(Inst *inst) {
    bool had = inst->tag;
    inst->tag = NULL;
    return had;
}

static bool drop_flags(Inst *inst) {
    bool had = inst->flags & POISON_FLAGS;
    inst->flags &= ~POISON_FLAGS;
    return had;
}

static bool drop_scopes(Inst *inst) {
    bool had = inst->metadata;
    inst->metadata = NULL;
    return had;
}

static bool drop_attributes(Inst *inst) {
    bool had = inst->attributes || inst->site;
    inst_remove_attributes(inst->block->function->module, inst, ~attributes_with_trait(IS_ABI));
    return had;
}

typedef struct Annotation {
    bool (*drop)(Inst *inst);
    const Cause *cause;
    // Many moves need it to be made at all, so its absence from the input hides any bug.
    bool enables_moves;
} Annotation;

static const Annotation ANNOTATIONS[] = {
    {drop_tag, .cause = &WRONG_TAG},
    {drop_flags, .cause = &(const Cause){"poison flags", "keeps or relies on a poison flag that "
                                                         "does not hold"}},
    {drop_scopes, &(const Cause){"alias scopes", "keeps an alias scope that does not hold"}, true},
    {drop_attributes, &(const Cause){"attributes", "keeps an attribute that does not hold"}, true},
};

static bool drop_everywhere(Module *module, const Annotation *annotation) {
    bool any = false;
    for (size_t i = 0; i < module->functions.count; i++)
        FOR_EACH_BLOCK (block, module->functions.items[i])
            FOR_EACH_INST (inst, block)
                any |= annotation->drop(inst);
    return any;
}

void explain_stale_annotation(const Inquiry *inquiry, Cause *cause) {
    Arena *arena = inquiry->arena;
    const Reference *reference = inquiry->query->request.reference;
    for (size_t i = 0; i < COUNT_OF(ANNOTATIONS) && !cause->mark; i++) {
        Module *plain = module_clone(arena, inquiry->after);
        if (drop_everywhere(plain, &ANNOTATIONS[i]) &&
            observation_refines(reference->expected.items[0],
                                run_optimized(arena, reference, plain), &(StrBuf){.arena = arena}))
            *cause = *ANNOTATIONS[i].cause;
    }
}

bool explain_needed_annotation(const Inquiry *inquiry, Cause *cause) {
    Arena *arena = inquiry->arena;
    const CheckRequest *request = &inquiry->query->request;
    for (size_t i = 0; i < COUNT_OF(ANNOTATIONS) && !cause->mark; i++) {
        Case *plain = case_clone(arena, request->reference->test);
        if (ANNOTATIONS[i].enables_moves || !drop_everywhere(plain->module, &ANNOTATIONS[i]))
            continue;
        Query without = *inquiry->query;
        without.request.reference =
            reference_new(arena, plain, 2 * request->reference->most_steps + 1);
        CheckResult result;
        if (!without.request.reference->inputs.count)
            continue;
        if (!query_one(inquiry->oracle, arena, &without, &result, inquiry->error))
            return false;
        if (result.witnesses & request->witnesses && !result.failure)
            *cause = *ANNOTATIONS[i].cause;
    }
    return true;
}
