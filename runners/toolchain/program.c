#include "runners/toolchain/program.h"

#include "ir/case/case_file.h"
#include "ir/case/library.h"
#include "ir/core/unsupported.h"
#include "ir/llvm/import.h"
#include "runners/process/process.h"
#include "runners/toolchain/sources.h"
#include "support/file.h"

#include <dlfcn.h>
#include <gnu/lib-names.h>
#include <libgen.h>
#include <string.h>

const Program *program_from_case(Arena *arena, const Case *test, uint64_t fuel) {
    Program *program = NEW(arena, Program);
    program->name = "the program";
    program->fuel = fuel;
    for (Arch arch = 0; arch < ARCH_COUNT; arch++)
        program->readings[arch].test = test;
    return program;
}

const Case *program_any_case(const Program *program) {
    for (Arch arch = 0; arch < ARCH_COUNT; arch++)
        if (program->readings[arch].test)
            return program->readings[arch].test;
    return NULL;
}

bool program_is_bitcode(const Program *program) {
    return program->language == LANGUAGE_IR && memchr(program->source, '\0', program->source_size);
}

const char *program_as_text(Arena *arena, const Program *program, const Toolchain *toolchain,
                            Error *error) {
    if (!program_is_bitcode(program))
        return arena_strndup(arena, program->source, program->source_size);
    if (toolchain->ops->print_bitcode)
        return toolchain->ops->print_bitcode(arena, toolchain, program->source,
                                             program->source_size, error);
    StrBuf text = {.arena = arena};
    case_print(&text, program_any_case(program));
    return strbuf_text(&text);
}

// `main`, if it takes nothing, or argc and argv.
static const Function *find_main(const Module *module) {
    const Function *entry = module_find_function(module, "main");
    if (!entry || !entry->first || entry->internal)
        return NULL;
    bool takes_argv = entry->param_count == 2 && entry->params[0].value.type == type_int(32) &&
                      entry->params[1].value.type == type_ptr();
    return entry->param_count == 0 || takes_argv ? entry : NULL;
}

// As when the program is started without arguments.
static Input input_for_main(Arena *arena, const Function *entry) {
    Input input = {.function = entry->name};
    if (entry->param_count == 0)
        return input;
    static const char name[] = "program";
    InputObject argv = {.size = 16};
    VEC_PUSH(arena, &argv.pointers, (InputPointer){.value = {.points = true, .object = 1}});
    VEC_PUSH(arena, &input.objects, argv);
    VEC_PUSH(arena, &input.objects,
             (InputObject){.size = sizeof name, .bytes = arena_copy(arena, name, sizeof name)});
    VEC_PUSH(arena, &input.arguments, (InputValue){.bits = 1});
    VEC_PUSH(arena, &input.arguments, (InputValue){.points = true, .object = 0});
    return input;
}

// What lies outside our IR can still go through an external compiler. So can C that our front end
// rejects: it may be in that compiler's dialect. Invalid IR cannot, since clang takes it on trust.
static bool suits_other_compilers(const Program *program, const Error *refusal) {
    return refusal->kind == ERROR_UNSUPPORTED ||
           (refusal->kind == ERROR_INPUT && program->language != LANGUAGE_IR);
}

static bool is_undefined(const Value *symbol) {
    const Function *function = as_function(symbol);
    return function ? !function->first && !function->unsupported
                    : as_global(symbol)->declared && !as_global(symbol)->unsupported;
}

static ValueVec undefined_symbols(Arena *arena, const Module *module) {
    ValueVec reached = module_reach(arena, module), undefined = {0};
    for (size_t i = 0; i < reached.count; i++)
        if (is_undefined(reached.items[i]))
            VEC_PUSH(arena, &undefined, reached.items[i]);
    return undefined;
}

static bool library_defines(const char *path, const char *name) {
    void *library = dlopen(path, RTLD_LAZY);
    bool found = library && dlsym(library, name);
    if (library)
        dlclose(library);
    return found;
}

// A look-up in libm also searches libc. atexit and at_quick_exit are only in its static part.
bool libc_defines(const char *name) {
    return library_defines(LIBM_SO, name) || strcmp(name, "atexit") == 0 ||
           strcmp(name, "at_quick_exit") == 0;
}

// One that the C library does not define, or NULL. Complex arithmetic calls libgcc.
static const char *find_missing_symbol(const ValueVec *symbols) {
    for (size_t i = 0; i < symbols->count; i++)
        if (!libc_defines(symbols->items[i]->name) &&
            !library_defines(LIBGCC_S_SO, symbols->items[i]->name))
            return symbols->items[i]->name;
    return NULL;
}

static bool are_interpreted(const ValueVec *symbols) {
    for (size_t i = 0; i < symbols->count; i++)
        if (!as_function(symbols->items[i]) || !library_knows(as_function(symbols->items[i])))
            return false;
    return true;
}

// Functions are judged one by one, and under our data layout. A `main` stands for the whole file.
static bool can_be_judged(const Case *test, Error *error) {
    const Module *module = test->module;
    const Function *entry = module_find_function(module, "main");
    bool is_main = entry && (entry->unsupported || find_main(module));
    const Unsupported *unsupported =
        is_main ? function_reaches_unsupported(entry) : module_unsupported(module);
    if (unsupported && (is_main || unsupported->kind == ERROR_INPUT))
        return unsupported_error(unsupported, error);
    return !is_main || module_check_layout(module, error);
}

// A stored case is in loopfuzz's own dialect, whichever compiler it is for.
static Case *import_ir(Arena *arena, const ProgramFile *file, const Toolchain *reader,
                       Error *error) {
    if (memmem(file->text, file->size, CASE_HEADER, strlen(CASE_HEADER)))
        return case_parse(arena, file->name, file->text, file->size, error);
    Case *test = NEW(arena, Case);
    test->module = ir_read_module(arena, reader ? reader->ir_reader : NULL,
                                  &(IrFile){file->name, file->text, .size = file->size}, error);
    return test;
}

static Case *import_case(Arena *arena, const Program *program, const ProgramFile *file,
                         const Toolchain *reader, const Platform *platform, Error *error) {
    const CSource *c = &program_on(program, platform)->c;
    Case *test = NEW(arena, Case);
    if (file->language == LANGUAGE_IR)
        test = import_ir(arena, file, reader, error);
    else if (program->project)
        test->module = import_project(arena, program, reader, platform, error);
    else if (file->path && !c->is_preprocessed)
        test->module = frontend_import_file(arena, file->path, platform, error);
    else
        test->module = frontend_import(arena, c, platform, error);
    if (!test || !test->module)
        return NULL;
    test->has_c_heap |= file->language == LANGUAGE_C && module_foreign_symbol(test->module);
    if (!can_be_judged(test, error)) {
        error_prefix(error, "%s", file->name);
        return NULL;
    }
    if (module_instruction_count(test->module) || module_unsupported(test->module))
        return test;
    error_set(error, ERROR_UNSUPPORTED, "%s: empty: it defines no function%s", file->name,
              file->language != LANGUAGE_IR ? ", unused static and inline ones aside" : "");
    return NULL;
}

// One that may define what the C library does not.
static bool names_library(const Program *program) {
    for (size_t i = 0; i < program->libraries.count; i++) {
        const char *word = program->libraries.items[i];
        if (has_suffix(word, ".a") || (has_prefix(word, "-l") && strcmp(word, "-lm") != 0))
            return true;
    }
    return false;
}

static void take_case(Arena *arena, Program *program, Case *test) {
    const Function *entry = find_main(test->module);
    program->fuel = entry ? program->fuel : FUEL_FOR_FUNCTION;
    program->is_stored_case = test->inputs.count > 0;
    program->has_main = entry && !program->is_stored_case;
    if (!program->has_main)
        return;
    VEC_PUSH(arena, &test->inputs, input_for_main(arena, entry));
    program->uses_library |=
        module_foreign_symbol(test->module) || !run_setup_is_empty(&program->setup);
    ValueVec undefined = undefined_symbols(arena, test->module);
    program->is_beyond_interpreter |=
        !are_interpreted(&undefined) || !run_setup_is_empty(&program->setup);
    // One file that could not be linked is judged with models, like a file without `main`.
    if (program->uses_library && !program->project && !names_library(program))
        program->missing_symbol = find_missing_symbol(&undefined);
    program->is_whole = !program->missing_symbol;
}

Program *program_import(Arena *arena, const ProgramFile *file, const Toolchain *reader,
                        ArchSet arches, uint64_t main_fuel, Error *error) {
    SourceFlags flags = reader && reader->ops->source_flags
                            ? reader->ops->source_flags(arena, reader)
                            : (SourceFlags){0};
    Program *program = NEW(arena, Program);
    *program = (Program){.name = file->name,
                         .fuel = main_fuel,
                         .source = file->text,
                         .source_size = file->size,
                         .language = file->language,
                         .folder = file->path ? dirname(arena_strdup(arena, file->path)) : NULL,
                         .libraries = flags.libraries};
    PlatformVec platforms = platforms_for(arena, arches, (Emulator){0});
    if (file->language != LANGUAGE_PROJECT)
        settle_source(arena, program, &flags);
    else if (!read_project(arena, program, file, &flags, reader, &platforms, error))
        return NULL;
    Case *test = NULL;
    FOR_EACH_PLATFORM (platform, &platforms) {
        if (file->language == LANGUAGE_C && !read_c(arena, program, reader, platform, error))
            return NULL;
        if (!test || file->language != LANGUAGE_IR) {
            test = import_case(arena, program, file, reader, platform, error);
            if (test)
                take_case(arena, program, test);
        }
        program->readings[platform->arch].test = test;
        if (test)
            continue;
        program->has_main = program->is_whole = seems_to_have_main(program);
        bool is_wanted = program->is_whole || (reader && toolchain_reads(reader, file->language));
        if (!is_wanted || !suits_other_compilers(program, error))
            return NULL;
        if (program->project && error->kind == ERROR_UNSUPPORTED && !(reader && reader->reads_c))
            error_set(error, error->kind, "%s; name clang or gcc with --compiler",
                      arena_strdup(arena, error->message));
        program->refusal = arena_copy(arena, error, sizeof *error);
    }
    return program;
}
