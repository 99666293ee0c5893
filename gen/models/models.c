// Builds the models that models.h describes. Narrow ones are compiled and translated for every
// generated program, so each is a few straight-line instructions.
#include "gen/models/models.h"

#include "gen/models/modeller.h"
#include "ir/case/library.h"
#include "support/file.h"

enum { HASH_SEED = 0x5bd, HASH_FOLD = 19 };

static bool logs(const Freedom *freedom) {
    return freedom->memory.inaccessible == ACCESS_READ_WRITE;
}

// The order of calls that log shows anyway; others need state to depend on each other.
static bool needs_state(ContractVec contracts) {
    bool written = false, seen = false;
    for (size_t i = 0; i < contracts.count; i++) {
        const Contract *contract = &contracts.items[i];
        Access access = contract->some_call.memory.inaccessible;
        written |= access & ACCESS_WRITE;
        seen |= access & ACCESS_READ && contract->declaration->return_type != type_void();
    }
    return written && seen;
}

static void hash_and_store(Modeller *modeller) {
    Builder *at = &modeller->at;
    modeller->hash = model_number(modeller, type_int(64), HASH_SEED + modeller->contract->id);
    for (size_t i = 0; i < modeller->model->param_count; i++)
        absorb(modeller, &modeller->model->params[i].value);
    initialize_arguments(modeller);
    CellVec cells = find_cells(modeller);
    add_kept_cell(modeller, &cells);
    for (const ModelCell *cell = cells.items; cell && cell < cells.items + cells.count; cell++)
        if (cell->access & ACCESS_READ) {
            Value *loaded = build_load(at, type_int(8 * cell->size), cell->address);
            as_inst(loaded)->align = 1;
            absorb(modeller, loaded);
        }
    // A product's low bits ignore its factors' high bits.
    if (as_inst(modeller->hash))
        modeller->hash = build_binary(at, OP_XOR, modeller->hash,
                                      model_apply(modeller, OP_LSHR, modeller->hash, HASH_FOLD));
    for (const ModelCell *cell = cells.items; cell && cell < cells.items + cells.count; cell++)
        if (cell->access & ACCESS_WRITE) {
            Value *bits =
                cell->small ? model_apply(modeller, OP_AND, modeller->hash, 3) : modeller->hash;
            build_store(at, model_resize(modeller, bits, 8 * cell->size), cell->address)->align = 1;
        }
}

static Value *find_key(Function *model) {
    for (size_t i = 0; i < model->param_count; i++) {
        Value *param = &model->params[i].value;
        if (param->type->kind == TYPE_INT && param->type->bits >= 32 && !type_is_wide(param->type))
            return param;
    }
    return NULL;
}

// Goes on where the condition holds, and returns the place to go on where it does not.
static Builder begin_if(Modeller *modeller, Value *condition, const char *name) {
    Block *then = block_new(modeller->model, name), *rest = block_new(modeller->model, "rest");
    build_branch(&modeller->at, condition, then, rest);
    modeller->at = builder_at_end(then);
    return builder_at_end(rest);
}

static void end_block(Modeller *modeller) {
    build_inst(&modeller->at, OP_UNREACHABLE, type_void(), NULL, 0);
}

static void trap_if(Modeller *modeller, Value *condition) {
    Builder rest = begin_if(modeller, condition, "trap");
    end_block(modeller);
    modeller->at = rest;
}

static void end_with(Modeller *modeller, const char *primitive) {
    call_runtime(modeller, primitive, type_void(), NULL, 0);
    end_block(modeller);
}

static void end_on_request(Modeller *modeller, ModelStop kind, const char *primitive) {
    Value *is_asked = model_equals(modeller, BEHAVIOUR_FIELD(modeller, stop), kind);
    Builder rest = begin_if(modeller, is_asked, "asked");
    end_with(modeller, primitive);
    modeller->at = rest;
}

static bool has_own_exit(const Module *module) {
    const Function *function = module_find_function(module, "exit");
    return function ? !function->internal && (function->first || function->unsupported)
                    : module_find_global(module, "exit") != NULL;
}

// Ends the call without a return.
static void stop(Modeller *modeller) {
    const Freedom *freedom = &modeller->freedom;
    bool exits = freedom->may_stay && logs(freedom) && !has_own_exit(modeller->module);
    if (modeller->wide && freedom->may_stay && freedom->may_unwind)
        end_on_request(modeller, STOP_BY_UNWINDING, PRIMITIVE_UNWIND);
    if (modeller->wide && exits)
        end_on_request(modeller, STOP_BY_HANGING, PRIMITIVE_HANG);
    Value *status = model_number(modeller, type_int(32), MODEL_EXIT_STATUS);
    if (exits)
        call_runtime(modeller, "exit", type_void(), &status, 1);
    else if (freedom->may_stay || freedom->may_unwind)
        call_runtime(modeller, freedom->may_stay ? PRIMITIVE_HANG : PRIMITIVE_UNWIND, type_void(),
                     NULL, 0);
    end_block(modeller);
}

static Value *countdown_runs_out(Modeller *modeller) {
    Builder *at = &modeller->at;
    Value *countdown = &own_global(modeller, MODEL_COUNTDOWN_GLOBAL, type_int(32))->value;
    Value *left = model_apply(modeller, OP_ADD, build_load(at, type_int(32), countdown), -1);
    build_store(at, left, countdown);
    return model_equals(modeller, left, 0);
}

// The hash may be poison, which must not matter unless the behaviour asks for a stop.
static Value *hash_says_stop(Modeller *modeller) {
    Builder *at = &modeller->at;
    Value *salted = build_binary(at, OP_XOR, model_resize(modeller, modeller->hash, 8),
                                 BEHAVIOUR_FIELD(modeller, stop_bits));
    Value *masked = build_binary(at, OP_AND, salted, BEHAVIOUR_FIELD(modeller, stop_mask));
    return build_select(at, model_equals(modeller, BEHAVIOUR_FIELD(modeller, stop), STOP_NEVER),
                        model_number(modeller, type_int(1), 0), model_equals(modeller, masked, 0));
}

static Value *either(Modeller *modeller, Value *first, Value *second) {
    return first ? build_binary(&modeller->at, OP_OR, first, second) : second;
}

static void maybe_stop(Modeller *modeller, Value *key) {
    const Freedom *freedom = &modeller->freedom;
    if (!freedom->may_stay && !freedom->may_unwind)
        return;
    Value *due = NULL;
    if (logs(freedom) && (freedom->may_stay || modeller->wide))
        due = countdown_runs_out(modeller);
    if (key)
        due = either(modeller, due, model_equals(modeller, key, MODEL_EXIT_KEY));
    if (modeller->wide)
        due = either(modeller, due, hash_says_stop(modeller));
    if (!due)
        return;
    Builder rest = begin_if(modeller, due, "stop");
    stop(modeller);
    modeller->at = rest;
}

static void free_on_request(Modeller *modeller, Value *pointer) {
    Value *is_asked = model_equals(modeller, BEHAVIOUR_FIELD(modeller, frees), true);
    Builder rest = begin_if(modeller, is_asked, "free");
    call_runtime(modeller, PRIMITIVE_FREE, type_void(), &pointer, 1);
    build_jump(&modeller->at, rest.block);
    modeller->at = rest;
}

static void free_arguments(Modeller *modeller) {
    const Contract *contract = modeller->contract;
    for (size_t i = 0; i < modeller->model->param_count; i++) {
        Value *pointer = &modeller->model->params[i].value;
        if (pointer->type != type_ptr())
            continue;
        if (contract->allocator.alloc_kind & ALLOC_FREE &&
            param_has(&contract->declaration->params[i], ATTR_ALLOCPTR))
            call_runtime(modeller, PRIMITIVE_FREE, type_void(), &pointer, 1);
        else if (modeller->wide && contract->params[i].may_free &&
                 modeller->freedom.arguments[i] & ACCESS_WRITE)
            free_on_request(modeller, pointer);
    }
}

// `key` may be NULL.
static void build_body(Modeller *modeller, Freedom freedom, Value *key) {
    modeller->freedom = freedom;
    if (key && !is_speculatable(modeller->contract) && !logs(&freedom))
        trap_if(modeller, model_equals(modeller, key, MODEL_TRAP_KEY));
    hash_and_store(modeller);
    keep_argument(modeller);
    redirect_pointers(modeller);
    free_arguments(modeller);
    if (logs(&freedom)) {
        Value *arguments[] = {model_number(modeller, type_int(64), modeller->contract->id),
                              modeller->hash};
        call_runtime(modeller, RUNTIME_LOG_FUNCTION, type_void(), arguments, 2);
    }
    if (!freedom.may_return) {
        stop(modeller);
        return;
    }
    maybe_stop(modeller, key);
    Value *result = make_result(modeller);
    build_ret(&modeller->at, result);
}

// Builds the body for this manner and the gentler ones that have none yet.
static void build_manner(Modeller *modeller, ModelManner manner, Freedom freedom, Value *key) {
    Value *is_asked = build_compare(&modeller->at, ICMP_UGE, BEHAVIOUR_FIELD(modeller, manner),
                                    model_number(modeller, type_int(8), manner));
    Builder rest = begin_if(modeller, is_asked, "manner");
    build_body(modeller, freedom, key);
    modeller->at = rest;
}

static void read_behaviour(Modeller *modeller) {
    const Type *type = type_int(64);
    Value *all =
        build_load(&modeller->at, type, &own_global(modeller, BEHAVIOUR_GLOBAL, type)->value);
    uint64_t bit = UINT64_C(1) << (8 * offsetof(ModelBehaviour, exempt) +
                                   modeller->contract->id % MODEL_EXEMPT_BITS);
    Value *applies = model_equals(modeller, model_apply(modeller, OP_AND, all, (int64_t)bit), 0);
    modeller->behaviour =
        build_select(&modeller->at, applies, all, model_number(modeller, type, 0));
}

static void build_wide_bodies(Modeller *modeller, Value *key) {
    const Contract *contract = modeller->contract;
    read_behaviour(modeller);
    Freedom idle = contract->every_call;
    idle.memory = memory_everywhere(ACCESS_NONE);
    idle.arguments = NEW_ARRAY(modeller->arena, Access, modeller->model->param_count);
    Freedom logging = idle;
    logging.memory.inaccessible = contract->every_call.memory.inaccessible;
    if (logging.memory.inaccessible)
        build_manner(modeller, MANNER_IDLE, idle, NULL);
    build_manner(modeller, MANNER_ONLY_LOGS, logging, NULL);
    if (!freedoms_equal(contract))
        build_manner(modeller, MANNER_AS_EVERY_CALL, contract->every_call, key);
    build_body(modeller, contract->some_call, key);
}

static Function *copy_signature(Modeller *modeller, const Contract *contract) {
    const Function *declaration = contract->declaration;
    TypeTable *table = modeller->models->types;
    const Type **types = NEW_ARRAY(modeller->arena, const Type *, declaration->param_count);
    for (size_t i = 0; i < declaration->param_count; i++)
        types[i] = type_intern(table, declaration->params[i].value.type);
    Function *model =
        function_new(modeller->models, declaration->name,
                     type_intern(table, declaration->return_type), types, declaration->param_count);
    model->variadic = declaration->variadic;
    model->convention = declaration->convention;
    model->attributes.flags = ATTR_NOBUILTIN | (declaration->attributes.flags & ATTR_SPECULATABLE);
    attributes_set_extension(&model->result_attributes, attributes_extension(&contract->result));
    for (size_t i = 0; i < declaration->param_count; i++) {
        model->params[i].attributes = contract->params[i].abi;
        model->params[i].attributes.type = type_intern(table, contract->params[i].abi.type);
    }
    return model;
}

static void build_model(Modeller *modeller, const Contract *contract) {
    modeller->contract = contract;
    modeller->model = copy_signature(modeller, contract);
    modeller->at = builder_at_end(block_new(modeller->model, "entry"));
    if (modeller->wide)
        build_wide_bodies(modeller, find_key(modeller->model));
    else
        build_body(modeller, contract->every_call, find_key(modeller->model));
}

// Whether the module's symbol of this name would clash with the models' own.
static bool takes_name(const Module *module, const char *name) {
    const Global *global = module_find_global(module, name);
    const Function *function = module_find_function(module, name);
    return (global && !global->internal) ||
           (function && !function->internal && !library_knows(function));
}

static bool check_names(const Modeller *modeller, Error *error) {
    const Module *models = modeller->models;
    for (size_t i = 0; i < models->globals.count + models->functions.count; i++) {
        const Function *function = i < models->functions.count ? models->functions.items[i] : NULL;
        const char *name = function
                               ? function->name
                               : models->globals.items[i - models->functions.count]->value.name;
        bool is_own = has_prefix(name, RESERVED_PREFIX) || (function && !function->first);
        if (is_own && takes_name(modeller->module, name))
            return error_set(error, ERROR_UNSUPPORTED,
                             "@%s: unsupported: the models of declared functions need this name; "
                             "rename it",
                             name);
    }
    return true;
}

// A compiler must not take a modelled function for the library's function of that name.
static void mark_nobuiltin(Module *module, const Module *models) {
    for (size_t i = 0; i < models->functions.count; i++) {
        const Function *model = models->functions.items[i];
        Function *declaration = model->first ? module_find_function(module, model->name) : NULL;
        if (declaration)
            declaration->attributes.flags |= ATTR_NOBUILTIN;
    }
    for (size_t i = 0; i < module->functions.count; i++)
        FOR_EACH_BLOCK (block, module->functions.items[i])
            FOR_EACH_INST (inst, block)
                if (attributes_have(call_site_attributes(inst), ATTR_BUILTIN) &&
                    call_callee(inst) && module_find_function(models, call_callee(inst)->name))
                    inst_remove_attributes(module, inst, ATTR_BUILTIN);
}

static void define_globals(Modeller *modeller, const Module *module) {
    for (size_t i = 0; i < module->globals.count; i++) {
        const Global *global = module->globals.items[i];
        if (global->declared && !global->unsupported &&
            (module == modeller->module ||
             !module_find_global(modeller->module, global->value.name)))
            mirror_global(modeller, global);
    }
}

// `after` may be NULL.
static bool add_models(Case *test, const Module *after, bool wide, Error *error) {
    Module *module = test->module;
    test->models = NULL;
    ContractVec contracts = contracts_find(module->arena, module, after);
    if (!contracts.count && !after && !module_foreign_symbol(module))
        return true;
    Modeller modeller = {.arena = module->arena,
                         .module = module,
                         .models = module_new(module->arena),
                         .contracts = contracts,
                         .wide = wide,
                         .keeps_state = needs_state(contracts)};
    if (wide)
        modeller.fields = fields_find(module->arena, module);
    modeller.kept_size = find_kept_size(&modeller);
    define_globals(&modeller, module);
    if (after)
        define_globals(&modeller, after);
    for (size_t i = 0; i < contracts.count; i++)
        build_model(&modeller, &contracts.items[i]);
    if (!check_names(&modeller, error))
        return false;
    mark_nobuiltin(module, modeller.models);
    if (contracts.count || modeller.models->globals.count)
        test->models = modeller.models;
    return true;
}

bool case_add_models(Case *test, Error *error) {
    return add_models(test, NULL, false, error);
}

bool case_add_wide_models(Case *test, Error *error) {
    return add_models(test, NULL, true, error);
}

bool case_add_models_of_pair(Case *test, const Module *after, Error *error) {
    return add_models(test, after, true, error);
}
