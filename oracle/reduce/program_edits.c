// Edits that take a whole program down to the one function that matters.
#include "ir/core/call.h"
#include "oracle/reduce/edits.h"

#include "ir/compiler/passes/optimize.h"
#include "ir/core/build.h"

// The harness sees what is stored in a visible global, so the code that prints it can go.
static void expose_global(Draft *draft, const Site *site, unsigned variant) {
    (void)variant;
    Global *global = module_find_global(draft->test->module, site->owner);
    if (global && !global->constant)
        global->internal = false;
}

static void promote_locals(Draft *draft, const Site *site, unsigned variant) {
    (void)site, (void)variant;
    Arena scratch = {0};
    BuiltinOptions options = builtin_default_options();
    PassContext context = {.options = &options, .scratch = &scratch};
    run_ir_passes(&context, draft->test->module, (Pass[]){PASS_MEM2REG}, 1, &(Error){0});
    arena_free(&scratch);
}

static bool calls_other_definition(const Inst *inst, unsigned variant) {
    (void)variant;
    return inst->op == OP_CALL && call_callee(inst)->first &&
           call_callee(inst) != inst->block->function;
}

// Makes the callee the entry, if the input can supply its arguments.
static void start_at_callee(Draft *draft, Inst *call, const Site *site, unsigned variant) {
    (void)site, (void)variant;
    Input input = *draft->input;
    input.function = call_callee(call)->name;
    input.arguments.count = input.arguments.capacity = 0;
    for (size_t i = 0; i < inst_argument_count(call); i++) {
        const Value *operand = inst_operand(call, i);
        InputValue argument = {.bits = as_constant(operand) ? as_constant(operand)->bits : 0};
        if (as_param(operand) && call->block->function == draft->entry)
            argument = draft->input->arguments.items[operand->id];
        VEC_PUSH(draft->test->module->arena, &input.arguments, argument);
    }
    *draft->input = input;
    draft->entry = call_callee(call);
    draft->entry->internal = false;
}

// The callee uses the call's constants and globals directly, so that its parameters can go.
static void bind_arguments(Draft *draft, Inst *call, const Site *site, unsigned variant) {
    (void)site, (void)variant;
    for (size_t i = inst_argument_count(call); i-- > 0;) {
        Value *argument = inst_operand(call, i);
        if (value_is_local(argument) || call_callee(call) == draft->entry)
            continue;
        value_replace_uses(&call_callee(call)->params[i].value, argument);
    }
}

static void move_body(Function *from, Function *to, Block *after) {
    FOR_EACH_BLOCK (block, from) {
        block->function = to;
        block->id = to->block_id_limit++;
        FOR_EACH_INST (inst, block)
            inst->value.id = to->value_id_limit++;
    }
    from->first->prev = after;
    from->last->next = after->next;
    after->next->prev = from->last;
    after->next = from->first;
    from->first = from->last = NULL;
}

// The body is moved, not copied, so this must be the only call.
static void absorb_callee(Draft *draft, Inst *call, const Site *site, unsigned variant) {
    (void)site, (void)variant;
    Function *caller = call->block->function, *callee = call_callee(call);
    if (callee == draft->entry || function_calls(callee).count != 1)
        return;
    Block *before = call->block, *body = callee->first, *rest = block_split_before(call, "rest");
    for (size_t i = 0; i < callee->param_count; i++)
        value_replace_uses(&callee->params[i].value, inst_operand(call, i));
    move_body(callee, caller, before);
    block_redirect(before, rest, body);
    FOR_EACH_INST_SAFE (inst, body)
        if (inst->op == OP_ALLOCA)
            inst_prepend(inst, caller->first);
    Inst *result = call->value.uses ? build_phi(rest, call->value.type) : NULL;
    for (Block *block = body; block != rest; block = block->next) {
        if (block->last->op != OP_RET)
            continue;
        if (result)
            phi_add(result, inst_operand(block->last, 0), block);
        draft_erase(draft, block->last, NULL);
        Builder at = builder_at_end(block);
        build_jump(&at, rest);
    }
    draft_erase(draft, call, result ? &result->value : NULL);
}

const Edit program_edits[] = {
    {.stage = "globals", .kind = SITE_GLOBAL, .in_bulk = true, .apply_at = expose_global},
    {.stage = "locals", .kind = SITE_MODULE, .apply_at = promote_locals},
    {.stage = "functions", .fits = calls_other_definition, .apply = start_at_callee},
    {.stage = "functions", .fits = calls_other_definition, .apply = bind_arguments},
    {.stage = "functions", .fits = calls_other_definition, .apply = absorb_callee},
    {0},
};
