// The verifier's walk over a function. It checks the lists first, so that the flow graph can be
// built from them, and then each instruction with its operands.
#include "ir/analysis/verify.h"

#include "ir/analysis/cfg.h"
#include "ir/analysis/verify_inst.h"

typedef struct Placed {
    const Value *value;
    uint32_t position; // in its block
    uint32_t uses;     // operands that name it
} Placed;

typedef struct Verifier {
    Arena *scratch;
    const Function *function;
    Error *error;
    const Block **blocks; // by id
    Placed *values;       // by id
    const void **marks;   // by block id: who last counted the block as a predecessor
    const Cfg *cfg;
} Verifier;

static bool reject_block(const Verifier *verifier, const Block *block, const char *problem) {
    return error_set(verifier->error, ERROR_INVALID_IR, "@%s: block %%%s %s",
                     verifier->function->name, block->name ? block->name : "(unnamed)", problem);
}

static bool reject(const Verifier *verifier, const Inst *inst, const char *problem) {
    const char *name = inst->value.name;
    return error_set(verifier->error, ERROR_INVALID_IR, "@%s: %s%s%s in block %%%s %s",
                     verifier->function->name, opcode_table[inst->op].name, name ? " %" : "",
                     name ? name : "", inst->block->name ? inst->block->name : "(unnamed)",
                     problem);
}

static bool has_block(const Verifier *verifier, const Block *block) {
    return block && block->id < verifier->function->block_id_limit &&
           verifier->blocks[block->id] == block;
}

static bool has_value(const Verifier *verifier, const Value *value) {
    return value->id < verifier->function->value_id_limit &&
           verifier->values[value->id].value == value;
}

static bool index_instructions(Verifier *verifier, const Block *block) {
    if (!block_terminator(block))
        return reject_block(verifier, block, "does not end in a terminator");
    const Inst *previous = NULL;
    uint32_t position = 0;
    FOR_EACH_INST (inst, block) {
        uint32_t id = inst->value.id;
        if (inst->block != block || inst->prev != previous || !inst->next != (inst == block->last))
            return reject_block(verifier, block, "has a broken list of instructions");
        if (id >= verifier->function->value_id_limit || verifier->values[id].value)
            return reject(verifier, inst, "has an id that is taken or out of range");
        if (inst->op == OP_PHI && previous && previous->op != OP_PHI)
            return reject(verifier, inst, "follows an instruction that is not a phi");
        if (inst->next && opcode_has(inst->op, TRAIT_TERMINATOR))
            return reject(verifier, inst, "is a terminator in the middle of the block");
        for (size_t i = 0; i < inst->block_count; i++)
            if (!has_block(verifier, inst->blocks[i]))
                return reject(verifier, inst, "names a block that is not in the function");
        verifier->values[id] = (Placed){.value = &inst->value, .position = position++};
        previous = inst;
    }
    return true;
}

static bool index_function(Verifier *verifier) {
    const Function *function = verifier->function;
    const Block *previous = NULL;
    FOR_EACH_BLOCK (block, function) {
        if (block->function != function || block->prev != previous ||
            !block->next != (block == function->last))
            return reject_block(verifier, block, "is not linked into its function");
        if (block->id >= function->block_id_limit || verifier->blocks[block->id])
            return reject_block(verifier, block, "has an id that is taken or out of range");
        verifier->blocks[block->id] = previous = block;
    }
    for (size_t i = 0; i < function->param_count; i++)
        verifier->values[i].value = &function->params[i].value;
    FOR_EACH_BLOCK (block, function)
        if (!index_instructions(verifier, block))
            return false;
    return true;
}

// Whether `listed` has each of the `count` blocks that bear the mark `old`, once. They get `new`.
static bool relabel(Verifier *verifier, Block *const *listed, size_t count, const void *old,
                    const void *new) {
    for (size_t i = 0; i < count; i++) {
        if (!has_block(verifier, listed[i]) || verifier->marks[listed[i]->id] != old)
            return false;
        verifier->marks[listed[i]->id] = new;
    }
    return true;
}

static bool verify_edges(Verifier *verifier, const Block *block) {
    const NodeList *sources = &verifier->cfg->graph->nodes[block->id].predecessors;
    size_t count = 0;
    for (uint32_t i = 0; i < sources->count; i++) {
        count += verifier->marks[sources->items[i]] != sources;
        verifier->marks[sources->items[i]] = sources;
    }
    if (count && block == verifier->function->first)
        return reject_block(verifier, block, "is the entry, but has a predecessor");
    if (block->preds.count != count ||
        !relabel(verifier, block->preds.items, count, sources, block))
        return reject_block(verifier, block, "has a wrong list of predecessors");
    bool is_pad = block_first_non_phi(block)->op == OP_LANDINGPAD;
    for (size_t i = 0; i < count; i++) {
        const Inst *edge = block->preds.items[i]->last;
        bool unwinds = edge->op == OP_INVOKE && edge->block_count == 2 && edge->blocks[1] == block;
        if (is_pad != unwinds || (unwinds && edge->blocks[0] == block))
            return reject_block(verifier, block,
                                "must be a landing pad exactly if it is unwound to");
    }
    const void *mark = block;
    FOR_EACH_PHI (phi, block) {
        if (phi->block_count != count || !relabel(verifier, phi->blocks, count, mark, phi))
            return reject(verifier, phi, "does not have one entry for each predecessor");
        mark = phi;
    }
    return true;
}

// Every path to the use must take the edge along which the invoke returns.
static bool invoke_reaches(const Verifier *verifier, const Inst *invoke, const Use *use) {
    const Block *normal = invoke->blocks[0];
    if (use->user->op == OP_PHI && use_block(use) == invoke->block)
        return use->user->block == normal;
    for (size_t i = 0; i < normal->preds.count; i++) {
        const Block *pred = normal->preds.items[i];
        if (pred != invoke->block && flow_reaches(verifier->cfg->graph, pred->id) &&
            !block_dominates(verifier->cfg, normal, pred))
            return false;
    }
    return block_dominates(verifier->cfg, normal, use_block(use));
}

static bool definition_reaches(const Verifier *verifier, const Inst *definition, const Use *use) {
    const Block *block = use_block(use);
    if (!flow_reaches(verifier->cfg->graph, block->id))
        return true;
    if (definition->op == OP_INVOKE)
        return invoke_reaches(verifier, definition, use);
    if (definition->block != block)
        return block_dominates(verifier->cfg, definition->block, block);
    return use->user->op == OP_PHI || verifier->values[definition->value.id].position <
                                          verifier->values[use->user->value.id].position;
}

static bool is_in_module(const Module *module, const Value *value) {
    const Compound *compound = as_compound(value);
    for (size_t i = 0; compound && i < compound->count; i++)
        if (value_is_local(compound->members[i]) || !is_in_module(module, compound->members[i]))
            return false;
    if (as_function(value))
        return value->id < module->functions.count &&
               module->functions.items[value->id] == as_function(value);
    return !as_global(value) || (value->id < module->globals.count &&
                                 module->globals.items[value->id] == as_global(value));
}

static const char *operand_defect(Verifier *verifier, const Inst *inst, const Use *use) {
    const Module *module = verifier->function->module;
    const Value *value = use->value;
    if (!value || value->type->kind == TYPE_VOID)
        return "has an operand that is not a value";
    if (!is_in_module(module, value))
        return as_function(value) ? "calls a function that is not in the module"
                                  : "uses a global that is not in the module";
    if (!value_is_local(value))
        return NULL;
    if (!has_value(verifier, value))
        return "uses a value that is not in the function";
    if (use->user != inst || !use->link || *use->link != use)
        return "is missing from the uses of an operand";
    verifier->values[value->id].uses++;
    if (as_inst(value) && !definition_reaches(verifier, as_inst(value), use))
        return "uses a value that does not dominate it";
    return NULL;
}

static bool verify_inst(Verifier *verifier, const Inst *inst) {
    const char *defect = NULL;
    if (inst->op == OP_PHI && inst->operand_count != inst->block_count)
        defect = "names the wrong number of blocks";
    for (size_t i = 0; !defect && i < inst->operand_count; i++)
        defect = operand_defect(verifier, inst, &inst->operands[i]);
    if (!defect)
        defect = inst_defect(verifier->scratch, inst);
    return !defect || reject(verifier, inst, defect);
}

static bool use_list_is_exact(const Placed *placed) {
    uint32_t count = 0;
    FOR_EACH_USE (use, placed->value)
        if (use->value != placed->value || ++count > placed->uses)
            return false;
    return count == placed->uses;
}

static bool verify_body(Verifier *verifier) {
    const Function *function = verifier->function;
    if (!index_function(verifier))
        return false;
    verifier->cfg = cfg_new(verifier->scratch, function);
    FOR_EACH_BLOCK (block, function) {
        if (!verify_edges(verifier, block))
            return false;
        FOR_EACH_INST (inst, block)
            if (!verify_inst(verifier, inst))
                return false;
    }
    for (uint32_t id = 0; id < function->value_id_limit; id++) {
        const Placed *placed = &verifier->values[id];
        if (!placed->value || use_list_is_exact(placed))
            continue;
        if (as_inst(placed->value))
            return reject(verifier, as_inst(placed->value), "has a wrong list of uses");
        return error_set(verifier->error, ERROR_INVALID_IR,
                         "@%s: parameter %u has a wrong list of uses", function->name, id);
    }
    return true;
}

bool verify_function(Arena *scratch, const Function *function, Error *error) {
    if (!function->first)
        return true;
    ArenaMark mark = arena_mark(scratch);
    Verifier verifier = {
        .scratch = scratch,
        .function = function,
        .error = error,
        .blocks = NEW_ARRAY(scratch, const Block *, function->block_id_limit),
        .values = NEW_ARRAY(scratch, Placed, function->value_id_limit),
        .marks = NEW_ARRAY(scratch, const void *, function->block_id_limit),
    };
    bool valid = verify_body(&verifier);
    arena_rewind(scratch, mark);
    return valid;
}

bool verify_module(Arena *scratch, const Module *module, Error *error) {
    for (size_t i = 0; i < module->functions.count; i++)
        if (!verify_function(scratch, module->functions.items[i], error))
            return false;
    return true;
}
