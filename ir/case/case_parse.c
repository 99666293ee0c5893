// Reading a case file: the module through the importer, then the marked comments line by line.
// Each line is checked against the module as it is read, so that a message can name it.
#include "ir/case/case_file.h"
#include "ir/core/unsupported.h"
#include "ir/llvm/import.h"
#include "support/bits.h"
#include "support/file.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>

typedef struct Reader {
    Arena *arena;
    Case *test;
    Error *error;
    char *rest;               // of the current line
    const Function *function; // of the last input
    TypeVec words;            // of its arguments
    uint64_t bytes_allowed;
} Reader;

#define REJECT(reader, ...) error_set((reader)->error, ERROR_INPUT, __VA_ARGS__)

// "" at the end of the line, or at a comment.
static const char *next_word(Reader *reader) {
    char *word = reader->rest + strspn(reader->rest, " \t");
    if (*word == ';')
        *word = 0;
    reader->rest = word + strcspn(word, " \t");
    if (*reader->rest)
        *reader->rest++ = 0;
    return word;
}

static bool expect_word(Reader *reader, const char *wanted) {
    const char *word = next_word(reader);
    return strcmp(word, wanted) == 0 || REJECT(reader, "expected '%s', not '%.40s'", wanted, word);
}

// Decimal, perhaps negative, or hexadecimal after 0x.
static bool parse_number(Reader *reader, const char *word, uint64_t *number) {
    char *end;
    errno = 0;
    *number = *word == '-' ? (uint64_t)strtoll(word, &end, 10)
                           : strtoull(word, &end, has_prefix(word, "0x") ? 16 : 10);
    return (*word && !*end && !errno) ||
           REJECT(reader, "expected a number of 64 bits, not '%.40s'", word);
}

static bool read_number(Reader *reader, uint64_t *number) {
    return parse_number(reader, next_word(reader), number);
}

static bool parse_byte(const char *digits, uint8_t *byte) {
    if (!isxdigit((uint8_t)digits[0]) || !isxdigit((uint8_t)digits[1]))
        return false;
    *byte = (uint8_t)strtoul((char[]){digits[0], digits[1], 0}, NULL, 16);
    return true;
}

static bool read_symbol(Reader *reader, const char **name) {
    const char *word = next_word(reader);
    if (*word != '@')
        return REJECT(reader, "expected a name that starts with @, not '%.40s'", word);
    uint8_t *out = arena_alloc(reader->arena, strlen(word));
    *name = (const char *)out;
    for (const char *c = word + 1; *c; c++, out++) {
        *out = *c;
        if (*c == '\\' && parse_byte(c + 1, out))
            c += 2;
    }
    return true;
}

static bool read_function_address(Reader *reader, InputValue *value) {
    const Case *test = reader->test;
    if (!read_symbol(reader, &value->function))
        return false;
    return module_find_function(test->module, value->function) ||
           (test->models && module_find_function(test->models, value->function)) ||
           REJECT(reader, "there is no function @%s", value->function);
}

static bool read_value(Reader *reader, const Type *type, InputValue *value) {
    const char *word = next_word(reader);
    value->poison = strcmp(word, "poison") == 0;
    value->undef = strcmp(word, "undef") == 0;
    if (value->poison || value->undef)
        return true;
    if (strcmp(word, "function") == 0 && type->kind == TYPE_PTR)
        return read_function_address(reader, value);
    if (strcmp(word, "object") != 0) {
        if (!parse_number(reader, word, &value->bits))
            return false;
        if (value->bits > bits_mask(type->bits) &&
            !(*word == '-' && fits_signed((int64_t)value->bits, type->bits)))
            return REJECT(reader, "%s does not fit in %u bits", word, type->bits);
        value->bits &= bits_mask(type->bits);
        return true;
    }
    if (type->kind != TYPE_PTR)
        return REJECT(reader, "this parameter is not a pointer");
    uint64_t object;
    if (!read_number(reader, &object))
        return false;
    value->points = true;
    value->object = object < UINT32_MAX ? (uint32_t)object : UINT32_MAX;
    return expect_word(reader, "offset") && read_number(reader, &value->bits);
}

static Input *current_input(Reader *reader) {
    return &VEC_LAST(&reader->test->inputs);
}

static bool read_input(Reader *reader) {
    Input input = {0};
    if (!read_symbol(reader, &input.function))
        return false;
    reader->function = module_find_function(reader->test->module, input.function);
    if (reader->function && reader->function->unsupported)
        return unsupported_error(reader->function->unsupported, reader->error);
    if (!reader->function || !reader->function->first || reader->function->internal)
        return REJECT(reader, "the module defines no externally visible function @%s",
                      input.function);
    VEC_PUSH(reader->arena, &reader->test->inputs, input);
    reader->words = argument_words(reader->arena, reader->function, 0);
    return true;
}

static bool read_vscale(Reader *reader) {
    Input *input = current_input(reader);
    uint64_t vscale;
    if (!read_number(reader, &vscale))
        return false;
    if (!is_power_of_two(vscale) || vscale > INPUT_MAX_VSCALE || input->arguments.count)
        return REJECT(reader, "vscale is a power of two up to %d, and comes before the arguments",
                      INPUT_MAX_VSCALE);
    input->vscale = (unsigned)vscale;
    reader->words = argument_words(reader->arena, reader->function, input->vscale);
    return true;
}

static bool read_choices(Reader *reader) {
    return read_number(reader, &current_input(reader)->choices);
}

static bool read_argument(Reader *reader) {
    Input *input = current_input(reader);
    if (input->arguments.count == reader->words.count)
        return REJECT(reader, "too many arguments for @%s", input->function);
    InputValue value = {0};
    if (!read_value(reader, reader->words.items[input->arguments.count], &value))
        return false;
    VEC_PUSH(reader->arena, &input->arguments, value);
    return true;
}

static bool check_global_object(Reader *reader, const InputObject *object) {
    const Global *global = module_find_global(reader->test->module, object->global);
    if (!global && reader->test->models)
        global = module_find_global(reader->test->models, object->global);
    if (!global || global->internal || global->constant)
        return REJECT(reader, "there is no externally visible, writable global @%s",
                      object->global);
    if (object->size != global->memory_type->size)
        return REJECT(reader, "the size of @%s is %" PRIu64, object->global,
                      global->memory_type->size);
    if (object->protection != MEMORY_WRITABLE || object->ends_at_guard)
        return REJECT(reader, "a global is writable and does not end at a guard");
    const Input *input = current_input(reader);
    for (size_t i = 0; i < input->objects.count; i++)
        if (input->objects.items[i].global &&
            strcmp(input->objects.items[i].global, object->global) == 0)
            return REJECT(reader, "@%s is object %zu already", object->global, i);
    return true;
}

static bool spend_bytes(Reader *reader, uint64_t size) {
    if (size > reader->bytes_allowed)
        return REJECT(reader, "too large: the inputs' objects are over the limit of %d bytes",
                      CASE_MAX_INPUT_BYTES);
    reader->bytes_allowed -= size;
    return true;
}

static bool read_object(Reader *reader) {
    Input *input = current_input(reader);
    InputObject object = {0};
    uint64_t index;
    if (!read_number(reader, &index) || !expect_word(reader, "size") ||
        !read_number(reader, &object.size))
        return false;
    if (index != input->objects.count)
        return REJECT(reader, "expected object %zu", input->objects.count);
    if (index == CASE_MAX_OBJECTS)
        return REJECT(reader, "too large: the objects of one input are over the limit of %d",
                      CASE_MAX_OBJECTS);
    for (const char *word; *(word = next_word(reader));) {
        if (strcmp(word, "read-only") == 0)
            object.protection = MEMORY_READ_ONLY;
        else if (strcmp(word, "unmapped") == 0)
            object.protection = MEMORY_UNMAPPED;
        else if (strcmp(word, "ends-at-guard") == 0)
            object.ends_at_guard = true;
        else if (strcmp(word, "global") != 0)
            return REJECT(reader, "unknown property '%.40s' of an object", word);
        else if (!read_symbol(reader, &object.global))
            return false;
    }
    if (!(object.global ? check_global_object(reader, &object) : spend_bytes(reader, object.size)))
        return false;
    VEC_PUSH(reader->arena, &input->objects, object);
    return true;
}

static bool give_bytes(Reader *reader, InputObject *object) {
    if (!object->bytes && object->global && !spend_bytes(reader, object->size))
        return false;
    if (!object->bytes)
        object->bytes = arena_alloc(reader->arena, object->size);
    return true;
}

static bool read_bytes(Reader *reader) {
    InputObject *object = &VEC_LAST(&current_input(reader)->objects);
    uint64_t offset;
    if (!read_number(reader, &offset) || !give_bytes(reader, object))
        return false;
    for (const char *word; *(word = next_word(reader));) {
        for (const char *digits = word; *digits; digits += 2, offset++) {
            if (offset >= object->size)
                return REJECT(reader, "the bytes lie outside the object");
            if (!parse_byte(digits, &object->bytes[offset]))
                return REJECT(reader, "expected pairs of hexadecimal digits, not '%.40s'", word);
        }
    }
    return true;
}

static bool read_undefined(Reader *reader, InitialByte state) {
    InputObject *object = &VEC_LAST(&current_input(reader)->objects);
    uint64_t offset, size;
    if (!read_number(reader, &offset) || !expect_word(reader, "size") ||
        !read_number(reader, &size) || !give_bytes(reader, object))
        return false;
    if (offset > object->size || size > object->size - offset)
        return REJECT(reader, "the bytes lie outside the object");
    if (!object->undefined)
        object->undefined = arena_alloc(reader->arena, object->size);
    memset(object->undefined + offset, state, size);
    return true;
}

static bool read_poison(Reader *reader) {
    return read_undefined(reader, INITIAL_POISON);
}

static bool read_undef(Reader *reader) {
    return read_undefined(reader, INITIAL_UNDEF);
}

static bool read_pointer(Reader *reader) {
    InputObject *object = &VEC_LAST(&current_input(reader)->objects);
    InputPointer pointer = {0};
    if (!read_number(reader, &pointer.offset) || !read_value(reader, type_ptr(), &pointer.value))
        return false;
    if (pointer.offset > object->size || object->size - pointer.offset < type_ptr()->size)
        return REJECT(reader, "the pointer lies outside the object");
    VEC_PUSH(reader->arena, &object->pointers, pointer);
    return true;
}

static bool read_c_heap(Reader *reader) {
    reader->test->has_c_heap = true;
    return true;
}

static bool read_directive(Reader *reader) {
    // A line belongs to the latest line of the level above it.
    static const char *const parents[] = {NULL, "input", "object"};
    static const struct {
        const char *word;
        bool (*read)(Reader *);
        unsigned level;
    } directives[] = {
        {"input", read_input, 0},     {"argument", read_argument, 1}, {"object", read_object, 1},
        {"bytes", read_bytes, 2},     {"pointer", read_pointer, 2},   {"vscale", read_vscale, 1},
        {"choices", read_choices, 1}, {"poison", read_poison, 2},     {"undef", read_undef, 2},
        {"c-heap", read_c_heap, 0},
    };
    const char *word = next_word(reader);
    unsigned open_levels = !reader->function ? 0 : current_input(reader)->objects.count ? 2 : 1;
    for (size_t i = 0; i < COUNT_OF(directives); i++) {
        if (strcmp(word, directives[i].word) != 0)
            continue;
        if (directives[i].level > open_levels)
            return REJECT(reader, "'%s' must follow an '%s'", word, parents[directives[i].level]);
        if (!directives[i].read(reader))
            return false;
        word = next_word(reader);
        break;
    }
    return !*word || REJECT(reader, "unexpected '%.40s'", word);
}

static bool check_target(const Input *input, InputValue value, Error *error) {
    return !value.points || value.object < input->objects.count ||
           error_set(error, ERROR_INPUT, "there is no object %u", value.object);
}

// What can be known only at the end of an input.
static bool check_input(const Module *module, const Input *input, Error *error) {
    const Function *function = module_find_function(module, input->function);
    size_t wanted = argument_words(module->arena, function, input->vscale).count;
    if (input->arguments.count != wanted)
        return error_set(error, ERROR_INPUT, "@%s takes %zu arguments, not %zu", input->function,
                         wanted, input->arguments.count);
    for (size_t i = 0; i < wanted; i++)
        if (!check_target(input, input->arguments.items[i], error))
            return false;
    for (size_t i = 0; i < input->objects.count; i++)
        for (size_t k = 0; k < input->objects.items[i].pointers.count; k++)
            if (!check_target(input, input->objects.items[i].pointers.items[k].value, error))
                return false;
    return true;
}

static bool check_models(const Case *test, Error *error) {
    for (size_t i = 0; i < test->models->functions.count; i++) {
        const Function *model = test->models->functions.items[i];
        const Function *declared = module_find_function(test->module, model->name);
        if (declared && model->first && !model->internal && !declared->internal &&
            (declared->first || !same_signature(declared, model)))
            return error_set(error, ERROR_INPUT, "the model of @%s does not fit its declaration",
                             model->name);
    }
    return true;
}

// Copies of the lines, without their ends.
static StringVec split_lines(Arena *arena, const char *text, size_t size) {
    StringVec lines = {0};
    char *rest = arena_strndup(arena, text, size);
    if (has_prefix(rest, BYTE_ORDER_MARK))
        rest += strlen(BYTE_ORDER_MARK);
    for (char *line; (line = strsep(&rest, "\n"));) {
        line[strcspn(line, "\r")] = 0;
        VEC_PUSH(arena, &lines, line);
    }
    return lines;
}

// Sets `is_case` if there is a header. It need not come first, so that users can add lit's lines.
static bool read_header(StringVec lines, const char *name, bool *is_case, Error *error) {
    for (size_t i = 0; i < lines.count; i++) {
        if (!has_prefix(lines.items[i], CASE_HEADER))
            continue;
        const char *version = lines.items[i] + strlen(CASE_HEADER);
        char *end;
        long number = strtol(version, &end, 10);
        if (number > CASE_FORMAT_VERSION)
            return error_set(error, ERROR_INPUT,
                             "%s: case format %.20s is newer than %d; upgrade loopfuzz to read it",
                             name, version, CASE_FORMAT_VERSION);
        if (number < 1 || end[strspn(end, " \t")])
            return error_set(error, ERROR_INPUT, "%s:%zu: malformed case format '%.20s'", name,
                             i + 1, version);
        *is_case = true;
    }
    return true;
}

// The other lines stay as empty ones, so that the importer's line numbers are the file's.
static bool read_models(Reader *reader, Arena *scratch, StringVec lines, const char *name) {
    StrBuf text = {.arena = scratch};
    for (size_t i = 0; i < lines.count; i++) {
        if (has_prefix(lines.items[i], CASE_MODEL_MARK))
            strbuf_printf(&text, "  %s", lines.items[i] + strlen(CASE_MODEL_MARK));
        strbuf_putc(&text, '\n');
    }
    if (text.length == lines.count)
        return true;
    reader->test->models =
        import_module(reader->arena, name, text.data, text.length, reader->error);
    return reader->test->models &&
           (check_models(reader->test, reader->error) || error_prefix(reader->error, "%s", name));
}

static bool read_inputs(Reader *reader, StringVec lines, const char *name) {
    for (size_t i = 0; i < lines.count; i++) {
        if (!has_prefix(lines.items[i], CASE_INPUT_MARK))
            continue;
        reader->rest = (char *)lines.items[i] + strlen(CASE_INPUT_MARK);
        if (!read_directive(reader))
            return error_prefix(reader->error, "%s:%zu", name, i + 1);
    }
    for (size_t i = 0; i < reader->test->inputs.count; i++)
        if (!check_input(reader->test->module, &reader->test->inputs.items[i], reader->error))
            return error_prefix(reader->error, "%s: input %zu", name, i);
    return true;
}

Case *case_parse(Arena *arena, const char *name, const void *bytes, size_t size, Error *error) {
    Arena scratch = {0};
    Case *test = NEW(arena, Case);
    Reader reader = {
        .arena = arena, .test = test, .error = error, .bytes_allowed = CASE_MAX_INPUT_BYTES};
    StringVec lines = {0};
    if (size && memmem(bytes, size, CASE_HEADER, strlen(CASE_HEADER)))
        lines = split_lines(&scratch, bytes, size);
    bool is_case = false;
    bool read = read_header(lines, name, &is_case, error) &&
                (test->module = import_module(arena, name, bytes, size, error)) &&
                (!is_case || (read_models(&reader, &scratch, lines, name) &&
                              read_inputs(&reader, lines, name)));
    arena_free(&scratch);
    return read ? test : NULL;
}
