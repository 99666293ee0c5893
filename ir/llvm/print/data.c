// Types, constants, globals and metadata in LLVM's text.
#include "ir/core/initializer.h"
#include "ir/llvm/print/printer.h"
#include "support/bits.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static const char *spell_fields(Printer *printer, const Type *type) {
    StrBuf text = {.arena = printer->scratch};
    strbuf_puts(&text, type->packed ? "<{" : "{");
    for (size_t i = 0; i < type->count; i++) {
        const char *field = spell_type(printer, type->fields[i]);
        strbuf_printf(&text, "%s %s", i ? "," : "", field);
    }
    strbuf_puts(&text, type->packed ? " }>" : " }");
    return text.data;
}

// Different structs may carry one name, after modules have been merged or mutated.
static const char *define_struct(Printer *printer, const Type *type) {
    const char *fields = spell_fields(printer, type);
    const char *name = type->name;
    const char *earlier;
    for (size_t suffix = printer->structs_by_name.count;
         (earlier = map_get_string(&printer->structs_by_name, name)) &&
         strcmp(earlier, fields) != 0;
         suffix++)
        name = arena_printf(printer->scratch, "%s.%zu", type->name, suffix);

    const char *spelling =
        arena_printf(printer->scratch, "%%%s", spell_name(printer->scratch, name));
    if (!earlier) {
        map_set_string(&printer->structs_by_name, name, fields);
        strbuf_printf(&printer->struct_definitions, "%s = type %s\n", spelling, fields);
    }
    return spelling;
}

static const char *spell_struct(Printer *printer, const Type *type) {
    const char *spelling = map_get_pointer(&printer->struct_spellings, type);
    if (!spelling) {
        spelling = type->name ? define_struct(printer, type) : spell_fields(printer, type);
        map_set_pointer(&printer->struct_spellings, type, spelling);
        printer->uses_structs = true;
    }
    return spelling;
}

const char *spell_type(Printer *printer, const Type *type) {
    static const char *const common[65] = {
        [1] = "i1", [8] = "i8", [16] = "i16", [32] = "i32", [64] = "i64"};
    switch (type->kind) {
    case TYPE_VOID:
        return "void";
    case TYPE_INT:
        return common[type->bits] ? common[type->bits]
                                  : arena_printf(printer->scratch, "i%u", type->bits);
    case TYPE_FLOAT:
        return type->bits == 32 ? "float" : "double";
    case TYPE_PTR:
        return "ptr";
    case TYPE_ARRAY:
        return arena_printf(printer->scratch, "[%" PRIu64 " x %s]", type->count,
                            spell_type(printer, type->element));
    case TYPE_STRUCT:
        break;
    }
    return spell_struct(printer, type);
}

// LLVM writes a float as the double of the same value. The processor's conversion would make a
// signalling NaN quiet.
static uint64_t widen_float(uint64_t bits) {
    float number = float_of_bits(bits);
    if (!isnan(number))
        return bits_of_double(number);
    return (bits >> 31) << 63 | UINT64_C(0x7ff) << 52 | (bits & 0x7fffff) << 29;
}

static void print_real(StrBuf *out, uint64_t double_bits) {
    double number = double_of_bits(double_bits);
    char decimal[32];
    snprintf(decimal, sizeof decimal, "%e", number);
    if (isfinite(number) && bits_of_double(strtod(decimal, NULL)) == double_bits)
        strbuf_puts(out, decimal);
    else
        strbuf_printf(out, "0x%016" PRIX64, double_bits);
}

static void print_scalar(StrBuf *out, const Type *type, uint64_t bits) {
    if (type->kind == TYPE_FLOAT)
        print_real(out, type->bits == 32 ? widen_float(bits) : bits);
    else if (type->kind == TYPE_PTR && bits)
        strbuf_printf(out, "inttoptr (i64 %" PRId64 " to ptr)", (int64_t)bits);
    else if (type->kind == TYPE_PTR)
        strbuf_puts(out, "null");
    else if (type->bits == 1)
        strbuf_puts(out, bits ? "true" : "false");
    else
        strbuf_printf(out, "%" PRId64, bits_signed(bits, type->bits));
}

void print_llvm_value(Printer *printer, const Value *value) {
    switch (value->kind) {
    case VALUE_INST:
    case VALUE_PARAM:
        print_local(printer, value);
        break;
    case VALUE_GLOBAL:
        strbuf_printf(printer->out, "@%s", spell_global(printer, as_global(value)));
        break;
    case VALUE_CONSTANT:
        print_scalar(printer->out, value->type, as_constant(value)->bits);
        break;
    case VALUE_UNDEF:
        strbuf_puts(printer->out, "undef");
        break;
    case VALUE_POISON:
        strbuf_puts(printer->out, "poison");
        break;
    }
}

static void print_address(Printer *printer, const Type *type, const GlobalPointer *pointer) {
    StrBuf *out = printer->out;
    const char *name = spell_global(printer, pointer->target);
    if (type->kind == TYPE_INT)
        strbuf_puts(out, "ptrtoint (ptr ");
    if (pointer->addend)
        strbuf_printf(out, "getelementptr (i8, ptr @%s, i64 %" PRId64 ")", name, pointer->addend);
    else
        strbuf_printf(out, "@%s", name);
    if (type->kind == TYPE_INT)
        strbuf_puts(out, " to i64)");
}

static void print_contents(Printer *printer, const Global *global, const Type *type,
                           uint64_t offset) {
    StrBuf *out = printer->out;
    strbuf_printf(out, "%s ", spell_type(printer, type));
    const GlobalPointer *pointer = initializer_pointer(global, offset, type->size);
    bool is_array = type->kind == TYPE_ARRAY;
    if (type_is_scalar(type) && pointer) {
        print_address(printer, type, pointer);
    } else if (type_is_scalar(type)) {
        print_scalar(out, type, initializer_bits(global, offset, type));
    } else if (initializer_is_zero(global, offset, type->size)) {
        strbuf_puts(out, "zeroinitializer");
    } else if (is_array && type->element == type_int(8)) {
        strbuf_putc(out, 'c');
        print_quoted(out, global->bytes + offset, type->size);
    } else {
        strbuf_puts(out, is_array ? "[" : type->packed ? "<{ " : "{ ");
        for (uint64_t i = 0; i < type->count; i++) {
            strbuf_puts(out, i ? ", " : "");
            print_contents(printer, global, member_type(type, i), offset + member_offset(type, i));
        }
        strbuf_puts(out, is_array ? "]" : type->packed ? " }>" : " }");
    }
}

void print_llvm_global(Printer *printer, const Global *global) {
    StrBuf *out = printer->out;
    const char *linkage = global->declared   ? "external"
                          : global->internal ? "internal"
                                             : "dso_local";
    strbuf_printf(out, "@%s = %s %s ", spell_global(printer, global), linkage,
                  global->constant ? "constant" : "global");
    if (global->declared)
        strbuf_puts(out, spell_type(printer, global->memory_type));
    else
        print_contents(printer, global, initializer_type(printer->scratch, global), 0);
    strbuf_printf(out, ", align %" PRIu64 "\n",
                  global->align ? global->align : global->memory_type->align);
}

const char *metadata_node(Printer *printer, const char *contents) {
    const char *node = map_get_string(&printer->nodes_by_text, contents);
    if (!node) {
        node = arena_printf(printer->scratch, "!%zu", printer->nodes_by_text.count);
        map_set_string(&printer->nodes_by_text, contents, node);
        strbuf_printf(&printer->node_definitions, "%s = !{%s}\n", node, contents);
    }
    return node;
}

static const char *metadata_tag_type(Printer *printer, const TbaaType *type) {
    const char *node = map_get_pointer(&printer->tag_nodes, type);
    if (node)
        return node;
    StrBuf contents = {.arena = printer->scratch};
    strbuf_putc(&contents, '!');
    print_quoted(&contents, type->name, type->name ? strlen(type->name) : 0);
    for (size_t i = 0; i < type->member_count; i++) {
        const char *member = metadata_tag_type(printer, type->members[i].type);
        strbuf_printf(&contents, ", %s, i64 %" PRIu64, member, type->members[i].offset);
    }
    node = metadata_node(printer, contents.data);
    map_set_pointer(&printer->tag_nodes, type, node);
    return node;
}

const char *metadata_tag(Printer *printer, const TbaaTag *tag) {
    const char *base = metadata_tag_type(printer, tag->base);
    const char *access = metadata_tag_type(printer, tag->access);
    return metadata_node(
        printer, arena_printf(printer->scratch, "%s, %s, i64 %" PRIu64, base, access, tag->offset));
}
