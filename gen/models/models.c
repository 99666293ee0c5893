// Builds the models that models.h describes. They are compiled and translated for every program,
// so each is a few straight-line instructions.
#include "gen/models/models.h"
#include "ir/legalize/legalize.h"

#include "gen/models/modeller.h"

// Both fit an instruction's immediate on x86-64, and two instructions on riscv64.
enum { HASH_SEED = 0x5bd, HASH_MULTIPLIER = 0x2c1b3c6d, HASH_FOLD = 19 };

static bool logs(const Function *function) {
    return function_memory(function).inaccessible == ACCESS_READ_WRITE &&
           !is_speculatable(function);
}

// The order of calls that log shows anyway; others need state to depend on each other.
static bool needs_state(const Module *module) {
    bool written = false, seen = false;
    for (size_t i = 0; i < module->functions.count; i++) {
        const Function *function = module->functions.items[i];
        if (!needs_model(function))
            continue;
        Access access = function_memory(function).inaccessible;
        written |= access & ACCESS_WRITE;
        seen |= access & ACCESS_READ && function->return_type != type_void();
    }
    return written && seen;
}

static Value *number(Modeller *modeller, const Type *type, int64_t value) {
    return build_constant(&modeller->at, type, (uint64_t)value);
}

static Value *apply(Modeller *modeller, Opcode op, Value *left, int64_t right) {
    return build_binary(&modeller->at, op, left, number(modeller, left->type, right));
}

static Value *equals(Modeller *modeller, Value *left, int64_t right) {
    return build_compare(&modeller->at, ICMP_EQ, left, number(modeller, left->type, right));
}

static Value *resize(Modeller *modeller, Value *value, unsigned bits) {
    if (value->type->bits == bits)
        return value;
    Opcode op = value->type->bits < bits ? OP_ZEXT : OP_TRUNC;
    return build_cast(&modeller->at, op, value, type_int(bits));
}

static void absorb(Modeller *modeller, Value *value) {
    Builder *at = &modeller->at;
    if (value->type->kind == TYPE_FLOAT)
        value = build_cast(at, OP_BITCAST, value, type_int(value->type->bits));
    Value *sum = build_binary(at, OP_ADD, resize(modeller, value, 64), modeller->hash);
    modeller->hash = apply(modeller, OP_MUL, sum, HASH_MULTIPLIER);
}

static void hash_and_store(Modeller *modeller) {
    Builder *at = &modeller->at;
    CellVec cells = find_cells(modeller);
    add_kept_cell(modeller, &cells);
    modeller->hash = number(modeller, type_int(64), HASH_SEED + modeller->declaration->id);
    for (size_t i = 0; i < modeller->model->param_count; i++)
        if (modeller->model->params[i].value.type != type_ptr())
            absorb(modeller, &modeller->model->params[i].value);
    for (const ModelCell *cell = cells.items; cell && cell < cells.items + cells.count; cell++)
        if (cell->access & ACCESS_READ) {
            Value *loaded = build_load(at, type_int(8 * cell->size), cell->address);
            as_inst(loaded)->align = 1;
            absorb(modeller, loaded);
        }
    // A product's low bits ignore its factors' high bits.
    if (as_inst(modeller->hash))
        modeller->hash = build_binary(at, OP_XOR, modeller->hash,
                                      apply(modeller, OP_LSHR, modeller->hash, HASH_FOLD));
    for (const ModelCell *cell = cells.items; cell && cell < cells.items + cells.count; cell++)
        if (cell->access & ACCESS_WRITE) {
            Value *bits = cell->small ? apply(modeller, OP_AND, modeller->hash, 3) : modeller->hash;
            build_store(at, resize(modeller, bits, 8 * cell->size), cell->address)->align = 1;
        }
}

static Value *first_param(Function *model, TypeKind kind, unsigned least_bits) {
    for (size_t i = 0; i < model->param_count; i++) {
        Value *param = &model->params[i].value;
        if (param->type->kind == kind && param->type->bits >= least_bits)
            return param;
    }
    return NULL;
}

// Calls a void function of the runtime.
static void call_runtime(Modeller *modeller, Builder *at, const char *name, Value *const *arguments,
                         size_t count) {
    Function *callee = module_find_function(modeller->models, name);
    if (!callee) {
        const Type *types[] = {arguments[0]->type, arguments[count - 1]->type};
        callee = function_new(modeller->models, name, type_void(), types, count);
    }
    build_call(at, callee, arguments, count);
}

// Ends the model if the condition holds: by exiting, or else with undefined behaviour.
static void end_if(Modeller *modeller, Value *condition, bool exits) {
    Builder end = builder_at_end(block_new(modeller->model, exits ? "exit" : "trap"));
    Block *rest = block_new(modeller->model, "rest");
    build_branch(&modeller->at, condition, end.block, rest);
    Value *status = number(modeller, type_int(32), MODEL_EXIT_STATUS);
    if (exits)
        call_runtime(modeller, &end, "exit", &status, 1);
    build_inst(&end, OP_UNREACHABLE, type_void(), NULL, 0);
    modeller->at = builder_at_end(rest);
}

static void maybe_exit(Modeller *modeller, Value *key) {
    Builder *at = &modeller->at;
    Value *countdown = &own_global(modeller, MODEL_COUNTDOWN_GLOBAL, type_int(32))->value;
    Value *left = apply(modeller, OP_ADD, build_load(at, type_int(32), countdown), -1);
    build_store(at, left, countdown);
    Value *leaves = equals(modeller, left, 0);
    if (key)
        leaves = build_binary(at, OP_OR, leaves, equals(modeller, key, MODEL_EXIT_KEY));
    end_if(modeller, leaves, true);
}

static Value *make_result(Modeller *modeller) {
    const Type *type = modeller->model->return_type;
    if (type->kind == TYPE_INT)
        return resize(modeller, modeller->hash, type->bits);
    if (type->kind == TYPE_FLOAT)
        return build_cast(&modeller->at, OP_SITOFP, resize(modeller, modeller->hash, 16), type);
    if (type->kind == TYPE_VOID)
        return NULL;
    Value *pointer = first_param(modeller->model, TYPE_PTR, 64);
    return pointer ? pointer : outside_global(modeller);
}

static Function *copy_signature(Modeller *modeller, const Function *declaration) {
    const Type **types = NEW_ARRAY(modeller->arena, const Type *, declaration->param_count);
    for (size_t i = 0; i < declaration->param_count; i++)
        types[i] = declaration->params[i].value.type;
    Function *model = function_new(modeller->models, declaration->name, declaration->return_type,
                                   types, declaration->param_count);
    model->attributes.flags = ATTR_NOBUILTIN | (declaration->attributes.flags & ATTR_SPECULATABLE);
    attributes_set_extension(&model->result_attributes,
                             attributes_extension(&declaration->result_attributes));
    for (size_t i = 0; i < declaration->param_count; i++)
        attributes_set_extension(&model->params[i].attributes,
                                 attributes_extension(&declaration->params[i].attributes));
    return model;
}

static void build_model(Modeller *modeller, const Function *declaration) {
    modeller->declaration = declaration;
    modeller->model = copy_signature(modeller, declaration);
    modeller->at = builder_at_end(block_new(modeller->model, "entry"));
    Value *key = first_param(modeller->model, TYPE_INT, 32);
    if (key && !is_speculatable(declaration) && !logs(declaration))
        end_if(modeller, equals(modeller, key, MODEL_TRAP_KEY), false);
    hash_and_store(modeller);
    keep_argument(modeller);
    redirect_pointers(modeller);
    if (logs(declaration)) {
        Value *arguments[] = {number(modeller, type_int(64), declaration->id), modeller->hash};
        call_runtime(modeller, &modeller->at, RUNTIME_LOG_FUNCTION, arguments, 2);
        if (!(declaration->attributes.flags & ATTR_WILLRETURN))
            maybe_exit(modeller, key);
    }
    Value *result = make_result(modeller);
    build_ret(&modeller->at, result);
}

static bool check_names(const Module *module, Error *error) {
    static const char *const reserved[] = {
        MODEL_OUTSIDE_GLOBAL, MODEL_COUNTDOWN_GLOBAL, STATE_GLOBAL,         MODEL_KEEPING_GLOBAL,
        KEPT_GLOBAL,          MODEL_REDIRECT_GLOBAL,  RUNTIME_LOG_FUNCTION, "exit"};
    for (size_t i = 0; i < COUNT_OF(reserved); i++) {
        const Global *global = module_find_global(module, reserved[i]);
        const Function *function = module_find_function(module, reserved[i]);
        if ((global && !global->internal) ||
            (function && !function->internal &&
             (function->first || !is_runtime_function(function->name))))
            return error_set(error, ERROR_UNSUPPORTED,
                             "@%s: unsupported: the models of declared functions need this name; "
                             "rename it",
                             reserved[i]);
    }
    return true;
}

static bool add_models(Case *test, size_t global_limit, Error *error) {
    Module *module = test->module;
    test->models = NULL;
    // Models and inputs honour only what the basic IR has, so nothing else may reach a compiler.
    if (!legalize_module(module, error))
        return false;
    if (!module_foreign_symbol(module))
        return true;
    if (!check_names(module, error))
        return false;
    Modeller modeller = {.arena = module->arena,
                         .module = module,
                         .models = module_new(module->arena),
                         .global_limit = global_limit,
                         .keeps_state = needs_state(module)};
    if (global_limit == WIDE_MODEL_GLOBAL_LIMIT)
        modeller.fields = fields_find(module->arena, module);
    find_allowances(&modeller);
    modeller.kept_size = find_kept_size(&modeller);
    for (size_t i = 0; i < module->globals.count; i++)
        if (module->globals.items[i]->declared)
            mirror_global(&modeller, module->globals.items[i]);
    for (size_t i = 0; i < module->functions.count; i++) {
        Function *function = module->functions.items[i];
        if (needs_model(function)) {
            function->attributes.flags |= ATTR_NOBUILTIN;
            build_model(&modeller, function);
        }
    }
    test->models = modeller.models;
    return true;
}

bool case_add_models(Case *test, Error *error) {
    return add_models(test, MODEL_GLOBAL_LIMIT, error);
}

bool case_add_wide_models(Case *test, Error *error) {
    return add_models(test, WIDE_MODEL_GLOBAL_LIMIT, error);
}
