#include "oracle/reduce/prune.h"

#include "ir/core/edit/edit.h"
#include "support/map.h"

// The names that are reachable. A module and its models share one name space.
typedef struct Reach {
    Map names; // each name -> how often it is mentioned
    StringVec pending;
} Reach;

static void reach_name(Reach *reach, const char *name) {
    size_t *mentions = map_get_string(&reach->names, name);
    if (!mentions) {
        map_set_string(&reach->names, name, mentions = NEW(reach->names.arena, size_t));
        VEC_PUSH(reach->names.arena, &reach->pending, name);
    }
    ++*mentions;
}

static void reach_value(Reach *reach, const Value *value) {
    const Compound *compound = as_compound(value);
    for (size_t i = 0; compound && i < compound->count; i++)
        reach_value(reach, compound->members[i]);
    if (as_global(value) || as_function(value))
        reach_name(reach, value->name);
}

static void follow(Reach *reach, const Module *module, const char *name) {
    const Global *global = module_find_global(module, name);
    for (size_t i = 0; global && i < global->pointers.count; i++)
        reach_value(reach, global->pointers.items[i].target);
    const Function *function = module_find_function(module, name);
    if (!function)
        return;
    if (function->personality)
        reach_name(reach, function->personality->name);
    FOR_EACH_BLOCK (block, function)
        FOR_EACH_INST (inst, block)
            for (size_t i = 0; i < inst->operand_count; i++)
                reach_value(reach, inst_operand(inst, i));
}

static void prune_module(const Reach *reach, Module *module) {
    for (size_t i = module->functions.count; i-- > 0;)
        if (!map_get_string(&reach->names, module->functions.items[i]->name))
            module_remove_function(module, module->functions.items[i]);
    for (size_t i = module->globals.count; i-- > 0;)
        if (!map_get_string(&reach->names, module->globals.items[i]->value.name))
            module_remove_global(module, module->globals.items[i]);
}

// The arguments, and the pointers in all objects.
typedef VEC(InputValue *) InputValueVec;

static InputValueVec input_values(Arena *arena, Input *input) {
    InputValueVec values = {0};
    for (size_t i = 0; i < input->arguments.count; i++)
        VEC_PUSH(arena, &values, &input->arguments.items[i]);
    for (size_t o = 0; o < input->objects.count; o++)
        for (size_t i = 0; i < input->objects.items[o].pointers.count; i++)
            VEC_PUSH(arena, &values, &input->objects.items[o].pointers.items[i].value);
    return values;
}

static bool is_pointed_at(const InputValueVec *values, size_t object) {
    for (size_t i = 0; i < values->count; i++)
        if (values->items[i]->points && values->items[i]->object == object)
            return true;
    return false;
}

static void prune_objects(const Reach *reach, Input *input, const InputValueVec *values) {
    for (size_t o = input->objects.count; o-- > 0;) {
        const char *global = input->objects.items[o].global;
        if (global ? map_get_string(&reach->names, global) != NULL : is_pointed_at(values, o))
            continue;
        VEC_REMOVE(&input->objects, o);
        for (size_t i = 0; i < values->count; i++)
            if (values->items[i]->points && values->items[i]->object > o)
                values->items[i]->object--;
    }
}

static void reach_input(Reach *reach, Input *input) {
    InputValueVec values = input_values(reach->names.arena, input);
    reach_name(reach, input->function);
    for (size_t i = 0; i < values.count; i++)
        if (values.items[i]->function)
            reach_name(reach, values.items[i]->function);
    for (size_t o = 0; o < input->objects.count; o++)
        if (input->objects.items[o].global && is_pointed_at(&values, o))
            reach_name(reach, input->objects.items[o].global);
}

static Reach reach_from_inputs(const Case *test) {
    Reach reach = {.names = {.arena = test->module->arena}};
    for (size_t i = 0; i < test->inputs.count; i++)
        reach_input(&reach, &test->inputs.items[i]);
    while (reach.pending.count) {
        const char *name = VEC_POP(&reach.pending);
        follow(&reach, test->module, name);
        if (test->models)
            follow(&reach, test->models, name);
    }
    return reach;
}

size_t case_mention_count(const Case *test, const char *name) {
    Reach reach = reach_from_inputs(test);
    const size_t *mentions = map_get_string(&reach.names, name);
    return mentions ? *mentions : 0;
}

void prune_case(Case *test) {
    Reach reach = reach_from_inputs(test);
    for (size_t i = 0; i < test->inputs.count; i++) {
        InputValueVec values = input_values(test->module->arena, &test->inputs.items[i]);
        prune_objects(&reach, &test->inputs.items[i], &values);
    }
    prune_module(&reach, test->module);
    if (!test->models)
        return;
    prune_module(&reach, test->models);
    if (test->models->functions.count == 0 && test->models->globals.count == 0)
        test->models = NULL;
}
