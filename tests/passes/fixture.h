// Running IR passes from a test.
#ifndef TESTS_PASSES_FIXTURE_H
#define TESTS_PASSES_FIXTURE_H

#include "ir/compiler/passes/optimize.h"
#include "tests/common/test.h"

// A context with remarks and dumps. The options must outlive it.
PassContext *context_new(Arena *arena, const BuiltinOptions *options);
// Runs "PASS,... [OPTION...]" on the module and returns the context. Fails the test on any error.
PassContext *run_command(Arena *arena, Module *module, const char *command);

// The paths that match a shell pattern, sorted. There must be some.
StringVec find_files(Arena *arena, const char *pattern);

#endif
