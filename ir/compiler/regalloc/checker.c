// The checker asks of every operand: does this register hold the value that the instruction read
// before allocation? It answers by following the value backwards to its definition:
//
//     r1 = add ...     3. This is the definition of %5, so the claim is proved.
//     spill r1, slot0  2. The claim becomes "r1 holds %5".
//     r2 = reload slot0
//     use r2           1. This read %5, so it claims "r2 holds %5"; above the reload, "slot0 does".
//
// A token names one definition in SSA form, of a virtual or a physical register; a copy has the
// token of its input. A place is a register or a stack slot. A claim says that a place holds a
// token.
//
// Walking backwards, a use makes a claim, a move hands it to its source, and an edge rewrites a
// phi's token to that of its input. The token's own definition, or a faithful rematerialization,
// proves the claim. Any other write to the place refutes it, and so does a claim that the same
// place holds another token.
#include "ir/compiler/regalloc/checker.h"

#include "ir/compiler/machine/cfg.h"
#include "ir/compiler/machine/edit.h"
#include "ir/compiler/machine/print.h"
#include "ir/compiler/target/target.h"

// 0 is none. A physical register's value on entry is 1 + its number, and a virtual register's is
// 1 + its number too; those of physical definitions follow.
typedef uint32_t ValueToken;
// A physical register, or FIRST_VIRTUAL_REG plus the index of a frame object.
typedef uint32_t PlaceId;

typedef struct TokenInfo {
    const MInst *def;     // NULL for a value on entry
    const MBlock *phi_of; // the block of the phi that defines it, if one does
    ValueToken copy_of;
    ValueToken incoming; // for a phi: its input on the edge that is being crossed
} TokenInfo;

// An instruction as it was.
typedef struct Original {
    const MInst *inst;
    const MBlock *block;
    const ValueToken *tokens; // by operand; 0 for all but tracked registers
    uint32_t position;
} Original;

typedef struct PlaceClaim {
    PlaceId place;
    ValueToken token;
} PlaceClaim;

typedef struct EdgeInput {
    ValueToken phi, input;
} EdgeInput;

typedef struct CheckerState {
    VEC(PlaceClaim) on_entry;
    RegSet written;  // by its instructions
    bool spills;     // it writes a slot
    size_t affected; // 1 + the claims at its end on places that it writes; 0 before the first walk
    bool stale;      // a successor's claims have grown since it was walked
} CheckerState;

typedef VEC(EdgeInput) EdgeInputVec;

struct RegallocChecker {
    Arena *arena;
    MFunction *function;
    const MCfg *cfg;
    uint32_t inst_limit, block_limit; // ids from these on were added
    Original *originals;              // by instruction id
    EdgeInputVec *edge_inputs;        // by the id of the predecessor
    VEC(TokenInfo) tokens;

    CheckerState *blocks;
    ValueToken *claims; // by place
    RegSet claimed_regs;
    VEC(PlaceId) claimed_slots; // may hold some twice, and some that are settled
    const MBlock *block;
    const MInst *inst;
    Error *error;
};

// `held` gives the token in each physical register.
static void record_inst(RegallocChecker *c, const MInst *inst, ValueToken *held,
                        uint32_t position) {
    RegSet reserved = c->function->target->reserved;
    ValueToken *tokens = NEW_ARRAY(c->arena, ValueToken, inst->operand_count);
    c->originals[inst->id] = (Original){inst, inst->block, tokens, position};
    for (size_t i = 0; i < inst->operand_count; i++) {
        const MOperand *operand = &inst->operands[i];
        if (operand_is_virtual(operand))
            tokens[i] = 1 + operand->reg;
        else if (operand->kind == OPERAND_REG && !operand->def)
            tokens[i] = reserved & REG_BIT(operand->reg) ? 1 + operand->reg : held[operand->reg];
    }
    for (size_t i = 0; i < inst->operand_count; i++) {
        const MOperand *operand = &inst->operands[i];
        if (!operand->def)
            continue;
        if (operand_is_physical(operand)) {
            held[operand->reg] = tokens[i] = (ValueToken)c->tokens.count;
            VEC_PUSH(c->arena, &c->tokens, (TokenInfo){0});
        }
        c->tokens.items[tokens[i]] = (TokenInfo){.def = inst,
                                                 .phi_of = inst->op == MOP_PHI ? inst->block : NULL,
                                                 .copy_of = inst->op == MOP_COPY ? tokens[1] : 0};
    }
    for (size_t i = 0; inst->op == MOP_PHI && i < mphi_count(inst); i++)
        VEC_PUSH(c->arena, &c->edge_inputs[mphi_pred(inst, i)->id],
                 (EdgeInput){tokens[0], tokens[1 + 2 * i]});
}

RegallocChecker *checker_new(Arena *arena, MFunction *function) {
    RegallocChecker *c = NEW(arena, RegallocChecker);
    *c = (RegallocChecker){.arena = arena,
                           .function = function,
                           .cfg = mir_cfg(function),
                           .inst_limit = function->inst_id_limit,
                           .block_limit = function->block_id_limit,
                           .originals = NEW_ARRAY(arena, Original, function->inst_id_limit),
                           .edge_inputs = NEW_ARRAY(arena, EdgeInputVec, function->block_id_limit)};
    c->tokens.count = 1 + FIRST_VIRTUAL_REG + function->vregs.count;
    c->tokens.capacity = c->tokens.count + function->inst_id_limit;
    c->tokens.items = NEW_ARRAY(arena, TokenInfo, c->tokens.capacity);
    ValueToken held[FIRST_VIRTUAL_REG];
    for (Reg reg = 0; reg < FIRST_VIRTUAL_REG; reg++)
        held[reg] = 1 + reg;
    uint32_t position = 0;
    FOR_EACH_MBLOCK (block, function)
        FOR_EACH_MINST (inst, block)
            record_inst(c, inst, held, position++);
    return c;
}

static void print_token(StrBuf *out, const RegallocChecker *c, ValueToken token) {
    const MInst *def = c->tokens.items[token].def;
    if (token <= FIRST_VIRTUAL_REG + c->function->vregs.count) {
        mir_print_reg(out, c->function, token - 1);
        strbuf_puts(out, def ? "" : " as on entry");
    } else {
        strbuf_printf(out, "a result of %s", mopcode_info(c->function->target, def->op)->name);
    }
}

// `place` may be NO_REG. Findings are grouped by what follows the last colon.
static bool fail(const RegallocChecker *c, PlaceId place, const char *problem) {
    StrBuf text = {.arena = c->arena};
    mir_print_label(&text, c->block);
    strbuf_puts(&text, ": ");
    if (c->inst) {
        mir_print_inst(&text, c->function, c->inst);
        strbuf_puts(&text, ": ");
    }
    if (place != NO_REG) {
        if (place < FIRST_VIRTUAL_REG)
            mir_print_reg(&text, c->function, place);
        else
            strbuf_printf(&text, "frame.%u", place - FIRST_VIRTUAL_REG);
        strbuf_puts(&text, " must hold ");
        print_token(&text, c, c->claims[place]);
        strbuf_puts(&text, ", but ");
    }
    return error_set(c->error, ERROR_INVALID_IR, "@%s: allocation checker: %s%s",
                     c->function->source->name, text.data, problem);
}

static ValueToken canonical(const RegallocChecker *c, ValueToken token) {
    while (c->tokens.items[token].copy_of)
        token = c->tokens.items[token].copy_of;
    return token;
}

static bool claim(RegallocChecker *c, PlaceId place, ValueToken token) {
    token = canonical(c, token);
    if (place < FIRST_VIRTUAL_REG) {
        if (c->function->target->reserved & REG_BIT(place))
            return token == 1 + place || fail(c, NO_REG, "it reads a reserved register");
        c->claimed_regs |= REG_BIT(place);
    } else if (!c->claims[place]) {
        VEC_PUSH(c->arena, &c->claimed_slots, place);
    }
    if (c->claims[place] && c->claims[place] != token)
        return fail(c, place, "it must hold another value too: a value is lost");
    c->claims[place] = token;
    return true;
}

// Removes the claim on a place, and returns its token or 0.
static ValueToken take(RegallocChecker *c, PlaceId place) {
    ValueToken token = c->claims[place];
    c->claims[place] = 0;
    if (place < FIRST_VIRTUAL_REG)
        c->claimed_regs &= ~REG_BIT(place);
    return token;
}

static bool cross_move(RegallocChecker *c, const MInst *move) {
    PlaceId first = move->operands[0].reg;
    PlaceId second = move->operands[1].index + (move->op == MOP_COPY ? 0 : FIRST_VIRTUAL_REG);
    ValueToken token = take(c, move->op == MOP_SPILL ? second : first);
    return !token || claim(c, move->op == MOP_SPILL ? first : second, token);
}

static bool has_effect(const MInst *inst) {
    return minst_has(inst, MTRAIT_STORE | MTRAIT_CALL | MTRAIT_ORDERED | MTRAIT_TERMINATOR);
}

// Whether `inst` gives the result of `model` if it gets the same inputs, wherever it stands.
static bool repeats(const MInst *inst, const MInst *model) {
    if (!model || model->op != inst->op || model->operand_count != inst->operand_count ||
        has_effect(model) || (minst_has(model, MTRAIT_LOAD) && !model->memory.invariant))
        return false;
    for (size_t i = 0; i < inst->operand_count; i++) {
        const MOperand *own = &inst->operands[i], *other = &model->operands[i];
        if (own->kind == OPERAND_REG ? other->kind != OPERAND_REG || own->def != other->def
                                     : !operand_same(own, other))
            return false;
    }
    return true;
}

// Crosses an instruction whose operands stand for `tokens`; NULL if its results are not needed.
static bool cross_operation(RegallocChecker *c, const MInst *inst, const ValueToken *tokens) {
    for (size_t i = 0; i < inst->operand_count; i++) {
        Reg reg = inst->operands[i].reg;
        if (!inst->operands[i].def || !c->claims[reg])
            continue;
        if (!tokens || c->claims[reg] != tokens[i])
            return fail(c, reg, "this overwrites it: a value is lost");
        take(c, reg);
    }
    if (minst_has(inst, MTRAIT_CALL))
        FOR_EACH_REG (reg, c->claimed_regs & c->function->target->call_clobbers)
            return fail(c, reg, "the call clobbers it: a value is lost in a call");
    for (size_t i = 0; tokens && i < inst->operand_count; i++)
        if (tokens[i] && !inst->operands[i].def && !claim(c, inst->operands[i].reg, tokens[i]))
            return false;
    return true;
}

static bool cross_inserted(RegallocChecker *c, const MInst *inst) {
    if (has_effect(inst) || !inst->operand_count || !inst->operands[0].def)
        return fail(c, NO_REG, "the original has no such instruction");
    ValueToken wanted = c->claims[inst->operands[0].reg];
    if (!wanted)
        return cross_operation(c, inst, NULL);
    const MInst *model = c->tokens.items[wanted].def;
    if (!repeats(inst, model))
        return fail(c, inst->operands[0].reg,
                    "this may compute something else: a value is recomputed wrongly");
    return cross_operation(c, inst, c->originals[model->id].tokens);
}

static void note_writes(const RegallocChecker *c, CheckerState *state, const MInst *inst) {
    state->spills |= inst->op == MOP_SPILL;
    if (minst_has(inst, MTRAIT_CALL))
        state->written |= c->function->target->call_clobbers;
    FOR_EACH_OPERAND (operand, inst)
        state->written |= (RegSet)operand->def << operand->reg % FIRST_VIRTUAL_REG;
}

static bool cross_block(RegallocChecker *c, const MBlock *block) {
    uint32_t later = UINT32_MAX;
    FOR_EACH_MINST_REVERSE (inst, block) {
        c->inst = inst;
        bool ok = true;
        if (inst->op == MOP_COPY || inst->op == MOP_SPILL || inst->op == MOP_RELOAD) {
            ok = cross_move(c, inst);
        } else if (inst->id < c->inst_limit) {
            const Original *original = &c->originals[inst->id];
            if (original->block != block || original->position >= later)
                return fail(c, NO_REG, "it has moved");
            later = original->position;
            ok = cross_operation(c, inst, original->tokens);
        } else if (inst->op != MOP_JUMP || block->id < c->block_limit) {
            ok = cross_inserted(c, inst);
        }
        if (!ok)
            return false;
    }
    return true;
}

static bool cross_edges(RegallocChecker *c, const MBlock *block) {
    // A block on a split edge stands in for the one before it.
    const MBlock *pred = block->id < c->block_limit ? block : block->preds.items[0];
    const EdgeInputVec *inputs = &c->edge_inputs[pred->id];
    for (size_t i = 0; i < inputs->count; i++)
        c->tokens.items[inputs->items[i].phi].incoming = inputs->items[i].input;
    for (size_t s = 0; s < block->succs.count; s++) {
        const MBlock *succ = block->succs.items[s].to;
        const CheckerState *state = &c->blocks[succ->id];
        for (size_t i = 0; i < state->on_entry.count; i++) {
            PlaceClaim later = state->on_entry.items[i];
            const TokenInfo *info = &c->tokens.items[later.token];
            if (!claim(c, later.place, info->phi_of == succ ? info->incoming : later.token))
                return false;
        }
    }
    return true;
}

static bool settle_at_entry(RegallocChecker *c, PlaceId place) {
    bool is_argument = place < FIRST_VIRTUAL_REG && c->claims[place] == 1 + place;
    return is_argument || fail(c, place, "on some path nothing puts it there: a value is lost");
}

// Moves the open claims to the block's state. They can only grow from one walk to the next.
static bool keep_claims(RegallocChecker *c, const MBlock *block) {
    CheckerState *state = &c->blocks[block->id];
    size_t known = state->on_entry.count;
    state->on_entry.count = 0;
    FOR_EACH_REG (reg, c->claimed_regs)
        VEC_PUSH(c->arena, &c->claimed_slots, reg);
    while (c->claimed_slots.count) {
        PlaceId place = VEC_POP(&c->claimed_slots);
        if (!c->claims[place])
            continue;
        if (block == c->function->first && !settle_at_entry(c, place))
            return false;
        VEC_PUSH(c->arena, &state->on_entry, (PlaceClaim){place, take(c, place)});
    }
    for (size_t i = 0; state->on_entry.count != known && i < block->preds.count; i++)
        c->blocks[block->preds.items[i]->id].stale = true;
    return true;
}

// Crosses the instructions. That can be skipped if all claims that are new since the last walk are
// on places that the block leaves alone: those pass through, and the rest come out as before.
static bool cross_block_if_needed(RegallocChecker *c, const MBlock *block) {
    CheckerState *state = &c->blocks[block->id];
    if (!state->affected)
        FOR_EACH_MINST (inst, block)
            note_writes(c, state, inst);
    size_t affected = 1 + (size_t)__builtin_popcountll(c->claimed_regs & state->written) +
                      (state->spills ? c->claimed_slots.count : 0);
    if (affected != state->affected) {
        state->affected = affected;
        return cross_block(c, block);
    }
    FOR_EACH_REG (reg, c->claimed_regs & state->written)
        take(c, reg);
    while (state->spills && c->claimed_slots.count)
        take(c, VEC_POP(&c->claimed_slots));
    for (size_t i = 0; i < state->on_entry.count; i++)
        if (!claim(c, state->on_entry.items[i].place, state->on_entry.items[i].token))
            return false;
    return true;
}

static bool walk(RegallocChecker *c, const MBlock *block) {
    c->blocks[block->id].stale = false;
    c->block = block;
    c->inst = NULL;
    if (!cross_edges(c, block) || !cross_block_if_needed(c, block))
        return false;
    c->inst = NULL;
    return keep_claims(c, block);
}

static bool check_nothing_lost(RegallocChecker *c) {
    for (const Original *was = c->originals; was < c->originals + c->inst_limit; was++)
        if (was->inst && !was->inst->block && has_effect(was->inst)) {
            c->block = was->block;
            c->inst = was->inst;
            return fail(c, NO_REG, "it was erased");
        }
    return true;
}

static MBlockVec postorder(const RegallocChecker *c) {
    MBlockVec order = {0};
    for (size_t i = c->cfg->graph->order.count; i-- > 0;) {
        MBlock *block = mcfg_block(c->cfg, &c->cfg->graph->order, i);
        for (size_t s = 0; s < block->succs.count; s++)
            if (block->succs.items[s].to->id >= c->block_limit)
                VEC_PUSH(c->arena, &order, block->succs.items[s].to);
        VEC_PUSH(c->arena, &order, block);
    }
    return order;
}

bool checker_check(RegallocChecker *c, Error *error) {
    c->error = error;
    c->blocks = NEW_ARRAY(c->arena, CheckerState, c->function->block_id_limit);
    c->claims = NEW_ARRAY(c->arena, ValueToken, FIRST_VIRTUAL_REG + c->function->frame.count);
    MBlockVec order = postorder(c);
    for (size_t i = 0; i < order.count; i++)
        c->blocks[order.items[i]->id].stale = true;
    for (bool walked = true; walked;) {
        walked = false;
        for (size_t i = 0; i < order.count; i++) {
            if (!c->blocks[order.items[i]->id].stale)
                continue;
            if (!walk(c, order.items[i]))
                return false;
            walked = true;
        }
    }
    return check_nothing_lost(c);
}
