// What a whole program's process shows, and whether two agree.
#include "oracle/check/run.h"

#include <signal.h>
#include <string.h>
#include <strings.h>

enum { NAN_PADDING_LIMIT = 64 };

HostedRun hosted_run_of(Arena *arena, const HostedResult *result) {
    const ProcessResult *process = &result->process;
    Observation seen = {.ending = ENDED_OUT_OF_FUEL,
                        .output = strbuf_text(&process->out),
                        .output_size = process->out.length};
    if (process->ending == PROCESS_EXITED) {
        seen.ending = ENDED_EXIT;
        seen.result =
            (ObservedBytes){.size = sizeof process->code,
                            .bytes = arena_copy(arena, &process->code, sizeof process->code)};
    } else if (process->ending == PROCESS_SIGNALED) {
        seen.ending = process->code == SIGABRT ? ENDED_ABORT : ENDED_TRAP;
        seen.detail = signal_name(process->code);
    }
    return (HostedRun){seen, process->err, result->files, process->cpu_seconds};
}

static const char *describe_ending(Arena *arena, const Observation *seen) {
    if (seen->ending == ENDED_EXIT || seen->ending == ENDED_RETURN)
        return arena_printf(arena, "exit status %d", seen->result.bytes[0]);
    return seen->ending == ENDED_ABORT  ? "SIGABRT"
           : seen->ending == ENDED_TRAP ? seen->detail
                                        : "no end";
}

const char *process_ending(Arena *arena, const Observation *seen) {
    bool is_plain = seen->ending == ENDED_EXIT && (!seen->result.size || !seen->result.bytes[0]);
    return is_plain ? NULL : describe_ending(arena, seen);
}

// The length of a printed NaN with its sign and padding, or 0. Correct builds differ in that sign.
static size_t nan_length(const char *text, size_t size) {
    size_t length = 0;
    while (length < size && length < NAN_PADDING_LIMIT && text[length] &&
           strchr(" +-", text[length]))
        length++;
    if (size - length < 3 || strncasecmp(text + length, "nan", 3) != 0)
        return 0;
    for (length += 3; length < size && text[length] == ' ';)
        length++;
    return length;
}

static const char *text_difference(Arena *arena, const char *stream, const char *expected,
                                   size_t expected_size, const char *actual, size_t actual_size) {
    size_t e = 0, a = 0;
    while (e < expected_size && a < actual_size) {
        size_t e_nan = nan_length(expected + e, expected_size - e);
        size_t a_nan = e_nan ? nan_length(actual + a, actual_size - a) : 0;
        if (!a_nan && expected[e] != actual[a])
            break;
        e += a_nan ? e_nan : 1;
        a += a_nan ? a_nan : 1;
    }
    if (e == expected_size && a == actual_size)
        return NULL;
    return arena_printf(arena, "%s differs from byte %zu on", stream, e);
}

static bool ends_alike(const Observation *expected, const Observation *actual, bool any_status) {
    if (expected->ending == ENDED_ABORT || actual->ending != ENDED_EXIT)
        return expected->ending == ENDED_ABORT && actual->ending == ENDED_ABORT;
    return any_status || expected->result.bytes[0] == actual->result.bytes[0];
}

const char *process_difference(Arena *arena, const Observation *expected,
                               const Observation *actual) {
    const ObservedBytes *status = &expected->result;
    bool any_status = expected->ending != ENDED_ABORT &&
                      (status->size == 0 || (status->known && status->known[0] != 0xff));
    if (!ends_alike(expected, actual, any_status))
        return arena_printf(arena, "%s instead of %s", describe_ending(arena, actual),
                            any_status ? "an exit" : describe_ending(arena, expected));
    // abort does not flush what was printed.
    if (expected->ending == ENDED_ABORT)
        return NULL;
    return text_difference(arena, "the output", expected->output, expected->output_size,
                           actual->output, actual->output_size);
}

static const char *files_difference(Arena *arena, const NamedFileVec *expected,
                                    const NamedFileVec *actual) {
    for (size_t i = 0; i < expected->count; i++) {
        const NamedFile *want = &expected->items[i];
        bool is_in_place = i < actual->count && strcmp(actual->items[i].name, want->name) == 0;
        const NamedFile *got =
            is_in_place ? &actual->items[i] : named_file_find(actual, want->name);
        const char *name = arena_printf(arena, "the file %s", want->name);
        const char *difference =
            got ? text_difference(arena, name, want->bytes, want->size, got->bytes, got->size)
                : arena_printf(arena, "%s is missing", name);
        if (difference)
            return difference;
    }
    for (size_t i = 0; actual->count > expected->count && i < actual->count; i++)
        if (!named_file_find(expected, actual->items[i].name))
            return arena_printf(arena, "the file %s should not be there", actual->items[i].name);
    return NULL;
}

const char *run_difference(Arena *arena, const HostedRun *expected, const HostedRun *actual) {
    const char *difference = process_difference(arena, &expected->seen, &actual->seen);
    return difference || expected->seen.ending == ENDED_ABORT
               ? difference
               : files_difference(arena, &expected->files, &actual->files);
}

const char *errors_difference(Arena *arena, const HostedRun *expected, const HostedRun *actual) {
    // qemu has its say about an abort.
    if (expected->seen.ending == ENDED_ABORT)
        return NULL;
    return text_difference(arena, "standard error", strbuf_text(&expected->errors),
                           expected->errors.length, strbuf_text(&actual->errors),
                           actual->errors.length);
}
