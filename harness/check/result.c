#include "harness/check/result.h"

#include "harness/cli/output.h"
#include "results/report/escape.h"

#include <string.h>

AttributedVec checked_findings(const Check *check, const Checked *one) {
    return attribute_findings(check->call->arena, &one->verdict,
                              check->base ? &check->base->verdict : NULL);
}

size_t check_gravest(const Check *check) {
    static const int gravity[] = {[VERDICT_OK] = 0,
                                  [VERDICT_INCONCLUSIVE] = 1,
                                  [VERDICT_UNSUPPORTED] = 2,
                                  [VERDICT_FINDING] = 3};
    size_t worst = 0;
    for (size_t i = 1; i < check->tested_count; i++)
        if (gravity[check->all[i].verdict.kind] > gravity[check->all[worst].verdict.kind])
            worst = i;
    return worst;
}

static const char *name_of(const Verdict *verdict) {
    return verdict_name(verdict->kind, verdict->findings.items);
}

static const char *witnesses_text(Arena *arena, unsigned witnesses) {
    StrBuf text = {.arena = arena};
    for (Witness witness = 0; witness < WITNESS_COUNT; witness++)
        if (witnesses >> witness & 1)
            strbuf_printf(&text, "%s%s", text.length ? "," : "", witness_name(witness));
    return strbuf_text(&text);
}

// The names of the functions, or NULL.
static const char *replaced_undef(Arena *arena, const Checked *one) {
    StrBuf names = {.arena = arena};
    for (Arch arch = 0; arch < ARCH_COUNT && !names.length; arch++) {
        const StringVec *replaced = &one->program->readings[arch].replaced_undef;
        for (size_t i = 0; i < replaced->count; i++)
            strbuf_printf(&names, "%s@%s", i ? ", " : "", replaced->items[i]);
    }
    return names.length ? names.data : NULL;
}

static const char *replaced_layout(const Checked *one) {
    const Case *test = program_any_case(one->program);
    return test ? test->module->foreign_layout : NULL;
}

static json_t *json_unless_empty(const char *text) {
    return json_of_text(text && *text ? text : NULL);
}

static json_t *finding_to_json(Arena *arena, Attributed found) {
    const Finding *finding = found.finding;
    json_t *object = json_object();
    json_object_set_new(object, "kind", json_string(finding_kind_name(finding->kind)));
    json_object_set_new(object, "pass", json_unless_empty(finding->pass));
    json_object_set_new(object, "targets", json_of_list(arches_text(arena, finding->targets)));
    json_object_set_new(object, "transformation", json_unless_empty(finding->transformation));
    json_object_set_new(object, "summary", json_of_text(finding->summary));
    json_object_set_new(object, "expected", json_of_text(finding->expected));
    json_object_set_new(object, "actual", json_of_text(finding->actual));
    if (found.attribution)
        json_object_set_new(object, "attribution",
                            json_string(attribution_name(found.attribution)));
    return object;
}

static json_t *functions_to_json(const Verdict *verdict) {
    json_t *all = json_array();
    for (size_t i = 0; i < verdict->functions.count; i++) {
        const FunctionVerdict *function = &verdict->functions.items[i];
        json_array_append_new(
            all, json_pack("{so ss so sI so}", "name", json_of_text(function->name), "verdict",
                           verdict_name(function->kind, function->finding), "pass",
                           json_unless_empty(function->finding ? function->finding->pass : NULL),
                           "inputs", (json_int_t)function->inputs, "reason",
                           json_unless_empty(function->reason)));
    }
    return all;
}

static bool both_judged(const Check *check) {
    return is_reached(check->all[0].verdict.kind) && is_reached(check->base->verdict.kind);
}

static bool code_differs(const Check *check) {
    return check->all[0].verdict.code_hash != check->base->verdict.code_hash;
}

static void add_comparison(json_t *object, const Check *check) {
    AttributedVec found = checked_findings(check, check->all);
    const Verdict *base = &check->base->verdict;
    json_object_set_new(
        object, "attribution",
        json_of_text(found.count ? attribution_name(found.items[0].attribution) : NULL));
    json_object_set_new(
        object, "against",
        json_pack("{so ss so so}", "compiler", json_of_text(check->base->toolchain->text),
                  "verdict", name_of(base), "detail", json_unless_empty(base->skip.detail),
                  "different",
                  both_judged(check) ? json_boolean(code_differs(check)) : json_null()));
}

// `targets` are those that fail, or else those that were tried.
static json_t *checked_to_json(const Check *check, const Checked *one) {
    Arena *arena = check->call->arena;
    const Verdict *verdict = &one->verdict;
    json_t *findings = json_array();
    ArchSet failing = 0;
    for (size_t i = 0; i < verdict->findings.count; i++)
        failing |= verdict->findings.items[i].targets;
    AttributedVec found = checked_findings(check, one);
    for (size_t i = 0; i < found.count; i++)
        json_array_append_new(findings, finding_to_json(arena, found.items[i]));
    json_t *object = json_object();
    json_object_set_new(object, "verdict", json_string(name_of(verdict)));
    json_object_set_new(object, "pass",
                        json_unless_empty(failing ? verdict->findings.items[0].pass : NULL));
    json_object_set_new(
        object, "targets",
        json_of_list(arches_text(arena, failing ? failing : verdict_arches(verdict))));
    json_object_set_new(object, "compiler", json_of_text(one->toolchain->text));
    json_object_set_new(object, "witnesses",
                        json_of_list(witnesses_text(arena, verdict->witnesses)));
    json_object_set_new(object, "inputs", json_integer((json_int_t)verdict->inputs));
    json_object_set_new(object, "output", json_of_text(verdict->output));
    bool reached = is_reached(verdict->kind);
    json_object_set_new(object, "reason",
                        json_unless_empty(reached ? NULL : skip_text(&verdict->skip)));
    json_object_set_new(object, "detail", json_unless_empty(reached ? NULL : verdict->skip.detail));
    json_object_set_new(object, "findings", findings);
    json_object_set_new(object, "ending", json_of_text(verdict->ending));
    json_object_set_new(object, "missing_symbol", json_of_text(one->program->missing_symbol));
    json_object_set_new(object, "as_written", json_boolean(verdict->as_written));
    json_object_set_new(object, "only_as_ir", json_of_text(verdict->why_no_code));
    json_object_set_new(object, "replaced_layout", json_of_text(replaced_layout(one)));
    json_object_set_new(object, "replaced_undef", json_of_text(replaced_undef(arena, one)));
    json_object_set_new(object, "functions", functions_to_json(verdict));
    return object;
}

json_t *check_to_json(const Check *check) {
    json_t *object = checked_to_json(check, &check->all[check_gravest(check)]);
    json_t *all = json_array();
    for (size_t i = 0; i < check->tested_count; i++)
        json_array_append_new(all, checked_to_json(check, &check->all[i]));
    if (check->base)
        add_comparison(object, check);
    if (check->tested_count > 1)
        json_object_set(object, "compilers", all);
    json_decref(all);
    return object;
}

static void print_base(const Check *check) {
    Arena *arena = check->call->arena;
    const Verdict *base = &check->base->verdict;
    print_field(arena, "against",
                arena_printf(arena, "%s: %s", check->base->toolchain->text, name_of(base)));
    if (both_judged(check))
        print_field(arena, "code", code_differs(check) ? "differs" : "the same");
    else if (!is_reached(base->kind))
        print_field(arena, "base's reason", base->skip.detail);
}

static size_t functions_tested(const Verdict *verdict) {
    size_t tested = 0;
    for (size_t i = 0; i < verdict->functions.count; i++)
        tested += !verdict->functions.items[i].reason;
    return tested;
}

static void print_headline(const Check *check, const Verdict *verdict) {
    size_t count = verdict->functions.count, tested = functions_tested(verdict);
    printf("%s: %s", escape_line(check->call->arena, check->file.name), name_of(verdict));
    if (count > 1)
        printf(" (%zu of %zu functions tested)", tested, count);
    putchar('\n');
}

// Functions that fail alike share one finding, which describes only the first of them.
static bool is_described(const Verdict *verdict, const Finding *finding) {
    for (size_t i = 0; i < verdict->findings.count; i++)
        if (strcmp(verdict->findings.items[i].summary, finding->summary) == 0)
            return true;
    return false;
}

static void print_functions(Arena *arena, const Verdict *verdict) {
    StrBuf lines = {.arena = arena};
    for (size_t i = 0; i < verdict->functions.count; i++) {
        const FunctionVerdict *function = &verdict->functions.items[i];
        strbuf_printf(&lines, "%s@%s: %s", i ? "\n" : "", escape_line(arena, function->name),
                      verdict_name(function->kind, function->finding));
        if (function->finding && *function->finding->pass)
            strbuf_printf(&lines, " in %s", function->finding->pass);
        if (function->finding && !is_described(verdict, function->finding))
            strbuf_printf(&lines, ": %s", escape_line(arena, function->finding->summary));
        if (function->reason && verdict->functions.count > 1)
            strbuf_printf(&lines, ": %s", escape_line(arena, function->reason));
    }
    print_field(arena, "functions", lines.data);
}

// How what was tested differs from what the user may expect.
static void print_caveats(Arena *arena, const Checked *one) {
    const Verdict *verdict = &one->verdict;
    if (!is_reached(verdict->kind) || !verdict->inputs)
        return;
    if (!verdict->as_written && one->toolchain->reads_c)
        print_field(
            arena, "ran",
            "the functions as loopfuzz prints them again; the file itself was only compiled");
    if (one->program->missing_symbol)
        print_field(arena, "missing symbol",
                    arena_printf(arena, "nothing defines %s, so a model stands for it",
                                 one->program->missing_symbol));
    print_field(arena, "ends with", verdict->ending);
    if (verdict->why_no_code)
        print_field(arena, "only as IR", verdict->why_no_code);
    if (replaced_layout(one))
        print_field(
            arena, "data layout",
            arena_printf(arena, "the target's, and not the file's \"%s\"", replaced_layout(one)));
    if (replaced_undef(arena, one))
        print_field(arena, "undef",
                    arena_printf(arena, "replaced by inputs in %s, as no run was defined",
                                 replaced_undef(arena, one)));
}

static const char *first_line(Arena *arena, const char *text) {
    enum { MOST_BYTES = 80 };
    size_t length = strnlen(text, MOST_BYTES), line = strcspn(text, "\n");
    length = line < length ? line : length;
    bool is_all = !text[length] || strcmp(text + length, "\n") == 0;
    return arena_printf(arena, "%.*s%s", (int)length, text, is_all ? "" : " ...");
}

static void print_checked(const Check *check, const Checked *one) {
    Arena *arena = check->call->arena;
    const Verdict *verdict = &one->verdict;
    const char *after = check->call->options[OPTION_AFTER].text;
    print_headline(check, verdict);
    print_field(arena, after ? "after" : "compiler", after ? after : one->toolchain->text);
    print_field(arena, "witnesses", witnesses_text(arena, verdict->witnesses));
    print_caveats(arena, one);
    if (verdict->inputs)
        print_field(arena, "inputs", arena_printf(arena, "%zu", verdict->inputs));
    if (verdict->kind == VERDICT_OK && verdict->output)
        print_field(arena, "output", first_line(arena, verdict->output));
    if (verdict->kind == VERDICT_OK)
        print_field(arena, "targets", arches_text(arena, verdict_arches(verdict)));
    else if (verdict->kind != VERDICT_FINDING)
        print_field(arena, "reason", verdict->skip.detail);
    print_functions(arena, verdict);
    if (check->base)
        print_base(check);
    AttributedVec found = checked_findings(check, one);
    for (size_t i = 0; i < found.count; i++) {
        const Finding *finding = found.items[i].finding;
        printf("\n%s on %s\n", finding_kind_name(finding->kind),
               arches_text(arena, finding->targets));
        print_field(arena, "attribution", attribution_name(found.items[i].attribution));
        if (found.items[i].attribution != ATTRIBUTION_FIXED &&
            strcmp(finding->compiler, one->toolchain->text) != 0)
            print_field(arena, "confirmed with", finding->compiler);
        print_field(arena, "pass", finding->pass);
        print_field(arena, "transformation", finding->transformation);
        print_field(arena, "difference", finding->summary);
        print_field(arena, "expected", finding->expected);
        print_field(arena, "actual", finding->actual);
    }
}

// The gravest comes first, so that the first line agrees with the exit status.
void check_print(const Check *check) {
    size_t first = check_gravest(check);
    print_checked(check, &check->all[first]);
    for (size_t i = 0; i < check->tested_count; i++) {
        if (i == first)
            continue;
        putchar('\n');
        print_checked(check, &check->all[i]);
    }
}

const char *checked_detail(const Check *check, const Checked *one) {
    Arena *arena = check->call->arena;
    const Verdict *verdict = &one->verdict;
    if (verdict->kind == VERDICT_FINDING) {
        Attributed found = checked_findings(check, one).items[0];
        const char *pass = found.finding->pass;
        return arena_printf(arena, "%s%s%s%s%son %s: %s",
                            found.attribution ? attribution_name(found.attribution) : "",
                            found.attribution ? ", " : "", *pass ? "in " : "", pass,
                            *pass ? " " : "", arches_text(arena, found.finding->targets),
                            found.finding->summary);
    }
    size_t count = verdict->functions.count, tested = functions_tested(verdict);
    if (verdict->kind != VERDICT_OK)
        return verdict->skip.detail;
    if (tested < count)
        return arena_printf(arena, "%zu of %zu functions tested", tested, count);
    if (one->program->missing_symbol)
        return arena_printf(arena, "with a model for %s", one->program->missing_symbol);
    return verdict->ending ? arena_printf(arena, "ends with %s", verdict->ending) : NULL;
}
