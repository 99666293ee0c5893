// Functions, registers and instructions. Blocks and edges are in edit_cfg.c.
#include "ir/compiler/machine/edit.h"

#include "ir/compiler/target/target.h"

#include <assert.h>
#include <string.h>

const MOpcodeInfo shared_mopcodes[FIRST_TARGET_MOP] = {
    [MOP_PHI] = {.name = "phi"},
    [MOP_COPY] = {.name = "copy", .traits = MTRAIT_CHEAP},
    [MOP_UNDEF] = {.name = "undef", .traits = MTRAIT_CHEAP | MTRAIT_REMAT},
    [MOP_SPILL] = {.name = "spill", .traits = MTRAIT_STORE},
    [MOP_RELOAD] = {.name = "reload", .traits = MTRAIT_LOAD, .latency = 4},
    [MOP_JUMP] = {.name = "jump", .traits = MTRAIT_BARRIER},
};

bool operand_same(const MOperand *a, const MOperand *b) {
    if (a->kind != b->kind)
        return false;
    switch ((OperandKind)a->kind) {
    case OPERAND_NONE:
        return true;
    case OPERAND_REG:
        return a->reg == b->reg && a->def == b->def;
    case OPERAND_IMMEDIATE:
        return a->value == b->value;
    case OPERAND_BLOCK:
        return a->block == b->block;
    case OPERAND_GLOBAL:
        return a->global == b->global && a->value == b->value;
    case OPERAND_SYMBOL:
        return strcmp(a->symbol, b->symbol) == 0;
    case OPERAND_FRAME:
    case OPERAND_POOL:
        return a->index == b->index && a->value == b->value;
    }
    return false;
}

bool minst_same_result(const MFunction *function, const MInst *a, const MInst *b) {
    if (a->op != b->op || a->operand_count != b->operand_count ||
        vreg_info(function, minst_result(a))->class != vreg_info(function, minst_result(b))->class)
        return false;
    for (size_t i = 1; i < a->operand_count; i++)
        if (!operand_same(&a->operands[i], &b->operands[i]))
            return false;
    return true;
}

uint64_t minst_hash(const MInst *inst) {
    uint64_t hash = inst->op;
    for (size_t i = 1; i < inst->operand_count; i++) {
        const MOperand *operand = &inst->operands[i];
        uint64_t name =
            operand->kind == OPERAND_GLOBAL ? operand->global->value.id : operand->index;
        hash = (hash + (uint64_t)operand->value + (name << 20)) * 0x9e3779b97f4a7c15;
    }
    return hash;
}

MFunction *mfunction_new(Arena *arena, const Target *target, const Function *source) {
    MFunction *function = NEW(arena, MFunction);
    function->arena = arena;
    function->target = target;
    function->source = source;
    function->pool_index.arena = arena;
    for (const RegClassInfo *class = target->classes; class < target->classes + REG_CLASS_COUNT;
         class++)
        for (size_t i = 0; i < class->order_count; i++)
            function->allocatable |= REG_BIT(class->order[i]);
    return function;
}

Reg vreg_new(MFunction *function, RegClass class) {
    VEC_PUSH(function->arena, &function->vregs, (VirtualReg){.class = class});
    return (Reg)(FIRST_VIRTUAL_REG + function->vregs.count - 1);
}

uint32_t frame_object_new(MFunction *function, FrameKind kind, uint64_t size, uint32_t align) {
    VEC_PUSH(function->arena, &function->frame,
             (FrameObject){.kind = kind, .size = size, .align = align});
    return (uint32_t)function->frame.count - 1;
}

uint32_t pool_constant(MFunction *function, uint64_t bits) {
    const uint32_t *known = map_get(&function->pool_index, bits);
    if (known)
        return *known;
    uint32_t index = (uint32_t)function->pool.count;
    VEC_PUSH(function->arena, &function->pool, bits);
    map_set(&function->pool_index, bits, arena_copy(function->arena, &index, sizeof index));
    return index;
}

// The operands follow the instruction in memory.
static MInst *allocate(MFunction *function, const MInst *model, size_t capacity) {
    MInst *inst = arena_alloc_raw(function->arena, sizeof(MInst) + capacity * sizeof(MOperand));
    *inst = *model;
    inst->id = function->inst_id_limit++;
    inst->block = NULL;
    inst->prev = inst->next = NULL;
    inst->operands = (MOperand *)(inst + 1);
    for (size_t i = 0; i < model->operand_count; i++)
        inst->operands[i] = model->operands[i];
    return inst;
}

MInst *minst_new(MFunction *function, unsigned op, const MOperand *operands, size_t count) {
    const Target *target = function->target;
    const MInst model = {.op = (uint16_t)op,
                         .cost = 1,
                         .traits = mopcode_info(target, op)->traits,
                         .operands = (MOperand *)operands,
                         .operand_count = (uint32_t)count};
    bool reads = minst_has(&model, MTRAIT_READS_FLAGS), sets = minst_has(&model, MTRAIT_SETS_FLAGS);
    MInst *inst = allocate(function, &model, count + reads + sets);
    if (reads)
        inst->operands[inst->operand_count++] = mo_use(target->flags);
    if (sets)
        inst->operands[inst->operand_count++] = mo_def(target->flags);
    return inst;
}

MInst *minst_clone(MFunction *function, const MInst *inst) {
    return allocate(function, inst, inst->operand_count);
}

static MInst *on_stack(MInst *inst) {
    inst->memory = (MMemory){.kind = MEMORY_STACK, .dereferenceable = true};
    return inst;
}

MInst *minst_spill(MFunction *function, Reg reg, uint32_t slot) {
    return on_stack(MINST(function, MOP_SPILL, mo_use(reg), mo_frame(slot, 0)));
}

MInst *minst_reload(MFunction *function, Reg reg, uint32_t slot) {
    return on_stack(MINST(function, MOP_RELOAD, mo_def(reg), mo_frame(slot, 0)));
}

void minst_erase(MInst *inst) {
    MBlock *block = inst->block;
    if (!block)
        return;
    *(inst->prev ? &inst->prev->next : &block->first) = inst->next;
    *(inst->next ? &inst->next->prev : &block->last) = inst->prev;
    inst->block = NULL;
    inst->prev = inst->next = NULL;
    block->function->edits++;
    Reg result = minst_result(inst);
    if (result != NO_REG && vreg_info(block->function, result)->def == inst)
        vreg_info(block->function, result)->def = NULL;
}

static void place(MInst *inst, MBlock *block, MInst *prev) {
    inst->block = block;
    inst->prev = prev;
    inst->next = prev ? prev->next : block->first;
    *(inst->prev ? &inst->prev->next : &block->first) = inst;
    *(inst->next ? &inst->next->prev : &block->last) = inst;
    block->function->edits++;
    Reg result = minst_result(inst);
    if (result != NO_REG)
        vreg_info(block->function, result)->def = inst;
}

void minst_insert_before(MInst *inst, MInst *position) {
    assert(inst != position);
    minst_erase(inst);
    place(inst, position->block, position->prev);
}

void minst_append(MInst *inst, MBlock *block) {
    minst_erase(inst);
    place(inst, block, block->last);
}

void minst_prepend(MInst *inst, MBlock *block) {
    minst_erase(inst);
    place(inst, block, NULL);
}

void mphi_add(MFunction *function, MInst *phi, Reg value, MBlock *pred) {
    // Once a phi has grown, it has room for a power of two of entries, and for at least two.
    size_t count = mphi_count(phi);
    bool in_place = phi->operands == (MOperand *)(phi + 1);
    if (in_place || (count >= 2 && !(count & (count - 1)))) {
        size_t room = 2;
        while (room <= count)
            room *= 2;
        MOperand *larger = arena_alloc_raw(function->arena, (1 + 2 * room) * sizeof *larger);
        phi->operands = memcpy(larger, phi->operands, phi->operand_count * sizeof *larger);
    }
    phi->operands[phi->operand_count++] = mo_use(value);
    phi->operands[phi->operand_count++] = mo_block(pred, 0);
}

MOperand *mphi_value_from(const MInst *phi, const MBlock *pred) {
    for (size_t i = 0; i < mphi_count(phi); i++)
        if (mphi_pred(phi, i) == pred)
            return mphi_value(phi, i);
    return NULL;
}

MInst *mblock_first_non_phi(const MBlock *block) {
    MInst *inst = block->first;
    while (inst && inst->op == MOP_PHI)
        inst = inst->next;
    return inst;
}

MInst *mblock_first_terminator(const MBlock *block) {
    MInst *first = NULL;
    for (MInst *inst = block->last; inst && minst_has(inst, MTRAIT_TERMINATOR); inst = inst->prev)
        first = inst;
    return first;
}

bool minst_is_removable(const MInst *inst) {
    if (minst_has(inst, MTRAIT_STORE | MTRAIT_CALL | MTRAIT_ORDERED | MTRAIT_TERMINATOR))
        return false;
    FOR_EACH_OPERAND (operand, inst)
        if (operand_is_physical(operand) && operand->def && !operand->dead)
            return false;
    return true;
}
