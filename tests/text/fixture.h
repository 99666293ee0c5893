// What the tests of the printers and the importer share.
#ifndef TESTS_TEXT_FIXTURE_H
#define TESTS_TEXT_FIXTURE_H

#include "ir/case/observation.h"
#include "runners/process/process.h"
#include "tests/common/test.h"

static const char clang_tool[] = LLVM_TOOL("clang");

const char *module_text(Arena *arena, const Module *module);
// Imports, verifies and prints.
const char *reprint(Arena *arena, const char *text);
Case *parse_case(Arena *arena, const char *text);
// Interprets one call with plain numbers as arguments.
Observation *call_with(Arena *arena, const Module *module, const char *function,
                       const uint64_t *arguments, size_t count);
// Fails the test unless the run returned a fully known value.
uint64_t result_of(const Observation *seen);
// The standard output of a command that must succeed.
StrBuf output_of(Arena *arena, const char *const *argv, const char *input);
#define OUTPUT_OF(arena, input, ...) output_of(arena, (const char *[]){__VA_ARGS__, NULL}, input)

#endif
