// The objects that a program works on: globals, locals, and the few that each loop nest gets.
#ifndef GEN_LOOPS_OBJECTS_H
#define GEN_LOOPS_OBJECTS_H

#include "gen/loops/generator.h"

// A name that the module does not have yet.
const char *symbol_name(Generator *g, const char *stem);
// An externally visible global that starts as zero.
Global *add_global(Generator *g, const char *stem, const Shape *shape, unsigned count);
// A shape and a count, of those that the program's objects have.
Pointee gen_pointee(Generator *g, unsigned origin);
// Adds a writable global to the program's.
void gen_global(Generator *g);

// A local, not yet initialized.
Root gen_local(Generator *g, unsigned origins);
void initialize_object(Generator *g, Root root);
// Makes the contents of an object that a caller cannot see flow into what it can.
void reveal_object(Generator *g, Root root);

// Brings a few objects into scope, with other names for them. Returns those to reveal later.
RootVec open_objects(Generator *g);
// Points a pointer variable or a pointer in memory elsewhere. Says whether there was one.
bool retarget_pointer(Generator *g);

#endif
