// Compiles generated functions of 1, 10 and 100 times the usual size with the built-in compiler,
// verifiers and checker included, and prints time and memory for each instruction.
#include "gen/loops/generate.h"
#include "ir/compiler/codegen.h"
#include "ir/compiler/passes/optimize.h"
#include "runners/platform/platform.h"

#include <malloc.h>
#include <stdio.h>
#include <time.h>

typedef struct Usage {
    double instructions, seconds, bytes;
} Usage;

static double heap_bytes(void) {
    struct mallinfo2 heap = mallinfo2();
    return (double)(heap.uordblks + heap.hblkhd);
}

// Arenas keep the chunks that they have used, so the heap's growth is close to the peak.
static bool measure(Module *module, Usage *cost, Error *error) {
    Arena code = {0}, scratch = {0};
    BuiltinOptions options = builtin_default_options();
    PassContext context = {.options = &options, .scratch = &scratch};
    cost->instructions += (double)module_instruction_count(module);
    double bytes = heap_bytes();
    clock_t start = clock();
    bool ok = optimize_module(&context, module, error);
    for (Arch arch = 0; arch < ARCH_COUNT; arch++)
        ok = ok && codegen_module(&code, &context, module, platform_of(arch)->backend,
                                  &(CodegenOutputs){.object = &(Object){0}}, error);
    cost->seconds += (double)(clock() - start) / CLOCKS_PER_SEC;
    cost->bytes += heap_bytes() - bytes;
    arena_free(&code);
    arena_free(&scratch);
    return ok;
}

int main(void) {
    Usage usual = {0};
    puts("scale  instructions  us/instruction  ratio  bytes/instruction  ratio");
    for (unsigned scale = 1; scale <= 100; scale *= 10) {
        unsigned count = 2000 / scale;
        Usage cost = {0};
        for (unsigned i = 0; i < count; i++) {
            Arena arena = {0};
            Rng rng = rng_new(1, i);
            Error error;
            if (!measure(generate_scaled_case(&arena, &rng, NULL, scale)->module, &cost, &error)) {
                fprintf(stderr, "%s\n", error.message);
                return 1;
            }
            arena_free(&arena);
        }
        Usage each = {cost.instructions / count, cost.seconds / cost.instructions,
                      cost.bytes / cost.instructions};
        usual = scale == 1 ? each : usual;
        printf("%5u  %12.0f  %14.2f  %5.2f  %17.0f  %5.2f\n", scale, each.instructions,
               each.seconds * 1e6, each.seconds / usual.seconds, each.bytes,
               each.bytes / usual.bytes);
    }
    return 0;
}
