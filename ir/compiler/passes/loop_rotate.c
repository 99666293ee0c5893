// Rotation turns `while (test) body` into `if (test) do body while (test)`, so that the body is
// guaranteed to execute once the loop is entered. The header is copied into the preheader, as the
// guard, and the first block of the body becomes the new header.
//
// In LCSSA a rotation touches only the loop's own blocks and the phis of one exit, and it adds no
// block, so one analysis serves all the loops of a function.
#include "ir/compiler/passes/fold.h"
#include "ir/compiler/passes/pass.h"

enum { MAX_COPIED = 16 };

typedef struct Rotation {
    PassContext *context;
    Block *guard, *header, *body, *exit;
    Value **in_guard; // by id: what stands for each of the header's values on the first trip
    VEC(Use *) uses;
} Rotation;

// Sets `body` and `exit`.
static bool tests_at_top(Rotation *rotation, const Cfg *cfg, const Loop *loop) {
    const Inst *branch = rotation->header->last;
    if (branch->op != OP_BRANCH)
        return false;
    bool stays_if_true = loop_has_block(cfg, loop, branch->blocks[0]);
    rotation->body = branch->blocks[!stays_if_true];
    rotation->exit = branch->blocks[stays_if_true];
    return !loop_has_block(cfg, loop, rotation->exit) && rotation->body->preds.count == 1;
}

static bool tests_at_bottom(const Cfg *cfg, const Loop *loop) {
    for (uint32_t i = 0; i < loop->latches.count; i++) {
        const Inst *terminator = cfg_block(cfg, &loop->latches, i)->last;
        for (size_t s = 0; s < terminator->block_count; s++)
            if (!loop_has_block(cfg, loop, terminator->blocks[s]))
                return true;
    }
    return false;
}

// A copy of a scope declaration would need scopes of its own.
static bool may_be_duplicated(const Inst *inst) {
    return inst->op != OP_SCOPE_DECL &&
           !call_has_attribute(inst, ATTR_CONVERGENT | ATTR_NODUPLICATE);
}

static bool can_be_copied(const Block *header) {
    size_t count = 0;
    FOR_EACH_INST (inst, header)
        if (inst->op != OP_PHI && (++count > MAX_COPIED || !may_be_duplicated(inst)))
            return false;
    return true;
}

static Value *first_trip_value(const Rotation *rotation, Value *value) {
    bool in_header = as_inst(value) && as_inst(value)->block == rotation->header;
    return in_header ? rotation->in_guard[value->id] : value;
}

static void copy_header(Rotation *rotation) {
    inst_erase(rotation->guard->last);
    FOR_EACH_INST (inst, rotation->header) {
        if (inst->op == OP_PHI) {
            rotation->in_guard[inst->value.id] = phi_value_from(inst, rotation->guard);
            continue;
        }
        if (fault_on(rotation->context, FAULT_ROTATE_DROPS_EFFECTS) &&
            inst->value.type == type_void() && inst->next)
            continue;
        Inst *copy = inst_clone(rotation->guard->function, inst);
        for (size_t i = 0; i < copy->operand_count; i++)
            inst_set_operand(copy, i, first_trip_value(rotation, inst_operand(copy, i)));
        inst_append(copy, rotation->guard);
        Value *folded = fold_inst(copy);
        if (folded)
            inst_erase(copy);
        rotation->in_guard[inst->value.id] = folded ? folded : &copy->value;
    }
    block_forget_pred(rotation->header, rotation->guard);
}

static void add_guard_entries(const Rotation *rotation, const Block *successor) {
    bool stale = fault_on(rotation->context, FAULT_ROTATE_STALE_EXIT_VALUE);
    FOR_EACH_PHI (phi, successor) {
        Value *value = phi_value_from(phi, rotation->header);
        phi_add(phi, stale ? value : first_trip_value(rotation, value), rotation->guard);
    }
}

// The rest of the loop now gets the value from the guard or from the old header.
static void merge_in_body(Rotation *rotation, Value *value) {
    rotation->uses.count = 0;
    FOR_EACH_USE (use, value)
        if (use_block(use) != rotation->header && use_block(use) != rotation->guard)
            VEC_PUSH(rotation->context->scratch, &rotation->uses, use);
    if (!rotation->uses.count)
        return;
    Inst *phi = build_phi(rotation->body, value->type);
    phi->value.name = value->name;
    phi_add(phi, rotation->in_guard[value->id], rotation->guard);
    phi_add(phi, value, rotation->header);
    for (size_t i = 0; i < rotation->uses.count; i++) {
        const Use *use = rotation->uses.items[i];
        inst_set_operand(use->user, use_index(use), &phi->value);
    }
}

static void rotate(Rotation *rotation, Block *last_latch) {
    copy_header(rotation);
    add_guard_entries(rotation, rotation->body);
    add_guard_entries(rotation, rotation->exit);
    FOR_EACH_INST (inst, rotation->header)
        merge_in_body(rotation, &inst->value);
    while (is_one_input_phi(rotation->header->first))
        inst_replace(rotation->header->first, inst_operand(rotation->header->first, 0));
    block_move_after(rotation->header, last_latch);
}

static bool should_rotate(Rotation *rotation, const Cfg *cfg, const Loop *loop) {
    PassContext *context = rotation->context;
    const Inst *branch = rotation->header->last;
    if (tests_at_bottom(cfg, loop))
        return refuses(context, RULE_ROTATE_BOTTOM_TEST, branch);
    if (!tests_at_top(rotation, cfg, loop))
        return refuses(context, RULE_ROTATE_NO_TOP_TEST, branch);
    if (!can_be_copied(rotation->header))
        return refuses(context, RULE_ROTATE_CANNOT_COPY, branch);
    return transforms(context, RULE_ROTATE_LOOP, branch);
}

void run_loop_rotate(PassContext *context, Function *function) {
    const Cfg *cfg = cfg_with_loops(context->scratch, function);
    // No header gets new instructions before its own rotation, so their ids stay in range.
    Rotation rotation = {
        .context = context,
        .in_guard = NEW_ARRAY(context->scratch, Value *, function->value_id_limit),
    };
    for (uint32_t i = cfg->forest->loop_count; i-- > 0;) {
        const Loop *loop = cfg->forest->loops[i];
        rotation.header = cfg->blocks[loop->header];
        rotation.guard = loop_preheader(cfg, loop);
        if (should_rotate(&rotation, cfg, loop))
            rotate(&rotation, cfg_block(cfg, &loop->latches, loop->latches.count - 1));
    }
}
