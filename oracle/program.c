#include "oracle/program.h"

#include "gen/models/models.h"
#include "ir/case/case_file.h"
#include "ir/llvm/import.h"
#include "runners/includes.h"
#include "runners/preprocess.h"
#include "runners/process.h"
#include "support/file.h"

#include <ctype.h>
#include <dlfcn.h>
#include <gnu/lib-names.h>
#include <libgen.h>
#include <string.h>
#include <strings.h>

enum { INPUTS_PER_FUNCTION = 64, SYNTHESIS_SEED = 1 };

const Program *program_from_case(Arena *arena, const Case *test, uint64_t fuel) {
    Program *program = NEW(arena, Program);
    program->name = "the program";
    program->fuel = fuel;
    FOR_EACH_ARCH (arch, ALL_ARCHES)
        program->cases[arch] = test;
    return program;
}

// `main`, if it takes nothing, or argc and argv.
static const Function *find_main(const Module *module) {
    const Function *entry = module_find_function(module, "main");
    if (!entry || !entry->first || entry->internal)
        return NULL;
    bool takes_argv = entry->param_count == 2 && entry->params[0].value.type->kind == TYPE_INT &&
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

// Gives a freshly read case its models and inputs.
static bool complete_case(Arena *arena, Program *program, Case *test, Arch arch, Error *error) {
    if (test->inputs.count) {
        program->case_text = program->source;
        return true;
    }
    const Function *entry = find_main(test->module);
    program->has_main = program->is_whole = entry;
    if (!test->models && !case_add_wide_models(test, error))
        return error_prefix(error, "%s", program->name);
    if (entry)
        VEC_PUSH(arena, &test->inputs, input_for_main(arena, entry));
    else
        program->skipped[arch] =
            case_synthesize_inputs(test, SYNTHESIS_SEED, INPUTS_PER_FUNCTION, NULL);
    return true;
}

static bool defines_a_function(const ProgramFile *file, const Module *module, Error *error) {
    return module_instruction_count(module) ||
           error_set(error, ERROR_UNSUPPORTED, "%s: empty: it defines no function%s", file->name,
                     file->language == LANGUAGE_C ? ", unused static and inline ones aside" : "");
}

static Case *read_case(Arena *arena, const Program *program, const ProgramFile *file, Arch arch,
                       Error *error) {
    const CSource *reading = &program->readings[arch];
    Case *test = NEW(arena, Case);
    if (file->language == LANGUAGE_IR)
        test = case_parse(arena, file->name, file->text, file->size, error);
    else if (file->path && !reading->is_preprocessed)
        test->module = frontend_import_file(arena, file->path, arch, error);
    else
        test->module = frontend_import(arena, reading, arch, error);
    return test && test->module && defines_a_function(file, test->module, error) ? test : NULL;
}

static bool mentions(const Program *program, const char *text) {
    return memmem(program->source, program->source_size, text, strlen(text));
}

static bool seems_to_have_main(const Program *program) {
    if (program_is_bitcode(program))
        return mentions(program, "main");
    for (const char *at = program->source; (at = strstr(at, "main")); at++) {
        const char *after = at + strlen("main");
        if ((at == program->source || !(isalnum((unsigned char)at[-1]) || at[-1] == '_')) &&
            after[strspn(after, " \t\r\n")] == '(')
            return true;
    }
    return false;
}

// What lies outside our IR can still go through an external compiler. So can C that our front end
// rejects: it may be in that compiler's dialect. Invalid IR cannot, since clang takes it on trust.
static bool suits_other_compilers(const Program *program, const Error *refusal) {
    return refusal->kind == ERROR_UNSUPPORTED ||
           (refusal->kind == ERROR_INPUT && program->language == LANGUAGE_C);
}

static bool links_with_libc(const Module *module) {
    void *library = dlopen(LIBM_SO, RTLD_LAZY); // a look-up in it also searches libc
    if (!library)
        return false;
    bool found = true;
    for (size_t i = 0; i < module->functions.count; i++)
        FOR_EACH_BLOCK (block, module->functions.items[i])
            FOR_EACH_INST (inst, block)
                found &= inst->op != OP_CALL || inst->callee->first ||
                         dlsym(library, inst->callee->name);
    for (size_t i = 0; i < module->globals.count; i++)
        found &= !module->globals.items[i]->declared ||
                 dlsym(library, module->globals.items[i]->value.name);
    dlclose(library);
    return found;
}

static bool needs_libc(const Program *program, ArchSet targets) {
    bool needed = program->is_whole && program->language == LANGUAGE_C;
    FOR_EACH_ARCH (arch, targets) {
        const Case *test = program->cases[arch];
        needed = needed && test && test->models;
    }
    return needed;
}

bool program_is_bitcode(const Program *program) {
    return program->language == LANGUAGE_IR && memchr(program->source, '\0', program->source_size);
}

// A front end's IR names a processor, and has the calling convention of its target built in.
static ArchSet foreign_targets(Arena *arena, const Program *program) {
    bool bitcode = program_is_bitcode(program);
    if (program->language != LANGUAGE_IR || !(bitcode || mentions(program, "\"target-cpu\"")))
        return 0;
    FOR_EACH_ARCH (arch, ALL_ARCHES)
        if (mentions(program,
                     arena_printf(arena, "%s%s-", bitcode ? "" : "triple = \"", arch_name(arch))))
            return ALL_ARCHES & ~(1U << arch);
    return 0;
}

// Makes the source fit to be compiled in another folder, and to be stored.
static void settle_source(Arena *arena, Program *program) {
    size_t mark = has_prefix(program->source, BYTE_ORDER_MARK) ? strlen(BYTE_ORDER_MARK) : 0;
    program->source += mark;
    program->source_size -= mark;
    program->main_is_void = mentions(program, "void main(") || mentions(program, "void @main(");
    program->foreign_targets = foreign_targets(arena, program);
    if (program->language != LANGUAGE_C || !program->folder ||
        strlen(program->source) != program->source_size)
        return;
    StrBuf text = {.arena = arena};
    includes_inline(&text, program->source, program->folder);
    program->source = strbuf_text(&text);
    program->source_size = text.length;
}

static bool read_c(Arena *arena, Program *program, const Compiler *external, Arch arch,
                   Error *error) {
    CSource *reading = &program->readings[arch];
    *reading =
        (CSource){.name = program->name, .text = program->source, .size = program->source_size};
    if (program->folder)
        WORDS_ADD(arena, &reading->flags, "-iquote", program->folder);
    return !external || !(external->targets >> arch & 1) ||
           preprocess(arena, external, arch, program->folder, reading, error);
}

static bool read_cases(Arena *arena, Program *program, const ProgramFile *file,
                       const Compiler *external, ArchSet targets, Error *error) {
    Case *test = NULL;
    FOR_EACH_ARCH (arch, targets) {
        if (test && file->language == LANGUAGE_IR) {
            program->cases[arch] = test;
            continue;
        }
        if (file->language == LANGUAGE_C && !read_c(arena, program, external, arch, error))
            return false;
        test = read_case(arena, program, file, arch, error);
        if (test && complete_case(arena, program, test, arch, error)) {
            program->cases[arch] = test;
            program->fuel = find_main(test->module) ? program->fuel : FUEL_FOR_FUNCTION;
            // What could not be linked is judged with its models, like a file without `main`.
            program->is_whole &= !test->models || links_with_libc(test->module);
            continue;
        }
        test = NULL;
        program->has_main = program->is_whole = seems_to_have_main(program);
        if (!suits_other_compilers(program, error) || !(external || program->is_whole))
            return false;
        program->obstacle = arena_strdup(arena, error->message);
    }
    return true;
}

const Program *program_read(Arena *arena, const ProgramFile *file, const Compiler *reader,
                            ArchSet targets, uint64_t main_fuel, Error *error) {
    Program *program = NEW(arena, Program);
    *program = (Program){.name = file->name,
                         .fuel = main_fuel,
                         .source = file->text,
                         .source_size = file->size,
                         .language = file->language,
                         .folder = file->path ? dirname(arena_strdup(arena, file->path)) : NULL};
    settle_source(arena, program);
    const Compiler *external = reader && reader->family != COMPILER_BUILTIN ? reader : NULL;
    if (!read_cases(arena, program, file, external, targets, error))
        return NULL;
    if (program->case_text)
        program->source = NULL;
    program->needs_libc = needs_libc(program, targets);
    return program;
}

static bool has_extension(const char *path, const char *const *extensions) {
    const char *dot = strrchr(path, '.');
    while (dot && *extensions && strcasecmp(dot + 1, *extensions) != 0)
        extensions++;
    return dot && *extensions;
}

bool program_file_open(Arena *arena, const char *path, ProgramFile *file, Error *error) {
    static const char *const c[] = {"c", "h", "i", NULL};
    static const char *const cpp[] = {"cc", "cpp", "cxx", "ii", NULL};
    StrBuf text = {.arena = arena};
    bool ok = file_read(strcmp(path, "-") ? path : "/dev/stdin", FILE_SIZE_LIMIT, &text, error);
    *file = (ProgramFile){path, strbuf_text(&text), text.length,
                          has_extension(path, c) ? LANGUAGE_C : LANGUAGE_IR, path};
    return ok && (!has_extension(path, cpp) ||
                  error_set(error, ERROR_INPUT,
                            "%s: unsupported: C++; give the IR from clang++ -emit-llvm", path));
}

const Program *program_load(Arena *arena, const char *path, const Compiler *reader, ArchSet targets,
                            Error *error) {
    ProgramFile file;
    return program_file_open(arena, path, &file, error)
               ? program_read(arena, &file, reader, targets, FUEL_FOR_MAIN, error)
               : NULL;
}

const Program *program_from_text(Arena *arena, const char *name, const char *text,
                                 Language language, const Compiler *reader, ArchSet targets,
                                 Error *error) {
    ProgramFile file = {.name = name, .text = text, .size = strlen(text), .language = language};
    return program_read(arena, &file, reader, targets, FUEL_FOR_MAIN, error);
}

Module *program_load_module(Arena *arena, const char *path, Arch arch, Error *error) {
    ProgramFile file;
    if (!program_file_open(arena, path, &file, error))
        return NULL;
    Module *module = file.language == LANGUAGE_C
                         ? frontend_import_file(arena, path, arch, error)
                         : import_module(arena, path, file.text, file.size, error);
    // Data alone is worth compiling.
    return module && (module->globals.count || defines_a_function(&file, module, error)) ? module
                                                                                         : NULL;
}
