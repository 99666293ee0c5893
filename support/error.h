// Errors travel as values. A function that can fail takes an Error as its last parameter and
// returns false or NULL. The message names the file, the cause and, if there is one, the remedy.
#ifndef SUPPORT_ERROR_H
#define SUPPORT_ERROR_H

#include "support/arena.h"

typedef enum ErrorKind {
    ERROR_NONE,
    ERROR_INPUT,       // bad usage, or malformed or oversized input
    ERROR_UNSUPPORTED, // valid input that lies outside our IR
    ERROR_ENVIRONMENT, // a missing tool, a dead qemu, a full disk
    ERROR_INVALID_IR,  // a verifier or the allocation checker objects
} ErrorKind;

typedef struct Error {
    ErrorKind kind;
    char message[1024];
    char topic[64]; // may be empty: a few words to count by, such as "unsupported: vector type"
} Error;

// Both return false, so that a caller can `return error_set(...)`.
bool error_set(Error *error, ErrorKind kind, const char *format, ...) PRINTF_LIKE(3, 4);
// Sets the topic of an error that is set.
void error_set_topic(Error *error, const char *text, size_t length);
// Puts the formatted text and ": " in front of the message.
bool error_prefix(Error *error, const char *format, ...) PRINTF_LIKE(2, 3);

#endif
