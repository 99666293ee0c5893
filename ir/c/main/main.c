// A `main` that a person might have written: it makes one call, and aborts if the outcome is not
// the interpreter's. What a chosen check does not need is not printed.
#include "ir/c/main/main.h"

#include "ir/interp/interp.h"

#include <inttypes.h>
#include <string.h>

enum { HASH_FACTOR = 31 };

// A module's own `main` becomes an ordinary function.
static void free_name_of_main(Case *test) {
    Function *function = module_find_function(test->module, "main");
    if (!function)
        return;
    function->name = "original_main";
    for (size_t i = 0; i < test->inputs.count; i++)
        if (strcmp(test->inputs.items[i].function, "main") == 0)
            test->inputs.items[i].function = function->name;
}

static const char *call_text(const CMain *program, const CSymbol *entry) {
    CWriter *writer = program->writer;
    const Input *input = program->test->inputs.items;
    StrBuf call = {.arena = writer->arena};
    strbuf_printf(&call, "%s(", entry->identifier);
    for (size_t i = 0; i < input->arguments.count; i++) {
        const Type *type = entry->function->params[i].value.type;
        InputValue value = input->arguments.items[i];
        strbuf_printf(&call, "%s%s", i ? ", " : "",
                      type->kind == TYPE_PTR
                          ? c_main_pointer(program, value)
                          : c_constant(writer, type, value.bits, !c_is_plain_width(type)));
    }
    strbuf_putc(&call, ')');
    return call.data;
}

static bool is_chosen(const CMain *program, size_t check) {
    return check >= program->options->first_check &&
           check - program->options->first_check < program->options->check_count;
}

// Adds a check, and says whether it is one of those to print.
static bool offer(CMain *program, const char *condition) {
    VEC_PUSH(program->writer->arena, &program->checks, condition);
    return is_chosen(program, program->checks.count - 1);
}

// The models tell this function of each call that they get.
static void check_calls(CMain *program) {
    CWriter *writer = program->writer;
    if (!map_get_string(&writer->externals, RUNTIME_LOG_FUNCTION))
        return;
    uint64_t hash = 0;
    bool is_known = true;
    for (size_t i = 0; i < program->seen->events.count; i++) {
        const Event *event = &program->seen->events.items[i];
        if (event->kind != EVENT_CALL)
            continue;
        hash = (hash * HASH_FACTOR + event->subject + 1) * HASH_FACTOR + event->value;
        is_known &= !event->unknown && !event->poison;
    }
    const char *name = c_new_name(&writer->names, "", "calls");
    if (is_known && offer(program, TEXT(writer, "%s != %" PRIu64 "UL", name, hash)))
        strbuf_printf(&program->helpers,
                      "\nunsigned long %s; /* a hash of the calls so far */\n"
                      "void " RUNTIME_LOG_FUNCTION "(long call, long value) {\n"
                      "  %s = (%s * %d + call + 1) * %d + value;\n}\n",
                      name, name, name, HASH_FACTOR, HASH_FACTOR);
    else
        strbuf_puts(&program->helpers,
                    "\nvoid " RUNTIME_LOG_FUNCTION "(long call, long value) {}\n");
}

static void check_output(CMain *program) {
    static const char *const printers[] = {"printf", "puts", "putchar"};
    CWriter *writer = program->writer;
    const Observation *seen = program->seen;
    bool may_print = seen->output_size;
    for (size_t i = 0; i < COUNT_OF(printers); i++)
        may_print |= map_get_string(&writer->externals, printers[i]) != NULL;
    if (!may_print)
        return;
    const char *name = c_new_name(&writer->names, "", "output");
    StrBuf check = {.arena = writer->arena};
    strbuf_printf(&check, "fflush(stdout) || __builtin_memcmp(%s, ", name);
    c_print_string(&check, (const uint8_t *)seen->output, seen->output_size);
    strbuf_printf(&check, ", %zu)", seen->output_size + 1);
    if (!offer(program, check.data))
        return;
    strbuf_printf(&program->helpers, "\n#include <stdio.h>\nchar %s[%zu];\n", name,
                  seen->output_size + 2);
    strbuf_printf(&program->setup, "  stdout = fmemopen(%s, sizeof %s, \"w\");\n", name, name);
}

static void print_checks(const CMain *program, StrBuf *out, size_t first, size_t end) {
    for (size_t i = first; i < end; i++)
        if (is_chosen(program, i))
            strbuf_printf(out, "  if (%s)\n    __builtin_abort();\n", program->checks.items[i]);
}

static bool allocates(const Case *test) {
    static const char *const allocators[] = {"malloc", "calloc", "realloc", "aligned_alloc"};
    for (size_t i = 0; i < COUNT_OF(allocators); i++)
        if (module_find_function(test->module, allocators[i]))
            return true;
    return false;
}

// The first `result_checks` are about `result`.
static void print_returning(const CMain *program, StrBuf *out, const char *call, CObject result,
                            size_t result_checks) {
    bool needs_result = false;
    for (size_t i = 0; i < result_checks; i++)
        needs_result |= is_chosen(program, i);
    bool is_operand = needs_result && result_checks == 1 &&
                      strncmp(program->checks.items[0], result.name, strlen(result.name)) == 0;
    if (is_operand)
        strbuf_printf(out, "  if (%s%s)\n    __builtin_abort();\n", call,
                      program->checks.items[0] + strlen(result.name));
    else if (needs_result)
        strbuf_printf(out, "  %s = %s;\n",
                      c_declaration(program->writer, result.type, "", result.name), call);
    else
        strbuf_printf(out, "  %s;\n", call);
    print_checks(program, out, is_operand, program->checks.count);
    // LeakSanitizer would report what a reduced case no longer frees.
    strbuf_puts(out,
                allocates(program->test) ? "  void _Exit(int);\n  _Exit(0);\n" : "  return 0;\n");
}

// The checks run when the program exits.
static void print_exiting(CMain *program, StrBuf *out, const char *call) {
    const char *name = c_new_name(&program->writer->names, "", "check");
    strbuf_printf(&program->helpers,
                  "\nint on_exit(void (*)(int, void *), void *);\nvoid _Exit(int);\n\n"
                  "static void %s(int status, void *unused) {\n"
                  "  if ((status & 255) != %d)\n    __builtin_abort();\n",
                  name, program->seen->result.bytes[0]);
    print_checks(program, &program->helpers, 0, program->checks.count);
    strbuf_puts(&program->helpers, "  _Exit(0);\n}\n");
    strbuf_printf(out, "  on_exit(%s, 0);\n  %s;\n  __builtin_abort();\n", name, call);
}

static void print_main(CMain *program, StrBuf *out) {
    CWriter *writer = program->writer;
    const Observation *seen = program->seen;
    const CSymbol *entry =
        map_get_string(&writer->externals, program->test->inputs.items->function);
    c_main_set_up_objects(program);
    const Function *function = entry->function;
    CObject result = {c_new_name(&writer->names, "", "result"), function->return_type};
    if (seen->ending == ENDED_RETURN && type_is_scalar(result.type))
        c_main_check_memory(program, result, &seen->result);
    size_t result_checks = program->checks.count;
    for (size_t i = 0; i < seen->objects.count; i++)
        c_main_check_memory(program, program->places[i], &seen->objects.items[i].contents);
    check_calls(program);
    check_output(program);

    // The checks take a number of a plain width as signed.
    bool converts = result.type->kind == TYPE_INT && c_is_plain_width(result.type) &&
                    c_is_passed_unsigned(result.type, &function->result_attributes) &&
                    result_checks && is_chosen(program, 0);
    const char *call = call_text(program, entry);
    StrBuf body = {.arena = writer->arena};
    if (seen->ending == ENDED_EXIT)
        print_exiting(program, &body, call);
    else
        print_returning(program, &body,
                        converts ? TEXT(writer, "(%s)%s", c_scalar_name(result.type, false), call)
                                 : call,
                        result, result_checks);
    strbuf_printf(out, "%s\nint main(void) {\n%s%s}\n", strbuf_text(&program->helpers),
                  strbuf_text(&program->setup), body.data);
}

static bool observe(CMain *program, Error *error) {
    const Case *test = program->test;
    const Observation *seen = program->seen = interpret(
        interpreter_new(program->writer->arena, test->module, test->models), test->inputs.items,
        &(InterpOptions){.fuel = c_fuel(0), .from_c = test->has_c_heap});
    if (seen->needs_interpreter || !input_is_basic(test->inputs.items) ||
        (seen->ending != ENDED_RETURN && seen->ending != ENDED_EXIT))
        return c_refuse_run(test->inputs.items, seen, error);
    return true;
}

bool print_c_main(StrBuf *out, const Case *test, const CMainOptions *options, size_t *checks,
                  Error *error) {
    Arena scratch = {0};
    Case *copy = case_clone(&scratch, test);
    case_adopt_c_abi(copy);
    free_name_of_main(copy);
    const char *prefix = options->prefix ? options->prefix : "";
    CWriter writer = {.arena = &scratch,
                      .test = copy,
                      .prefix = prefix,
                      .link_prefix = prefix,
                      .main_options = options};
    CMain program = {&writer, options, copy, .helpers.arena = &scratch, .setup.arena = &scratch};
    StrBuf text = {.arena = &scratch};
    bool printed = observe(&program, error);
    if (printed) {
        c_main_declare_objects(&program);
        printed = c_print_unit(&writer, &text, UNIT_DEFINES_MODULE | UNIT_DEFINES_MODELS, 0, error);
    }
    if (printed) {
        print_main(&program, &text);
        strbuf_puts(out, text.data + strspn(text.data, "\n"));
        *checks = program.checks.count;
    }
    arena_free(&scratch);
    return printed;
}
