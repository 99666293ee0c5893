// Writes an Object as a relocatable ELF file: the header, each section's contents, and then the
// section table. Both targets and all supported hosts are little-endian, so <elf.h>'s structures
// are written as they are.
#include "ir/compiler/object/object.h"

#include <elf.h>
#include <string.h>

// Places in the section table.
enum {
    FIRST_CONTENTS = 1,
    FIRST_RELOCATIONS = FIRST_CONTENTS + SECTION_COUNT,
    STACK_NOTE = FIRST_RELOCATIONS + SECTION_COUNT,
    SYMBOL_TABLE,
    STRING_TABLE, // holds the names of sections too
    HEADER_COUNT,
};

typedef struct ElfWriter {
    const Object *object;
    StrBuf *out;
    size_t start; // of the file in `out`
    StrBuf strings;
    uint32_t *symbol_places; // ELF wants local symbols first
    Elf64_Shdr headers[HEADER_COUNT];
} ElfWriter;

static uint32_t add_string(ElfWriter *writer, const char *prefix, const char *text) {
    uint32_t offset = (uint32_t)writer->strings.length;
    strbuf_puts(&writer->strings, prefix);
    strbuf_append(&writer->strings, text, strlen(text) + 1);
    return offset;
}

static uint64_t align_file(ElfWriter *writer) {
    while ((writer->out->length - writer->start) % 8)
        strbuf_putc(writer->out, 0);
    return writer->out->length - writer->start;
}

static Elf64_Shdr *begin_section(ElfWriter *writer, size_t place, uint32_t name, uint32_t type) {
    Elf64_Shdr *header = &writer->headers[place];
    *header = (Elf64_Shdr){
        .sh_name = name, .sh_type = type, .sh_offset = align_file(writer), .sh_addralign = 1};
    return header;
}

static void append(ElfWriter *writer, Elf64_Shdr *header, const void *bytes, size_t size) {
    if (size)
        strbuf_append(writer->out, bytes, size);
    header->sh_size += size;
}

static void write_contents(ElfWriter *writer, SectionKind kind) {
    static const uint64_t flags[SECTION_COUNT] = {
        [SECTION_TEXT] = SHF_EXECINSTR, [SECTION_RELRO] = SHF_WRITE, [SECTION_DATA] = SHF_WRITE};
    const Section *section = &writer->object->sections[kind];
    uint32_t name = add_string(writer, "", section_name(kind));
    Elf64_Shdr *header = begin_section(writer, FIRST_CONTENTS + kind, name, SHT_PROGBITS);
    header->sh_flags = SHF_ALLOC | flags[kind];
    header->sh_addralign = section->align;
    append(writer, header, section->bytes.data, section->bytes.length);
}

static void write_symbol(ElfWriter *writer, Elf64_Shdr *table, size_t index) {
    const Symbol *symbol = &writer->object->symbols.items[index];
    bool defined = symbol->section != SECTION_UNDEFINED;
    unsigned type = STT_NOTYPE;
    if (defined && symbol->function)
        type = STT_FUNC;
    else if (defined && symbol->section != SECTION_TEXT)
        type = STT_OBJECT;
    Elf64_Sym entry = {
        .st_name = add_string(writer, "", symbol->name),
        .st_info = (unsigned char)ELF64_ST_INFO(symbol->local ? STB_LOCAL : STB_GLOBAL, type),
        .st_shndx = (uint16_t)(defined ? FIRST_CONTENTS + symbol->section : SHN_UNDEF),
        .st_value = symbol->offset,
        .st_size = symbol->size,
    };
    writer->symbol_places[index] = (uint32_t)(table->sh_size / sizeof entry);
    append(writer, table, &entry, sizeof entry);
}

static void write_symbols(ElfWriter *writer) {
    const Object *object = writer->object;
    uint32_t name = add_string(writer, "", ".symtab");
    Elf64_Shdr *table = begin_section(writer, SYMBOL_TABLE, name, SHT_SYMTAB);
    table->sh_link = STRING_TABLE;
    table->sh_addralign = 8;
    table->sh_entsize = sizeof(Elf64_Sym);
    append(writer, table, &(Elf64_Sym){0}, sizeof(Elf64_Sym));
    for (size_t i = 0; i < object->symbols.count; i++)
        if (object->symbols.items[i].local)
            write_symbol(writer, table, i);
    table->sh_info = (uint32_t)(table->sh_size / sizeof(Elf64_Sym));
    for (size_t i = 0; i < object->symbols.count; i++)
        if (!object->symbols.items[i].local)
            write_symbol(writer, table, i);
}

static void write_relocations(ElfWriter *writer, SectionKind kind) {
    const Section *section = &writer->object->sections[kind];
    uint32_t name = add_string(writer, ".rela", section_name(kind));
    Elf64_Shdr *table = begin_section(writer, FIRST_RELOCATIONS + kind, name, SHT_RELA);
    table->sh_flags = SHF_INFO_LINK;
    table->sh_link = SYMBOL_TABLE;
    table->sh_info = FIRST_CONTENTS + kind;
    table->sh_addralign = 8;
    table->sh_entsize = sizeof(Elf64_Rela);
    for (size_t i = 0; i < section->relocations.count; i++) {
        const Relocation *relocation = &section->relocations.items[i];
        Elf64_Rela entry = {
            .r_offset = relocation->offset,
            .r_info = ELF64_R_INFO(writer->symbol_places[relocation->symbol], relocation->type),
            .r_addend = relocation->addend,
        };
        append(writer, table, &entry, sizeof entry);
    }
}

void object_write_elf(StrBuf *out, const Object *object) {
    Elf64_Ehdr file = {
        .e_ident = {ELFMAG0, ELFMAG1, ELFMAG2, ELFMAG3, ELFCLASS64, ELFDATA2LSB, EV_CURRENT},
        .e_type = ET_REL,
        .e_machine = object->elf.machine,
        .e_version = EV_CURRENT,
        .e_flags = object->elf.flags,
        .e_ehsize = sizeof(Elf64_Ehdr),
        .e_shentsize = sizeof(Elf64_Shdr),
        .e_shnum = HEADER_COUNT,
        .e_shstrndx = STRING_TABLE,
    };
    ElfWriter writer = {
        .object = object,
        .out = out,
        .start = out->length,
        .strings = {.arena = out->arena},
        .symbol_places = NEW_ARRAY(out->arena, uint32_t, object->symbols.count),
    };
    strbuf_append(out, &file, sizeof file);
    add_string(&writer, "", "");

    for (SectionKind kind = 0; kind < SECTION_COUNT; kind++)
        write_contents(&writer, kind);
    write_symbols(&writer);
    for (SectionKind kind = 0; kind < SECTION_COUNT; kind++)
        write_relocations(&writer, kind);
    // Without this empty section the linker makes the stack executable.
    begin_section(&writer, STACK_NOTE, add_string(&writer, "", ".note.GNU-stack"), SHT_PROGBITS);
    Elf64_Shdr *strings =
        begin_section(&writer, STRING_TABLE, add_string(&writer, "", ".strtab"), SHT_STRTAB);
    append(&writer, strings, writer.strings.data, writer.strings.length);

    file.e_shoff = align_file(&writer);
    strbuf_append(out, writer.headers, sizeof writer.headers);
    memcpy(out->data + writer.start, &file, sizeof file);
}
