// The printf family. What goes to a stream is one event for each byte, so that it does not matter
// which function wrote it.
#include "ir/case/format.h"
#include "ir/core/call.h"
#include "ir/interp/library/library.h"

// The arguments after a format that are still to be used.
typedef struct Varargs {
    InterpRun *run;
    size_t next;
    bool stopped;
} Varargs;

static bool next_argument(Varargs *varargs, TypeKind kind, unsigned least_bits, Scalar *value) {
    InterpRun *run = varargs->run;
    const Inst *call = run->step->inst;
    const Type *type =
        varargs->next < inst_argument_count(call) ? inst_operand(call, varargs->next)->type : NULL;
    if (!type || type->kind != kind || type->bits < least_bits || !type_is_basic(type))
        return undefined(run, "printf's arguments do not fit its format");
    const Frame *caller = &VEC_LAST(&run->frames) - 1;
    *value = *operand_value(run, run->registers + caller->first_register,
                            run->step->all_operands[varargs->next++]);
    return true;
}

static bool next_number(void *context, FormatArgument kind, uint64_t *bits) {
    Varargs *varargs = context;
    Scalar value = {0};
    varargs->stopped = !next_argument(varargs, kind == FORMAT_DOUBLE ? TYPE_FLOAT : TYPE_INT,
                                      kind == FORMAT_INT ? 32 : 64, &value) ||
                       !require_number(varargs->run, &value);
    *bits = value.bits;
    return !varargs->stopped;
}

static const char *next_string(void *context, size_t limit) {
    Varargs *varargs = context;
    Scalar address;
    const char *text = next_argument(varargs, TYPE_PTR, 64, &address)
                           ? read_string(varargs->run, address, limit)
                           : NULL;
    varargs->stopped = !text;
    return text;
}

// The format is the argument at `position`. The result of the call is the length.
static bool format_text(LibraryCall *call, size_t position, StrBuf *text) {
    Varargs varargs = {.run = call->run, .next = position + 1};
    const char *format = read_string(call->run, call->arguments[position], SIZE_MAX);
    if (!format)
        return false;
    if (!format_printf(text, format, &(FormatSource){next_number, next_string, &varargs}))
        return !varargs.stopped &&
               stop(call->run, ENDED_INDETERMINATE, "printf's format has no portable result");
    call->result = (Scalar){.bits = text->length};
    return true;
}

static bool take_string(LibraryCall *call, StrBuf *text) {
    const char *string = read_string(call->run, call->arguments[0], SIZE_MAX);
    if (!string)
        return false;
    strbuf_puts(text, string);
    if (call->id == LIBRARY_puts)
        strbuf_putc(text, '\n');
    call->result = scalar_unknown(31); // any number that is not negative
    return true;
}

static bool take_character(LibraryCall *call, StrBuf *text) {
    call->result = (Scalar){.bits = (uint8_t)call->arguments[0].bits};
    strbuf_putc(text, (char)call->result.bits);
    return require_number(call->run, &call->arguments[0]);
}

static bool take_items(LibraryCall *call, StrBuf *text) {
    const Scalar *x = call->arguments;
    uint64_t size;
    if (!require_number(call->run, &x[1]) || !require_number(call->run, &x[2]))
        return false;
    if (__builtin_mul_overflow(x[1].bits, x[2].bits, &size))
        size = UINT64_MAX;
    for (uint8_t byte; text->length < size; strbuf_putc(text, (char)byte))
        if (!read_known_byte(call->run, address_plus(x[0], text->length), &byte))
            return false;
    call->result = (Scalar){.bits = size ? x[2].bits : 0};
    return true;
}

static bool write_output(InterpRun *run, StrBuf *text) {
    if (run->output.length + text->length > INTERP_OUTPUT_LIMIT)
        return stop(run, ENDED_OUT_OF_FUEL, "over the output limit");
    if (note_progress(run))
        strbuf_append(&run->output, strbuf_text(text), text->length);
    return check_side_effect_allowed(run);
}

static bool write_stream(InterpRun *run, const Scalar *stream, const StrBuf *text) {
    if (stream->unknown)
        return stop_at_unknown(run, stream, "the stream is not known");
    const MemoryObject *object = object_of(run, stream);
    Event event = {.kind = EVENT_WRITE,
                   .subject = hash_combine(object ? object->place : 0, stream->bits)};
    for (size_t i = 0; i < text->length; i++) {
        event.value = (uint8_t)text->data[i];
        if (!record_event(run, event))
            return false;
    }
    return check_side_effect_allowed(run);
}

// `room` counts the NUL.
static bool write_buffer(InterpRun *run, Scalar buffer, uint64_t room, StrBuf *text) {
    size_t size = text->length < room ? text->length : room - 1;
    return !room || (write_bytes(run, buffer, strbuf_text(text), size) &&
                     write_bytes(run, address_plus(buffer, size), "", 1));
}

bool call_output(LibraryCall *call) {
    InterpRun *run = call->run;
    const Scalar *x = call->arguments;
    StrBuf text = {.arena = &run->text_arena};
    switch (call->id) {
    case LIBRARY_printf:
        return format_text(call, 0, &text) && write_output(run, &text);
    case LIBRARY_puts:
        return take_string(call, &text) && write_output(run, &text);
    case LIBRARY_putchar:
        return take_character(call, &text) && write_output(run, &text);
    case LIBRARY_sprintf:
        return format_text(call, 1, &text) && write_buffer(run, x[0], UINT64_MAX, &text);
    case LIBRARY_snprintf:
        return require_number(run, &x[1]) && format_text(call, 2, &text) &&
               write_buffer(run, x[0], x[1].bits, &text);
    case LIBRARY_fprintf:
        return format_text(call, 1, &text) && write_stream(run, &x[0], &text);
    case LIBRARY_fputs:
        return take_string(call, &text) && write_stream(run, &x[1], &text);
    case LIBRARY_fwrite:
        return take_items(call, &text) && write_stream(run, &x[3], &text);
    default:
        return take_character(call, &text) && write_stream(run, &x[1], &text);
    }
}
