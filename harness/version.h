// Which build of loopfuzz this is.
#ifndef HARNESS_VERSION_H
#define HARNESS_VERSION_H

// "0.1.0 (commit 0123456789ab)".
const char *loopfuzz_version(void);

#endif
