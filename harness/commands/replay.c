// `replay`: does one finding still fail? It answers as `git bisect run` expects.
#include "harness/replay/replay.h"
#include "results/report/escape.h"

#include <inttypes.h>

enum { BISECT_SKIP = 125 };

static bool replay(Invocation *call, const StoredFinding *stored, ReplayResult *replayed) {
    const StoredExample *kept = &stored->examples.items[0];
    Finding finding = kept->finding;
    OracleOptions options = oracle_options(call);
    if (call->options[OPTION_TARGET].given)
        finding.targets = given_arches(call);
    // A compiler need not have the targets that the finding lacks.
    call->options[OPTION_TARGET] = (Option){.given = true, .number = finding.targets};
    const CompilerArg *given;
    if (!example_can_be_judged(kept, &call->error) || !given_compiler(call, &given))
        return false;
    const char *command = command_for_replay(call->arena, kept, given);
    fprintf(stderr, "replaying with %s\n", escape_line(call->arena, command));
    const Toolchain *compiler = toolchain_open(call->arena, command, finding.targets, &call->error);
    return compiler &&
           replay_reproducer(call->arena, &options, &finding, compiler, replayed, &call->error);
}

static Status run_replay(Invocation *call) {
    StoredFinding stored;
    ReplayResult replayed;
    if (!stored_from_operand(call, &stored) || !replay(call, &stored, &replayed)) {
        command_failed(call);
        return STATUS_ENVIRONMENT;
    }
    printf("finding %" PRId64 ": %s%s%s\n", stored.id, outcome_name(replayed.outcome),
           *replayed.detail ? ": " : "", escape_line(call->arena, replayed.detail));
    return replayed.outcome == REPLAY_PASSES  ? STATUS_OK
           : replayed.outcome == REPLAY_FAILS ? STATUS_FINDING
                                              : STATUS_INCONCLUSIVE;
}

static void explain(StrBuf *out) {
    strbuf_puts(out, "\nIt runs the compiler command that is stored in the database, and changes "
                     "nothing.\nA --compiler without flags gets the stored ones.\n"
                     "Exit status: 0 passes, 1 the same failure, 125 anything else.\n");
}

const Subcommand replay_command = {
    .name = "replay",
    .operands = "ID",
    .least_operands = 1,
    .most_operands = 1,
    .summary = "run one finding's reproducer again, for git bisect run",
    .example = "replay 3 --compiler build/bin/clang",
    .options = {OPTION_EXAMPLE, OPTION_DB, ORACLE_OPTIONS},
    .more_help = explain,
    .trouble_status = BISECT_SKIP,
    .run = run_replay,
};
