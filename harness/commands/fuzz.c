// `fuzz`: a campaign in which libFuzzer chooses the programs.
#include "harness/campaign/run.h"
#include "harness/campaign/work/process_tree.h"
#include "harness/fuzz/launch.h"
#include "results/report/escape.h"
#include "runners/process/process.h"
#include "runners/process/scratch.h"

static bool plan_fuzzing(Invocation *call, Plan *plan) {
    BuiltinOptions options;
    const char *corpus = call->options[OPTION_FUZZ_CORPUS].text;
    if (corpus && !*corpus)
        return error_set(&call->error, ERROR_INPUT, "--corpus: the name is empty");
    if (!given_builtin_options(call, &options) || !plan_from_options(plan, call))
        return false;
    plan->compiles = call->options[OPTION_SUBJECT].number == FUZZ_COMPILER;
    // The reducer works on what has been imported.
    plan->reduces &= plan->compiles;
    return true;
}

// With one target, fixed options or a fault, an input may look useless that is not.
static bool sees_all_coverage(const Invocation *call) {
    return given_arches(call) == ALL_ARCHES && !call->options[OPTION_BUILTIN].given &&
           !call->options[OPTION_COMPILER].given;
}

static Status fuzz_in(Invocation *call, Plan *plan, const char *corpus, const Scratch *scratch) {
    Arena *arena = call->arena;
    FuzzFolders folders;
    if (!fuzz_folders_open(&folders, arena, (FuzzSubject)call->options[OPTION_SUBJECT].number,
                           corpus ? path_as_argument(arena, corpus) : scratch->path, scratch->path,
                           &call->error) ||
        !fuzzer_enlist(call, plan, &folders))
        return command_failed(call);
    if (folders.seeds.seeds.count)
        fprintf(stderr, "seeds: %zu used, %zu skipped\n", folders.seeds.seeds.count,
                folders.seeds.skipped.count);

    Status status = campaign_run(call, plan, &(Campaign){.command = "fuzz"});
    if (!corpus || status == STATUS_BAD_INPUT)
        return status;
    bool written = fuzz_folders_write_cases(&folders, &call->error);
    size_t inputs;
    written &= fuzz_folders_tidy(&folders, sees_all_coverage(call), &inputs, &call->error);
    fprintf(stderr, "corpus: %zu inputs in %s; there were %zu\n", inputs,
            escape_line(arena, corpus), folders.old_inputs.count);
    return written ? status : command_failed(call);
}

static Status run_fuzz(Invocation *call) {
    const char *corpus = call->options[OPTION_FUZZ_CORPUS].text;
    Plan plan;
    Scratch scratch;
    process_tree_adopt();
    if (!plan_fuzzing(call, &plan) || !scratch_create(call->arena, &scratch, &call->error))
        return command_failed(call);
    Status status = fuzz_in(call, &plan, corpus, &scratch);
    scratch_remove(&scratch);
    return status;
}

const Subcommand fuzz_command = {
    .name = "fuzz",
    .summary = "run a coverage-guided campaign on the built-in compiler, with libFuzzer",
    .example = "fuzz --time 10m --corpus corpus",
    .options = {OPTION_TIME, OPTION_COUNT, OPTION_SEED, OPTION_JOBS, OPTION_FUZZ_CORPUS,
                OPTION_SUBJECT, OPTION_NO_REDUCE, OPTION_JSON, OPTION_DB, ORACLE_OPTIONS,
                OPTION_LABEL, OPTION_REVISION},
    .run = run_fuzz,
};
