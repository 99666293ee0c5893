// Hands a call to the file that knows its function, and moves strings in and out of a run.
#include "ir/interp/library/library.h"

#include "ir/interp/control/control.h"

bool require_number(InterpRun *run, const Scalar *value) {
    if (scalar_is_number(value))
        return true;
    return stop(run, value->definedness == POISON ? ENDED_UNDEFINED : ENDED_INDETERMINATE,
                "poison, an address or an unknown value is passed to the runtime");
}

bool read_known_byte(InterpRun *run, Scalar address, uint8_t *byte) {
    Scalar value;
    if (!memory_read_byte(run, &address, &value) || !require_number(run, &value))
        return false;
    spend_fuel_on_bytes(run, BYTES_PER_STEP);
    *byte = (uint8_t)value.bits;
    return true;
}

const char *read_string(InterpRun *run, Scalar address, size_t limit) {
    StrBuf text = {.arena = &run->text_arena};
    for (uint8_t byte; text.length < limit;) {
        if (!read_known_byte(run, address_plus(address, text.length), &byte))
            return NULL;
        if (!byte)
            break;
        strbuf_putc(&text, (char)byte);
    }
    return strbuf_text(&text);
}

bool write_bytes(InterpRun *run, Scalar address, const char *bytes, size_t size) {
    spend_fuel_on_bytes(run, BYTES_PER_STEP * size);
    for (size_t i = 0; i < size; i++, address.bits++)
        if (!memory_store_lane(run, &address, type_int(8), 1, &(Scalar){.bits = (uint8_t)bytes[i]}))
            return false;
    return true;
}

bool copy_memory(InterpRun *run, Opcode op, Scalar to, Scalar from, uint64_t size) {
    return memory_fill(run, op, (const Scalar *[]){&to, &from, &(Scalar){.bits = size}});
}

static bool call_log(LibraryCall *call) {
    InterpRun *run = call->run;
    const Scalar *x = call->arguments;
    Scalar value = address_decay(run, &x[1]);
    Event event = {EVENT_CALL, x[0].bits, value.bits, value.unknown, value.definedness == POISON};
    run->control.needs_interpreter |= value.unknown != 0;
    return require_number(run, &x[0]) && check_side_effect_allowed(run) && record_event(run, event);
}

static bool call_exit(LibraryCall *call) {
    InterpRun *run = call->run;
    if (call->id == LIBRARY_exit) {
        if (!require_number(run, &call->arguments[0]))
            return false;
        run->transfer[0] = call->arguments[0];
        run->result_type = type_int(32);
    }
    return check_side_effect_allowed(run) &&
           stop_without_return(run, call->id == LIBRARY_exit ? ENDED_EXIT : ENDED_ABORT, NULL);
}

// The guest runtime has the others.
static bool is_only_interpreted(LibraryId id) {
    return (id >= LIBRARY_sprintf && id <= LIBRARY_fwrite) || id == LIBRARY_realloc ||
           id == LIBRARY_fesetround;
}

bool library_call(InterpRun *run, LibraryId id, Scalar *result) {
    // The parts of library.def, by their first rows.
    static const struct {
        LibraryId first;
        bool (*run)(LibraryCall *call);
    } parts[] = {
        {LIBRARY_loopfuzz_log, call_log},
        {LIBRARY_loopfuzz_allocate, call_heap},
        {LIBRARY_exit, call_exit},
        {LIBRARY___errno_location, call_environment},
        {LIBRARY_printf, call_output},
        {LIBRARY_malloc, call_heap},
        {LIBRARY_memcpy, call_memory_function},
        {LIBRARY_strlen, call_string_function},
        {LIBRARY_abs, call_integer_function},
        {LIBRARY_fabs, call_maths},
    };
    size_t part = 0;
    while (part + 1 < COUNT_OF(parts) && parts[part + 1].first <= id)
        part++;
    const Frame *frame = &VEC_LAST(&run->frames);
    LibraryCall call = {.run = run, .id = id};
    for (size_t i = 0; i < frame->routine->function->param_count; i++)
        call.arguments[i] = run->registers[frame->first_register + i];
    run->control.needs_interpreter |= is_only_interpreted(id);
    arena_reset(&run->text_arena);
    bool going = parts[part].run(&call);
    *result = call.result;
    return going;
}
