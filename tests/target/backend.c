// Compiling, assembling and running modules for the tests of the two targets.
#include "tests/target/backend.h"

#include "ir/interp/interp.h"
#include "runners/exec/bare/executor.h"
#include "runners/platform/platform.h"
#include "runners/process/process.h"
#include "runners/process/scratch.h"
#include "support/file.h"

#include <elf.h>
#include <string.h>

enum { FUEL = 10000000, CPU_MILLISECONDS = 5000 };

static const char lld[] = LLVM_TOOL("ld.lld");
static const char llvm_mc[] = LLVM_TOOL("llvm-mc");

static Executor *executors[ARCH_COUNT];

static void require(bool ok, const Error *error) {
    if (!ok)
        fail_msg("%s", error->message);
}

static void generate_code(Arena *arena, const Module *module, Arch arch,
                          const BuiltinOptions *options, const CodegenOutputs *outputs) {
    Arena scratch = {0};
    PassContext context = {.options = options, .scratch = &scratch};
    Error error = {0};
    require(codegen_module(arena, &context, module, platform_of(arch)->backend, outputs, &error),
            &error);
    arena_free(&scratch);
}

Compiled compile(Arena *arena, const Module *module, Arch arch, const BuiltinOptions *options) {
    Compiled compiled = {.assembly = {.arena = arena}};
    generate_code(arena, module, arch, options,
                  &(CodegenOutputs){.object = &compiled.object, .assembly = &compiled.assembly});
    return compiled;
}

const char *run_tool(Arena *arena, const char *folder, const char *const *argv) {
    ProcessResult result;
    Error error = {0};
    Command command = {.argv = argv, .folder = folder, .limits = {.cpu_seconds = 60}};
    require(process_run(arena, &command, &result, &error), &error);
    if (!process_succeeded(&result) || result.err.length)
        fail_msg("%s: %s\n%.2000s%.2000s", argv[0], process_describe_ending(arena, &result),
                 strbuf_text(&result.out), strbuf_text(&result.err));
    return strbuf_text(&result.out);
}

static void write_file(const char *path, const void *bytes, size_t size) {
    Error error = {0};
    require(file_write(path, bytes, size, &error), &error);
}

void write_object(Arena *arena, const char *path, const Object *object) {
    StrBuf elf = {.arena = arena};
    object_write_elf(&elf, object);
    write_file(path, elf.data, elf.length);
}

static StrBuf linked_image(Arena *arena, const Scratch *scratch, const char *object) {
    RUN_TOOL(arena, scratch->path, lld, "--no-relax", "--oformat=binary", "-e0",
             "--unresolved-symbols=ignore-all", "-T", "image.ld", object, "-o", "image");
    StrBuf image = {.arena = arena};
    Error error = {0};
    require(file_read(scratch_path(arena, scratch, "image"), FILE_SIZE_LIMIT, &image, &error),
            &error);
    return image;
}

static void assert_same_image(const StrBuf *ours, const StrBuf *theirs, const char *assembler) {
    for (size_t at = 0; at < ours->length && at < theirs->length; at++)
        if (ours->data[at] != theirs->data[at])
            fail_msg("byte %#zx is %02x, but %02x from %s", at, (uint8_t)ours->data[at],
                     (uint8_t)theirs->data[at], assembler);
    assert_int_equal(ours->length, theirs->length);
}

void assert_assemblers_agree(Arena *arena, const Compiled *compiled) {
    static const char script[] =
        "SECTIONS { . = 0x10000; .text : { *(.text) } . = ALIGN(4096); .rodata : { *(.rodata) }"
        " .data.rel.ro : { *(.data.rel.ro) } .got : { *(.got) } .data : { *(.data) BYTE(1) }"
        " /DISCARD/ : { *(.got.plt) } }";
    Arch arch = compiled->object.elf.machine == EM_RISCV ? ARCH_riscv64 : ARCH_x86_64;
    bool riscv = arch == ARCH_riscv64;
    Scratch scratch;
    Error error = {0};
    require(scratch_create(arena, &scratch, &error), &error);
    write_file(scratch_path(arena, &scratch, "image.ld"), script, strlen(script));
    write_file(scratch_path(arena, &scratch, "code.s"), compiled->assembly.data,
               compiled->assembly.length);
    write_object(arena, scratch_path(arena, &scratch, "ours.o"), &compiled->object);
    RUN_TOOL(arena, scratch.path, llvm_mc, "-triple", platform_of(arch)->triple,
             riscv ? "-mattr=+m,+a,+d" : "-mattr=+sse2", "-filetype=obj", "code.s", "-o", "llvm.o");
    RUN_TOOL(arena, scratch.path, arena_printf(arena, "%s-as", platform_of(arch)->triple), "code.s",
             "-o", "gnu.o");
    StrBuf ours = linked_image(arena, &scratch, "ours.o");
    StrBuf llvm = linked_image(arena, &scratch, "llvm.o");
    StrBuf gnu = linked_image(arena, &scratch, "gnu.o");
    scratch_remove(&scratch);
    assert_true(ours.length > compiled->object.sections[SECTION_TEXT].bytes.length);
    assert_same_image(&ours, &llvm, "llvm-mc");
    assert_same_image(&ours, &gnu, "GNU as");
}

int start_executors(void **state) {
    (void)state;
    for (Arch arch = 0; arch < ARCH_COUNT; arch++) {
        Error error = {0};
        executors[arch] = executor_start(platform_of(arch), false, &error);
        require(executors[arch], &error);
    }
    return 0;
}

int stop_executors(void **state) {
    (void)state;
    for (Arch arch = 0; arch < ARCH_COUNT; arch++)
        executor_stop(executors[arch]);
    return 0;
}

void add_input(Arena *arena, Case *test, const char *function, uint64_t out_size,
               const uint64_t *numbers, size_t count) {
    Input input = {.function = function};
    InputObject out = {
        .ends_at_guard = true, .size = out_size, .bytes = arena_alloc(arena, out_size)};
    for (uint64_t i = 0; i < out_size; i++)
        out.bytes[i] = (uint8_t)((i * 37) + 0x85);
    VEC_PUSH(arena, &input.objects, out);
    VEC_PUSH(arena, &input.arguments, (InputValue){.points = true});
    for (size_t i = 0; i < count; i++)
        VEC_PUSH(arena, &input.arguments, (InputValue){.bits = numbers[i]});
    VEC_PUSH(arena, &test->inputs, input);
}

static void assert_build_refines(Arena *arena, const Case *test, Observation *const *expected,
                                 Arch arch, bool optimize) {
    BuiltinOptions options = builtin_default_options();
    options.optimize = optimize;
    options.pic = !optimize;
    Object code;
    Object models;
    generate_code(arena, test->module, arch, &options, &(CodegenOutputs){.object = &code});
    if (test->models)
        generate_code(arena, test->models, arch, &options, &(CodegenOutputs){.object = &models});
    Job job = {
        .module = test->module,
        .unit = unit_from_object(arena, platform_of(arch), &code),
        .models = test->models ? unit_from_object(arena, platform_of(arch), &models) : NULL,
        .inputs = test->inputs.items,
        .input_count = test->inputs.count,
        .cpu_milliseconds = CPU_MILLISECONDS,
    };
    Error error = {0};
    require(executor_run(executors[arch], arena, &job, 1, &error), &error);
    for (size_t i = 0; i < job.input_count; i++) {
        StrBuf difference = {.arena = arena};
        if (observation_refines(expected[i], job.observations[i], &difference))
            continue;
        for (size_t a = 0; a < job.inputs[i].arguments.count; a++)
            strbuf_printf(&difference, " %#lx", job.inputs[i].arguments.items[a].bits);
        fail_msg("@%s on %s%s: %s", job.inputs[i].function, platform_of(arch)->name,
                 optimize ? "" : " -O0", difference.data);
    }
}

size_t assert_runs_as_interpreted(Arena *arena, const Case *test) {
    Interpreter *interpreter = interpreter_new(arena, test->module, test->models);
    Observation **expected = NEW_ARRAY(arena, Observation *, test->inputs.count);
    Case defined = {.module = test->module, .models = test->models};
    for (size_t i = 0; i < test->inputs.count; i++) {
        Observation *seen =
            interpret(interpreter, &test->inputs.items[i], &(InterpOptions){.fuel = FUEL});
        if (!observation_is_defined(seen))
            continue;
        expected[defined.inputs.count] = seen;
        VEC_PUSH(arena, &defined.inputs, test->inputs.items[i]);
    }
    for (Arch arch = 0; arch < ARCH_COUNT; arch++) {
        assert_build_refines(arena, &defined, expected, arch, false);
        assert_build_refines(arena, &defined, expected, arch, true);
    }
    return defined.inputs.count;
}
