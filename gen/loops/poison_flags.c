// Watches runs of the interpreter, and then sets the poison flags that no run broke.
#include "gen/loops/poison_flags.h"

struct BrokenFlags {
    uint8_t **broken; // by function, then by instruction
};

enum { GENERATED_FLAGS = POISON_FLAGS & BASIC_FLAGS };

_Static_assert(GENERATED_FLAGS <= UINT8_MAX, "poison flags fit a byte");

BrokenFlags *broken_flags_new(Arena *arena, const Module *module) {
    BrokenFlags *broken_flags = NEW(arena, BrokenFlags);
    broken_flags->broken = NEW_ARRAY(arena, uint8_t *, module->functions.count);
    for (size_t i = 0; i < module->functions.count; i++)
        broken_flags->broken[i] =
            NEW_ARRAY(arena, uint8_t, module->functions.items[i]->value_id_limit);
    return broken_flags;
}

void broken_flags_record(void *broken_flags, const Execution *execution) {
    const Inst *inst = execution->inst;
    // A result that differs between correct builds may break a flag in one of them.
    unsigned broken =
        execution->unknown && inst->op != OP_GEP ? GENERATED_FLAGS : execution->broken_flags;
    if (broken)
        ((BrokenFlags *)broken_flags)->broken[inst->block->function->id][inst->value.id] |= broken;
}

// The interpreter reports only the first word of a value.
static bool is_watched(const Inst *inst) {
    for (size_t i = 0; i < inst->operand_count; i++)
        if (!type_is_basic(inst_operand(inst, i)->type))
            return false;
    return type_is_basic(inst->value.type);
}

void add_unbroken_flags(Module *module, const BrokenFlags *broken_flags, Rng *rng,
                        unsigned percent) {
    for (size_t i = 0; i < module->functions.count; i++)
        FOR_EACH_BLOCK (block, module->functions.items[i])
            FOR_EACH_INST (inst, block) {
                unsigned flags = opcode_table[inst->op].allowed_flags & GENERATED_FLAGS &
                                 ~broken_flags->broken[i][inst->value.id];
                if (!flags || !is_watched(inst) || !rng_percent(rng, percent))
                    continue;
                // One flag alone often lets a compiler go further wrong than all of them do.
                if (flags & FLAG_NSW && flags & FLAG_NUW && rng_percent(rng, 40))
                    flags &= rng_percent(rng, 70) ? ~FLAG_NUW : ~FLAG_NSW;
                inst->flags |= flags;
            }
}
