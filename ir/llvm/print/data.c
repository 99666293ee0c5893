// Types, constants and globals in LLVM's text.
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
        printer->needs_layout = true;
    }
    return spelling;
}

static const char *spell_function_type(Printer *printer, const Type *type) {
    StrBuf text = {.arena = printer->scratch};
    strbuf_printf(&text, "%s (", spell_type(printer, type->element));
    for (size_t i = 0; i < type->count; i++)
        strbuf_printf(&text, "%s%s", i ? ", " : "", spell_type(printer, type->fields[i]));
    strbuf_puts(&text, !type->variadic ? ")" : type->count ? ", ...)" : "...)");
    return text.data;
}

const char *spell_type(Printer *printer, const Type *type) {
    static const char *const common[65] = {
        [1] = "i1", [8] = "i8", [16] = "i16", [32] = "i32", [64] = "i64"};
    switch (type->kind) {
    case TYPE_VOID:
        return "void";
    case TYPE_INT:
        printer->needs_layout |= type_is_wide(type);
        return !type_is_wide(type) && common[type->bits]
                   ? common[type->bits]
                   : arena_printf(printer->scratch, "i%u", type->bits);
    case TYPE_FLOAT:
        return type == type_half()     ? "half"
               : type == type_bfloat() ? "bfloat"
               : type->bits == 32      ? "float"
                                       : "double";
    case TYPE_TOKEN:
        return "token";
    case TYPE_VECTOR:
        return arena_printf(printer->scratch, "<%s%" PRIu64 " x %s>",
                            type->scalable ? "vscale x " : "", type->count,
                            spell_type(printer, type->element));
    case TYPE_FUNCTION:
        return spell_function_type(printer, type);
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

void print_integer(StrBuf *out, unsigned bits, const uint64_t *words) {
    if (bits <= WORD_BITS) {
        strbuf_printf(out, "%" PRId64, bits_signed(words[0], bits));
        return;
    }
    unsigned top = (bits - 1) / WORD_BITS;
    while (top && !words[top])
        top--;
    strbuf_printf(out, top ? "u0x%" PRIX64 : "%" PRIu64, words[top]);
    while (top--)
        strbuf_printf(out, "%016" PRIX64, words[top]);
}

static void print_scalar(StrBuf *out, const Type *type, const uint64_t *words) {
    uint64_t bits = words[0];
    if (type->kind == TYPE_FLOAT && type->bits == 16)
        strbuf_printf(out, "0x%c%04" PRIX64, type == type_half() ? 'H' : 'R', bits);
    else if (type->kind == TYPE_FLOAT)
        print_real(out, type->bits == 32 ? widen_float(bits) : bits);
    else if (type->kind == TYPE_PTR && bits)
        strbuf_printf(out, "inttoptr (i64 %" PRId64 " to ptr)", (int64_t)bits);
    else if (type->kind == TYPE_PTR)
        strbuf_puts(out, "null");
    else if (type->bits == 1)
        strbuf_puts(out, bits ? "true" : "false");
    else
        print_integer(out, type->bits, words);
}

static const char *opening_of(const Type *type) {
    return type->kind == TYPE_ARRAY    ? "["
           : type->kind == TYPE_VECTOR ? "<"
           : type->packed              ? "<{ "
                                       : "{ ";
}

static const char *closing_of(const Type *type) {
    return type->kind == TYPE_ARRAY    ? "]"
           : type->kind == TYPE_VECTOR ? ">"
           : type->packed              ? " }>"
                                       : " }";
}

void print_typed(Printer *printer, const char *before, const Value *value) {
    strbuf_puts(printer->out, before);
    strbuf_puts(printer->out, spell_type(printer, value->type));
    strbuf_putc(printer->out, ' ');
    print_llvm_value(printer, value);
}

enum { SPLAT_VERSION = 18 };

static void print_splat(Printer *printer, const Type *type, const Value *lane) {
    if (printer->llvm_version >= SPLAT_VERSION) {
        print_typed(printer, "splat (", lane);
        strbuf_putc(printer->out, ')');
        return;
    }
    const char *vector = spell_type(printer, type);
    strbuf_printf(printer->out, "shufflevector (%s insertelement (%s poison", vector, vector);
    print_typed(printer, ", ", lane);
    strbuf_printf(printer->out, ", i64 0), %s poison, %s zeroinitializer)", vector,
                  spell_type(printer, type_with_lane(&printer->types, type, type_int(32))));
}

static void print_compound(Printer *printer, const Compound *compound) {
    const Type *type = compound->value.type;
    if (constant_is_zero(&compound->value)) {
        strbuf_puts(printer->out, type->kind == TYPE_TOKEN ? "none" : "zeroinitializer");
    } else if (type->kind == TYPE_VECTOR && compound->count == 1 &&
               (type->scalable || printer->llvm_version >= SPLAT_VERSION)) {
        print_splat(printer, type, compound->members[0]);
    } else {
        for (size_t i = 0; i < type->count; i++)
            print_typed(printer, i ? ", " : opening_of(type),
                        compound->members[compound->count == 1 ? 0 : i]);
        strbuf_puts(printer->out, closing_of(type));
    }
}

static const char *spell_address(Printer *printer, const Value *symbol) {
    return as_global(symbol) ? spell_global(printer, as_global(symbol))
                             : spell_function(printer, as_function(symbol));
}

void print_llvm_value(Printer *printer, const Value *value) {
    switch (value->kind) {
    case VALUE_INST:
    case VALUE_PARAM:
        print_local(printer, value);
        break;
    case VALUE_GLOBAL:
    case VALUE_FUNCTION:
        strbuf_printf(printer->out, "@%s", spell_address(printer, value));
        break;
    case VALUE_COMPOUND:
        print_compound(printer, as_compound(value));
        break;
    case VALUE_CONSTANT:
        print_scalar(printer->out, value->type, constant_words(as_constant(value)));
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
    const char *name = spell_address(printer, pointer->target);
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
    InitialByte state = initializer_state(global, offset, type->size);
    bool has_undefined =
        global->undefined && (memchr(global->undefined + offset, INITIAL_UNDEF, type->size) ||
                              memchr(global->undefined + offset, INITIAL_POISON, type->size));
    if (state != INITIAL_DEFINED) {
        strbuf_puts(out, state == INITIAL_UNDEF ? "undef" : "poison");
    } else if (type_is_scalar(type) && pointer) {
        print_address(printer, type, pointer);
    } else if (type_is_scalar(type)) {
        uint64_t words[MAX_WORDS] = {0};
        if (global->bytes)
            memcpy(words, global->bytes + offset, type->size);
        print_scalar(out, type, words);
    } else if (!has_undefined && initializer_is_zero(global, offset, type->size)) {
        strbuf_puts(out, "zeroinitializer");
    } else if (!has_undefined && is_array && type->element == type_int(8)) {
        strbuf_putc(out, 'c');
        print_quoted(out, global->bytes + offset, type->size);
    } else {
        strbuf_puts(out, opening_of(type));
        for (uint64_t i = 0; i < type->count; i++) {
            strbuf_puts(out, i ? ", " : "");
            print_contents(printer, global, member_type(type, i), offset + member_offset(type, i));
        }
        strbuf_puts(out, closing_of(type));
    }
}

const char *spell_linkage(Linkage linkage, bool internal, bool defined) {
    static const char *const spellings[] = {
        [LINKAGE_EXTERNAL] = "dso_local",
        [LINKAGE_WEAK] = "weak dso_local",
        [LINKAGE_WEAK_ODR] = "weak_odr dso_local",
        [LINKAGE_COMMON] = "common dso_local",
        [LINKAGE_EXTERN_WEAK] = "extern_weak",
        [LINKAGE_LINKONCE] = "linkonce dso_local",
        [LINKAGE_LINKONCE_ODR] = "linkonce_odr dso_local",
        [LINKAGE_AVAILABLE_EXTERNALLY] = "available_externally",
    };
    if (!defined && linkage != LINKAGE_EXTERN_WEAK)
        return "external";
    return internal ? "internal" : spellings[linkage];
}

const char *spell_unnamed_addr(UnnamedAddr unnamed_addr) {
    return unnamed_addr == ADDR_UNNAMED         ? " unnamed_addr"
           : unnamed_addr == ADDR_LOCAL_UNNAMED ? " local_unnamed_addr"
                                                : "";
}

void print_llvm_global(Printer *printer, const Global *global) {
    StrBuf *out = printer->out;
    strbuf_printf(out, "@%s = %s%s%s %s ", spell_global(printer, global),
                  spell_linkage(global->linkage, global->internal, !global->declared),
                  global->per_thread ? " thread_local" : "",
                  spell_unnamed_addr(global->unnamed_addr),
                  global->constant ? "constant" : "global");
    if (global->declared)
        strbuf_puts(out, spell_type(printer, global->memory_type));
    else
        print_contents(printer, global, initializer_type(&printer->types, global), 0);
    strbuf_printf(out, ", align %" PRIu64 "\n",
                  global->align ? global->align : global->memory_type->align);
}
