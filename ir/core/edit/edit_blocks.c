// The part of edit.h that works on whole blocks, functions and modules.
#include "ir/core/edit/build.h"

void block_forget_pred(Block *block, const Block *pred) {
    FOR_EACH_PHI (phi, block)
        phi_remove(phi, pred);
}

void block_rename_pred(Block *block, const Block *old_pred, Block *new_pred) {
    FOR_EACH_PHI (phi, block)
        for (size_t i = 0; i < phi->block_count; i++)
            if (phi->blocks[i] == old_pred)
                phi->blocks[i] = new_pred;
}

static void block_unlink(Block *block) {
    Function *function = block->function;
    *(block->prev ? &block->prev->next : &function->first) = block->next;
    *(block->next ? &block->next->prev : &function->last) = block->prev;
}

void block_move_after(Block *block, Block *position) {
    if (block == position)
        return;
    block_unlink(block);
    block->prev = position;
    block->next = position->next;
    *(block->next ? &block->next->prev : &block->function->last) = block;
    position->next = block;
}

void block_erase(Block *block) {
    Inst *terminator = block_terminator(block);
    for (size_t i = 0; terminator && i < terminator->block_count; i++)
        block_forget_pred(terminator->blocks[i], block);
    while (block->last) {
        Inst *inst = block->last;
        inst_erase(inst);
        if (inst->value.uses)
            value_replace_uses(&inst->value, poison_new(block->function->module, inst->value.type));
    }
    block_unlink(block);
}

bool function_erase_unreachable(Function *function) {
    if (!function->first)
        return false;
    Arena *arena = function->module->arena;
    ArenaMark mark = arena_mark(arena);
    bool *reached = NEW_ARRAY(arena, bool, function->block_id_limit);
    BlockVec pending = {0};
    VEC_PUSH(arena, &pending, function->first);
    reached[function->first->id] = true;
    while (pending.count) {
        Inst *terminator = block_terminator(VEC_POP(&pending));
        for (size_t i = 0; terminator && i < terminator->block_count; i++) {
            Block *successor = terminator->blocks[i];
            if (!reached[successor->id])
                VEC_PUSH(arena, &pending, successor);
            reached[successor->id] = true;
        }
    }
    bool erased = false;
    // An erased block keeps its `next`.
    FOR_EACH_BLOCK (block, function)
        if (!reached[block->id]) {
            block_erase(block);
            erased = true;
        }
    if (!erased)
        arena_rewind(arena, mark);
    return erased;
}

void block_bypass(Block *block) {
    Block *target = block->last->blocks[0];
    while (block->preds.count) {
        Block *pred = VEC_LAST(&block->preds);
        FOR_EACH_PHI (phi, target)
            if (!phi_value_from(phi, pred))
                phi_add(phi, phi_value_from(phi, block), pred);
        block_redirect(pred, block, target);
    }
    block_erase(block);
}

Block *block_split_before(Inst *inst, const char *name) {
    Block *head = inst->block;
    Block *tail = block_new(head->function, name);
    block_move_after(tail, head);
    while (tail->first != inst)
        inst_prepend(head->last, tail);
    Inst *terminator = block_terminator(tail);
    for (size_t i = 0; terminator && i < terminator->block_count; i++)
        block_rename_pred(terminator->blocks[i], head, tail);
    Builder at = builder_at_end(head);
    build_jump(&at, tail);
    return tail;
}

void function_erase_body(Function *function) {
    function->first = function->last = NULL;
    function->personality = NULL;
    function->linkage = LINKAGE_EXTERNAL;
    for (size_t i = 0; i < function->param_count; i++)
        function->params[i].value.uses = NULL;
    function_renumber(function);
}

void function_renumber(Function *function) {
    function->value_id_limit = (uint32_t)function->param_count;
    function->block_id_limit = 0;
    FOR_EACH_BLOCK (block, function) {
        block->id = function->block_id_limit++;
        FOR_EACH_INST (inst, block)
            inst->value.id = function->value_id_limit++;
    }
}

void module_remove_function(Module *module, Function *function) {
    VEC_REMOVE(&module->functions, function->id);
    for (uint32_t id = function->id; id < module->functions.count; id++)
        module->functions.items[id]->id = id;
}

void module_remove_global(Module *module, Global *global) {
    VEC_REMOVE(&module->globals, global->value.id);
    for (uint32_t id = global->value.id; id < module->globals.count; id++)
        module->globals.items[id]->value.id = id;
}
