#include "runners/toolchain/ir_reader.h"

#include "ir/llvm/import.h"
#include "ir/llvm/print.h"
#include "runners/exec/hosted/hosted.h"
#include "runners/platform/image.h"
#include "runners/process/diagnostic.h"
#include "runners/process/scratch.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>
#include <xxhash.h>

EMBED_IMAGE(reader_object, "reader.o");

enum { LOG_LIMIT = 1 << 20 };

static void stop(IrReaderProcess *running) {
    if (running->hash && running->owner == getpid()) {
        process_stop(&running->process, &(ProcessResult){0});
        close(running->socket);
    }
    *running = (IrReaderProcess){0};
}

void ir_reader_pool_close(IrReaderPool *pool) {
    for (size_t i = 0; i < COUNT_OF(pool->running); i++)
        stop(&pool->running[i]);
}

static bool greets(Arena *arena, const IrReader *reader, int socket, const MemoryFile *log,
                   Error *error) {
    StrBuf said = {.arena = arena};
    if (reader_receive(socket, &said))
        return strtoul(strbuf_text(&said), NULL, 10) == reader->version ||
               error_set(error, ERROR_ENVIRONMENT, "it is LLVM %s", strbuf_text(&said));
    memory_file_read(log, LOG_LIMIT, &said, error);
    return error_set(error, ERROR_ENVIRONMENT, "the reader for LLVM %u does not start: %s",
                     reader->version, diagnostic_first_error(arena, strbuf_text(&said)));
}

// From a memory file, since TMPDIR may be mounted noexec.
static bool start(Arena *arena, const IrReader *reader, IrReaderProcess *running, Error *error) {
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return error_set(error, ERROR_ENVIRONMENT, "cannot make a socket: %s", strerror(errno));
    MemoryFile file = {.fd = -1}, log = {.fd = -1};
    Command command = {.argv = (const char *[]){file.path, NULL},
                       .name = "loopfuzz-reader",
                       .descriptors = &file.fd,
                       .descriptor_count = 1};
    bool started =
        memory_file_create(&file, reader->executable.data, reader->executable.length, error) &&
        memory_file_create(&log, NULL, 0, error) &&
        process_start(&running->process, &command, (int[]){ends[1], log.fd, log.fd}, error);
    close(ends[1]);
    if (started)
        *running = (IrReaderProcess){reader->hash, getpid(), running->process, ends[0]};
    else
        close(ends[0]);
    bool is_ready = started && greets(arena, reader, ends[0], &log, error);
    if (!is_ready)
        stop(running);
    memory_file_close(&file);
    memory_file_close(&log);
    return is_ready;
}

// Moves the reader's place, or else the one that was used longest ago, to the front.
static IrReaderProcess *process_for(Arena *arena, const IrReader *reader, IrReaderPool *pool,
                                    Error *error) {
    size_t at = 0;
    while (at + 1 < COUNT_OF(pool->running) && pool->running[at].hash != reader->hash)
        at++;
    IrReaderProcess chosen = pool->running[at], *first = pool->running;
    memmove(first + 1, first, at * sizeof *first);
    *first = chosen;
    if (first->hash == reader->hash && first->owner == getpid())
        return first;
    stop(first);
    return start(arena, reader, first, error) ? first : NULL;
}

static bool ask(Arena *arena, const IrReader *reader, IrReaderPool *pool, const IrFile *file,
                Module **modules, Error *error) {
    Arena scratch = {0};
    StrBuf request = {.arena = &scratch}, reply = {.arena = &scratch};
    reader_write_request(&request, file);
    IrReaderProcess *running = process_for(&scratch, reader, pool, error);
    bool answered = running && reader_send(running->socket, &request) &&
                    reader_receive(running->socket, &reply);
    if (running && !answered) {
        stop(running);
        error_set(error, ERROR_INPUT, "%s: malformed IR: the reader of LLVM %u gives up on it",
                  file->name, reader->version);
    }
    bool is_read = answered && reader_take_reply(arena, file, &reply, modules, error);
    arena_free(&scratch);
    return is_read;
}

static bool read_with_own_llvm(Arena *arena, const IrFile *file, Module **modules, Error *error) {
    if (file->prefix_count)
        return import_parts(arena, file->name, file->bytes, file->size, file->prefixes,
                            file->prefix_count, modules, error);
    *modules = import_module(arena, file->name, file->bytes, file->size, error);
    return *modules;
}

bool ir_read(Arena *arena, const IrReader *reader, IrReaderPool *pool, const IrFile *file,
             Module **modules, Error *error) {
    if (reader && !reader->why_missing) {
        IrReaderPool brief = {0};
        bool is_read = ask(arena, reader, pool ? pool : &brief, file, modules, error);
        ir_reader_pool_close(&brief);
        return is_read;
    }
    return read_with_own_llvm(arena, file, modules, error) ||
           (reader && error_set(error, error->kind, "%s; %s", arena_strdup(arena, error->message),
                                reader->why_missing));
}

// clang signs its IR. Text from opt shows its age by LLVM 23's floating-point literals.
static bool seems_newer(const IrFile *file) {
    static const char signature[] = "clang version ";
    static const char *const literals[] = {" f0x", " +inf", " -inf", " +qnan", "nan(0x"};
    const char *at = memmem(file->bytes, file->size, signature, strlen(signature));
    if (at)
        return strtoul(at + strlen(signature), NULL, 10) > LOOPFUZZ_LLVM_VERSION;
    for (size_t i = 0; i < COUNT_OF(literals); i++)
        if (memmem(file->bytes, file->size, literals[i], strlen(literals[i])))
            return true;
    return false;
}

Module *ir_read_module(Arena *arena, const IrReader *reader, const IrFile *file, Error *error) {
    Module *module = NULL;
    if (ir_read(arena, reader, NULL, file, &module, error) || error->kind != ERROR_INPUT ||
        (reader && !reader->why_missing && read_with_own_llvm(arena, file, &module, &(Error){0})))
        return module;
    if (!reader && seems_newer(file))
        error_set(error, ERROR_INPUT,
                  "%s; it is from a newer LLVM than loopfuzz's %d: name that clang or opt with "
                  "--compiler, and its own LLVM reads the file",
                  arena_strdup(arena, error->message), LOOPFUZZ_LLVM_VERSION);
    return NULL;
}

static bool imports_alike(Arena *arena, const IrReader *reader, Error *error) {
    StrBuf probe = reader_probe(arena), ours = {.arena = arena}, theirs = {.arena = arena};
    IrFile file = {.name = "a test module", .bytes = probe.data, .size = probe.length};
    Module *module;
    if (!ir_read(arena, reader, NULL, &file, &module, error))
        return false;
    print_module(&theirs, module, &(PrintOptions){0});
    print_module(&ours, import_trusted_module(arena, file.name, file.bytes, file.size, error),
                 &(PrintOptions){0});
    return strcmp(ours.data, theirs.data) == 0 ||
           error_set(error, ERROR_UNSUPPORTED, "its C API has changed: it misreads a test module");
}

bool ir_reader_link(Arena *arena, IrReader *reader, const StringVec *libraries, Error *error) {
    Arena scratch = {0};
    Image image = IMAGE(reader_object);
    NamedFile object = {"reader.o", image.start, image_size(image)};
    StringVec words = {0};
    WORDS_ADD(&scratch, &words, LLVM_TOOL("clang"));
    WORDS_ADD(&scratch, &words, "-Wl,--gc-sections,--strip-all,--allow-shlib-undefined",
              "-l:libxxhash.so.0", "-lm");
    if (__has_feature(address_sanitizer))
        WORDS_ADD(&scratch, &words, "-fsanitize=address,undefined");
    words_append(&scratch, &words, libraries->items, libraries->count);
    IrReader linked = {reader->version, .executable.arena = arena};
    bool works = hosted_build_one(&scratch, &words, object, &linked.executable, error);
    linked.hash = XXH3_64bits(linked.executable.data, linked.executable.length) | 1;
    works = works && imports_alike(&scratch, &linked, error);
    if (works)
        *reader = linked;
    arena_free(&scratch);
    return works;
}
