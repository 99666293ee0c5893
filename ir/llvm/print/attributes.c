// Attributes in LLVM's text, by the rows of attributes.def.
#include "ir/llvm/print/printer.h"

#include <inttypes.h>
#include <string.h>

enum { ERRNO_VERSION = 21 };

static void print_memory_effects(const Printer *printer, MemoryEffects memory) {
    static const char *const names[] = {[ACCESS_NONE] = "none",
                                        [ACCESS_READ] = "read",
                                        [ACCESS_WRITE] = "write",
                                        [ACCESS_READ_WRITE] = "readwrite"};
    if (printer->llvm_version < ERRNO_VERSION)
        memory.other = memory.error_number = memory.other | memory.error_number;
    const struct {
        const char *name;
        Access access;
    } locations[] = {{"argmem", memory.argument},
                     {"inaccessiblemem", memory.inaccessible},
                     {"errnomem", memory.error_number}};
    bool with_default =
        memory.other || !(memory.argument | memory.inaccessible | memory.error_number);
    strbuf_printf(printer->out, "(%s", with_default ? names[memory.other] : "");
    const char *separator = with_default ? ", " : "";
    for (size_t i = 0; i < COUNT_OF(locations); i++)
        if (locations[i].access != memory.other) {
            strbuf_printf(printer->out, "%s%s: %s", separator, locations[i].name,
                          names[locations[i].access]);
            separator = ", ";
        }
    strbuf_putc(printer->out, ')');
}

// The name of each bit that is set.
static void print_bit_names(StrBuf *out, unsigned bits, const char *const *names,
                            const char *separator) {
    for (; bits; bits &= bits - 1)
        strbuf_printf(out, "%s%s", names[__builtin_ctz(bits)], bits & (bits - 1) ? separator : "");
}

static void print_captured(StrBuf *out, unsigned parts) {
    static const char *const names[] = {"address_is_null", "address", "read_provenance",
                                        "provenance"};
    unsigned implied = (parts & ~(CAPTURE_NULLNESS | CAPTURE_READ_PROVENANCE)) >> 1;
    strbuf_puts(out, parts ? "" : "none");
    print_bit_names(out, parts & ~implied, names, ", ");
}

void print_bound(StrBuf *out, unsigned bits, unsigned __int128 bound) {
    print_integer(out, bits, (uint64_t[]){(uint64_t)bound, (uint64_t)(bound >> WORD_BITS)});
}

static void print_interval(StrBuf *out, unsigned bits, Interval interval) {
    print_bound(out, bits, interval.low);
    strbuf_puts(out, ", ");
    print_bound(out, bits, interval.high);
    strbuf_putc(out, ')');
}

static void print_argument(Printer *printer, const Attributes *set, AttributeArgument argument,
                           const Type *type) {
    static const char *const classes[] = {"snan",  "qnan",  "ninf", "nnorm", "nsub",
                                          "nzero", "pzero", "psub", "pnorm", "pinf"};
    static const char *const alloc_kinds[] = {"alloc",         "realloc", "free",
                                              "uninitialized", "zeroed",  "aligned"};
    StrBuf *out = printer->out;
    switch (argument) {
    case ARGUMENT_NONE:
        break;
    case ARGUMENT_TRUE:
        strbuf_puts(out, "=\"true\"");
        break;
    case ARGUMENT_TYPE:
        strbuf_printf(out, "(%s)", spell_type(printer, set->type));
        break;
    case ARGUMENT_ALIGN:
        strbuf_printf(out, " %u", set->align);
        break;
    case ARGUMENT_BYTES:
        strbuf_printf(out, "(%" PRIu64 ")", set->dereferenceable);
        break;
    case ARGUMENT_BYTES_OR_NULL:
        strbuf_printf(out, "(%" PRIu64 ")", set->dereferenceable_or_null);
        break;
    case ARGUMENT_RANGE:
        strbuf_printf(out, "(i%u ", type_lane(type)->bits);
        print_interval(out, type_lane(type)->bits, set->range.items[0]);
        break;
    case ARGUMENT_OFFSETS:
        for (size_t i = 0; i < set->initializes.count; i++) {
            strbuf_puts(out, i ? ", (" : "((");
            print_interval(out, 64, set->initializes.items[i]);
        }
        strbuf_putc(out, ')');
        break;
    case ARGUMENT_CLASSES:
        strbuf_putc(out, '(');
        print_bit_names(out, set->excluded_classes, classes, " ");
        strbuf_putc(out, ')');
        break;
    case ARGUMENT_CAPTURES:
        strbuf_putc(out, '(');
        print_captured(out, set->captured);
        if (set->captured_by_ret != set->captured) {
            strbuf_puts(out, ", ret: ");
            print_captured(out, set->captured_by_ret);
        }
        strbuf_putc(out, ')');
        break;
    case ARGUMENT_MEMORY:
        print_memory_effects(printer, set->memory);
        break;
    case ARGUMENT_ALLOC_KIND:
        strbuf_puts(out, "(\"");
        print_bit_names(out, set->alloc_kind, alloc_kinds, ",");
        strbuf_puts(out, "\")");
        break;
    case ARGUMENT_ALLOC_SIZE:
        strbuf_printf(out, "(%d", set->size_param);
        if (set->count_param != NO_PARAM)
            strbuf_printf(out, ",%d", set->count_param);
        strbuf_putc(out, ')');
        break;
    case ARGUMENT_VSCALE:
        strbuf_printf(out, "(%u,%u)", set->vscale_min, set->vscale_max);
        break;
    case ARGUMENT_TEXT:
        strbuf_putc(out, '=');
        print_quoted(out, set->alloc_family, strlen(set->alloc_family));
        break;
    }
}

bool range_fits_attribute(const Printer *printer, const Attributes *set) {
    return set->range.count == 1 &&
           printer->llvm_version >= attribute_table[ATTRIBUTE_RANGE].version;
}

void print_attributes(Printer *printer, const Attributes *set, const Type *type) {
    for (uint64_t flags = set->flags; flags; flags &= flags - 1) {
        AttributeId id = (AttributeId)__builtin_ctzll(flags);
        const AttributeInfo *info = &attribute_table[id];
        if (printer->llvm_version < info->version) {
            if (id == ATTRIBUTE_CAPTURES && !set->captured && !set->captured_by_ret)
                strbuf_puts(printer->out, " nocapture");
        } else if (id != ATTRIBUTE_RANGE || range_fits_attribute(printer, set)) {
            strbuf_printf(printer->out, info->traits & IS_STRING ? " \"%s\"" : " %s", info->name);
            print_argument(printer, set, info->argument, type);
        }
    }
}

const char *spell_convention(CallConv convention) {
    static const char *const spellings[] = {
        [CONVENTION_C] = "",
        [CONVENTION_FAST] = " fastcc",
        [CONVENTION_COLD] = " coldcc",
        [CONVENTION_PRESERVE_MOST] = " preserve_mostcc",
        [CONVENTION_PRESERVE_ALL] = " preserve_allcc",
        [CONVENTION_TAIL] = " tailcc",
    };
    return spellings[convention];
}
