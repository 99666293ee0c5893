// The tables of commands.def and options.def, in the form that popt takes.
#include "harness/cli/catalog.h"

#include "ir/compiler/options.h"

const Subcommand *const subcommands[] = {
#define COMMAND(name) &name##_command,
#include "harness/commands/commands.def"
#undef COMMAND
};

const size_t subcommand_count = COUNT_OF(subcommands);

static struct poptOption popt_option(OptionId id) {
    static const char letters[OPTION_ID_COUNT] = {
        [OPTION_HELP] = 'h', [OPTION_OUTPUT] = 'o', [OPTION_JOBS] = 'j'};
    const OptionInfo *info = &option_table[id];
    if (id == OPTION_BUILTIN)
        return (struct poptOption){.argInfo = POPT_ARG_INCLUDE_TABLE,
                                   .arg = (void *)builtin_option_table,
                                   .descrip = info->help};
    return (struct poptOption){
        .longName = info->name,
        .shortName = letters[id],
        .argInfo = info->type == TAKES_SWITCH ? POPT_ARG_NONE : POPT_ARG_STRING,
        .val = (int)id,
        .descrip = info->help,
        .argDescrip = info->value,
    };
}

const struct poptOption *subcommand_options(Arena *arena, const Subcommand *command) {
    struct poptOption *table = NEW_ARRAY(arena, struct poptOption, MOST_OPTIONS + 2);
    size_t count = 0;
    for (; count < MOST_OPTIONS && command->options[count]; count++)
        table[count] = popt_option(command->options[count]);
    table[count] = popt_option(OPTION_HELP);
    return table;
}
