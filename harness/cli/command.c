// From errors to messages and exit statuses.
#include "harness/cli/command.h"

#include "results/report/escape.h"

#include <stdio.h>

Status command_failed(const Invocation *call) {
    fprintf(stderr, "loopfuzz: %s\n", escape_lines(call->arena, call->error.message));
    switch (call->error.kind) {
    case ERROR_INPUT:
    case ERROR_UNSUPPORTED:
        return STATUS_BAD_INPUT;
    case ERROR_INVALID_IR:
        return STATUS_FINDING;
    default:
        return STATUS_ENVIRONMENT;
    }
}

Status command_misused(Invocation *call, const char *format, ...) {
    va_list args;
    va_start(args, format);
    error_set(&call->error, ERROR_INPUT, "%s", arena_vprintf(call->arena, format, args));
    va_end(args);
    return command_failed(call);
}
