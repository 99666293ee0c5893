// A translation unit as the linker sees it, whichever compiler made it.
#ifndef RUNNERS_EXEC_LINK_UNIT_H
#define RUNNERS_EXEC_LINK_UNIT_H

#include "ir/compiler/object/object.h"
#include "ir/core/unsupported.h"
#include "runners/platform/platform.h"
#include "support/map.h"

typedef enum UnitSectionKind {
    PIECE_TEXT,
    PIECE_CONSTANT,
    PIECE_DATA,
    PIECE_ZERO,    // data that starts as zero
    PIECE_IGNORED, // debug information and the like
} UnitSectionKind;

typedef struct UnitSection {
    UnitSectionKind kind;
    const uint8_t *bytes;
    uint64_t size;
    uint64_t align;
    const Relocation *relocations;
    size_t relocation_count;
} UnitSection;

enum { SYMBOL_UNDEFINED = -1, SYMBOL_ABSOLUTE = -2 };

typedef struct UnitSymbol {
    const char *name;
    int piece; // an index, or one of the two above
    uint64_t offset;
    uint64_t size; // as the compiler states it, unchecked
} UnitSymbol;

struct Unit {
    const Platform *platform;
    VEC(UnitSection) pieces;
    UnitSymbol *symbols;
    size_t symbol_count;
    Map exports; // from a name to the UnitSymbol that defines it
    // Why loopfuzz cannot link or run this well-formed object, as in "it has ..."; or NULL.
    const char *unsupported;
    UnsupportedVec refused; // symbols that the back end has left out, which nothing else may supply
    Cpu cpu;                // what it says that its code needs; the vector length is the least
    const char *helpers;    // the libgcc of the compiler that made it; NULL for the system's
    bool is_portable;       // every CPU has its instructions, so an illegal one is a bug
};

// The unit shares the object's bytes and names.
Unit *unit_from_object(Arena *arena, const Platform *platform, const Object *object);
// Reads a relocatable ELF file, or the symbols of an executable one, which become absolute. The
// unit shares `bytes`. Any bytes are safe; what is not such a file fails with ERROR_INPUT.
Unit *unit_from_elf(Arena *arena, const Platform *platform, const void *bytes, size_t size,
                    Error *error);

// A hash of the code that the exported names with this prefix reach. It tells whether two compilers
// made the same of one program.
uint64_t unit_code_hash(Arena *arena, const Unit *unit, const char *prefix);

#endif
