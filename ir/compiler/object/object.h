// Relocatable machine code in memory: what the built-in compiler makes of one module. It can be
// written as an ELF object, or linked and run without touching the disk.
#ifndef IR_COMPILER_OBJECT_OBJECT_H
#define IR_COMPILER_OBJECT_OBJECT_H

#include "support/error.h"
#include "support/strbuf.h"
#include "support/vec.h"

typedef enum SectionKind {
    SECTION_TEXT,
    SECTION_RODATA,
    SECTION_RELRO, // constants that hold addresses
    SECTION_DATA,
    SECTION_COUNT,
    SECTION_UNDEFINED = SECTION_COUNT,
} SectionKind;

typedef struct Symbol {
    const char *name;
    SectionKind section;
    uint64_t offset;
    uint64_t size;
    bool local;
    bool function;
} Symbol;

// An ELF RELA entry; `type` is one of <elf.h>'s.
typedef struct Relocation {
    uint64_t offset;
    uint32_t type;
    uint32_t symbol; // an index into the object's symbols
    int64_t addend;
} Relocation;

typedef struct Section {
    StrBuf bytes;
    uint64_t align;
    VEC(Relocation) relocations; // by rising offset
} Section;

// How ELF knows an architecture, in <elf.h>'s numbers.
typedef struct ElfMachine {
    uint16_t machine;
    uint32_t flags;
    uint32_t pointer_relocation;
} ElfMachine;

typedef struct Object {
    ElfMachine elf;
    Section sections[SECTION_COUNT];
    VEC(Symbol) symbols;
} Object;

// An empty object, which grows in `arena`.
Object *object_new(Arena *arena, ElfMachine elf);
// Returns the symbol's index. The name is not copied.
uint32_t object_add_symbol(Object *object, Symbol symbol);
// Pads the section with zeros to a multiple of `align` and returns its new size.
uint64_t object_align(Object *object, SectionKind section, uint64_t align);
// Appends `size` bytes, or zeros if `bytes` is NULL.
void object_append(Object *object, SectionKind section, const void *bytes, size_t size);
// Relocations of one section must be added by rising offset.
void object_relocate(Object *object, SectionKind section, Relocation relocation);

const char *section_name(SectionKind section);

// A deep copy that shares nothing with the original.
Object *object_clone(Arena *arena, const Object *object);
// Appends a relocatable ELF file.
void object_write_elf(StrBuf *out, const Object *object);

#endif
