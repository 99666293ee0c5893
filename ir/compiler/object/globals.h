// A module's globals, as the data of an Object and as assembly text that gives the same data.
#ifndef IR_COMPILER_OBJECT_GLOBALS_H
#define IR_COMPILER_OBJECT_GLOBALS_H

#include "ir/compiler/object/object.h"
#include "ir/core/ir.h"

// The object must have no symbols yet: each global's symbol gets the global's id as its index.
// The pointers in their initializers are the caller's to relocate.
void object_add_globals(Object *object, const Module *module);

void assembly_print_globals(StrBuf *out, const Module *module);
bool assembly_needs_quotes(const char *name);
// The name, in quotes if an assembler needs them, and the addend unless it is 0.
void assembly_print_symbol(StrBuf *out, const char *name, int64_t addend);
// The directives and the label that open a definition, and the directive that closes it.
void assembly_begin_symbol(StrBuf *out, const char *name, bool local, bool function);
void assembly_end_symbol(StrBuf *out, const char *name);

#endif
