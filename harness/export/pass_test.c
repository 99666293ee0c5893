// A lit test that runs the blamed pass alone. Nobody knows yet what a repaired pass makes of the
// code, so the test asks for the one result that is surely right: no change.
#include "harness/export/bundle.h"

#include "harness/export/shell.h"
#include "harness/replay/replay.h"
#include "results/report/escape.h"
#include "support/file.h"

#include <string.h>

typedef const char *Quote(Arena *arena, const char *word);

// lit substitutes after a percent sign, and a RUN line ends at a line break.
static const char *lit_word(Arena *arena, const char *word) {
    StrBuf text = {.arena = arena};
    for (const char *c = shell_word(arena, escape_line(arena, word)); *c; c++)
        strbuf_printf(&text, *c == '%' ? "%%%c" : "%c", *c);
    return text.data;
}

// Only the value of -name=value is quoted, as LLVM's tests write it and its update scripts expect.
static const char *quote_value(Arena *arena, const char *word, Quote *quote) {
    size_t name = strspn(word, "-abcdefghijklmnopqrstuvwxyz");
    if (word[0] != '-' || word[name] != '=' || !word[name + 1])
        return quote(arena, word);
    return arena_printf(arena, "%.*s=%s", (int)name, word, quote(arena, word + name + 1));
}

// Without its input and output.
static const char *pass_command(const ExportBundle *bundle, Quote *quote) {
    const Toolchain *compiler = bundle->compiler;
    StringVec words = compiler->ops->pass_command(
        bundle->arena, compiler,
        first_platform(bundle->target ? bundle->target : bundle->finding.targets),
        bundle->finding.pass, bundle->snapshots.is_machine);
    StrBuf out = {.arena = bundle->arena};
    for (size_t i = 0; i < words.count; i++)
        strbuf_printf(&out, "%s%s", i ? " " : "",
                      quote_value(bundle->arena, words.items[i], quote));
    return out.data;
}

// An instruction or a label, without what a tool may number anew. Empty for any other line.
static const char *checked_part(Arena *arena, const char *line, bool is_machine) {
    static const char *const ends[] = {";", ", !", " #", " ::"};
    char *part = arena_strdup(arena, line + strspn(line, " "));
    for (size_t i = 0; i < COUNT_OF(ends); i++) {
        char *end = strstr(part, ends[i]);
        if (end)
            *end = '\0';
    }
    for (size_t length = strlen(part); length && part[length - 1] == ' ';)
        part[--length] = '\0';
    return is_machine && (has_prefix(part, "successors:") || has_prefix(part, "liveins:")) ? ""
                                                                                           : part;
}

static void print_checks(StrBuf *out, const char *code, bool is_machine, bool with_bodies) {
    bool inside = false;
    char *rest = arena_strdup(out->arena, code);
    for (const char *line; (line = strsep(&rest, "\n"));) {
        bool opens = has_prefix(line, is_machine ? "body:" : "define ");
        inside &= !has_prefix(line, is_machine ? "..." : "}");
        const char *part = inside ? checked_part(out->arena, line, is_machine) : "";
        if (opens)
            part = is_machine ? "body:"
                              : arena_strndup(out->arena, strchr(line, '@'),
                                              strcspn(strchr(line, '@'), "(") + 1);
        if (*part)
            strbuf_printf(out, "%c CHECK%s: %s\n", is_machine ? '#' : ';',
                          strstr(part, "[[") || strstr(part, "{{") ? "{LITERAL}" : "", part);
        inside |= opens && with_bodies;
    }
}

static const char *lit_test(const ExportBundle *bundle, const Snapshots *snapshots) {
    bool is_machine = snapshots->is_machine;
    char comment = is_machine ? '#' : ';';
    StrBuf out = {.arena = bundle->arena};
    strbuf_printf(&out, "%c RUN: %s %%s -o - | FileCheck %%s\n", comment,
                  pass_command(bundle, lit_word));
    // A crash or an objection from the verifier fails the test by itself.
    bool with_bodies = bundle->finding.kind == FINDING_MISCOMPILE;
    if (with_bodies)
        strbuf_printf(&out,
                      "%c The checks ask that the pass leave the code alone. Once it is repaired, "
                      "regenerate them\n%c with %s.\n",
                      comment, comment,
                      is_machine ? "update_mir_test_checks.py" : "update_test_checks.py");
    strbuf_putc(&out, '\n');
    print_checks(&out, snapshots->before, is_machine, with_bodies);
    strbuf_printf(&out, "\n%s", snapshots->before);
    return out.data;
}

void bundle_add_pass_test(ExportBundle *bundle) {
    const Snapshots *snapshots = &bundle->snapshots;
    if (!snapshots->before)
        return;
    bool is_machine = snapshots->is_machine;
    const char *before = is_machine ? "before.mir" : "before.ll";
    bundle_add(bundle, before, "the code before the blamed pass", snapshots->before);
    if (snapshots->after)
        bundle_add(bundle, is_machine ? "after.mir" : "after.ll", "the code after it",
                   snapshots->after);
    if (!bundle->compiler->ops->pass_command)
        return;
    bundle->pass_command =
        arena_printf(bundle->arena, "%s %s -o -", pass_command(bundle, shell_word), before);
    bundle_add(bundle, is_machine ? "test.mir" : "test.ll", "a lit test of that pass alone",
               lit_test(bundle, snapshots));
}
