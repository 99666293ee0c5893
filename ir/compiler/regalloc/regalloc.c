// Runs the parts of the allocator, which allocator.h lists, between the two halves of the checker.
#include "ir/compiler/regalloc/regalloc.h"

#include "ir/compiler/machine/edit.h"
#include "ir/compiler/machine/print.h"
#include "ir/compiler/machine/simplify.h"
#include "ir/compiler/regalloc/allocator.h"
#include "ir/compiler/regalloc/checker.h"

// Erases the definitions that recomputation has made needless, and the inserted instructions, which
// have ids from `first_inserted` on, whose results nothing reads.
static void erase_unread(Allocator *a, uint32_t first_inserted) {
    MFunction *function = a->function;
    uint32_t edits = function->edits;
    FOR_EACH_MBLOCK (block, function)
        FOR_EACH_MINST_SAFE (inst, block)
            if (inst->id >= first_inserted && minst_is_removable(inst))
                minst_erase(inst);
    if (function->edits != edits)
        mir_update_live_ins(a->arena, function);

    edits = function->edits;
    a->context->pass = PASS_REMAT;
    for (size_t index = 0; index < function->vregs.count; index++) {
        MInst *def = function->vregs.items[index].def;
        if (a->values[index].recomputed && minst_is_removable(def) &&
            pass_transforms(a->context, RULE_REMAT_DELETE, minst_subject(def)))
            minst_erase(def);
    }
    a->context->pass = PASS_REGALLOC;
    if (function->edits != edits)
        mir_update_live_ins(a->arena, function);
}

static bool allocate(Allocator *a, Error *error) {
    PassContext *context = a->context;
    MFunction *function = a->function;
    build_intervals(a);
    RegallocChecker *checker = checker_new(a->arena, function);
    uint32_t first_inserted = function->inst_id_limit;

    context->pass = PASS_COALESCE;
    coalesce(a);
    context->pass = PASS_REGALLOC;
    collect_touches(a);
    if (!assign_registers(a, error) || !resolve(a, error))
        return false;
    function->form = MIR_ALLOCATED;
    mir_update_live_ins(a->arena, function);
    if (a->any_split)
        erase_unread(a, first_inserted);

    mir_dump(context, function);
    if (pass_enabled(context, PASS_REMAT)) {
        context->pass = PASS_REMAT;
        mir_dump(context, function);
        context->pass = PASS_REGALLOC;
    }
    return checker_check(checker, error);
}

bool allocate_registers(PassContext *context, MFunction *function, Error *error) {
    ArenaMark mark = arena_mark(context->scratch);
    context->pass = PASS_REGALLOC;
    // From here on, each copy has a physical register at one end, and a phi has several inputs.
    mir_forward_copies(context->scratch, function, false);
    Allocator allocator = {.context = context,
                           .arena = context->scratch,
                           .function = function,
                           .target = function->target,
                           .cfg = mir_cfg(function)};
    bool ok = allocate(&allocator, error);
    arena_rewind(context->scratch, mark);
    return ok;
}
