// What the tests of the two targets share: compiling, assembling and running modules.
#ifndef TESTS_TARGET_BACKEND_H
#define TESTS_TARGET_BACKEND_H

#include "ir/case/case.h"
#include "ir/compiler/codegen.h"
#include "runners/platform/platform.h"
#include "tests/common/test.h"

typedef struct Compiled {
    Object object;
    StrBuf assembly;
} Compiled;

// Runs the machine half of the compiler only.
Compiled compile(Arena *arena, const Module *module, Arch arch, const BuiltinOptions *options);

// Returns the standard output, and fails the test unless the command succeeds.
const char *run_tool(Arena *arena, const char *folder, const char *const *argv);
#define RUN_TOOL(arena, folder, ...) run_tool(arena, folder, (const char *[]){__VA_ARGS__, NULL})
void write_object(Arena *arena, const char *path, const Object *object);

// Once linked, the object must equal what llvm-mc and GNU as make of the assembly text.
void assert_assemblers_agree(Arena *arena, const Compiled *compiled);

// A cmocka group's set-up and tear-down, for the tests that run code.
int start_executors(void **state);
int stop_executors(void **state);

// Adds a call whose first argument points to `out_size` bytes that end at a guard page. The
// numbers are the other arguments.
void add_input(Arena *arena, Case *test, const char *function, uint64_t out_size,
               const uint64_t *numbers, size_t count);
#define ADD_INPUT(arena, test, function, out_size, ...)                   \
    add_input(arena, test, function, out_size, (uint64_t[]){__VA_ARGS__}, \
              sizeof((uint64_t[]){__VA_ARGS__}) / sizeof(uint64_t))

// Holds both targets' code, at -O0 and optimized, to the interpreter. Returns the number of inputs
// whose behaviour is defined; the others are not run.
size_t assert_runs_as_interpreted(Arena *arena, const Case *test);

#endif
