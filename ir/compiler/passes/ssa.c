// A variable's value at the start of a block is found by walking up the dominator tree, to a
// definition or to a block in the definitions' iterated frontier, which then gets a phi.
#include "ir/compiler/passes/ssa.h"

// What is known about the variable in one block.
typedef struct Slot {
    uint32_t variable; // the rest is stale unless this is the current one
    bool merges;       // a phi must supply the value at the start
    Value *phi;
    Value *const *at_start;
    Value *const *at_end; // NULL unless the block defines the variable
} Slot;

struct Ssa {
    PassContext *context;
    const Cfg *cfg;
    Frontiers *frontiers; // made for the first variable that needs them
    Slot *slots;

    uint32_t variable;
    const Type *type;
    const char *name;
    Value *undefined;
    VEC(uint32_t) sources; // defining blocks whose frontier is not marked yet
    InstVec phis;

    InstVec unclosed;
    VEC(Use *) outside_uses;
};

Ssa *ssa_new(PassContext *context, const Cfg *cfg) {
    Ssa *ssa = NEW(context->scratch, Ssa);
    ssa->context = context;
    ssa->cfg = cfg;
    ssa->slots = NEW_ARRAY(context->scratch, Slot, cfg->graph->node_count);
    return ssa;
}

static Slot *slot_of(Ssa *ssa, uint32_t node) {
    if (ssa->slots[node].variable != ssa->variable)
        ssa->slots[node] = (Slot){.variable = ssa->variable};
    return &ssa->slots[node];
}

void ssa_begin(Ssa *ssa, const Type *type, const char *name) {
    ssa->variable++;
    ssa->type = type;
    ssa->name = name;
    ssa->undefined = NULL;
    ssa->sources.count = 0;
    ssa->phis.count = 0;
}

void ssa_define(Ssa *ssa, const Block *block, Value *const *holder) {
    slot_of(ssa, block->id)->at_end = holder;
    VEC_PUSH(ssa->context->scratch, &ssa->sources, block->id);
}

static void mark_merges(Ssa *ssa) {
    if (!ssa->frontiers)
        ssa->frontiers = frontiers_new(ssa->context->scratch, ssa->cfg->dominators);
    NodeList merges = frontiers_iterate(ssa->frontiers, ssa->sources.items, ssa->sources.count);
    for (uint32_t i = 0; i < merges.count; i++)
        slot_of(ssa, merges.items[i])->merges = true;
    ssa->sources.count = 0;
}

// Where the value at the start of a block is held; NULL if it is that at the start of its parent.
static Value *const *holder_at_start(Ssa *ssa, uint32_t node) {
    Slot *slot = slot_of(ssa, node);
    Block *block = ssa->cfg->blocks[node];
    uint32_t parent = ssa->cfg->dominators->nodes[node].parent;
    if (slot->at_start)
        return slot->at_start;
    if (slot->merges) {
        Inst *phi = inst_new(block->function, OP_PHI, ssa->type);
        phi->value.name = ssa->name;
        inst_prepend(phi, block);
        VEC_PUSH(ssa->context->scratch, &ssa->phis, phi);
        slot->phi = &phi->value;
        return &slot->phi;
    }
    if (parent != NO_NODE)
        return slot_of(ssa, parent)->at_end;
    ssa->undefined = undef_new(block->function->module, ssa->type);
    return &ssa->undefined;
}

Value *ssa_value_at_start(Ssa *ssa, const Block *block) {
    if (ssa->sources.count)
        mark_merges(ssa);
    const DomNode *tree = ssa->cfg->dominators->nodes;
    uint32_t top = block->id;
    Value *const *holder;
    while (!(holder = holder_at_start(ssa, top)))
        top = tree[top].parent;
    for (uint32_t node = block->id; node != tree[top].parent; node = tree[node].parent)
        ssa->slots[node].at_start = holder;
    return *holder;
}

static Value *value_at_end(Ssa *ssa, const Block *block) {
    Value *const *holder = slot_of(ssa, block->id)->at_end;
    return holder ? *holder : ssa_value_at_start(ssa, block);
}

const InstVec *ssa_finish(Ssa *ssa) {
    for (size_t i = 0; i < ssa->phis.count; i++) {
        Inst *phi = ssa->phis.items[i];
        const BlockVec *preds = &phi->block->preds;
        inst_reserve(phi->block->function, phi, preds->count);
        for (size_t p = 0; p < preds->count; p++)
            phi_add(phi, value_at_end(ssa, preds->items[p]), preds->items[p]);
    }
    return &ssa->phis;
}

void ssa_forward_stores(Ssa *ssa, const InstVec *accesses) {
    bool keeps_first =
        ssa->context->pass == PASS_MEM2REG && fault_on(ssa->context, FAULT_MEM2REG_FIRST_STORE);
    for (size_t i = 0; i < accesses->count; i++) {
        const Inst *store = as_op(&accesses->items[i]->value, OP_STORE);
        if (store && !(keeps_first && slot_of(ssa, store->block->id)->at_end))
            ssa_define(ssa, store->block, &store->operands[0].value);
    }
    const Inst *latest = NULL;
    for (size_t i = 0; i < accesses->count; i++) {
        Inst *access = accesses->items[i];
        if (access->op == OP_STORE)
            latest = access;
        else if (latest && latest->block == access->block)
            inst_replace(access, inst_operand(latest, 0));
        else
            inst_replace(access, ssa_value_at_start(ssa, access->block));
    }
}

// Closes the value for its innermost loop. The new phis may lie in other loops.
static void close_one_level(Ssa *ssa, Inst *inst, const Loop *loop) {
    const Cfg *cfg = ssa->cfg;
    Arena *scratch = ssa->context->scratch;
    Value *value = &inst->value;
    ssa->outside_uses.count = 0;
    FOR_EACH_USE (use, value)
        if (!loop_has_block(cfg, loop, use_block(use)))
            VEC_PUSH(scratch, &ssa->outside_uses, use);
    if (!ssa->outside_uses.count)
        return;

    ssa_begin(ssa, value->type, derived_name(inst->block->function, value->name, "lcssa"));
    ssa_define(ssa, inst->block, &value);
    const Block *first_exit = NULL;
    for (uint32_t i = 0; i < loop->exits.count; i++) {
        const Block *exit = cfg_block(cfg, &loop->exits, i);
        if (!block_dominates(cfg, inst->block, exit))
            continue;
        slot_of(ssa, exit->id)->merges = true;
        VEC_PUSH(scratch, &ssa->sources, exit->id);
        first_exit = first_exit ? first_exit : exit;
    }
    for (size_t i = 0; i < ssa->outside_uses.count; i++) {
        Use *use = ssa->outside_uses.items[i];
        const Block *block = use_block(use);
        if (ssa->context->pass == PASS_LOOP_FORM && fault_on(ssa->context, FAULT_LCSSA_FIRST_EXIT))
            block = first_exit;
        inst_set_operand(use->user, use_index(use), ssa_value_at_start(ssa, block));
    }
    const InstVec *phis = ssa_finish(ssa);
    for (size_t i = 0; i < phis->count; i++)
        VEC_PUSH(scratch, &ssa->unclosed, phis->items[i]);
}

void ssa_close_value(Ssa *ssa, Value *value) {
    if (as_inst(value))
        VEC_PUSH(ssa->context->scratch, &ssa->unclosed, as_inst(value));
    while (ssa->unclosed.count) {
        Inst *inst = VEC_POP(&ssa->unclosed);
        const Loop *loop = block_loop(ssa->cfg, inst->block);
        if (loop)
            close_one_level(ssa, inst, loop);
    }
}
