#include "runners/toolchain/pair/pair.h"

#include "ir/core/unsupported.h"
#include "ir/llvm/import.h"
#include "support/file.h"

#include <string.h>

typedef struct Pair {
    Toolchain toolchain;
    const Module *after;
} Pair;

static bool is_defined(const Function *function) {
    return function->first || (function->unsupported && function->unsupported->defined);
}

static bool has_lost_type(const Unsupported *mark) {
    return mark && mark->type_lost;
}

// A compiler may drop its copy of a definition and use the one that lies elsewhere.
static const Unsupported *mark_dropped(Arena *arena, const char *name) {
    return unsupported_new(
        arena, name, arena_printf(arena, "a definition that only the original has: @%s", name));
}

static bool functions_match(const Module *before, Module *after, Error *error) {
    for (size_t i = 0; i < before->functions.count; i++) {
        const Function *function = before->functions.items[i];
        Function *other = module_find_function(after, function->name);
        if (function_is_entry(function) && (!other || !is_defined(other) || other->internal))
            return error_set(error, ERROR_INPUT, "@%s is not defined and visible", function->name);
        if (other && is_defined(function) && !is_defined(other))
            other->unsupported = mark_dropped(after->arena, function->name);
        if (!other || function->internal)
            continue;
        if (!same_signature(function, other) && !has_lost_type(function->unsupported) &&
            !has_lost_type(other->unsupported))
            return error_set(error, ERROR_INPUT, "@%s has another type", function->name);
        if (is_defined(other) && !is_defined(function))
            return error_set(error, ERROR_INPUT, "@%s is defined, not declared", function->name);
    }
    return true;
}

static bool globals_match(const Module *before, Module *after, Error *error) {
    for (size_t i = 0; i < before->globals.count; i++) {
        const Global *global = before->globals.items[i];
        const char *name = global->value.name;
        Global *other = module_find_global(after, name);
        bool may_go = global->internal || linkage_is_discardable(global->linkage);
        if (may_go && other && other->declared && !global->declared && !other->unsupported)
            other->unsupported = mark_dropped(after->arena, name);
        if (may_go || global->unsupported ||
            (other ? other->unsupported != NULL : global->declared))
            continue;
        if (!other || other->internal || other->declared != global->declared ||
            other->memory_type->size != global->memory_type->size)
            return error_set(error, ERROR_INPUT, "@%s is missing or has another size", name);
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

// To LLVM, an access of an i64 has alignment 4 in a file that states neither that nor a target. So
// the optimizer's output is not held to 8.
static Module *with_default_alignments(Arena *arena, const char *path, const char *text,
                                       Module *module) {
    if (strstr(text, "target datalayout") || strstr(text, "target triple") || !strstr(text, "i64"))
        return module;
    Error error;
    const char *stated = arena_printf(arena, "target datalayout = \"e\" %s", text);
    Module *other = import_module(arena, path, stated, strlen(stated), &error);
    return other && !other->foreign_layout ? other : module;
}

const Toolchain *pair_open(Arena *arena, const Program *before, const char *path,
                           const IrReader *reader, Error *error) {
    static const ToolchainOps ops = {.build = build};
    StrBuf text = {.arena = arena};
    if (before->language != LANGUAGE_IR) {
        error_set(error, ERROR_INPUT, "%s: --after compares two .ll or .bc files", before->name);
        return NULL;
    }
    Module *after =
        file_read(path, FILE_SIZE_LIMIT, &text, error)
            ? ir_read_module(arena, reader,
                             &(IrFile){path, strbuf_text(&text), .size = text.length}, error)
            : NULL;
    if (!after)
        return NULL;
    after = with_default_alignments(arena, path, strbuf_text(&text), after);
    if (!module_check_layout(after, error)) {
        error_prefix(error, "%s", path);
        return NULL;
    }
    const Case *test = program_any_case(before);
    if (test && !module_check_layout(test->module, error)) {
        error_prefix(error, "%s", before->name);
        return NULL;
    }
    if (test && !(functions_match(test->module, after, error) &&
                  globals_match(test->module, after, error))) {
        error_prefix(error, "%s does not match %s", path, before->name);
        return NULL;
    }
    Pair *pair = NEW(arena, Pair);
    *pair = (Pair){{&ops, path, path, .arches = ALL_ARCHES, .in_process = true, .only_ir = true},
                   after};
    return &pair->toolchain;
}

const Module *pair_after(const Toolchain *pair) {
    return ((const Pair *)pair)->after;
}
