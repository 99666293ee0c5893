#include "harness/cli/program.h"

#include "gen/files/paths.h"
#include "gen/load.h"

#include <string.h>

bool gives_run_setup(const Invocation *call) {
    const Option *options = call->options;
    return options[OPTION_ARGS].given || options[OPTION_STDIN].given || options[OPTION_DATA].given;
}

bool given_program_file(Invocation *call, ProgramFile *file) {
    ProgramPaths paths = {call->operands, .input = call->options[OPTION_STDIN].text,
                          .data = call->options[OPTION_DATA].texts};
    const StringVec *texts = &call->options[OPTION_ARGS].texts;
    for (size_t i = 0; i < texts->count; i++) {
        const char *text = texts->items[i];
        StringVec words = words_split(call->arena, text);
        if (!words.count && text[strspn(text, " \t\n")])
            return error_set(&call->error, ERROR_INPUT, "--args %s: it is badly quoted", text);
        words_append(call->arena, &paths.arguments, words.items, words.count);
    }
    return program_paths_open(call->arena, &paths, file, &call->error);
}

const Program *given_program(Invocation *call, const Toolchain *reader, ArchSet arches) {
    ProgramFile file;
    return given_program_file(call, &file)
               ? program_read(call->arena, &file, reader, arches, FUEL_FOR_MAIN, &call->error)
               : NULL;
}

void explain_programs(StrBuf *out) {
    strbuf_puts(out,
                "\nSeveral C and C++ files are one program. Its -I, -D and -l flags go in "
                "--compiler.\nEach run gets its own copy of the --data files, and of those that "
                "--args names.\n");
}
