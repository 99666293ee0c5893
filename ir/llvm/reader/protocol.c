// A module crosses as text. What the text cannot say, which is what is unsupported, goes beside it.
#include "ir/llvm/reader/protocol.h"

#include "ir/analysis/verify.h"
#include "ir/core/edit/edit.h"
#include "ir/core/unsupported.h"
#include "ir/llvm/import.h"
#include "ir/llvm/print.h"

#include <errno.h>
#include <string.h>
#include <sys/socket.h>

static bool send_all(int socket, const void *bytes, size_t size) {
    for (size_t done = 0; done < size;) {
        ssize_t count = send(socket, (const char *)bytes + done, size - done, MSG_NOSIGNAL);
        if (count < 0 && errno != EINTR)
            return false;
        done += count > 0 ? (size_t)count : 0;
    }
    return true;
}

static bool receive_all(int socket, void *bytes, size_t size) {
    for (size_t done = 0; done < size;) {
        ssize_t count = recv(socket, (char *)bytes + done, size - done, 0);
        if (count == 0 || (count < 0 && errno != EINTR))
            return false;
        done += count > 0 ? (size_t)count : 0;
    }
    return true;
}

bool reader_send(int socket, const StrBuf *message) {
    return send_all(socket, &message->length, sizeof message->length) &&
           send_all(socket, message->data, message->length);
}

bool reader_receive(int socket, StrBuf *message) {
    size_t left;
    if (!receive_all(socket, &left, sizeof left))
        return false;
    char chunk[1 << 14];
    for (size_t size; left; left -= size) {
        size = left < sizeof chunk ? left : sizeof chunk;
        if (!receive_all(socket, chunk, size))
            return false;
        strbuf_append(message, chunk, size);
    }
    return true;
}

static void put_number(StrBuf *out, size_t number) {
    strbuf_append(out, &number, sizeof number);
}

static void put_text(StrBuf *out, const char *text) {
    strbuf_puts(out, text ? text : "");
    strbuf_putc(out, '\0');
}

static size_t take_number(const char **at) {
    size_t number;
    memcpy(&number, *at, sizeof number);
    *at += sizeof number;
    return number;
}

static const char *take_text(const char **at) {
    const char *text = *at;
    *at += strlen(text) + 1;
    return text;
}

// NULL if it is empty.
static const char *take_copy(Arena *arena, const char **at) {
    const char *text = take_text(at);
    return *text ? arena_strdup(arena, text) : NULL;
}

void reader_write_request(StrBuf *request, const IrFile *file) {
    put_text(request, file->name);
    put_number(request, file->prefix_count);
    for (size_t i = 0; i < file->prefix_count; i++)
        put_text(request, file->prefixes[i]);
    put_number(request, file->size);
    strbuf_append(request, file->bytes, file->size);
}

static IrFile take_request(Arena *arena, const char *at) {
    IrFile file = {.name = take_text(&at)};
    file.prefix_count = take_number(&at);
    const char **prefixes = NEW_ARRAY(arena, const char *, file.prefix_count);
    for (size_t i = 0; i < file.prefix_count; i++)
        prefixes[i] = take_text(&at);
    file.prefixes = prefixes;
    file.size = take_number(&at);
    file.bytes = at;
    return file;
}

// A marked symbol is printed as a declaration, which loses its linkage.
static void put_mark(StrBuf *out, const Unsupported *mark, const char *symbol, bool internal,
                     Linkage linkage) {
    if (!mark)
        return;
    put_text(out, mark->message);
    put_text(out, mark->topic);
    put_text(out, symbol);
    const size_t numbers[] = {mark->kind, mark->defined, mark->type_lost, internal, linkage};
    for (size_t i = 0; i < COUNT_OF(numbers); i++)
        put_number(out, numbers[i]);
}

static void take_mark(Module *module, const char **at) {
    Unsupported *mark = NEW(module->arena, Unsupported);
    mark->message = take_copy(module->arena, at);
    mark->topic = take_copy(module->arena, at);
    mark->symbol = take_copy(module->arena, at);
    mark->kind = (ErrorKind)take_number(at);
    mark->defined = take_number(at);
    mark->type_lost = take_number(at);
    bool internal = take_number(at);
    Linkage linkage = (Linkage)take_number(at);
    Function *function = mark->symbol ? module_find_function(module, mark->symbol) : NULL;
    Global *global = mark->symbol ? module_find_global(module, mark->symbol) : NULL;
    if (function) {
        function->unsupported = mark;
        function->internal = internal;
        function->linkage = linkage;
    } else if (global) {
        global->unsupported = mark;
        global->internal = internal;
        global->linkage = linkage;
    } else {
        module->unsupported = mark;
    }
}

// A newer LLVM may allow what ours does not, or give an intrinsic other parameters.
static void mark_invalid_functions(Module *module) {
    Arena scratch = {0};
    for (size_t i = 0; i < module->functions.count; i++) {
        Function *function = module->functions.items[i];
        Error error;
        if (!function->first || verify_function(&scratch, function, &error))
            continue;
        Unsupported *mark =
            unsupported_new(module->arena, function->name,
                            arena_printf(&scratch, "a newer LLVM's form '%s'", error.message));
        mark->defined = true;
        function_erase_body(function);
        function->unsupported = mark;
    }
    arena_free(&scratch);
}

static void put_module(StrBuf *out, Module *module) {
    mark_invalid_functions(module);
    StrBuf text = {.arena = out->arena};
    // An empty module would not be IR.
    print_module(&text, module, &(PrintOptions){.data_layout = PORTABLE_DATA_LAYOUT});
    put_text(out, text.data);
    put_text(out, module->foreign_layout);
    put_mark(out, module->unsupported, NULL, false, 0);
    for (size_t i = 0; i < module->globals.count; i++) {
        const Global *global = module->globals.items[i];
        put_mark(out, global->unsupported, global->value.name, global->internal, global->linkage);
    }
    for (size_t i = 0; i < module->functions.count; i++) {
        const Function *one = module->functions.items[i];
        put_mark(out, one->unsupported, one->name, one->internal, one->linkage);
    }
    put_text(out, NULL);
}

static Module *take_module(Arena *arena, const char *name, const char **at, Error *error) {
    const char *text = take_text(at);
    Module *module = import_trusted_module(arena, name, text, strlen(text), error);
    Module *marked = module ? module : module_new(arena);
    marked->foreign_layout = take_copy(arena, at);
    while (**at)
        take_mark(marked, at);
    take_text(at);
    return module;
}

void reader_answer(Arena *arena, const StrBuf *request, StrBuf *reply) {
    IrFile file = take_request(arena, request->data);
    Module **modules = NEW_ARRAY(arena, Module *, ir_file_module_count(&file));
    Error error = {0};
    if (!file.prefix_count)
        *modules = import_trusted_module(arena, file.name, file.bytes, file.size, &error);
    bool is_read = file.prefix_count
                       ? import_parts(arena, file.name, file.bytes, file.size, file.prefixes,
                                      file.prefix_count, modules, &error)
                       : *modules != NULL;
    strbuf_append(reply, &error, sizeof error);
    put_number(reply, is_read);
    for (size_t i = 0; is_read && i < ir_file_module_count(&file); i++) {
        put_number(reply, modules[i] != NULL);
        if (modules[i])
            put_module(reply, modules[i]);
    }
}

bool reader_take_reply(Arena *arena, const IrFile *file, const StrBuf *reply, Module **modules,
                       Error *error) {
    memcpy(error, reply->data, sizeof *error);
    const char *at = reply->data + sizeof *error;
    bool is_read = take_number(&at);
    for (size_t i = 0; i < ir_file_module_count(file); i++)
        modules[i] =
            is_read && take_number(&at) ? take_module(arena, file->name, &at, error) : NULL;
    return file->prefix_count ? is_read : *modules != NULL;
}
