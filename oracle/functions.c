#include "oracle/functions.h"

#include "support/map.h"

#include <string.h>

// The verdicts by name. One that is ok may still change.
static Map list_functions(Arena *arena, const Program *program, Verdict *verdict) {
    Map seen = {.arena = arena}, by_name = {.arena = arena};
    FOR_EACH_ARCH (arch, verdict->tried) {
        const Module *module = program->cases[arch] ? program->cases[arch]->module : NULL;
        for (size_t i = 0; module && i < module->functions.count; i++) {
            const Function *function = module->functions.items[i];
            if (!function->first || function->internal || map_get_string(&seen, function->name))
                continue;
            map_set_string(&seen, function->name, function);
            VEC_PUSH(arena, &verdict->functions, (FunctionVerdict){.name = function->name});
        }
    }
    for (size_t i = 0; i < verdict->functions.count; i++)
        map_set_string(&by_name, verdict->functions.items[i].name, &verdict->functions.items[i]);
    return by_name;
}

// A function is tested if any target has an input for it.
static void count_inputs(const Program *program, Verdict *verdict, const Map *by_name) {
    FOR_EACH_ARCH (arch, verdict->tried) {
        const InputVec *inputs = &verdict->on[arch].inputs;
        for (size_t i = 0, run = 0; i < inputs->count; i++) {
            const char *name = inputs->items[i].function;
            FunctionVerdict *function = map_get_string(by_name, name);
            run = i && strcmp(name, inputs->items[i - 1].function) == 0 ? run + 1 : 1;
            function->inputs = run > function->inputs ? run : function->inputs;
        }
        for (size_t i = 0; i < program->skipped[arch].count; i++) {
            const SkippedFunction *skipped = &program->skipped[arch].items[i];
            FunctionVerdict *function = map_get_string(by_name, skipped->function->name);
            function->reason = skipped->skip_reason;
        }
    }
}

static const Finding *finding_on(const Verdict *verdict, Arch arch) {
    for (size_t i = 0; i < verdict->findings.count; i++)
        if (verdict->findings.items[i].targets >> arch & 1)
            return &verdict->findings.items[i];
    return NULL;
}

// Gives the functions whose runs went wrong their verdicts. False if there are none.
static bool settle_wrong_runs(const Verdict *round, const Map *by_name) {
    bool any = false;
    FOR_EACH_ARCH (arch, round->tried) {
        const TargetVerdict *target = &round->on[arch];
        FunctionVerdict *function =
            target->function ? map_get_string(by_name, target->function) : NULL;
        if (!function || function->kind == VERDICT_FINDING)
            continue;
        function->kind = target->kind;
        function->finding = finding_on(round, arch);
        function->reason = target->detail;
        any |= target->kind != VERDICT_OK;
    }
    return any;
}

// The program with only the inputs of the functions that are still ok; NULL if there are none.
static const Program *remaining(Arena *arena, const Program *program, const Verdict *first,
                                const Map *by_name) {
    Program *rest = arena_copy(arena, program, sizeof *rest);
    rest->source = rest->case_text = NULL; // the file has been compiled
    bool any = false;
    FOR_EACH_ARCH (arch, first->tried) {
        if (!program->cases[arch])
            continue;
        Case *test = arena_copy(arena, program->cases[arch], sizeof *test);
        test->inputs = (InputVec){0};
        for (size_t i = 0; i < first->on[arch].inputs.count; i++) {
            const Input *input = &first->on[arch].inputs.items[i];
            if (((FunctionVerdict *)map_get_string(by_name, input->function))->kind == VERDICT_OK)
                VEC_PUSH(arena, &test->inputs, *input);
        }
        any |= test->inputs.count > 0;
        rest->cases[arch] = test;
    }
    return any ? rest : NULL;
}

// The functions that no run has spoken against share the verdict of the last round.
static void settle_others(Arena *arena, Verdict *verdict, const Verdict *round) {
    for (size_t i = 0; i < verdict->functions.count; i++) {
        FunctionVerdict *function = &verdict->functions.items[i];
        if (function->kind != VERDICT_OK)
            continue;
        if (!function->inputs)
            function->reason = arena_printf(arena, "no input gives a defined run%s%s",
                                            function->reason ? ": " : "",
                                            function->reason ? function->reason : "");
        else if (round->kind == VERDICT_FINDING)
            function->reason = "the compiler fails on the file";
        else
            function->reason = round->detail;
        function->kind = function->reason ? VERDICT_INCONCLUSIVE : VERDICT_OK;
    }
}

bool judge_functions(Oracle *oracle, Arena *arena, Trial *trial, const Module *after,
                     Error *error) {
    Verdict *verdict = &trial->verdict;
    if (trial->program->has_main) {
        VEC_PUSH(arena, &verdict->functions,
                 (FunctionVerdict){"main", verdict->kind, verdict->findings.items,
                                   verdict_is_reached(verdict) ? NULL : verdict->detail,
                                   verdict->inputs});
        return true;
    }
    Map by_name = list_functions(arena, trial->program, verdict);
    count_inputs(trial->program, verdict, &by_name);
    Trial round = *trial;
    while (settle_wrong_runs(&round.verdict, &by_name) &&
           (round.program = remaining(arena, trial->program, verdict, &by_name))) {
        if (!judge_trials(oracle, arena, &round, 1, after, error))
            return false;
        verdict_merge(arena, verdict, &round.verdict);
        verdict->executions += round.verdict.executions;
    }
    settle_others(arena, verdict, &round.verdict);
    return true;
}
