// A translation unit: its symbols, what C cannot express, and the order of its sections.
#include "ir/c/writer.h"
#include "ir/core/initializer.h"
#include "ir/legalize/legalize.h"

#include <string.h>

static const char *runtime_prototype(const Function *function) {
    static const char *const prototypes[][2] = {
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
    for (size_t i = 0; !function->first && i < COUNT_OF(prototypes); i++)
        if (strcmp(function->name, prototypes[i][0]) == 0)
            return prototypes[i][1];
    return NULL;
}

static const char *symbol_name(const CSymbol *symbol) {
    return symbol->global ? symbol->global->value.name : symbol->function->name;
}

// External symbols of the module and the models meet by name, and the definition speaks for both.
static void add_symbol(CWriter *writer, const void *key, CSymbol wanted, bool internal,
                       bool has_definition) {
    const char *name = symbol_name(&wanted);
    CSymbol *symbol = internal ? NULL : map_get_string(&writer->externals, name);
    if (!symbol) {
        symbol = arena_copy(writer->arena, &wanted, sizeof wanted);
        VEC_PUSH(writer->arena, &writer->symbol_list, symbol);
    } else if (has_definition) {
        *symbol = wanted;
    }
    if (!internal) {
        symbol->link_name = TEXT(writer, "%s%s", writer->link_prefix, name);
        map_set_string(&writer->externals, name, symbol);
    }
    map_set_pointer(&writer->symbols, key, symbol);
}

static void add_module(CWriter *writer, const Module *module, bool defines) {
    for (size_t i = 0; i < module->globals.count; i++) {
        const Global *global = module->globals.items[i];
        if (defines || !global->internal)
            add_symbol(writer, global,
                       (CSymbol){.global = global, .defined = defines && !global->declared},
                       global->internal, !global->declared);
    }
    for (size_t i = 0; i < module->functions.count; i++) {
        const Function *function = module->functions.items[i];
        if (defines || !function->internal)
            add_symbol(writer, function,
                       (CSymbol){.function = function, .defined = defines && function->first},
                       function->internal, function->first);
    }
}

// External names come first, so that no static takes the name of a symbol.
static void name_symbols(CWriter *writer) {
    const CSymbol *entry = map_get_string(&writer->externals, "main");
    if (!entry || !entry->function || entry->function->param_count ||
        entry->function->return_type != type_int(32))
        c_claim_name(&writer->names, "main"); // compilers check its type
    for (int internal = 0; internal < 2; internal++) {
        for (size_t i = 0; i < writer->symbol_list.count; i++) {
            CSymbol *symbol = writer->symbol_list.items[i];
            if ((symbol->link_name == NULL) != internal)
                continue;
            if (symbol->function && runtime_prototype(symbol->function))
                symbol->identifier = symbol->link_name = symbol->function->name;
            else
                symbol->identifier =
                    c_new_name(&writer->names, writer->prefix, symbol_name(symbol));
            if (symbol->link_name)
                c_claim_name(&writer->names, symbol->link_name);
        }
    }
}

static bool has_c_type(const Type *type) {
    return type->kind != TYPE_INT || type->bits == 1 || c_is_plain_width(type);
}

// NULL if there is none. Inside one file, the ABI is the compiler's business.
static const char *why_unprintable(const CSymbol *symbol, bool is_whole_program) {
    static const char symbol_characters[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_.";
    const char *link_name = symbol->link_name;
    if (link_name &&
        (link_name[strspn(link_name, symbol_characters)] || strchr(".0123456789", *link_name)))
        return "a name that assemblers do not take";
    const Function *function = symbol->function;
    if (!function || runtime_prototype(function))
        return NULL;
    if (function->variadic && !function->param_count)
        return "a variadic function without a fixed parameter";
    bool has_abi = has_c_type(function->return_type);
    for (size_t i = 0; i < function->param_count; i++)
        has_abi &= has_c_type(function->params[i].value.type);
    if (link_name && !has_abi && !is_whole_program)
        return "an integer of an odd width in an external signature";
    for (const Block *block = symbol->defined ? function->first : NULL; block; block = block->next)
        FOR_EACH_INST (inst, block)
            if ((inst->flags & FLAG_VOLATILE) && opcode_has(inst->op, TRAIT_INTRINSIC))
                return "a volatile memcpy, memmove or memset";
    return NULL;
}

static void print_functions(CWriter *writer, StrBuf *out) {
    for (size_t i = 0; i < writer->symbol_list.count; i++) {
        const CSymbol *symbol = writer->symbol_list.items[i];
        if (symbol->function && runtime_prototype(symbol->function))
            strbuf_puts(out, runtime_prototype(symbol->function));
        else if (symbol->function)
            c_print_prototype(writer, out, symbol);
    }
    for (size_t i = 0; i < writer->symbol_list.count; i++) {
        const CSymbol *symbol = writer->symbol_list.items[i];
        if (symbol->function && symbol->defined) {
            strbuf_putc(out, '\n');
            c_print_function(writer, out, symbol);
        }
    }
}

bool c_print_unit(CWriter *writer, StrBuf *out, unsigned contents, uint64_t fuel, Error *error) {
    Case *basic = arena_copy(writer->arena, writer->test, sizeof *basic);
    basic->module = (Module *)legalized(writer->arena, basic->module, error);
    if (!basic->module || (basic->models && !(basic->models = (Module *)legalized(
                                                  writer->arena, basic->models, error))))
        return false;
    writer->test = basic;
    Map empty = {.arena = writer->arena};
    writer->ir_types.by_hash = empty;
    writer->names.suffixes = writer->symbols = writer->externals = empty;
    writer->types = writer->types_by_text = writer->loose_types = empty;
    writer->type_definitions.arena = writer->arena;

    add_module(writer, writer->test->module, contents & UNIT_DEFINES_MODULE);
    if (writer->test->models && (contents & UNIT_DEFINES_MODELS))
        add_module(writer, writer->test->models, true);
    c_reserve_words(writer);
    name_symbols(writer);
    for (size_t i = 0; i < writer->symbol_list.count; i++) {
        CSymbol *symbol = writer->symbol_list.items[i];
        const char *cause =
            why_unprintable(symbol, contents == (UNIT_DEFINES_MODULE | UNIT_DEFINES_MODELS));
        if (cause)
            return error_set(error, ERROR_UNSUPPORTED, "@%s: unsupported in C: %s",
                             symbol_name(symbol), cause);
        if (symbol->global)
            symbol->type =
                c_object_type(writer, initializer_type(&writer->ir_types, symbol->global));
    }
    c_gather_facts(writer, fuel);

    StrBuf body = {.arena = writer->arena};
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

// On riscv64 even an unsigned int is sign-extended.
static Extension c_extension(const Type *type, Extension extension) {
    if (type->kind != TYPE_INT || type->bits == 64 || !has_c_type(type))
        return extension;
    return type->bits == 32 || (type->bits > 1 && extension == EXTEND_SIGN) ? EXTEND_SIGN
                                                                            : EXTEND_ZERO;
}

static void adopt_c_abi(Module *module) {
    for (size_t i = 0; i < module->functions.count; i++) {
        Function *function = module->functions.items[i];
        if (function->internal)
            continue;
        attributes_set_extension(
            &function->result_attributes,
            c_extension(function->return_type, attributes_extension(&function->result_attributes)));
        for (size_t k = 0; k < function->param_count; k++)
            attributes_set_extension(
                &function->params[k].attributes,
                c_extension(function->params[k].value.type,
                            attributes_extension(&function->params[k].attributes)));
    }
}

void case_adopt_c_abi(Case *test) {
    adopt_c_abi(test->module);
    if (test->models)
        adopt_c_abi(test->models);
}
