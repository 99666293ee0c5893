// Names in LLVM's text: quoting, the numbering of unnamed values, and telling repeats apart.
#include "ir/case/case.h"
#include "ir/llvm/print/printer.h"

#include <string.h>

static bool is_digit(char c) {
    return c >= '0' && c <= '9';
}

static bool is_name_character(char c) {
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || is_digit(c) || c == '.' ||
           c == '_' || c == '-';
}

static bool has_name(const char *name) {
    return name && *name;
}

void print_quoted(StrBuf *out, const void *bytes, size_t size) {
    strbuf_putc(out, '"');
    for (size_t i = 0; i < size; i++) {
        uint8_t byte = ((const uint8_t *)bytes)[i];
        if (byte >= ' ' && byte <= '~' && byte != '"' && byte != '\\') {
            strbuf_putc(out, (char)byte);
        } else {
            const char *digits = "0123456789ABCDEF";
            strbuf_append(out, (char[]){'\\', digits[byte >> 4], digits[byte & 15]}, 3);
        }
    }
    strbuf_putc(out, '"');
}

const char *spell_name(Arena *arena, const char *name) {
    bool plain = *name && !is_digit(*name) && *name != '-';
    for (const char *c = name; plain && *c; c++)
        plain = is_name_character(*c);
    if (plain)
        return name;
    StrBuf quoted = {.arena = arena};
    print_quoted(&quoted, name, strlen(name));
    return quoted.data;
}

static const char *spell_symbol(Printer *printer, const char *name) {
    if (*printer->prefix)
        name = arena_printf(printer->scratch, "%s%s", printer->prefix, name);
    return spell_name(printer->scratch, name);
}

const char *spell_global(Printer *printer, const Global *global) {
    return spell_symbol(printer, global->value.name);
}

const char *spell_function(Printer *printer, const Function *function) {
    if (!function->first && is_runtime_function(function->name))
        return function->name;
    return spell_symbol(printer, function->name);
}

// Values and blocks share one name space and one sequence of numbers.
typedef struct Namer {
    Arena *arena;
    bool unique;
    unsigned next_number;
    Map suffixes;             // each name in use -> the last suffix tried on it
    VEC(const char **) later; // repeats, which wait until all first uses have their names
} Namer;

static bool claim(Namer *namer, const char *name) {
    if (map_get_string(&namer->suffixes, name))
        return false;
    map_set_string(&namer->suffixes, name, NEW(namer->arena, unsigned));
    return true;
}

static void assign(Namer *namer, const char **slot, const char *name) {
    if (!has_name(name)) {
        *slot = arena_printf(namer->arena, "%u", namer->next_number++);
    } else if (!namer->unique || claim(namer, name)) {
        *slot = spell_name(namer->arena, name);
    } else {
        *slot = name;
        VEC_PUSH(namer->arena, &namer->later, slot);
    }
}

static void rename_repeat(Namer *namer, const char **slot) {
    unsigned *suffix = map_get_string(&namer->suffixes, *slot);
    const char *name;
    do
        name = arena_printf(namer->arena, "%s.%u", *slot, ++*suffix);
    while (!claim(namer, name));
    *slot = spell_name(namer->arena, name);
}

void name_locals(Printer *printer, bool unique) {
    Arena *arena = printer->scratch;
    LocalNames *names = &printer->locals;
    const Function *function = names->function;
    names->values = NEW_ARRAY(arena, const char *, function->value_id_limit);
    names->blocks = NEW_ARRAY(arena, const char *, function->block_id_limit);

    Namer namer = {.arena = arena, .unique = unique, .suffixes = {.arena = arena}};
    for (size_t i = 0; i < function->param_count; i++)
        assign(&namer, &names->values[i], function->params[i].value.name);
    FOR_EACH_BLOCK (block, function) {
        assign(&namer, &names->blocks[block->id], block->name);
        FOR_EACH_INST (inst, block)
            if (inst->value.type->kind != TYPE_VOID)
                assign(&namer, &names->values[inst->value.id], inst->value.name);
    }
    for (size_t i = 0; i < namer.later.count; i++)
        rename_repeat(&namer, namer.later.items[i]);
}

// A lone instruction pays for a walk over its function only if it mentions something unnamed.
// Dumps of broken IR may mention what is no longer in the function.
static const char *spell_local(Printer *printer, const char *name, uint32_t id, bool is_block) {
    LocalNames *names = &printer->locals;
    const Function *function = names->function;
    if (!names->values && !has_name(name) && function)
        name_locals(printer, false);
    if (names->values && id < (is_block ? function->block_id_limit : function->value_id_limit)) {
        const char *spelling = (is_block ? names->blocks : names->values)[id];
        if (spelling)
            return spelling;
    }
    return has_name(name) ? spell_name(printer->scratch, name)
                          : arena_printf(printer->scratch, "<detached.%u>", id);
}

void print_local(Printer *printer, const Value *value) {
    strbuf_putc(printer->out, '%');
    strbuf_puts(printer->out, spell_local(printer, value->name, value->id, false));
}

const char *spell_block(Printer *printer, const Block *block) {
    return spell_local(printer, block->name, block->id, true);
}
