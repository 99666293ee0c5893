#include "ir/llvm/import.h"
#include "tests/common/test.h"

#include <string.h>

Module *parse_module(Arena *arena, const char *text) {
    Error error;
    Module *module = import_module(arena, "test.ll", text, strlen(text), &error);
    if (!module)
        fail_msg("%s", error.message);
    return module;
}

Module *load_module(Arena *arena, const char *path) {
    return parse_module(arena, read_text(arena, path));
}
