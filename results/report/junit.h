// Test results as JUnit XML, which CI servers display. Any bytes may be given as text.
#ifndef RESULTS_REPORT_JUNIT_H
#define RESULTS_REPORT_JUNIT_H

#include "support/strbuf.h"

typedef enum JunitResult { JUNIT_PASSED, JUNIT_FAILURE, JUNIT_ERROR } JunitResult;

typedef struct JunitCase {
    const char *group;
    const char *name;
    JunitResult result;
    // Unless it passed: a word or two, one line, and the whole story.
    const char *type;
    const char *message;
    const char *detail;
    double seconds;
} JunitCase;

void junit_print(StrBuf *out, const char *suite, const JunitCase *cases, size_t count);

#endif
