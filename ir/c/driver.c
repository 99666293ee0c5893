// A `main` for a case, and the text that it should print. The interpreter's observation of each
// input tells which bits and pointers are worth printing, so each printing statement is written
// here beside the line that it must give.
#include "ir/c/writer.h"
#include "ir/interp/interp.h"

#include <inttypes.h>
#include <signal.h>
#include <string.h>

enum { BYTES_PER_ROW = 32 };

static const char support_code[] =
    "\n"
    "#include <stdio.h>\n"
    "#include <stdlib.h>\n"
    "#include <string.h>\n"
    "#include <sys/mman.h>\n"
    "#include <sys/wait.h>\n"
    "#include <unistd.h>\n"
    "\n"
    "enum { PAGE = 4096, ROW = 32, SECONDS = 20 };\n"
    "static char result_bytes[8], *calls_text;\n"
    "static size_t calls_size;\n"
    "static FILE *calls_file;\n"
    "\n"
    "/* The program need not free its memory. */\n"
    "int __lsan_is_turned_off(void) { return 1; }\n"
    "\n"
    "void " RUNTIME_LOG_FUNCTION "(long call, long value) {\n"
    "  fprintf(calls_file, \"call %lu with 0x%lx\\n\", call, value);\n"
    "}\n"
    "\n"
    "/* Zeroed memory between two guard pages. */\n"
    "static char *new_object(size_t page_offset, size_t size) {\n"
    "  size_t length = (page_offset + size + PAGE - 1) / PAGE * PAGE;\n"
    "  char *pages = mmap(0, length + 2 * PAGE, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);\n"
    "  if (pages == MAP_FAILED || mprotect(pages + PAGE, length, PROT_READ | PROT_WRITE))\n"
    "    _exit(125);\n"
    "  return pages + PAGE + page_offset;\n"
    "}\n"
    "\n"
    "static void protect_object(char *start, size_t size, int protection) {\n"
    "  size_t page_offset = (size_t)start % PAGE;\n"
    "  mprotect(start - page_offset, page_offset + size, protection);\n"
    "}\n"
    "\n"
    "static void *point_into(char *start, long offset) { return (char *)((size_t)start + offset); "
    "}\n"
    "static void put_pointer(char *place, char *pointer) { memcpy(place, &pointer, sizeof "
    "pointer); }\n"
    "\n"
    "/* Shows only the bits in `known`, on which all correct builds agree. */\n"
    "static void show_bytes(const char *name, const char *bytes, size_t size, const char *known) "
    "{\n"
    "  for (size_t i = 0; i < size; i++) {\n"
    "    if (i % ROW == 0)\n"
    "      printf(\"%s at %zu:\", name, i);\n"
    "    printf(\" %02x\", bytes[i] & (known ? known[i] : -1) & 255);\n"
    "    if (i % ROW == ROW - 1 || i == size - 1)\n"
    "      putchar('\\n');\n"
    "  }\n"
    "}\n"
    "\n"
    "static void show_pointer(const char *name, const char *place, const char *target) {\n"
    "  size_t address;\n"
    "  memcpy(&address, place, sizeof address);\n"
    "  printf(\"%s%+ld\\n\", name, (long)(address - (size_t)target));\n"
    "}\n"
    "\n"
    "static void show_calls(void) {\n"
    "  fflush(calls_file);\n"
    "  fputs(calls_text, stdout);\n"
    "}\n"
    "\n"
    "static void run_input(int number, void (*call)(void), void (*show)(void)) {\n"
    "  printf(\"input %d\\n\", number);\n"
    "  if (fork() == 0) {\n"
    "    alarm(SECONDS);\n"
    "    calls_file = open_memstream(&calls_text, &calls_size);\n"
    "    atexit(show);\n"
    "    atexit(show_calls);\n"
    "    call();\n"
    "    puts(\"returned\");\n"
    "    exit(0);\n"
    "  }\n"
    "  int status = -1;\n"
    "  wait(&status);\n"
    "  if (WIFEXITED(status))\n"
    "    printf(\"exit status %d\\n\", WEXITSTATUS(status));\n"
    "  else\n"
    "    printf(\"signal %d\\n\", WTERMSIG(status));\n"
    "}\n";

typedef struct Driver {
    CWriter *writer;
    StrBuf *out;
    StrBuf *expected;
    const Observation **runs; // for each input; NULL if the driver leaves it out
} Driver;

static const char *pointer_text(CWriter *writer, InputValue value) {
    if (!value.points)
        return c_constant(writer, type_ptr(), value.bits, false);
    return TEXT(writer, "point_into(input_objects[%u], %s)", value.object,
                c_constant(writer, type_int(64), value.bits, false));
}

static const CSymbol *external(const Driver *driver, const char *name) {
    return map_get_string(&driver->writer->externals, name);
}

static void print_contents(const Driver *driver, const InputObject *object, size_t index) {
    static const uint8_t zeros[BYTES_PER_ROW];
    StrBuf *out = driver->out;
    if (object->global && object->bytes)
        strbuf_printf(out, "  memset(input_objects[%zu], 0, %" PRIu64 ");\n", index, object->size);
    for (uint64_t row = 0; object->bytes && row < object->size; row += BYTES_PER_ROW) {
        size_t count = object->size - row < BYTES_PER_ROW ? object->size - row : BYTES_PER_ROW;
        if (memcmp(object->bytes + row, zeros, count) == 0)
            continue;
        strbuf_printf(out, "  memcpy(input_objects[%zu] + %" PRIu64 ", ", index, row);
        c_print_string(out, object->bytes + row, count);
        strbuf_printf(out, ", %zu);\n", count);
    }
    for (size_t i = 0; i < object->pointers.count; i++)
        strbuf_printf(out, "  put_pointer(input_objects[%zu] + %" PRIu64 ", %s);\n", index,
                      object->pointers.items[i].offset,
                      pointer_text(driver->writer, object->pointers.items[i].value));
    if (object->protection != MEMORY_WRITABLE)
        strbuf_printf(out, "  protect_object(input_objects[%zu], %" PRIu64 ", %s);\n", index,
                      object->size,
                      object->protection == MEMORY_READ_ONLY ? "PROT_READ" : "PROT_NONE");
}

static void print_objects(const Driver *driver, const Input *input, const Observation *seen) {
    for (size_t i = 0; i < seen->objects.count; i++) {
        const char *global = seen->objects.items[i].global;
        if (global)
            strbuf_printf(driver->out, "  input_objects[%zu] = (char *)&%s;\n", i,
                          external(driver, global)->identifier);
        else
            strbuf_printf(
                driver->out, "  input_objects[%zu] = new_object(%" PRIu64 ", %" PRIu64 ");\n", i,
                input_object_page_offset(&input->objects.items[i]), input->objects.items[i].size);
    }
    for (size_t i = 0; i < input->objects.count; i++)
        print_contents(driver, &input->objects.items[i], i);
}

static void print_call(const Driver *driver, const Input *input) {
    StrBuf *out = driver->out;
    const CSymbol *symbol = external(driver, input->function);
    const Function *function = symbol->function;
    bool has_result = function->return_type->kind != TYPE_VOID;
    strbuf_printf(out, "  %s%s(", has_result ? "__auto_type value = " : "", symbol->identifier);
    for (size_t i = 0; i < input->arguments.count; i++) {
        const Type *type = function->params[i].value.type;
        InputValue value = input->arguments.items[i];
        strbuf_printf(out, "%s%s", i ? ", " : "",
                      type->kind == TYPE_PTR
                          ? pointer_text(driver->writer, value)
                          : c_constant(driver->writer, type, value.bits, !c_is_plain_width(type)));
    }
    strbuf_puts(out, has_result ? ");\n  memcpy(result_bytes, &value, sizeof value);\n" : ");\n");
}

static const char *object_name(const Driver *driver, const Observation *seen, size_t index) {
    const char *global = seen->objects.items[index].global;
    return global ? global : TEXT(driver->writer, "object %zu", index);
}

static void show(const Driver *driver, const Observation *seen, const char *name, const char *place,
                 const ObservedBytes *contents) {
    if (!contents->size)
        return;
    strbuf_printf(driver->out, "  show_bytes(\"%s\", %s, %" PRIu64 ", ", name, place,
                  contents->size);
    uint8_t *known =
        memset(arena_alloc(driver->writer->arena, contents->size), 0xff, contents->size);
    bool all_known = !contents->pointers.count &&
                     (!contents->known || memcmp(known, contents->known, contents->size) == 0);
    if (contents->known)
        memcpy(known, contents->known, contents->size);
    for (size_t i = 0; i < contents->pointers.count; i++)
        memset(known + contents->pointers.items[i].offset, 0, type_ptr()->size);
    if (all_known)
        strbuf_puts(driver->out, "0");
    else
        c_print_string(driver->out, known, contents->size);
    strbuf_puts(driver->out, ");\n");
    for (size_t i = 0; i < contents->size; i++) {
        if (i % BYTES_PER_ROW == 0)
            strbuf_printf(driver->expected, "%s at %zu:", name, i);
        strbuf_printf(driver->expected, " %02x", contents->bytes[i] & known[i]);
        if (i % BYTES_PER_ROW == BYTES_PER_ROW - 1 || i == contents->size - 1)
            strbuf_putc(driver->expected, '\n');
    }

    for (size_t i = 0; i < contents->pointers.count; i++) {
        const ObservedPointer *pointer = &contents->pointers.items[i];
        const char *line = TEXT(driver->writer, "%s at %" PRIu64 " points to %s", name,
                                pointer->offset, object_name(driver, seen, pointer->object));
        strbuf_printf(driver->out, "  show_pointer(\"%s\", %s + %" PRIu64 ", input_objects[%u]);\n",
                      line, place, pointer->offset, pointer->object);
        strbuf_printf(driver->expected, "%s%+" PRId64 "\n", line, pointer->object_offset);
    }
}

static void show_state(const Driver *driver, const Observation *seen) {
    for (size_t i = 0; i < seen->events.count; i++)
        if (seen->events.items[i].kind == EVENT_CALL)
            strbuf_printf(driver->expected, "call %" PRIu64 " with 0x%" PRIx64 "\n",
                          seen->events.items[i].subject, seen->events.items[i].value);
    if (seen->ending == ENDED_RETURN)
        show(driver, seen, "result", "result_bytes", &seen->result);
    for (size_t i = 0; i < seen->objects.count; i++)
        show(driver, seen, object_name(driver, seen, i),
             TEXT(driver->writer, "input_objects[%zu]", i), &seen->objects.items[i].contents);
}

static void print_input(const Driver *driver, size_t number) {
    const Input *input = &driver->writer->test->inputs.items[number];
    const Observation *seen = driver->runs[number];
    strbuf_printf(driver->out, "\nstatic void call_input_%zu(void) {\n", number);
    print_objects(driver, input, seen);
    print_call(driver, input);
    strbuf_printf(driver->out, "}\n\nstatic void show_input_%zu(void) {\n", number);

    strbuf_printf(driver->expected, "input %zu\n", number);
    if (seen->output_size)
        strbuf_append(driver->expected, seen->output, seen->output_size);
    strbuf_puts(driver->expected, seen->ending == ENDED_RETURN ? "returned\n" : "");
    if (seen->ending == ENDED_ABORT) {
        strbuf_printf(driver->expected, "signal %d\n", SIGABRT);
    } else {
        show_state(driver, seen);
        strbuf_printf(driver->expected, "exit status %d\n",
                      seen->ending == ENDED_EXIT ? seen->result.bytes[0] : 0);
    }
    strbuf_puts(driver->out, "}\n");
}

// The arguments and the result of such a run are scalars.
static bool is_repeatable(const Observation *seen) {
    return !seen->needs_interpreter && (seen->ending == ENDED_RETURN ||
                                        seen->ending == ENDED_EXIT || seen->ending == ENDED_ABORT);
}

// Interprets the case as it was given: a lowered one shows only one of the results that it allows.
static bool choose_runs(Driver *driver, const Case *test, uint64_t fuel, Error *error) {
    Arena *arena = driver->writer->arena;
    Interpreter *interpreter = interpreter_new(arena, test->module, test->models);
    driver->runs = NEW_ARRAY(arena, const Observation *, test->inputs.count);
    const Input *left_out = NULL;
    const Observation *why = NULL;
    bool any = false;
    for (size_t i = 0; i < test->inputs.count; i++) {
        const Input *input = &test->inputs.items[i];
        const Observation *seen = interpret(
            interpreter, input, &(InterpOptions){.fuel = fuel, .from_c = test->has_c_heap});
        driver->runs[i] = is_repeatable(seen) ? seen : NULL;
        any |= driver->runs[i] != NULL;
        if (observation_is_defined(seen)) {
            left_out = input;
            why = seen;
        }
    }
    return any || !left_out || c_refuse_run(left_out, why, error);
}

static void print_main(const Driver *driver) {
    CWriter *writer = driver->writer;
    size_t most_objects = 1;
    for (size_t i = 0; i < writer->test->inputs.count; i++)
        if (driver->runs[i] && driver->runs[i]->objects.count > most_objects)
            most_objects = driver->runs[i]->objects.count;
    strbuf_printf(driver->out, "%s\nstatic char *input_objects[%zu];\n", support_code,
                  most_objects);

    StrBuf runs = {.arena = writer->arena};
    for (size_t i = 0; i < writer->test->inputs.count; i++) {
        if (driver->runs[i]) {
            print_input(driver, i);
            strbuf_printf(&runs, "  run_input(%zu, call_input_%zu, show_input_%zu);\n", i, i, i);
        }
    }
    // If the module has the name, the driver runs before it.
    bool has_main = !*writer->link_prefix && external(driver, "main");
    strbuf_printf(driver->out, "\n%s(void) {\n  setbuf(stdout, 0);\n%s  _exit(0);\n}\n",
                  has_main ? "__attribute__((constructor)) static void run_inputs" : "int main",
                  strbuf_text(&runs));
}

// Identifiers always have a prefix here, which keeps them apart from the C library's.
static bool print_driven(StrBuf *out, StrBuf *expected, const Case *test, const COptions *options,
                         unsigned contents, Error *error) {
    Arena scratch = {0};
    const char *given = options->prefix ? options->prefix : "";
    const char *prefix = *given ? given : "case_";
    CWriter writer = {.arena = &scratch,
                      .test = test,
                      .prefix = prefix,
                      .link_prefix = contents & UNIT_DEFINES_MODULE ? prefix : given};
    StrBuf unit = {.arena = &scratch}, unwanted = {.arena = &scratch};
    Driver driver = {&writer, out, .expected = expected ? expected : &unwanted};
    bool printed = c_print_unit(&writer, &unit, contents, options->fuel, error) &&
                   choose_runs(&driver, test, c_fuel(options->fuel), error);
    if (printed) {
        strbuf_puts(out, strbuf_text(&unit));
        print_main(&driver);
    }
    arena_free(&scratch);
    return printed;
}

bool print_c_driver(StrBuf *out, StrBuf *expected, const Case *test, const COptions *options,
                    Error *error) {
    return print_driven(out, expected, test, options, UNIT_DEFINES_MODELS, error);
}

bool print_c_program(StrBuf *out, StrBuf *expected, const Case *test, const COptions *options,
                     Error *error) {
    return print_driven(out, expected, test, options, UNIT_DEFINES_MODULE | UNIT_DEFINES_MODELS,
                        error);
}
