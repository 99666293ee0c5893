// Short ways to make jobs and inputs.
#ifndef TESTS_RUNNERS_FIXTURE_H
#define TESTS_RUNNERS_FIXTURE_H

#include "runners/exec/bare/executor.h"
#include "runners/platform/platform.h"
#include "runners/toolchain/external/external.h"
#include "tests/common/test.h"

// Fails the test with the message unless `ok`.
void require(bool ok, const Error *error);

// The architecture's platform, with this emulator.
const Platform *emulated(Arena *arena, Arch arch, Emulator emulator);

// Both fail the test unless all goes well.
const Toolchain *open_compiler(Arena *arena, const char *text, ArchSet targets);
CompileResult compile_well(Arena *arena, const Toolchain *compiler, const CompileRequest *request);

// A job for the C file, with no inputs yet. `flag` is one more for clang.
Job job_from_c(Arena *arena, const char *path, Arch arch, const char *flag);

Input input_of(Arena *arena, const char *function, const uint64_t *numbers, size_t count);
#define CALL(function, ...)                              \
    input_of(arena, function, (uint64_t[]){__VA_ARGS__}, \
             sizeof((uint64_t[]){__VA_ARGS__}) / sizeof(uint64_t))
#define CALL_VOID(function) input_of(arena, function, NULL, 0)
// Adds the object, and makes the first argument, if there is one, point into the first object.
Input with_object(Arena *arena, Input input, InputObject object);

// Runs the job on these inputs, and returns the observations.
Observation **run_inputs(Arena *arena, Executor *executor, Job *job, const Input *inputs,
                         size_t count);
#define RUN(executor, job, ...)                              \
    run_inputs(arena, executor, job, (Input[]){__VA_ARGS__}, \
               sizeof((Input[]){__VA_ARGS__}) / sizeof(Input))

// Fails unless the run returned.
uint64_t result_of(const Observation *seen);

#endif
