#include "oracle/functions.h"

#include "ir/c/print.h"
#include "oracle/reduce/prune.h"
#include "support/map.h"

#include <string.h>

// The verdicts by name. One that is ok may still change.
static Map list_functions(Arena *arena, const Program *program, Verdict *verdict) {
    Map seen = {.arena = arena}, by_name = {.arena = arena};
    FOR_EACH_PLATFORM_VERDICT (on, verdict) {
        const Module *module = program_on(program, on->platform)->test
                                   ? program_on(program, on->platform)->test->module
                                   : NULL;
        for (size_t i = 0; module && i < module->functions.count; i++) {
            const Function *function = module->functions.items[i];
            if (!function_is_entry(function) || map_get_string(&seen, function->name))
                continue;
            map_set_string(&seen, function->name, function);
            VEC_PUSH(arena, &verdict->functions, (FunctionVerdict){.name = function->name});
        }
    }
    for (size_t i = 0; i < verdict->functions.count; i++)
        map_set_string(&by_name, verdict->functions.items[i].name, &verdict->functions.items[i]);
    return by_name;
}

// A function is tested if any platform has an input for it.
static void count_inputs(const Program *program, Verdict *verdict, const Map *by_name) {
    FOR_EACH_PLATFORM_VERDICT (on, verdict) {
        const InputVec *inputs = &on->inputs;
        for (size_t i = 0, run = 0; i < inputs->count; i++) {
            const char *name = inputs->items[i].function;
            FunctionVerdict *function = map_get_string(by_name, name);
            run = i && strcmp(name, inputs->items[i - 1].function) == 0 ? run + 1 : 1;
            function->inputs = run > function->inputs ? run : function->inputs;
        }
        for (size_t i = 0; i < program_on(program, on->platform)->skipped.count; i++) {
            const SkippedFunction *skipped = &program_on(program, on->platform)->skipped.items[i];
            FunctionVerdict *function = map_get_string(by_name, skipped->function->name);
            function->reason = skipped->skip_reason;
        }
    }
}

static const Finding *finding_on(const Verdict *verdict, const Platform *platform) {
    for (size_t i = 0; i < verdict->findings.count; i++)
        if (verdict->findings.items[i].targets & platform_bit(platform))
            return &verdict->findings.items[i];
    return NULL;
}

// Gives the functions whose runs went wrong their verdicts. False if there are none.
static bool settle_wrong_runs(const Verdict *round, const Map *by_name) {
    bool any = false;
    FOR_EACH_PLATFORM_VERDICT (on, round) {
        FunctionVerdict *function = on->function ? map_get_string(by_name, on->function) : NULL;
        if (!function || function->kind == VERDICT_FINDING)
            continue;
        function->kind = on->kind;
        function->finding = finding_on(round, on->platform);
        function->reason = on->skip.detail;
        any |= on->kind != VERDICT_OK;
    }
    return any;
}

static void settle_unjudged(const Verdict *round, const Map *by_name) {
    FOR_EACH_PLATFORM_VERDICT (on, round)
        for (size_t i = 0; i < on->unjudged.count; i++) {
            FunctionVerdict *function = map_get_string(by_name, on->unjudged.items[i].name);
            if (function->kind != VERDICT_OK)
                continue;
            function->kind = VERDICT_INCONCLUSIVE;
            function->reason = on->unjudged.items[i].skip.detail;
        }
}

// Its inputs avoid what is unknown, so they say too little about the function.
static void settle_unsupported(const Program *program, const Verdict *verdict, const Map *by_name) {
    FOR_EACH_PLATFORM_VERDICT (on, verdict) {
        const SkippedFunctionVec *skipped = &program_on(program, on->platform)->skipped;
        for (size_t i = 0; i < skipped->count; i++) {
            FunctionVerdict *function = map_get_string(by_name, skipped->items[i].function->name);
            if (!skipped->items[i].unsupported || function->kind != VERDICT_OK)
                continue;
            function->kind = VERDICT_INCONCLUSIVE;
            function->reason = skipped->items[i].skip_reason;
        }
    }
}

// A file passes only if some function does.
static void settle_file(Arena *arena, Verdict *verdict) {
    for (size_t i = 0; i < verdict->functions.count; i++)
        if (verdict->functions.items[i].kind == VERDICT_OK)
            return;
    if (verdict->kind != VERDICT_OK || !verdict->functions.count)
        return;
    const FunctionVerdict *first = verdict->functions.items;
    verdict_add_skip(verdict,
                     (Skip){SKIP_NOT_INTERPRETED,
                            .detail = arena_printf(arena, "@%s: %s", first->name, first->reason)});
}

// The program with only the inputs of the functions that are still ok; NULL if there are none.
static Program *remaining(Arena *arena, const Program *program, const Verdict *first,
                          const Map *by_name) {
    Program *rest = arena_copy(arena, program, sizeof *rest);
    rest->source = NULL; // the file has been compiled
    bool any = false;
    FOR_EACH_PLATFORM_VERDICT (on, first) {
        if (!program_on(program, on->platform)->test)
            continue;
        Case *test = arena_copy(arena, program_on(program, on->platform)->test, sizeof *test);
        test->inputs = (InputVec){0};
        for (size_t i = 0; i < on->inputs.count; i++) {
            const Input *input = &on->inputs.items[i];
            if (((FunctionVerdict *)map_get_string(by_name, input->function))->kind == VERDICT_OK)
                VEC_PUSH(arena, &test->inputs, *input);
        }
        any |= test->inputs.count > 0;
        rest->readings[on->platform->arch].test = test;
    }
    return any ? rest : NULL;
}

// Why C cannot express these inputs' function, or what it reaches; otherwise NULL.
static const char *why_inexpressible(Arena *arena, const Case *whole, InputVec inputs) {
    Arena scratch = {0};
    Case part = *whole;
    part.inputs = inputs;
    Case *test = case_clone(&scratch, &part);
    prune_case(test);
    test->inputs.count = 0; // the printer need not run them
    Error refusal;
    bool printed = print_c(&(StrBuf){.arena = &scratch}, test, &(COptions){0}, &refusal);
    arena_free(&scratch);
    return printed ? NULL : arena_strdup(arena, refusal.message);
}

static void settle_inexpressible(Arena *arena, const Program *program, const Verdict *verdict,
                                 const Map *by_name) {
    FOR_EACH_PLATFORM_VERDICT (on, verdict)
        for (size_t first = 0, end = 0; first < on->inputs.count; first = end) {
            Input *inputs = on->inputs.items;
            while (end < on->inputs.count && !strcmp(inputs[end].function, inputs[first].function))
                end++;
            const char *why =
                why_inexpressible(arena, program_on(program, on->platform)->test,
                                  (InputVec){.items = inputs + first, .count = end - first});
            FunctionVerdict *function = map_get_string(by_name, inputs[first].function);
            if (why) {
                function->kind = VERDICT_INCONCLUSIVE;
                function->reason = why;
            }
        }
}

// A compiler that reads only C gets nothing if C cannot express one function. This judges the
// others without it, and leaves them in `request` and their verdict in `verdict`.
static bool judge_expressible(Oracle *oracle, Arena *arena, JudgeRequest *request, Verdict *verdict,
                              const Map *by_name, Error *error) {
    if (verdict->kind != VERDICT_INCONCLUSIVE || verdict->skip.reason != SKIP_INEXPRESSIBLE)
        return true;
    settle_inexpressible(arena, request->program, verdict, by_name);
    Program *rest = remaining(arena, request->program, verdict, by_name);
    if (!rest)
        return true;
    FOR_EACH_PLATFORM_VERDICT (on, verdict) {
        Reading *reading = &rest->readings[on->platform->arch];
        Case *test = reading->test ? case_clone(arena, reading->test) : NULL;
        if (test)
            prune_case(test);
        reading->test = test;
    }
    request->program = rest;
    Verdict whole = *verdict;
    if (!oracle_judge(oracle, arena, request, verdict, 1, error))
        return false;
    verdict->functions = whole.functions;
    return true;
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
            function->reason = round->skip.detail;
        function->kind = function->reason ? VERDICT_INCONCLUSIVE : VERDICT_OK;
    }
}

bool judge_functions(Oracle *oracle, Arena *arena, const JudgeRequest *request, Verdict *verdict,
                     Error *error) {
    if (request->program->has_main) {
        VEC_PUSH(arena, &verdict->functions,
                 (FunctionVerdict){"main", verdict->kind, verdict->findings.items,
                                   is_reached(verdict->kind) ? NULL : verdict->skip.detail,
                                   verdict->inputs});
        return true;
    }
    Map by_name = list_functions(arena, request->program, verdict);
    count_inputs(request->program, verdict, &by_name);
    JudgeRequest rest = *request;
    if (!judge_expressible(oracle, arena, &rest, verdict, &by_name, error))
        return false;
    const Program *program = rest.program;
    Verdict round = *verdict;
    while (settle_wrong_runs(&round, &by_name) &&
           (rest.program = remaining(arena, program, verdict, &by_name))) {
        if (!oracle_judge(oracle, arena, &rest, &round, 1, error))
            return false;
        for (size_t i = 0; i < round.findings.count; i++)
            verdict_add_finding(arena, verdict, &round.findings.items[i]);
        if (!is_reached(round.kind))
            verdict_add_skip(verdict, round.skip);
        verdict->executions += round.executions;
    }
    settle_unjudged(&round, &by_name);
    settle_unsupported(request->program, verdict, &by_name);
    settle_others(arena, verdict, &round);
    settle_file(arena, verdict);
    return true;
}
