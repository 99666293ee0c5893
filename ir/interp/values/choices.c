// What a run chooses where LangRef leaves a value open. Optimized code must be right for every
// choice, so any one is a fair test, and each input makes its own.
#include "ir/interp/values/compute.h"

uint64_t next_choice(InterpRun *run) {
    ComputeState *values = &run->values;
    return values->choices ? hash_combine(values->choices, values->choice_count++) : 0;
}

bool has_policy(const InterpRun *run, Policy policy) {
    return run->values.choices && hash_combine(run->values.choices, ~(uint64_t)policy) & 1;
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
    if (open && run->optimized)
        choose_bits(run, lane, result);
    for (size_t i = 0; i < type_word_count(lane); i++)
        result[i].definedness = DEFINED;
}
