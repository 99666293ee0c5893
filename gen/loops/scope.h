// The values and variables that code at the point of writing may use.
#ifndef GEN_LOOPS_SCOPE_H
#define GEN_LOOPS_SCOPE_H

#include "gen/loops/generator.h"

// Adds a value to the scope; the caller fills in what else it knows.
Known *remember(FunctionGen *g, Value *value, unsigned level);
Known *remember_pointer(FunctionGen *g, Value *value, unsigned level, Pointee pointee);
unsigned known_level(const Known *known);
// What both scopes hold.
const Known *scope_common(const Known *a, const Known *b);

typedef bool KnownFilter(const Known *known, const void *wanted);
// A random value of at most `level` that the filter accepts, more often a recent one, or NULL.
const Known *pick_known(FunctionGen *g, unsigned level, KnownFilter *filter, const void *wanted);
// An unreserved number, of `type` unless that is NULL.
const Known *pick_number(FunctionGen *g, unsigned level, const Type *type);
const Known *pick_integer(FunctionGen *g, unsigned level);
// A number known to be below `bound`.
const Known *pick_bounded(FunctionGen *g, unsigned level, uint64_t bound);

Variable *variable_new(FunctionGen *g, const char *name, Value *initial);
// A numeric variable that statements may assign, of `type` if there is one. Never NULL.
Variable *pick_variable(FunctionGen *g, const Type *type);

#endif
