// Virtual registers: walk up from each use to the definition, one register at a time.
// Physical registers: the usual backward data flow, on one word for each block.
#include "ir/machine/liveness.h"

#include "ir/target/target.h"

// A block that needs a register from elsewhere: at its start or, for a phi, at its end.
typedef struct Demand Demand;
struct Demand {
    MBlock *block;
    bool at_end;
    Demand *next;
};

static void add_demand(Arena *arena, Demand **list, MBlock *block, bool at_end) {
    if (*list && (*list)->block == block && (*list)->at_end == at_end)
        return;
    Demand *demand = arena_alloc_raw(arena, sizeof *demand);
    *demand = (Demand){.block = block, .at_end = at_end, .next = *list};
    *list = demand;
}

static Demand **collect_demands(Arena *arena, const MFunction *function) {
    Demand **demands = NEW_ARRAY(arena, Demand *, function->vregs.count);
    FOR_EACH_MBLOCK (block, function)
        FOR_EACH_MINST (inst, block)
            FOR_EACH_OPERAND (operand, inst) {
                if (!operand_is_virtual(operand) || operand->def)
                    continue;
                Demand **list = &demands[vreg_index(operand->reg)];
                if (inst->op == MOP_PHI)
                    add_demand(arena, list, operand[1].block, true);
                else if (vreg_info(function, operand->reg)->def->block != block)
                    add_demand(arena, list, block, false);
            }
    return demands;
}

// Registers arrive in rising order, so only the last can be the same.
static bool add_once(Arena *arena, RegVec *regs, Reg reg) {
    if (regs->count && VEC_LAST(regs) == reg)
        return false;
    VEC_PUSH(arena, regs, reg);
    return true;
}

// With room enough that few have to grow.
static RegVec *new_lists(Arena *arena, size_t count) {
    enum { ROOM = 32 };
    RegVec *lists = arena_alloc_raw(arena, count * sizeof *lists);
    Reg *items = arena_alloc_raw(arena, count * ROOM * sizeof *items);
    for (size_t i = 0; i < count; i++)
        lists[i] = (RegVec){.items = items + i * ROOM, .capacity = ROOM};
    return lists;
}

Liveness liveness_compute(Arena *arena, const MFunction *function) {
    Liveness live = {.in = new_lists(arena, function->block_id_limit),
                     .out = new_lists(arena, function->block_id_limit)};
    Demand **demands = collect_demands(arena, function);
    MBlock **stack = NEW_ARRAY(arena, MBlock *, function->block_id_limit);
    for (uint32_t index = 0; index < function->vregs.count; index++) {
        if (!demands[index])
            continue;
        Reg reg = FIRST_VIRTUAL_REG + index;
        const MBlock *home = vreg_info(function, reg)->def->block;
        size_t depth = 0;
        for (const Demand *demand = demands[index]; demand; demand = demand->next) {
            if (demand->at_end)
                add_once(arena, &live.out[demand->block->id], reg);
            if (demand->block != home && add_once(arena, &live.in[demand->block->id], reg))
                stack[depth++] = demand->block;
        }
        while (depth) {
            const MBlock *block = stack[--depth];
            for (size_t i = 0; i < block->preds.count; i++) {
                MBlock *pred = block->preds.items[i];
                if (add_once(arena, &live.out[pred->id], reg) && pred != home &&
                    add_once(arena, &live.in[pred->id], reg))
                    stack[depth++] = pred;
            }
        }
    }
    return live;
}

bool reg_vec_has(const RegVec *regs, Reg reg) {
    size_t low = 0, high = regs->count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (regs->items[middle] < reg)
            low = middle + 1;
        else
            high = middle;
    }
    return low < regs->count && regs->items[low] == reg;
}

RegSet minst_reads(const MInst *inst) {
    RegSet regs = 0;
    FOR_EACH_OPERAND (operand, inst)
        if (operand_is_physical(operand) && !operand->def)
            regs |= REG_BIT(operand->reg);
    return regs;
}

RegSet minst_writes(const Target *target, const MInst *inst) {
    RegSet regs = minst_has(inst, MTRAIT_CALL) ? target->call_clobbers : 0;
    FOR_EACH_OPERAND (operand, inst)
        if (operand->def && operand_is_physical(operand))
            regs |= REG_BIT(operand->reg);
    return regs;
}

RegSet mblock_live_out(const MBlock *block) {
    RegSet live = 0;
    for (size_t i = 0; i < block->succs.count; i++)
        live |= block->succs.items[i].to->live_in;
    return live;
}

// What a run of instructions does to physical registers.
typedef struct Effect {
    RegSet needs;   // live before it
    RegSet defines; // by operands
    RegSet kills;   // by operands or calls
} Effect;

// Walks a block backwards from what is live after it, and sets the dead marks on the way.
static Effect mark_block(MBlock *block, RegSet live) {
    const Target *target = block->function->target;
    Effect effect = {0};
    FOR_EACH_MINST_REVERSE (inst, block) {
        RegSet reads = 0, writes = 0;
        FOR_EACH_OPERAND (operand, inst) {
            if (!operand_is_physical(operand))
                continue;
            if (operand->def) {
                operand->dead = !((live | target->reserved) & REG_BIT(operand->reg));
                writes |= REG_BIT(operand->reg);
            } else {
                reads |= REG_BIT(operand->reg);
            }
        }
        effect.defines |= writes;
        writes |= minst_has(inst, MTRAIT_CALL) ? target->call_clobbers : 0;
        effect.kills |= writes;
        live = (live & ~writes) | reads;
    }
    effect.needs = live & ~target->reserved;
    return effect;
}

void mir_mark_dead_defs(MFunction *function) {
    FOR_EACH_MBLOCK (block, function)
        mark_block(block, mblock_live_out(block));
}

// Takes the dead mark off the block's last definition of each of `regs`.
static void revive_last_defs(MBlock *block, RegSet regs) {
    for (MInst *inst = block->last; inst && regs; inst = inst->prev) {
        FOR_EACH_OPERAND (operand, inst)
            if (operand->def && regs & REG_BIT(operand->reg)) {
                operand->dead = false;
                regs &= ~REG_BIT(operand->reg);
            }
        if (minst_has(inst, MTRAIT_CALL))
            regs &= ~block->function->target->call_clobbers;
    }
}

void mir_update_live_ins(Arena *scratch, MFunction *function) {
    RegSet *kills = NEW_ARRAY(scratch, RegSet, function->block_id_limit);
    bool *queued = NEW_ARRAY(scratch, bool, function->block_id_limit);
    MBlock **stack = NEW_ARRAY(scratch, MBlock *, function->block_id_limit);
    size_t depth = 0;
    function->written = 0;
    FOR_EACH_MBLOCK (block, function) {
        Effect effect = mark_block(block, 0);
        block->live_in = effect.needs;
        kills[block->id] = effect.kills;
        function->written |= effect.defines;
        stack[depth++] = block;
        queued[block->id] = true;
    }
    while (depth) {
        const MBlock *block = stack[--depth];
        queued[block->id] = false;
        for (size_t i = 0; i < block->preds.count; i++) {
            MBlock *pred = block->preds.items[i];
            RegSet added = block->live_in & ~kills[pred->id] & ~pred->live_in;
            pred->live_in |= added;
            if (added && !queued[pred->id]) {
                queued[pred->id] = true;
                stack[depth++] = pred;
            }
        }
    }
    FOR_EACH_MBLOCK (block, function)
        revive_last_defs(block, mblock_live_out(block) & kills[block->id]);
}
