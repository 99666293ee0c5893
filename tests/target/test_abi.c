// Objects link with gcc's code, call it and are called by it. The two halves are in abi/.
#include "runners/platform/platform.h"
#include "tests/target/backend.h"

#include "runners/process/scratch.h"

static const char expected[] =
    "-101 65534 -2000000001 1 5000000000 250 -30001 -8\n"
    "1.5 3.5 5.5 7.5 9.5 10.5 11.5 12.5 13.5 14.5 15.5 16.5 18.5 20.5\n"
    "22\n"
    "65534\n"
    "-1 word 8589934591 1.5 2.0 3.0 4.0 5.0 6.0 7.0 8.0 9.0 -10 1.5 -1 -12\n"
    "2 40 word 1\n"
    "kept\n";

typedef struct Build {
    bool optimize, pic;
    const char *link; // how gcc links the program
} Build;

static void check_convention(Arena *arena, Arch arch) {
    static const Build builds[] = {
        {false, false, "-no-pie"}, {true, false, "-pie"}, {true, true, "-pie"}};
    const Module *module = load_module(arena, "target/abi/ours.ll");
    const char *gcc = arena_printf(arena, "%s-gcc", platform_of(arch)->triple);
    Scratch scratch;
    Error error = {0};
    assert_true(scratch_create(arena, &scratch, &error));
    const char *folder = scratch.path;
    RUN_TOOL(arena, NULL, gcc, "-O2", "-c", "target/abi/peer.c", "-o",
             scratch_path(arena, &scratch, "peer.o"));
    for (size_t i = 0; i < COUNT_OF(builds); i++) {
        BuiltinOptions options = builtin_default_options();
        options.optimize = builds[i].optimize;
        options.pic = builds[i].pic;
        Compiled compiled = compile(arena, module, arch, &options);
        write_object(arena, scratch_path(arena, &scratch, "ours.o"), &compiled.object);
        const char *ours = "ours.o";
        if (options.pic) {
            ours = "./ours.so";
            RUN_TOOL(arena, folder, gcc, "-shared", "-Wl,-z,text", "ours.o", "-o", ours);
        }
        RUN_TOOL(arena, folder, gcc, builds[i].link, "peer.o", ours, "-o", "program");
        const char *output = arch == ARCH_riscv64
                                 ? RUN_TOOL(arena, folder, "qemu-riscv64", "-L",
                                            "/usr/riscv64-linux-gnu", "./program")
                                 : RUN_TOOL(arena, folder, "qemu-x86_64", "./program");
        assert_string_equal(output, expected);
    }
    scratch_remove(&scratch);
}

TEST(riscv64_follows_the_psabi) {
    check_convention(arena, ARCH_riscv64);
}

TEST(x86_64_follows_the_psabi) {
    check_convention(arena, ARCH_x86_64);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(riscv64_follows_the_psabi),
        cmocka_unit_test(x86_64_follows_the_psabi),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
