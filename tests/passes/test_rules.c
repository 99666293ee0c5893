// Drives rules/*.ll. A line `; RUN PASS,... [OPTION...]: CHECK...` is about the next function:
//
//   +RULE  -RULE              the rule fires, or does not
//   has "TEXT"  lacks "TEXT"  the function, printed afterwards, contains the text, or does not
#include "ir/core/edit/edit.h"
#include "ir/llvm/print.h"
#include "support/file.h"
#include "tests/passes/fixture.h"

#include <string.h>

typedef struct Coverage {
    bool fired[RULE_COUNT];
    bool held_back[RULE_COUNT];
} Coverage;

static const Rule ir_rules[] = {
#define MOVE(id, name, targets, remark) RULE_##id,
#define STAY MOVE
#include "ir/compiler/passes/rules.def"
#undef MOVE
#undef STAY
};

static Rule rule_named(const char *name) {
    Rule rule = 0;
    while (rule < RULE_COUNT && strcmp(rule_table[rule].name, name) != 0)
        rule++;
    if (rule == RULE_COUNT)
        fail_msg("there is no rule '%s'", name);
    return rule;
}

// Removes the module's other definitions, so that the rule counts are this one's.
static Function *isolate(Module *module, const char *name) {
    Function *function = module_find_function(module, name);
    for (size_t i = module->functions.count; i-- > 0;)
        if (module->functions.items[i]->first && module->functions.items[i] != function)
            module_remove_function(module, module->functions.items[i]);
    return function;
}

static void check_run(Arena *arena, Module *module, const char *name, char *line, Coverage *seen) {
    const char *command = strsep(&line, ":");
    const Function *function = isolate(module, name);
    const PassContext *context = run_command(arena, module, command);
    StrBuf text = {.arena = arena};
    print_function(&text, function);

    for (const char *word; (word = strsep(&line, " "));) {
        bool wanted = *word == '+' || strcmp(word, "has") == 0, found = wanted;
        if (*word == '+' || *word == '-') {
            Rule rule = rule_named(word + 1);
            found = context->rule_counts[rule] > 0;
            (wanted ? seen->fired : seen->held_back)[rule] = true;
        } else if (*word) {
            assert_true(wanted || strcmp(word, "lacks") == 0);
            line++;
            word = strsep(&line, "\"");
            found = strstr(text.data, word);
        }
        if (found != wanted)
            fail_msg("@%s: %s: '%s' is %s\n%s%s", name, command, word,
                     wanted ? "missing" : "unexpected", strbuf_text(context->remarks), text.data);
    }
}

static void check_file(Arena *arena, const char *path, Coverage *seen) {
    const Module *module = load_module(arena, path);
    char *rest = arena_strdup(arena, read_text(arena, path));
    for (char *line; (line = strsep(&rest, "\n"));) {
        if (!has_prefix(line, "; RUN "))
            continue;
        const char *name = strchr(strstr(rest, "define "), '@') + 1;
        check_run(arena, module_clone(arena, module),
                  arena_strndup(arena, name, strcspn(name, "(")), line + strlen("; RUN "), seen);
    }
}

TEST(each_rule_fires_where_it_should_and_only_there) {
    Coverage seen = {0};
    StringVec paths = find_files(arena, "passes/rules/*.ll");
    for (size_t i = 0; i < paths.count; i++)
        check_file(arena, paths.items[i], &seen);
    for (size_t i = 0; i < COUNT_OF(ir_rules); i++) {
        const RuleInfo *info = &rule_table[ir_rules[i]];
        if (!seen.fired[ir_rules[i]] || (info->moves && !seen.held_back[ir_rules[i]]))
            fail_msg("%s needs a case where it fires and one where it must not", info->name);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_rule_fires_where_it_should_and_only_there),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
