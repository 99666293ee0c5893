// Reading a global's bytes and pointers as a typed initializer, for both printers.
#ifndef IR_CORE_INITIALIZER_H
#define IR_CORE_INITIALIZER_H

#include "ir/core/ir.h"

// The global's own type, if that has a scalar for each pointer and for each byte that is not zero.
// Otherwise a packed struct of byte arrays and pointers.
const Type *initializer_type(TypeTable *types, const Global *global);
// The first pointer that starts in the range, or NULL.
const GlobalPointer *initializer_pointer(const Global *global, uint64_t offset, uint64_t size);
// Of a wide integer, the lowest word.
uint64_t initializer_bits(const Global *global, uint64_t offset, const Type *scalar);
bool initializer_is_zero(const Global *global, uint64_t offset, uint64_t size);
// What every byte of the range is; INITIAL_DEFINED if they differ, or there are none.
InitialByte initializer_state(const Global *global, uint64_t offset, uint64_t size);

#endif
