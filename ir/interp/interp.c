// The interpreter's main loop: control flow, and arithmetic on plain numbers. The rest is in
//
//   decode.c    modules to steps            objects.c   globals, inputs and locals
//   compute.c   partly known values         memory.c    loads, stores and copies
//   address.c   pointer arithmetic          attributes.c  tags, noalias and attributes
//   calls.c     the call stack              runtime.c   printf, exit and the like
//   observe.c   the final observation
#include "ir/core/eval.h"
#include "ir/interp/run.h"

// Where the innermost call stands.
typedef struct InterpCursor {
    const DecodedInst *next;
    Scalar *registers;
    bool reporting;
} InterpCursor;

static InterpCursor cursor_at(const InterpRun *run, const DecodedInst *next) {
    const Frame *frame = &VEC_LAST(&run->frames);
    return (InterpCursor){.next = next,
                          .registers = run->registers + frame->first_register,
                          .reporting = run->options->on_execute && !frame->routine->is_model};
}

static Execution execution_of(const Inst *inst, const Scalar *result) {
    if (inst->value.type->kind == TYPE_VOID)
        return (Execution){.inst = inst};
    return (Execution){.inst = inst,
                       .bits = result->bits,
                       .unknown = result->unknown,
                       .poison = result->definedness == POISON};
}

static void report(const InterpRun *run, const Scalar *registers, unsigned broken_flags,
                   const Block *target) {
    const DecodedInst *step = run->step;
    Execution execution = execution_of(step->inst, &registers[step->result]);
    execution.broken_flags = broken_flags;
    execution.target = target;
    for (size_t i = 0; i < COUNT_OF(execution.operands); i++)
        execution.operands[i] = operand_value(run, registers, step->operands[i])->bits;
    if (step->op == OP_LOAD || step->op == OP_STORE) {
        const MemoryObject *object =
            object_of(run, operand_value(run, registers, step->operands[step->op == OP_STORE]));
        execution.object = object->value;
        execution.input_object = object->given;
    }
    run->options->on_execute(run->options->context, &execution);
}

static void report_phis(const InterpRun *run, const Scalar *registers, const Block *block) {
    FOR_EACH_PHI (phi, block) {
        Execution execution = execution_of(phi, &registers[phi->value.id]);
        run->options->on_execute(run->options->context, &execution);
    }
}

static inline void follow(InterpRun *run, InterpCursor *cursor, const Edge *edge) {
    if (cursor->reporting)
        report(run, cursor->registers, 0, edge->block);
    for (size_t i = 0; i < edge->phi_count; i++)
        run->transfer[i] = *operand_value(run, cursor->registers, edge->sources[i]);
    for (size_t i = 0; i < edge->phi_count; i++)
        cursor->registers[edge->registers[i]] = run->transfer[i];
    if (cursor->reporting)
        report_phis(run, cursor->registers, edge->block);
    cursor->next = edge->target;
}

static const Edge *find_case(const DecodedInst *step, uint64_t constant) {
    size_t low = 1, high = step->count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (step->edges[middle].constant == constant)
            return &step->edges[middle];
        if (step->edges[middle].constant < constant)
            low = middle + 1;
        else
            high = middle;
    }
    return &step->edges[0];
}

static inline bool branch(InterpRun *run, InterpCursor *cursor, const Scalar *value) {
    const DecodedInst *step = run->step;
    if (!scalar_is_number(value))
        return stop_at_unknown(run, value,
                               value->definedness == DEFINED ? "branch on an unknown value"
                                                             : "branch on poison or undef");
    follow(run, cursor,
           step->op == OP_BRANCH ? &step->edges[!value->bits] : find_case(step, value->bits));
    return true;
}

static bool call(InterpRun *run, InterpCursor *cursor) {
    const DecodedInst *step = run->step;
    for (size_t i = 0; i < step->count; i++)
        run->transfer[i] = *operand_value(run, cursor->registers, step->arguments[i]);
    if (step->callee->steps) {
        if (!call_enter(run, step->callee))
            return false;
        *cursor = cursor_at(run, step->callee->steps);
        return true;
    }
    if (!step->callee->runtime)
        return stop(run, ENDED_INDETERMINATE, "call to a function that has no model");
    if (!step->callee->runtime(run, run->transfer, &cursor->registers[step->result]))
        return false;
    if (cursor->reporting)
        report(run, cursor->registers, 0, NULL);
    return true;
}

static bool return_from_call(InterpRun *run, InterpCursor *cursor, Scalar value) {
    if (cursor->reporting)
        report(run, cursor->registers, 0, NULL);
    const Frame *frame = &VEC_LAST(&run->frames);
    const DecodedInst *caller = frame->call;
    unsigned width = frame->routine->function->return_type->bits;
    call_leave(run);
    if (!caller) {
        run->result = value;
        run->result_width = width;
        return stop(run, ENDED_RETURN, NULL);
    }
    run->step = caller;
    *cursor = cursor_at(run, caller + 1);
    cursor->registers[caller->result] = value;
    if (cursor->reporting)
        report(run, cursor->registers, 0, NULL);
    return true;
}

static inline bool compute(InterpRun *run, const Scalar *const x[3], Scalar *result,
                           unsigned *broken) {
    const DecodedInst *step = run->step;
    if (scalar_is_number(x[0]) && scalar_is_number(x[1]) && scalar_is_number(x[2])) {
        Evaluation value = evaluate(step->inst, (uint64_t[]){x[0]->bits, x[1]->bits, x[2]->bits});
        if (value.undefined)
            return invalid(run, VIOLATION_DIVISION,
                           x[1]->bits ? "the division overflows" : "division by zero");
        *broken = value.broken_flags;
        *result = value.poison || value.broken_flags & step->flags ? scalar_poison(step->width)
                                                                   : (Scalar){.bits = value.bits};
        if (!step->is_real || !bits_are_nan(value.bits, step->width))
            return true;
    }
    StepResult outcome;
    if (!compute_uncertain(run, x, &outcome))
        return false;
    *result = outcome.value;
    *broken = outcome.broken_flags;
    return true;
}

static bool assume(InterpRun *run, const Scalar *condition) {
    if (condition->unknown && run->optimized && condition->definedness != POISON)
        return true;
    if (condition->unknown) {
        stop_at_unknown(run, condition, "the assumption may not hold");
        run->violation = VIOLATION_OPERATION;
        return false;
    }
    return condition->bits || invalid(run, VIOLATION_OPERATION, "the assumption does not hold");
}

// Executes the current step.
static inline bool execute(InterpRun *run, InterpCursor *cursor) {
    const DecodedInst *step = run->step;
    Scalar *registers = cursor->registers, *result = &registers[step->result];
    const Scalar *const x[3] = {operand_value(run, registers, step->operands[0]),
                                operand_value(run, registers, step->operands[1]),
                                operand_value(run, registers, step->operands[2])};
    unsigned broken_flags = 0;
    bool going = true;
    switch (step->op) {
    case OP_JUMP:
        follow(run, cursor, step->edges);
        return true;
    case OP_BRANCH:
    case OP_SWITCH:
        return branch(run, cursor, x[0]);
    case OP_CALL:
        return call(run, cursor);
    case OP_RET:
        return return_from_call(run, cursor, *x[0]);
    case OP_UNREACHABLE:
        return VEC_LAST(&run->frames).routine->is_model
                   ? undefined(run, "the declared function is undefined for these arguments")
                   : invalid(run, VIOLATION_OPERATION, "unreachable is reached");
    case OP_LOAD:
        going = memory_load(run, x[0], result);
        break;
    case OP_STORE:
        going = memory_store(run, x[1], x[0]);
        break;
    case OP_MEMCPY:
    case OP_MEMMOVE:
    case OP_MEMSET:
        going = memory_fill(run, step->op, x);
        break;
    case OP_ALLOCA:
        going = object_allocate_local(run, result);
        break;
    case OP_LIFETIME_START:
    case OP_LIFETIME_END:
        object_mark_lifetime(run, x[0], step->op == OP_LIFETIME_START);
        break;
    case OP_FENCE:
        break;
    case OP_ASSUME:
        going = assume(run, x[0]);
        break;
    case OP_GEP:
        broken_flags = address_index(run, registers, result);
        break;
    case OP_PTRTOINT:
    case OP_INTTOPTR:
        *result = address_cast(run, x[0]);
        break;
    case OP_SELECT:
        *result = compute_select(run, x);
        break;
    case OP_FREEZE:
        *result = compute_freeze(run, x[0]);
        break;
    default:
        going = compute(run, x, result, &broken_flags);
    }
    if (cursor->reporting && going)
        report(run, registers, broken_flags, NULL);
    return going;
}

static bool start(InterpRun *run, const Input *input) {
    const Routine *routine = map_get_string(&run->interpreter->routines, input->function);
    if (!routine || !routine->function->first)
        return undefined(run, "the input's function is not defined");
    const Function *function = routine->function;
    if (!input_is_basic(input))
        return stop(run, ENDED_INDETERMINATE, "unsupported: poison or a function in an input");
    if (input->arguments.count != function->param_count)
        return undefined(run, "the input has the wrong number of arguments");
    if (!objects_initialize(run, input))
        return false;
    for (size_t i = 0; i < function->param_count; i++) {
        const InputValue *argument = &input->arguments.items[i];
        unsigned width = function->params[i].value.type->bits;
        if (argument->points && (argument->object >= input->objects.count || width != 64))
            return undefined(run, "an argument of the input points to no object");
        run->transfer[i] = input_scalar(run, argument, width);
    }
    return call_enter(run, routine);
}

static void run_to_end(InterpRun *run) {
    InterpCursor cursor = cursor_at(run, VEC_LAST(&run->frames).routine->steps);
    do {
        run->step = cursor.next++;
        if (!run->fuel) {
            stop(run, ENDED_OUT_OF_FUEL, "too many steps");
            return;
        }
        run->fuel--;
    } while (execute(run, &cursor));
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
    if (interpreter->refusal) {
        Observation unknown = {.interpreted = true,
                               .ending = ENDED_INDETERMINATE,
                               .detail = interpreter->refusal,
                               .output = ""};
        return arena_copy(interpreter->arena, &unknown, sizeof unknown);
    }
    Arena arena = {0};
    InterpRun run = {.interpreter = interpreter,
                     .options = options,
                     .optimized = options->optimized,
                     .arena = &arena,
                     .fuel = options->fuel,
                     .transfer = NEW_ARRAY(&arena, Scalar, interpreter->widest_transfer),
                     .transitions = {.arena = &arena},
                     .opaque_hashes = {.arena = &arena},
                     .output = {.arena = &arena}};
    VEC_PUSH(&arena, &run.scopes, (Scope){0});
    VEC_PUSH(&arena, &run.histories, (History){0});
    for (size_t i = 0; options->demands && i < input->objects.count; i++)
        options->demands[i] = (Demand){0};
    if (start(&run, input))
        run_to_end(&run);
    if (run.optimized && run.ending == ENDED_UNDEFINED && is_inside_speculatable_call(&run))
        run.ending = ENDED_INDETERMINATE;
    Observation *seen = observe(&run, input);
    arena_free(&run.text_arena);
    arena_free(&arena);
    return seen;
}
