// The text is searched for words and not parsed. A word that means something else there costs at
// most a verdict.
#include "oracle/latitude.h"

#include <ctype.h>
#include <string.h>

// Each list has a space before and after every word.
static const struct {
    const char *words;
    const char *why;
} INHERENT[] = {
    {" setjmp _setjmp sigsetjmp __sigsetjmp __builtin_setjmp ",
     "locals that are not volatile may have any value after it"},
    {" fesetround fetestexcept fegetexceptflag feenableexcept fesetenv ",
     "rounding modes and floating-point exceptions are not tested"},
    {" pthread_create thrd_create ", "threads are not tested"},
    {" __builtin_constant_p __builtin_object_size __builtin_dynamic_object_size ",
     "its result depends on the optimizer"},
};

static const char RESTRICT[] = " restrict __restrict __restrict__ ";
static const char PROMISING_ATTRIBUTES[] = " const __const__ pure __pure__ malloc __malloc__ ";
static const char FAST_MATH[] = " fast reassoc contract arcp afn nsz nnan ninf ";
static const char PROMISING_FLAGS[] =
    " nsw nuw nusw exact disjoint nneg samesign inbounds noalias ";
static const char PROMISING_METADATA[] = " tbaa noalias range nonnull invariant ";
// A compiler may fold or rewrite these, and round otherwise than libm does.
static const char INEXACT[] = " sin cos tan asin acos atan atan2 sinh cosh tanh asinh acosh atanh "
                              "sincos exp exp2 exp10 expm1 log log2 log10 log1p pow cbrt hypot erf "
                              "erfc lgamma tgamma j0 j1 jn y0 y1 yn cabs carg cexp cpow fmin fmax ";

typedef struct Scan {
    Arena *arena;
    Latitude latitude;
    bool interpreted;
    StrBuf removed; // ", a, b"
    int depth;      // of parentheses
    bool in_attribute;
    int attribute_depth; // the depth at which it began
} Scan;

static bool listed(const char *list, const char *word, size_t length) {
    for (const char *at = list; (at = memmem(at + 1, strlen(at + 1), word, length));)
        if (at[-1] == ' ' && at[length] == ' ')
            return true;
    return false;
}

// Returns false if it was known already.
static bool note_removed(Scan *scan, const char *what) {
    if (strstr(strbuf_text(&scan->removed), what))
        return false;
    strbuf_printf(&scan->removed, ", %s", what);
    return true;
}

static void note_inexact(Scan *scan, const char *name) {
    const Compiler *compiler = scan->latitude.compiler, *strict = NULL;
    if (compiler->family == COMPILER_OPT_LLC) {
        if (compiler->tools[TOOL_OPT].name && note_removed(scan, "opt's knowledge of libm"))
            strict = compiler_with(scan->arena, compiler, TOOL_OPT, "-disable-simplify-libcalls");
    } else if (compiler->family != COMPILER_BUILTIN &&
               note_removed(scan, arena_printf(scan->arena, "built-in %s()", name))) {
        strict = compiler_with(scan->arena, compiler, TOOL_DRIVER,
                               arena_printf(scan->arena, "-fno-builtin-%s", name));
    }
    scan->latitude.compiler = strict ? strict : compiler;
}

static void note_call(Scan *scan, const char *name, size_t length) {
    name = arena_strndup(scan->arena, name, length);
    for (size_t i = 0; i < COUNT_OF(INHERENT); i++)
        if (listed(INHERENT[i].words, name, length))
            scan->latitude.inherent =
                arena_printf(scan->arena, "it calls %s, and %s", name, INHERENT[i].why);
    if (listed(INEXACT, name, length) ||
        (length > 1 && strchr("fl", name[length - 1]) && listed(INEXACT, name, length - 1)))
        note_inexact(scan, name);
}

// What stands for the word in the strict text; NULL if it stays.
static const char *strict_c_word(Scan *scan, const char *word, size_t length) {
    if (listed(" __attribute__ __attribute ", word, length)) {
        scan->in_attribute = true;
        scan->attribute_depth = scan->depth;
    }
    // The interpreter checks restrict on parameters, but not on variables and members.
    if (listed(RESTRICT, word, length) && !(scan->interpreted && scan->depth))
        note_removed(scan, "restrict, which no sanitizer checks");
    else if (!scan->interpreted && scan->in_attribute && listed(PROMISING_ATTRIBUTES, word, length))
        note_removed(scan, "the attributes const, pure and malloc, which no sanitizer checks");
    else
        return NULL;
    return "";
}

static const char *without_ir_promise(Scan *scan, const char *word, size_t length) {
    bool is_flag = word[-1] == ' ' && word[length] == ' ' && listed(PROMISING_FLAGS, word, length);
    if (!is_flag && !(word[-1] == '!' && listed(PROMISING_METADATA, word, length)))
        return NULL;
    note_removed(scan, "promises such as nsw, noalias and !tbaa, which no sanitizer checks in IR");
    // LLVM ignores metadata of a kind that it does not know.
    return is_flag ? "" : arena_printf(scan->arena, "unchecked.%.*s", (int)length, word);
}

static const char *strict_ir_word(Scan *scan, const char *word, size_t length) {
    const char *strict = scan->interpreted ? NULL : without_ir_promise(scan, word, length);
    if (strict)
        return strict;
    if (word[-1] == ' ' && word[length] == ' ' && listed(FAST_MATH, word, length)) {
        note_removed(scan, "the fast-math flags");
        return "";
    }
    if (word[-1] == '.' && listed(" minnum maxnum ", word, length)) {
        note_removed(scan, "llvm.minnum and llvm.maxnum, which may pick either zero");
        return word[1] == 'i' ? "minimumnum" : "maximumnum";
    }
    if (word[-1] != '.' || !listed(" fmuladd ", word, length))
        return NULL;
    note_removed(scan, "llvm.fmuladd, which may be fused or not");
    scan->latitude.changes_meaning = true;
    return "fma";
}

static void note_punctuation(Scan *scan, char c) {
    scan->depth += (c == '(') - (c == ')');
    if (c == ')' && scan->depth <= scan->attribute_depth)
        scan->in_attribute = false;
}

static size_t word_length(const char *text) {
    size_t length = 0;
    while (isalnum((unsigned char)text[length]) || text[length] == '_')
        length++;
    return length;
}

Latitude latitude_of(Arena *arena, const char *text, Language language, const Compiler *compiler,
                     bool interpreted) {
    Scan scan = {.arena = arena,
                 .latitude = {.strict.arena = arena, .compiler = compiler},
                 .interpreted = interpreted,
                 .removed.arena = arena};
    // In C, the sanitizers' builds put objects elsewhere, which shows if an address is printed.
    if (language == LANGUAGE_IR && !interpreted)
        for (const char *at = text; (at = strstr(at, " c\"")); at++)
            if (memmem(at, strcspn(at, "\n"), "%p", 2))
                scan.latitude.inherent = "it may print an address";
    for (const char *at = text; *at;) {
        size_t length = word_length(at);
        const char *strict = NULL;
        if (!length) {
            length = 1;
            note_punctuation(&scan, *at);
        } else {
            if (!interpreted && at[length + strspn(at + length, " ")] == '(')
                note_call(&scan, at, length);
            strict = language == LANGUAGE_C ? strict_c_word(&scan, at, length)
                     : at > text            ? strict_ir_word(&scan, at, length)
                                            : NULL;
        }
        strbuf_append(&scan.latitude.strict, strict ? strict : at,
                      strict ? strlen(strict) : length);
        at += length;
    }
    scan.latitude.removed = scan.removed.length ? scan.removed.data + strlen(", ") : NULL;
    return scan.latitude;
}
