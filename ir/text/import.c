// The importer's entry points. All symbols are declared first, then initializers and bodies follow.
#include "ir/text/importer.h"
#include "support/file.h"

#include <inttypes.h>
#include <string.h>

void refuse(Importer *importer, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *what = arena_vprintf(importer->scratch, format, arguments);
    va_end(arguments);
    error_set(importer->error, ERROR_UNSUPPORTED, "unsupported: %s", what);
    longjmp(*importer->escape, 1);
}

void refuse_size(Importer *importer, const char *what, uint64_t limit) {
    error_set(importer->error, ERROR_INPUT, "too large: %s is over the limit of %" PRIu64, what,
              limit);
    longjmp(*importer->escape, 1);
}

const char *llvm_name(Importer *importer, LLVMValueRef value) {
    size_t length;
    const char *name = LLVMGetValueName2(value, &length);
    return length ? arena_strndup(importer->scratch, name, length) : NULL;
}

uint32_t import_alignment(Importer *importer, uint64_t align) {
    if (align > IMPORT_MAX_ALIGN)
        refuse_size(importer, "an alignment", IMPORT_MAX_ALIGN);
    return (uint32_t)align;
}

// Our symbols always have names.
static const char *symbol_name(Importer *importer, LLVMValueRef symbol) {
    const char *name = llvm_name(importer, symbol);
    if (name)
        return name;
    LLVMModuleRef source = LLVMGetGlobalParent(symbol);
    size_t number = importer->symbols.count;
    do
        name =
            arena_printf(importer->scratch, "unnamed.%zu.%zu", importer->symbols.count, number++);
    while (LLVMGetNamedGlobal(source, name) || LLVMGetNamedFunction(source, name));
    return name;
}

static void declare(Importer *importer, LLVMValueRef symbol) {
    const char *name = importer->symbol = symbol_name(importer, symbol);
    if (strcmp(name, "llvm.global_ctors") == 0 || strcmp(name, "llvm.global_dtors") == 0)
        refuse(importer, "constructors and destructors");
    if (has_prefix(name, "llvm."))
        return;
    if (LLVMGetLinkage(symbol) == LLVMExternalWeakLinkage)
        refuse(importer, "weak declaration");
    if (LLVMGetPointerAddressSpace(LLVMTypeOf(symbol)) != 0)
        refuse(importer, "address space %u", LLVMGetPointerAddressSpace(LLVMTypeOf(symbol)));
    if (LLVMIsAFunction(symbol))
        declare_function(importer, symbol, name);
    else
        declare_global(importer, symbol, name);
}

// Says whether `step` ran to its end without a refusal.
static bool attempt(Importer *importer, void (*step)(Importer *, void *), void *subject) {
    jmp_buf escape;
    jmp_buf *outer = importer->escape;
    importer->escape = &escape;
    if (setjmp(escape)) {
        importer->escape = outer;
        return false;
    }
    step(importer, subject);
    importer->escape = outer;
    return true;
}

static void declare_step(Importer *importer, void *symbol) {
    declare(importer, symbol);
}

// Headers declare much that a program never uses.
static void declare_or_drop(Importer *importer, LLVMValueRef symbol) {
    if (is_only_declared(symbol) && !LLVMGetFirstUse(symbol))
        attempt(importer, declare_step, symbol);
    else
        declare(importer, symbol);
}

bool is_only_declared(LLVMValueRef symbol) {
    return LLVMIsDeclaration(symbol) || LLVMGetLinkage(symbol) == LLVMAvailableExternallyLinkage;
}

bool is_internal(LLVMValueRef symbol) {
    LLVMLinkage linkage = LLVMGetLinkage(symbol);
    return linkage == LLVMInternalLinkage || linkage == LLVMPrivateLinkage;
}

static void check_module(Importer *importer, LLVMModuleRef source) {
    check_data_layout(importer, source);
    size_t assembly_size;
    LLVMGetModuleInlineAsm(source, &assembly_size);
    if (assembly_size)
        refuse(importer, "inline assembly");
    if (LLVMGetFirstGlobalAlias(source))
        refuse(importer, "alias @%s", symbol_name(importer, LLVMGetFirstGlobalAlias(source)));
    if (LLVMGetFirstGlobalIFunc(source))
        refuse(importer, "ifunc @%s", symbol_name(importer, LLVMGetFirstGlobalIFunc(source)));
}

static void import_all(Importer *importer, void *source) {
    check_module(importer, source);
    for (LLVMValueRef at = LLVMGetFirstGlobal(source); at; at = LLVMGetNextGlobal(at))
        declare_or_drop(importer, at);
    for (LLVMValueRef at = LLVMGetFirstFunction(source); at; at = LLVMGetNextFunction(at))
        declare_or_drop(importer, at);

    for (LLVMValueRef at = LLVMGetFirstGlobal(source); at; at = LLVMGetNextGlobal(at)) {
        Global *global = map_get_pointer(&importer->symbols, at);
        if (global && !global->declared) {
            importer->symbol = global->value.name;
            import_initializer(importer, at, global);
        }
    }
    for (LLVMValueRef at = LLVMGetFirstFunction(source); at; at = LLVMGetNextFunction(at)) {
        Function *function = map_get_pointer(&importer->symbols, at);
        if (function && !is_only_declared(at)) {
            importer->symbol = function->name;
            import_body(importer, at, function);
        }
    }
}

static Module *translate(Arena *arena, Arena *scratch, const char *name, LLVMModuleRef source,
                         Error *error) {
    Importer importer = {
        .module = module_new(arena),
        .scratch = scratch,
        .context = LLVMGetModuleContext(source),
        .error = error,
        .types = {.arena = scratch},
        .tag_types = {.arena = scratch},
        .tags = {.arena = scratch},
        .symbols = {.arena = scratch},
    };
    if (attempt(&importer, import_all, source))
        return importer.module;
    if (importer.symbol)
        error_prefix(error, "@%.200s", importer.symbol);
    error_prefix(error, "%s", name);
    return NULL;
}

static Module *import(Arena *arena, const char *name, const void *bytes, size_t size, bool trusted,
                      Error *error) {
    Arena scratch = {0};
    LLVMContextRef context = LLVMContextCreate();
    LLVMModuleRef source = parse_llvm(context, &scratch, name, bytes, size, trusted, error);
    Module *module = source ? translate(arena, &scratch, name, source, error) : NULL;
    LLVMContextDispose(context); // and its module
    arena_free(&scratch);
    return module;
}

Module *import_module(Arena *arena, const char *name, const void *bytes, size_t size,
                      Error *error) {
    return import(arena, name, bytes, size, false, error);
}

Module *import_trusted_module(Arena *arena, const char *name, const void *bytes, size_t size,
                              Error *error) {
    return import(arena, name, bytes, size, true, error);
}
