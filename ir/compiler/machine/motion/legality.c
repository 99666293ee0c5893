// Everything here is read off an instruction's traits and operands.
#include "ir/compiler/machine/motion/legality.h"

#include "ir/compiler/target/target.h"

Rule objection_to_effects(const MInst *inst) {
    if (minst_has(inst, MTRAIT_CONVERGENT))
        return RULE_MACHINE_CONVERGENT;
    if (may_write_memory(inst) || minst_has(inst, MTRAIT_MAY_TRAP))
        return RULE_MACHINE_EFFECT;
    return NO_OBJECTION;
}

Rule objection_to_moving(const MInst *inst) {
    Rule rule = objection_to_effects(inst);
    if (rule != NO_OBJECTION)
        return rule;
    if (minst_result(inst) == NO_REG)
        return RULE_MACHINE_PHYSICAL;
    const Target *target = inst->block->function->target;
    FOR_EACH_OPERAND (operand, inst) {
        if (!operand_is_physical(operand) || target->reserved & REG_BIT(operand->reg))
            continue;
        if (!operand->def || !operand->dead || operand->reg != target->flags)
            return RULE_MACHINE_PHYSICAL;
    }
    return NO_OBJECTION;
}

bool reads_constant_memory(const PassContext *context, const MInst *load) {
    return load->memory.invariant != fault_on(context, FAULT_CONSTANT_MEMORY_REVERSED);
}

bool is_slow(const MInst *inst) {
    enum { LONG_LATENCY = 10 };
    return mopcode_info(inst->block->function->target, inst->op)->latency >= LONG_LATENCY;
}

static const Footprint *footprint_for(Memory *memory, const Inst *source) {
    Arena *arena = memory->context->scratch;
    if (!memory->analysis) {
        memory->analysis = alias_analysis_new(arena);
        memory->footprints.arena = arena;
    }
    Footprint *footprint = map_get_pointer(&memory->footprints, source);
    if (footprint)
        return footprint;
    footprint = NEW(arena, Footprint);
    *footprint = footprint_of(memory->analysis, source);
    // A later store may give the memory another type, so a tag does not let a load pass it.
    for (size_t i = 0; i < footprint->location_count; i++)
        footprint->locations[i].tag = NULL;
    map_set_pointer(&memory->footprints, source, footprint);
    return footprint;
}

static bool may_overwrite(Memory *memory, const MInst *writer, const MInst *load) {
    if (writer->memory.kind == MEMORY_STACK)
        return false;
    if (minst_has(writer, MTRAIT_ORDERED) || !writer->source || !load->source)
        return true;
    return footprint_clobbers(footprint_for(memory, writer->source),
                              footprint_for(memory, load->source), ACCESS_READ);
}

bool may_be_overwritten(Memory *memory, const MInst *load, const MInstVec *writers) {
    if (!minst_has(load, MTRAIT_LOAD) || reads_constant_memory(memory->context, load))
        return false;
    if (writers->count > (size_t)memory->context->options->access_cap)
        return true;
    for (size_t i = 0; i < writers->count; i++)
        if (may_overwrite(memory, writers->items[i], load))
            return true;
    return false;
}

MBlock *loop_predecessor(const MCfg *cfg, const Loop *loop) {
    const MBlock *header = cfg->blocks[loop->header];
    if (header->preds.count != loop->latches.count + 1)
        return NULL;
    return cfg->blocks[cfg->dominators->nodes[loop->header].parent];
}
