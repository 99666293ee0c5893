// The only file that is compiled again for each commit.
#include "harness/version.h"

#include <version_text.h>

const char *loopfuzz_version(void) {
    return VERSION_TEXT;
}
