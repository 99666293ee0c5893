// The program that a command's operands and options name.
#ifndef HARNESS_CLI_PROGRAM_H
#define HARNESS_CLI_PROGRAM_H

#include "harness/cli/command.h"
#include "runners/toolchain/program.h"

// Whether --args, --stdin or --data is given.
bool gives_run_setup(const Invocation *call);
// Fails with ERROR_INPUT.
bool given_program_file(Invocation *call, ProgramFile *file);
// The same, and then program_read.
const Program *given_program(Invocation *call, const Toolchain *reader, ArchSet arches);
// A paragraph for --help.
void explain_programs(StrBuf *out);

#endif
