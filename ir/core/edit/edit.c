#include "ir/core/edit/edit.h"

#include <assert.h>
#include <string.h>

static void use_attach(Use *use, Value *value) {
    use->value = value;
    use->next = NULL;
    use->link = NULL;
    if (!value_is_local(value))
        return;
    use->next = value->uses;
    use->link = &value->uses;
    if (use->next)
        use->next->link = &use->next;
    value->uses = use;
}

static void use_detach(Use *use) {
    if (!use->link)
        return;
    *use->link = use->next;
    if (use->next)
        use->next->link = use->link;
    use->link = NULL;
}

// Moves a use in memory, keeping its place in its list.
static void use_relocate(Use *to, const Use *from) {
    *to = *from;
    if (!to->link)
        return;
    *to->link = to;
    if (to->next)
        to->next->link = &to->next;
}

static void pred_add(Block *block, Block *pred) {
    for (size_t i = block->preds.count; i-- > 0;)
        if (block->preds.items[i] == pred)
            return;
    VEC_PUSH(block->function->module->arena, &block->preds, pred);
}

static void pred_remove(Block *block, const Block *pred) {
    for (size_t i = block->preds.count; i-- > 0;)
        if (block->preds.items[i] == pred) {
            VEC_REMOVE(&block->preds, i);
            return;
        }
}

// Called when one edge of the terminator to `target` is gone; there may be others.
static void edge_removed(const Inst *terminator, Block *target) {
    for (size_t i = 0; i < terminator->block_count; i++)
        if (terminator->blocks[i] == target)
            return;
    pred_remove(target, terminator->block);
}

void inst_reserve(Function *function, Inst *inst, size_t capacity) {
    if (capacity <= inst->capacity)
        return;
    Arena *arena = function->module->arena;
    Use *operands = arena_alloc_raw(arena, capacity * sizeof *operands);
    for (size_t i = 0; i < inst->operand_count; i++)
        use_relocate(&operands[i], &inst->operands[i]);
    inst->operands = operands;
    inst->capacity = capacity;
    if (inst->op != OP_PHI && !opcode_has(inst->op, TRAIT_TERMINATOR))
        return;
    Block **blocks = NEW_ARRAY(arena, Block *, capacity);
    for (size_t i = 0; i < inst->block_count; i++)
        blocks[i] = inst->blocks[i];
    inst->blocks = blocks;
}

static void make_room(Function *function, Inst *inst, size_t used) {
    if (used == inst->capacity)
        inst_reserve(function, inst, used ? 2 * used : 2);
}

Inst *inst_new(Function *function, Opcode op, const Type *type) {
    Inst *inst = arena_alloc_raw(function->module->arena, sizeof *inst);
    *inst = (Inst){.value = {.kind = VALUE_INST, .id = function->value_id_limit++, .type = type},
                   .op = op};
    return inst;
}

Inst *inst_new_like(Function *function, const Inst *model) {
    Inst *inst = arena_copy(function->module->arena, model, sizeof *model);
    inst->value.id = function->value_id_limit++;
    inst->value.uses = NULL;
    inst->block = NULL;
    inst->prev = inst->next = NULL;
    inst->operands = NULL;
    inst->blocks = NULL;
    inst->operand_count = inst->block_count = inst->capacity = 0;
    if (model->weights)
        inst->weights = arena_copy(function->module->arena, model->weights,
                                   model->block_count * sizeof *model->weights);
    bool more_blocks = model->block_count > model->operand_count;
    inst_reserve(function, inst, more_blocks ? model->block_count : model->operand_count);
    return inst;
}

Inst *inst_clone(Function *function, const Inst *inst) {
    Inst *copy = inst_new_like(function, inst);
    for (size_t i = 0; i < inst->operand_count; i++)
        inst_add_operand(function, copy, inst_operand(inst, i));
    for (size_t i = 0; i < inst->block_count; i++)
        copy->blocks[copy->block_count++] = inst->blocks[i];
    return copy;
}

void inst_add_operand(Function *function, Inst *inst, Value *value) {
    make_room(function, inst, inst->operand_count);
    Use *use = &inst->operands[inst->operand_count++];
    use->user = inst;
    use_attach(use, value);
}

void inst_add_successor(Function *function, Inst *terminator, Block *target) {
    make_room(function, terminator, terminator->block_count);
    size_t index = terminator->block_count++;
    terminator->blocks[index] = target;
    if (terminator->weights) {
        uint32_t *weights = NEW_ARRAY(function->module->arena, uint32_t, index + 1);
        terminator->weights = memcpy(weights, terminator->weights, index * sizeof *weights);
        weights[index] = 1;
    }
    if (terminator->block && terminator->op != OP_PHI)
        pred_add(target, terminator->block);
}

void inst_set_operand(Inst *inst, size_t index, Value *value) {
    use_detach(&inst->operands[index]);
    use_attach(&inst->operands[index], value);
}

void inst_remove_operand(Inst *inst, size_t index) {
    use_detach(&inst->operands[index]);
    for (size_t i = index; i + 1 < inst->operand_count; i++)
        use_relocate(&inst->operands[i], &inst->operands[i + 1]);
    inst->operand_count--;
}

void inst_set_attributes(Module *module, Inst *inst, const Attributes *set) {
    inst->attributes = set->flags ? arena_copy(module->arena, set, sizeof *set) : NULL;
}

void block_redirect(Block *block, Block *old_target, Block *new_target) {
    Inst *terminator = block->last;
    bool found = false;
    for (size_t i = 0; i < terminator->block_count; i++)
        if (terminator->blocks[i] == old_target) {
            terminator->blocks[i] = new_target;
            found = true;
        }
    if (!found)
        return;
    pred_remove(old_target, block);
    pred_add(new_target, block);
}

void value_replace_uses(Value *value, Value *replacement) {
    while (value != replacement && value->uses) {
        Use *use = value->uses;
        use_detach(use);
        use_attach(use, replacement);
    }
}

static void inst_unlink(Inst *inst) {
    Block *block = inst->block;
    if (!block)
        return;
    if (inst->op != OP_PHI)
        for (size_t i = 0; i < inst->block_count; i++)
            pred_remove(inst->blocks[i], block);
    *(inst->prev ? &inst->prev->next : &block->first) = inst->next;
    *(inst->next ? &inst->next->prev : &block->last) = inst->prev;
    inst->block = NULL;
}

static void inst_link(Inst *inst, Block *block, Inst *before) {
    inst->block = block;
    inst->next = before;
    inst->prev = before ? before->prev : block->last;
    *(inst->prev ? &inst->prev->next : &block->first) = inst;
    *(before ? &before->prev : &block->last) = inst;
    if (inst->op != OP_PHI)
        for (size_t i = 0; i < inst->block_count; i++)
            pred_add(inst->blocks[i], block);
}

void inst_insert_before(Inst *inst, Inst *position) {
    if (inst == position)
        return;
    inst_unlink(inst);
    inst_link(inst, position->block, position);
}

void inst_append(Inst *inst, Block *block) {
    inst_unlink(inst);
    inst_link(inst, block, NULL);
}

void inst_prepend(Inst *inst, Block *block) {
    inst_unlink(inst);
    inst_link(inst, block, block->first);
}

void inst_erase(Inst *inst) {
    inst_unlink(inst);
    for (size_t i = 0; i < inst->operand_count; i++)
        use_detach(&inst->operands[i]);
    inst->operand_count = 0;
    inst->block_count = 0;
}

void phi_add(Inst *phi, Value *value, Block *pred) {
    inst_add_operand(pred->function, phi, value);
    phi->blocks[phi->block_count++] = pred;
}

// Removes an operand of a phi or a switch, with its block.
static void remove_entry(Inst *inst, size_t index) {
    inst_remove_operand(inst, index);
    for (size_t i = index; i < inst->operand_count; i++) {
        inst->blocks[i] = inst->blocks[i + 1];
        if (inst->weights)
            inst->weights[i] = inst->weights[i + 1];
    }
    inst->block_count--;
}

void phi_remove(Inst *phi, const Block *pred) {
    for (size_t i = phi->block_count; i-- > 0;)
        if (phi->blocks[i] == pred) {
            remove_entry(phi, i);
            return;
        }
}

void switch_remove_case(Inst *terminator, size_t index) {
    assert(index >= 1);
    Block *target = terminator->blocks[index];
    remove_entry(terminator, index);
    if (terminator->block)
        edge_removed(terminator, target);
}
