// Builds the models that models.h describes. They are compiled and translated for every program,
// so each is a few straight-line instructions.
#include "ir/case/models.h"

#include "ir/case/fields.h"
#include "ir/core/build.h"

#define STATE_GLOBAL "loopfuzz_state"

// Both fit an instruction's immediate on x86-64, and two instructions on riscv64.
enum { HASH_SEED = 0x5bd, HASH_MULTIPLIER = 0x2c1b3c6d, HASH_FOLD = 19 };
enum { OUTSIDE_SIZE = 64 };

// A few bytes that a model reads or writes.
typedef struct Cell {
    Value *address;
    unsigned size;
    Access access;
    bool small; // it may be an index or a count, so it gets a small number
} Cell;

typedef VEC(Cell) CellVec;

// What all calls allow a model to do with one pointer parameter.
typedef struct Allowance {
    uint64_t size;
    Access access;
} Allowance;

typedef struct Modeller {
    Arena *arena;
    Module *module;
    Module *models;
    Allowance **allowances; // by function id and parameter
    size_t global_limit;
    Fields fields; // none, unless the models are wide
    bool keeps_state;
    // For the model at hand.
    const Function *declaration;
    Function *model;
    Builder at;
    Value *hash;
} Modeller;

static bool needs_model(const Function *function) {
    return !function->first && !is_runtime_function(function->name);
}

static bool is_speculatable(const Function *function) {
    return function->attributes & ATTR_SPECULATABLE;
}

static bool logs(const Function *function) {
    return function->memory.inaccessible == ACCESS_READ_WRITE && !is_speculatable(function);
}

// The order of calls that log shows anyway; others need state to depend on each other.
static bool needs_state(const Module *module) {
    bool written = false, seen = false;
    for (size_t i = 0; i < module->functions.count; i++) {
        const Function *function = module->functions.items[i];
        if (!needs_model(function))
            continue;
        Access access = function->memory.inaccessible;
        written |= access & ACCESS_WRITE;
        seen |= access & ACCESS_READ && function->return_type != type_void();
    }
    return written && seen;
}

static void narrow_allowance(Allowance *allowance, const Value *argument) {
    const Global *global = as_global(argument);
    const Inst *local = as_op(argument, OP_ALLOCA);
    uint64_t size = global                  ? global->memory_type->size
                    : local                 ? local->memory_type->size
                    : as_constant(argument) ? 0
                                            : UINT64_MAX;
    if (size < allowance->size)
        allowance->size = size;
    if (global && global->constant)
        allowance->access &= ACCESS_READ;
}

static Allowance *declared_allowances(Arena *arena, const Function *function) {
    Allowance *allowances = NEW_ARRAY(arena, Allowance, function->param_count);
    for (size_t i = 0; i < function->param_count; i++) {
        uint64_t size = function->params[i].dereferenceable;
        if (!size && !is_speculatable(function))
            size = MODEL_ACCESS_SIZE;
        allowances[i] = (Allowance){size, function->memory.argument & ~function->params[i].denied};
    }
    return allowances;
}

static void find_allowances(Modeller *modeller) {
    const Module *module = modeller->module;
    modeller->allowances = NEW_ARRAY(modeller->arena, Allowance *, module->functions.count);
    for (size_t i = 0; i < module->functions.count; i++)
        if (needs_model(module->functions.items[i]))
            modeller->allowances[i] =
                declared_allowances(modeller->arena, module->functions.items[i]);
    for (size_t i = 0; i < module->functions.count; i++)
        FOR_EACH_BLOCK (block, module->functions.items[i])
            FOR_EACH_INST (inst, block) {
                Allowance *allowances =
                    inst->op == OP_CALL ? modeller->allowances[inst->callee->id] : NULL;
                for (size_t j = 0; allowances && j < inst->callee->param_count; j++)
                    narrow_allowance(&allowances[j], inst_operand(inst, j));
            }
}

static Global *own_global(Modeller *modeller, const char *name, const Type *type) {
    Global *global = module_find_global(modeller->models, name);
    return global ? global : global_new(modeller->models, name, type);
}

static Global *mirror_global(Modeller *modeller, const Global *original) {
    Global *global = own_global(modeller, original->value.name, original->memory_type);
    global->align = original->align;
    global->constant = original->constant;
    global->declared = !original->declared;
    return global;
}

static Value *outside_global(Modeller *modeller) {
    const Type *type = type_array(modeller->arena, type_int(64), OUTSIDE_SIZE / 8);
    return &own_global(modeller, MODEL_OUTSIDE_GLOBAL, type)->value;
}

static void add_cell(Modeller *modeller, CellVec *cells, Value *address, uint64_t room,
                     Access access) {
    unsigned size = room >= 8 ? 8 : room >= 4 ? 4 : room >= 2 ? 2 : (unsigned)room;
    if (is_speculatable(modeller->declaration))
        access &= ACCESS_READ;
    if (size && access)
        VEC_PUSH(modeller->arena, cells, (Cell){address, size, access, false});
}

// Adds the fields that lie between the offsets `start` and `end`.
static void add_field_cells(Modeller *modeller, CellVec *cells, Value *base, FieldVec fields,
                            uint64_t start, uint64_t end, Access access) {
    for (size_t i = 0; i < fields.count && cells->count < WIDE_MODEL_CELL_LIMIT; i++) {
        Field field = fields.items[i];
        Access allowed = access & (field.local ? ACCESS_WRITE : ACCESS_READ_WRITE) &
                         (is_speculatable(modeller->declaration) ? ACCESS_READ : ACCESS_READ_WRITE);
        if (!allowed || field.offset < start || field.offset + field.size > end)
            continue;
        Value *offset = build_constant(&modeller->at, type_int(64), field.offset);
        Value *address = build_gep(&modeller->at, type_int(8), base, &offset, 1);
        VEC_PUSH(modeller->arena, cells, (Cell){address, field.size, allowed, true});
    }
}

// The bytes at the start of a global that a model may touch.
static uint64_t leading_number_size(const Global *global) {
    if (global->internal || global->constant || !global->memory_type->size)
        return 0;
    const Type *type = global->memory_type;
    while (type->kind == TYPE_ARRAY || (type->kind == TYPE_STRUCT && type->count))
        type = type->kind == TYPE_ARRAY ? type->element : type->fields[0];
    if (type->kind == TYPE_PTR || type->bits % 8)
        return 0;
    return type->bits / 8 < MODEL_ACCESS_SIZE ? type->bits / 8 : MODEL_ACCESS_SIZE;
}

static void add_other_cells(Modeller *modeller, CellVec *cells, Access access) {
    size_t count = 0;
    for (size_t i = 0; i < modeller->module->globals.count && count < modeller->global_limit; i++) {
        const Global *global = modeller->module->globals.items[i];
        uint64_t size = leading_number_size(global);
        if (size) {
            add_cell(modeller, cells, &mirror_global(modeller, global)->value, size, access);
            count++;
        }
        FieldVec fields = fields_of_global(&modeller->fields, global);
        if (fields.count && !global->internal && !global->constant)
            add_field_cells(modeller, cells, &mirror_global(modeller, global)->value, fields, size,
                            UINT64_MAX, access);
    }
    if (count < modeller->global_limit)
        add_cell(modeller, cells, outside_global(modeller), MODEL_ACCESS_SIZE, access);
}

static CellVec find_cells(Modeller *modeller) {
    const Function *declaration = modeller->declaration;
    CellVec cells = {0};
    for (size_t i = 0; i < declaration->param_count; i++) {
        const Allowance *allowance = &modeller->allowances[declaration->id][i];
        Value *param = &modeller->model->params[i].value;
        if (param->type != type_ptr())
            continue;
        Access denied = fields_denied_access(&modeller->fields, &declaration->params[i]);
        add_cell(modeller, &cells, param, allowance->size, allowance->access & ~denied);
        add_field_cells(
            modeller, &cells, param, fields_of_param(&modeller->fields, &declaration->params[i]),
            MODEL_ACCESS_SIZE, is_speculatable(declaration) ? allowance->size : UINT64_MAX,
            allowance->access);
    }
    if (declaration->memory.other)
        add_other_cells(modeller, &cells, declaration->memory.other);
    if (declaration->memory.inaccessible && modeller->keeps_state) {
        Global *state = own_global(modeller, STATE_GLOBAL, type_int(64));
        state->internal = true;
        add_cell(modeller, &cells, &state->value, 8, declaration->memory.inaccessible);
    }
    return cells;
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
    modeller->hash = number(modeller, type_int(64), HASH_SEED + modeller->declaration->id);
    for (size_t i = 0; i < modeller->model->param_count; i++)
        if (modeller->model->params[i].value.type != type_ptr())
            absorb(modeller, &modeller->model->params[i].value);
    for (const Cell *cell = cells.items; cell && cell < cells.items + cells.count; cell++)
        if (cell->access & ACCESS_READ) {
            Value *loaded = build_load(at, type_int(8 * cell->size), cell->address);
            as_inst(loaded)->align = 1;
            absorb(modeller, loaded);
        }
    // A product's low bits ignore its factors' high bits.
    if (as_inst(modeller->hash))
        modeller->hash = build_binary(at, OP_XOR, modeller->hash,
                                      apply(modeller, OP_LSHR, modeller->hash, HASH_FOLD));
    for (const Cell *cell = cells.items; cell && cell < cells.items + cells.count; cell++)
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
    model->attributes = ATTR_NOBUILTIN | (declaration->attributes & ATTR_SPECULATABLE);
    model->return_extension = declaration->return_extension;
    for (size_t i = 0; i < declaration->param_count; i++)
        model->params[i].extension = declaration->params[i].extension;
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
    if (logs(declaration)) {
        Value *arguments[] = {number(modeller, type_int(64), declaration->id), modeller->hash};
        call_runtime(modeller, &modeller->at, RUNTIME_LOG_FUNCTION, arguments, 2);
        if (!(declaration->attributes & ATTR_WILLRETURN))
            maybe_exit(modeller, key);
    }
    Value *result = make_result(modeller);
    build_ret(&modeller->at, result);
}

static bool check_names(const Module *module, Error *error) {
    static const char *const reserved[] = {MODEL_OUTSIDE_GLOBAL, MODEL_COUNTDOWN_GLOBAL,
                                           STATE_GLOBAL, RUNTIME_LOG_FUNCTION, "exit"};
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
    for (size_t i = 0; i < module->globals.count; i++)
        if (module->globals.items[i]->declared)
            mirror_global(&modeller, module->globals.items[i]);
    for (size_t i = 0; i < module->functions.count; i++) {
        Function *function = module->functions.items[i];
        if (needs_model(function)) {
            function->attributes |= ATTR_NOBUILTIN;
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
