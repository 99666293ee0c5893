// Edits that leave the instructions in place: operands, promises, parameters, globals and inputs.
#include "ir/core/call.h"
#include "oracle/reduce/edits.h"

#include "ir/core/edit.h"

static bool has_plain_operand(const Inst *inst, unsigned index) {
    if (index >= inst_argument_count(inst) || (inst->op == OP_SWITCH && index > 0))
        return false;
    const Value *operand = inst_operand(inst, index);
    // A constant index of a getelementptr may select a field.
    if (as_constant(operand))
        return inst->op != OP_GEP && as_constant(operand)->bits > 1;
    return operand->type != type_ptr();
}

static void simplify_operand(Draft *draft, Inst *inst, const Site *site, unsigned index) {
    (void)site;
    Module *module = draft->test->module;
    Value *old = inst_operand(inst, index);
    bool one = as_constant(old) && old->type->kind == TYPE_INT;
    inst_set_operand(inst, index, constant_new(module, old->type, one));
    if (as_inst(old))
        VEC_PUSH(module->arena, &draft->orphans, as_inst(old));
}

enum { PROMISE_FLAGS, PROMISE_TAG, PROMISE_WEIGHTS, PROMISE_ORDERING };

static bool has_promise(const Inst *inst, unsigned which) {
    switch (which) {
    case PROMISE_FLAGS:
        return inst->flags;
    case PROMISE_TAG:
        return inst->tag;
    case PROMISE_WEIGHTS:
        return inst->weights;
    default:
        return inst->ordering != ORDER_NOT_ATOMIC && inst->op != OP_FENCE;
    }
}

static void drop_promise(Draft *draft, Inst *inst, const Site *site, unsigned which) {
    (void)draft, (void)site;
    if (which == PROMISE_FLAGS)
        inst->flags = 0;
    else if (which == PROMISE_TAG)
        inst->tag = NULL;
    else if (which == PROMISE_WEIGHTS)
        inst->weights = NULL;
    else
        inst->ordering = ORDER_NOT_ATOMIC;
}

static Function *function_at(const Draft *draft, const Site *site) {
    return module_find_function(draft->test->module, site->owner);
}

enum { PARAM_REMOVE, PARAM_INLINE, PARAM_NOALIAS, PARAM_BOUNDS, PARAM_ARGUMENT };

static void edit_param(Draft *draft, const Site *site, unsigned how) {
    Function *function = function_at(draft, site);
    if (!function || site->id >= function->param_count)
        return;
    Param *param = &function->params[site->id];
    InputValue *argument =
        function == draft->entry ? &draft->input->arguments.items[site->id] : NULL;
    if (how == PARAM_INLINE && argument && !argument->points)
        value_replace_uses(&param->value,
                           constant_new(function->module, param->value.type, argument->bits));
    if (how == PARAM_NOALIAS)
        attributes_set(&param->attributes, ATTR_NOALIAS, false);
    else if (how == PARAM_BOUNDS)
        attributes_remove(&param->attributes, ~(ATTR_SIGNEXT | ATTR_ZEROEXT | ATTR_NOALIAS));
    else if (how == PARAM_ARGUMENT && argument && argument->bits > 1)
        argument->bits = param->value.type->kind == TYPE_INT;
    else if (how <= PARAM_INLINE && function->first && !param->value.uses)
        draft_remove_param(draft, function, site->id);
}

static void drop_attributes(Draft *draft, const Site *site, unsigned group) {
    static const uint64_t groups[] = {ATTR_SPECULATABLE, ATTR_CONVERGENT | ATTR_NOINLINE,
                                      ATTR_WILLRETURN | ATTR_NOUNWIND};
    Function *function = function_at(draft, site);
    if (function)
        attributes_remove(&function->attributes, groups[group]);
}

static void drop_effects_and_count(Draft *draft, const Site *site, unsigned effects) {
    Function *function = function_at(draft, site);
    if (function && !effects)
        function->entry_count = 0;
    // A model keeps to the effects that it was made for, so wider ones stay true.
    if (function && effects)
        attributes_set_memory(&function->attributes, memory_everywhere(ACCESS_READ_WRITE));
}

static void clear_global(Draft *draft, const Site *site, unsigned variant) {
    (void)variant;
    Global *global = module_find_global(draft->test->module, site->owner);
    if (!global)
        return;
    global->bytes = NULL;
    global->pointers.count = 0;
}

enum { OBJECT_CONTENTS, OBJECT_PROTECTION };

static void plain_object(Draft *draft, const Site *site, unsigned what) {
    if (site->id >= draft->input->objects.count)
        return;
    InputObject *object = &draft->input->objects.items[site->id];
    if (what == OBJECT_CONTENTS) {
        object->bytes = NULL;
        object->pointers.count = 0;
    } else {
        object->protection = MEMORY_WRITABLE;
        object->ends_at_guard = false;
    }
}

#define ON_INST(name, fits_inst, apply_inst, which) \
    {.stage = name, .in_bulk = true, .variant = which, .fits = fits_inst, .apply = apply_inst}
#define ON(site_kind, name, apply_site, which) \
    {.stage = name, .kind = site_kind, .in_bulk = true, .variant = which, .apply_at = apply_site}

const Edit detail_edits[] = {
    ON(SITE_PARAM, "parameters", edit_param, PARAM_REMOVE),
    ON_INST("operands", has_plain_operand, simplify_operand, 0),
    ON_INST("operands", has_plain_operand, simplify_operand, 1),
    ON_INST("operands", has_plain_operand, simplify_operand, 2),
    ON_INST("promises", has_promise, drop_promise, PROMISE_FLAGS),
    ON_INST("promises", has_promise, drop_promise, PROMISE_TAG),
    ON_INST("promises", has_promise, drop_promise, PROMISE_WEIGHTS),
    ON_INST("promises", has_promise, drop_promise, PROMISE_ORDERING),
    ON(SITE_PARAM, "promises", edit_param, PARAM_NOALIAS),
    ON(SITE_PARAM, "promises", edit_param, PARAM_BOUNDS),
    ON(SITE_FUNCTION, "promises", drop_attributes, 0),
    ON(SITE_FUNCTION, "promises", drop_attributes, 1),
    ON(SITE_FUNCTION, "promises", drop_attributes, 2),
    ON(SITE_FUNCTION, "promises", drop_effects_and_count, false),
    ON(SITE_FUNCTION, "promises", drop_effects_and_count, true),
    ON(SITE_PARAM, "parameters", edit_param, PARAM_INLINE),
    ON(SITE_GLOBAL, "globals", clear_global, 0),
    ON(SITE_PARAM, "inputs", edit_param, PARAM_ARGUMENT),
    ON(SITE_OBJECT, "inputs", plain_object, OBJECT_CONTENTS),
    ON(SITE_OBJECT, "inputs", plain_object, OBJECT_PROTECTION),
    {0},
};
