// One test suite, in the form that Jenkins, GitLab and GitHub's actions all read.
#include "results/report/junit.h"

#include "results/report/escape.h"
#include "support/file.h"

#include <string.h>

// `text` is UTF-8 without control characters. XML also forbids U+FFFE and U+FFFF.
static void print_text(StrBuf *out, const char *text) {
    for (const char *at = text; *at; at++) {
        if (has_prefix(at, "\xef\xbf\xbe") || has_prefix(at, "\xef\xbf\xbf")) {
            at += 2;
            strbuf_printf(out, "\\xef\\xbf\\x%02x", (unsigned char)*at);
        } else if (strchr("<>&\"'", *at)) {
            strbuf_printf(out, "&#%d;", *at);
        } else {
            strbuf_putc(out, *at);
        }
    }
}

static void print_attribute(StrBuf *out, const char *name, const char *value) {
    strbuf_printf(out, " %s=\"", name);
    print_text(out, escape_line(out->arena, value));
    strbuf_putc(out, '"');
}

static void print_case(StrBuf *out, const JunitCase *test) {
    strbuf_puts(out, "    <testcase");
    print_attribute(out, "classname", test->group);
    print_attribute(out, "name", test->name);
    strbuf_printf(out, " time=\"%.3f\"", test->seconds);
    if (test->result == JUNIT_PASSED) {
        strbuf_puts(out, "/>\n");
        return;
    }
    const char *element = test->result == JUNIT_FAILURE ? "failure" : "error";
    strbuf_printf(out, ">\n      <%s", element);
    print_attribute(out, "type", test->type);
    print_attribute(out, "message", test->message);
    strbuf_putc(out, '>');
    print_text(out, escape_lines(out->arena, test->detail));
    strbuf_printf(out, "</%s>\n    </testcase>\n", element);
}

void junit_print(StrBuf *out, const char *suite, const JunitCase *cases, size_t count) {
    size_t failures = 0, errors = 0;
    for (size_t i = 0; i < count; i++) {
        failures += cases[i].result == JUNIT_FAILURE;
        errors += cases[i].result == JUNIT_ERROR;
    }
    strbuf_puts(out, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites>\n  <testsuite");
    print_attribute(out, "name", suite);
    strbuf_printf(out, " tests=\"%zu\" failures=\"%zu\" errors=\"%zu\">\n", count, failures,
                  errors);
    for (size_t i = 0; i < count; i++)
        print_case(out, &cases[i]);
    strbuf_puts(out, "  </testsuite>\n</testsuites>\n");
}
