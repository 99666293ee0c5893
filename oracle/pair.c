#include "oracle/pair.h"

#include "ir/llvm/import.h"
#include "support/file.h"

static bool functions_match(const Module *before, const Module *after, Error *error) {
    for (size_t i = 0; i < before->functions.count; i++) {
        const Function *function = before->functions.items[i];
        const Function *twin = module_find_function(after, function->name);
        if (function->internal)
            continue;
        if (function->first && (!twin || !twin->first || twin->internal))
            return error_set(error, ERROR_INPUT, "@%s is not defined and visible", function->name);
        if (twin && !same_signature(function, twin))
            return error_set(error, ERROR_INPUT, "@%s has another type", function->name);
        if (twin && twin->first && !function->first)
            return error_set(error, ERROR_INPUT, "@%s is defined, not declared", function->name);
    }
    for (size_t i = 0; i < after->functions.count; i++) {
        const Function *function = after->functions.items[i];
        const Function *twin = module_find_function(before, function->name);
        if (!function->first && !is_runtime_function(function->name) && (!twin || twin->first))
            return error_set(error, ERROR_INPUT, "@%s is a new declaration", function->name);
    }
    return true;
}

static bool globals_match(const Module *before, const Module *after, Error *error) {
    for (size_t i = 0; i < before->globals.count; i++) {
        const Global *global = before->globals.items[i];
        const char *name = global->value.name;
        const Global *twin = module_find_global(after, name);
        if (global->internal || (global->declared && !twin))
            continue;
        if (!twin || twin->internal || twin->declared != global->declared ||
            twin->memory_type->size != global->memory_type->size)
            return error_set(error, ERROR_INPUT, "@%s is missing or has another size", name);
    }
    for (size_t i = 0; i < after->globals.count; i++) {
        const Global *global = after->globals.items[i];
        const Global *twin = module_find_global(before, global->value.name);
        if (global->declared && (!twin || !twin->declared))
            return error_set(error, ERROR_INPUT, "@%s is a new declaration", global->value.name);
    }
    return true;
}

const Module *load_after(Arena *arena, const Program *before, const char *path, Error *error) {
    if (before->language == LANGUAGE_C) {
        error_set(error, ERROR_INPUT, "%s: --after compares two .ll or .bc files", before->name);
        return NULL;
    }
    StrBuf text = {.arena = arena};
    if (!file_read(path, FILE_SIZE_LIMIT, &text, error))
        return NULL;
    const Module *after = import_module(arena, path, strbuf_text(&text), text.length, error);
    FOR_EACH_ARCH (arch, after ? ALL_ARCHES : 0) {
        const Case *test = before->cases[arch];
        if (test && !(functions_match(test->module, after, error) &&
                      globals_match(test->module, after, error))) {
            error_prefix(error, "%s does not match %s", path, before->name);
            return NULL;
        }
    }
    return after;
}
