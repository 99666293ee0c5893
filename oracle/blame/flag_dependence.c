#include "oracle/blame/flag_dependence.h"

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

static bool drop_everywhere(Module *module, bool (*drop)(Inst *inst)) {
    bool any = false;
    for (size_t i = 0; i < module->functions.count; i++)
        FOR_EACH_BLOCK (block, module->functions.items[i])
            FOR_EACH_INST (inst, block)
                any |= drop(inst);
    return any;
}

bool find_flag_dependence(Oracle *oracle, Arena *arena, const Query *query, const char **kind,
                          Error *error) {
    static const struct {
        const char *name;
        bool (*drop)(Inst *inst);
    } kinds[] = {{"type tags", drop_tag}, {"poison flags", drop_flags}};
    const Reference *reference = query->request.reference;
    *kind = NULL;
    for (size_t i = 0; i < COUNT_OF(kinds) && !*kind; i++) {
        Case *plain = case_clone(arena, reference->test);
        if (!drop_everywhere(plain->module, kinds[i].drop))
            continue;
        Query without = *query;
        without.request.reference = reference_new(arena, plain, 2 * reference->most_steps + 1);
        CheckResult result;
        if (!without.request.reference->inputs.count)
            continue;
        if (!query_one(oracle, arena, &without, &result, error))
            return false;
        if (result.witnesses & query->request.witnesses && !result.failure)
            *kind = kinds[i].name;
    }
    return true;
}
