// The tests in a folder.
#ifndef GEN_FILES_SUITE_H
#define GEN_FILES_SUITE_H

#include "gen/files/paths.h"
#include "runners/toolchain/toolchain.h"

typedef struct SuiteTest {
    ProgramPaths paths;  // the first source names it
    const Error *defect; // why its NAME.args cannot be used; or NULL
} SuiteTest;

typedef VEC(SuiteTest) SuiteTestVec;

// Each .c, C++, .ll, .bc and .project file in or below the folder is a test, in the order of their
// paths; names that begin with a dot are passed over. But a source without `main` is part of each
// program beside it that needs one of its symbols, and is then no test itself. NAME.args,
// NAME.stdin and the folder NAME.data go with the program NAME.c. `reader` has the flags that the
// sources need. Fails with ERROR_INPUT if the folder cannot be read.
bool suite_find(Arena *arena, const char *folder, const Toolchain *reader, SuiteTestVec *tests,
                Error *error);

#endif
