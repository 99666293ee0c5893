// Copying cases, and the names that the runtime supplies.
#include "ir/case/case.h"

#include <string.h>

bool is_runtime_function(const char *name) {
    static const char *const names[] = {"printf",  "puts",   "putchar",
                                        "exit",    "abort",  "memcpy",
                                        "memmove", "memset", RUNTIME_LOG_FUNCTION};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (strcmp(name, names[i]) == 0)
            return true;
    return false;
}

const char *module_foreign_symbol(const Module *module) {
    for (size_t i = 0; i < module->functions.count; i++) {
        const Function *function = module->functions.items[i];
        if (!function->first && !is_runtime_function(function->name))
            return function->name;
    }
    for (size_t i = 0; i < module->globals.count; i++)
        if (module->globals.items[i]->declared)
            return module->globals.items[i]->value.name;
    return NULL;
}

static InputObject object_clone(Arena *arena, const InputObject *object) {
    InputObject copy = {
        .global = arena_strdup(arena, object->global),
        .protection = object->protection,
        .ends_at_guard = object->ends_at_guard,
        .size = object->size,
        .bytes = object->bytes ? arena_copy(arena, object->bytes, object->size) : NULL,
    };
    for (size_t i = 0; i < object->pointers.count; i++)
        VEC_PUSH(arena, &copy.pointers, object->pointers.items[i]);
    return copy;
}

Input input_clone(Arena *arena, const Input *input) {
    Input copy = {.function = arena_strdup(arena, input->function)};
    for (size_t i = 0; i < input->arguments.count; i++)
        VEC_PUSH(arena, &copy.arguments, input->arguments.items[i]);
    for (size_t i = 0; i < input->objects.count; i++)
        VEC_PUSH(arena, &copy.objects, object_clone(arena, &input->objects.items[i]));
    return copy;
}

Case *case_clone(Arena *arena, const Case *test) {
    Case *copy = NEW(arena, Case);
    copy->module = module_clone(arena, test->module);
    copy->models = test->models ? module_clone(arena, test->models) : NULL;
    for (size_t i = 0; i < test->inputs.count; i++)
        VEC_PUSH(arena, &copy->inputs, input_clone(arena, &test->inputs.items[i]));
    return copy;
}
