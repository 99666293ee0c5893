// From the guest's answers to observations. The code under test can write to the memory that the
// answers pass through, so every count is checked before it is used.
#include "runners/exec/bare/exchange.h"

#include "ir/case/format.h"
#include "ir/case/library.h"
#include "ir/interp/numbers/real.h"
#include "runners/exec/bare/abi.h"
#include "support/bits.h"

#include <signal.h>

enum { WAKE_NONSENSE = 0, SETUP_CPU_SECONDS = 2 };

// What has come through one channel and is not used yet.
typedef struct Stream {
    StrBuf bytes;
    size_t taken;
} Stream;

typedef struct Collector {
    Exchange *exchange;
    Stream streams[CHANNEL_COUNT];
} Collector;

static size_t stream_size(const Stream *stream) {
    return stream->bytes.length - stream->taken;
}

// NULL if there are not so many bytes.
static const char *stream_take(Stream *stream, size_t size) {
    if (size > stream_size(stream))
        return NULL;
    stream->taken += size;
    return strbuf_text(&stream->bytes) + stream->taken - size;
}

static const char *stream_take_string(Stream *stream) {
    return stream_take(stream, strlen(strbuf_text(&stream->bytes) + stream->taken) + 1);
}

static bool drain(Collector *collector) {
    Reply *reply = collector->exchange->guest->reply;
    for (size_t i = 0; i < CHANNEL_COUNT; i++) {
        Stream *stream = &collector->streams[i];
        uint64_t used = reply->used[i];
        if (used > CHANNEL_SIZE || stream_size(stream) > (size_t)4 * GUEST_REQUEST_SIZE)
            return false;
        if (stream->taken) {
            memmove(stream->bytes.data, stream->bytes.data + stream->taken,
                    stream_size(stream) + 1);
            stream->bytes.length -= stream->taken;
            stream->taken = 0;
        }
        strbuf_append(&stream->bytes, reply->channels[i], used);
        reply->used[i] = 0;
    }
    return true;
}

static bool next_number(void *context, FormatArgument kind, uint64_t *bits) {
    (void)kind;
    const char *record = stream_take(context, 1 + sizeof *bits);
    if (record)
        memcpy(bits, record + 1, sizeof *bits);
    return record && *record == PRINT_NUMBER;
}

static const char *next_string(void *context, size_t limit) {
    (void)limit;
    const char *tag = stream_take(context, 1);
    return tag && *tag == PRINT_STRING ? stream_take_string(context) : NULL;
}

// A format that the interpreter refuses prints as much as could be made of it.
static bool answer_printf(Collector *collector) {
    Stream *arguments = &collector->streams[CHANNEL_PRINT];
    StrBuf *output = &collector->streams[CHANNEL_OUTPUT].bytes;
    size_t before = output->length;
    const char *format = stream_take_string(arguments);
    if (!format)
        return false;
    format_printf(output, format, &(FormatSource){next_number, next_string, arguments});
    arguments->taken = arguments->bytes.length;
    collector->exchange->guest->reply->printed = (int64_t)(output->length - before);
    return true;
}

static bool answer_maths(GuestMaths *shared) {
    GuestMaths call = *shared;
    Opcode op = call.function < LIBRARY_COUNT ? library_opcode(call.function) : OP_NONE;
    if (op == OP_NONE)
        return false;
    if (op == OP_LDEXP)
        call.arguments[1] = call.exponent;
    RoundingContext rounding = {.type = call.is_float ? type_float() : type_double(),
                                .mode = ROUND_TO_NEAREST};
    shared->result = evaluate_real(op, &rounding, call.arguments);
    return true;
}

static bool answer(Collector *collector, int wake) {
    if (wake == WAKE_MATHS)
        return answer_maths(&collector->exchange->guest->reply->maths);
    return wake == WAKE_FULL || (wake == WAKE_PRINT && answer_printf(collector));
}

// Names the place without its address, which depends on the other jobs of the exchange.
static const char *describe_fault(Arena *arena, uint64_t address) {
    enum { NEAR = 1 << 20 };
    uint64_t slot = (address - GUEST_OBJECTS + NEAR) / GUEST_OBJECT_STRIDE;
    if (slot < GUEST_OBJECT_SLOTS)
        return arena_printf(arena, "SIGSEGV at or near input object %u", (unsigned)slot);
    if (address - GUEST_REQUEST < GUEST_REQUEST_SIZE)
        return "SIGSEGV in constant data";
    if (GUEST_STACK - address <= GUEST_STACK_SIZE)
        return "SIGSEGV from stack overflow";
    return "SIGSEGV";
}

// Whether the instruction at `address` is illegal by accident: not one that means "trap".
static bool is_unknown_instruction(const Guest *guest, uint64_t address) {
    uint32_t bits;
    if (address - GUEST_TEXT >= guest->text.used ||
        guest->text.used + sizeof bits > GUEST_TEXT_SIZE)
        return false;
    memcpy(&bits, window_at(&guest->text, address), sizeof bits);
    return !guest->platform->is_trap(bits);
}

static void set_trap(const Exchange *exchange, const Run *run, const GuestReport *report) {
    run->observation->ending = ENDED_TRAP;
    run->observation->detail = report->code == SIGSEGV
                                   ? describe_fault(exchange->results, report->fault_address)
                                   : signal_name((int)report->code);
    // The built-in compiler uses only base instructions, so there an illegal one is a bug.
    if (report->code == SIGILL && !run->job->unit->is_portable &&
        is_unknown_instruction(exchange->guest, report->fault_address))
        run->job->problem = "the code has an instruction that this CPU lacks; see --qemu-cpu";
}

static void set_result(Arena *arena, Observation *seen, uint64_t bits, size_t size) {
    seen->result = (ObservedBytes){.size = size, .bytes = arena_copy(arena, &bits, sizeof bits)};
}

static void set_return(const Exchange *exchange, const Run *run, const GuestRegisters *returned) {
    Observation *seen = run->observation;
    const char *lost =
        abi_unrestored_register(exchange->guest->platform, run->stack_pointer, returned);
    seen->ending = lost ? ENDED_TRAP : ENDED_RETURN;
    if (lost)
        seen->detail = arena_printf(exchange->results, "returned without restoring %s", lost);
    else if (run->function->return_type->kind != TYPE_VOID)
        set_result(exchange->results, seen, abi_result(run->function, returned),
                   type_store_size(run->function->return_type));
}

static void set_ending(const Exchange *exchange, const Run *run, const GuestReport *report) {
    Observation *seen = run->observation;
    switch ((GuestEnding)report->ending) {
    case GUEST_RETURNED:
        set_return(exchange, run, &report->returned);
        break;
    case GUEST_EXITED:
        seen->ending = ENDED_EXIT;
        set_result(exchange->results, seen, report->code, sizeof(uint32_t));
        break;
    case GUEST_ABORTED:
        seen->ending = ENDED_ABORT;
        break;
    case GUEST_TRAPPED:
        set_trap(exchange, run, report);
        break;
    default:
        seen->ending = ENDED_OUT_OF_FUEL;
        seen->detail = report->ending == GUEST_OUT_OF_ROOM ? "too many events or too much output"
                                                           : "out of CPU time";
    }
}

// Most globals end each run alike, so an object shares the bytes of the previous run's if it can.
// The globals come last, and so the objects are paired from the end.
static void set_memory(Arena *arena, const Run *run, const char *saved) {
    const Observation *previous = run->input ? run->job->observations[run->input - 1] : NULL;
    for (size_t i = 0, count = run->observation->objects.count; i < count; i++) {
        ObservedBytes *contents = &run->observation->objects.items[i].contents;
        if (!contents->size)
            continue;
        const ObservedBytes *earlier =
            previous && count - i <= previous->objects.count
                ? &previous->objects.items[previous->objects.count - (count - i)].contents
                : NULL;
        bool same = earlier && earlier->size == contents->size &&
                    memcmp(earlier->bytes, saved, contents->size) == 0;
        contents->bytes = same ? earlier->bytes : arena_copy(arena, saved, contents->size);
        saved += contents->size;
    }
}

static void set_events(Arena *arena, Observation *seen, const char *events, size_t count) {
    seen->events.items = NEW_ARRAY(arena, Event, count);
    seen->events.count = seen->events.capacity = count;
    for (size_t i = 0; i < count; i++) {
        GuestEvent event;
        memcpy(&event, events + i * sizeof event, sizeof event);
        seen->events.items[i] =
            (Event){.kind = EVENT_CALL, .subject = event.call, .value = event.value};
    }
}

static bool finish_run(Collector *collector, const GuestReport *report) {
    Exchange *exchange = collector->exchange;
    if (report->serial != exchange->finished || exchange->finished == exchange->runs.count ||
        report->ending >= GUEST_ENDING_COUNT || report->event_count > RUN_EVENT_LIMIT)
        return false;
    const Run *run = &exchange->runs.items[exchange->finished];
    Stream *streams = collector->streams;
    const char *saved = stream_take(&streams[CHANNEL_MEMORY], run->saved_size);
    const char *events =
        stream_take(&streams[CHANNEL_EVENTS], report->event_count * sizeof(GuestEvent));
    const char *output = stream_take(&streams[CHANNEL_OUTPUT], report->output_size);
    if (!saved || !events || !output)
        return false;
    PluginLink *plugin = exchange->guest->plugin;
    if (plugin && report->ending != GUEST_SKIPPED) {
        ExecutionCounts *counts = &run->job->counts[run->input];
        *counts = (ExecutionCounts){.functions = run->functions};
        if (!counter_take(plugin, exchange->results, counts))
            return false;
    }
    exchange->finished++;
    if (report->ending == GUEST_SKIPPED)
        return true;

    Observation *seen = run->observation;
    set_ending(exchange, run, report);
    set_memory(exchange->results, run, saved);
    set_events(exchange->results, seen, events, report->event_count);
    StrBuf text = {.arena = exchange->results};
    if (report->output_size)
        strbuf_append(&text, output, report->output_size);
    seen->output = strbuf_text(&text);
    seen->output_size = text.length;
    run->job->observations[run->input] = seen;
    return true;
}

static bool finish_runs(Collector *collector) {
    GuestReport report;
    for (const char *bytes;
         (bytes = stream_take(&collector->streams[CHANNEL_REPORTS], sizeof report));)
        if (!finish_run(collector, memcpy(&report, bytes, sizeof report)))
            return false;
    return true;
}

int reply_collect(Exchange *exchange) {
    Collector collector = {.exchange = exchange};
    for (size_t i = 0; i < CHANNEL_COUNT; i++)
        collector.streams[i].bytes.arena = exchange->scratch;
    for (;;) {
        int wake =
            guest_resume(exchange->guest, 2 * exchange->cpu_seconds + (double)SETUP_CPU_SECONDS);
        // What a lost guest had reported still counts, and tells which run it was in.
        bool sane = drain(&collector) && finish_runs(&collector);
        if (wake < 0)
            return wake;
        if (sane && wake == WAKE_IDLE && exchange->finished == exchange->runs.count)
            return wake;
        if (!sane || !answer(&collector, wake))
            return WAKE_NONSENSE;
    }
}
