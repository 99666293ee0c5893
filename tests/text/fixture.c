#include "tests/text/fixture.h"

#include "ir/analysis/verify.h"
#include "ir/case/case_file.h"
#include "ir/interp/interp.h"
#include "ir/llvm/print.h"

#include <string.h>

const char *module_text(Arena *arena, const Module *module) {
    StrBuf text = {.arena = arena};
    print_module(&text, module, &(PrintOptions){0});
    return strbuf_text(&text);
}

const char *reprint(Arena *arena, const char *text) {
    Module *module = parse_module(arena, text);
    Error error;
    if (!verify_module(arena, module, &error))
        fail_msg("%s", error.message);
    return module_text(arena, module);
}

Case *parse_case(Arena *arena, const char *text) {
    Error error;
    Case *test = case_parse(arena, "case.ll", text, strlen(text), &error);
    if (!test)
        fail_msg("%s", error.message);
    return test;
}

Observation *call_with(Arena *arena, const Module *module, const char *function,
                       const uint64_t *arguments, size_t count) {
    Input input = {.function = function};
    for (size_t i = 0; i < count; i++)
        VEC_PUSH(arena, &input.arguments, (InputValue){.bits = arguments[i]});
    return interpret(interpreter_new(arena, module, NULL), &input,
                     &(InterpOptions){.fuel = 100000});
}

uint64_t result_of(const Observation *seen) {
    if (seen->ending != ENDED_RETURN)
        fail_msg("the run did not return: %s", seen->detail);
    uint64_t bits = 0;
    memcpy(&bits, seen->result.bytes, seen->result.size);
    for (size_t i = 0; seen->result.known && i < seen->result.size; i++)
        assert_int_equal(seen->result.known[i], 0xff);
    return bits;
}

StrBuf output_of(Arena *arena, const char *const *argv, const char *input) {
    Command command = {
        .argv = argv, .input = input, .input_size = strlen(input), .limits = {.cpu_seconds = 120}};
    ProcessResult result;
    Error error;
    if (!process_run(arena, &command, &result, &error))
        fail_msg("%s", error.message);
    if (!process_succeeded(&result) || strstr(strbuf_text(&result.err), "Sanitizer"))
        fail_msg("%s failed:\n%.4000s", argv[0], strbuf_text(&result.err));
    return result.out;
}
