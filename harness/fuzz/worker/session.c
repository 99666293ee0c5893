// Leases, saved inputs and counting.
#include "harness/fuzz/worker/session.h"

#include "harness/campaign/resume.h"
#include "harness/campaign/worker.h"
#include "harness/fuzz/importer.h"
#include "harness/fuzz/launch.h"
#include "harness/record.h"
#include "support/file.h"

#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#include <xxhash.h>

_Noreturn void session_fail(const Error *error) {
    worker_reply(STDIN_FILENO, NULL, error);
    for (;;)
        pause(); // the parent ends this process once it has read the reply
}

static void write_or_fail(const char *path, FuzzInput contents) {
    Error error;
    if (!file_write(path, contents.bytes, contents.size, &error))
        session_fail(&error);
}

static const char *saved_path(Session *session, int64_t position) {
    return arena_printf(&session->lease_arena, "%s/saved-%" PRId64, session->folders.scratch,
                        position);
}

// This file exists while the input is judged in isolation, and so for good if that is fatal.
static const char *fatal_path(Session *session, FuzzInput input) {
    return arena_printf(&session->lease_arena, "%s/fatal-%" PRIx64, session->folders.scratch,
                        XXH3_64bits(input.bytes, input.size));
}

static void silence_libfuzzer(void) {
    int nowhere = open("/dev/null", O_WRONLY);
    dup2(nowhere, STDERR_FILENO);
    close(nowhere);
}

static void begin_lease(Session *session) {
    arena_reset(&session->lease_arena);
    session->tally = tally_new(&session->lease_arena);
    memset(session->rule_counts, 0, sizeof session->rule_counts);
    session->position = session->lease.range.first;
    // A new worker must replay the corpus. After one crash it is cheaper to isolate every input.
    if (session->lease.isolated)
        write_or_fail(session->folders.crashed, (FuzzInput){(const uint8_t *)"", 0});
    session->isolated = access(session->folders.crashed, F_OK) == 0;
}

static void await_lease(Session *session) {
    if (!worker_await_lease(&session->plan, STDIN_FILENO, &session->lease))
        _exit(EXIT_SUCCESS);
}

static void end_lease(Session *session) {
    Tally *tally = &session->tally;
    for (Rule rule = 0; session->subject == FUZZ_COMPILER && rule < RULE_COUNT; rule++)
        FOR_EACH_ARCH (arch, rule_table[rule].targets & session->plan.oracle.targets)
            tally_count(tally, (Counter){SECTION_RULE, rule_table[rule].name, arch_name(arch),
                                         session->rule_counts[arch][rule]});
    Range range = session->lease.range;
    VEC_PUSH(tally->arena, &tally->covered, range);
    worker_reply(STDIN_FILENO, tally, NULL);
    for (int64_t position = range.first; position < range.beyond; position++)
        unlink(saved_path(session, position));
}

void session_open(Session *session, char *const *argv) {
    Invocation *call = NEW(&session->arena, Invocation);
    call->arena = &session->arena;
    bool planned = inherit_options(call, &(Campaign){.options = argv[ARGUMENT_OPTIONS]}) &&
                   plan_from_options(&session->plan, call);
    await_lease(session);
    session->subject = (FuzzSubject)call->options[OPTION_SUBJECT].number;
    if (!planned || !fuzz_folders_open(&session->folders, call->arena, session->subject,
                                       argv[ARGUMENT_CORPUS], argv[ARGUMENT_SCRATCH], &call->error))
        session_fail(&call->error);
    if (session->subject == FUZZ_COMPILER &&
        !(session->oracle = oracle_start(&session->plan.oracle, &call->error)))
        session_fail(&call->error);
    session->plan.contenders.items[0].build = strtoll(argv[ARGUMENT_BUILD], NULL, 10);
    session->terminal = fcntl(STDERR_FILENO, F_DUPFD_CLOEXEC, STDERR_FILENO);
    silence_libfuzzer();
    begin_lease(session);
}

static void count_findings(Session *session, const Verdict *verdict) {
    Arena *arena = &session->input_arena;
    Tally found = tally_new(arena);
    for (size_t i = 0; i < verdict->findings.count; i++) {
        Hit hit =
            hit_of_finding(arena, &verdict->findings.items[i], &session->plan.contenders.items[0]);
        hit.example.program = session->position;
        hit.example.origin = "fuzz";
        VEC_PUSH(arena, &found.hits, hit);
    }
    // Decoding copies the texts, which must outlast the input.
    StrBuf bytes = {.arena = arena};
    tally_encode(&bytes, &found);
    tally_decode(&session->tally, bytes.data);
}

static void count_verdict(Session *session, const Verdict *verdict, size_t instructions) {
    Tally *tally = &session->tally;
    const char *label = session->plan.contenders.items[0].label;
    tally->totals.executions += (int64_t)verdict->executions;
    if (verdict->kind != VERDICT_OK && verdict->kind != VERDICT_FINDING) {
        tally->totals.discarded++;
        tally_count(tally, (Counter){SECTION_DISCARD, arena_strdup(tally->arena, verdict->reason),
                                     label, 1});
        return;
    }
    tally->totals.programs++;
    tally_count(tally, (Counter){SECTION_JUDGED, "programs", label, 1});
    tally_count(tally, (Counter){SECTION_JUDGED, "instructions", label, (int64_t)instructions});
    for (Witness witness = 0; witness < WITNESS_COUNT; witness++)
        if (verdict->witnesses >> witness & 1)
            tally_count(tally, (Counter){SECTION_WITNESS, witness_name(witness), label, 1});
    FOR_EACH_ARCH (arch, ALL_ARCHES)
        for (Rule rule = 0; rule < RULE_COUNT; rule++)
            session->rule_counts[arch][rule] += verdict->rule_counts[arch][rule];
    count_findings(session, verdict);
}

static bool judge_compiler(Session *session, FuzzInput input, Verdict *verdict,
                           size_t *instructions, Error *error) {
    Arena *arena = &session->input_arena;
    const Contender *contender = &session->plan.contenders.items[0];
    BuiltinOptions options = contender->compiler->builtin;
    if (contender->varies)
        fuzz_input_vary_options(input, &options);
    Trial trial = {.program = fuzz_input_program(arena, input, &session->folders.seeds),
                   .compiler = compiler_builtin(arena, &options),
                   .isolated = session->isolated,
                   .verdict = {.kind = VERDICT_INCONCLUSIVE, .reason = "no input"}};
    if (trial.program && !oracle_judge(session->oracle, arena, &trial, 1, error))
        return false;
    *instructions = trial.program ? module_instruction_count(trial.program->cases[0]->module) : 0;
    *verdict = trial.verdict;
    return true;
}

static const Verdict *judge(Session *session, FuzzInput input) {
    Arena *arena = &session->input_arena;
    arena_reset(arena);
    Verdict *verdict = NEW(arena, Verdict);
    size_t instructions = 0;
    Error error;
    Rng script = fuzz_input_script(input);
    bool judged = session->subject == FUZZ_COMPILER
                      ? judge_compiler(session, input, verdict, &instructions, &error)
                      : importer_judge(arena, random_llvm_module(arena, &script), session->isolated,
                                       verdict, &instructions, &error);
    if (!judged)
        session_fail(&error);
    session->tally.totals.digest += XXH3_64bits(input.bytes, input.size);
    count_verdict(session, verdict, instructions);
    session->position++;
    return verdict;
}

// If this process dies now, the bug is outside the tested code, and only its report can tell where.
static void judge_again(Session *session, FuzzInput input) {
    const char *fatal = fatal_path(session, input);
    write_or_fail(fatal, input);
    dup2(session->terminal, STDERR_FILENO);
    judge(session, input);
    silence_libfuzzer();
    unlink(fatal);
}

void session_make_room(Session *session) {
    for (;;) {
        if (session->position == session->lease.range.beyond) {
            end_lease(session);
            await_lease(session);
            begin_lease(session);
        }
        StrBuf saved = {.arena = &session->lease_arena};
        if (!session->lease.failures || !file_read(saved_path(session, session->position),
                                                   FUZZ_INPUT_LIMIT, &saved, &(Error){0}))
            return;
        judge_again(session, (FuzzInput){(const uint8_t *)strbuf_text(&saved), saved.length});
    }
}

const Verdict *session_judge(Session *session, FuzzInput input) {
    if (session->isolated && access(fatal_path(session, input), F_OK) == 0)
        return NULL;
    write_or_fail(saved_path(session, session->position), input);
    return judge(session, input);
}
