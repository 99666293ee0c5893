// opt's -passes as a flat list. opt itself expands default<O3> and the like, and prints
// "a,function<options>(b,loop-mssa(c<options>,d))".
#include "runners/toolchain/llvm/llvm.h"

#include "support/file.h"

#include <string.h>

enum { DEEPEST_NESTING = 16, TEXT_LIMIT = 1 << 20 };

static const char *print_pipeline(Arena *arena, const Tool *opt) {
    StringVec words = {0}, launcher = tool_launcher(arena, opt);
    words_append(arena, &words, launcher.items, launcher.count);
    WORDS_ADD(arena, &words, opt->path);
    words_append(arena, &words, opt->flags.items, opt->flags.count);
    WORDS_ADD(arena, &words, "-print-pipeline-passes", "-disable-output", "-disable-verify",
              "/dev/null");
    Command command = {
        .argv = words.items,
        .limits = {.cpu_seconds = DEFAULT_COMPILE_SECONDS, .output_bytes = TEXT_LIMIT}};
    ProcessResult process;
    return process_run(arena, &command, &process, &(Error){0}) && process_succeeded(&process)
               ? strbuf_text(&process.out)
               : "";
}

// What the passes inside an adaptor run on. One that only repeats them changes nothing.
static const char *unit_inside(const char *adaptor, const char *outside) {
    static const char *const units[] = {"cgscc", "function", "loop", "loop-mssa"};
    for (size_t i = 0; i < COUNT_OF(units); i++)
        if (strcmp(adaptor, units[i]) == 0)
            return units[i];
    return outside;
}

PipelinePassVec opt_pipeline(Arena *arena, const Toolchain *toolchain) {
    const Tool *opt = &as_external(toolchain)->tools[TOOL_OPT];
    PipelinePassVec passes = {0};
    const char *units[DEEPEST_NESTING + 1] = {0};
    const PassGroup *group = NULL;
    size_t depth = 0;
    for (const char *at = opt->name ? print_pipeline(arena, opt) : ""; *at && *at != '\n';) {
        size_t length = strcspn(at, ",()\n");
        const char *name = arena_strndup(arena, at, strcspn(at, "<,()\n"));
        if (at[length] == '(' && depth == DEEPEST_NESTING)
            return (PipelinePassVec){0};
        const char *text = arena_strndup(arena, at, length);
        if (at[length] == '(') {
            group = arena_copy(arena, &(PassGroup){text, group}, sizeof *group);
            units[depth + 1] = unit_inside(name, units[depth]);
            depth++;
        } else if (length) {
            VEC_PUSH(arena, &passes, (PipelinePass){name, text, units[depth], group});
        }
        if (at[length] == ')' && group) {
            group = group->outer;
            depth--;
        }
        at += length + (at[length] && at[length] != '\n');
    }
    return passes;
}

static void append_pass(StrBuf *out, const PipelinePass *pass, bool is_alone) {
    if (!pass->unit || (is_alone && strcmp(pass->unit, "function") == 0))
        strbuf_puts(out, pass->text);
    else if (has_prefix(pass->unit, "loop") && !is_alone)
        strbuf_printf(out, "function(%s(%s))", pass->unit, pass->text);
    else
        strbuf_printf(out, "%s(%s)", pass->unit, pass->text);
}

static bool is_within(const PassGroup *inner, const PassGroup *group) {
    while (inner && inner != group)
        inner = inner->outer;
    return inner == group;
}

// Those that the pass before, which is in `last`, has not opened.
static void open_groups(StrBuf *out, const PassGroup *group, const PassGroup *last) {
    if (is_within(last, group))
        return;
    open_groups(out, group->outer, last);
    strbuf_printf(out, "%s(", group->text);
}

static void append_in_groups(StrBuf *out, const PipelinePass *pass, const PassGroup *last,
                             const PassGroup *next) {
    open_groups(out, pass->group, last);
    strbuf_puts(out, pass->text);
    for (const PassGroup *group = pass->group; !is_within(next, group); group = group->outer)
        strbuf_putc(out, ')');
}

const Toolchain *opt_with_passes(Arena *arena, const Toolchain *toolchain, const char *list) {
    StringVec flags = {0};
    WORDS_ADD(arena, &flags, arena_printf(arena, "-passes=%s", list));
    llvm_add_switches(arena, &flags, as_external(toolchain), TOOL_OPT);
    return external_with_flags(arena, toolchain, TOOL_OPT, &flags);
}

const Toolchain *opt_with_pipeline(Arena *arena, const Toolchain *toolchain,
                                   const PipelinePassVec *passes) {
    StrBuf list = {.arena = arena};
    for (size_t i = 0; i < passes->count; i++) {
        strbuf_puts(&list, i ? "," : "");
        const PipelinePass *pass = &passes->items[i];
        if (pass->group && passes->count > 1)
            append_in_groups(&list, pass, i ? pass[-1].group : NULL,
                             i + 1 < passes->count ? pass[1].group : NULL);
        else
            append_pass(&list, pass, passes->count == 1);
    }
    return opt_with_passes(arena, toolchain, strbuf_text(&list));
}

const Toolchain *opt_without_back_end(Arena *arena, const Toolchain *toolchain) {
    const External *external = as_external(toolchain);
    const char *level = tool_level(&external->tools[TOOL_LLC]);
    if (!external->tools[TOOL_OPT].name || (level && strcmp(level, "-O0") == 0))
        return NULL;
    StringVec flags = {0};
    WORDS_ADD(arena, &flags, "-O0");
    llvm_add_switches(arena, &flags, external, TOOL_LLC);
    return external_with_flags(arena, toolchain, TOOL_LLC, &flags);
}
