// LLVM's compact relocation sections, in which each entry holds only its difference from the last.
#ifndef RUNNERS_EXEC_LINK_CREL_H
#define RUNNERS_EXEC_LINK_CREL_H

#include "ir/compiler/object/object.h"

bool crel_has_addends(const uint8_t *bytes, size_t size);
// For a section with addends. Any bytes are safe; returns false if they end too soon.
bool crel_decode(Arena *arena, const uint8_t *bytes, size_t size, const Relocation **relocations,
                 size_t *count);

#endif
