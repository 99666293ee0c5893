// Linking in three steps: find the pieces that are needed, give them addresses, relocate them.
#include "runners/exec/link/link.h"

#include "support/bits.h"
#include "support/file.h"

#include <stdlib.h>
#include <string.h>

enum { DATA_LIMIT = 64 << 20 };

typedef struct Placement Placement;

typedef struct Member {
    const Unit *unit;
    Placement **placements; // for each piece; NULL if it is not needed
} Member;

// `offset` bytes into a piece, or an absolute address if there is no piece.
typedef struct Referent {
    const Placement *placement;
    uint64_t offset;
} Referent;

struct Placement {
    Member *member;
    const UnitSection *piece;
    Referent *targets; // for each relocation
    uint64_t address;
    uint8_t *bytes;
};

typedef struct Linker {
    Arena *arena;
    const LinkInputs *inputs;
    Member program, models, runtime;
    VEC(Placement *) needed;
    Map helpers;    // from a Unit to its Member
    Map got;        // from an address to the bytes of the word that holds it
    Map upper_bits; // from the address of an auipc to its relocation's value
    Error *error;
} Linker;

uint64_t window_take(Window *window, uint64_t size, uint64_t align) {
    uint64_t start = align_up(window->used, align);
    if (start > window->size || size > window->size - start)
        return 0;
    window->used = start + size;
    return window->address + start;
}

static bool out_of_room(Linker *linker) {
    return error_set(linker->error, ERROR_UNSUPPORTED, "the program's code or data is too large");
}

static Member member_new(Arena *arena, const Unit *unit) {
    return (Member){unit, unit ? NEW_ARRAY(arena, Placement *, unit->pieces.count) : NULL};
}

static bool need_definition(Linker *linker, Member *member, const UnitSymbol *symbol,
                            Referent *target) {
    *target = (Referent){.offset = symbol->offset};
    if (symbol->piece == SYMBOL_ABSOLUTE)
        return true;
    const UnitSection *piece = &member->unit->pieces.items[symbol->piece];
    if (piece->kind == PIECE_IGNORED)
        return error_set(linker->error, ERROR_UNSUPPORTED, "'%s' is not in ordinary memory",
                         symbol->name);
    Placement **placement = &member->placements[symbol->piece];
    if (!*placement) {
        *placement = NEW(linker->arena, Placement);
        **placement = (Placement){.member = member, .piece = piece};
        VEC_PUSH(linker->arena, &linker->needed, *placement);
    }
    target->placement = *placement;
    return true;
}

static const Unsupported *refusal_of(const Unit *unit, const char *name) {
    for (size_t i = 0; unit && i < unit->refused.count; i++)
        if (strcmp(unit->refused.items[i]->symbol, name) == 0)
            return unit->refused.items[i];
    return NULL;
}

static bool need_helper(Linker *linker, const char *name, Referent *target) {
    const LinkInputs *inputs = linker->inputs;
    if (strcmp(name, "_GLOBAL_OFFSET_TABLE_") == 0) {
        *target = (Referent){.offset = inputs->base};
        return true;
    }
    const Unit *unit = inputs->helpers && has_prefix(name, "__")
                           ? helpers_find(inputs->helpers, inputs->program->helpers, name)
                           : NULL;
    if (!unit)
        return error_set(linker->error, ERROR_UNSUPPORTED, "undefined symbol '%s'", name);
    Member *member = map_get_pointer(&linker->helpers, unit);
    if (!member) {
        member = NEW(linker->arena, Member);
        *member = member_new(linker->arena, unit);
        map_set_pointer(&linker->helpers, unit, member);
    }
    return need_definition(linker, member, map_get_string(&unit->exports, name), target);
}

static bool need_name(Linker *linker, const char *name, Referent *target) {
    const char *prefix = linker->inputs->prefix;
    Member *members[] = {&linker->program, &linker->models, &linker->runtime};
    for (size_t i = 0; i < COUNT_OF(members); i++) {
        const char *key =
            i == 0 && *prefix ? arena_printf(linker->arena, "%s%s", prefix, name) : name;
        const UnitSymbol *symbol =
            members[i]->unit ? map_get_string(&members[i]->unit->exports, key) : NULL;
        if (symbol)
            return need_definition(linker, members[i], symbol, target);
        const Unsupported *refusal = refusal_of(members[i]->unit, key);
        if (refusal)
            return unsupported_error(refusal, linker->error);
    }
    return need_helper(linker, name, target);
}

// The prefixes of a unit's programs differ only in a number.
static bool is_of_another_program(const char *name, const char *prefix) {
    size_t stem = strcspn(prefix, "0123456789");
    if (!prefix[stem] || strncmp(name, prefix, stem) != 0)
        return false;
    size_t digits = strspn(name + stem, "0123456789");
    return digits &&
           has_prefix(name + stem + digits, prefix + stem + strspn(prefix + stem, "0123456789"));
}

static bool need_symbol(Linker *linker, Member *member, const UnitSymbol *symbol,
                        Referent *target) {
    if (symbol->piece != SYMBOL_UNDEFINED)
        return need_definition(linker, member, symbol, target);
    const char *prefix = linker->inputs->prefix;
    if (member != &linker->program)
        return need_name(linker, symbol->name, target);
    if (has_prefix(symbol->name, prefix))
        return need_name(linker, symbol->name + strlen(prefix), target);
    // Programs may share a section, such as the pool of addresses of a large code model.
    if (is_of_another_program(symbol->name, prefix)) {
        *target = (Referent){.offset = linker->inputs->base};
        return true;
    }
    // A call that the compiler added means the library's function, not a namesake of the program's.
    const UnitSymbol *library = map_get_string(&linker->runtime.unit->exports, symbol->name);
    return library ? need_definition(linker, &linker->runtime, library, target)
                   : need_name(linker, symbol->name, target);
}

static bool need_references(Linker *linker, Placement *placement) {
    const UnitSection *piece = placement->piece;
    const Unit *unit = placement->member->unit;
    placement->targets = NEW_ARRAY(linker->arena, Referent, piece->relocation_count);
    for (size_t i = 0; i < piece->relocation_count; i++) {
        const Relocation *relocation = &piece->relocations[i];
        RelocationRule rule = relocation_rule(unit->platform->relocations, relocation->type);
        if (!rule.field || relocation->offset + rule.size > piece->size)
            return error_set(linker->error, ERROR_UNSUPPORTED, "unsupported relocation of type %u",
                             relocation->type);
        if (!need_symbol(linker, placement->member, &unit->symbols[relocation->symbol],
                         &placement->targets[i]))
            return false;
    }
    return true;
}

static bool place_in_window(Linker *linker, UnitSectionKind kind, Window *window) {
    for (size_t i = 0; i < linker->needed.count; i++) {
        Placement *placement = linker->needed.items[i];
        const UnitSection *piece = placement->piece;
        if (piece->kind != kind)
            continue;
        placement->address = window_take(window, piece->size, piece->align);
        if (!placement->address)
            return out_of_room(linker);
        if (window->bytes)
            placement->bytes = window_at(window, placement->address);
    }
    return true;
}

static bool place_data(Linker *linker, Linked *linked) {
    Window data = {.address = linker->inputs->data_address, .size = DATA_LIMIT};
    if (!place_in_window(linker, PIECE_DATA, &data))
        return false;
    linked->data_image_size = data.used;
    if (!place_in_window(linker, PIECE_ZERO, &data))
        return false;
    linked->data_size = data.used;
    linked->data_image = window_take(linker->inputs->constants, linked->data_image_size, 8);
    if (!linked->data_image)
        return out_of_room(linker);
    data.bytes = window_at(linker->inputs->constants, linked->data_image);
    memset(data.bytes, 0, linked->data_image_size);
    for (size_t i = 0; i < linker->needed.count; i++)
        if (linker->needed.items[i]->piece->kind == PIECE_DATA)
            linker->needed.items[i]->bytes = window_at(&data, linker->needed.items[i]->address);
    return true;
}

static uint64_t address_of(Referent target) {
    return (target.placement ? target.placement->address : 0) + target.offset;
}

// 0 if there is no room.
static uint64_t got_entry(Linker *linker, uint64_t address) {
    Window *constants = linker->inputs->constants;
    const uint8_t *known = map_get(&linker->got, address);
    if (known)
        return constants->address + (uint64_t)(known - constants->bytes);
    uint64_t entry = window_take(constants, sizeof address, sizeof address);
    if (entry)
        map_set(&linker->got, address,
                memcpy(window_at(constants, entry), &address, sizeof address));
    return entry;
}

static bool relocate(Linker *linker, const Placement *placement, size_t index,
                     RelocationRule rule) {
    const Relocation *relocation = &placement->piece->relocations[index];
    uint64_t place = placement->address + relocation->offset;
    uint64_t value = address_of(placement->targets[index]);
    value = rule.whole_module ? 0 : value - (rule.is_tls ? linker->inputs->base : 0);
    if (rule.through_got && !(value = got_entry(linker, value)))
        return out_of_room(linker);
    value -= (rule.got_pair ? sizeof value : 0) + (rule.from_base ? linker->inputs->base : 0);
    if (rule.paired) {
        const uint64_t *upper = map_get(&linker->upper_bits, value);
        if (!upper)
            return error_set(linker->error, ERROR_UNSUPPORTED, "a %%pcrel_lo has no %%pcrel_hi");
        value = *upper;
    }
    value += (uint64_t)relocation->addend - (rule.relative ? place : 0);
    if (rule.leads)
        map_set(&linker->upper_bits, place, arena_copy(linker->arena, &value, sizeof value));
    uint64_t word = 0;
    memcpy(&word, placement->bytes + relocation->offset, rule.size);
    bool fits = rule.field(&word, value);
    memcpy(placement->bytes + relocation->offset, &word, rule.size);
    return fits || error_set(linker->error, ERROR_UNSUPPORTED,
                             "a relocation of type %u is out of range", relocation->type);
}

static bool write_piece(Linker *linker, const Placement *placement) {
    const UnitSection *piece = placement->piece;
    if (piece->kind == PIECE_ZERO || !piece->size)
        return true;
    memcpy(placement->bytes, piece->bytes, piece->size);
    // Paired relocations go last: their partners may come later in the piece.
    for (int paired = 0; paired < 2; paired++) {
        for (size_t i = 0; i < piece->relocation_count; i++) {
            RelocationRule rule = relocation_rule(placement->member->unit->platform->relocations,
                                                  piece->relocations[i].type);
            if (rule.paired == paired && !relocate(linker, placement, i, rule))
                return false;
        }
    }
    return true;
}

static void list_functions(const Linker *linker, LinkedFunctionVec *functions) {
    const LinkInputs *inputs = linker->inputs;
    for (size_t i = 0; i < inputs->program->symbol_count; i++) {
        const UnitSymbol *symbol = &inputs->program->symbols[i];
        const Placement *home =
            symbol->piece < 0 ? NULL : linker->program.placements[symbol->piece];
        if (!symbol->size || !home || home->piece->kind != PIECE_TEXT ||
            symbol->offset > home->piece->size || symbol->size > home->piece->size - symbol->offset)
            continue;
        size_t skipped = has_prefix(symbol->name, inputs->prefix) ? strlen(inputs->prefix) : 0;
        VEC_PUSH(inputs->listing, functions,
                 (LinkedFunction){
                     arena_strdup(inputs->listing, symbol->name + skipped),
                     home->address + symbol->offset, symbol->size,
                     arena_copy(inputs->listing, home->bytes + symbol->offset, symbol->size)});
    }
    linked_functions_sort(functions);
}

bool link_program(Arena *arena, const LinkInputs *inputs, const StringVec *wanted, Linked *linked,
                  Error *error) {
    if (inputs->program->unsupported)
        return error_set(error, ERROR_UNSUPPORTED, "unsupported object: %s",
                         inputs->program->unsupported);
    Linker linker = {.arena = arena,
                     .inputs = inputs,
                     .program = member_new(arena, inputs->program),
                     .models = member_new(arena, inputs->models),
                     .runtime = member_new(arena, inputs->runtime),
                     .helpers = {.arena = arena},
                     .got = {.arena = arena},
                     .upper_bits = {.arena = arena},
                     .error = error};
    Referent *roots = NEW_ARRAY(arena, Referent, wanted->count);
    for (size_t i = 0; i < wanted->count; i++)
        if (!need_name(&linker, wanted->items[i], &roots[i]))
            return false;
    for (size_t i = 0; i < linker.needed.count; i++)
        if (!need_references(&linker, linker.needed.items[i]))
            return false;

    if (!place_in_window(&linker, PIECE_TEXT, inputs->text) ||
        !place_in_window(&linker, PIECE_CONSTANT, inputs->constants) ||
        !place_data(&linker, linked))
        return false;

    for (size_t i = 0; i < linker.needed.count; i++)
        if (!write_piece(&linker, linker.needed.items[i]))
            return false;
    if (inputs->listing)
        list_functions(&linker, &linked->functions);
    linked->addresses = NEW_ARRAY(arena, uint64_t, wanted->count);
    for (size_t i = 0; i < wanted->count; i++)
        linked->addresses[i] = address_of(roots[i]);
    return true;
}
