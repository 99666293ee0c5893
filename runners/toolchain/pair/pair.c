#include "runners/toolchain/pair/pair.h"

#include "ir/core/unsupported.h"
#include "ir/legalize/legalize.h"
#include "ir/llvm/import.h"
#include "support/file.h"

typedef struct Pair {
    Toolchain toolchain;
    const Module *after;
} Pair;

static bool functions_match(const Module *before, const Module *after, Error *error) {
    for (size_t i = 0; i < before->functions.count; i++) {
        const Function *function = before->functions.items[i];
        const Function *other = module_find_function(after, function->name);
        if (function->internal)
            continue;
        if (function->first && (!other || !other->first || other->internal))
            return error_set(error, ERROR_INPUT, "@%s is not defined and visible", function->name);
        if (other && !same_signature(function, other))
            return error_set(error, ERROR_INPUT, "@%s has another type", function->name);
        if (other && other->first && !function->first)
            return error_set(error, ERROR_INPUT, "@%s is defined, not declared", function->name);
    }
    for (size_t i = 0; i < after->functions.count; i++) {
        const Function *function = after->functions.items[i];
        const Function *other = module_find_function(before, function->name);
        if (!function->first && !is_runtime_function(function->name) && (!other || other->first))
            return error_set(error, ERROR_INPUT, "@%s is a new declaration", function->name);
    }
    return true;
}

static bool globals_match(const Module *before, const Module *after, Error *error) {
    for (size_t i = 0; i < before->globals.count; i++) {
        const Global *global = before->globals.items[i];
        const char *name = global->value.name;
        const Global *other = module_find_global(after, name);
        if (global->internal || (global->declared && !other))
            continue;
        if (!other || other->internal || other->declared != global->declared ||
            other->memory_type->size != global->memory_type->size)
            return error_set(error, ERROR_INPUT, "@%s is missing or has another size", name);
    }
    for (size_t i = 0; i < after->globals.count; i++) {
        const Global *global = after->globals.items[i];
        const Global *other = module_find_global(before, global->value.name);
        if (global->declared && (!other || !other->declared))
            return error_set(error, ERROR_INPUT, "@%s is a new declaration", global->value.name);
    }
    return true;
}

static bool build(BuildContext *context, Arena *arena, const BuildJob *jobs, size_t count,
                  Error *error) {
    (void)error;
    for (const BuildJob *job = jobs; job < jobs + count; job++) {
        const BuildRequest *request = &job->request;
        Build *made = job->build;
        made->ir = ((const Pair *)request->toolchain)->after;
        if (request->baseline)
            made->baseline.unit = build_plainly(context, arena, request->platform,
                                                request->test->module, &made->failure);
        if (request->code)
            made->optimized.unit =
                build_plainly(context, arena, request->platform, made->ir, &made->failure);
    }
    return true;
}

const Toolchain *pair_open(Arena *arena, const Program *before, const char *path, Error *error) {
    static const ToolchainOps ops = {.build = build};
    StrBuf text = {.arena = arena};
    if (before->language == LANGUAGE_C) {
        error_set(error, ERROR_INPUT, "%s: --after compares two .ll or .bc files", before->name);
        return NULL;
    }
    Module *after = file_read(path, FILE_SIZE_LIMIT, &text, error)
                        ? import_module(arena, path, strbuf_text(&text), text.length, error)
                        : NULL;
    if (!after)
        return NULL;
    if (!(module_check_layout(after, error) && legalize_module(after, error))) {
        error_prefix(error, "%s", path);
        return NULL;
    }
    const Case *test = program_any_case(before);
    if (test && !(functions_match(test->module, after, error) &&
                  globals_match(test->module, after, error))) {
        error_prefix(error, "%s does not match %s", path, before->name);
        return NULL;
    }
    Pair *pair = NEW(arena, Pair);
    *pair = (Pair){{&ops, path, path, .arches = ALL_ARCHES, .in_process = true}, after};
    return &pair->toolchain;
}
