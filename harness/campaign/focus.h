// --focus: weighing the generator's profiles by how much one pass does to their programs.
#ifndef HARNESS_CAMPAIGN_FOCUS_H
#define HARNESS_CAMPAIGN_FOCUS_H

#include "harness/campaign/source.h"
#include "oracle/oracle.h"

// Sets the source's weights from a fixed sample, so that they depend only on the compiler and the
// targets. Fails with ERROR_INPUT if the pass is not seen to do anything, and with
// ERROR_ENVIRONMENT. A request to stop ends it early.
bool focus_source(ProgramSource *source, Arena *arena, const char *pass, const Toolchain *compiler,
                  const OracleOptions *options, Error *error);

#endif
