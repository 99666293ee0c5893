// Merges phis that always hold the same value. Promotion leaves such duplicates in each loop of a
// nest, where they feed one another around the back edges, so no pair can be proved equal alone.
// Hashing guesses all pairs at once, and those guesses stand that the others bear out.
#include "ir/compiler/passes/cleanup.h"
#include "support/map.h"

// A wrong guess can undo one more in each round, so the rounds are bounded to keep the cost linear.
enum { HASH_ROUNDS = 2, MAX_ROUNDS = 32 };

typedef struct Guess {
    uint64_t hash, next_hash;
    Inst *duplicate; // NULL if it has none
} Guess;

static uint64_t hash_inputs(const Guess *guesses, const Inst *phi) {
    uint64_t hash = hash_mix(phi->block->id + 1, phi->value.type->bits);
    for (size_t i = 0; i < phi->operand_count; i++) {
        Value *input = inst_operand(phi, i);
        hash = hash_mix(hash, as_op(input, OP_PHI) ? guesses[input->id].hash : hash_value(input));
    }
    return hash;
}

// The phis of one block change together, or duplicates would see their neighbours at different
// stages.
static void refine_hashes(const Cfg *cfg, Guess *guesses) {
    for (uint32_t i = 0; i < cfg->graph->order.count; i++) {
        const Block *block = cfg_block(cfg, &cfg->graph->order, i);
        FOR_EACH_PHI (phi, block)
            guesses[phi->value.id].next_hash = hash_inputs(guesses, phi);
        FOR_EACH_PHI (phi, block)
            guesses[phi->value.id].hash = guesses[phi->value.id].next_hash;
    }
}

// Returns the phis that may have a duplicate, in reverse postorder.
static InstVec guess_duplicates(Arena *scratch, const Cfg *cfg, Guess *guesses) {
    for (int round = 0; round < HASH_ROUNDS; round++)
        refine_hashes(cfg, guesses);
    Map firsts = {.arena = scratch};
    InstVec paired = {0};
    for (uint32_t i = 0; i < cfg->graph->order.count; i++) {
        FOR_EACH_PHI (phi, cfg_block(cfg, &cfg->graph->order, i)) {
            Guess *guess = &guesses[phi->value.id];
            guess->duplicate = map_get(&firsts, guess->hash);
            if (guess->duplicate)
                VEC_PUSH(scratch, &paired, phi);
            else
                map_set(&firsts, guess->hash, phi);
        }
    }
    return paired;
}

static const Value *guessed_input(const Guess *guesses, const Inst *phi, size_t index) {
    Value *input = inst_operand(phi, index);
    return as_op(input, OP_PHI) && guesses[input->id].duplicate
               ? &guesses[input->id].duplicate->value
               : input;
}

static bool is_borne_out(const Guess *guesses, const Inst *phi, const Inst *duplicate) {
    if (phi->block != duplicate->block || phi->value.type != duplicate->value.type)
        return false;
    for (size_t i = 0; i < phi->operand_count; i++)
        if (phi->blocks[i] != duplicate->blocks[i] ||
            !value_same(guessed_input(guesses, phi, i), guessed_input(guesses, duplicate, i)))
            return false;
    return true;
}

// Says whether there were any.
static bool drop_wrong_guesses(Guess *guesses, InstVec *paired) {
    size_t count = paired->count;
    paired->count = 0;
    for (size_t i = 0; i < count; i++) {
        Inst *phi = paired->items[i];
        if (is_borne_out(guesses, phi, guesses[phi->value.id].duplicate))
            paired->items[paired->count++] = phi;
        else
            guesses[phi->value.id].duplicate = NULL;
    }
    return paired->count < count;
}

void merge_duplicate_phis(PassContext *context, const Cfg *cfg, const Function *function) {
    Guess *guesses = NEW_ARRAY(context->scratch, Guess, function->value_id_limit);
    InstVec paired = guess_duplicates(context->scratch, cfg, guesses);
    for (int round = 1; drop_wrong_guesses(guesses, &paired); round++)
        if (round == MAX_ROUNDS)
            return;
    for (size_t i = 0; i < paired.count; i++) {
        Inst *phi = paired.items[i], *duplicate = guesses[phi->value.id].duplicate;
        if (!transforms(context, RULE_MERGE_PHIS, phi))
            continue;
        duplicate->flags &= phi->flags;
        inst_replace(phi, &duplicate->value);
    }
}
