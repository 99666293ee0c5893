// The importer's entry points. All symbols are declared first, then initializers and bodies follow.
#include "ir/llvm/import/importer.h"

#include <inttypes.h>
#include <string.h>

void refuse(Importer *importer, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    const char *what = arena_vprintf(importer->scratch, format, arguments);
    va_end(arguments);
    error_set(importer->error, ERROR_UNSUPPORTED, "unsupported: %s", what);
    // Without the type or the name at hand.
    size_t length = strcspn(importer->error->message, "<@%'\"(0123456789");
    while (importer->error->message[length - 1] == ' ')
        length--;
    error_set_topic(importer->error, importer->error->message, length);
    longjmp(*importer->escape, 1);
}

void refuse_size(Importer *importer, const char *what, uint64_t limit) {
    error_set(importer->error, ERROR_INPUT, "too large: %s is over the limit of %" PRIu64, what,
              limit);
    error_set_topic(importer->error, "too large", strlen("too large"));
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

bool is_only_declared(LLVMValueRef symbol) {
    return LLVMIsDeclaration(symbol) || LLVMGetLinkage(symbol) == LLVMAvailableExternallyLinkage;
}

bool is_internal(LLVMValueRef symbol) {
    LLVMLinkage linkage = LLVMGetLinkage(symbol);
    return linkage == LLVMInternalLinkage || linkage == LLVMPrivateLinkage;
}

static bool name_starts_with(LLVMValueRef symbol, const char *prefix) {
    size_t length;
    const char *name = LLVMGetValueName2(symbol, &length);
    return length >= strlen(prefix) && memcmp(name, prefix, strlen(prefix)) == 0;
}

static bool is_taken(Importer *importer, LLVMModuleRef source, const char *name) {
    name = arena_printf(importer->scratch, "%s%s", importer->prefix ? importer->prefix : "", name);
    return LLVMGetNamedGlobal(source, name) || LLVMGetNamedFunction(source, name);
}

// Our symbols always have names. One that a compiler added to a unit gives way to a part's own.
static const char *symbol_name(Importer *importer, LLVMValueRef symbol) {
    const char *name = llvm_name(importer, symbol);
    if (name && (!importer->prefix || name_starts_with(symbol, importer->prefix)))
        return name + (importer->prefix ? strlen(importer->prefix) : 0);
    const char *stem = name ? name : "unnamed";
    for (size_t attempt = 0; !name || is_taken(importer, LLVMGetGlobalParent(symbol), name);
         attempt++)
        name =
            arena_printf(importer->scratch, "%s.%zu.%zu", stem, importer->symbols.count, attempt);
    return name;
}

void *import_symbol(Importer *importer, LLVMValueRef symbol) {
    void *known = map_get_pointer(&importer->symbols, symbol);
    if (known)
        return known;
    if (name_starts_with(symbol, "llvm.global_"))
        refuse(importer, "constructors and destructors");
    if (name_starts_with(symbol, "llvm."))
        return NULL;

    const char *user = importer->symbol;
    importer->symbol = symbol_name(importer, symbol);
    if (LLVMGetLinkage(symbol) == LLVMExternalWeakLinkage)
        refuse(importer, "weak declaration");
    import_type_of(importer, symbol); // refuses other address spaces
    if (LLVMIsAFunction(symbol))
        declare_function(importer, symbol, importer->symbol);
    else
        declare_global(importer, symbol, importer->symbol);
    if (!is_only_declared(symbol))
        VEC_PUSH(importer->scratch, &importer->definitions, symbol);
    else if (!LLVMIsDeclaration(symbol) && LLVMGetFirstUse(symbol))
        note_dropped_attribute(importer, "the available_externally definition");
    importer->symbol = user;
    return map_get_pointer(&importer->symbols, symbol);
}

// Says whether `step` ran to its end without a refusal.
static bool try_step(Importer *importer, void (*step)(Importer *, void *), void *subject) {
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

static void declare(Importer *importer, void *symbol) {
    import_symbol(importer, symbol);
}

// A part starts from its visible definitions. A whole module has everything, except unused
// declarations that we cannot hold, of which headers have many.
static void declare_if_wanted(Importer *importer, LLVMValueRef symbol) {
    if (importer->prefix) {
        if (name_starts_with(symbol, importer->prefix) && !is_internal(symbol) &&
            !is_only_declared(symbol))
            declare(importer, symbol);
    } else if (is_only_declared(symbol) && !LLVMGetFirstUse(symbol)) {
        try_step(importer, declare, symbol);
        importer->symbol = NULL;
    } else {
        declare(importer, symbol);
    }
}

static void check_module(Importer *importer, LLVMModuleRef source) {
    check_data_layout(importer, source);
    size_t assembly_size;
    LLVMGetModuleInlineAsm(source, &assembly_size);
    if (assembly_size)
        refuse(importer, "inline assembly");
    for (LLVMValueRef at = LLVMGetFirstGlobalAlias(source); at; at = LLVMGetNextGlobalAlias(at))
        if (!importer->prefix || name_starts_with(at, importer->prefix))
            refuse(importer, "alias @%s", symbol_name(importer, at));
    if (LLVMGetFirstGlobalIFunc(source))
        refuse(importer, "ifunc @%s", symbol_name(importer, LLVMGetFirstGlobalIFunc(source)));
}

static void import_all(Importer *importer, void *source) {
    check_module(importer, source);
    for (LLVMValueRef at = LLVMGetFirstGlobal(source); at; at = LLVMGetNextGlobal(at))
        declare_if_wanted(importer, at);
    for (LLVMValueRef at = LLVMGetFirstFunction(source); at; at = LLVMGetNextFunction(at))
        declare_if_wanted(importer, at);

    // In a part, the list grows on the way. What joins it then is not for others to see.
    size_t visible = importer->definitions.count;
    for (size_t i = 0; i < importer->definitions.count; i++) {
        LLVMValueRef definition = importer->definitions.items[i];
        if (LLVMIsAFunction(definition)) {
            Function *function = import_symbol(importer, definition);
            function->internal |= i >= visible;
            importer->symbol = function->name;
            import_body(importer, definition, function);
            if (!importer->prefix)
                find_dropped_attributes(importer, definition);
        } else {
            Global *global = import_symbol(importer, definition);
            global->internal |= i >= visible;
            importer->symbol = global->value.name;
            import_initializer(importer, definition, global);
        }
    }
}

static Module *translate(Arena *arena, const char *name, LLVMModuleRef source, const char *prefix,
                         Error *error) {
    Arena scratch = {0};
    Importer importer = {
        .module = module_new(arena),
        .scratch = &scratch,
        .context = LLVMGetModuleContext(source),
        .error = error,
        .types = {.arena = &scratch},
        .tag_types = {.arena = &scratch},
        .tags = {.arena = &scratch},
        .symbols = {.arena = &scratch},
        .prefix = prefix,
    };
    bool imported = try_step(&importer, import_all, source);
    if (!imported && importer.symbol)
        error_prefix(error, "@%.200s", importer.symbol);
    if (!imported)
        error_prefix(error, "%s", name);
    arena_free(&scratch);
    return imported ? importer.module : NULL;
}

// Disposing of a context disposes of its module.
static Module *import_whole(Arena *arena, const char *name, const void *bytes, size_t size,
                            bool trusted, Error *error) {
    LLVMContextRef context = LLVMContextCreate();
    LLVMModuleRef source = parse_llvm(context, name, bytes, size, trusted, error);
    Module *module = source ? translate(arena, name, source, NULL, error) : NULL;
    LLVMContextDispose(context);
    return module;
}

Module *import_module(Arena *arena, const char *name, const void *bytes, size_t size,
                      Error *error) {
    return import_whole(arena, name, bytes, size, false, error);
}

Module *import_trusted_module(Arena *arena, const char *name, const void *bytes, size_t size,
                              Error *error) {
    return import_whole(arena, name, bytes, size, true, error);
}

bool import_parts(Arena *arena, const char *name, const void *bytes, size_t size,
                  const char *const *prefixes, size_t count, Module **parts, Error *error) {
    LLVMContextRef context = LLVMContextCreate();
    LLVMModuleRef source = parse_llvm(context, name, bytes, size, true, error);
    for (size_t i = 0; i < count; i++)
        parts[i] = source ? translate(arena, name, source, prefixes[i], error) : NULL;
    LLVMContextDispose(context);
    return source != NULL;
}
