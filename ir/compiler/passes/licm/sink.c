// Sinking moves an instruction to the exits that need it. In LCSSA its users outside the loop are
// phis in those exits, and a copy takes the place of each. The walk meets uses before their
// definitions, so a whole chain leaves at once.
//
// lnicm looks through the one-input phis that carry a value out of inner loops, and sinks straight
// to the exits of the nest, or not at all.
#include "ir/compiler/passes/licm/licm.h"
#include "support/map.h"

// Where the value of one instruction goes.
typedef struct Users {
    InstVec carriers;  // the instruction, then the exit phis of inner loops that pass it on
    InstVec exit_phis; // outside the loop
    bool folded;       // an access in the loop folds it
    bool in_loop;      // something else needs it where it is
} Users;

// An address that is a register plus a constant, or plus another register, costs an access nothing.
static bool is_free_in(const Inst *gep, const Use *use) {
    const Inst *user = use->user;
    if (gep->op != OP_GEP || user->block != gep->block ||
        !(user->op == OP_LOAD || (user->op == OP_STORE && use_index(use) == 1)))
        return false;
    GepStep steps[GEP_MAX_INDICES];
    size_t count = gep_steps(gep, steps);
    for (size_t i = 0; i < count; i++)
        if (steps[i].index)
            return count == 1 && steps[i].scale == 1;
    return true;
}

static bool is_inner_exit_phi(const Licm *licm, const Inst *user, const Inst *carrier) {
    return is_one_input_phi(user) &&
           !loop_has_block(licm->cfg, block_loop(licm->cfg, carrier->block), user->block);
}

static void note_use(const Licm *licm, Users *users, const Inst *carrier, const Use *use) {
    Arena *scratch = licm->context->scratch;
    Inst *user = use->user;
    if (!is_in_loop(licm, user)) {
        if (user->op != OP_PHI || !phi_only_value(user))
            users->in_loop = true;
        else if (use_index(use) == 0)
            VEC_PUSH(scratch, &users->exit_phis, user);
    } else if (licm->nest && is_inner_exit_phi(licm, user, carrier)) {
        VEC_PUSH(scratch, &users->carriers, user);
    } else if (is_free_in(carrier, use)) {
        users->folded = true;
    } else if (!(licm->nest && is_one_input_phi(user) &&
                 fault_on(licm->context, FAULT_NEST_SKIPS_INNER_PHI))) {
        users->in_loop = true;
    }
}

static void find_users(const Licm *licm, Inst *inst, Users *users) {
    users->carriers.count = users->exit_phis.count = 0;
    users->folded = users->in_loop = false;
    VEC_PUSH(licm->context->scratch, &users->carriers, inst);
    for (size_t i = 0; i < users->carriers.count; i++) {
        const Inst *carrier = users->carriers.items[i];
        FOR_EACH_USE (use, &carrier->value) {
            note_use(licm, users, carrier, use);
            if (i > 0 && fault_on(licm->context, FAULT_NEST_FOLLOWS_ONE_USER))
                break;
        }
    }
}

static bool may_sink(const Licm *licm, const Inst *inst, const Users *users) {
    PassContext *context = licm->context;
    if (users->in_loop)
        return refuses(context, RULE_USED_IN_LOOP, inst);
    if (!may_change_place(licm, inst))
        return false;
    if (inst_has_side_effects(inst) &&
        !(inst->op == OP_CALL && fault_on(context, FAULT_SINK_WRITING_CALL)))
        return refuses(context, RULE_HAS_SIDE_EFFECTS, inst);
    return fault_on(context, FAULT_SINK_LOAD_PAST_STORE) ||
           nothing_writes_what_it_reads(licm, inst);
}

static Rule sinking_rule(const Inst *inst, const Users *users) {
    if (users->folded)
        return RULE_COPY_TO_EXITS;
    if (users->carriers.count > 1)
        return RULE_SINK_FROM_NEST;
    return inst_memory_access(inst) == ACCESS_NONE ? RULE_SINK_TO_EXITS : RULE_SINK_READ;
}

// Each copy goes first in its exit: before the users that were sunk earlier, and before the stores
// of promoted cells. `firsts` has each exit's latest copy, which saves a walk over its phis.
static void copy_to_exits(Licm *licm, const Inst *inst, const Users *users, Map *firsts) {
    uint32_t first_copy = licm->function->value_id_limit;
    for (size_t i = 0; i < users->exit_phis.count; i++) {
        Inst *phi = users->exit_phis.items[i];
        Inst *first = map_get_pointer(firsts, phi->block);
        first = first ? first : block_insertion_point(phi->block);
        if (first->value.id < first_copy) {
            inst_insert_before(inst_clone(licm->function, inst), first);
            first = first->prev;
            map_set_pointer(firsts, phi->block, first);
        }
        inst_replace(phi, &first->value);
    }
    for (size_t i = 0; i < inst->operand_count; i++)
        ssa_close_value(licm->ssa, inst_operand(inst, i));
}

static void sink(Licm *licm, Inst *inst, Users *users, Map *firsts) {
    // A dead user would keep its operands in the loop.
    if (!inst->value.uses && !inst_has_side_effects(inst)) {
        if (transforms(licm->context, RULE_DELETE_DEAD, inst))
            inst_erase(inst);
        return;
    }
    if (opcode_has(inst->op, TRAIT_PINNED))
        return;
    find_users(licm, inst, users);
    if (!users->exit_phis.count || !may_sink(licm, inst, users) ||
        !transforms(licm->context, sinking_rule(inst, users), inst))
        return;
    copy_to_exits(licm, inst, users, firsts);
    for (size_t i = users->carriers.count; i-- > (users->folded ? 1 : 0);)
        inst_replace(users->carriers.items[i], NULL);
}

void sink_to_exits(Licm *licm) {
    const NodeList *nodes = &licm->loop->nodes;
    Users users = {0};
    Map firsts = {.arena = licm->context->scratch};
    for (uint32_t i = nodes->count; i-- > 0;) {
        Block *block = cfg_block(licm->cfg, nodes, i);
        if (!moves_code_of(licm, block))
            continue;
        for (Inst *inst = block->last, *previous; inst; inst = previous) {
            previous = inst->prev;
            sink(licm, inst, &users, &firsts);
        }
    }
}
