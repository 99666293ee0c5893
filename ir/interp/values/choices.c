// What a run chooses where LangRef leaves a value open. Optimized code must be right for every
// choice, so any one is a fair test, and each input makes its own.
#include "ir/interp/values/compute.h"

static bool takes_any_rounding_mode(const Function *function) {
    FOR_EACH_BLOCK (block, function)
        FOR_EACH_INST (inst, block)
            if (opcode_has(inst->op, TRAIT_CONSTRAINED))
                return true;
    return function_has(function, ATTR_STRICTFP);
}

ComputeState values_start(const CodePool *code, const Function *entry, const Input *input,
                          PathChoices *path) {
    ComputeState values = {.path = path,
                           .vscale = input->vscale ? input->vscale : code->least_vscale,
                           .choices = input->choices,
                           .rounding = ROUND_TO_NEAREST};
    values.vscale += !values.vscale;
    if (input->choices && entry && takes_any_rounding_mode(entry))
        values.rounding =
            (RoundingMode)(hash_combine(input->choices, UINT32_MAX) % ROUND_TO_NEAREST_AWAY);
    values.used_rounding = values.rounding != ROUND_TO_NEAREST;
    values.fuses = input->choices && hash_combine(input->choices, UINT64_MAX) & 1;
    // An optimizer brings in get.vector.length or a flag where no input was made with it in mind.
    uint64_t hash = input->choices;
    for (size_t i = 0; i < input->arguments.count; i++)
        hash += input->arguments.items[i].bits;
    values.balances_lengths = (hash_combine(hash, 0) & 1) != path->other_lengths;
    values.rewrites = hash_combine(hash, 1) & 1;
    return values;
}

uint64_t next_choice(InterpRun *run) {
    ComputeState *values = &run->values;
    return values->choices ? hash_combine(values->choices, values->choice_count++) : 0;
}

void choose_bits(InterpRun *run, const Type *lane, Scalar *words) {
    uint64_t choice = next_choice(run);
    for (size_t i = 0; i < type_word_count(lane); i++) {
        if (words[i].definedness == DEFINED)
            continue;
        uint64_t sign = (uint64_t)(i + 1 == type_word_count(lane)) << (word_width(lane, i) - 1);
        uint64_t any = hash_combine(choice, i);
        const uint64_t values[] = {0, UINT64_MAX, i == 0, sign, ~sign, 0, any, any};
        words[i] = (Scalar){.bits = values[choice % COUNT_OF(values)] & words[i].unknown};
    }
}

void compute_freeze(InterpRun *run, const Type *lane, const Scalar *operand, Scalar *result) {
    bool open = false;
    for (size_t i = 0; i < type_word_count(lane); i++) {
        result[i] = operand[i];
        open |= operand[i].definedness != DEFINED;
    }
    run->values.froze |= open;
    unsigned taken;
    if (open && run->optimized)
        choose_bits(run, lane, result);
    else if (open && lane->bits == 1 && decide(run, 2, &taken))
        *result = (Scalar){.bits = taken};
    for (size_t i = 0; i < type_word_count(lane); i++)
        result[i].definedness = DEFINED;
}
