// The objects that a program works on: globals, locals, and the few that each loop nest gets.
#ifndef GEN_LOOPS_OBJECTS_H
#define GEN_LOOPS_OBJECTS_H

#include "gen/loops/generator.h"

// A name that the module does not have yet.
const char *symbol_name(FunctionGen *g, const char *stem);
// An externally visible global that starts as zero.
Global *add_global(FunctionGen *g, const char *stem, const Shape *shape, unsigned count);
// A shape and a count, of those that the program's objects have.
Pointee gen_pointee(FunctionGen *g, unsigned origin);
// Adds a writable global to the program's.
void gen_global(FunctionGen *g);
// A global array of eight scalars, which no other code knows.
Root gen_table(FunctionGen *g);
// Brings a visible global of one element into scope. No other nest gets it.
const Known *open_new_global(FunctionGen *g, const Shape *shape);
// The same for an array of structs.
const Known *open_struct_array(FunctionGen *g);
// Makes a number visible through a global of its own. Says whether that can be done.
bool store_in_new_global(FunctionGen *g, Value *value);

// A local, not yet initialized.
Root gen_local(FunctionGen *g, unsigned origins);
void initialize_object(FunctionGen *g, Root root);
// Makes the contents of an object that a caller cannot see flow into what it can. One on the heap
// may be freed afterwards.
void reveal_object(FunctionGen *g, Root root);

// Brings one object into scope, as its newest value. Adds it to `hidden` if it is to be revealed.
void open_object(FunctionGen *g, RootVec *hidden);
// Brings into scope some of the arguments that are invalid on some input.
void open_flawed_arguments(FunctionGen *g);
// Brings a few objects into scope, with other names for them. Returns those to reveal later.
RootVec open_objects(FunctionGen *g);
// Points a pointer variable or a pointer in memory elsewhere. Says whether there was one.
bool retarget_pointer(FunctionGen *g);

#endif
