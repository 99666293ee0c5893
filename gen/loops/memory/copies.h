// Assignments of whole structs.
#ifndef GEN_LOOPS_MEMORY_COPIES_H
#define GEN_LOOPS_MEMORY_COPIES_H

#include "gen/loops/constructs/memory.h"

// Both point at one struct of the same shape: the same one, or two that lie apart.
void copy_struct(FunctionGen *g, const Known *to, const Known *from);
// A statement that copies a struct, often to its neighbour in an array. It always fits, as it
// adds an array if it needs one.
bool gen_struct_copy(FunctionGen *g, size_t size);

#endif
