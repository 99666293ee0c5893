// The refinement test between two runs, and their description for people.
#include "ir/case/observation.h"

#include "support/map.h"

#include <inttypes.h>
#include <string.h>

enum { POINTER_SIZE = 8, SHOWN_BYTES = 32, SHOWN_ITEMS = 8, SHOWN_TEXT = 200 };

typedef struct ObservationDiff {
    const Observation *expected, *actual;
    const ObservedObject **partners; // for each expected object, the actual one or NULL
    Arena *scratch;
    StrBuf *difference;
} ObservationDiff;

static const char *const ending_names[] = {
    [ENDED_RETURN] = "returned",
    [ENDED_EXIT] = "exited",
    [ENDED_ABORT] = "aborted",
    [ENDED_TRAP] = "trapped",
    [ENDED_OUT_OF_FUEL] = "ran out of fuel",
    [ENDED_UNDEFINED] = "had undefined behaviour",
    [ENDED_INDETERMINATE] = "became indeterminate",
    [ENDED_UNWIND] = "unwound",
    [ENDED_NEVER] = "run for ever",
    [ENDED_HALT] = "halted",
    [ENDED_UNSUPPORTED] = "reached something unsupported",
};

static void describe_ending(StrBuf *out, const Observation *seen) {
    strbuf_puts(out, ending_names[seen->ending]);
    if (seen->detail)
        strbuf_printf(out, " (%s)", seen->detail);
}

static void describe_object(StrBuf *out, const Observation *seen, size_t index) {
    if (seen->objects.items[index].global)
        strbuf_printf(out, "@%s", seen->objects.items[index].global);
    else
        strbuf_printf(out, "object %zu", index);
}

static void describe_pointer(StrBuf *out, const Observation *seen, const ObservedPointer *pointer) {
    describe_object(out, seen, pointer->object);
    strbuf_printf(out, "%+" PRId64, pointer->object_offset);
}

static uint8_t known_bits(const ObservedBytes *bytes, uint64_t at) {
    return bytes->known ? bytes->known[at] : 0xff;
}

static bool is_undefined(const ObservedBytes *bytes, uint64_t at) {
    return bytes->undefined && bytes->undefined[at];
}

static void describe_byte(StrBuf *out, const ObservedBytes *bytes, uint64_t at) {
    uint8_t known = known_bits(bytes, at);
    if (known)
        strbuf_printf(out, "%02x", bytes->bytes[at] & known);
    else
        strbuf_puts(out, is_undefined(bytes, at) ? "!!" : "??");
}

// The scalar of up to eight bytes at `offset`.
static void describe_word(StrBuf *out, const Observation *seen, const ObservedBytes *bytes,
                          uint64_t offset) {
    for (size_t i = 0; i < bytes->pointers.count; i++)
        if (bytes->pointers.items[i].offset == offset) {
            describe_pointer(out, seen, &bytes->pointers.items[i]);
            return;
        }
    uint64_t end = bytes->size - offset < POINTER_SIZE ? bytes->size : offset + POINTER_SIZE;
    bool undefined = true;
    for (uint64_t at = offset; at < end; at++)
        undefined &= is_undefined(bytes, at);
    strbuf_puts(out, undefined ? "poison or undef" : "0x");
    while (!undefined && end > offset)
        describe_byte(out, bytes, --end);
}

static void describe_event(StrBuf *out, const Event *event) {
    if (!event)
        strbuf_puts(out, "nothing");
    else if (event->kind == EVENT_CALL)
        strbuf_printf(out, "call %" PRIu64 " with 0x%" PRIx64, event->subject, event->value);
    else
        strbuf_printf(out, "volatile %s of 0x%" PRIx64 " at place %04" PRIx64,
                      event->kind == EVENT_VOLATILE_LOAD ? "load" : "store", event->value,
                      event->subject & 0xffff);
}

static void describe_text(StrBuf *out, const Observation *seen, size_t from) {
    strbuf_putc(out, '"');
    for (size_t at = from; at < seen->output_size && at < from + SHOWN_TEXT; at++) {
        unsigned char c = (unsigned char)seen->output[at];
        if (c == '\n')
            strbuf_puts(out, "\\n");
        else if (c < ' ' || c > '~' || c == '"' || c == '\\')
            strbuf_printf(out, "\\x%02x", c);
        else
            strbuf_putc(out, (char)c);
    }
    strbuf_puts(out, seen->output_size > from + SHOWN_TEXT ? "\"..." : "\"");
}

static void describe_contents(StrBuf *out, const Observation *seen, const ObservedBytes *bytes) {
    for (uint64_t at = 0; at < bytes->size && at < SHOWN_BYTES; at++) {
        strbuf_putc(out, ' ');
        describe_byte(out, bytes, at);
    }
    if (bytes->size > SHOWN_BYTES)
        strbuf_printf(out, " ... (%" PRIu64 " bytes)", bytes->size);
    for (size_t i = 0; i < bytes->pointers.count && i < SHOWN_ITEMS; i++) {
        strbuf_printf(out, ", at %" PRIu64 " a pointer to ", bytes->pointers.items[i].offset);
        describe_pointer(out, seen, &bytes->pointers.items[i]);
    }
}

void observation_describe(StrBuf *out, const Observation *seen) {
    describe_ending(out, seen);
    if (seen->result.size) {
        strbuf_putc(out, ' ');
        describe_word(out, seen, &seen->result, 0);
    }
    strbuf_putc(out, '\n');
    if (seen->output_size) {
        strbuf_puts(out, "output: ");
        describe_text(out, seen, 0);
        strbuf_putc(out, '\n');
    }
    for (size_t i = 0; i < seen->events.count && i < SHOWN_ITEMS; i++) {
        describe_event(out, &seen->events.items[i]);
        strbuf_putc(out, '\n');
    }
    if (seen->events.count > SHOWN_ITEMS)
        strbuf_printf(out, "... (%zu events)\n", seen->events.count);
    for (size_t i = 0, shown = 0; i < seen->objects.count; i++) {
        if (!seen->objects.items[i].contents.size)
            continue;
        if (shown++ == SHOWN_ITEMS) {
            strbuf_printf(out, "... (%zu objects)\n", seen->objects.count);
            break;
        }
        describe_object(out, seen, i);
        strbuf_putc(out, ':');
        describe_contents(out, seen, &seen->objects.items[i].contents);
        strbuf_putc(out, '\n');
    }
}

static const ObservedObject *find_global(const Observation *seen, Map *by_name, size_t likely,
                                         const char *name) {
    const ObservedObject *objects = seen->objects.items;
    if (likely < seen->objects.count && objects[likely].global &&
        strcmp(objects[likely].global, name) == 0)
        return &objects[likely];
    if (!by_name->count)
        for (size_t i = 0; i < seen->objects.count; i++)
            if (objects[i].global)
                map_set_string(by_name, objects[i].global, &objects[i]);
    return map_get_string(by_name, name);
}

static void match_objects(ObservationDiff *comparison) {
    const Observation *expected = comparison->expected, *actual = comparison->actual;
    Map by_name = {.arena = comparison->scratch};
    comparison->partners =
        NEW_ARRAY(comparison->scratch, const ObservedObject *, expected->objects.count);
    for (size_t i = 0; i < expected->objects.count; i++) {
        const char *name = expected->objects.items[i].global;
        if (name)
            comparison->partners[i] = find_global(actual, &by_name, i, name);
        else if (i < actual->objects.count)
            comparison->partners[i] = &actual->objects.items[i];
    }
}

static bool word_is_known(const ObservedBytes *bytes, uint64_t offset) {
    for (uint64_t at = offset; at < offset + POINTER_SIZE; at++)
        if (at >= bytes->size || known_bits(bytes, at) != 0xff)
            return false;
    return true;
}

// `found` is the pointer that an interpreted run has in the same place, if any.
static bool pointer_matches(const ObservationDiff *comparison, const ObservedPointer *wanted,
                            const ObservedBytes *actual, const ObservedPointer *found) {
    const ObservedObject *target = comparison->partners[wanted->object];
    if (!target || wanted->offset + POINTER_SIZE > actual->size)
        return true;
    if (found)
        return &comparison->actual->objects.items[found->object] == target &&
               found->object_offset == wanted->object_offset;
    if (comparison->actual->interpreted)
        return !word_is_known(actual, wanted->offset) && !is_undefined(actual, wanted->offset);
    uint64_t address;
    memcpy(&address, actual->bytes + wanted->offset, sizeof address);
    return address == target->address + (uint64_t)wanted->object_offset;
}

// Returns false, with the offset of the word that differs, if `actual` is certainly wrong.
static bool bytes_match(const ObservationDiff *comparison, const ObservedBytes *expected,
                        const ObservedBytes *actual, uint64_t *offset) {
    uint64_t size = expected->size < actual->size ? expected->size : actual->size;
    bool identical = !size || (!actual->undefined && !memcmp(expected->bytes, actual->bytes, size));
    for (uint64_t at = 0; at < size && !identical; at++) {
        uint8_t wrong = (expected->bytes[at] ^ actual->bytes[at]) & known_bits(actual, at);
        if (known_bits(expected, at) & (is_undefined(actual, at) ? 0xff : wrong)) {
            *offset = at - at % POINTER_SIZE;
            return false;
        }
    }
    const ObservedPointer *others = actual->pointers.items;
    for (size_t i = 0, j = 0; i < expected->pointers.count; i++) {
        *offset = expected->pointers.items[i].offset;
        while (j < actual->pointers.count && others[j].offset < *offset)
            j++;
        bool found = j < actual->pointers.count && others[j].offset == *offset;
        if (!pointer_matches(comparison, &expected->pointers.items[i], actual,
                             found ? &others[j] : NULL))
            return false;
    }
    for (size_t j = 0; j < actual->pointers.count; j++) {
        *offset = others[j].offset;
        if (word_is_known(expected, *offset))
            return false;
    }
    return true;
}

static bool report_words(const ObservationDiff *comparison, const ObservedBytes *expected,
                         const ObservedBytes *actual, uint64_t offset) {
    strbuf_puts(comparison->difference, ": expected ");
    describe_word(comparison->difference, comparison->expected, expected, offset);
    strbuf_puts(comparison->difference, ", got ");
    describe_word(comparison->difference, comparison->actual, actual, offset);
    return false;
}

static bool endings_match(const ObservationDiff *comparison) {
    const Observation *expected = comparison->expected, *actual = comparison->actual;
    StrBuf *out = comparison->difference;
    if (expected->ending != actual->ending) {
        strbuf_printf(out, "should have %s, but ", ending_names[expected->ending]);
        describe_ending(out, actual);
        return false;
    }
    uint64_t offset;
    if (bytes_match(comparison, &expected->result, &actual->result, &offset))
        return true;
    strbuf_puts(out, expected->ending == ENDED_EXIT ? "exit status" : "return value");
    return report_words(comparison, &expected->result, &actual->result, offset);
}

static bool outputs_match(const ObservationDiff *comparison) {
    const Observation *expected = comparison->expected, *actual = comparison->actual;
    size_t at = 0, line = 0;
    for (; at < expected->output_size && at < actual->output_size; at++) {
        if (expected->output[at] != actual->output[at])
            break;
        if (expected->output[at] == '\n' || at - line > SHOWN_TEXT / 2)
            line = at + 1;
    }
    if (at == expected->output_size && at == actual->output_size)
        return true;
    strbuf_puts(comparison->difference, "output: expected ");
    describe_text(comparison->difference, expected, line);
    strbuf_puts(comparison->difference, ", got ");
    describe_text(comparison->difference, actual, line);
    return false;
}

static bool memories_match(const ObservationDiff *comparison) {
    for (size_t i = 0; i < comparison->expected->objects.count; i++) {
        const ObservedBytes *expected = &comparison->expected->objects.items[i].contents;
        const ObservedObject *partner = comparison->partners[i];
        uint64_t offset;
        if (!partner || bytes_match(comparison, expected, &partner->contents, &offset))
            continue;
        describe_object(comparison->difference, comparison->expected, i);
        strbuf_printf(comparison->difference, " at offset %" PRIu64, offset);
        return report_words(comparison, expected, &partner->contents, offset);
    }
    return true;
}

static const Event *next_event(const Observation *seen, size_t *at, bool with_volatile) {
    while (*at < seen->events.count) {
        const Event *event = &seen->events.items[(*at)++];
        if (with_volatile || event->kind == EVENT_CALL)
            return event;
    }
    return NULL;
}

static bool events_match(const ObservationDiff *comparison) {
    const Observation *expected = comparison->expected, *actual = comparison->actual;
    bool with_volatile =
        actual->interpreted && !expected->copied_volatile && !actual->copied_volatile;
    for (size_t i = 0, j = 0, number = 1;; number++) {
        const Event *wanted = next_event(expected, &i, with_volatile);
        const Event *found = next_event(actual, &j, with_volatile);
        if (!wanted && !found)
            return true;
        if (wanted && found && wanted->kind == found->kind && wanted->subject == found->subject &&
            !((wanted->value ^ found->value) & ~(wanted->unknown | found->unknown)))
            continue;
        strbuf_printf(comparison->difference, "event %zu: expected ", number);
        describe_event(comparison->difference, wanted);
        strbuf_puts(comparison->difference, ", got ");
        describe_event(comparison->difference, found);
        return false;
    }
}

static bool no_call_is_speculated(const ObservationDiff *comparison) {
    const Observation *expected = comparison->expected, *actual = comparison->actual;
    if (!actual->opaque_calls.count)
        return true;
    Map made = {.arena = comparison->scratch};
    for (size_t i = 0; i < expected->opaque_calls.count; i++)
        map_set(&made, expected->opaque_calls.items[i].hash, expected);
    for (size_t i = 0; i < actual->opaque_calls.count; i++) {
        const OpaqueCall *call = &actual->opaque_calls.items[i];
        if (map_get(&made, call->hash))
            continue;
        strbuf_printf(comparison->difference,
                      "calls @%s, which is not speculatable, with arguments that the original "
                      "never passes",
                      call->callee);
        return false;
    }
    return true;
}

bool observation_refines(const Observation *expected, const Observation *actual,
                         StrBuf *difference) {
    if (actual->ending == ENDED_INDETERMINATE || actual->ending == ENDED_UNSUPPORTED)
        return true;
    Arena scratch = {0};
    StrBuf unwanted = {.arena = &scratch};
    ObservationDiff comparison = {.expected = expected,
                                  .actual = actual,
                                  .scratch = &scratch,
                                  .difference = difference ? difference : &unwanted};
    match_objects(&comparison);
    bool refines = endings_match(&comparison) && outputs_match(&comparison) &&
                   memories_match(&comparison) && events_match(&comparison) &&
                   no_call_is_speculated(&comparison);
    arena_free(&scratch);
    return refines;
}
