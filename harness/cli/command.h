// What a command is, what it is given, and how it reports back.
#ifndef HARNESS_CLI_COMMAND_H
#define HARNESS_CLI_COMMAND_H

#include "harness/cli/options.h"
#include "support/strbuf.h"

typedef enum Status {
    STATUS_OK,
    STATUS_FINDING,
    STATUS_BAD_INPUT,
    STATUS_ENVIRONMENT,
    STATUS_INCONCLUSIVE,
} Status;

// One use of a command. Its options and the number of its operands have been checked.
typedef struct Invocation {
    Arena *arena; // lasts until the command ends
    StringVec operands;
    // OPTION_BUILTIN holds each option of the built-in compiler as one word.
    Option options[OPTION_ID_COUNT];
    bool works_in_place; // as in Subcommand
    Error error;
} Invocation;

enum { MOST_OPTIONS = 32, ANY_NUMBER = INT32_MAX };

typedef struct Subcommand {
    const char *name;
    const char *operands; // as --help shows them
    size_t least_operands;
    size_t most_operands;
    const char *summary; // one line
    const char *example;
    OptionId options[MOST_OPTIONS];
    void (*more_help)(StrBuf *out); // may be NULL
    int trouble_status;             // if set, it replaces the statuses above STATUS_FINDING
    bool works_in_place;            // its output may replace its input, if that is IR
    Status (*run)(Invocation *call);
} Subcommand;

#define COMPILER_OPTIONS OPTION_TARGET, OPTION_COMPILER, OPTION_BUILTIN
#define PROGRAM_OPTIONS OPTION_ARGS, OPTION_STDIN, OPTION_DATA
#define ORACLE_OPTIONS COMPILER_OPTIONS, OPTION_COMPILE_TIMEOUT, OPTION_QEMU_DIR, OPTION_QEMU_CPU

#define COMMAND(name) extern const Subcommand name##_command;
#include "harness/commands/commands.def"
#undef COMMAND

// Prints `call->error` and returns the status that goes with it.
Status command_failed(const Invocation *call);
// The same for a mistake on the command line.
Status command_misused(Invocation *call, const char *format, ...) PRINTF_LIKE(2, 3);

#endif
