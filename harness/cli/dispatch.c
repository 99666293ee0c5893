// Parsing with popt, and --help.
#include "harness/cli/dispatch.h"

#include "harness/cli/catalog.h"
#include "harness/cli/destination.h"
#include "harness/cli/manual.h"
#include "harness/version.h"
#include "ir/compiler/options.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void print_overview(FILE *stream) {
    fputs("loopfuzz finds and tracks bugs in loop code motion.\n\n"
          "Usage: loopfuzz COMMAND [OPTION...]\n"
          "       loopfuzz COMMAND --help\n"
          "       loopfuzz --version | --manual\n\n",
          stream);
    for (size_t i = 0; i < subcommand_count; i++)
        fprintf(stream, "  %-8s %s\n", subcommands[i]->name, subcommands[i]->summary);
    fputs("\nExit status: 0 nothing wrong, 1 a finding, 2 bad usage or input,\n"
          "3 the environment failed, 4 inconclusive.\n\n"
          "Example:\n  loopfuzz run --time 10m\n",
          stream);
}

static void print_option(Arena *arena, const struct poptOption *option) {
    enum { NAME_WIDTH = 28 };
    StrBuf name = {.arena = arena};
    if (option->shortName)
        strbuf_printf(&name, "-%c%s", option->shortName, option->longName ? ", " : "");
    if (option->longName)
        strbuf_printf(&name, "--%s%s", option->longName, option->argDescrip ? " " : "");
    strbuf_puts(&name, option->argDescrip ? option->argDescrip : "");
    if (name.length > NAME_WIDTH)
        printf("  %s\n  %*s  %s\n", name.data, NAME_WIDTH, "", option->descrip);
    else
        printf("  %-*s  %s\n", NAME_WIDTH, name.data, option->descrip);
}

static void print_help(Arena *arena, const Subcommand *command) {
    printf("loopfuzz %s: %s\n\nUsage: loopfuzz %s [OPTION...]%s%s\n\n", command->name,
           command->summary, command->name, command->operands ? " " : "",
           command->operands ? command->operands : "");
    const struct poptOption *included = NULL;
    for (const struct poptOption *option = subcommand_options(arena, command); option->descrip;
         option++)
        if (option->arg)
            included = option;
        else
            print_option(arena, option);
    if (included) {
        printf("\n%s\n", included->descrip);
        for (const struct poptOption *option = included->arg; option->descrip; option++)
            print_option(arena, option);
    }
    StrBuf more = {.arena = arena};
    if (command->more_help)
        command->more_help(&more);
    printf("%s\nExample:\n  loopfuzz %s\n", strbuf_text(&more), command->example);
}

// It is kept as a word, to be added to each built-in compiler that the command uses.
static bool take_builtin_option(Invocation *call, int code, const char *value) {
    BuiltinOptions scratch = builtin_default_options();
    if (!builtin_options_apply(&scratch, code, value, &call->error))
        return false;
    const struct poptOption *option = builtin_option_table;
    while (option->val != code)
        option++;
    const char *word = !option->longName ? arena_printf(call->arena, "-%c%s", option->shortName,
                                                        value ? value : "")
                       : value ? arena_printf(call->arena, "--%s=%s", option->longName, value)
                               : arena_printf(call->arena, "--%s", option->longName);
    return option_set(call->arena, &call->options[OPTION_BUILTIN], OPTION_BUILTIN, word,
                      &call->error);
}

static bool parse(Invocation *call, const Subcommand *command, int argc, const char **argv) {
    poptContext parser = poptGetContext(NULL, argc, argv, subcommand_options(call->arena, command),
                                        POPT_CONTEXT_NO_EXEC);
    bool ok = true;
    int code = 0;
    while (ok && (code = poptGetNextOpt(parser)) > 0) {
        char *value = poptGetOptArg(parser);
        ok = code >= BUILTIN_OPTION_FIRST
                 ? take_builtin_option(call, code, value)
                 : option_set(call->arena, &call->options[code], code, value, &call->error);
        free(value);
    }
    if (ok && code < -1)
        ok = error_set(&call->error, ERROR_INPUT, "%s: %s; see `loopfuzz %s --help`",
                       poptBadOption(parser, 0), poptStrerror(code), command->name);
    for (const char *operand; (operand = poptGetArg(parser));)
        VEC_PUSH(call->arena, &call->operands, arena_strdup(call->arena, operand));
    poptFreeContext(parser);
    return ok;
}

static Status parse_and_run(Invocation *call, const Subcommand *command, int argc,
                            const char **argv) {
    if (!parse(call, command, argc, argv))
        return command_failed(call);
    if (call->options[OPTION_HELP].given) {
        print_help(call->arena, command);
        return STATUS_OK;
    }
    if (call->operands.count < command->least_operands)
        return command_misused(call, "%s needs %s, as in: loopfuzz %s", command->name,
                               command->operands, command->example);
    if (call->operands.count > command->most_operands)
        return command_misused(call, "unexpected '%s'; see `loopfuzz %s --help`",
                               call->operands.items[command->most_operands], command->name);
    call->works_in_place = command->works_in_place;
    return destinations_check(call) ? command->run(call) : command_failed(call);
}

static Status flush_output(Status status) {
    if (fflush(stdout) == 0 && !ferror(stdout))
        return status;
    fprintf(stderr, "loopfuzz: cannot write to standard output: %s\n", strerror(errno));
    clearerr(stdout);
    return STATUS_ENVIRONMENT;
}

static Status run(Invocation *call, const Subcommand *command, int argc, const char **argv) {
    Status status = flush_output(parse_and_run(call, command, argc, argv));
    return status > STATUS_FINDING && command->trouble_status ? (Status)command->trouble_status
                                                              : status;
}

static Status dispatch_in(Invocation *call, int argc, const char **argv) {
    const char *name = argv[1];
    if (strcmp(name, "--version") == 0) {
        printf("loopfuzz %s\n", loopfuzz_version());
        return STATUS_OK;
    }
    if (strcmp(name, "--manual") == 0) {
        print_manual(call->arena);
        return STATUS_OK;
    }
    if (strcmp(name, "--help") == 0 || strcmp(name, "-h") == 0 || strcmp(name, "help") == 0) {
        if (argc == 2) {
            print_overview(stdout);
            return STATUS_OK;
        }
        call->options[OPTION_HELP].given = true;
        name = argv[2];
    }
    for (size_t i = 0; i < subcommand_count; i++)
        if (strcmp(subcommands[i]->name, name) == 0)
            return run(call, subcommands[i], argc - 1, argv + 1);
    return command_misused(call, "unknown %s '%s'; see `loopfuzz --help`",
                           *name == '-' ? "option" : "command", name);
}

Status dispatch(int argc, const char **argv) {
    if (argc < 2) {
        print_overview(stderr);
        return STATUS_BAD_INPUT;
    }
    Arena arena = {0};
    Status status = dispatch_in(&(Invocation){.arena = &arena}, argc, argv);
    arena_free(&arena);
    return flush_output(status);
}
