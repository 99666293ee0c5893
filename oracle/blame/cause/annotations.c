// Dropping an annotation never changes what a defined run does, so a failure that goes with it
// depends on what the compiler made of it.
#include "oracle/blame/cause/cause.h"

#include "ir/core/call.h"
#include "oracle/blame/cause/trace.h"

const Cause WRONG_TAG = {"type tags", "relies on a TBAA tag that does not hold"};
const Cause STALE_ATTRIBUTE = {"attributes", "keeps or relies on an attribute that does not hold"};
static const Cause SPREAD_POISON = {"spreads poison",
                                    "uses poison that the original leaves unused"};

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

static bool drop_flags_if(Inst *inst, bool applies) {
    return applies && drop_flags(inst);
}

static bool drop_comparison_flags(Inst *inst) {
    return drop_flags_if(inst, inst->op == OP_ICMP);
}

static bool drop_address_flags(Inst *inst) {
    return drop_flags_if(inst, inst->op == OP_GEP);
}

static bool drop_cast_flags(Inst *inst) {
    return drop_flags_if(inst, opcode_has(inst->op, TRAIT_CAST));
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

// Attributes come before flags. Poison that breaks a `noundef` and harms nothing else was
// speculated, which is right for the flag and wrong for the attribute.
static const Annotation ANNOTATIONS[] = {
    {drop_tag, .cause = &WRONG_TAG},
    {drop_scopes, &(const Cause){"alias scopes", "keeps an alias scope that does not hold"}, true},
    {drop_attributes, &STALE_ATTRIBUTE, true},
    {drop_flags, .cause = &(const Cause){"poison flags", "keeps or relies on a poison flag that "
                                                         "does not hold"}},
};

// Each kind of instruction has its own code in a pass, and so its own bugs.
static const Annotation KINDS_OF_FLAGS[] = {
    {drop_address_flags,
     .cause = &(const Cause){"poison flags of an address",
                             "uses an address that its inbounds or nuw makes poison"}},
    {drop_cast_flags,
     .cause = &(const Cause){"poison flags of a cast",
                             "keeps a poison flag on a cast, where it does not hold"}},
    {drop_comparison_flags,
     .cause = &(const Cause){"poison flags of a comparison",
                             "keeps samesign on a comparison, where it does not hold"}},
};

static bool drop_everywhere(Module *module, const Annotation *annotation) {
    bool any = false;
    for (size_t i = 0; i < module->functions.count; i++)
        FOR_EACH_BLOCK (block, module->functions.items[i])
            FOR_EACH_INST (inst, block)
                any |= annotation->drop(inst);
    return any;
}

static bool is_right_without(const Inquiry *inquiry, const Annotation *annotation) {
    Module *plain = module_clone(inquiry->arena, inquiry->after);
    return drop_everywhere(plain, annotation) &&
           runs_rightly(inquiry->arena, &inquiry->query->request, plain);
}

bool is_right_without_attributes(const Inquiry *inquiry) {
    return is_right_without(inquiry, &(Annotation){.drop = drop_attributes});
}

bool is_right_without_flags(const Inquiry *inquiry) {
    return is_right_without(inquiry, &(Annotation){.drop = drop_flags});
}

// The flag is then not the pass's doing. An address has one cause either way.
static bool is_spread_poison(const Inquiry *inquiry, const Annotation *stale) {
    bool is_of_number = stale->drop == drop_flags || stale->drop == drop_cast_flags ||
                        stale->drop == drop_comparison_flags;
    return is_of_number && inquiry->before &&
           breaks_only_same_flags(inquiry->arena, &inquiry->query->request, inquiry->before,
                                  inquiry->after);
}

void explain_stale_annotation(const Inquiry *inquiry, Cause *cause) {
    const Annotation *stale = NULL;
    for (size_t i = 0; i < COUNT_OF(ANNOTATIONS) && !cause->mark && !stale; i++)
        stale = is_right_without(inquiry, &ANNOTATIONS[i]) ? &ANNOTATIONS[i] : NULL;
    // The built-in compiler treats the flags of all instructions alike.
    for (size_t i = 0; stale && stale->drop == drop_flags && i < COUNT_OF(KINDS_OF_FLAGS); i++)
        if (!inquiry->query->request.toolchain->in_process &&
            is_right_without(inquiry, &KINDS_OF_FLAGS[i]))
            stale = &KINDS_OF_FLAGS[i];
    if (stale)
        *cause = is_spread_poison(inquiry, stale) ? SPREAD_POISON : *stale->cause;
}

// Whether the compiler gets `changed` right, which is its case with fewer annotations.
static bool passes_instead(const Inquiry *inquiry, const Case *changed, bool *passes) {
    const CheckRequest *request = &inquiry->query->request;
    Query without = query_of_edited(inquiry->arena, inquiry->query, changed);
    CheckResult result = {0};
    if (without.request.reference->inputs.count &&
        !query_one(inquiry->oracle, inquiry->arena, &without, &result, inquiry->error))
        return false;
    *passes = result.witnesses & request->witnesses && !result.failure;
    return true;
}

bool explain_needed_annotation(const Inquiry *inquiry, Cause *cause) {
    for (size_t i = 0; i < COUNT_OF(ANNOTATIONS) && !cause->mark; i++) {
        Case *plain = case_clone(inquiry->arena, inquiry->query->request.reference->test);
        if (ANNOTATIONS[i].enables_moves || !drop_everywhere(plain->module, &ANNOTATIONS[i]))
            continue;
        bool passes;
        if (!passes_instead(inquiry, plain, &passes))
            return false;
        if (passes)
            *cause = *ANNOTATIONS[i].cause;
    }
    return true;
}

static void note_executed(void *executed, const Execution *execution) {
    map_set_pointer(executed, execution->inst, execution->inst);
}

static bool drop_dead_tags(Module *module, const Map *executed) {
    bool any = false;
    for (size_t i = 0; i < module->functions.count; i++)
        FOR_EACH_BLOCK (block, module->functions.items[i])
            FOR_EACH_INST (inst, block)
                any |= !map_get_pointer(executed, inst) && drop_tag(inst);
    return any;
}

// By the rules of IR, as opposed to C's, memory keeps its first type.
static bool retypes_heap(Arena *arena, const Reference *reference) {
    const Case *test = reference->test;
    return test->has_c_heap &&
           interpret(interpreter_new(arena, test->module, test->models), reference->inputs.items,
                     &(InterpOptions){.fuel = 2 * reference->most_steps + 1})
                   ->ending == ENDED_UNDEFINED;
}

static bool needs_dead_tag(const Inquiry *inquiry, bool *needs) {
    Arena *arena = inquiry->arena;
    const Reference *reference = inquiry->query->request.reference;
    Case *plain = case_clone(arena, reference->test);
    Map executed = {.arena = arena};
    interpret(interpreter_new(arena, plain->module, plain->models), reference->inputs.items,
              &(InterpOptions){.fuel = 2 * reference->most_steps + 1,
                               .from_c = true,
                               .on_execute = note_executed,
                               .context = &executed});
    *needs = false;
    return inquiry->query->request.source || !drop_dead_tags(plain->module, &executed) ||
           passes_instead(inquiry, plain, needs);
}

bool explain_retyped_heap(const Inquiry *inquiry, Cause *cause) {
    if (cause->mark != WRONG_TAG.mark ||
        !retypes_heap(inquiry->arena, inquiry->query->request.reference))
        return true;
    bool is_by_dead_tag;
    if (!needs_dead_tag(inquiry, &is_by_dead_tag))
        return false;
    if (!is_by_dead_tag)
        *cause = (Cause){"retyped heap", "reorders accesses to heap memory that changes its type"};
    return true;
}
