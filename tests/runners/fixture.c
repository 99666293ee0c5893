#include "tests/runners/fixture.h"

#include "runners/platform/platform.h"
#include "runners/process/process.h"
#include "runners/toolchain/frontend.h"

#include <string.h>

void require(bool ok, const Error *error) {
    if (!ok)
        fail_msg("%s", error->message);
}

const Platform *emulated(Arena *arena, Arch arch, Emulator emulator) {
    return platforms_for(arena, 1U << arch, emulator).items[0];
}

const Toolchain *open_compiler(Arena *arena, const char *text, ArchSet targets) {
    Error error;
    const Toolchain *compiler = toolchain_open(arena, text, targets, &error);
    require(compiler, &error);
    return compiler;
}

CompileResult compile_well(Arena *arena, const Toolchain *compiler, const CompileRequest *request) {
    CompileResult result;
    Error error;
    require(compile(arena, compiler, request, &result, &error), &error);
    if (result.status != COMPILE_OK)
        fail_msg("%s: %s", compiler->text, result.cause);
    return result;
}

static StrBuf output_of(Arena *arena, const char *const *argv) {
    ProcessResult result;
    Error error;
    require(process_run(arena, &(Command){.argv = argv}, &result, &error), &error);
    if (!process_succeeded(&result))
        fail_msg("%s", strbuf_text(&result.err));
    return result.out;
}

Job job_from_c(Arena *arena, const char *path, Arch arch, const char *flag) {
    const char *clang = LLVM_TOOL("clang");
    StrBuf elf = output_of(arena, (const char *[]){clang, "-target", platform_of(arch)->triple,
                                                   "-O2", flag, "-c", "-o", "-", path, NULL});
    Error error;
    Job job = {.cpu_milliseconds = 5000};
    require((job.module = frontend_import_file(arena, path, platform_of(arch), &error)), &error);
    require((job.unit = unit_from_elf(arena, platform_of(arch), elf.data, elf.length, &error)),
            &error);
    return job;
}

Input input_of(Arena *arena, const char *function, const uint64_t *numbers, size_t count) {
    Input input = {.function = function};
    for (size_t i = 0; i < count; i++)
        VEC_PUSH(arena, &input.arguments, (InputValue){.bits = numbers[i]});
    return input;
}

Input with_object(Arena *arena, Input input, InputObject object) {
    VEC_PUSH(arena, &input.objects, object);
    if (input.arguments.count && !object.global)
        input.arguments.items[0].points = true;
    return input;
}

Observation **run_inputs(Arena *arena, Executor *executor, Job *job, const Input *inputs,
                         size_t count) {
    job->inputs = inputs;
    job->input_count = count;
    Error error;
    require(executor_run(executor, arena, job, 1, &error), &error);
    return job->observations;
}

uint64_t result_of(const Observation *seen) {
    assert_non_null(seen);
    if (seen->ending != ENDED_RETURN)
        fail_msg("ending %d: %s", seen->ending, seen->detail ? seen->detail : "");
    uint64_t bits = 0;
    if (seen->result.size)
        memcpy(&bits, seen->result.bytes, seen->result.size);
    return bits;
}
