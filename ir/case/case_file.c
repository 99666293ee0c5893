// Writing a case file. case_parse.c reads one.
#include "ir/case/case_file.h"
#include "ir/llvm/print.h"
#include "support/bits.h"

#include <inttypes.h>

enum { BYTES_PER_ROW = 24 };

// Each byte that could end the word is escaped as LLVM would in a string.
static void print_symbol(StrBuf *out, const char *name) {
    strbuf_putc(out, '@');
    for (const uint8_t *c = (const uint8_t *)name; *c; c++) {
        if (*c > ' ' && *c <= '~' && *c != '\\')
            strbuf_putc(out, (char)*c);
        else
            strbuf_printf(out, "\\%02X", *c);
    }
}

static void print_value(StrBuf *out, InputValue value, const Type *type) {
    if (value.function) {
        strbuf_puts(out, "function ");
        print_symbol(out, value.function);
        strbuf_putc(out, '\n');
        return;
    }
    if (value.poison || value.undef)
        strbuf_puts(out, value.poison ? "poison\n" : "undef\n");
    else if (value.points)
        strbuf_printf(out, "object %u offset %" PRId64 "\n", value.object, (int64_t)value.bits);
    else if (type->kind == TYPE_FLOAT && type->bits == 16)
        strbuf_printf(out, "0x%" PRIx64 "\n", value.bits & bits_mask(type->bits));
    else if (type->kind == TYPE_FLOAT)
        strbuf_printf(out, "0x%" PRIx64 " ; %g\n", value.bits & bits_mask(type->bits),
                      type->bits == 32 ? float_of_bits(value.bits) : double_of_bits(value.bits));
    else if (type->bits == 1)
        strbuf_puts(out, value.bits & 1 ? "1\n" : "0\n");
    else
        strbuf_printf(out, "%" PRId64 "\n", bits_signed(value.bits, type->bits));
}

// Rows of zeros are left out, but for the first, which tells zeros from a global's initializer.
static void print_bytes(StrBuf *out, const InputObject *object) {
    static const uint8_t zeros[BYTES_PER_ROW];
    for (uint64_t row = 0; row == 0 || row < object->size; row += BYTES_PER_ROW) {
        size_t count = object->size - row < BYTES_PER_ROW ? object->size - row : BYTES_PER_ROW;
        if (row && memcmp(object->bytes + row, zeros, count) == 0)
            continue;
        strbuf_printf(out, CASE_INPUT_MARK "     bytes %" PRIu64, row);
        for (size_t i = 0; i < count; i++)
            strbuf_printf(out, i % 4 ? "%02x" : " %02x", object->bytes[row + i]);
        strbuf_putc(out, '\n');
    }
}

static void print_undefined(StrBuf *out, const InputObject *object) {
    for (uint64_t start = 0, end = 0; start < object->size; start = end) {
        uint8_t state = object->undefined[start];
        while (end < object->size && object->undefined[end] == state)
            end++;
        if (state != INITIAL_DEFINED)
            strbuf_printf(out, CASE_INPUT_MARK "     %s %" PRIu64 " size %" PRIu64 "\n",
                          state == INITIAL_POISON ? "poison" : "undef", start, end - start);
    }
}

static void print_object(StrBuf *out, const InputObject *object, size_t index) {
    static const char *const protections[] = {
        [MEMORY_WRITABLE] = "", [MEMORY_READ_ONLY] = " read-only", [MEMORY_UNMAPPED] = " unmapped"};
    strbuf_printf(out, CASE_INPUT_MARK "   object %zu size %" PRIu64 "%s%s", index, object->size,
                  protections[object->protection], object->ends_at_guard ? " ends-at-guard" : "");
    if (object->global) {
        strbuf_puts(out, " global ");
        print_symbol(out, object->global);
    }
    strbuf_putc(out, '\n');
    if (object->bytes)
        print_bytes(out, object);
    if (object->undefined)
        print_undefined(out, object);
    for (size_t i = 0; i < object->pointers.count; i++) {
        const InputPointer *pointer = &object->pointers.items[i];
        strbuf_printf(out, CASE_INPUT_MARK "     pointer %" PRIu64 " ", pointer->offset);
        print_value(out, pointer->value, type_ptr());
    }
}

static void print_input(StrBuf *out, const Module *module, const Input *input) {
    const Function *function = module_find_function(module, input->function);
    strbuf_puts(out, "\n" CASE_INPUT_MARK " input ");
    print_symbol(out, input->function);
    strbuf_putc(out, '\n');
    if (input->vscale)
        strbuf_printf(out, CASE_INPUT_MARK "   vscale %u\n", input->vscale);
    if (input->choices)
        strbuf_printf(out, CASE_INPUT_MARK "   choices 0x%" PRIx64 "\n", input->choices);
    Arena scratch = {0};
    TypeVec words = function ? argument_words(&scratch, function, input->vscale) : (TypeVec){0};
    for (size_t i = 0; i < input->arguments.count; i++) {
        strbuf_puts(out, CASE_INPUT_MARK "   argument ");
        print_value(out, input->arguments.items[i],
                    i < words.count ? words.items[i] : type_int(64));
    }
    arena_free(&scratch);
    for (size_t i = 0; i < input->objects.count; i++)
        print_object(out, &input->objects.items[i], i);
}

static void print_models(StrBuf *out, const Module *models) {
    Arena scratch = {0};
    StrBuf text = {.arena = &scratch};
    print_module(&text, models, &(PrintOptions){0});
    if (text.length)
        strbuf_puts(out, "\n; Models of what the module only declares. They are compiled apart.\n");
    for (const char *line = strbuf_text(&text); *line;) {
        size_t length = strcspn(line, "\n") + 1;
        strbuf_puts(out, length > 1 ? CASE_MODEL_MARK " " : CASE_MODEL_MARK);
        strbuf_append(out, line, length);
        line += length;
    }
    arena_free(&scratch);
}

static bool fits_first_format(const Module *module, const Input *input) {
    const Function *function = module_find_function(module, input->function);
    for (size_t i = 0; function && i < function->param_count; i++)
        if (!type_is_basic(function->params[i].value.type))
            return false;
    return !input->vscale && !input->choices && input_is_basic(input);
}

void case_print(StrBuf *out, const Case *test) {
    int version = test->has_c_heap ? 2 : 1;
    for (size_t i = 0; i < test->inputs.count; i++)
        version = fits_first_format(test->module, &test->inputs.items[i]) ? version : 2;
    strbuf_printf(out, CASE_HEADER "%d\n\n", version);
    print_module(out, test->module, &(PrintOptions){0});
    if (!test->module->functions.count && !test->module->globals.count)
        strbuf_puts(out, "source_filename = \"empty\"\n"); // an empty file would be refused
    if (test->has_c_heap)
        strbuf_puts(out, "\n" CASE_INPUT_MARK " c-heap\n");
    for (size_t i = 0; i < test->inputs.count; i++)
        print_input(out, test->module, &test->inputs.items[i]);
    if (test->models)
        print_models(out, test->models);
}
