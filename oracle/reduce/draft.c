// Finding the sites of an edit, applying it to a clone, and tidying up afterwards.
#include "ir/core/call.h"
#include "oracle/reduce/edits.h"

#include "ir/core/edit.h"
#include "ir/interp/interp.h"
#include "oracle/reduce/prune.h"

static void note_value(void *context, const Execution *execution) {
    uint64_t **seen = context;
    const Inst *inst = execution->inst;
    uint64_t *last = &seen[inst->block->function->id][inst->value.id];
    if (inst->op != OP_BRANCH && inst->op != OP_SWITCH) {
        *last = execution->poison ? 0 : execution->bits;
        return;
    }
    size_t taken = 0;
    while (taken + 1 < inst->block_count && inst->blocks[taken] != execution->target)
        taken++;
    *last = !*last || *last == ONLY_TARGET + taken ? ONLY_TARGET + taken : SEVERAL_TARGETS;
}

// By function and instruction id; 0 for what never runs.
static uint64_t **last_values(Arena *arena, const Case *test, uint64_t fuel) {
    const Module *module = test->module;
    uint64_t **seen = NEW_ARRAY(arena, uint64_t *, module->functions.count);
    for (size_t i = 0; i < module->functions.count; i++)
        seen[i] = NEW_ARRAY(arena, uint64_t, module->functions.items[i]->value_id_limit);
    ArenaMark mark = arena_mark(arena);
    interpret(interpreter_new(arena, module, test->models), &test->inputs.items[0],
              &(InterpOptions){.fuel = fuel, .on_execute = note_value, .context = seen});
    arena_rewind(arena, mark);
    return seen;
}

SiteVec edit_sites(Arena *arena, const Case *test, const Edit *edit, uint64_t fuel) {
    const Module *module = test->module;
    SiteVec sites = {0};
    uint64_t **seen = edit->kind == SITE_INST ? last_values(arena, test, fuel) : NULL;
    for (size_t f = module->functions.count; f-- > 0;) {
        const Function *function = module->functions.items[f];
        const char *name = arena_strdup(arena, function->name);
        if (edit->kind == SITE_FUNCTION)
            VEC_PUSH(arena, &sites, (Site){.owner = name});
        for (size_t p = function->param_count; edit->kind == SITE_PARAM && p-- > 0;)
            VEC_PUSH(arena, &sites, (Site){.owner = name, .id = (uint32_t)p});
        for (const Block *block = function->last; seen && block; block = block->prev)
            for (const Inst *inst = block->last; inst; inst = inst->prev)
                if (edit->fits(inst, edit->variant) &&
                    (!edit->one_way || seen[f][inst->value.id] >= ONLY_TARGET))
                    VEC_PUSH(arena, &sites, (Site){name, inst->value.id, seen[f][inst->value.id]});
    }
    for (size_t g = module->globals.count; edit->kind == SITE_GLOBAL && g-- > 0;)
        VEC_PUSH(arena, &sites,
                 (Site){.owner = arena_strdup(arena, module->globals.items[g]->value.name)});
    for (size_t o = test->inputs.items[0].objects.count; edit->kind == SITE_OBJECT && o-- > 0;)
        VEC_PUSH(arena, &sites, (Site){.id = (uint32_t)o});
    if (edit->kind == SITE_MODULE)
        VEC_PUSH(arena, &sites, (Site){0});
    return sites;
}

void draft_erase(Draft *draft, Inst *inst, Value *replacement) {
    if (replacement)
        value_replace_uses(&inst->value, replacement);
    for (size_t i = 0; i < inst->operand_count; i++)
        if (as_inst(inst_operand(inst, i)))
            VEC_PUSH(draft->test->module->arena, &draft->orphans, as_inst(inst_operand(inst, i)));
    inst_erase(inst);
}

InstVec function_calls(const Function *callee) {
    const Module *module = callee->module;
    InstVec calls = {0};
    for (size_t f = 0; f < module->functions.count; f++)
        FOR_EACH_BLOCK (block, module->functions.items[f])
            FOR_EACH_INST (inst, block)
                if (call_callee(inst) == callee)
                    VEC_PUSH(module->arena, &calls, inst);
    return calls;
}

// Moves the parameters, all but the one at `skipped`, to an array with one spare place at its end.
static void move_params(Function *function, size_t skipped) {
    Param *params = NEW_ARRAY(function->module->arena, Param, function->param_count + 1);
    uint32_t count = 0;
    for (size_t i = 0; i < function->param_count; i++) {
        if (i == skipped)
            continue;
        params[count] = function->params[i];
        params[count].value.uses = NULL;
        params[count].value.id = count;
        value_replace_uses(&function->params[i].value, &params[count++].value);
    }
    function->params = params;
    function->param_count = count;
}

Value *draft_add_param(Draft *draft, const Type *type, const char *name, InputValue argument) {
    Function *entry = draft->entry;
    if (function_calls(entry).count)
        return NULL;
    move_params(entry, SIZE_MAX);
    uint32_t id = (uint32_t)entry->param_count++;
    entry->params[id].value = (Value){.kind = VALUE_PARAM, .id = id, .type = type, .name = name};
    // The other instructions keep their ids, so that later sites still find them.
    FOR_EACH_BLOCK (block, entry)
        FOR_EACH_INST (inst, block)
            if (inst->value.id == id)
                inst->value.id = entry->value_id_limit;
    entry->value_id_limit++;
    VEC_PUSH(entry->module->arena, &draft->input->arguments, argument);
    return &entry->params[id].value;
}

void draft_remove_param(Draft *draft, Function *function, size_t index) {
    move_params(function, index);
    if (function == draft->entry)
        VEC_REMOVE(&draft->input->arguments, index);
    InstVec calls = function_calls(function);
    for (size_t c = 0; c < calls.count; c++) {
        Inst *argument = as_inst(inst_operand(calls.items[c], index));
        if (argument)
            VEC_PUSH(function->module->arena, &draft->orphans, argument);
        call_remove_argument(function->module, calls.items[c], index);
    }
}

static bool is_unused(const Inst *inst) {
    FOR_EACH_USE (use, &inst->value)
        if (use->user != inst)
            return false;
    return inst->op != OP_CALL && !(inst->flags & FLAG_VOLATILE);
}

static void sweep(Draft *draft) {
    while (draft->orphans.count) {
        Inst *inst = VEC_POP(&draft->orphans);
        if (inst->block && is_unused(inst))
            draft_erase(draft, inst, NULL);
    }
}

static Inst **instructions_by_id(Arena *arena, const Function *function) {
    Inst **by_id = NEW_ARRAY(arena, Inst *, function->value_id_limit);
    FOR_EACH_BLOCK (block, function)
        FOR_EACH_INST (inst, block)
            by_id[inst->value.id] = inst;
    return by_id;
}

static void edit_instructions(Draft *draft, const Edit *edit, const Site *sites, size_t count) {
    Module *module = draft->test->module;
    // The sites of one function are neighbours and share its name.
    for (size_t i = 0; i < count;) {
        const char *owner = sites[i].owner;
        Function *function = module_find_function(module, owner);
        Inst **by_id = function ? instructions_by_id(module->arena, function) : NULL;
        for (; i < count && sites[i].owner == owner; i++) {
            Inst *inst = by_id ? by_id[sites[i].id] : NULL;
            if (inst && inst->block && edit->fits(inst, edit->variant))
                edit->apply(draft, inst, &sites[i], edit->variant);
        }
        if (function)
            function_erase_unreachable(function);
    }
}

Case *edit_case(Arena *arena, const Case *test, const Edit *edit, const Site *sites, size_t count) {
    Draft draft = {.test = case_clone(arena, test)};
    draft.input = &draft.test->inputs.items[0];
    draft.entry = module_find_function(draft.test->module, draft.input->function);
    if (edit->kind == SITE_INST)
        edit_instructions(&draft, edit, sites, count);
    else
        for (size_t i = 0; i < count; i++)
            edit->apply_at(&draft, &sites[i], edit->variant);
    if (!edit->no_sweep)
        sweep(&draft);
    prune_case(draft.test);
    return draft.test;
}

// A front end folds it, so the C would differ, and a reader takes it for a fault of the reproducer.
static bool is_constant_expression(const Inst *inst) {
    return inst->operand_count == 2 && inst->op != OP_PHI && inst->op != OP_CALL &&
           as_constant(inst_operand(inst, 0)) && as_constant(inst_operand(inst, 1));
}

static uint64_t function_weight(const Function *function) {
    uint64_t weight = 8 + (uint64_t)__builtin_popcountll(function->attributes.flags) +
                      (function->entry_count != 0) + (function->return_type != type_void());
    for (size_t i = 0; i < function->param_count; i++) {
        const Param *param = &function->params[i];
        weight += 5U + param_has(param, ATTR_NOALIAS) + param_has(param, ATTR_NONNULL) +
                  (param->attributes.align != 0) + (param->attributes.dereferenceable != 0);
    }
    FOR_EACH_BLOCK (block, function)
        FOR_EACH_INST (inst, block) {
            weight += 32U + (uint64_t)__builtin_popcount(inst->flags) + (inst->tag != NULL) +
                      (inst->weights != NULL) + (inst->ordering != ORDER_NOT_ATOMIC) +
                      (inst->op == OP_UNREACHABLE ? 0 : 1 + 8 * inst->block_count);
            weight += is_constant_expression(inst) ? 24 : 0;
            for (size_t i = 0; i < inst_argument_count(inst); i++) {
                const Value *operand = inst_operand(inst, i);
                const Constant *constant = as_constant(operand);
                weight += as_inst(operand)    ? 4
                          : as_param(operand) ? 3
                          : !constant         ? 2
                                              : constant->bits > 1;
            }
        }
    return weight;
}

uint64_t case_weight(const Case *test) {
    const Module *module = test->module;
    uint64_t weight = 0;
    for (size_t i = 0; i < module->functions.count; i++)
        weight += function_weight(module->functions.items[i]);
    for (size_t i = 0; i < module->globals.count; i++) {
        const Global *global = module->globals.items[i];
        weight += 8U + global->internal + (global->bytes != NULL) + global->pointers.count;
    }
    const Input *input = &test->inputs.items[0];
    for (size_t i = 0; i < input->objects.count; i++) {
        const InputObject *object = &input->objects.items[i];
        weight += 4U + (object->bytes != NULL) + object->pointers.count + object->ends_at_guard +
                  (object->protection != MEMORY_WRITABLE);
    }
    for (size_t i = 0; i < input->arguments.count; i++)
        weight += input->arguments.items[i].bits > 1;
    return weight;
}
