#include "oracle/reliance.h"

// Each says whether the instruction had such a promise.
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

bool find_reliance(Oracle *oracle, Arena *arena, const Exam *failed, const char **kind,
                   Error *error) {
    static const struct {
        const char *name;
        bool (*drop)(Inst *inst);
    } kinds[] = {{"type tags", drop_tag}, {"poison flags", drop_flags}};
    *kind = NULL;
    for (size_t i = 0; i < COUNT_OF(kinds) && !*kind; i++) {
        Case *plain = case_clone(arena, failed->reference->test);
        if (!drop_everywhere(plain->module, kinds[i].drop))
            continue;
        Exam exam = exam_again(failed);
        exam.reference = reference_new(arena, plain, 2 * failed->reference->most_steps + 1);
        exam.asked = failure_witnesses(failed->failure);
        if (!exam.reference->inputs.count)
            continue;
        if (!examine(oracle, arena, &exam, 1, error))
            return false;
        if (exam.witnesses & exam.asked && !exam.failure)
            *kind = kinds[i].name;
    }
    return true;
}
