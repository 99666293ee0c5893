// What libFuzzer and the sanitizers call. They pass no context, so the worker is a global.
#include "harness/campaign/work/process_tree.h"
#include "harness/fuzz/launch.h"
#include "harness/fuzz/worker/fuzz_worker.h"
#include "harness/version.h"
#include "runners/process/process.h"
#include "support/file.h"

#include <sanitizer/asan_interface.h>
#include <sanitizer/ubsan_interface.h>
#include <stdlib.h>
#include <string.h>

int LLVMFuzzerInitialize(int *argc, char ***argv);
int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);
size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t size, size_t limit, unsigned seed);
size_t LLVMFuzzerMutate(uint8_t *bytes, size_t size, size_t limit);

enum { MAY_JOIN_CORPUS = 0, STAYS_OUT_OF_CORPUS = -1 };

static FuzzWorker worker;

// libFuzzer clears these before each input, and then reads them as it does its edge counters.
__attribute__((
    used,
    section("__libfuzzer_extra_counters"))) static uint8_t fired_together[RULE_COUNT][RULE_COUNT];

// Arenas are never freed one allocation at a time, so neither a search for leaks nor a long
// quarantine would find anything.
const char *__asan_default_options(void) {
    return "detect_leaks=0:quarantine_size_mb=16:allocator_may_return_null=1";
}

const char *__ubsan_default_options(void) {
    return "print_stacktrace=1:report_error_type=1";
}

static StringVec libfuzzer_arguments(Arena *arena, const char *program) {
    StringVec words = {0};
    Rng rng = rng_new(worker.plan.source.seed, worker.lease.range.first);
    WORDS_ADD(arena, &words, program, worker.folders.inputs,
              arena_printf(arena, "-seed=%d", (int)rng_between(&rng, 1, INT32_MAX)),
              arena_printf(arena, "-max_len=%d", FUZZ_INPUT_LIMIT),
              arena_printf(arena, "-features_dir=%s", worker.folders.features));
    // Each mutation gives another program, and a shorter input does not give a smaller one.
    WORDS_ADD(arena, &words, "-mutate_depth=1", "-reduce_inputs=0");
    // One input has thousands of features, and the cost of those that count as rare is quadratic.
    WORDS_ADD(arena, &words, "-entropic_feature_frequency_threshold=8");
    // The scheduler deals with time, signals and failures.
    WORDS_ADD(arena, &words, "-timeout=0", "-handle_segv=0", "-handle_bus=0", "-handle_abrt=0",
              "-handle_ill=0", "-handle_fpe=0", "-handle_int=0", "-handle_term=0", "-handle_xfsz=0",
              "-exact_artifact_path=/dev/null", "-detect_leaks=0", "-verbosity=0",
              "-print_funcs=0");
    return words;
}

int LLVMFuzzerInitialize(int *argc, char ***argv) {
    if (*argc == 2 && strcmp((*argv)[1], "--version") == 0) {
        puts(loopfuzz_version());
        exit(STATUS_OK);
    }
    if (*argc != ARGUMENT_COUNT) {
        fputs(FUZZER_NAME ": run `loopfuzz fuzz`, which starts this program\n", stderr);
        exit(STATUS_BAD_INPUT);
    }
    fuzz_worker_open(&worker, *argv);
    StringVec words = libfuzzer_arguments(&worker.arena, (*argv)[0]);
    *argc = (int)words.count;
    *argv = (char **)words.items;
    return 0;
}

// Each move is paired with every other rule that fired in the same compilation.
static void report_rules(const uint32_t *counts) {
    for (Rule move = 0; move < RULE_COUNT; move++)
        for (Rule other = 0; counts[move] && rule_table[move].moves && other < RULE_COUNT; other++)
            fired_together[move][other] |= counts[other] > 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    // libFuzzer would add its own lines, and the input in hexadecimal, to a sanitizer's report.
    __sanitizer_set_death_callback(NULL);
    fuzz_worker_make_room(&worker);
    const Verdict *verdict = fuzz_worker_judge(&worker, (FuzzInput){bytes, size});
    // The relatives of an input that fails would mostly find the same bug again.
    if (!verdict || verdict->kind != VERDICT_OK)
        return STAYS_OUT_OF_CORPUS;
    FOR_EACH_PLATFORM_VERDICT (on, verdict)
        if (on->rule_counts)
            report_rules(on->rule_counts);
    return MAY_JOIN_CORPUS;
}

// Called between inputs, where coverage is not counted, and only after the corpus is replayed.
static void tend_corpus(void) {
    static const double interval_seconds = 1;
    static double tended_at;
    Error error;
    if (wall_clock() - tended_at < interval_seconds)
        return;
    bool is_kept = strcmp(worker.folders.corpus, worker.folders.scratch) != 0;
    if (is_kept && (!file_write(worker.folders.replayed, "", 0, &error) ||
                    !fuzz_folders_write_cases(&worker.folders, &error)))
        fuzz_worker_fail(&error);
    tended_at = wall_clock();
}

size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t size, size_t limit, unsigned seed) {
    tend_corpus();
    Rng rng = rng_new(seed, 0);
    if (limit < FUZZ_INPUT_LIMIT || (size > sizeof(FuzzHeader) && rng_percent(&rng, 25)))
        return LLVMFuzzerMutate(bytes, size, limit);
    return fuzz_input_mutate(bytes, size, &rng);
}
