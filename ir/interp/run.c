// One run, from its input to its observation.
#include "ir/case/primitives.h"
#include "ir/interp/control/control.h"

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

static bool start(InterpRun *run, const Input *input) {
    const Routine *routine = map_get_string(&run->interpreter->routines, input->function);
    if (routine && routine->code.unsupported)
        return unsupported(run, routine->code.unsupported);
    if (!routine || !routine->function->first)
        return undefined(run, "the input's function is not defined");
    if (!objects_initialize(run, input) || !pass_arguments(run, routine->function, input))
        return false;
    if (!call_enter(run, routine))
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

Observation *interpret(Interpreter *interpreter, const Input *input, const InterpOptions *options) {
    Arena arena = {0};
    InterpRun run = {
        .interpreter = interpreter,
        .options = options,
        .optimized = options->optimized,
        .arena = &arena,
        .fuel = options->fuel,
        .transfer = arena_alloc_raw(&arena, interpreter->code.widest_transfer * sizeof(Scalar)),
        .values = values_start(&interpreter->code, input),
        .transitions = {.arena = &arena},
        .opaque_hashes = {.arena = &arena},
        .output = {.arena = &arena}};
    VEC_PUSH(&arena, &run.scopes, (Scope){0});
    VEC_PUSH(&arena, &run.histories, (History){0});
    for (size_t i = 0; options->demands && i < input->objects.count; i++)
        options->demands[i] = (Demand){0};
    if (start(&run, input) && run_steps(&run))
        stop(&run, ENDED_OUT_OF_FUEL, "too many steps");
    if (run.optimized && run.ending == ENDED_UNDEFINED && is_inside_speculatable_call(&run))
        run.ending = ENDED_INDETERMINATE;
    if (run.copied_volatile && choice_stopping_store(input->choices))
        stop(&run, ENDED_INDETERMINATE, "a volatile copy may be any number of stores");
    Observation *seen = observe(&run, input);
    arena_free(&run.text_arena);
    arena_free(&arena);
    return seen;
}
