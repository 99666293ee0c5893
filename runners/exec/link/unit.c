// Units from the built-in compiler's objects and from ELF files. A compiler under test wrote the
// latter, so every offset and index is checked here and trusted afterwards.
#include "runners/exec/link/unit.h"

#include "runners/exec/link/crel.h"
#include "support/bits.h"
#include "support/file.h"

#include <elf.h>
#include <xxhash.h>

// Section types that are newer than Debian 12's <elf.h>, or LLVM's own.
enum {
    SECTION_CREL = 0x40000014,
    SECTION_LLVM_FIRST = 0x6fff4c00,
    SECTION_LLVM_LAST = 0x6fff4c0f,
    SECTION_SFRAME = 0x6ffffff4,
};

enum { ALIGN_LIMIT = 1 << 20 };
static const uint64_t SIZE_LIMIT = UINT64_C(1) << 40;

Unit *unit_from_object(Arena *arena, const Platform *platform, const Object *object) {
    static const UnitSectionKind kinds[SECTION_COUNT] = {[SECTION_TEXT] = PIECE_TEXT,
                                                         [SECTION_RODATA] = PIECE_CONSTANT,
                                                         [SECTION_RELRO] = PIECE_CONSTANT,
                                                         [SECTION_DATA] = PIECE_DATA};
    Unit *unit = NEW(arena, Unit);
    *unit = (Unit){.platform = platform,
                   .is_portable = true,
                   .symbols = NEW_ARRAY(arena, UnitSymbol, object->symbols.count),
                   .symbol_count = object->symbols.count,
                   .exports = {.arena = arena}};
    for (size_t i = 0; i < SECTION_COUNT; i++) {
        const Section *section = &object->sections[i];
        VEC_PUSH(arena, &unit->pieces,
                 (UnitSection){kinds[i], (const uint8_t *)section->bytes.data,
                               section->bytes.length, section->align ? section->align : 1,
                               section->relocations.items, section->relocations.count});
    }
    for (size_t i = 0; i < unit->symbol_count; i++) {
        const Symbol *symbol = &object->symbols.items[i];
        bool defined = symbol->section != SECTION_UNDEFINED;
        unit->symbols[i] =
            (UnitSymbol){symbol->name, defined ? (int)symbol->section : SYMBOL_UNDEFINED,
                         symbol->offset, symbol->size};
        if (defined && !symbol->local)
            map_set_string(&unit->exports, symbol->name, &unit->symbols[i]);
    }
    return unit;
}

typedef struct ElfReader {
    Arena *arena;
    const uint8_t *bytes;
    size_t size;
    Elf64_Ehdr header;
    Elf64_Shdr *sections;
    size_t section_count;
    Unit *unit;
} ElfReader;

static bool lies_inside(const ElfReader *elf, uint64_t offset, uint64_t size) {
    return offset <= elf->size && size <= elf->size - offset;
}

// NULL unless section `table` holds a whole string at `offset`.
static const char *string_at(const ElfReader *elf, size_t table, uint64_t offset) {
    if (table >= elf->section_count)
        return NULL;
    const Elf64_Shdr *strings = &elf->sections[table];
    if (strings->sh_type != SHT_STRTAB || offset >= strings->sh_size ||
        elf->bytes[strings->sh_offset + strings->sh_size - 1] != '\0')
        return NULL;
    return (const char *)elf->bytes + strings->sh_offset + offset;
}

// What kind of file this is instead, or NULL if it is for the unit's target.
static const char *read_identity(ElfReader *elf) {
    if (elf->size < sizeof elf->header || memcmp(elf->bytes, ELFMAG, SELFMAG) != 0)
        return "";
    const Elf64_Ehdr *header = memcpy(&elf->header, elf->bytes, sizeof elf->header);
    if (header->e_ident[EI_CLASS] == ELFCLASS32)
        return ": it is for a 32-bit ABI";
    if (header->e_ident[EI_DATA] == ELFDATA2MSB)
        return ": it is big-endian";
    if (header->e_machine != elf->unit->platform->elf_machine)
        return ": it is for another machine";
    bool is_known = header->e_ident[EI_CLASS] == ELFCLASS64 &&
                    (header->e_type == ET_REL || header->e_type == ET_EXEC);
    return is_known ? NULL : "";
}

static bool read_headers(ElfReader *elf) {
    const Elf64_Ehdr *header = &elf->header;
    elf->section_count = header->e_shnum;
    size_t table_size = elf->section_count * sizeof(Elf64_Shdr);
    if (!header->e_shoff || !lies_inside(elf, header->e_shoff, table_size))
        return false;
    if (!table_size) {
        elf->unit->unsupported = "it has more sections than an ELF header can count";
        return true;
    }
    elf->sections = arena_copy(elf->arena, elf->bytes + header->e_shoff, table_size);
    for (size_t i = 0; i < elf->section_count; i++) {
        const Elf64_Shdr *section = &elf->sections[i];
        if (section->sh_type != SHT_NOBITS &&
            !lies_inside(elf, section->sh_offset, section->sh_size))
            return false;
    }
    return true;
}

static UnitSectionKind kind_of(const Elf64_Shdr *section, const char *name) {
    if (!(section->sh_flags & SHF_ALLOC))
        return PIECE_IGNORED;
    if (section->sh_type == SHT_NOBITS)
        return PIECE_ZERO;
    if (section->sh_flags & SHF_EXECINSTR)
        return PIECE_TEXT;
    bool writable = section->sh_flags & SHF_WRITE && !has_prefix(name, ".data.rel.ro");
    return writable ? PIECE_DATA : PIECE_CONSTANT;
}

static bool add_piece(ElfReader *elf, UnitSection piece) {
    piece.align = piece.align ? piece.align : 1;
    VEC_PUSH(elf->arena, &elf->unit->pieces, piece);
    return is_power_of_two(piece.align) && piece.align <= ALIGN_LIMIT && piece.size <= SIZE_LIMIT;
}

static bool read_pieces(ElfReader *elf) {
    for (size_t i = 0; i < elf->section_count; i++) {
        const Elf64_Shdr *section = &elf->sections[i];
        const char *name = string_at(elf, elf->header.e_shstrndx, section->sh_name);
        const uint8_t *bytes =
            section->sh_type == SHT_NOBITS ? NULL : elf->bytes + section->sh_offset;
        if (!name || !add_piece(elf, (UnitSection){.kind = kind_of(section, name),
                                                   .bytes = bytes,
                                                   .size = section->sh_size,
                                                   .align = section->sh_addralign}))
            return false;
    }
    return true;
}

static bool read_symbol(ElfReader *elf, const Elf64_Sym *entry, size_t names, UnitSymbol *symbol) {
    *symbol = (UnitSymbol){string_at(elf, names, entry->st_name), entry->st_shndx, entry->st_value,
                           entry->st_size};
    if (!symbol->name)
        return false;
    if (entry->st_shndx == SHN_UNDEF && *symbol->name) {
        symbol->piece = SYMBOL_UNDEFINED;
        return true;
    }
    if (ELF64_ST_BIND(entry->st_info) != STB_LOCAL)
        map_set_string(&elf->unit->exports, symbol->name, symbol);
    if (entry->st_shndx == SHN_COMMON) {
        *symbol = (UnitSymbol){symbol->name, (int)elf->unit->pieces.count, 0, entry->st_size};
        return add_piece(
            elf,
            (UnitSection){.kind = PIECE_ZERO, .size = entry->st_size, .align = entry->st_value});
    }
    if (entry->st_shndx == SHN_UNDEF || entry->st_shndx == SHN_ABS || elf->header.e_type == ET_EXEC)
        symbol->piece = SYMBOL_ABSOLUTE;
    return symbol->piece < (int)elf->section_count;
}

static bool read_symbols(ElfReader *elf, const Elf64_Shdr *table) {
    Unit *unit = elf->unit;
    unit->symbol_count = table->sh_size / sizeof(Elf64_Sym);
    unit->symbols = NEW_ARRAY(elf->arena, UnitSymbol, unit->symbol_count);
    for (size_t i = 0; i < unit->symbol_count; i++) {
        Elf64_Sym entry;
        memcpy(&entry, elf->bytes + table->sh_offset + i * sizeof entry, sizeof entry);
        if (!read_symbol(elf, &entry, table->sh_link, &unit->symbols[i]))
            return false;
    }
    return true;
}

static Relocation *decode_rela(Arena *arena, const uint8_t *bytes, size_t size, size_t *count) {
    *count = size / sizeof(Elf64_Rela);
    Relocation *relocations = NEW_ARRAY(arena, Relocation, *count);
    for (size_t i = 0; i < *count; i++) {
        Elf64_Rela entry;
        memcpy(&entry, bytes + i * sizeof entry, sizeof entry);
        relocations[i] = (Relocation){entry.r_offset, (uint32_t)ELF64_R_TYPE(entry.r_info),
                                      (uint32_t)ELF64_R_SYM(entry.r_info), entry.r_addend};
    }
    return relocations;
}

static bool read_relocations(ElfReader *elf, const Elf64_Shdr *table) {
    if (table->sh_info >= elf->section_count)
        return false;
    UnitSection *piece = &elf->unit->pieces.items[table->sh_info];
    if (piece->kind == PIECE_IGNORED)
        return true;
    const uint8_t *bytes = elf->bytes + table->sh_offset;
    if (table->sh_type == SHT_RELA) {
        piece->relocations =
            decode_rela(elf->arena, bytes, table->sh_size, &piece->relocation_count);
    } else if (table->sh_type == SHT_REL || !crel_has_addends(bytes, table->sh_size)) {
        elf->unit->unsupported = "it has relocations without addends";
    } else if (!crel_decode(elf->arena, bytes, table->sh_size, &piece->relocations,
                            &piece->relocation_count)) {
        return false;
    }
    for (size_t i = 0; i < piece->relocation_count; i++)
        if (piece->relocations[i].symbol >= elf->unit->symbol_count ||
            piece->relocations[i].offset > piece->size)
            return false;
    return piece->kind != PIECE_ZERO;
}

// Whether a section of this type says nothing about any other that a linker must heed.
static bool stands_alone(uint32_t type) {
    static const uint32_t types[] = {SHT_NULL,       SHT_PROGBITS,       SHT_SYMTAB,
                                     SHT_STRTAB,     SHT_NOTE,           SHT_NOBITS,
                                     SHT_INIT_ARRAY, SHT_FINI_ARRAY,     SHT_PREINIT_ARRAY,
                                     SHT_GROUP,      SHT_GNU_ATTRIBUTES, SECTION_SFRAME};
    for (size_t i = 0; i < COUNT_OF(types); i++)
        if (type == types[i])
            return true;
    return type >= SECTION_LLVM_FIRST && type <= SECTION_LLVM_LAST;
}

static bool read_section(ElfReader *elf, const Elf64_Shdr *section) {
    Unit *unit = elf->unit;
    uint32_t type = section->sh_type;
    if (type == SHT_RELA || type == SHT_REL || type == SECTION_CREL)
        return read_relocations(elf, section);
    if (!stands_alone(type) &&
        !unit->platform->read_section(elf->arena, unit, type, elf->bytes + section->sh_offset,
                                      section->sh_size))
        unit->unsupported =
            arena_printf(elf->arena, "it has a section of the unknown type %#x", type);
    return true;
}

Unit *unit_from_elf(Arena *arena, const Platform *platform, const void *bytes, size_t size,
                    Error *error) {
    ElfReader elf = {.arena = arena, .bytes = bytes, .size = size, .unit = NEW(arena, Unit)};
    *elf.unit = (Unit){.platform = platform, .exports = {.arena = arena}};
    const char *other_kind = read_identity(&elf);
    bool valid = !other_kind && read_headers(&elf) && read_pieces(&elf);
    for (size_t i = 0; valid && i < elf.section_count; i++)
        if (elf.sections[i].sh_type == SHT_SYMTAB)
            valid = !elf.unit->symbols && read_symbols(&elf, &elf.sections[i]);
    for (size_t i = 0; valid && i < elf.section_count; i++)
        valid = read_section(&elf, &elf.sections[i]);
    if (valid && platform->read_elf_flags)
        platform->read_elf_flags(arena, elf.unit, elf.header.e_flags);
    if (valid)
        return elf.unit;
    error_set(error, ERROR_INPUT, "not a valid ELF object for %s%s", platform->name,
              other_kind ? other_kind : "");
    return NULL;
}

uint64_t unit_code_hash(Arena *arena, const Unit *unit, const char *prefix) {
    bool *seen = NEW_ARRAY(arena, bool, unit->pieces.count);
    VEC(int) reached = {0};
    for (const UnitSymbol *symbol = unit->symbols; symbol < unit->symbols + unit->symbol_count;
         symbol++)
        if (has_prefix(symbol->name, prefix) &&
            map_get_string(&unit->exports, symbol->name) == symbol)
            VEC_PUSH(arena, &reached, symbol->piece);
    // A sum, because the order of symbols and sections does not matter.
    uint64_t hash = 0;
    while (reached.count) {
        int index = VEC_POP(&reached);
        if (index < 0 || seen[index] || unit->pieces.items[index].kind != PIECE_TEXT)
            continue;
        seen[index] = true;
        const UnitSection *piece = &unit->pieces.items[index];
        hash += piece->size ? XXH3_64bits(piece->bytes, piece->size) : 0;
        for (size_t i = 0; i < piece->relocation_count; i++)
            VEC_PUSH(arena, &reached, unit->symbols[piece->relocations[i].symbol].piece);
    }
    return hash;
}
