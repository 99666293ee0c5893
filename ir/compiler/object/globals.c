// Lays out globals in the data sections, and prints the directives that do the same.
#include "ir/compiler/object/globals.h"

#include <ctype.h>
#include <elf.h>
#include <inttypes.h>

enum { POINTER_SIZE = 8, BYTES_PER_LINE = 16 };

static SectionKind global_section(const Global *global) {
    if (global->declared)
        return SECTION_UNDEFINED;
    if (!global->constant)
        return SECTION_DATA;
    return global->pointers.count ? SECTION_RELRO : SECTION_RODATA;
}

static uint64_t global_align(const Global *global) {
    return global->align ? global->align : global->memory_type->align;
}

// Distinct globals have distinct addresses, so an empty one is followed by a byte of padding.
static size_t global_padding(const Global *global) {
    return global->memory_type->size == 0;
}

static void define_global(Object *object, const Global *global, Symbol *symbol) {
    symbol->local = global->internal;
    symbol->size = global->memory_type->size;
    symbol->offset = object_align(object, symbol->section, global_align(global));
    object_append(object, symbol->section, global->bytes, symbol->size);
    object_append(object, symbol->section, NULL, global_padding(global));
}

void object_add_globals(Object *object, const Module *module) {
    for (size_t i = 0; i < module->globals.count; i++) {
        const Global *global = module->globals.items[i];
        Symbol symbol = {
            .name = arena_strdup(object->sections[SECTION_DATA].bytes.arena, global->value.name),
            .section = global_section(global)};
        if (!global->declared)
            define_global(object, global, &symbol);
        object_add_symbol(object, symbol);
    }
}

bool assembly_needs_quotes(const char *name) {
    for (const char *c = name; *c; c++)
        if (!isalnum((unsigned char)*c) && *c != '_' && *c != '.')
            return true;
    return isdigit((unsigned char)name[name[0] == '.']);
}

void assembly_print_symbol(StrBuf *out, const char *name, int64_t addend) {
    if (assembly_needs_quotes(name)) {
        strbuf_putc(out, '"');
        for (const char *c = name; *c; c++) {
            if (*c == '"' || *c == '\\')
                strbuf_putc(out, '\\');
            strbuf_putc(out, *c);
        }
        strbuf_putc(out, '"');
    } else {
        strbuf_puts(out, name);
    }
    if (addend)
        strbuf_printf(out, "%+" PRId64, addend);
}

static void print_around(StrBuf *out, const char *before, const char *name, const char *after) {
    strbuf_puts(out, before);
    assembly_print_symbol(out, name, 0);
    strbuf_puts(out, after);
}

void assembly_begin_symbol(StrBuf *out, const char *name, bool local, bool function) {
    if (!local)
        print_around(out, "\t.globl ", name, "\n");
    print_around(out, "\t.type ", name, function ? ", @function\n" : ", @object\n");
    print_around(out, "", name, ":\n");
}

void assembly_end_symbol(StrBuf *out, const char *name) {
    print_around(out, "\t.size ", name, ", .");
    print_around(out, "-", name, "\n");
}

static void print_bytes(StrBuf *out, const uint8_t *bytes, uint64_t from, uint64_t to) {
    uint64_t end = bytes ? to : from; // where the trailing zeros start
    while (end > from && bytes[end - 1] == 0)
        end--;
    for (uint64_t at = from; at < end; at++) {
        uint64_t column = (at - from) % BYTES_PER_LINE;
        strbuf_printf(out, "%s%u", column ? ", " : "\t.byte ", bytes[at]);
        if (column + 1 == BYTES_PER_LINE || at + 1 == end)
            strbuf_putc(out, '\n');
    }
    if (end < to)
        strbuf_printf(out, "\t.zero %" PRIu64 "\n", to - end);
}

static void print_global(StrBuf *out, const Global *global) {
    strbuf_printf(out, "\n\t.section %s\n\t.balign %" PRIu64 "\n",
                  section_name(global_section(global)), global_align(global));
    assembly_begin_symbol(out, global->value.name, global->internal, false);
    uint64_t at = 0;
    for (size_t i = 0; i < global->pointers.count; i++) {
        const GlobalPointer *pointer = &global->pointers.items[i];
        print_bytes(out, global->bytes, at, pointer->offset);
        strbuf_puts(out, "\t.quad ");
        assembly_print_symbol(out, pointer->target->name, pointer->addend);
        strbuf_putc(out, '\n');
        at = pointer->offset + POINTER_SIZE;
    }
    print_bytes(out, global->bytes, at, global->memory_type->size);
    assembly_end_symbol(out, global->value.name);
    print_bytes(out, NULL, 0, global_padding(global));
}

void assembly_print_globals(StrBuf *out, const Module *module) {
    for (size_t i = 0; i < module->globals.count; i++)
        if (!module->globals.items[i]->declared)
            print_global(out, module->globals.items[i]);
}
