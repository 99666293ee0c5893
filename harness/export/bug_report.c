// The bug report, in Markdown. All text that is not ours goes inside code spans or fenced blocks.
#include "harness/export/bundle.h"

#include "harness/cli/compilers.h"
#include "results/report/escape.h"
#include "support/file.h"

#include <inttypes.h>
#include <string.h>

// A longer text is cut; its file has it all.
enum { MOST_QUOTED_BYTES = 12000 };

// A run of backticks that is longer than any in the text.
static const char *fence_for(Arena *arena, const char *text, size_t least) {
    for (const char *at = text; (at = strchr(at, '`')); at += strspn(at, "`"))
        if (strspn(at, "`") >= least)
            least = strspn(at, "`") + 1;
    return memset(arena_alloc(arena, least + 1), '`', least);
}

static const char *code_span(Arena *arena, const char *raw) {
    const char *text = escape_line(arena, raw), *fence = fence_for(arena, text, 1);
    const char *padding = strchr(text, '`') || !*text ? " " : "";
    return arena_printf(arena, "%s%s%s%s%s", fence, padding, text, padding, fence);
}

static void print_item(StrBuf *out, const char *name, const char *value) {
    if (value && *value)
        strbuf_printf(out, "- %s: %s\n", name, code_span(out->arena, value));
}

static void print_block(StrBuf *out, const char *heading, const char *language, const char *raw) {
    if (!raw || !*raw)
        return;
    const char *text =
        escape_lines(out->arena, arena_strndup(out->arena, raw, strnlen(raw, MOST_QUOTED_BYTES)));
    const char *fence = fence_for(out->arena, text, 3);
    strbuf_printf(out, "\n## %s\n\n%s%s\n%s%s%s\n", heading, fence, language, text,
                  has_suffix(text, "\n") ? "" : "\n", fence);
    if (strlen(raw) > MOST_QUOTED_BYTES)
        strbuf_printf(out, "\nThese are the first %d bytes.\n", MOST_QUOTED_BYTES);
}

// The lines from one that starts with `opening` up to one that starts with `closing`, each time.
static const char *excerpt(Arena *arena, const char *text, const char *opening,
                           const char *closing) {
    StrBuf kept = {.arena = arena};
    bool inside = false;
    char *rest = arena_strdup(arena, text);
    for (const char *line; (line = strsep(&rest, "\n"));) {
        inside |= has_prefix(line, opening);
        if (inside)
            strbuf_printf(&kept, "%s\n", line);
        inside &= !has_prefix(line, closing);
    }
    return kept.data;
}

// A case holds its input in comments, which the file for the compiler lacks.
static void print_input(StrBuf *out, const ExportBundle *bundle) {
    static const char mark[] = ";> ";
    StrBuf input = {.arena = out->arena};
    char *rest = arena_strdup(out->arena, bundle->finding.reproducer);
    for (const char *line; (line = strsep(&rest, "\n"));)
        if (has_prefix(line, mark))
            strbuf_printf(&input, "%s\n", line + strlen(mark));
    if (bundle_find(bundle, "driver.c"))
        print_block(out, "Input, as driver.c gives it", "", input.data);
}

static void print_snapshots(StrBuf *out, const ExportBundle *bundle) {
    const Snapshots *snapshots = &bundle->snapshots;
    print_block(out, "The blamed pass alone", "sh", bundle->pass_command);
    if (!snapshots->after)
        return;
    const char *headings[] = {"Before the pass", "After the pass"};
    const char *texts[] = {snapshots->before, snapshots->after};
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        print_block(out, headings[i], snapshots->is_machine ? "" : "llvm",
                    snapshots->is_machine ? excerpt(out->arena, texts[i], "body:", "...")
                                          : excerpt(out->arena, texts[i], "define ", "}"));
}

static void print_facts(StrBuf *out, const ExportBundle *bundle) {
    Arena *arena = bundle->arena;
    const Finding *finding = &bundle->finding;
    strbuf_printf(
        out, "# %s%s%s with %s\n\n", finding_kind_name(finding->kind), *finding->pass ? " in " : "",
        *finding->pass ? code_span(arena, finding->pass) : "", code_span(arena, finding->compiler));
    print_item(out, "Failure", finding->summary);
    print_item(out, "Blamed step", finding->transformation);
    print_item(out, "Targets", arches_text(arena, finding->targets));
    // Without a good build, the first bad one is only the first that was tried.
    if (bundle->bounds.last_good)
        print_item(out, "First bad build", bundle->bounds.first_bad);
    print_item(out, "Last good build", bundle->bounds.last_good);
    print_item(out, "Reported at", bundle->stored.url);
    print_item(out, "Not seen again at export", bundle->doubt);
    print_block(out, "Note", "", bundle->stored.note);
}

static void print_versions(StrBuf *out, const ExportBundle *bundle) {
    Arena *arena = bundle->arena;
    strbuf_puts(out, "\n## Versions\n\n");
    if (bundle->compiler && !bundle->doubt)
        print_item(out, "Confirmed with", bundle->compiler->version);
    for (size_t i = 0; i < bundle->tools.rows.count; i++) {
        const Cell *row = bundle->tools.rows.items[i];
        print_item(out, code_span(arena, cell_text(arena, &row[0])), cell_text(arena, &row[1]));
    }
}

void bundle_add_report(ExportBundle *bundle) {
    StrBuf out = {.arena = bundle->arena};
    print_facts(&out, bundle);
    print_block(&out, bundle->shown,
                has_suffix(bundle->shown, ".ll")  ? "llvm"
                : has_suffix(bundle->shown, ".c") ? "c"
                                                  : "cpp",
                bundle_find(bundle, bundle->shown)->text);
    print_input(&out, bundle);
    print_block(&out, "Commands", "sh", bundle->commands);
    if (bundle->why_replay)
        strbuf_printf(&out, "\nThis needs loopfuzz, because %s.\n", bundle->why_replay);
    print_block(&out, "Expected", "",
                *bundle->finding.expected ? bundle->finding.expected : "The compilation succeeds.");
    print_block(&out, "Actual", "", bundle->finding.actual);
    print_block(&out, "Output of the commands, against a correct build's", "diff",
                bundle->output_difference);
    print_snapshots(&out, bundle);
    print_versions(&out, bundle);
    strbuf_puts(&out, "\n## Files\n\n");
    for (size_t i = 0; i < bundle->files.count; i++)
        strbuf_printf(&out, "- `%s`: %s\n", bundle->files.items[i].name,
                      bundle->files.items[i].purpose);
    strbuf_printf(&out, "\nFound by loopfuzz, as finding %" PRId64 ".\n", bundle->stored.id);
    bundle_add(bundle, REPORT_NAME, "the bug report", out.data);
}
