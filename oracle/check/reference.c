#include "oracle/check/reference.h"

#include "ir/interp/interp.h"

static void keep(Arena *arena, Reference *reference, const Input *input, const Observation *seen) {
    VEC_PUSH(arena, &reference->inputs, *input);
    VEC_PUSH(arena, &reference->expected, seen);
    if (seen->steps > reference->most_steps)
        reference->most_steps = seen->steps;
}

const Reference *reference_new(Arena *arena, const Case *test, uint64_t fuel) {
    Reference *reference = NEW(arena, Reference);
    reference->test = test;
    reference->instructions = module_instruction_count(test->module);
    Interpreter *interpreter = interpreter_new(arena, test->module, test->models);
    for (size_t i = 0; i < test->inputs.count; i++) {
        const Input *input = &test->inputs.items[i];
        const Observation *seen = interpret(interpreter, input, &(InterpOptions){.fuel = fuel});
        if (observation_is_defined(seen))
            keep(arena, reference, input, seen);
        else if (!reference->dropped)
            reference->dropped = seen;
    }
    return reference;
}

const Reference *reference_narrow(Arena *arena, const Reference *reference, size_t input) {
    Reference *narrow = NEW(arena, Reference);
    keep(arena, narrow, &reference->inputs.items[input], reference->expected.items[input]);
    Case *test = arena_copy(arena, reference->test, sizeof *test);
    test->inputs = narrow->inputs;
    narrow->test = test;
    narrow->instructions = reference->instructions;
    return narrow;
}
