// Finding out what the named tools are, where their partners live, and whether they work.
#include "runners/compiler/installation.h"

#include "runners/diagnostic.h"
#include "support/file.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

enum { PROBE_SECONDS = 10 };

static const unsigned OLDEST_VERSIONS[] = {
    [COMPILER_CLANG] = 13, [COMPILER_GCC] = 11, [COMPILER_OPT_LLC] = 16};

static const char PROBE_C[] = "void probe(int *p, int n) { while (n--) p[n] += *p; }\n";
static const char PROBE_IR[] = "define void @probe(ptr %p, i32 %n) {\n"
                               "entry:\n"
                               "  br label %loop\n"
                               "loop:\n"
                               "  %i = phi i32 [ %n, %entry ], [ %next, %loop ]\n"
                               "  store volatile i32 %i, ptr %p\n"
                               "  %next = add i32 %i, -1\n"
                               "  %more = icmp ne i32 %next, 0\n"
                               "  br i1 %more, label %loop, label %exit\n"
                               "exit:\n"
                               "  ret void\n"
                               "}\n";

typedef struct Identity {
    const char *path;
    CompilerFamily family;
    unsigned major;
    const char *version;
} Identity;

static const char *base_name(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

static const char *sibling(Arena *arena, const char *path, const char *name) {
    return arena_printf(arena, "%.*s%s", (int)(base_name(path) - path), path, name);
}

// What the tool prints for one flag.
static const char *ask(Arena *arena, const char *path, const char *flag, Error *error) {
    Command command = {
        .argv = (const char *[]){path, flag, NULL},
        .limits = {.cpu_seconds = PROBE_SECONDS, .wall_seconds = 30, .output_bytes = 1 << 20}};
    ProcessResult result;
    if (!process_run(arena, &command, &result, error))
        return NULL;
    if (process_succeeded(&result))
        return strbuf_text(&result.out);
    error_set(error, ERROR_ENVIRONMENT, "'%s %s' fails: %s%s%s", path, flag,
              process_describe_ending(arena, &result), result.err.length ? ": " : "",
              diagnostic_first_error(arena, strbuf_text(&result.err)));
    return NULL;
}

static bool identify(Arena *arena, const char *name, Identity *identity, Error *error) {
    identity->path = tool_find(arena, name, error);
    const char *text = identity->path ? ask(arena, identity->path, "--version", error) : NULL;
    if (!text)
        return false;
    const char *at;
    if ((at = strstr(text, "clang version "))) {
        identity->family = COMPILER_CLANG;
    } else if ((at = strstr(text, "LLVM version "))) {
        identity->family = COMPILER_OPT_LLC;
    } else if (strstr(text, "for copying conditions") && (at = strstr(text, ") "))) {
        identity->family = COMPILER_GCC;
    } else {
        return error_set(error, ERROR_INPUT, "%s is not clang, gcc, opt or llc, by its --version",
                         name);
    }
    identity->major = (unsigned)strtoul(at + strcspn(at, "0123456789"), NULL, 10);
    identity->version = diagnostic_line_at(arena, text, at);
    return identity->major >= OLDEST_VERSIONS[identity->family] ||
           error_set(error, ERROR_INPUT, "%s is version %u; loopfuzz needs %u or newer", name,
                     identity->major, OLDEST_VERSIONS[identity->family]);
}

// The tool called `wanted` from the same installation as opt or llc.
static const char *find_partner(Arena *arena, const Identity *known, const char *wanted,
                                Error *error) {
    char real[PATH_MAX];
    const char *path = NULL;
    if (realpath(known->path, real) &&
        (has_prefix(base_name(real), "opt") || has_prefix(base_name(real), "llc")))
        path = tool_find(
            arena, sibling(arena, real, arena_printf(arena, "%s%s", wanted, base_name(real) + 3)),
            error);
    return path ? path
                : tool_find(arena, arena_printf(arena, "%s-%u", wanted, known->major), error);
}

// gcc-12 gives riscv64-linux-gnu-gcc-12. One named by a path is never paired with the system's.
static const char *find_cross_gcc(Arena *arena, const char *name, Arch arch, Error *error) {
    static const char *const vendors[] = {"-unknown", "-pc", ""};
    const char *gcc = strstr(base_name(name), "gcc");
    for (size_t i = 0; i < COUNT_OF(vendors); i++) {
        const char *cross = arena_printf(arena, "%s%s-linux-gnu-%s", arch_name(arch), vendors[i],
                                         gcc ? gcc : "gcc");
        const char *path = tool_find(arena, sibling(arena, name, cross), error);
        if (path)
            return path;
    }
    error_prefix(error, "no gcc for %s (--target can leave it out)", arch_name(arch));
    return NULL;
}

static bool settle_gcc(Arena *arena, Compiler *compiler, Installation *installation,
                       const Identity *identity, Error *error) {
    Tool *tool = &compiler->tools[TOOL_DRIVER];
    const char *machine = ask(arena, identity->path, "-dumpmachine", error);
    if (!machine)
        return false;
    FOR_EACH_ARCH (arch, compiler->targets) {
        const char *path = has_prefix(machine, arch_name(arch))
                               ? identity->path
                               : find_cross_gcc(arena, tool->name, arch, error);
        const char *cc1 = path ? ask(arena, path, "-print-prog-name=cc1", error) : NULL;
        if (!cc1)
            return false;
        tool->paths[arch] = path;
        installation_add(arena, installation, path, false);
        installation_add(arena, installation, diagnostic_line_at(arena, cc1, cc1), false);
    }
    return true;
}

static void settle_llvm_tool(Arena *arena, Tool *tool, Installation *installation,
                             const char *path) {
    FOR_EACH_ARCH (arch, ALL_ARCHES)
        tool->paths[arch] = path;
    installation_add(arena, installation, path, true);
}

static bool is_llc(Arena *arena, const char *path) {
    const char *help = ask(arena, path, "--help", &(Error){0});
    return help && strstr(help, "system compiler");
}

static bool settle_pipeline(Arena *arena, Compiler *compiler, Installation *installation,
                            const Tool *named, const Identity *identities, size_t count,
                            Error *error) {
    for (size_t i = 0; i < count; i++) {
        ToolRole role = is_llc(arena, identities[i].path) ? TOOL_LLC : TOOL_OPT;
        if (identities[i].family != COMPILER_OPT_LLC || (count == 2 && (role == TOOL_LLC) != i))
            return error_set(error, ERROR_INPUT, "the only pipeline is 'opt ... | llc ...'");
        compiler->tools[role] = named[i];
        settle_llvm_tool(arena, &compiler->tools[role], installation, identities[i].path);
    }
    Tool *llc = &compiler->tools[TOOL_LLC];
    if (!llc->name) {
        const char *path = find_partner(arena, &identities[0], "llc", error);
        if (!path)
            return error_prefix(error,
                                "no llc beside it (build one, or name one: '%s ... | LLC -O0')",
                                named[0].name);
        settle_llvm_tool(arena, llc, installation, path);
        WORDS_ADD(arena, &llc->flags, "-O0");
    }
    const char *clang = find_partner(arena, &identities[0], "clang", &(Error){0});
    installation->frontend = clang ? clang : LLVM_TOOL("clang");
    const char *opt = compiler->tools[TOOL_OPT].name
                          ? identities[0].path
                          : find_partner(arena, &identities[0], "opt", &(Error){0});
    installation->reader = opt ? opt : LLVM_TOOL("opt");
    return true;
}

static bool is_usable(Compiler *compiler, const CompileResult *result, Arch arch, Error *error) {
    if (result->status != COMPILE_OK) {
        bool bad_usage = result->status == COMPILE_REJECTED || result->status == COMPILE_GARBAGE;
        return error_set(error, bad_usage ? ERROR_INPUT : ERROR_ENVIRONMENT,
                         "it cannot compile a small loop for %s: %s", arch_name(arch),
                         result->cause);
    }
    if (result->unit->unsupported)
        return error_set(error, ERROR_INPUT, "its code for %s cannot be judged: %s",
                         arch_name(arch), result->unit->unsupported);
    if (!map_get_string(&result->unit->exports, "probe"))
        return error_set(error, ERROR_INPUT,
                         "its object lacks the function that it was given; is it a C compiler, "
                         "and does it make machine code under the source's names?");
    return compiler->family == COMPILER_OPT_LLC || dialect_read(result->unit, compiler, error);
}

// Notes the compiler's dialect on the way.
static bool compiles(Compiler *compiler, Arch arch, Verify verify, Error *error) {
    Arena arena = {0};
    bool is_ir = compiler->family == COMPILER_OPT_LLC;
    const char *source =
        is_ir ? PROBE_IR : arena_printf(&arena, "%s%s", PROBE_C, dialect_probe_source(&arena));
    CompileRequest request = {.arch = arch,
                              .source = source,
                              .source_size = strlen(source),
                              .is_ir = is_ir,
                              .verify = verify,
                              .cpu_seconds = PROBE_SECONDS};
    CompileResult result;
    bool ok = compile(&arena, compiler, &request, &result, error) &&
              is_usable(compiler, &result, arch, error);
    arena_free(&arena);
    return ok;
}

static bool compiles_for_all(Compiler *compiler, Verify verify, Error *error) {
    FOR_EACH_ARCH (arch, compiler->targets)
        if (!compiles(compiler, arch, verify, error))
            return false;
    return true;
}

bool compiler_works(const Compiler *compiler, Error *error) {
    Compiler copy = *compiler;
    return compiles_for_all(&copy, VERIFY_DEFAULT, error);
}

// Most tools take all that loopfuzz adds. For the others, start from nothing and add what they
// take.
static bool settle_extras(Compiler *compiler, Installation *installation, Error *error) {
    installation->limits_memory = true;
    if (compiles_for_all(compiler, VERIFY_EACH_PASS, error))
        return true;
    installation->limits_memory = false;
    installation->refused = ~0U;
    if (!compiles_for_all(compiler, VERIFY_EACH_PASS, error))
        return false;
    Arch arch = (Arch)__builtin_ctz(compiler->targets);
    installation->limits_memory = true;
    installation->limits_memory = compiles(compiler, arch, VERIFY_EACH_PASS, error);
    for (unsigned i = 0; i < OPTIONAL_SWITCH_COUNT; i++) {
        installation->refused &= ~(1U << i);
        if (OPTIONAL_SWITCHES[i].family == compiler->family &&
            !compiles(compiler, arch, VERIFY_EACH_PASS, error))
            installation->refused |= 1U << i;
    }
    return true;
}

bool compiler_probe(Arena *arena, Compiler *compiler, const Tool *named, size_t count,
                    Error *error) {
    Identity identities[2];
    for (size_t i = 0; i < count; i++)
        if (!identify(arena, named[i].name, &identities[i], error))
            return false;
    const Identity *first = &identities[0], *last = &identities[count - 1];
    Installation *installation = NEW(arena, Installation);
    compiler->installation = installation;
    compiler->family = first->family;
    compiler->major = first->major < last->major ? first->major : last->major;
    compiler->version = strcmp(first->version, last->version) == 0
                            ? first->version
                            : arena_printf(arena, "%s | %s", first->version, last->version);
    if (first->family == COMPILER_OPT_LLC || count == 2)
        return settle_pipeline(arena, compiler, installation, named, identities, count, error) &&
               settle_extras(compiler, installation, error);

    compiler->tools[TOOL_DRIVER] = named[0];
    if (first->family == COMPILER_CLANG)
        settle_llvm_tool(arena, &compiler->tools[TOOL_DRIVER], installation, first->path);
    else if (!settle_gcc(arena, compiler, installation, first, error))
        return false;
    return settle_extras(compiler, installation, error);
}
