// The prose of the manual page, and the commands and options between it.
#include "harness/cli/manual.h"

#include "harness/cli/catalog.h"
#include "harness/version.h"
#include "ir/compiler/options.h"

#include <stdio.h>

static const char opening[] =
    ".SH NAME\n"
    "loopfuzz \\- find, minimize and track bugs in loop code motion\n"
    ".SH SYNOPSIS\n"
    ".B loopfuzz\n"
    ".IR COMMAND \" [\" OPTION ...]\n"
    ".br\n"
    ".B loopfuzz\n"
    ".BR \\-\\-help \" | \" \\-\\-version \" | \" \\-\\-manual\n"
    ".SH DESCRIPTION\n"
    "loopfuzz generates loop nests and compiles them for riscv64 and x86\\-64,\n"
    "with its built-in compiler or with your clang, opt, llc or gcc.\n"
    "It runs the code under qemu and compares the result with an interpreter's.\n"
    "Findings are kept in one SQLite file.\n"
    "Results go to standard output, and progress to standard error.\n"
    ".PP\n"
    "A compiler is written as you would type it.\n"
    "It is split into words and never given to a shell.\n"
    ".SH COMMANDS\n";

static const char closing[] = ".SH EXIT STATUS\n"
                              ".IP 0\nNothing wrong. For a campaign: nothing new or reopened.\n"
                              ".IP 1\nA finding.\n"
                              ".IP 2\nBad usage, or bad or unsupported input.\n"
                              ".IP 3\nThe environment failed: a missing tool, a full disk.\n"
                              ".IP 4\nInconclusive: no input gave a defined, terminating run.\n"
                              ".PP\n"
                              ".B replay\n"
                              "follows\n"
                              ".BR \"git bisect run\" :\n"
                              "0 passes, 1 is the same failure, 125 is anything else.\n"
                              ".SH ENVIRONMENT\n"
                              ".IP PATH\nWhere compilers, qemu and other tools are looked for.\n"
                              ".IP TMPDIR\nWhere temporary files go.\n"
                              ".SH FILES\n"
                              ".IP loopfuzz.db\n"
                              "The default database, in the current folder.\n"
                              "It stores compiler commands, which replaying and resuming run,\n"
                              "so treat one from someone else as you would a script.\n"
                              ".IP share/doc/loopfuzz/\n"
                              "The full documentation, under the installation's prefix.\n"
                              ".SH SEE ALSO\n"
                              ".BR clang (1),\n.BR gcc (1),\n.BR qemu\\-user (1)\n";

// Text that troff prints as it is, wherever on a line it stands.
static const char *literal(Arena *arena, const char *text) {
    StrBuf out = {.arena = arena};
    for (const char *at = text ? text : ""; *at; at++) {
        if (*at == '.' && (at == text || at[-1] == '\n'))
            strbuf_puts(&out, "\\&");
        const char *escape = *at == '\\'   ? "\\e"
                             : *at == '-'  ? "\\-"
                             : *at == '\'' ? "\\(aq"
                             : *at == '`'  ? "\\(ga"
                                           : NULL;
        if (escape)
            strbuf_puts(&out, escape);
        else
            strbuf_putc(&out, *at);
    }
    return strbuf_text(&out);
}

static void print_option(Arena *arena, const struct poptOption *option) {
    fputs(".TP\n", stdout);
    if (option->shortName)
        printf("\\fB\\-%c\\fR%s", option->shortName, option->longName ? ", " : "");
    if (option->longName)
        printf("\\fB\\-\\-%s\\fR%s", literal(arena, option->longName),
               option->argDescrip ? " " : "");
    printf("\\fI%s\\fR\n%s\n", literal(arena, option->argDescrip), literal(arena, option->descrip));
}

static void print_command(Arena *arena, const Subcommand *command) {
    printf(".SS %s %s\n%s\n", command->name, literal(arena, command->operands),
           literal(arena, command->summary));
    bool takes_builtin_options = false;
    for (const struct poptOption *option = subcommand_options(arena, command); option->descrip;
         option++)
        if (option->arg)
            takes_builtin_options = true;
        else if (option->val != OPTION_HELP)
            print_option(arena, option);
    if (takes_builtin_options)
        fputs(".PP\nIt also takes the options of the built-in compiler, below.\n", stdout);

    StrBuf more = {.arena = arena};
    if (command->more_help)
        command->more_help(&more);
    printf(".EX\n%s\nloopfuzz %s\n.EE\n", literal(arena, strbuf_text(&more)),
           literal(arena, command->example));
}

void print_manual(Arena *arena) {
    printf(".TH LOOPFUZZ 1 \"\" \"%s\" \"User Commands\"\n.nh\n.ad l\n%s", loopfuzz_version(),
           opening);
    for (size_t i = 0; i < subcommand_count; i++)
        print_command(arena, subcommands[i]);
    fputs(".SH OPTIONS OF THE BUILT-IN COMPILER\n", stdout);
    for (const struct poptOption *option = builtin_option_table; option->descrip; option++)
        print_option(arena, option);
    fputs(closing, stdout);
}
