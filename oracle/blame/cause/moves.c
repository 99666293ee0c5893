// The two functions are aligned like the lines of a diff, where only instructions in the same loop
// can match. One that is left over has moved to where the most similar one is left over.
#include "oracle/blame/cause/moves.h"

#include "ir/analysis/address.h"
#include "ir/core/call.h"

#include <string.h>

enum { LARGEST_TABLE = 1 << 22 };

typedef struct InstListing {
    const Cfg *cfg;
    InstVec insts;
    bool *matched;
} InstListing;

static InstListing listing_of(Arena *arena, const Cfg *cfg, const Function *function) {
    InstListing listing = {.cfg = cfg};
    FOR_EACH_BLOCK (block, function)
        FOR_EACH_INST (inst, block)
            if (inst->op != OP_PHI && !opcode_has(inst->op, TRAIT_TERMINATOR))
                VEC_PUSH(arena, &listing.insts, inst);
    listing.matched = NEW_ARRAY(arena, bool, listing.insts.count);
    return listing;
}

static bool same_name(const char *a, const char *b) {
    return a && b && strcmp(a, b) == 0;
}

static bool look_alike(const Value *a, const Value *b) {
    if (a->kind != b->kind)
        return false;
    if (as_inst(a))
        return as_inst(a)->op == as_inst(b)->op && (!a->name || same_name(a->name, b->name));
    if (as_constant(a))
        return as_constant(a)->bits == as_constant(b)->bits;
    return as_param(a) ? a->id == b->id : same_name(a->name, b->name);
}

// 0 if one cannot be the other.
static unsigned likeness(const Inst *a, const Inst *b) {
    if (a->op != b->op || a->operand_count != b->operand_count ||
        a->value.type->size != b->value.type->size || (a->flags ^ b->flags) & FLAG_VOLATILE ||
        (inst_is_call(a) && !look_alike(call_target(a), call_target(b))))
        return 0;
    unsigned score =
        4 + same_name(a->value.name, b->value.name) + same_name(a->block->name, b->block->name);
    for (size_t i = 0; i < a->operand_count; i++)
        score += look_alike(inst_operand(a, i), inst_operand(b, i));
    return score;
}

static const Loop *loop_at(const InstListing *listing, size_t place) {
    return block_loop(listing->cfg, listing->insts.items[place]->block);
}

static bool same_loop(const Loop *a, const Loop *b) {
    return a && b ? a->index == b->index : a == b;
}

static void align(Arena *arena, InstListing *before, InstListing *after) {
    size_t rows = before->insts.count, columns = after->insts.count, width = columns + 1;
    unsigned *best = NEW_ARRAY(arena, unsigned, (rows + 1) * width);
    for (size_t i = rows; i-- > 0;)
        for (size_t k = columns; k-- > 0;) {
            unsigned *here = &best[i * width + k];
            unsigned score = same_loop(loop_at(before, i), loop_at(after, k))
                                 ? likeness(before->insts.items[i], after->insts.items[k])
                                 : 0;
            *here = here[1] > here[width] ? here[1] : here[width];
            if (score + here[width + 1] > *here)
                *here = score + here[width + 1];
        }
    for (size_t i = 0, k = 0; i < rows && k < columns;) {
        const unsigned *here = &best[i * width + k];
        if (*here == here[1])
            k++;
        else if (*here == here[width])
            i++;
        else
            before->matched[i++] = after->matched[k++] = true;
    }
}

// Of the instructions that are left over; NULL if none can be `inst`.
static const Inst *most_alike(const InstListing *listing, const Inst *inst) {
    const Inst *best = NULL;
    unsigned most = 0;
    for (size_t k = 0; k < listing->insts.count; k++) {
        unsigned score = listing->matched[k] ? 0 : likeness(inst, listing->insts.items[k]);
        if (score > most) {
            most = score;
            best = listing->insts.items[k];
        }
    }
    return best;
}

// NULL if it is gone. A deleted instruction must not pass for another that has moved, but all the
// stores to a promoted cell become one.
static const Inst *find_copy(const InstListing *before, const InstListing *after,
                             const Inst *inst) {
    const Inst *copy = most_alike(after, inst);
    if (!copy || inst->op == OP_STORE)
        return copy;
    return likeness(most_alike(before, copy), copy) > likeness(inst, copy) ? NULL : copy;
}

static bool is_plain_access(const Inst *inst) {
    return (inst->op == OP_LOAD || inst->op == OP_STORE) && !(inst->flags & FLAG_VOLATILE);
}

bool is_same_cell(const Inst *a, const Inst *b) {
    if (!is_plain_access(a) || !is_plain_access(b))
        return false;
    Address one = address_split(access_address(a)), other = address_split(access_address(b));
    return one.base == other.base && one.offset == other.offset && access_size(a) == access_size(b);
}

static bool loop_stores_to(const Cfg *cfg, const Loop *loop, const Inst *access) {
    for (size_t i = 0; i < loop->nodes.count; i++)
        FOR_EACH_INST (inst, cfg_block(cfg, &loop->nodes, i))
            if (inst->op == OP_STORE && is_same_cell(inst, access))
                return true;
    return false;
}

static size_t count_phis(const Cfg *cfg, const Loop *loop) {
    size_t count = 0;
    for (size_t i = 0; i < loop->nodes.count; i++)
        FOR_EACH_PHI (phi, cfg_block(cfg, &loop->nodes, i))
            count++;
    return count;
}

// False if it has stayed in its loop, or was only deleted.
static bool describe_move(const InstListing *before, const InstListing *after, const Inst *inst,
                          LoopMove *move) {
    const Cfg *cfg = before->cfg;
    const Inst *copy = find_copy(before, after, inst);
    const Loop *loop = block_loop(cfg, inst->block);
    const Loop *now = copy ? block_loop(after->cfg, copy->block) : NULL;
    *move = (LoopMove){MOTION_SINK, .inst = inst};
    if (copy && (!loop || loop_encloses(loop, now)))
        return !same_loop(loop, now);
    if (!loop)
        return false;
    while (copy && loop->parent && !loop_encloses(loop->parent, now))
        loop = loop->parent;
    move->loop = loop;
    const Loop *same = after->cfg->forest->loops[loop->index];
    bool is_above =
        copy && block_dominates(after->cfg, copy->block, after->cfg->blocks[same->header]);
    // A load that is only hoisted past a store to its cell brings no phi for the cell's value.
    bool is_carried = !copy || (is_above && count_phis(after->cfg, same) > count_phis(cfg, loop));
    if (inst->op == OP_STORE ? !is_above : is_carried && loop_stores_to(cfg, loop, inst))
        move->motion = MOTION_PROMOTE;
    else if (is_above)
        move->motion = MOTION_HOIST;
    return copy || move->motion == MOTION_PROMOTE;
}

LoopMoveVec find_moves(Arena *arena, const Cfg *cfg, const Function *before,
                       const Function *after) {
    LoopMoveVec moves = {0};
    InstListing old = listing_of(arena, cfg, before);
    InstListing new = listing_of(arena, cfg_with_loops(arena, after), after);
    if (cfg->forest->loop_count != new.cfg->forest->loop_count ||
        old.insts.count * new.insts.count > LARGEST_TABLE)
        return moves;
    align(arena, &old, &new);
    for (size_t i = 0; i < old.insts.count; i++) {
        const Inst *inst = old.insts.items[i];
        bool matters = opcode_has(inst->op, TRAIT_READS | TRAIT_WRITES | TRAIT_DIVIDES) ||
                       inst->op == OP_ASSUME || inst->attributes || inst->site;
        LoopMove move;
        if (matters && !old.matched[i] && describe_move(&old, &new, inst, &move))
            VEC_PUSH(arena, &moves, move);
    }
    return moves;
}
