// What is basic already, and what can be made so.
#include "ir/core/unsupported.h"
#include "ir/legalize/expand.h"
#include "ir/legalize/legalizer.h"
#include "ir/llvm/print.h"

bool opcode_is_basic(Opcode op) {
    static const bool listed[OPCODE_COUNT] = {
        [OP_FADD] = true,
        [OP_FSUB] = true,
        [OP_FMUL] = true,
        [OP_FDIV] = true,
        [OP_FNEG] = true,
        [OP_FABS] = true,
        [OP_ABS] = true,
        [OP_FSHL] = true,
        [OP_FSHR] = true,
        [OP_ICMP] = true,
        [OP_FCMP] = true,
        [OP_SELECT] = true,
        [OP_FREEZE] = true,
        [OP_PHI] = true,
        [OP_ALLOCA] = true,
        [OP_GEP] = true,
        [OP_LOAD] = true,
        [OP_STORE] = true,
        [OP_FENCE] = true,
        [OP_MEMCPY] = true,
        [OP_MEMMOVE] = true,
        [OP_MEMSET] = true,
        [OP_LIFETIME_START] = true,
        [OP_LIFETIME_END] = true,
        [OP_ASSUME] = true,
        [OP_CALL] = true,
        [OP_JUMP] = true,
        [OP_BRANCH] = true,
        [OP_SWITCH] = true,
        [OP_RET] = true,
        [OP_UNREACHABLE] = true,
    };
    return listed[op] || opcode_has(op, TRAIT_INT_BINARY | TRAIT_CAST);
}

bool opcode_is_dropped(Opcode op) {
    return opcode_has(op, TRAIT_HINT) || op == OP_SCOPE_DECL || op == OP_SIDEEFFECT ||
           op == OP_INVARIANT_START || op == OP_INVARIANT_END || op == OP_LAUNDER_GROUP ||
           op == OP_STRIP_GROUP;
}

static bool is_basic_or_void(const Type *type) {
    return type_is_basic(type) || type->kind == TYPE_VOID;
}

// The first type in it that is neither basic nor an aggregate, or NULL.
static const Type *odd_member(const Type *type) {
    if (type->kind == TYPE_ARRAY)
        return odd_member(type->element);
    if (type->kind != TYPE_STRUCT)
        return is_basic_or_void(type) ? NULL : type;
    const Type *odd = NULL;
    for (size_t i = 0; !odd && i < type->count; i++)
        if (!i || type->fields[i] != type->fields[i - 1])
            odd = odd_member(type->fields[i]);
    return odd;
}

bool memory_type_is_basic(const Type *type) {
    return !odd_member(type);
}

bool signature_is_basic(const Function *function) {
    bool basic = is_basic_or_void(function->return_type) && function->convention == CONVENTION_C;
    for (size_t i = 0; i < function->param_count; i++)
        basic &= type_is_basic(function->params[i].value.type) &&
                 !param_has(&function->params[i], ATTR_BYVAL);
    return basic;
}

static bool inst_is_basic(const Inst *inst) {
    if (!opcode_is_basic(inst->op) || inst->flags & ~BASIC_FLAGS || inst->site ||
        inst->attributes || inst->metadata || !is_basic_or_void(inst->value.type) ||
        (inst->memory_type && !memory_type_is_basic(inst->memory_type)) ||
        (inst->tag && (inst->tag->immutable || (inst->op != OP_LOAD && inst->op != OP_STORE))))
        return false;
    for (size_t i = 0, count = inst_argument_count(inst); i < count; i++)
        if (!type_is_basic(inst_operand(inst, i)->type) || as_function(inst_operand(inst, i)))
            return false;
    return true;
}

static bool function_is_basic(const Function *function) {
    MemoryEffects memory = function_memory(function);
    if (function->unsupported || function->linkage || function->unnamed_addr ||
        function->personality || (function->variadic && function->first) ||
        !signature_is_basic(function) || function_has(function, ~BASIC_FUNCTION_ATTRIBUTES) ||
        memory.error_number != memory.other ||
        attributes_have(&function->result_attributes, ~BASIC_RESULT_ATTRIBUTES))
        return false;
    for (size_t i = 0; i < function->param_count; i++)
        if (param_has(&function->params[i],
                      ~(BASIC_PARAM_ATTRIBUTES | (function->first ? 0 : ACCESS_ATTRIBUTES))))
            return false;
    FOR_EACH_BLOCK (block, function)
        FOR_EACH_INST (inst, block)
            if (!inst_is_basic(inst))
                return false;
    return true;
}

static const Function *pointed_function(const Global *global) {
    for (size_t i = 0; i < global->pointers.count; i++)
        if (as_function(global->pointers.items[i].target))
            return as_function(global->pointers.items[i].target);
    return NULL;
}

bool module_is_basic(const Module *module) {
    for (size_t i = 0; i < module->globals.count; i++) {
        const Global *global = module->globals.items[i];
        if (global->unsupported || global->linkage || global->unnamed_addr || global->per_thread ||
            global->undefined || !memory_type_is_basic(global->memory_type) ||
            pointed_function(global))
            return false;
    }
    for (size_t i = 0; i < module->functions.count; i++)
        if (!function_is_basic(module->functions.items[i]))
            return false;
    return !module->unsupported;
}

// Each of the following names what cannot be lowered, or gives NULL.

static const char *type_obstacle(Arena *arena, const Type *type) {
    const Type *odd = odd_member(type);
    if (!odd)
        return NULL;
    StrBuf text = {.arena = arena};
    strbuf_puts(&text, odd->kind == TYPE_VECTOR ? "vector type "
                       : odd->kind == TYPE_INT  ? "integer type "
                                                : "type ");
    print_type(&text, odd);
    return text.data;
}

static const char *value_type_obstacle(Arena *arena, const Type *type) {
    if (type_is_aggregate(type) && type_leaf_count(type) > LEGALIZE_MAX_PIECES)
        return arena_printf(arena, "aggregate value of over %d scalars", LEGALIZE_MAX_PIECES);
    return type_obstacle(arena, type);
}

// The convention of an internal function is ours to choose.
static const char *signature_obstacle(Arena *arena, const Function *function) {
    if (function->convention != CONVENTION_C &&
        !(function->convention == CONVENTION_FAST && function->internal))
        return arena_printf(arena, "calling convention %u", function->convention);
    if (function->variadic && function->first && function->linkage != LINKAGE_AVAILABLE_EXTERNALLY)
        return "definition of a variadic function";
    if (function->linkage == LINKAGE_EXTERN_WEAK)
        return "weak declaration";
    if (function_has(function, ATTR_STRICTFP | ATTR_NULL_POINTER_IS_VALID))
        return function_has(function, ATTR_STRICTFP) ? "attribute strictfp"
                                                     : "attribute null_pointer_is_valid";
    const char *obstacle = value_type_obstacle(arena, function->return_type);
    if (!obstacle && !function->internal && type_is_aggregate(function->return_type))
        return "aggregate result of an external function";
    for (size_t i = 0; !obstacle && i < function->param_count; i++) {
        const Param *param = &function->params[i];
        if (!function->internal && type_is_aggregate(param->value.type))
            return "aggregate parameter of an external function";
        if (!function->internal && param_has(param, ATTR_BYVAL))
            return "byval parameter of an external function";
        obstacle = param_has(param, ATTR_BYVAL) ? type_obstacle(arena, param->attributes.type)
                                                : value_type_obstacle(arena, param->value.type);
    }
    return obstacle;
}

static const char *call_obstacle(Arena *arena, const Inst *call) {
    const Function *callee = call_callee(call), *named = as_function(call_target(call));
    if (!callee)
        return named ? arena_printf(arena, "call of @%s with another signature than its own",
                                    named->name)
                     : "indirect call";
    if (call->site && call->site->bundle_count)
        return "operand bundle";
    for (size_t i = callee->param_count; i < inst_argument_count(call); i++)
        if (type_is_aggregate(inst_operand(call, i)->type) ||
            call_argument_has(call, i, ATTR_BYVAL))
            return "aggregate as a variadic argument";
    return signature_obstacle(arena, callee);
}

static const char *address_obstacle(Arena *arena, const Value *value) {
    const Compound *compound = as_compound(value);
    const char *obstacle = NULL;
    for (size_t i = 0; compound && !obstacle && i < compound->count; i++)
        obstacle = address_obstacle(arena, compound->members[i]);
    if (as_function(value))
        return arena_printf(arena, "address of function @%s", value->name);
    const Global *global = as_global(value);
    if (global && (global->per_thread || global->linkage == LINKAGE_EXTERN_WEAK))
        return global->per_thread ? "thread-local variable" : "weak declaration";
    return obstacle;
}

static const char *opcode_obstacle(Arena *arena, Opcode op) {
    if (opcode_is_basic(op) || opcode_is_dropped(op) || expander_find(op) ||
        op == OP_EXTRACTVALUE || op == OP_INSERTVALUE)
        return NULL;
    if (op == OP_DYNAMIC_ALLOCA)
        return "dynamic alloca";
    return arena_printf(arena, "%s %s",
                        opcode_has(op, TRAIT_INTRINSIC) ? "intrinsic" : "instruction",
                        opcode_table[op].name);
}

static const char *inst_obstacle(Arena *arena, const Inst *inst) {
    bool splits = wide_is_lowerable(inst);
    const char *obstacle = splits ? NULL : value_type_obstacle(arena, inst->value.type);
    for (size_t i = 0; !obstacle && !splits && i < inst_argument_count(inst); i++)
        obstacle = value_type_obstacle(arena, inst_operand(inst, i)->type);
    if (!obstacle && inst->memory_type)
        obstacle = type_obstacle(arena, inst->memory_type);
    if (!obstacle)
        obstacle = opcode_obstacle(arena, inst->op);
    if (!obstacle && inst->op == OP_CALL)
        obstacle = call_obstacle(arena, inst);
    for (size_t i = 0; !obstacle && i < inst_argument_count(inst); i++)
        obstacle = address_obstacle(arena, inst_operand(inst, i));
    return obstacle;
}

// A declaration is judged where it is used.
static const char *function_obstacle(Arena *arena, const Function *function) {
    if (!function->first || function->linkage == LINKAGE_AVAILABLE_EXTERNALLY)
        return NULL;
    const char *obstacle = signature_obstacle(arena, function);
    FOR_EACH_BLOCK (block, function)
        for (const Inst *inst = block->first; inst && !obstacle; inst = inst->next)
            obstacle = inst_obstacle(arena, inst);
    return obstacle;
}

static const char *global_obstacle(Arena *arena, const Global *global) {
    if (global->declared)
        return NULL;
    const char *obstacle =
        global->per_thread ? "thread-local variable" : type_obstacle(arena, global->memory_type);
    for (size_t i = 0; !obstacle && i < global->pointers.count; i++)
        obstacle = address_obstacle(arena, global->pointers.items[i].target);
    return obstacle;
}

bool legalize_check(const Module *module, Error *error) {
    if (module_unsupported(module))
        return unsupported_error(module_unsupported(module), error);
    Arena scratch = {0};
    const char *obstacle = NULL, *symbol = NULL;
    for (size_t i = 0; !obstacle && i < module->globals.count; i++) {
        symbol = module->globals.items[i]->value.name;
        obstacle = global_obstacle(&scratch, module->globals.items[i]);
    }
    for (size_t i = 0; !obstacle && i < module->functions.count; i++) {
        symbol = module->functions.items[i]->name;
        obstacle = function_obstacle(&scratch, module->functions.items[i]);
    }
    bool lowerable =
        !obstacle || unsupported_error(unsupported_new(&scratch, symbol, obstacle), error);
    arena_free(&scratch);
    return lowerable;
}
