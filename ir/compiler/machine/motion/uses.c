// One linked list for each register, the newest use first.
#include "ir/compiler/machine/motion/uses.h"

void uses_attach(Uses *uses, MUse *use, Reg reg) {
    while (uses->lists.count <= vreg_index(reg))
        VEC_PUSH(uses->arena, &uses->lists, (MUseList){0});
    MUseList *list = &uses->lists.items[vreg_index(reg)];
    use->operand->reg = reg;
    use->next = list->first;
    list->first = use;
    list->count++;
}

MUse *uses_detach(Uses *uses, Reg reg) {
    MUse *first = uses_of(uses, reg).first;
    if (first)
        uses->lists.items[vreg_index(reg)] = (MUseList){0};
    return first;
}

void uses_add(Uses *uses, MInst *user) {
    FOR_EACH_OPERAND (operand, user)
        if (operand_is_virtual(operand) && !operand->def) {
            MUse *use = arena_alloc_raw(uses->arena, sizeof *use);
            *use = (MUse){.user = user, .operand = operand};
            uses_attach(uses, use, operand->reg);
        }
}

void uses_remove(Uses *uses, const MInst *user) {
    FOR_EACH_OPERAND (operand, user) {
        if (!operand_is_virtual(operand) || operand->def)
            continue;
        MUseList *list = &uses->lists.items[vreg_index(operand->reg)];
        MUse **link = &list->first;
        while ((*link)->operand != operand)
            link = &(*link)->next;
        *link = (*link)->next;
        list->count--;
    }
}

Uses uses_new(Arena *arena, const MFunction *function) {
    size_t count = function->vregs.count;
    Uses uses = {.arena = arena, .lists = {NEW_ARRAY(arena, MUseList, count), count, count}};
    FOR_EACH_MBLOCK (block, function)
        FOR_EACH_MINST (inst, block)
            uses_add(&uses, inst);
    return uses;
}

bool is_used_in(const Uses *uses, const MCfg *cfg, const Loop *loop, Reg reg) {
    enum { MAX_SEARCH = 64 };
    if (uses_of(uses, reg).count >= MAX_SEARCH)
        return true;
    for (const MUse *use = uses_of(uses, reg).first; use; use = use->next)
        if (loop_has_node(cfg->forest, loop, muse_block(use)->id))
            return true;
    return false;
}
