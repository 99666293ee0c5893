// What cannot be lowered. Each function named *_obstacle names such a thing, or gives NULL.
#include "ir/legalize/expand.h"
#include "ir/legalize/legalizer.h"
#include "ir/llvm/print.h"

enum { MAX_STACK_ALIGN = 16 };

typedef struct Search {
    Arena *arena;
    const AggregateAbi *abi;
} Search;

static const char *type_obstacle(const Search *search, const Type *type) {
    const Type *odd = odd_member(type);
    if (!odd)
        return NULL;
    StrBuf text = {.arena = search->arena};
    strbuf_puts(&text, odd->kind == TYPE_VECTOR ? "vector type "
                       : odd->kind == TYPE_INT  ? "integer type "
                                                : "type ");
    print_type(&text, odd);
    return text.data;
}

static const char *value_type_obstacle(const Search *search, const Type *type) {
    if (type_is_aggregate(type) && type_leaf_count(type) > LEGALIZE_MAX_PIECES)
        return arena_printf(search->arena, "aggregate value of over %d scalars",
                            LEGALIZE_MAX_PIECES);
    return type_obstacle(search, type);
}

static const char *result_obstacle(const Search *search, const Type *type) {
    const char *obstacle = value_type_obstacle(search, type);
    const AggregateAbi *abi = search->abi;
    if (!obstacle && type_is_aggregate(type) && is_returned_in_registers(abi, type) &&
        float_count(type) > abi->result_floats - abi->x87_results)
        return "aggregate result on the floating-point stack";
    return obstacle;
}

static const char *byval_obstacle(const Search *search, const Attributes *set) {
    if (!attributes_have(set, ATTR_BYVAL))
        return NULL;
    if (search->abi->byval_on_stack && set->align > MAX_STACK_ALIGN)
        return "byval argument that is more aligned than the stack";
    return type_obstacle(search, set->type);
}

// The convention of an internal function is ours to choose.
static const char *convention_obstacle(const Search *search, CallConv convention, bool internal) {
    if (convention == CONVENTION_C || (convention == CONVENTION_FAST && internal))
        return NULL;
    return arena_printf(search->arena, "calling convention %u", convention);
}

// What concerns both the function and its callers.
static const char *signature_obstacle(const Search *search, const Function *function) {
    if (function->linkage == LINKAGE_EXTERN_WEAK)
        return "weak declaration";
    const char *obstacle = convention_obstacle(search, function->convention, function->internal);
    if (!obstacle)
        obstacle = result_obstacle(search, function->return_type);
    for (size_t i = 0; !obstacle && i < function->param_count; i++) {
        obstacle = byval_obstacle(search, &function->params[i].attributes);
        if (!obstacle)
            obstacle = value_type_obstacle(search, function->params[i].value.type);
    }
    return obstacle;
}

static const char *address_obstacle(const Search *search, const Value *value) {
    const Compound *compound = as_compound(value);
    const char *obstacle = NULL;
    for (size_t i = 0; compound && !obstacle && i < compound->count; i++)
        obstacle = address_obstacle(search, compound->members[i]);
    const Function *function = as_function(value);
    if (function && function->linkage == LINKAGE_EXTERN_WEAK)
        return "weak declaration";
    const Global *global = as_global(value);
    if (global && (global->per_thread || global->linkage == LINKAGE_EXTERN_WEAK))
        return global->per_thread ? "thread-local variable" : "weak declaration";
    return obstacle;
}

static const char *indirect_call_obstacle(const Search *search, const Inst *call) {
    const Function *named = as_function(call_target(call));
    const char *obstacle =
        convention_obstacle(search, call_convention(call), !named || named->internal);
    if (!obstacle)
        obstacle = result_obstacle(search, call->value.type);
    return obstacle ? obstacle : address_obstacle(search, call_target(call));
}

static const char *call_obstacle(const Search *search, const Inst *call) {
    if (call->site && call->site->bundle_count)
        return "operand bundle";
    const Function *callee = call_callee(call);
    const char *obstacle =
        callee ? signature_obstacle(search, callee) : indirect_call_obstacle(search, call);
    for (size_t i = 0; !obstacle && i < inst_argument_count(call); i++)
        obstacle = byval_obstacle(search, call_argument_attributes(call, i));
    return obstacle;
}

static const char *opcode_obstacle(const Search *search, const Inst *inst) {
    Opcode op = inst->op;
    if (opcode_is_basic(op) || opcode_is_dropped(op) || expander_find(op) ||
        op == OP_EXTRACTVALUE || op == OP_INSERTVALUE)
        return NULL;
    if (op == OP_ATOMICRMW || op == OP_CMPXCHG)
        return inst->align < access_type(inst)->size ? "misaligned atomic access" : NULL;
    if (op == OP_DYNAMIC_ALLOCA)
        return "dynamic alloca";
    return arena_printf(search->arena, "%s %s",
                        opcode_has(op, TRAIT_INTRINSIC) ? "intrinsic" : "instruction",
                        opcode_table[op].name);
}

static const char *inst_obstacle(const Search *search, const Inst *inst) {
    bool splits = wide_is_lowerable(inst);
    const char *obstacle = splits ? NULL : value_type_obstacle(search, inst->value.type);
    for (size_t i = 0; !obstacle && !splits && i < inst_argument_count(inst); i++)
        obstacle = value_type_obstacle(search, inst_operand(inst, i)->type);
    if (!obstacle && inst->memory_type)
        obstacle = type_obstacle(search, inst->memory_type);
    if (!obstacle)
        obstacle = opcode_obstacle(search, inst);
    if (!obstacle && inst->op == OP_CALL)
        obstacle = call_obstacle(search, inst);
    for (size_t i = 0; !obstacle && i < inst_argument_count(inst); i++)
        obstacle = address_obstacle(search, inst_operand(inst, i));
    return obstacle;
}

// A declaration is judged where it is used.
static const char *function_obstacle(const Search *search, const Function *function) {
    if (!function->first || function->linkage == LINKAGE_AVAILABLE_EXTERNALLY)
        return NULL;
    if (function->variadic)
        return "definition of a variadic function";
    if (function_has(function, ATTR_STRICTFP))
        return "attribute strictfp";
    if (function_has(function, ATTR_NULL_POINTER_IS_VALID))
        return "attribute null_pointer_is_valid";
    const char *obstacle = signature_obstacle(search, function);
    FOR_EACH_BLOCK (block, function)
        for (const Inst *inst = block->first; inst && !obstacle; inst = inst->next)
            obstacle = inst_obstacle(search, inst);
    return obstacle;
}

// A back end sees a global as bytes, whatever its type.
static const char *global_obstacle(const Search *search, const Global *global) {
    if (global->declared)
        return NULL;
    if (global->per_thread)
        return "thread-local variable";
    const char *obstacle = NULL;
    for (size_t i = 0; !obstacle && i < global->pointers.count; i++)
        obstacle = address_obstacle(search, global->pointers.items[i].target);
    return obstacle;
}

static void add_mark(Arena *arena, UnsupportedVec *found, const Unsupported *mark) {
    if (mark)
        VEC_PUSH(arena, found, mark);
}

static void add_obstacle(Arena *arena, UnsupportedVec *found, const char *symbol,
                         const char *obstacle) {
    if (obstacle)
        add_mark(arena, found, unsupported_new(arena, symbol, obstacle));
}

UnsupportedVec find_obstacles(Arena *arena, const Module *module, const AggregateAbi *abi) {
    const Search search = {arena, abi};
    Global *const *globals = module->globals.items;
    Function *const *functions = module->functions.items;
    UnsupportedVec found = {0};
    add_mark(arena, &found, module->unsupported);
    for (size_t i = 0; i < module->globals.count; i++)
        add_mark(arena, &found, globals[i]->unsupported);
    for (size_t i = 0; i < module->functions.count; i++)
        add_mark(arena, &found, functions[i]->unsupported);
    for (size_t i = 0; i < module->globals.count; i++)
        add_obstacle(arena, &found, globals[i]->value.name, global_obstacle(&search, globals[i]));
    for (size_t i = 0; i < module->functions.count; i++)
        add_obstacle(arena, &found, functions[i]->name, function_obstacle(&search, functions[i]));
    return found;
}

// The refusal of the value, or of one of a constant's members. NULL if there is none.
static const Unsupported *refusal_in(const Map *by_name, const Value *value) {
    const Compound *compound = as_compound(value);
    const Unsupported *found =
        as_global(value) || as_function(value) ? map_get_string(by_name, value->name) : NULL;
    for (size_t i = 0; compound && !found && i < compound->count; i++)
        found = refusal_in(by_name, compound->members[i]);
    return found;
}

static const Unsupported *refusal_mentioned_by(const Map *by_name, const Value *symbol) {
    const Global *global = as_global(symbol);
    const Unsupported *found = NULL;
    for (size_t i = 0; global && !found && i < global->pointers.count; i++)
        found = refusal_in(by_name, global->pointers.items[i].target);
    for (const Block *block = global ? NULL : as_function(symbol)->first; block;
         block = block->next)
        FOR_EACH_INST (inst, block)
            for (size_t i = 0; !found && i < inst->operand_count; i++)
                found = refusal_in(by_name, inst_operand(inst, i));
    return found;
}

static void refuse_if_dependent(Arena *arena, Map *by_name, const Value *symbol,
                                UnsupportedVec *refused) {
    const Unsupported *cause =
        map_get_string(by_name, symbol->name) ? NULL : refusal_mentioned_by(by_name, symbol);
    if (!cause)
        return;
    Unsupported *own = arena_copy(arena, cause, sizeof *cause);
    own->symbol = symbol->name;
    own->message = arena_printf(arena, "%s, in @%s", cause->message, cause->symbol);
    map_set_string(by_name, symbol->name, cause);
    VEC_PUSH(arena, refused, own);
}

// An object's functions share a section, so one undefined symbol in it would keep all from linking.
void refuse_dependents(Arena *arena, const Module *module, UnsupportedVec *refused) {
    Map by_name = {.arena = arena}; // to the refusal that it all began with
    for (size_t i = 0; i < refused->count; i++)
        map_set_string(&by_name, refused->items[i]->symbol, refused->items[i]);
    for (size_t before = 0; before < refused->count;) {
        before = refused->count;
        for (size_t i = 0; i < module->globals.count; i++)
            refuse_if_dependent(arena, &by_name, &module->globals.items[i]->value, refused);
        for (size_t i = 0; i < module->functions.count; i++)
            refuse_if_dependent(arena, &by_name, &module->functions.items[i]->value, refused);
    }
}
