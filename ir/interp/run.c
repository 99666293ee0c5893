// One run, from its input to its observation.
#include "ir/case/primitives.h"
#include "ir/interp/control/control.h"
#include "ir/interp/internals.h"

static bool pass_arguments(InterpRun *run, const Function *function, const Input *input) {
    size_t words = 0;
    for (size_t i = 0; i < function->param_count; i++) {
        const Param *param = &function->params[i];
        words += word_count(param->value.type, run->values.vscale);
        run->control.needs_interpreter |=
            !type_is_basic(param->value.type) || param_has(param, ATTR_BYVAL);
    }
    if (input->arguments.count != words)
        return undefined(run, "the input has the wrong number of arguments");
    WordPlace *places = NEW_ARRAY(run->arena, WordPlace, words);
    for (size_t i = 0, done = 0; i < function->param_count; i++)
        done += word_places(function->params[i].value.type, run->values.vscale, places + done);
    for (size_t i = 0; i < words; i++) {
        const InputValue *argument = &input->arguments.items[i];
        if (argument->points && (argument->object >= input->objects.count || places[i].width != 64))
            return undefined(run, "an argument of the input points to no object");
        if (!input_scalar(run, argument, places[i].width, &run->transfer[i]))
            return false;
    }
    return true;
}

// `earlier` is a finished run whose internal variables this one takes over, or NULL.
static bool start(InterpRun *run, const Input *input, const InterpRun *earlier) {
    const Routine *routine = map_get_string(&run->interpreter->routines, input->function);
    if (routine && routine->code.unsupported)
        return unsupported(run, routine->code.unsupported);
    if (!routine || !routine->function->first)
        return undefined(run, "the input's function is not defined");
    if (!objects_initialize(run, input) || (earlier && !internals_inherit(run, earlier)) ||
        !pass_arguments(run, routine->function, input))
        return false;
    threads_start(run);
    uses_start(run);
    if (!attributes_pass(run, routine) || !call_enter(run, routine))
        return false;
    continue_at(run, routine->code.steps);
    return true;
}

// Nothing checks that a definition deserves `speculatable`, so the optimizer is not to blame for
// what goes wrong inside one.
static bool is_inside_speculatable_call(const InterpRun *run) {
    for (size_t i = 1; i < run->frames.count; i++)
        if (run->frames.items[i].routine->function->attributes.flags & ATTR_SPECULATABLE)
            return true;
    return false;
}

static void run_open(InterpRun *run, Arena *arena, const Interpreter *interpreter,
                     const Input *input, const InterpOptions *options, PathChoices *path) {
    const Routine *entry = map_get_string(&interpreter->routines, input->function);
    *run = (InterpRun){
        .interpreter = interpreter,
        .options = options,
        .optimized = options->optimized,
        .arena = arena,
        .fuel = options->fuel,
        .transfer = arena_alloc_raw(arena, interpreter->code.widest_transfer * sizeof(Scalar)),
        .values = values_start(&interpreter->code, entry ? entry->function : NULL, input, path),
        .constants = interpreter->code.constants.items,
        .memory = {.transitions = {.arena = arena}, .groups = {.arena = arena}},
        .opaque_hashes = {.arena = arena},
        .output = {.arena = arena}};
    VEC_PUSH(arena, &run->memory.scopes, (Scope){0});
    VEC_PUSH(arena, &run->memory.histories, (History){0});
}

static void run_close(InterpRun *run) {
    arena_free(&run->text_arena);
    arena_free(run->arena);
}

// Ends a run that has taken `steps`, and returns whether it is endless.
static bool give_up(InterpRun *run, uint64_t steps) {
    const InterpOptions *options = run->options;
    const DecodedInst *step = run->step;
    InterpOptions silent = *options;
    silent.on_execute = NULL;
    silent.on_access = NULL;
    run->options = &silent;
    run->reporting = false;
    bool endless = prove_endless(run, steps);
    run->options = options;
    run->fuel = options->fuel - steps;
    if (!endless) {
        run->step = step;
        run->result_type = NULL;
        stop(run, ENDED_OUT_OF_FUEL, "too many steps");
    }
    return endless;
}

static bool start_after_earlier(InterpRun *run, const Input *input) {
    const Input *first = run->options->earlier;
    if (!first)
        return start(run, input, NULL);
    InterpOptions options = {
        .fuel = run->options->fuel, .optimized = run->optimized, .from_c = run->options->from_c};
    Arena arena = {0};
    InterpRun earlier;
    PathChoices path = {0};
    run_open(&earlier, &arena, run->interpreter, first, &options, &path);
    bool returned =
        start(&earlier, first, NULL) && !run_steps(&earlier) && earlier.ending == ENDED_RETURN;
    bool going = returned ? start(run, input, &earlier)
                          : stop(run, ENDED_INDETERMINATE, "the earlier call does not return");
    run_close(&earlier);
    return going;
}

// A proof that fails spoils its run, so this one gets a run of its own.
static bool is_endless_after(const InterpRun *original, const Input *input, uint64_t steps) {
    InterpOptions options = *original->options;
    options.fuel = steps;
    options.on_execute = NULL;
    options.on_access = NULL;
    options.demands = NULL;
    Arena arena = {0};
    InterpRun run;
    PathChoices path = *original->values.path;
    path.length = 0;
    run_open(&run, &arena, original->interpreter, input, &options, &path);
    bool endless = start_after_earlier(&run, input) && run_steps(&run) && give_up(&run, steps);
    run_close(&run);
    return endless;
}

// Most endless loops show early, which saves the rest of the fuel. Few runs that end get that far.
static void run_to_end(InterpRun *run, const Input *input) {
    uint64_t fuel = run->fuel, early = 1024 + 64 * run->interpreter->value_count;
    if (fuel > 4 * early) {
        run->fuel = early;
        bool going = run_steps(run);
        if (going && is_endless_after(run, input, early)) {
            give_up(run, early);
            return;
        }
        run->fuel += fuel - early;
        if (!going)
            return;
    }
    if (run_steps(run))
        give_up(run, fuel);
}

Observation *run_path(Interpreter *interpreter, const Input *input, const InterpOptions *options,
                      PathChoices *path) {
    Arena arena = {0};
    InterpRun run;
    run_open(&run, &arena, interpreter, input, options, path);
    if (start_after_earlier(&run, input))
        run_to_end(&run, input);
    if (run.optimized && run.ending == ENDED_UNDEFINED && is_inside_speculatable_call(&run))
        run.ending = ENDED_INDETERMINATE;
    if (run.copied_volatile && choice_stopping_store(input->choices))
        stop(&run, ENDED_INDETERMINATE, "a volatile copy may be any number of stores");
    Observation *seen = observe(&run, input);
    run_close(&run);
    return seen;
}
