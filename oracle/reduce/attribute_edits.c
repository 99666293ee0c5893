// Edits that drop attributes, flags, metadata and operand bundles, each one on its own, so that a
// reproducer keeps only those that the failure needs.
#include "oracle/reduce/edits.h"

#include "ir/core/call.h"
#include "ir/core/edit/edit.h"

#include <limits.h>

// A function and a call have a set of attributes in each of these places. A variant of an edit is
// `place * ATTRIBUTE_COUNT + attribute`.
enum { PLACE_RESULT, PLACE_FUNCTION, PLACE_FIRST_PARAM };

static unsigned place_of(unsigned variant) {
    return variant / ATTRIBUTE_COUNT;
}

static uint64_t attribute_of(unsigned variant) {
    return UINT64_C(1) << variant % ATTRIBUTE_COUNT;
}

static unsigned attribute_variants(size_t param_count) {
    return (unsigned)(PLACE_FIRST_PARAM + param_count) * ATTRIBUTE_COUNT;
}

static bool may_drop(const Attributes *set, uint64_t attribute) {
    if (!attributes_have(set, attribute))
        return false;
    // Without the first two a compiler may take a model for the library's function of its name.
    uint64_t needed =
        ATTR_NOBUILTIN | ATTR_NO_BUILTINS | ATTR_STRICTFP | attributes_with_trait(IS_ABI);
    return !(attribute & (attributes_have(set, ATTR_BYVAL) ? needed | ATTR_ALIGN : needed));
}

static const Attributes *inst_set(const Inst *inst, unsigned place) {
    if (place >= PLACE_FIRST_PARAM)
        return call_argument_attributes(inst, place - PLACE_FIRST_PARAM);
    return place == PLACE_RESULT ? inst_attributes(inst) : call_site_attributes(inst);
}

static unsigned inst_attribute_variants(const Inst *inst) {
    return inst->site || inst->attributes ? attribute_variants(inst_argument_count(inst)) : 0;
}

static bool has_attribute(const Inst *inst, unsigned variant) {
    return may_drop(inst_set(inst, place_of(variant)), attribute_of(variant));
}

static void drop_attribute(Draft *draft, Inst *inst, const Site *site, unsigned variant) {
    (void)site;
    Module *module = draft->test->module;
    unsigned place = place_of(variant);
    Attributes set = *inst_set(inst, place);
    attributes_remove(&set, attribute_of(variant));
    if (place == PLACE_RESULT)
        inst_set_attributes(module, inst, &set);
    else if (place == PLACE_FUNCTION)
        call_edit_site(module, inst)->attributes = set;
    else
        call_set_argument_attributes(module, inst, place - PLACE_FIRST_PARAM, &set);
}

static Attributes *function_set(Function *function, unsigned place) {
    if (place >= PLACE_FIRST_PARAM)
        return &function->params[place - PLACE_FIRST_PARAM].attributes;
    return place == PLACE_RESULT ? &function->result_attributes : &function->attributes;
}

// A model keeps to the attributes that it was made for, so it still fits a declaration with fewer.
// But a speculatable one relies on those of its parameters, wherever it is called.
static void list_function_attributes(Arena *arena, Function *function, Site site, SiteVec *sites) {
    bool keeps_params = !function->first && function_has(function, ATTR_SPECULATABLE);
    for (site.variant = attribute_variants(keeps_params ? 0 : function->param_count);
         site.variant-- > 0;)
        if (may_drop(function_set(function, place_of(site.variant)), attribute_of(site.variant)))
            VEC_PUSH(arena, sites, site);
}

static void drop_function_attribute(Draft *draft, const Site *site, unsigned variant) {
    Function *function = draft_function(draft, site);
    if (function)
        attributes_remove(function_set(function, place_of(variant)), attribute_of(variant));
}

static unsigned flag_variants(const Inst *inst) {
    return inst->flags ? sizeof inst->flags * CHAR_BIT : 0;
}

static bool has_flag(const Inst *inst, unsigned bit) {
    return inst->flags >> bit & 1 && (inst->op != OP_LANDINGPAD || inst->operand_count);
}

static void drop_flag(Draft *draft, Inst *inst, const Site *site, unsigned bit) {
    (void)draft, (void)site;
    inst->flags &= ~(1U << bit);
}

enum { DROP_TBAA, DROP_TBAA_STRUCT, DROP_ALIAS_SCOPE, DROP_NOALIAS, DROP_WEIGHTS };

static bool has_metadata(const Inst *inst, unsigned kind) {
    const AccessMetadata *rare = inst->op == OP_SCOPE_DECL ? NULL : inst->metadata;
    switch (kind) {
    case DROP_TBAA:
        return inst->tag;
    case DROP_TBAA_STRUCT:
        return rare && rare->field_count;
    case DROP_ALIAS_SCOPE:
        return rare && rare->scopes.count;
    case DROP_NOALIAS:
        return rare && rare->noalias.count;
    default:
        return inst->weights;
    }
}

static void drop_metadata(Draft *draft, Inst *inst, const Site *site, unsigned kind) {
    (void)site;
    AccessMetadata rest = inst->metadata ? *inst->metadata : (AccessMetadata){0};
    if (kind == DROP_TBAA)
        inst->tag = NULL;
    else if (kind == DROP_TBAA_STRUCT)
        rest.field_count = 0;
    else if (kind == DROP_ALIAS_SCOPE)
        rest.scopes.count = 0;
    else if (kind == DROP_NOALIAS)
        rest.noalias.count = 0;
    else
        inst->weights = NULL;
    inst->metadata = rest.field_count || rest.scopes.count || rest.noalias.count
                         ? arena_copy(draft->test->module->arena, &rest, sizeof rest)
                         : NULL;
}

static bool is_atomic_access(const Inst *inst, unsigned variant) {
    (void)variant;
    return (inst->op == OP_LOAD || inst->op == OP_STORE) && inst->ordering != ORDER_NOT_ATOMIC;
}

static void drop_ordering(Draft *draft, Inst *access, const Site *site, unsigned variant) {
    (void)draft, (void)site, (void)variant;
    access->ordering = ORDER_NOT_ATOMIC;
    access->flags &= ~FLAG_SINGLE_THREAD;
}

static bool has_tail_marker(const Inst *inst, unsigned variant) {
    (void)variant;
    return inst->site && inst->site->tail != TAIL_NONE;
}

static void drop_tail_marker(Draft *draft, Inst *call, const Site *site, unsigned variant) {
    (void)site, (void)variant;
    call_edit_site(draft->test->module, call)->tail = TAIL_NONE;
}

static unsigned bundle_variants(const Inst *inst) {
    return inst->site ? (unsigned)inst->site->bundle_count : 0;
}

static bool has_optional_bundle(const Inst *inst, unsigned index) {
    return index < bundle_variants(inst) && inst->op != OP_GUARD && inst->op != OP_DEOPTIMIZE;
}

static void drop_bundle(Draft *draft, Inst *call, const Site *site, unsigned index) {
    (void)site;
    Module *module = draft->test->module;
    size_t start = call_bundle_start(call, index);
    CallSite *edited = call_edit_site(module, call);
    for (uint32_t left = edited->bundles[index].operand_count; left > 0; left--) {
        draft_release(draft, inst_operand(call, start));
        inst_remove_operand(call, start);
        edited->bundle_operand_count--;
    }
    Bundle *rest = NEW_ARRAY(module->arena, Bundle, edited->bundle_count--);
    for (size_t i = 0; i < edited->bundle_count; i++)
        rest[i] = edited->bundles[i + (i >= index)];
    edited->bundles = rest;
}

#define DROP(name, fits_inst, apply_inst, ...) \
    {.stage = name, .in_bulk = true, .fits = fits_inst, .apply = apply_inst, __VA_ARGS__}

const Edit attribute_edits[] = {
    DROP("bundles", has_optional_bundle, drop_bundle, .variant_count = bundle_variants),
    DROP("flags", has_flag, drop_flag, .variant_count = flag_variants),
    DROP("flags", is_atomic_access, drop_ordering, .variant = 0),
    DROP("flags", has_tail_marker, drop_tail_marker, .variant = 0),
    DROP("metadata", has_metadata, drop_metadata, .variant = DROP_TBAA),
    DROP("metadata", has_metadata, drop_metadata, .variant = DROP_TBAA_STRUCT),
    DROP("metadata", has_metadata, drop_metadata, .variant = DROP_ALIAS_SCOPE),
    DROP("metadata", has_metadata, drop_metadata, .variant = DROP_NOALIAS),
    DROP("metadata", has_metadata, drop_metadata, .variant = DROP_WEIGHTS),
    DROP("attributes", has_attribute, drop_attribute, .variant_count = inst_attribute_variants),
    {.stage = "attributes",
     .kind = SITE_FUNCTION,
     .in_bulk = true,
     .list_variants = list_function_attributes,
     .apply_at = drop_function_attribute},
    {0},
};
