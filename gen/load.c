#include "gen/load.h"

#include "gen/files/paths.h"
#include "gen/inputs/synthesize.h"
#include "gen/inputs/undef_operands.h"
#include "gen/models/models.h"
#include "ir/case/library.h"
#include "ir/core/unsupported.h"
#include "ir/llvm/import.h"
#include "support/file.h"

#include <string.h>

enum { INPUTS_PER_FUNCTION = 96, SYNTHESIS_SEED = 1 };

// An optimizer knows more of the C library than the interpreter does, and C++'s new and delete in
// all their forms.
static void find_builtins(Arena *arena, const Module *module, StringVec *names) {
    for (size_t i = 0; i < module->functions.count; i++) {
        const Function *function = module->functions.items[i];
        const char *name = function->name;
        if (function->first || library_knows(function))
            continue;
        if (has_prefix(name, "_Zn") || has_prefix(name, "_Zd") ||
            (!function_has(function, ATTR_NOBUILTIN) && libc_defines(name)))
            VEC_PUSH(arena, names, name);
    }
}

// Puts a changed copy in the place of the reading, if that gives more of its functions an input.
static void retry_without_undef(Arena *arena, Reading *reading, const SynthesisRequest *request) {
    Case *copy = NULL;
    StringVec changed = {0};
    for (size_t i = 0; i < reading->skipped.count; i++) {
        const SkippedFunction *skipped = &reading->skipped.items[i];
        if (skipped->unsupported)
            continue;
        if (!copy)
            copy = arena_copy(arena, &(Case){.module = module_clone(arena, reading->test->module)},
                              sizeof *copy);
        if (replace_undef_operands(copy->module->functions.items[skipped->function->id]))
            VEC_PUSH(arena, &changed, skipped->function->name);
    }
    Error error;
    if (!changed.count || !case_add_wide_models(copy, &error))
        return;
    SkippedFunctionVec skipped = case_synthesize(copy, request);
    if (skipped.count >= reading->skipped.count)
        return;
    reading->test = copy;
    reading->skipped = skipped;
    reading->replaced_undef = changed;
}

static bool complete_reading(Arena *arena, const Program *program, Reading *reading,
                             const Module *after, Error *error) {
    Case *test = arena_copy(arena, reading->test, sizeof *test);
    reading->test = test;
    SynthesisRequest request = {SYNTHESIS_SEED, INPUTS_PER_FUNCTION, .rival = after};
    if (after) {
        find_builtins(arena, test->module, &request.builtins);
        find_builtins(arena, after, &request.builtins);
    }
    if (!test->models &&
        !(after ? case_add_models_of_pair(test, after, error) : case_add_wide_models(test, error)))
        return error_prefix(error, "%s", program->name);
    if (program->has_main)
        return true;
    module_expose_functions(test->module, after);
    reading->skipped = case_synthesize(test, &request);
    if (!after && program->language == LANGUAGE_IR)
        retry_without_undef(arena, reading, &request);
    return true;
}

bool program_complete(Arena *arena, Program *program, const Module *after, Error *error) {
    const Reading *completed = NULL;
    for (Arch arch = 0; !program->is_stored_case && arch < ARCH_COUNT; arch++) {
        Reading *reading = &program->readings[arch];
        if (!reading->test)
            continue;
        if (completed && program->language == LANGUAGE_IR)
            *reading = *completed;
        else if (!complete_reading(arena, program, reading, after, error))
            return false;
        completed = reading;
    }
    return true;
}

const Program *program_read(Arena *arena, const ProgramFile *file, const Toolchain *reader,
                            ArchSet arches, uint64_t main_fuel, Error *error) {
    Program *program = program_import(arena, file, reader, arches, main_fuel, error);
    return program && program_complete(arena, program, NULL, error) ? program : NULL;
}

bool program_file_open(Arena *arena, const char *path, ProgramFile *file, Error *error) {
    Language language = language_of_path(path);
    if (language == LANGUAGE_CXX || language == LANGUAGE_PROJECT)
        return program_paths_open(arena, &(ProgramPaths){.sources = {&path, .count = 1}}, file,
                                  error);
    StrBuf text = {.arena = arena};
    bool ok = file_read(strcmp(path, "-") ? path : "/dev/stdin", FILE_SIZE_LIMIT, &text, error);
    // `show --source` gives a project like any other reproducer, whatever the file is then called.
    language = has_prefix(strbuf_text(&text), PROJECT_HEADER) ? LANGUAGE_PROJECT : language;
    *file = (ProgramFile){path, strbuf_text(&text), text.length, language, .path = path};
    return ok;
}

const Program *program_from_text(Arena *arena, const char *name, const char *text,
                                 Language language, const Toolchain *reader, ArchSet arches,
                                 Error *error) {
    ProgramFile file = {.name = name, .text = text, .size = strlen(text), .language = language};
    return program_read(arena, &file, reader, arches, FUEL_FOR_MAIN, error);
}

static bool is_held_whole(const Module *module, Error *error) {
    const Unsupported *unsupported = module_unsupported(module);
    return unsupported ? unsupported_error(unsupported, error) : module_check_layout(module, error);
}

Module *program_load_module(Arena *arena, const char *path, const Platform *platform,
                            Error *error) {
    ProgramFile file;
    if (!program_file_open(arena, path, &file, error))
        return NULL;
    if (file.language == LANGUAGE_PROJECT) {
        error_set(
            error, ERROR_INPUT,
            "%s: unsupported: C++ or a project; give one C file, or the IR from clang++ -emit-llvm",
            path);
        return NULL;
    }
    Module *module = file.language == LANGUAGE_C
                         ? frontend_import_file(arena, path, platform, error)
                         : import_module(arena, path, file.text, file.size, error);
    if (module && !is_held_whole(module, error)) {
        error_prefix(error, "%s", path);
        return NULL;
    }
    if (!module || module->globals.count || module_instruction_count(module))
        return module;
    error_set(error, ERROR_INPUT, "%s: empty: it defines no function%s", path,
              file.language == LANGUAGE_C ? ", unused static and inline ones aside" : "");
    return NULL;
}
