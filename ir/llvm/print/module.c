// The LLVM printer: modules and functions. The body of a module is printed first, because it
// decides which struct types must be defined above it.
#include "ir/core/unsupported.h"
#include "ir/llvm/print/printer.h"

#include <inttypes.h>
#include <limits.h>
#include <string.h>

static Printer printer_new(Arena *scratch, StrBuf *out, unsigned llvm_version) {
    return (Printer){
        .scratch = scratch,
        .out = out,
        .prefix = "",
        .llvm_version = llvm_version ? llvm_version : UINT_MAX,
        .types = {{.arena = scratch}},
        .struct_spellings = {.arena = scratch},
        .structs_by_name = {.arena = scratch},
        .struct_definitions = {.arena = scratch},
        .declared = {.arena = scratch},
        .intrinsic_declarations = {.arena = scratch},
        .tag_nodes = {.arena = scratch},
        .nodes_by_text = {.arena = scratch},
        .node_definitions = {.arena = scratch},
    };
}

static void print_param(Printer *printer, const Param *param, bool with_name) {
    StrBuf *out = printer->out;
    strbuf_puts(out, spell_type(printer, param->value.type));
    print_attributes(printer, &param->attributes, param->value.type);
    if (with_name) {
        strbuf_putc(out, ' ');
        print_local(printer, &param->value);
    }
}

static void print_signature(Printer *printer, const Function *function) {
    StrBuf *out = printer->out;
    strbuf_puts(out, function->first ? "define" : "declare");
    if (function->first || function->linkage == LINKAGE_EXTERN_WEAK)
        strbuf_printf(out, " %s",
                      spell_linkage(function->linkage, function->internal, function->first));
    strbuf_puts(out, spell_convention(function->convention));
    print_attributes(printer, &function->result_attributes, function->return_type);
    strbuf_printf(out, " %s @%s(", spell_type(printer, function->return_type),
                  spell_function(printer, function));
    for (size_t i = 0; i < function->param_count; i++) {
        strbuf_puts(out, i ? ", " : "");
        print_param(printer, &function->params[i], function->first);
    }
    if (function->variadic)
        strbuf_puts(out, function->param_count ? ", ..." : "...");
    strbuf_putc(out, ')');
    strbuf_puts(out, spell_unnamed_addr(function->unnamed_addr));
    print_attributes(printer, &function->attributes, NULL);
    if (function->personality)
        print_typed(printer, " personality ", &function->personality->value);
}

static void print_body(Printer *printer, const Function *function) {
    StrBuf *out = printer->out;
    if (function->entry_count) {
        const char *count = arena_printf(
            printer->scratch, "!\"function_entry_count\", i64 %" PRIu64, function->entry_count);
        strbuf_printf(out, " !prof %s", metadata_node(printer, count));
    }
    strbuf_puts(out, " {");
    FOR_EACH_BLOCK (block, function) {
        strbuf_printf(out, "\n%s:\n", spell_block(printer, block));
        FOR_EACH_INST (inst, block) {
            strbuf_puts(out, "  ");
            print_llvm_inst(printer, inst);
            print_attachments(printer, inst);
            strbuf_putc(out, '\n');
        }
    }
    strbuf_putc(out, '}');
}

static void print_whole_function(Printer *printer, const Function *function) {
    printer->locals = (LocalNames){.function = function};
    if (function->first)
        name_locals(printer, true);
    if (function->unsupported)
        strbuf_printf(printer->out, "; %s\n", function->unsupported->topic);
    print_signature(printer, function);
    if (function->first)
        print_body(printer, function);
    strbuf_putc(printer->out, '\n');
}

// Sections are set apart by one empty line.
static void print_section(StrBuf *out, size_t start, const StrBuf *section) {
    if (!section->length)
        return;
    if (out->length > start)
        strbuf_putc(out, '\n');
    strbuf_append(out, section->data, section->length);
}

static void print_symbols(Printer *printer, const Module *module) {
    StrBuf *out = printer->out;
    strbuf_puts(out, out->length && module->globals.count ? "\n" : "");
    for (size_t i = 0; i < module->globals.count; i++)
        print_llvm_global(printer, module->globals.items[i]);
    for (size_t i = 0; i < module->functions.count; i++) {
        const Function *function = module->functions.items[i];
        const char *symbol = spell_function(printer, function);
        if (map_get_string(&printer->declared, symbol))
            continue;
        if (!function->first)
            map_set_string(&printer->declared, symbol, function);
        strbuf_puts(out, out->length ? "\n" : "");
        print_whole_function(printer, function);
    }
}

void print_unit(StrBuf *out, const Module *const *modules, const char *const *prefixes,
                size_t count, const PrintOptions *options) {
    Arena scratch = {0};
    StrBuf body = {.arena = &scratch};
    Printer printer = printer_new(&scratch, &body, options->llvm_version);
    for (size_t i = 0; i < count; i++) {
        printer.prefix = prefixes[i];
        print_symbols(&printer, modules[i]);
    }

    StrBuf target = {.arena = &scratch};
    const char *layout = options->data_layout;
    if (!layout && printer.needs_layout)
        layout = PORTABLE_DATA_LAYOUT;
    if (layout)
        strbuf_printf(&target, "target datalayout = \"%s\"\n", layout);
    if (options->triple)
        strbuf_printf(&target, "target triple = \"%s\"\n", options->triple);

    size_t start = out->length;
    print_section(out, start, &target);
    print_section(out, start, &printer.struct_definitions);
    print_section(out, start, &body);
    print_section(out, start, &printer.intrinsic_declarations);
    print_section(out, start, &printer.node_definitions);
    arena_free(&scratch);
}

void print_module(StrBuf *out, const Module *module, const PrintOptions *options) {
    const char *prefix = "";
    print_unit(out, &module, &prefix, 1, options);
}

void print_function(StrBuf *out, const Function *function) {
    Arena scratch = {0};
    Printer printer = printer_new(&scratch, out, 0);
    print_whole_function(&printer, function);
    arena_free(&scratch);
}

void print_inst(StrBuf *out, const Inst *inst) {
    Arena scratch = {0};
    Printer printer = printer_new(&scratch, out, 0);
    printer.one_line = true;
    printer.locals.function = inst->block ? inst->block->function : NULL;
    print_llvm_inst(&printer, inst);
    arena_free(&scratch);
}

void print_type(StrBuf *out, const Type *type) {
    Arena scratch = {0};
    Printer printer = printer_new(&scratch, out, 0);
    strbuf_puts(out, spell_type(&printer, type));
    arena_free(&scratch);
}
