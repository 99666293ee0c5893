#include "ir/case/library.h"

#include "ir/case/case.h"

#include <string.h>

static const struct {
    const char *name, *shape;
    Opcode op;
} functions[LIBRARY_COUNT] = {
    [LIBRARY_NONE] = {"", "", OP_NONE},
#define LIBRARY(name, shape) [LIBRARY_##name] = {#name, shape, OP_NONE},
#define MATHS(name, opcode, shape) [LIBRARY_##name] = {#name, shape, OP_##opcode},
#include "ir/case/library.def"
};

static const Type *type_of_letter(char letter, const Type *real) {
    switch (letter) {
    case 'v':
        return type_void();
    case 'i':
        return type_int(32);
    case 'l':
        return type_int(64);
    case 'p':
        return type_ptr();
    default:
        return real;
    }
}

// A declaration may leave out an integer or pointer result.
static bool has_shape(const Function *declaration, const char *shape, const Type *real) {
    bool fits = declaration->param_count == strcspn(shape + 1, ".") &&
                (declaration->return_type == type_of_letter(shape[0], real) ||
                 (declaration->return_type == type_void() && shape[0] != 'd'));
    for (size_t i = 0; fits && i < declaration->param_count; i++)
        fits = declaration->params[i].value.type == type_of_letter(shape[i + 1], real);
    return fits;
}

LibraryId library_function(const Function *declaration) {
    if (declaration->first || declaration->unsupported)
        return LIBRARY_NONE;
    for (LibraryId id = LIBRARY_NONE + 1; id < LIBRARY_COUNT; id++) {
        const char *name = functions[id].name;
        if (name[0] != declaration->name[0] || strncmp(declaration->name, name, strlen(name)) != 0)
            continue;
        const char *suffix = declaration->name + strlen(name);
        bool for_floats = functions[id].op != OP_NONE && strcmp(suffix, "f") == 0;
        if ((!*suffix || for_floats) &&
            has_shape(declaration, functions[id].shape, for_floats ? type_float() : type_double()))
            return id;
    }
    return LIBRARY_NONE;
}

bool library_knows(const Function *declaration) {
    LibraryId id = library_function(declaration);
    bool is_operator = id >= LIBRARY__Znwm && id <= LIBRARY__ZdaPvm;
    return id && (!function_has(declaration, ATTR_NOBUILTIN) || is_operator ||
                  is_runtime_function(declaration->name));
}

Opcode library_opcode(LibraryId id) {
    return functions[id].op;
}
