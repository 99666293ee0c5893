#include "support/error.h"

#include <stdio.h>
#include <string.h>

bool error_set(Error *error, ErrorKind kind, const char *format, ...) {
    // Through a copy, since the old message may be one of the arguments.
    Error fresh = {.kind = kind};
    va_list args;
    va_start(args, format);
    vsnprintf(fresh.message, sizeof fresh.message, format, args);
    va_end(args);
    *error = fresh;
    return false;
}

void error_set_topic(Error *error, const char *text, size_t length) {
    snprintf(error->topic, sizeof error->topic, "%.*s", (int)length, text);
}

bool error_prefix(Error *error, const char *format, ...) {
    char prefix[sizeof error->message];
    va_list args;
    va_start(args, format);
    vsnprintf(prefix, sizeof prefix, format, args);
    va_end(args);
    Error old = *error;
    error_set(error, old.kind, "%s: %s", prefix, old.message);
    error_set_topic(error, old.topic, strlen(old.topic));
    return false;
}
