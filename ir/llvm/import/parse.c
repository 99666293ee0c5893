// From bytes to a verified LLVM module, without letting libLLVM end the process.
#include "ir/llvm/import/importer.h"
#include "ir/llvm/print.h"
#include "support/file.h"

#include <errno.h>
#include <fcntl.h>
#include <llvm-c/Analysis.h>
#include <llvm-c/DebugInfo.h>
#include <llvm-c/ErrorHandling.h>
#include <llvm-c/IRReader.h>
#include <llvm-c/Support.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum { CHILD_CPU_SECONDS = 20, CHILD_EXTRA_MEMORY = 1 << 30 };

typedef struct SourceBuffer {
    const char *name;
    const char *bytes;
    size_t size;
} SourceBuffer;

// Upgrading debug info runs the verifier inside the parser, where a failure aborts.
static void configure_llvm(void) {
    const char *arguments[] = {"loopfuzz", "-disable-auto-upgrade-debug-info"};
    LLVMParseCommandLineOptions(COUNT_OF(arguments), arguments, NULL);
}

// The default handler prints, and exits on an error. Failures also reach us as results.
static void ignore_diagnostic(LLVMDiagnosticInfoRef diagnostic, void *context) {
    (void)diagnostic;
    (void)context;
}

static bool starts_with(SourceBuffer source, const char *magic) {
    return source.size >= strlen(magic) && memcmp(source.bytes, magic, strlen(magic)) == 0;
}

static bool is_bitcode(SourceBuffer source) {
    return starts_with(source, "BC\xC0\xDE") || starts_with(source, "\xDE\xC0\x17\x0B");
}

// LLVM's parser recurses on brackets.
static bool check_text(SourceBuffer source, Error *error) {
    if (memchr(source.bytes, 0, source.size))
        return error_set(error, ERROR_INPUT, "%s: neither LLVM IR text nor bitcode", source.name);
    bool empty = true;
    char skip_to = 0;
    int depth = 0;
    for (size_t i = 0; i < source.size; i++) {
        char c = source.bytes[i];
        if (skip_to) {
            skip_to = c == skip_to || (c == '\r' && skip_to == '\n') ? 0 : skip_to;
            continue;
        }
        skip_to = c == ';' ? '\n' : c == '"' ? '"' : 0;
        empty &= c == ';' || c == ' ' || c == '\t' || c == '\r' || c == '\n';
        depth += c == '(' || c == '[' || c == '{';
        depth -= depth > 0 && (c == ')' || c == ']' || c == '}');
        if (depth > IMPORT_MAX_NESTING)
            return error_set(error, ERROR_INPUT, "%s: too large: nesting is over the limit of %d",
                             source.name, IMPORT_MAX_NESTING);
    }
    return !empty || error_set(error, ERROR_INPUT, "%s: the file is empty", source.name);
}

static int line_length(const char *text) {
    return (int)strcspn(text, "\r\n");
}

// LLVM's message is "input:LINE:COLUMN: error: CAUSE", and counts the line that we add.
static void report_syntax_error(SourceBuffer source, const char *message, Error *error) {
    const char *cause = strstr(message, "error: ");
    cause = cause ? cause + strlen("error: ") : message;
    char *rest = NULL;
    long line = has_prefix(message, "input:") ? strtol(message + strlen("input:"), &rest, 10) : 0;
    if (line > 1 && *rest == ':')
        error_set(error, ERROR_INPUT, "%s:%ld:%ld: %.*s", source.name, line - 1,
                  strtol(rest + 1, NULL, 10), line_length(cause), cause);
    else
        error_set(error, ERROR_INPUT, "%s: malformed %s: %.*s", source.name,
                  is_bitcode(source) ? "bitcode" : "IR", line_length(cause), cause);
}

// The verifier's message is a cause on one line, and then the values that it is about.
static void report_invalid(SourceBuffer source, const char *message, Error *error) {
    const char *subject = message + line_length(message);
    subject += strspn(subject, "\n ");
    error_set(error, ERROR_INPUT, "%s: invalid IR: %.*s%s%.*s", source.name, line_length(message),
              message, *subject ? " " : "", line_length(subject), subject);
}

static LLVMModuleRef parse_and_verify(LLVMContextRef context, Arena *scratch, SourceBuffer source,
                                      Error *error) {
    // The parser takes default alignments from the layout. A file's own layout overrides this one.
    StrBuf input = {.arena = scratch};
    if (!is_bitcode(source))
        strbuf_puts(&input, "target datalayout = \"" PORTABLE_DATA_LAYOUT "\"\n");
    strbuf_append(&input, source.bytes, source.size);

    LLVMMemoryBufferRef buffer =
        LLVMCreateMemoryBufferWithMemoryRange(input.data, input.length, "input", true);
    LLVMModuleRef module = NULL;
    char *message = NULL;
    if (LLVMParseIRInContext2(context, buffer, &module, &message)) {
        report_syntax_error(source, message, error);
    } else {
        LLVMStripModuleDebugInfo(module);
        if (LLVMVerifyModule(module, LLVMReturnStatusAction, &message)) {
            report_invalid(source, message, error);
            LLVMDisposeModule(module);
            module = NULL;
        }
    }
    LLVMDisposeMessage(message);
    LLVMDisposeMemoryBuffer(buffer);
    return module;
}

static void lower_limit(int resource, rlim_t value) {
    struct rlimit limit;
    if (getrlimit(resource, &limit) == 0 && value < limit.rlim_cur) {
        limit.rlim_cur = value;
        setrlimit(resource, &limit);
    }
}

// A corrupt count in bitcode can ask for any amount of memory.
static void limit_memory_growth(void) {
    char pages[32] = "";
    int statistics = open("/proc/self/statm", O_RDONLY);
    if (statistics >= 0 && read(statistics, pages, sizeof pages - 1) > 0)
        lower_limit(RLIMIT_AS, strtoull(pages, NULL, 10) * getpagesize() + CHILD_EXTRA_MEMORY);
}

// LLVM would call exit, which flushes the parent's buffers a second time.
static void end_child(const char *reason) {
    (void)reason;
    _exit(1);
}

// The child writes an Error and, for sound bitcode, its text. The parent never reads the bitcode,
// since the reader's behaviour on a corrupt file need not repeat.
static _Noreturn void parse_in_child(LLVMContextRef context, Arena *scratch, SourceBuffer source,
                                     int channel) {
    static const int fatal[] = {SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT, SIGTRAP, SIGXCPU};
    for (size_t i = 0; i < COUNT_OF(fatal); i++)
        signal(fatal[i], SIG_DFL);
    dup2(open("/dev/null", O_WRONLY), STDERR_FILENO);
    LLVMInstallFatalErrorHandler(end_child);
    lower_limit(RLIMIT_CORE, 0);
    lower_limit(RLIMIT_CPU, CHILD_CPU_SECONDS);
    limit_memory_growth();

    Error error = {0};
    LLVMModuleRef module = parse_and_verify(context, scratch, source, &error);
    const char *text = module && is_bitcode(source) ? LLVMPrintModuleToString(module) : "";
    FILE *reply = fdopen(channel, "w");
    _exit(!reply || fwrite(&error, sizeof error, 1, reply) != 1 || fputs(text, reply) < 0 ||
          fclose(reply) != 0);
}

static void read_to_end(int channel, StrBuf *contents) {
    char chunk[16384];
    ssize_t count;
    while ((count = read(channel, chunk, sizeof chunk)) > 0 || (count < 0 && errno == EINTR))
        strbuf_append(contents, chunk, count > 0 ? count : 0);
}

// On success `source` is text that libLLVM reads safely.
static bool try_in_child(LLVMContextRef context, Arena *scratch, SourceBuffer *source,
                         Error *error) {
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return error_set(error, ERROR_ENVIRONMENT, "cannot make a pipe: %s", strerror(errno));
    pid_t child = fork();
    if (child == 0) {
        close(ends[0]);
        parse_in_child(context, scratch, *source, ends[1]);
    }
    int cause = errno;
    close(ends[1]);
    StrBuf reply = {.arena = scratch};
    read_to_end(ends[0], &reply);
    close(ends[0]);
    if (child < 0)
        return error_set(error, ERROR_ENVIRONMENT, "cannot start a process: %s", strerror(cause));
    int status = 0;
    while (waitpid(child, &status, 0) < 0 && errno == EINTR)
        continue;
    if (status != 0 || reply.length < sizeof *error)
        return error_set(error, ERROR_INPUT, "%s: malformed %s: LLVM's reader gives up on it",
                         source->name, is_bitcode(*source) ? "bitcode" : "IR");
    memcpy(error, reply.data, sizeof *error);
    if (error->kind != ERROR_NONE)
        return false;
    if (!is_bitcode(*source))
        return true;
    source->bytes = reply.data + sizeof *error;
    source->size = reply.length - sizeof *error;
    return check_text(*source, error);
}

LLVMModuleRef parse_llvm(LLVMContextRef context, const char *name, const char *bytes, size_t size,
                         bool trusted, Error *error) {
    static pthread_once_t configured = PTHREAD_ONCE_INIT; // LLVM's options belong to the process
    pthread_once(&configured, configure_llvm);
    LLVMContextSetDiagnosticHandler(context, ignore_diagnostic, NULL);

    SourceBuffer source = {name, size ? bytes : "", size};
    if (starts_with(source, BYTE_ORDER_MARK)) {
        source.bytes += strlen(BYTE_ORDER_MARK);
        source.size -= strlen(BYTE_ORDER_MARK);
    }
    if (!is_bitcode(source) && !check_text(source, error))
        return NULL;
    Arena scratch = {0};
    LLVMModuleRef module = NULL;
    if (trusted || try_in_child(context, &scratch, &source, error))
        module = parse_and_verify(context, &scratch, source, error);
    arena_free(&scratch);
    return module;
}
