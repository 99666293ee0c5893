// The first round measures the compiler and its baselines. Where that shows a failure but not its
// pass, a second round switches passes off, to see which one's absence cures it.
#include "oracle/cost/contest.h"

#include "oracle/cost/measure.h"
#include "oracle/cost/missed_hoist.h"
#include "oracle/cost/pessimization.h"
#include "oracle/cost/switches.h"

#include <inttypes.h>
#include <string.h>

static const char WRONG_BUILD[] = "a build is wrong or fails";

// One build of the exam's case.
typedef struct Entrant {
    const Compiler *compiler;
    const char *pass; // the one that is off
    bool sinks;
    const Cost *costs;    // for each input, once it has run
    const char *obstacle; // or else why not
    const char *obstacle_detail;
    uint64_t code_hash;
} Entrant;

typedef struct Contest {
    Exam *exam;
    const CostQuestion *question;
    InputVec inputs;
    // The compiler under test, then the baselines, then those that serve only for blame.
    VEC(Entrant) entrants;
    size_t baselines_end;
    MotionSwitchVec switches;
    bool failed;
    FindingKind kind;
    size_t input;
    size_t beaten_by; // the baseline of a pessimization
} Contest;

typedef struct Round {
    Oracle *oracle;
    Arena *arena;
    Disassembler *disassemblers[ARCH_COUNT];
    VEC(Contest) contests;
    Error *error;
} Round;

static bool looks_for(const CostQuestion *question, FindingKind kind) {
    return !question->pass || question->kind == kind;
}

static void enter_switches(Arena *arena, Contest *contest, bool only_sinking) {
    const char *only = contest->question->pass;
    for (size_t i = 0; i < contest->switches.count; i++) {
        const MotionSwitch *off = &contest->switches.items[i];
        if (off->without && (off->sinks || !only_sinking) &&
            (!only || strcmp(only, off->pass) == 0))
            VEC_PUSH(arena, &contest->entrants,
                     (Entrant){.compiler = off->without, .pass = off->pass, .sinks = off->sinks});
    }
}

static Contest contest_new(Arena *arena, Exam *exam) {
    const CostQuestion *question = exam->cost;
    Contest contest = {
        .exam = exam, .question = question, .switches = motion_switches(arena, exam->compiler)};
    if (exam->reference)
        contest.inputs = exam->reference->inputs;
    else
        VEC_PUSH(arena, &contest.inputs, (Input){.function = "main"});
    VEC_PUSH(arena, &contest.entrants, (Entrant){.compiler = exam->compiler});
    if (question->against)
        VEC_PUSH(arena, &contest.entrants, (Entrant){.compiler = question->against});
    else
        enter_switches(arena, &contest, !looks_for(question, FINDING_PESSIMIZATION));
    contest.baselines_end = contest.entrants.count;
    return contest;
}

static bool is_waiting(const Entrant *entrant) {
    return !entrant->costs && !entrant->obstacle;
}

static bool take_result(Round *round, Contest *contest, Entrant *entrant, const Exam *build) {
    Exam *exam = contest->exam;
    exam->executions += build->executions;
    if (entrant == contest->entrants.items) {
        exam->witnesses |= build->witnesses;
        exam->rule_counts = build->rule_counts;
        exam->remark_counts = build->remark_counts;
    }
    if (build->failure || build->obstacle) {
        const Failure *failure = build->failure;
        // Without the interpreter, the program may be at fault: it may print the time.
        entrant->obstacle = !failure ? build->obstacle
                            : failure->actual && !build->reference
                                ? "a run differs from the unoptimized one"
                                : WRONG_BUILD;
        entrant->obstacle_detail = !failure          ? build->obstacle_detail
                                   : failure->actual ? failure->difference
                                                     : failure->cause;
        return true;
    }
    Disassembler **disassembler = &round->disassemblers[exam->arch];
    if (!*disassembler)
        *disassembler = disassembler_for(exam->arch);
    if (!*disassembler)
        return error_set(round->error, ERROR_ENVIRONMENT, "libLLVM has no disassembler for %s",
                         arch_name(exam->arch));
    entrant->code_hash = exam_code_hash(round->arena, build);
    entrant->costs = measure_runs(round->arena, *disassembler, exam->arch, build->censuses,
                                  contest->inputs.count, !entrant->pass || entrant->sinks);
    return true;
}

// Builds, runs and measures all waiting entrants together.
static bool play(Round *round) {
    Contest *const end = round->contests.items + round->contests.count;
    VEC(Exam) builds = {0};
    for (Contest *contest = round->contests.items; contest < end; contest++) {
        for (size_t i = 0; i < contest->entrants.count; i++) {
            if (!is_waiting(&contest->entrants.items[i]))
                continue;
            Exam build = exam_again(contest->exam);
            build.cost = NULL;
            build.counting = true;
            build.patient = contest->exam->patient;
            build.compiler = contest->entrants.items[i].compiler;
            if (build.reference && build.compiler->family == COMPILER_BUILTIN)
                build.whole = NULL;
            build.asked = 1U << WITNESS_OPTIMIZED;
            build.remarks = i == 0 ? contest->exam->remarks : NULL;
            VEC_PUSH(round->arena, &builds, build);
        }
    }
    if (builds.count &&
        !examine(round->oracle, round->arena, builds.items, builds.count, round->error))
        return false;
    const Exam *build = builds.items;
    for (Contest *contest = round->contests.items; contest < end; contest++)
        for (size_t i = 0; i < contest->entrants.count; i++)
            if (is_waiting(&contest->entrants.items[i]) &&
                !take_result(round, contest, &contest->entrants.items[i], build++))
                return false;
    return true;
}

static void look_for_pessimization(Contest *contest) {
    const Entrant *entrants = contest->entrants.items;
    uint64_t largest = 0;
    for (size_t i = 1; i < contest->baselines_end; i++) {
        if (!entrants[i].costs)
            continue;
        Pessimization found =
            find_pessimization(&contest->inputs, entrants[0].costs, entrants[i].costs);
        if (found.excess <= largest)
            continue;
        largest = found.excess;
        contest->failed = true;
        contest->kind = FINDING_PESSIMIZATION;
        contest->input = found.input;
        contest->beaten_by = i;
    }
}

static bool reloads_may_be_meant(Arena *arena, const Exam *exam) {
    const Case *test = exam->reference ? exam->reference->test : exam->whole->cases[exam->arch];
    return test && may_reload_constant_on_purpose(arena, test->module);
}

// Against another compiler, only what that one does better is news.
static void look_for_missed_hoist(Arena *arena, Contest *contest) {
    const Entrant *entrants = contest->entrants.items;
    uint64_t most = 0;
    for (size_t i = 0; i < contest->inputs.count; i++) {
        const MissedHoist *missed = entrants[0].costs[i].missed;
        if (!missed || missed->executions <= most ||
            (contest->question->against && entrants[1].costs[i].missed) ||
            (missed->loaded && reloads_may_be_meant(arena, contest->exam)))
            continue;
        most = missed->executions;
        contest->failed = true;
        contest->kind = FINDING_MISSED_HOIST;
        contest->input = i;
    }
}

// False, with an obstacle, if a build that the question needs has no cost.
static bool can_be_judged(Arena *arena, Contest *contest) {
    const CostQuestion *question = contest->question;
    bool needs_baseline =
        question->against || (question->pass && question->kind == FINDING_PESSIMIZATION);
    if (needs_baseline && contest->baselines_end == 1)
        return exam_give_up(contest->exam, "the pass has no switch", question->pass);
    for (size_t i = 0; i <= needs_baseline; i++) {
        const Entrant *entrant = &contest->entrants.items[i];
        if (entrant->obstacle)
            return exam_give_up(
                contest->exam, entrant->obstacle,
                arena_printf(arena, "%s: %s", entrant->compiler->text, entrant->obstacle_detail));
    }
    return true;
}

static void judge(Arena *arena, Contest *contest) {
    if (!can_be_judged(arena, contest))
        return;
    if (looks_for(contest->question, FINDING_PESSIMIZATION))
        look_for_pessimization(contest);
    if (!contest->failed && looks_for(contest->question, FINDING_MISSED_HOIST))
        look_for_missed_hoist(arena, contest);
    if (contest->failed && contest->question->against)
        enter_switches(arena, contest, contest->kind == FINDING_MISSED_HOIST);
}

// The cheapest build with a pass off in which the failure is gone, or NULL.
static const Entrant *find_cure(const Contest *contest) {
    const Entrant *entrants = contest->entrants.items, *rival = &entrants[contest->beaten_by];
    if (rival->pass)
        return rival;
    size_t input = contest->input;
    InputVec alone = {.items = &contest->inputs.items[input], .count = 1};
    const Entrant *best = entrants;
    for (const Entrant *other = entrants; other < entrants + contest->entrants.count; other++) {
        if (!other->pass || !other->costs)
            continue;
        const Cost *cost = &other->costs[input];
        bool cured = contest->kind == FINDING_MISSED_HOIST
                         ? other->sinks && !cost->missed
                         : !find_pessimization(&alone, cost, &rival->costs[input]).excess;
        if (cured && cost->counts.instructions < best->costs[input].counts.instructions)
            best = other;
    }
    return best->pass ? best : NULL;
}

static const char *describe(Arena *arena, const Entrant *entrant, size_t input) {
    const Counts *counts = &entrant->costs[input].counts;
    return arena_printf(arena,
                        "%" PRIu64 " instructions, %" PRIu64 " stack loads, %" PRIu64
                        " stack stores, %" PRIu64 " constant loads\nwith %s",
                        counts->instructions, counts->stack_loads, counts->stack_stores,
                        counts->constant_loads, entrant->compiler->text);
}

static void explain_pessimization(Arena *arena, const Contest *contest, Failure *failure) {
    const Entrant *subject = contest->entrants.items, *rival = subject + contest->beaten_by;
    uint64_t ours = subject->costs[contest->input].counts.instructions;
    uint64_t theirs = rival->costs[contest->input].counts.instructions;
    failure->cause = "more instructions";
    failure->summary = arena_printf(
        arena, "@%s executes %" PRIu64 " instructions, %.2f times the %" PRIu64 " %s%s",
        contest->inputs.items[contest->input].function, ours, (double)ours / (double)theirs, theirs,
        rival->pass ? "without " : "of the baseline", rival->pass ? rival->pass : "");
    const char *culprit =
        function_with_most_excess(&subject->costs[contest->input], &rival->costs[contest->input]);
    if (strcmp(culprit, contest->inputs.items[contest->input].function) != 0)
        failure->summary =
            arena_printf(arena, "%s; the largest excess is in @%s", failure->summary, culprit);
    failure->wanted = describe(arena, rival, contest->input);
}

static void explain_missed_hoist(Arena *arena, const Contest *contest, Failure *failure) {
    const MissedHoist *missed = contest->entrants.items[0].costs[contest->input].missed;
    failure->cause = arena_printf(arena, "%s constant is %s",
                                  missed->floating ? "a floating-point" : "an integer",
                                  missed->loaded ? "reloaded" : "rebuilt");
    failure->summary = arena_printf(
        arena, "%s on %" PRIu64 " of %" PRIu64 " trips, with %u registers free: @%s+0x%x: %s",
        failure->cause, missed->executions, missed->trips, missed->free_registers, missed->function,
        missed->offset, missed->instruction);
    failure->wanted = "the constant stays in a register";
}

static void fail(Arena *arena, const Contest *contest) {
    const Entrant *cure = find_cure(contest);
    bool missed = contest->kind == FINDING_MISSED_HOIST;
    Failure failure = {.kind = contest->kind,
                       .witness = WITNESS_OPTIMIZED,
                       .input = contest->input,
                       .pass = cure     ? cure->pass
                               : missed ? constant_hoisting_pass(contest->exam->compiler)
                                        : "",
                       .log = describe(arena, contest->entrants.items, contest->input)};
    (missed ? explain_missed_hoist : explain_pessimization)(arena, contest, &failure);
    CostQuestion narrow = {contest->question->against, failure.pass, failure.kind};
    failure.question = arena_copy(arena, &narrow, sizeof narrow);
    exam_fail(arena, contest->exam, failure);
}

static BuildCost sum_up(Arena *arena, const Entrant *entrant, size_t inputs) {
    BuildCost build = {.compiler = entrant->compiler->text,
                       .pass = entrant->pass,
                       .code_hash = entrant->code_hash};
    if (entrant->obstacle)
        build.obstacle = arena_printf(arena, "%s: %s", entrant->obstacle, entrant->obstacle_detail);
    for (size_t i = 0; entrant->costs && i < inputs; i++)
        cost_add(arena, &build.total, &entrant->costs[i]);
    return build;
}

static const CostComparison *compare(Arena *arena, const Contest *contest) {
    size_t inputs = contest->inputs.count;
    CostComparison *all = NEW(arena, CostComparison);
    all->subject = sum_up(arena, contest->entrants.items, inputs);
    for (size_t i = 1; i < contest->baselines_end; i++)
        VEC_PUSH(arena, &all->baselines, sum_up(arena, &contest->entrants.items[i], inputs));
    for (size_t i = 0; i < all->baselines.count; i++) {
        const BuildCost *build = &all->baselines.items[i];
        bool cheaper = !all->baseline ||
                       build->total.counts.instructions < all->baseline->total.counts.instructions;
        if (contest->beaten_by ? contest->beaten_by == i + 1 : cheaper && !build->obstacle)
            all->baseline = build;
    }
    for (size_t i = 0; i < contest->switches.count; i++)
        if (!contest->switches.items[i].without)
            VEC_PUSH(arena, &all->unswitchable, contest->switches.items[i].pass);
    return all;
}

// Where the interpreter cannot say what a program does, its unoptimized build must.
static bool run_unoptimized(Round *round, Exam *exam) {
    Exam plain = exam_again(exam);
    plain.cost = NULL;
    plain.asked = 1U << WITNESS_BASELINE;
    if (!examine(round->oracle, round->arena, &plain, 1, round->error))
        return false;
    exam->executions += plain.executions;
    exam->baseline_run = plain.baseline_run;
    exam->baseline_seconds = plain.baseline_seconds;
    if (plain.failure)
        exam_give_up(exam, WRONG_BUILD, plain.failure->cause);
    else if (plain.obstacle)
        exam_give_up(exam, plain.obstacle, plain.obstacle_detail);
    return true;
}

static bool hold_contests(Round *round) {
    if (!play(round))
        return false;
    for (size_t i = 0; i < round->contests.count; i++)
        judge(round->arena, &round->contests.items[i]);
    if (!play(round))
        return false;
    for (size_t i = 0; i < round->contests.count; i++) {
        const Contest *contest = &round->contests.items[i];
        if (contest->failed)
            fail(round->arena, contest);
        if (!contest->exam->obstacle)
            contest->exam->comparison = compare(round->arena, contest);
    }
    return true;
}

bool examine_costs(Oracle *oracle, Arena *arena, Exam *exams, size_t count, Error *error) {
    Round round = {.oracle = oracle, .arena = arena, .error = error};
    for (Exam *exam = exams; exam < exams + count; exam++) {
        if (!exam->reference && !exam->baseline_run && !run_unoptimized(&round, exam))
            return false;
        if (!exam->obstacle)
            VEC_PUSH(arena, &round.contests, contest_new(arena, exam));
    }
    bool ok = hold_contests(&round);
    FOR_EACH_ARCH (arch, ALL_ARCHES)
        disassembler_close(round.disassemblers[arch]);
    return ok;
}
