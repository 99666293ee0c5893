// Relocatable machine code in memory: what the built-in compiler makes of one module. It can be
// written as an ELF object, or linked and run without touching the disk.
#ifndef IR_OBJECT_OBJECT_H
#define IR_OBJECT_OBJECT_H

#include "ir/target/arch.h"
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

// An ELF RELA entry; `type` is one of <elf.h>'s. These occur:
//   riscv64  64, HI20, LO12_I, LO12_S, CALL_PLT, PCREL_HI20, GOT_HI20, PCREL_LO12_I, PCREL_LO12_S
//   x86-64   64, 32, 32S, PC32, PLT32, GOTPCREL
// As in ELF, the symbol of a PCREL_LO12 entry is a local label on the auipc that it completes.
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

typedef struct Object {
    Arch arch;
    Section sections[SECTION_COUNT];
    VEC(Symbol) symbols;
} Object;

// An empty object, which grows in `arena`.
Object *object_new(Arena *arena, Arch arch);
// Returns the symbol's index. The name is not copied.
uint32_t object_add_symbol(Object *object, Symbol symbol);
// Pads the section with zeros to a multiple of `align` and returns its new size.
uint64_t object_align(Object *object, SectionKind section, uint64_t align);
// Appends `size` bytes, or zeros if `bytes` is NULL.
void object_append(Object *object, SectionKind section, const void *bytes, size_t size);
// Relocations of one section must be added by rising offset.
void object_relocate(Object *object, SectionKind section, Relocation relocation);

const char *section_name(SectionKind section);

// Appends a relocatable ELF file.
// A deep copy that shares nothing with the original.
Object *object_clone(Arena *arena, const Object *object);
void object_write_elf(StrBuf *out, const Object *object);

#endif
