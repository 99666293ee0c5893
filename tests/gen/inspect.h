// What the generator's and the mutator's tests both ask of a case.
#ifndef TESTS_GEN_INSPECT_H
#define TESTS_GEN_INSPECT_H

#include "ir/case/case.h"

// Fails the test unless the module verifies and every input has a defined run within `fuel`.
void assert_sound(Arena *arena, const Case *test, uint64_t fuel);
// Fails the test unless libLLVM reads and verifies the printed module.
void assert_llvm_accepts(Arena *arena, const Module *module);
const char *case_text(Arena *arena, const Case *test);

#endif
