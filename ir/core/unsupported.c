#include "ir/core/unsupported.h"

#include <string.h>

Unsupported *unsupported_new(Arena *arena, const char *symbol, const char *what) {
    const char *message = arena_printf(arena, "unsupported: %s", what);
    size_t length = strcspn(message, "<[{@%'\"(0123456789");
    // A word with a digit in it is the name of a type.
    while (message[length] && message[length - 1] != ' ' && message[length - 1] != '.')
        length--;
    while (message[length - 1] == ' ' || message[length - 1] == '.')
        length--;
    Unsupported *unsupported = NEW(arena, Unsupported);
    *unsupported = (Unsupported){.symbol = arena_strdup(arena, symbol),
                                 .message = message,
                                 .topic = arena_strndup(arena, message, length),
                                 .kind = ERROR_UNSUPPORTED};
    return unsupported;
}

bool unsupported_error(const Unsupported *unsupported, Error *error) {
    error_set(error, unsupported->kind, "%s", unsupported->message);
    error_set_topic(error, unsupported->topic, strlen(unsupported->topic));
    return unsupported->symbol && error_prefix(error, "@%.200s", unsupported->symbol);
}

bool module_check_layout(const Module *module, Error *error) {
    if (!module->foreign_layout)
        return true;
    const char *what =
        arena_printf(module->arena, "data layout \"%s\", which is not that of the targets",
                     module->foreign_layout);
    return unsupported_error(unsupported_new(module->arena, NULL, what), error);
}

const Unsupported *module_unsupported(const Module *module) {
    const Unsupported *found = module->unsupported;
    for (size_t i = 0; !found && i < module->globals.count; i++)
        found = module->globals.items[i]->unsupported;
    for (size_t i = 0; !found && i < module->functions.count; i++)
        found = module->functions.items[i]->unsupported;
    return found;
}

typedef struct SymbolWalk {
    Map seen;
    ValueVec symbols;
} SymbolWalk;

static void mention(SymbolWalk *walk, Value *value) {
    const Compound *compound = as_compound(value);
    for (size_t i = 0; compound && i < compound->count; i++)
        mention(walk, compound->members[i]);
    if ((as_global(value) || as_function(value)) && !map_get_pointer(&walk->seen, value)) {
        map_set_pointer(&walk->seen, value, value);
        VEC_PUSH(walk->seen.arena, &walk->symbols, value);
    }
}

static void walk_function(SymbolWalk *walk, const Function *function) {
    if (function->personality)
        mention(walk, &function->personality->value);
    FOR_EACH_BLOCK (block, function)
        FOR_EACH_INST (inst, block)
            for (size_t i = 0; i < inst->operand_count; i++)
                mention(walk, inst_operand(inst, i));
}

static ValueVec finish_walk(SymbolWalk *walk) {
    for (size_t i = 0; i < walk->symbols.count; i++) {
        const Global *global = as_global(walk->symbols.items[i]);
        if (!global)
            walk_function(walk, as_function(walk->symbols.items[i]));
        for (size_t k = 0; global && k < global->pointers.count; k++)
            mention(walk, global->pointers.items[k].target);
    }
    return walk->symbols;
}

ValueVec function_reach(Arena *arena, const Function *function) {
    SymbolWalk walk = {.seen = {.arena = arena}};
    mention(&walk, (Value *)&function->value);
    return finish_walk(&walk);
}

ValueVec module_reach(Arena *arena, const Module *module) {
    SymbolWalk walk = {.seen = {.arena = arena}};
    for (size_t i = 0; i < module->functions.count; i++)
        if (module->functions.items[i]->first)
            mention(&walk, &module->functions.items[i]->value);
    for (size_t i = 0; i < module->globals.count; i++)
        if (!module->globals.items[i]->declared)
            mention(&walk, &module->globals.items[i]->value);
    return finish_walk(&walk);
}

const Unsupported *function_reaches_unsupported(const Function *function) {
    const Unsupported *found = function->module->unsupported;
    Arena scratch = {0};
    ValueVec symbols = function_reach(&scratch, function);
    for (size_t i = 0; !found && i < symbols.count; i++) {
        const Value *symbol = symbols.items[i];
        found =
            as_global(symbol) ? as_global(symbol)->unsupported : as_function(symbol)->unsupported;
    }
    arena_free(&scratch);
    return found;
}
