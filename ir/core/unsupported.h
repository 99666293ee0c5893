// What the IR cannot hold. The importer marks the one function or global that has it and goes on,
// so the rest of a file can still be judged.
//
// A marked symbol has no body or initializer, yet it is no declaration: nothing may model it, and
// no run that reaches it has a known meaning. It keeps its linkage and its type where it can. It is
// printed as a declaration.
#ifndef IR_CORE_UNSUPPORTED_H
#define IR_CORE_UNSUPPORTED_H

#include "ir/core/ir.h"
#include "support/error.h"

struct Unsupported {
    const char *symbol;  // without the @; NULL if it is the module's
    const char *message; // "unsupported: type x86_fp80"
    const char *topic;   // a few words to count by, as in Error: "unsupported: type"
    ErrorKind kind;      // ERROR_UNSUPPORTED, or ERROR_INPUT for what is over a limit
    bool defined;        // the file has a body or an initializer
    bool type_lost;      // a function is now `void ()`, a global an empty array
};

typedef VEC(const Unsupported *) UnsupportedVec;

// "unsupported: " and `what`, whose words up to the first type, name or number are the topic.
Unsupported *unsupported_new(Arena *arena, const char *symbol, const char *what);
// Sets the error to "@f: unsupported: type x86_fp80", and returns false.
bool unsupported_error(const Unsupported *unsupported, Error *error);

// For a caller that cannot take a module with a `foreign_layout`: fails with ERROR_UNSUPPORTED.
bool module_check_layout(const Module *module, Error *error);

// The first mark in the module, or NULL.
const Unsupported *module_unsupported(const Module *module);
// The mark of the module, the function, or anything that it reaches. NULL if there is none.
const Unsupported *function_reaches_unsupported(const Function *function);

// The function's value, and then each function and global that it mentions, directly or through
// other bodies and initializers, once.
ValueVec function_reach(Arena *arena, const Function *function);
// The module's definitions, and the declarations that they mention.
ValueVec module_reach(Arena *arena, const Module *module);

#endif
