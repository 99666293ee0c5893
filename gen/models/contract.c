// A contract starts as what the declaration says, and each call narrows it.
#include "gen/models/contract.h"

#include "gen/models/models.h"
#include "ir/case/library.h"

#include <string.h>

typedef struct ContractFinder {
    Arena *arena;
    const Module *module;
    Module *stand_ins; // declarations for the targets of indirect calls
    ContractVec contracts;
    Map positions; // by declaration: one more than the index of its contract
    Map called;    // the declarations that have had a call
} ContractFinder;

static bool needs_model(const Function *function) {
    return !function->first && !function->unsupported && !is_runtime_function(function->name) &&
           !library_knows(function) && function->return_type != type_token() &&
           !(function->attributes.alloc_kind & ALLOC_REALLOC);
}

static MemoryEffects memory_either(MemoryEffects a, MemoryEffects b) {
    return (MemoryEffects){a.argument | b.argument, a.inaccessible | b.inaccessible,
                           a.other | b.other, a.error_number | b.error_number};
}

static MemoryEffects memory_both(MemoryEffects a, MemoryEffects b) {
    return (MemoryEffects){a.argument & b.argument, a.inaccessible & b.inaccessible,
                           a.other & b.other, a.error_number & b.error_number};
}

// `call` is NULL for what the declaration alone allows. A deopt bundle lets a call read more, but
// the callee has no part in that.
static Freedom freedom_of(Arena *arena, const Function *declaration, const Inst *call) {
    const Attributes *site = call ? call_site_attributes(call) : &no_attributes;
    uint64_t attributes = declaration->attributes.flags | site->flags;
    Freedom freedom = {.memory = memory_both(function_memory(declaration), attributes_memory(site)),
                       .arguments = NEW_ARRAY(arena, Access, declaration->param_count),
                       .may_return = !(attributes & ATTR_NORETURN),
                       .may_unwind = !(attributes & (ATTR_NOUNWIND | ATTR_SPECULATABLE)),
                       .may_stay = !(attributes & (ATTR_WILLRETURN | ATTR_SPECULATABLE))};
    if (attributes & ATTR_SPECULATABLE)
        freedom.memory = memory_both(freedom.memory, memory_everywhere(ACCESS_READ));
    // An optimizer may delete a call to an allocator, whatever else it does.
    if (attributes & ATTR_ALLOCKIND)
        return (Freedom){.arguments = freedom.arguments, .may_return = true};
    // Progress takes an effect that others can see.
    if (attributes & ATTR_MUSTPROGRESS && freedom.memory.inaccessible != ACCESS_READ_WRITE)
        freedom.may_stay = false;
    for (size_t i = 0; i < declaration->param_count; i++) {
        Access denied = attributes_denied(&declaration->params[i].attributes) |
                        (call ? attributes_denied(call_argument_attributes(call, i)) : 0);
        freedom.arguments[i] = freedom.memory.argument & ~denied;
    }
    return freedom;
}

static void widen(Freedom *freedom, const Freedom *other, size_t param_count) {
    freedom->memory = memory_either(freedom->memory, other->memory);
    freedom->may_return |= other->may_return;
    freedom->may_unwind |= other->may_unwind;
    freedom->may_stay |= other->may_stay;
    for (size_t i = 0; i < param_count; i++)
        freedom->arguments[i] |= other->arguments[i];
}

static void narrow(Freedom *freedom, const Freedom *other, size_t param_count) {
    freedom->memory = memory_both(freedom->memory, other->memory);
    freedom->may_return &= other->may_return;
    freedom->may_unwind &= other->may_unwind;
    freedom->may_stay &= other->may_stay;
    for (size_t i = 0; i < param_count; i++)
        freedom->arguments[i] &= other->arguments[i];
}

bool freedoms_equal(const Contract *contract) {
    const Freedom *a = &contract->some_call, *b = &contract->every_call;
    for (size_t i = 0; i < contract->declaration->param_count; i++)
        if (a->arguments[i] != b->arguments[i])
            return false;
    return memcmp(&a->memory, &b->memory, sizeof a->memory) == 0 &&
           a->may_return == b->may_return && a->may_unwind == b->may_unwind &&
           a->may_stay == b->may_stay;
}

static void note_param_attributes(ParamContract *param, const Attributes *set) {
    attributes_take(&param->abi, set, set->flags & attributes_with_trait(IS_ABI));
    if (attributes_have(set, ATTR_BYVAL))
        attributes_take(&param->abi, set, set->flags & ATTR_ALIGN);
    if (attributes_have(set, ATTR_CAPTURES)) {
        param->may_keep &= (set->captured & CAPTURE_ALL) == CAPTURE_ALL;
        param->may_return &= (set->captured_by_ret & CAPTURE_ALL) == CAPTURE_ALL;
    }
    // A pointer that comes back, then or later, could be used in ways that these rule out.
    if (attributes_have(set, ATTR_BYVAL | ATTR_SRET | ATTR_DEAD_ON_RETURN))
        param->may_keep = param->may_return = param->may_free = false;
    if (attributes_have(set, ATTR_NOFREE | ATTR_READONLY | ATTR_READNONE | ATTR_DEREFERENCEABLE))
        param->may_free = false;
    if (attributes_have(set, ATTR_INITIALIZES))
        param->initializes = set->initializes;
    if (set->type && set->type->size < param->size)
        param->size = set->type->size;
    param->returned |= attributes_have(set, ATTR_RETURNED);
}

static void note_result_attributes(Contract *contract, const Attributes *set) {
    Attributes *result = &contract->result, before = *result;
    attributes_take(result, set, set->flags);
    if (before.align > result->align)
        attributes_set_align(result, before.align);
    if (before.dereferenceable > result->dereferenceable)
        attributes_set_dereferenceable(result, before.dereferenceable);
    if (before.dereferenceable_or_null > result->dereferenceable_or_null)
        result->dereferenceable_or_null = before.dereferenceable_or_null;
    result->excluded_classes |= before.excluded_classes;
    // Of two ranges, the one inside the other.
    if (before.range.count && intervals_contain(result->range, before.range.items[0].low))
        result->range = before.range;
    contract->returns_no_poison |=
        attributes_have(set, ATTR_NOUNDEF | ATTR_DEREFERENCEABLE | ATTR_DEREFERENCEABLE_OR_NULL);
}

static void note_function_attributes(Contract *contract, const Attributes *set) {
    attributes_take(&contract->allocator, set, set->flags & (ATTR_ALLOCKIND | ATTR_ALLOCSIZE));
    contract->returns_no_poison |= attributes_have(set, ATTR_NOCREATEUNDEFORPOISON);
    for (size_t i = 0; i < contract->declaration->param_count; i++)
        contract->params[i].may_free &= !attributes_have(set, ATTR_NOFREE);
}

static void add_contract(ContractFinder *finder, const Function *declaration, uint32_t id) {
    Arena *arena = finder->arena;
    Contract contract = {.declaration = declaration,
                         .id = id,
                         .some_call = freedom_of(arena, declaration, NULL),
                         .every_call = freedom_of(arena, declaration, NULL),
                         .params = NEW_ARRAY(arena, ParamContract, declaration->param_count)};
    for (size_t i = 0; i < declaration->param_count; i++) {
        const Attributes *set = &declaration->params[i].attributes;
        uint64_t size = set->dereferenceable;
        if (!size && !is_speculatable(&contract))
            size = MODEL_ACCESS_SIZE;
        contract.params[i] =
            (ParamContract){.size = size, .may_keep = true, .may_return = true, .may_free = true};
        note_param_attributes(&contract.params[i], set);
    }
    note_result_attributes(&contract, &declaration->result_attributes);
    note_function_attributes(&contract, &declaration->attributes);
    VEC_PUSH(arena, &finder->contracts, contract);
    map_set_pointer(&finder->positions, declaration,
                    arena_copy(arena, &finder->contracts.count, sizeof(size_t)));
}

static void note_argument(ParamContract *param, Access *access, const Value *argument) {
    const Global *global = as_global(argument);
    const Inst *local = as_op(argument, OP_ALLOCA);
    uint64_t size = global                     ? global->memory_type->size
                    : local                    ? local->memory_type->size
                    : value_is_local(argument) ? UINT64_MAX
                                               : 0;
    if (size < param->size)
        param->size = size;
    if (global && global->constant)
        *access &= ACCESS_READ;
}

static void note_call(ContractFinder *finder, Contract *contract, const Inst *call) {
    const Function *declaration = contract->declaration;
    size_t count = declaration->param_count;
    Freedom freedom = freedom_of(finder->arena, declaration, call);
    for (size_t i = 0; i < count; i++) {
        note_param_attributes(&contract->params[i], call_argument_attributes(call, i));
        note_argument(&contract->params[i], &freedom.arguments[i], inst_operand(call, i));
    }
    note_result_attributes(contract, inst_attributes(call));
    note_function_attributes(contract, call_site_attributes(call));
    contract->tail_called |=
        call->site && (call->site->tail == TAIL_MAY || call->site->tail == TAIL_MUST);
    narrow(&contract->every_call, &freedom, count);
    if (map_get_pointer(&finder->called, declaration))
        widen(&contract->some_call, &freedom, count);
    else
        contract->some_call = freedom;
    map_set_pointer(&finder->called, declaration, call);
}

static const Function *stand_in_for(ContractFinder *finder, const Inst *call) {
    Module *stand_ins = finder->stand_ins;
    for (size_t i = 0; i < stand_ins->functions.count; i++)
        if (call_fits(call, stand_ins->functions.items[i]))
            return stand_ins->functions.items[i];
    const Type *type = call->site->signature;
    size_t index = stand_ins->functions.count;
    Function *declaration =
        function_new(stand_ins, arena_printf(finder->arena, MODEL_CALLEE_PREFIX "%zu", index),
                     type->element, type->fields, type->count);
    declaration->variadic = type->variadic;
    declaration->convention = call_convention(call);
    add_contract(finder, declaration, (uint32_t)(finder->module->functions.count + index));
    return declaration;
}

bool call_fits(const Inst *call, const Function *function) {
    const Type *type = call->site->signature;
    bool fits = function->convention == call_convention(call) &&
                function->variadic == type->variadic && function->param_count == type->count &&
                type_equal(function->return_type, type->element);
    for (size_t i = 0; fits && i < type->count; i++)
        fits = type_equal(function->params[i].value.type, type->fields[i]);
    return fits;
}

bool call_is_indirect(const Inst *inst) {
    return inst_is_call(inst) && value_is_local(call_target(inst));
}

ContractVec contracts_find(Arena *arena, const Module *module, const Module *after) {
    ContractFinder finder = {
        .arena = arena, .module = module, .positions.arena = arena, .called.arena = arena};
    for (size_t i = 0; i < module->functions.count; i++)
        if (needs_model(module->functions.items[i]))
            add_contract(&finder, module->functions.items[i], (uint32_t)i);
    for (size_t i = 0; i < module->functions.count; i++)
        FOR_EACH_BLOCK (block, module->functions.items[i])
            FOR_EACH_INST (inst, block) {
                const Function *callee = call_callee(inst);
                if (call_is_indirect(inst)) {
                    finder.stand_ins = finder.stand_ins ? finder.stand_ins : module_new(arena);
                    callee = stand_in_for(&finder, inst);
                }
                const size_t *position = callee ? map_get_pointer(&finder.positions, callee) : NULL;
                if (position)
                    note_call(&finder, &finder.contracts.items[*position - 1], inst);
            }
    for (size_t i = 0; after && i < after->functions.count; i++) {
        const Function *function = after->functions.items[i];
        if (needs_model(function) && !module_find_function(module, function->name))
            add_contract(&finder, function,
                         (uint32_t)(module->functions.count + finder.contracts.count));
    }
    return finder.contracts;
}
