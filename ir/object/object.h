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

void object_write_elf(StrBuf *out, const Object *object);

#endif
