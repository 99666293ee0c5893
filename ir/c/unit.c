// A translation unit: its symbols, and the order of its sections.
#include "ir/c/writer.h"
#include "ir/case/library.h"
#include "ir/core/call.h"
#include "ir/core/initializer.h"
#include "ir/core/unsupported.h"

#include <string.h>

// Compilers know these functions by name, so they keep their real types.
static const struct {
    const char *name, *prototype;
} runtime_functions[] = {
    {"printf", "int printf(const char *, ...);\n"},
    {"puts", "int puts(const char *);\n"},
    {"putchar", "int putchar(int);\n"},
    {"exit", "void exit(int);\n"},
    {"abort", "void abort(void);\n"},
    {"memcpy", "void *memcpy(void *, const void *, unsigned long);\n"},
    {"memmove", "void *memmove(void *, const void *, unsigned long);\n"},
    {"memset", "void *memset(void *, int, unsigned long);\n"},
    {RUNTIME_LOG_FUNCTION, "void " RUNTIME_LOG_FUNCTION "(long, long);\n"},
};

static const char *runtime_prototype(const Function *function) {
    for (size_t i = 0; !function->first && i < COUNT_OF(runtime_functions); i++)
        if (strcmp(function->name, runtime_functions[i].name) == 0)
            return runtime_functions[i].prototype;
    return NULL;
}

static const char *symbol_name(const CSymbol *symbol) {
    return symbol->global ? symbol->global->value.name : symbol->function->name;
}

// External symbols of the module and the models meet by name, and the first definition speaks for
// both.
static void add_symbol(CWriter *writer, const void *key, CSymbol wanted, bool internal) {
    const char *name = symbol_name(&wanted);
    CSymbol *symbol = internal ? NULL : map_get_string(&writer->externals, name);
    if (!symbol) {
        symbol = arena_copy(writer->arena, &wanted, sizeof wanted);
        VEC_PUSH(writer->arena, &writer->symbol_list, symbol);
    } else if (wanted.has_definition && !symbol->has_definition) {
        wanted.per_thread |= symbol->per_thread;
        *symbol = wanted;
    }
    if (!internal) {
        symbol->link_name = TEXT(writer, "%s%s", writer->link_prefix, name);
        map_set_string(&writer->externals, name, symbol);
    }
    map_set_pointer(&writer->symbols, key, symbol);
}

// A driver leaves the module's other functions undeclared, so that their signatures do not matter.
static bool concerns_driver(const Case *test, const Function *function) {
    if (function->internal)
        return false;
    for (size_t i = 0; i < test->inputs.count; i++)
        if (strcmp(test->inputs.items[i].function, function->name) == 0)
            return true;
    return !function->first || strcmp(function->name, "main") == 0 ||
           (test->models && module_find_function(test->models, function->name));
}

static void add_module(CWriter *writer, const Module *module, bool defines) {
    for (size_t i = 0; i < module->globals.count; i++) {
        const Global *global = module->globals.items[i];
        if (defines || !global->internal)
            add_symbol(writer, global,
                       (CSymbol){.global = global,
                                 .defined = defines && !global->declared,
                                 .has_definition = !global->declared,
                                 .per_thread = global->per_thread},
                       global->internal);
    }
    for (size_t i = 0; i < module->functions.count; i++) {
        const Function *function = module->functions.items[i];
        if (defines || concerns_driver(writer->test, function))
            add_symbol(writer, function,
                       (CSymbol){.function = function,
                                 .defined = defines && function->first,
                                 .has_definition = function->first},
                       function->internal);
    }
}

static bool is_from_library(const CWriter *writer, const CSymbol *symbol) {
    const Module *models = writer->test->models;
    if (!symbol->function || !library_knows(symbol->function))
        return false;
    const Function *model = models ? module_find_function(models, symbol->function->name) : NULL;
    return !model || !model->first;
}

// External names come first, so that no static takes the name of a symbol.
static void name_symbols(CWriter *writer) {
    for (size_t i = 0; i < COUNT_OF(runtime_functions); i++)
        c_claim_name(&writer->names, runtime_functions[i].name);
    const CSymbol *entry = map_get_string(&writer->externals, "main");
    if (!entry || !entry->function || entry->function->param_count ||
        entry->function->return_type != type_int(32))
        c_claim_name(&writer->names, "main"); // compilers check its type
    for (int internal = 0; internal < 2; internal++) {
        for (size_t i = 0; i < writer->symbol_list.count; i++) {
            CSymbol *symbol = writer->symbol_list.items[i];
            if ((symbol->link_name == NULL) != internal)
                continue;
            symbol->is_runtime = symbol->function && runtime_prototype(symbol->function);
            if (symbol->is_runtime)
                symbol->identifier = symbol->link_name = symbol->function->name;
            else
                symbol->identifier =
                    c_new_name(&writer->names, writer->prefix, symbol_name(symbol));
            if (is_from_library(writer, symbol))
                symbol->link_name = symbol->function->name;
            if (symbol->link_name)
                c_claim_name(&writer->names, symbol->link_name);
        }
    }
}

// A module's function may also be named by models that this unit does not define.
static void note_escape(CWriter *writer, const Value *value) {
    const Compound *compound = as_compound(value);
    for (size_t i = 0; compound && i < compound->count; i++)
        note_escape(writer, compound->members[i]);
    if (!as_function(value))
        return;
    CSymbol *symbol = c_symbol(writer, value);
    symbol = symbol ? symbol : map_get_string(&writer->externals, value->name);
    if (symbol)
        symbol->escapes = true;
}

static void find_escaping_functions(CWriter *writer, const Module *module) {
    for (size_t i = 0; module && i < module->globals.count; i++)
        for (size_t k = 0; k < module->globals.items[i]->pointers.count; k++)
            note_escape(writer, module->globals.items[i]->pointers.items[k].target);
    for (size_t i = 0; module && i < module->functions.count; i++)
        FOR_EACH_BLOCK (block, module->functions.items[i])
            FOR_EACH_INST (inst, block)
                for (size_t k = 0; k + (call_callee(inst) != NULL) < inst->operand_count; k++)
                    note_escape(writer, inst_operand(inst, k));
}

static void plan_functions(CWriter *writer) {
    find_escaping_functions(writer, writer->test->module);
    find_escaping_functions(writer, writer->test->models);
    for (size_t i = 0; i < writer->symbol_list.count; i++) {
        CSymbol *symbol = writer->symbol_list.items[i];
        if (symbol->function && symbol->defined)
            c_plan_function(writer, symbol);
    }
}

// The initializer of a _Bool cannot give it any other byte.
static const Type *global_type(CWriter *writer, const Global *global) {
    const Type *type = initializer_type(&writer->ir_types, global);
    for (uint64_t i = 0; global->bytes && i < type->size; i++)
        if (global->bytes[i] > 1)
            return c_object_type(writer, type);
    return c_variable_type(writer, type);
}

static void print_prototypes(CWriter *writer, StrBuf *out) {
    for (size_t i = 0; i < writer->symbol_list.count; i++) {
        const CSymbol *symbol = writer->symbol_list.items[i];
        if (symbol->is_runtime)
            strbuf_puts(out, runtime_prototype(symbol->function));
        else if (symbol->function)
            c_print_prototype(writer, out, symbol);
    }
}

static void print_functions(CWriter *writer, StrBuf *out) {
    for (size_t i = 0; i < writer->symbol_list.count; i++) {
        const CSymbol *symbol = writer->symbol_list.items[i];
        if (symbol->function && symbol->defined) {
            strbuf_putc(out, '\n');
            c_print_function(writer, out, symbol);
        }
    }
}

bool c_refuse(const char *symbol, const char *cause, Error *error) {
    return error_set(error, ERROR_UNSUPPORTED, "@%s: unsupported in C: %s", symbol, cause);
}

static const char *why_not_repeated(const Input *input, const Observation *seen) {
    switch (seen->ending) {
    case ENDED_NEVER:
        return "a run that never ends";
    case ENDED_UNWIND:
        return "a run that unwinds";
    case ENDED_HALT:
        return "a run that halts the program";
    case ENDED_OUT_OF_FUEL:
        return "a run that is too long";
    default:
        break;
    }
    if (!observation_is_defined(seen))
        return "a run without a defined result";
    if (!input_is_basic(input))
        return "an input with poison, undef or the address of a function";
    return seen->needs_interpreter ? "a run that only the interpreter can repeat"
                                   : "a run that aborts";
}

bool c_refuse_run(const Input *input, const Observation *seen, Error *error) {
    return c_refuse(input->function, why_not_repeated(input, seen), error);
}

static void collect_symbols(CWriter *writer, unsigned contents) {
    Map empty = {.arena = writer->arena};
    writer->ir_types.by_hash = empty;
    writer->names.suffixes = writer->symbols = writer->externals = empty;
    writer->types = writer->types_by_text = writer->typedefs = empty;
    writer->local_names = (CNames){empty, &writer->names};
    writer->type_definitions.arena = writer->arena;

    add_module(writer, writer->test->module, contents & UNIT_DEFINES_MODULE);
    if (writer->test->models && (contents & UNIT_DEFINES_MODELS))
        add_module(writer, writer->test->models, true);
    c_reserve_words(writer);
    name_symbols(writer);
}

bool c_print_unit(CWriter *writer, StrBuf *out, unsigned contents, uint64_t fuel, Error *error) {
    Case *lowered = arena_copy(writer->arena, writer->test, sizeof *lowered);
    if (module_unsupported(lowered->module))
        return unsupported_error(module_unsupported(lowered->module), error);
    lowered->module = c_lowered(writer->arena, lowered->module);
    if (contents & UNIT_DEFINES_MODELS)
        lowered->models = c_lowered(writer->arena, lowered->models);
    writer->test = lowered;
    collect_symbols(writer, contents);
    for (size_t i = 0; i < writer->symbol_list.count; i++) {
        CSymbol *symbol = writer->symbol_list.items[i];
        const char *cause =
            symbol->is_runtime ? NULL
                               : c_refusal(writer, symbol,
                                           contents == (UNIT_DEFINES_MODULE | UNIT_DEFINES_MODELS));
        if (cause)
            return c_refuse(symbol_name(symbol), cause, error);
        if (symbol->global)
            symbol->type = global_type(writer, symbol->global);
    }
    c_choose_literals(writer);
    plan_functions(writer);
    if (contents & UNIT_DEFINES_MODULE)
        c_gather_facts(writer, fuel);
    if (writer->inexpressible)
        return c_refuse(writer->inexpressible->block->function->name, writer->why_inexpressible,
                        error);

    StrBuf body = {.arena = writer->arena};
    print_prototypes(writer, &body);
    c_print_globals(writer, &body);
    print_functions(writer, &body);
    strbuf_puts(out, strbuf_text(&writer->type_definitions));
    strbuf_puts(out, strbuf_text(&body));
    return true;
}

bool print_c(StrBuf *out, const Case *test, const COptions *options, Error *error) {
    Arena scratch = {0};
    const char *prefix = options->prefix ? options->prefix : "";
    CWriter writer = {.arena = &scratch, .test = test, .prefix = prefix, .link_prefix = prefix};
    bool printed = c_print_unit(&writer, out, UNIT_DEFINES_MODULE, options->fuel, error);
    arena_free(&scratch);
    return printed;
}

void c_restore_names(Module *compiled, const Case *test, const char *prefix) {
    Arena scratch = {0};
    CWriter writer = {.arena = &scratch, .test = test, .prefix = prefix, .link_prefix = prefix};
    collect_symbols(&writer, UNIT_DEFINES_MODULE);
    Map originals = {.arena = &scratch};
    for (size_t i = 0; i < writer.symbol_list.count; i++) {
        const CSymbol *symbol = writer.symbol_list.items[i];
        if (symbol->global && !symbol->link_name && !symbol->global->constant)
            map_set_string(&originals, symbol->identifier + strlen(prefix), symbol->global);
    }
    for (size_t i = 0; i < compiled->globals.count; i++) {
        Global *global = compiled->globals.items[i];
        const Global *original = map_get_string(&originals, global->value.name);
        if (global->internal && original)
            global->value.name = arena_strdup(compiled->arena, original->value.name);
    }
    arena_free(&scratch);
}
