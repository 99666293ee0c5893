// usage: bench_programs COUNT [FOLDER]
// Prints a line for each of the first COUNT generated programs of seed 1: its instructions, its
// inputs, its loops, and how many of those some input enters. With FOLDER, it writes each program
// there as N.c, and what the interpreter expects that to print as N.expected.
#include "gen/loops/generate.h"
#include "ir/analysis/cfg.h"
#include "ir/c/print.h"
#include "ir/interp/interp.h"
#include "support/file.h"
#include "support/map.h"

#include <stdio.h>
#include <stdlib.h>

static void note_block(void *entered, const Execution *execution) {
    map_set_pointer(entered, execution->inst->block, execution->inst);
}

// A loop that tests at the top runs its header even when it has no trips.
static bool reaches_latch(const Cfg *cfg, const Loop *loop, const Map *entered) {
    for (size_t i = 0; i < loop->latches.count; i++)
        if (map_get_pointer(entered, cfg_block(cfg, &loop->latches, i)))
            return true;
    return false;
}

static void print_statistics(Arena *arena, const Case *test) {
    Map entered = {.arena = arena};
    Interpreter *interpreter = interpreter_new(arena, test->module, test->models);
    InterpOptions options = {.fuel = GENERATED_FUEL, .on_execute = note_block, .context = &entered};
    for (size_t i = 0; i < test->inputs.count; i++)
        interpret(interpreter, &test->inputs.items[i], &options);
    size_t loops = 0, loops_entered = 0;
    for (size_t f = 0; f < test->module->functions.count; f++) {
        Function *function = test->module->functions.items[f];
        if (!function->first)
            continue;
        const Cfg *cfg = cfg_with_loops(arena, function);
        loops += cfg->forest->loop_count;
        for (uint32_t i = 0; i < cfg->forest->loop_count; i++)
            loops_entered += reaches_latch(cfg, cfg->forest->loops[i], &entered);
    }
    printf("%zu %zu %zu %zu\n", module_instruction_count(test->module), test->inputs.count, loops,
           loops_entered);
}

static bool write_program(Arena *arena, const Case *test, const char *stem, Error *error) {
    StrBuf text = {.arena = arena}, expected = {.arena = arena};
    COptions options = {.prefix = "case_", .fuel = GENERATED_FUEL};
    return print_c_program(&text, &expected, test, &options, error) &&
           file_write(arena_printf(arena, "%s.c", stem), text.data, text.length, error) &&
           file_write(arena_printf(arena, "%s.expected", stem), expected.data, expected.length,
                      error);
}

int main(int argc, char **argv) {
    unsigned long count = argc > 1 ? strtoul(argv[1], NULL, 10) : 0;
    for (unsigned long number = 0; number < count; number++) {
        Arena arena = {0};
        Rng rng = rng_new(1, number);
        Case *test = generate_case(&arena, &rng, NULL);
        print_statistics(&arena, test);
        Error error;
        if (argc > 2 &&
            !write_program(&arena, test, arena_printf(&arena, "%s/%lu", argv[2], number), &error)) {
            fprintf(stderr, "%s\n", error.message);
            return 1;
        }
        arena_free(&arena);
    }
    return 0;
}
