// Virtual registers: walk up from each use to the definition, 64 registers at a time.
// Physical registers: the usual backward data flow, on one word for each block.
#include "ir/compiler/machine/liveness.h"

#include "ir/compiler/machine/cfg.h"
#include "ir/compiler/target/target.h"

// A block that needs a register from elsewhere: at its start or, for a phi, at its end.
typedef struct LiveDemand LiveDemand;
struct LiveDemand {
    MBlock *block;
    bool at_end;
    LiveDemand *next;
};

static void add_demand(Arena *arena, LiveDemand **list, MBlock *block, bool at_end) {
    if (*list && (*list)->block == block && (*list)->at_end == at_end)
        return;
    LiveDemand *demand = arena_alloc_raw(arena, sizeof *demand);
    *demand = (LiveDemand){.block = block, .at_end = at_end, .next = *list};
    *list = demand;
}

static LiveDemand **collect_demands(Arena *arena, const MFunction *function) {
    LiveDemand **demands = NEW_ARRAY(arena, LiveDemand *, function->vregs.count);
    FOR_EACH_MBLOCK (block, function)
        FOR_EACH_MINST (inst, block)
            FOR_EACH_OPERAND (operand, inst) {
                if (!operand_is_virtual(operand) || operand->def)
                    continue;
                LiveDemand **list = &demands[vreg_index(operand->reg)];
                if (inst->op == MOP_PHI)
                    add_demand(arena, list, operand[1].block, true);
                else if (vreg_info(function, operand->reg)->def->block != block)
                    add_demand(arena, list, block, false);
            }
    return demands;
}

enum { GROUP_SIZE = 64 };

// One block and one group of registers, each of which is a bit.
typedef struct BlockLiveBits {
    uint64_t defined, in, out;
    const Reg *group;
    const MBlock *block;
} BlockLiveBits;

typedef struct Solver {
    Arena *arena;
    const MCfg *cfg;
    const Reg *group;
    VEC(BlockLiveBits) shares;
    size_t first_share; // of this group
    size_t *share_ends; // by block id: 1 + the index of its latest share
    uint64_t *pending;  // by rank: the block's predecessors have yet to hear what it needs
    size_t pending_count;
} Solver;

static BlockLiveBits *share_of(Solver *s, const MBlock *block) {
    if (s->share_ends[block->id] <= s->first_share) {
        VEC_PUSH(s->arena, &s->shares, (BlockLiveBits){.group = s->group, .block = block});
        s->share_ends[block->id] = s->shares.count;
    }
    return &s->shares.items[s->share_ends[block->id] - 1];
}

static void need(Solver *s, const MBlock *block, uint64_t regs, bool at_end) {
    BlockLiveBits *share = share_of(s, block);
    share->out |= at_end ? regs : 0;
    if (!(regs & ~share->defined & ~share->in))
        return;
    share->in |= regs & ~share->defined;
    uint32_t rank = s->cfg->graph->nodes[block->id].rank;
    s->pending_count += !(s->pending[rank / 64] >> rank % 64 & 1);
    s->pending[rank / 64] |= UINT64_C(1) << rank % 64;
}

// Takes later blocks first, so that the demands of a whole group travel together.
static void propagate(Solver *s) {
    const NodeList *order = &s->cfg->graph->order;
    while (s->pending_count)
        for (size_t word = order->count / 64 + 1; s->pending_count && word-- > 0;)
            while (s->pending[word]) {
                int bit = 63 - __builtin_clzll(s->pending[word]);
                s->pending[word] &= ~(UINT64_C(1) << bit);
                s->pending_count--;
                const MBlock *block = mcfg_block(s->cfg, order, 64 * word + bit);
                uint64_t regs = share_of(s, block)->in;
                for (size_t i = 0; i < block->preds.count; i++)
                    need(s, block->preds.items[i], regs, true);
            }
}

static void solve_group(Solver *s, const MFunction *function, LiveDemand *const *demands,
                        const Reg *group, size_t count) {
    s->group = group;
    s->first_share = s->shares.count;
    for (size_t i = 0; i < count; i++) {
        share_of(s, vreg_info(function, group[i])->def->block)->defined |= UINT64_C(1) << i;
        for (const LiveDemand *demand = demands[vreg_index(group[i])]; demand;
             demand = demand->next)
            need(s, demand->block, UINT64_C(1) << i, demand->at_end);
    }
    propagate(s);
}

// The list's capacity is its final length.
static void append_members(Arena *arena, RegVec *list, const Reg *group, uint64_t members) {
    if (!list->items)
        list->items = arena_alloc_raw(arena, list->capacity * sizeof(Reg));
    Reg *end = list->items + list->count;
    for (; members; members &= members - 1)
        *end++ = group[__builtin_ctzll(members)];
    list->count = (size_t)(end - list->items);
}

static Liveness list_registers(const Solver *s, size_t block_limit) {
    Liveness live = {.in = NEW_ARRAY(s->arena, RegVec, block_limit),
                     .out = NEW_ARRAY(s->arena, RegVec, block_limit)};
    for (size_t i = 0; i < s->shares.count; i++) {
        const BlockLiveBits *share = &s->shares.items[i];
        live.in[share->block->id].capacity += __builtin_popcountll(share->in);
        live.out[share->block->id].capacity += __builtin_popcountll(share->out);
    }
    for (size_t i = 0; i < s->shares.count; i++) {
        const BlockLiveBits *share = &s->shares.items[i];
        append_members(s->arena, &live.in[share->block->id], share->group, share->in);
        append_members(s->arena, &live.out[share->block->id], share->group, share->out);
    }
    return live;
}

Liveness liveness_compute(Arena *arena, MFunction *function) {
    LiveDemand **demands = collect_demands(arena, function);
    Reg *regs = arena_alloc_raw(arena, function->vregs.count * sizeof *regs);
    size_t count = 0;
    for (uint32_t index = 0; index < function->vregs.count; index++)
        if (demands[index])
            regs[count++] = FIRST_VIRTUAL_REG + index;
    Solver solver = {.arena = arena,
                     .cfg = mir_cfg(function),
                     .share_ends = NEW_ARRAY(arena, size_t, function->block_id_limit),
                     .pending = NEW_ARRAY(arena, uint64_t, function->block_id_limit / 64 + 1)};
    for (size_t first = 0; first < count; first += GROUP_SIZE)
        solve_group(&solver, function, demands, regs + first,
                    count - first < GROUP_SIZE ? count - first : GROUP_SIZE);
    return list_registers(&solver, function->block_id_limit);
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
