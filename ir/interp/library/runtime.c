// The functions that keep their real meaning: output, leaving the program, and memory copies.
#include "ir/case/format.h"
#include "ir/core/call.h"
#include "ir/interp/run.h"

// The arguments of a printf that are still to be used.
typedef struct Varargs {
    InterpRun *run;
    Arena *arena;
    const Scalar *arguments;
    size_t next;
    bool stopped;
} Varargs;

static bool require_number(InterpRun *run, const Scalar *value) {
    if (scalar_is_number(value))
        return true;
    return stop(run, value->definedness == POISON ? ENDED_UNDEFINED : ENDED_INDETERMINATE,
                "poison, an address or an unknown value is passed to the runtime");
}

// NULL if the run ends.
static const char *read_string(InterpRun *run, Arena *arena, Scalar address, size_t limit) {
    StrBuf text = {.arena = arena};
    for (Scalar byte; text.length < limit; address.bits++) {
        if (!memory_read_byte(run, &address, &byte) || !require_number(run, &byte))
            return NULL;
        if (!byte.bits)
            break;
        strbuf_putc(&text, (char)byte.bits);
    }
    spend_fuel_on_bytes(run, BYTES_PER_STEP * text.length);
    return strbuf_text(&text);
}

static bool write_output(InterpRun *run, const char *text, size_t size) {
    if (run->output.length + size > INTERP_OUTPUT_LIMIT)
        return stop(run, ENDED_OUT_OF_FUEL, "over the output limit");
    strbuf_append(&run->output, text, size);
    return check_side_effect_allowed(run);
}

static const Scalar *next_argument(Varargs *varargs, TypeKind kind, unsigned least_bits) {
    const Inst *call = varargs->run->step->inst;
    const Type *type =
        varargs->next < inst_argument_count(call) ? inst_operand(call, varargs->next)->type : NULL;
    if (type && type->kind == kind && type->bits >= least_bits)
        return &varargs->arguments[varargs->next++];
    undefined(varargs->run, "printf's arguments do not fit its format");
    return NULL;
}

static bool next_number(void *context, FormatArgument kind, uint64_t *bits) {
    Varargs *varargs = context;
    const Scalar *argument = next_argument(varargs, kind == FORMAT_DOUBLE ? TYPE_FLOAT : TYPE_INT,
                                           kind == FORMAT_INT ? 32 : 64);
    varargs->stopped = !argument || !require_number(varargs->run, argument);
    *bits = argument ? argument->bits : 0;
    return !varargs->stopped;
}

static const char *next_string(void *context, size_t limit) {
    Varargs *varargs = context;
    const Scalar *argument = next_argument(varargs, TYPE_PTR, 64);
    const char *text =
        argument ? read_string(varargs->run, varargs->arena, *argument, limit) : NULL;
    varargs->stopped = !text;
    return text;
}

static bool run_printf(InterpRun *run, const Scalar *arguments, Scalar *result) {
    Varargs varargs = {.run = run, .arena = &run->text_arena, .arguments = arguments, .next = 1};
    arena_reset(varargs.arena);
    const char *format = read_string(run, varargs.arena, arguments[0], SIZE_MAX);
    if (!format)
        return false;
    StrBuf text = {.arena = varargs.arena};
    FormatSource source = {next_number, next_string, &varargs};
    if (!format_printf(&text, format, &source))
        return !varargs.stopped &&
               stop(run, ENDED_INDETERMINATE, "printf's format has no portable result");
    *result = (Scalar){.bits = text.length};
    return write_output(run, strbuf_text(&text), text.length);
}

static bool run_puts(InterpRun *run, const Scalar *arguments, Scalar *result) {
    arena_reset(&run->text_arena);
    const char *text = read_string(run, &run->text_arena, arguments[0], SIZE_MAX);
    *result = scalar_unknown(31); // any number that is not negative
    return text && write_output(run, text, strlen(text)) && write_output(run, "\n", 1);
}

static bool run_putchar(InterpRun *run, const Scalar *arguments, Scalar *result) {
    char c = (char)arguments[0].bits;
    *result = (Scalar){.bits = (uint8_t)c};
    return require_number(run, &arguments[0]) && write_output(run, &c, 1);
}

static bool leave_program(InterpRun *run, Ending ending) {
    if (!check_side_effect_allowed(run))
        return false;
    uint64_t attributes = run->step->effect.callee->function->attributes.flags;
    for (size_t i = 0; i < run->frames.count; i++)
        attributes |= run->frames.items[i].routine->function->attributes.flags;
    if (attributes & ATTR_WILLRETURN && !run->optimized)
        return undefined(run, "the program ends inside a willreturn function");
    return stop(run, ending, NULL);
}

static bool run_exit(InterpRun *run, const Scalar *arguments, Scalar *result) {
    (void)result;
    run->result = arguments[0];
    run->result_width = 32;
    return require_number(run, &arguments[0]) && leave_program(run, ENDED_EXIT);
}

static bool run_abort(InterpRun *run, const Scalar *arguments, Scalar *result) {
    (void)arguments;
    (void)result;
    return leave_program(run, ENDED_ABORT);
}

static bool fill(InterpRun *run, Opcode op, const Scalar *arguments, Scalar *result) {
    *result = arguments[0];
    return memory_fill(run, op, (const Scalar *[]){&arguments[0], &arguments[1], &arguments[2]});
}

static bool run_memcpy(InterpRun *run, const Scalar *arguments, Scalar *result) {
    return fill(run, OP_MEMCPY, arguments, result);
}

static bool run_memmove(InterpRun *run, const Scalar *arguments, Scalar *result) {
    return fill(run, OP_MEMMOVE, arguments, result);
}

static bool run_memset(InterpRun *run, const Scalar *arguments, Scalar *result) {
    return fill(run, OP_MEMSET, arguments, result);
}

static bool run_log(InterpRun *run, const Scalar *arguments, Scalar *result) {
    (void)result;
    Event event = {.kind = EVENT_CALL, .subject = arguments[0].bits, .value = arguments[1].bits};
    return require_number(run, &arguments[0]) && require_number(run, &arguments[1]) &&
           check_side_effect_allowed(run) && record_event(run, event);
}

static bool type_fits(const Type *type, char letter) {
    return type == (letter == 'p'   ? type_ptr()
                    : letter == 'v' ? type_void()
                                    : type_int(letter == 'i' ? 32 : 64));
}

RuntimeFunction *find_runtime_function(const Function *declaration) {
    static const struct {
        const char *name;
        const char *shape; // the result, then the parameters: void, int, long or pointer
        RuntimeFunction *run;
    } table[] = {
        {"printf", "ip", run_printf},
        {"puts", "ip", run_puts},
        {"putchar", "ii", run_putchar},
        {"exit", "vi", run_exit},
        {"abort", "v", run_abort},
        {"memcpy", "pppl", run_memcpy},
        {"memmove", "pppl", run_memmove},
        {"memset", "ppil", run_memset},
        {RUNTIME_LOG_FUNCTION, "vll", run_log},
    };
    for (size_t i = 0; i < COUNT_OF(table); i++) {
        if (strcmp(declaration->name, table[i].name) != 0)
            continue;
        const char *shape = table[i].shape;
        bool fits = declaration->param_count == strlen(shape + 1) &&
                    (type_fits(declaration->return_type, shape[0]) ||
                     declaration->return_type == type_void());
        for (size_t j = 0; fits && j < declaration->param_count; j++)
            fits = type_fits(declaration->params[j].value.type, shape[j + 1]);
        return fits ? table[i].run : NULL;
    }
    return NULL;
}
