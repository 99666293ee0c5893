// Edits that leave the instructions in place: operands, parameters, linkage, globals and inputs.
#include "oracle/reduce/edits.h"

#include "ir/core/call.h"
#include "ir/core/edit/edit.h"

// Elsewhere a constant may select a field, name a case, or be an immediate with its own rules.
static bool takes_any_constant(const Inst *inst) {
    if (opcode_has(inst->op, TRAIT_INTRINSIC))
        return opcode_has(inst->op, TRAIT_LANEWISE) || inst->op == OP_MEMCPY ||
               inst->op == OP_MEMMOVE || inst->op == OP_MEMSET;
    return inst->op != OP_GEP && inst->op != OP_LANDINGPAD;
}

static unsigned argument_variants(const Inst *inst) {
    return inst->op == OP_SWITCH ? 1 : (unsigned)inst_argument_count(inst);
}

static bool has_plain_operand(const Inst *inst, unsigned index) {
    if (index >= argument_variants(inst) || !type_is_data(inst_operand(inst, index)->type))
        return false;
    const Value *operand = inst_operand(inst, index);
    const Constant *constant = as_uniform_constant(operand);
    return value_is_local(operand) || (takes_any_constant(inst) && !constant_is_zero(operand) &&
                                       !(constant && constant->bits == 1));
}

static void simplify_operand(Draft *draft, Inst *inst, const Site *site, unsigned index) {
    (void)site;
    Value *old = inst_operand(inst, index);
    bool one = as_uniform_constant(old) && type_lane(old->type)->kind == TYPE_INT;
    inst_set_operand(inst, index, draft_constant(draft, old->type, one));
    draft_release(draft, old);
}

static bool has_clauses(const Inst *inst, unsigned variant) {
    (void)variant;
    return inst->op == OP_LANDINGPAD && inst->operand_count;
}

static void become_cleanup(Draft *draft, Inst *pad, const Site *site, unsigned variant) {
    (void)draft, (void)site, (void)variant;
    while (pad->operand_count)
        inst_remove_operand(pad, 0);
    pad->flags |= FLAG_CLEANUP;
}

static Value *scalar_argument(Module *module, const Type *type, const InputValue *words) {
    if (words->poison)
        return poison_new(module, type);
    if (words->function) {
        Function *function = module_find_function(module, words->function);
        return function && type == type_ptr() ? &function->value : NULL;
    }
    if (words->points || (type == type_ptr() && words->bits))
        return NULL;
    uint64_t bits[MAX_WORDS];
    for (unsigned i = 0; i < type_word_count(type); i++)
        bits[i] = words[i].bits;
    return constant_from_words(module, type, bits);
}

// The constant that the next words of the input stand for, or NULL if there is none.
static Value *argument_constant(Module *module, const Type *type, const InputValue **words) {
    if (type->scalable)
        return NULL;
    if (type_is_scalar(type)) {
        *words += type_word_count(type);
        return scalar_argument(module, type, *words - type_word_count(type));
    }
    Value **members = NEW_ARRAY(module->arena, Value *, type->count);
    for (size_t i = 0; i < type->count; i++)
        if (!(members[i] = argument_constant(module, member_type(type, i), words)))
            return NULL;
    return constant_compound(module, type, members, type->count);
}

enum { PARAM_REMOVE, PARAM_INLINE };

static void remove_param(Draft *draft, const Site *site, unsigned how) {
    Function *function = draft_function(draft, site);
    if (!function || !function->first || site->id >= function->param_count)
        return;
    Value *param = &function->params[site->id].value;
    if (how == PARAM_INLINE && function == draft->entry) {
        const InputValue *words = draft->input->arguments.items + draft_first_word(draft, site->id);
        Value *constant = argument_constant(function->module, param->type, &words);
        if (constant)
            value_replace_uses(param, constant);
    }
    if (!param->uses)
        draft_remove_param(draft, function, site->id);
}

static void simplify_argument(Draft *draft, const Site *site, unsigned variant) {
    (void)variant;
    if (draft_function(draft, site) != draft->entry || site->id >= draft->entry->param_count)
        return;
    const Type *lane = type_lane(draft->entry->params[site->id].value.type);
    for (size_t i = draft_first_word(draft, site->id), end = draft_first_word(draft, site->id + 1);
         i < end; i++) {
        InputValue *word = &draft->input->arguments.items[i];
        if (word->bits > 1 || word->poison)
            word->bits = lane->kind == TYPE_INT && !type_is_wide(lane);
        word->poison = false;
    }
}

static void drop_choices(Draft *draft, const Site *site, unsigned variant) {
    (void)site, (void)variant;
    draft->input->choices = 0;
}

// The words of a scalable argument depend on vscale.
static void drop_vscale(Draft *draft, const Site *site, unsigned variant) {
    (void)site, (void)variant;
    if (argument_words(draft->test->module->arena, draft->entry, 1).count ==
        draft->input->arguments.count)
        draft->input->vscale = 0;
}

static bool needs_personality(const Function *function) {
    FOR_EACH_BLOCK (block, function)
        if (block_first_non_phi(block)->op == OP_LANDINGPAD || block->last->op == OP_RESUME)
            return true;
    return false;
}

// What is available externally has a model, which a definition would collide with.
static Linkage plainest_linkage(Linkage linkage) {
    return linkage == LINKAGE_AVAILABLE_EXTERNALLY ? linkage : LINKAGE_EXTERNAL;
}

enum { PLAIN_PROFILE, PLAIN_PERSONALITY, PLAIN_CONVENTION, PLAIN_LINKAGE };

static void plain_function(Draft *draft, const Site *site, unsigned what) {
    Function *function = draft_function(draft, site);
    if (!function)
        return;
    if (what == PLAIN_PROFILE)
        function->entry_count = 0;
    if (what == PLAIN_PERSONALITY && !needs_personality(function))
        function->personality = NULL;
    if (what == PLAIN_CONVENTION && function->first)
        function->convention = CONVENTION_C;
    if (what == PLAIN_LINKAGE) {
        function->linkage = plainest_linkage(function->linkage);
        function->unnamed_addr = ADDR_SIGNIFICANT;
    }
}

enum { GLOBAL_CONTENTS, GLOBAL_LINKAGE, GLOBAL_THREAD };

static void plain_global(Draft *draft, const Site *site, unsigned what) {
    Global *global = module_find_global(draft->test->module, site->owner);
    if (!global)
        return;
    if (what == GLOBAL_CONTENTS) {
        global->bytes = global->undefined = NULL;
        global->pointers.count = 0;
    } else if (what == GLOBAL_LINKAGE) {
        global->linkage = plainest_linkage(global->linkage);
        global->unnamed_addr = ADDR_SIGNIFICANT;
    } else if (!global->declared) {
        global->per_thread = false;
    }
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

#define ON(site_kind, name, apply_site, which) \
    {.stage = name, .kind = site_kind, .in_bulk = true, .variant = which, .apply_at = apply_site}

const Edit detail_edits[] = {
    ON(SITE_PARAM, "parameters", remove_param, PARAM_REMOVE),
    {.stage = "operands",
     .in_bulk = true,
     .variant_count = argument_variants,
     .fits = has_plain_operand,
     .apply = simplify_operand},
    {.stage = "operands", .in_bulk = true, .fits = has_clauses, .apply = become_cleanup},
    ON(SITE_FUNCTION, "metadata", plain_function, PLAIN_PROFILE),
    ON(SITE_FUNCTION, "functions", plain_function, PLAIN_PERSONALITY),
    ON(SITE_FUNCTION, "functions", plain_function, PLAIN_CONVENTION),
    ON(SITE_FUNCTION, "linkage", plain_function, PLAIN_LINKAGE),
    ON(SITE_GLOBAL, "linkage", plain_global, GLOBAL_LINKAGE),
    ON(SITE_GLOBAL, "linkage", plain_global, GLOBAL_THREAD),
    ON(SITE_PARAM, "parameters", remove_param, PARAM_INLINE),
    ON(SITE_GLOBAL, "globals", plain_global, GLOBAL_CONTENTS),
    ON(SITE_PARAM, "inputs", simplify_argument, 0),
    ON(SITE_MODULE, "inputs", drop_choices, 0),
    ON(SITE_MODULE, "inputs", drop_vscale, 0),
    ON(SITE_OBJECT, "inputs", plain_object, OBJECT_CONTENTS),
    ON(SITE_OBJECT, "inputs", plain_object, OBJECT_PROTECTION),
    {0},
};
