#include "tests/passes/fixture.h"

#include <glob.h>
#include <string.h>

PassContext *context_new(Arena *arena, const BuiltinOptions *options) {
    PassContext *context = NEW(arena, PassContext);
    context->options = options;
    context->remarks = NEW(arena, StrBuf);
    context->dumps = NEW(arena, StrBuf);
    context->remarks->arena = context->dumps->arena = arena;
    return context;
}

PassContext *run_command(Arena *arena, Module *module, const char *command) {
    char *rest = arena_strdup(arena, command);
    char *names = strsep(&rest, " ");
    VEC(Pass) passes = {0};
    StringVec words = {0};
    while (names) {
        VEC_PUSH(arena, &passes, pass_by_name(strsep(&names, ",")));
        assert_int_not_equal(VEC_LAST(&passes), PASS_COUNT);
    }
    while (rest)
        VEC_PUSH(arena, &words, strsep(&rest, " "));

    BuiltinOptions *options = NEW(arena, BuiltinOptions);
    *options = builtin_default_options();
    PassContext *context = context_new(arena, options);
    Arena scratch = {0};
    context->scratch = &scratch;
    Error error;
    if (!builtin_options_parse(options, words.items, words.count, &error) ||
        !run_ir_passes(context, module, passes.items, passes.count, &error))
        fail_msg("%s: %s", command, error.message);
    arena_free(&scratch);
    context->scratch = NULL;
    return context;
}

StringVec find_files(Arena *arena, const char *pattern) {
    StringVec paths = {0};
    glob_t found;
    assert_int_equal(glob(pattern, 0, NULL, &found), 0);
    for (size_t i = 0; i < found.gl_pathc; i++)
        VEC_PUSH(arena, &paths, arena_strdup(arena, found.gl_pathv[i]));
    globfree(&found);
    return paths;
}
