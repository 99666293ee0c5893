// The text is searched for words and not parsed. A word that means something else there costs at
// most a verdict.
#include "oracle/confirm/unspecified.h"

#include "oracle/confirm/directives.h"
#include "oracle/confirm/library.h"

#include <ctype.h>
#include <string.h>

// Each list has a space before and after every word.
static const char ABOUT_THE_BUILD[] = " __builtin_constant_p __builtin_object_size "
                                      "__builtin_dynamic_object_size __NO_INLINE__ __TIME__ "
                                      "__DATE__ __TIMESTAMP__ gnu_inline __gnu_inline__ ";
static const char RESTRICT[] = " restrict __restrict __restrict__ ";
static const char UNCHECKED_ATTRIBUTES[] = " const __const__ pure __pure__ malloc __malloc__ ";
static const char FAST_MATH[] = " fast reassoc contract arcp afn nsz nnan ninf ";
static const char UNCHECKED_FLAGS[] =
    " nsw nuw nusw exact disjoint nneg samesign inbounds noalias tail ";
// Those about values. What a function says of its effects is what code motion lives on.
static const char UNCHECKED_IR_ATTRIBUTES[] = " nonnull dereferenceable dereferenceable_or_null "
                                              "range nofpclass returned initializes writable "
                                              "dead_on_return dead_on_unwind captures nocapture ";
static const char UNCHECKED_METADATA[] =
    " tbaa noalias range nonnull invariant align dereferenceable dereferenceable_or_null nofpclass "
    "fpmath ";

static const char CONSTRUCTOR_CLOBBER[] = "the licence to drop stores from before a constructor";
static const char NO_MATH_ERRNO[] = "the licence to leave errno unset in mathematical functions";

typedef struct TextScan {
    Arena *arena;
    Unspecified found;
    bool interpreted;
    StrBuf removed; // ", a, b"
    int depth;      // of parentheses
    bool in_attribute;
    int attribute_depth; // the depth at which it began
} TextScan;

static void note_removed(TextScan *scan, const char *what) {
    if (!strstr(strbuf_text(&scan->removed), what))
        strbuf_printf(&scan->removed, ", %s", what);
}

static void note_inexact(TextScan *scan, const char *name) {
    const Toolchain *toolchain = scan->found.toolchain;
    const Toolchain *strict = toolchain->ops->without_builtin
                                  ? toolchain->ops->without_builtin(scan->arena, toolchain, name)
                                  : NULL;
    if (!strict)
        return;
    note_removed(scan, arena_printf(scan->arena, "built-in %s()", name));
    scan->found.toolchain = strict;
}

static void note_inherent(TextScan *scan, const char *clause) {
    if (!scan->found.inherent)
        scan->found.inherent = clause;
}

static void note_external(TextScan *scan, const ExternalSymbol *external, Language language,
                          const char *text) {
    Arena *arena = scan->arena;
    const char *name = external->name;
    Guarantee guarantee = library_guarantee(external);
    // No switch takes a compiler's knowledge of such a call away.
    bool is_builtin =
        external->used_by_library || strstr(text, arena_printf(arena, "__builtin_%s", name));
    if (guarantee == GUARANTEE_INEXACT && !is_builtin)
        note_inexact(scan, name);
    else if (guarantee == GUARANTEE_SIGN && !external->only_sign_used)
        note_inherent(scan, arena_printf(arena, "it uses more than the sign of %s's result", name));
    else if (guarantee == GUARANTEE_NONE || guarantee == GUARANTEE_INEXACT ||
             (guarantee == GUARANTEE_CHOICE && language != LANGUAGE_IR))
        note_inherent(scan, arena_printf(arena,
                                         "it uses %s%s, which is not known to do the same in every "
                                         "correct build and run",
                                         name, external->is_implicit ? " undeclared" : ""));
}

static void note_survey(TextScan *scan, const Survey *survey, Language language, const char *text) {
    bool may_round_otherwise = !survey->assumes_rounding ||
                               (language != LANGUAGE_IR && scan->found.toolchain->heeds_rounding);
    for (size_t i = 0; i < survey->externals.count; i++)
        if (!may_round_otherwise || !controls_rounding(&survey->externals.items[i]))
            note_external(scan, &survey->externals.items[i], language, text);
    if (survey->miscalled)
        note_inherent(scan, arena_printf(scan->arena, "it calls %s with another type than it has",
                                         survey->miscalled));
    if (survey->has_undef && language == LANGUAGE_IR)
        note_inherent(scan, "it has undef or poison in a global or a shuffle's mask");
    if (survey->has_assembly)
        note_inherent(scan, "it has inline assembly");
    if (survey->uses_address)
        note_inherent(scan, "it computes with an address, which differs from build to build");
}

static bool has_suffix_in(const StrBuf *text, const char *suffix) {
    size_t length = strlen(suffix);
    return text->length >= length && strcmp(text->data + text->length - length, suffix) == 0;
}

// With placement new, or an operator new of its own, a program can fill an object's bytes before
// its constructor runs. No sanitizer sees that they count as uninitialized from then on.
static void note_placement(TextScan *scan, const char *after_new) {
    const Toolchain *toolchain = scan->found.toolchain;
    if (!toolchain->ops->without_lifetimes ||
        !strchr("([", after_new[strspn(after_new, " \t\n")]) ||
        strstr(strbuf_text(&scan->removed), CONSTRUCTOR_CLOBBER))
        return;
    note_removed(scan, CONSTRUCTOR_CLOBBER);
    scan->found.toolchain = toolchain->ops->without_lifetimes(scan->arena, toolchain);
}

static void note_errno(TextScan *scan) {
    const Toolchain *toolchain = scan->found.toolchain;
    if (!toolchain->ops->with_math_errno || strstr(strbuf_text(&scan->removed), NO_MATH_ERRNO))
        return;
    note_removed(scan, NO_MATH_ERRNO);
    scan->found.toolchain = toolchain->ops->with_math_errno(scan->arena, toolchain);
}

// What stands for the word in the strict text; NULL if it stays.
static const char *strict_c_word(TextScan *scan, const char *word, size_t length) {
    bool is_gnu_attribute = has_suffix_in(&scan->found.strict, "gnu::"); // as in [[gnu::pure]]
    if (word_is_listed(" __attribute__ __attribute ", word, length)) {
        scan->in_attribute = true;
        scan->attribute_depth = scan->depth;
    }
    if (word_is_listed(ABOUT_THE_BUILD, word, length))
        note_inherent(scan,
                      arena_printf(scan->arena, "%.*s lets builds differ", (int)length, word));
    if (word_is_listed(" errno __errno_location perror ", word, length))
        note_errno(scan);
    // The interpreter checks restrict on parameters, but not on variables and members.
    if (word_is_listed(RESTRICT, word, length) && !(scan->interpreted && scan->depth))
        note_removed(scan, "restrict, which no sanitizer checks");
    else if (!scan->interpreted && (scan->in_attribute || is_gnu_attribute) &&
             word_is_listed(UNCHECKED_ATTRIBUTES, word, length))
        note_removed(scan, "the attributes const, pure and malloc, which no sanitizer checks");
    else
        return NULL;
    return is_gnu_attribute ? "unchecked" : "";
}

// The length of an attribute with its arguments, if an optimizer may rely on it; otherwise 0.
static size_t unchecked_attribute_length(const char *word, size_t length) {
    // After a comma, it is the alignment of an access or an object.
    if (word_is_listed(" align ", word, length) && word[-2] != ',' &&
        isdigit((unsigned char)word[6]))
        return length + 1 + strspn(word + length + 1, "0123456789");
    if (!word_is_listed(UNCHECKED_IR_ATTRIBUTES, word, length))
        return 0;
    for (int depth = 0; word[length] && (depth || word[length] == '('); length++)
        depth += (word[length] == '(') - (word[length] == ')');
    return length;
}

// LLVM ignores attributes and metadata that it does not know.
static const char *without_ir_attribute(TextScan *scan, const char *word, size_t *length) {
    const char *strict = NULL;
    size_t attribute = word[-1] == ' ' ? unchecked_attribute_length(word, *length) : 0;
    if (word[-1] == ' ' && word[*length] == ' ' && word_is_listed(UNCHECKED_FLAGS, word, *length)) {
        strict = "";
    } else if (word[-1] == '!' && word_is_listed(UNCHECKED_METADATA, word, *length)) {
        strict = arena_printf(scan->arena, "unchecked.%.*s", (int)*length, word);
    } else if (attribute) {
        strict = "\"unchecked\"";
        *length = attribute;
    }
    if (strict)
        note_removed(scan,
                     "annotations such as nsw, nonnull and !tbaa, which no sanitizer checks in IR");
    return strict;
}

static const char *strict_ir_word(TextScan *scan, const char *word, size_t *replaced) {
    size_t length = *replaced;
    const char *strict = without_ir_attribute(scan, word, replaced);
    if (strict)
        return strict;
    if (word[-1] == ' ' && word[length] == ' ' && word_is_listed(FAST_MATH, word, length)) {
        note_removed(scan, "the fast-math flags");
        return "";
    }
    if (word[-1] == '.' && word_is_listed(" minnum maxnum ", word, length)) {
        note_removed(scan, "llvm.minnum and llvm.maxnum, which may pick either zero");
        return word[1] == 'i' ? "minimumnum" : "maximumnum";
    }
    if (word[-1] != '.' || !word_is_listed(" fmuladd ", word, length))
        return NULL;
    note_removed(scan, "llvm.fmuladd, which may be fused or not");
    return "fma";
}

static void note_punctuation(TextScan *scan, char c) {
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

// A string or a comment of IR, or else one character.
static size_t opaque_length(const char *text) {
    if (*text == ';')
        return strcspn(text, "\n");
    const char *end = *text == '"' ? strchr(text + 1, '"') : NULL;
    return end ? (size_t)(end + 1 - text) : 1;
}

static void scan_words(TextScan *scan, const char *text, Language language) {
    for (const char *at = text; *at;) {
        size_t length = word_length(at);
        const char *strict = NULL;
        if (!length) {
            length = language == LANGUAGE_IR ? opaque_length(at) : 1;
            note_punctuation(scan, *at);
        } else if (language != LANGUAGE_IR) {
            if (language == LANGUAGE_CXX && word_is_listed(" new ", at, length))
                note_placement(scan, at + length);
            strict = strict_c_word(scan, at, length);
        } else if (at > text + 1) {
            strict = strict_ir_word(scan, at, &length);
        }
        strbuf_append(&scan->found.strict, strict ? strict : at, strict ? strlen(strict) : length);
        at += length;
    }
}

Unspecified find_unspecified(Arena *arena, const char *text, Language language,
                             const Toolchain *toolchain, const Survey *survey) {
    TextScan scan = {.arena = arena,
                     .found = {.strict.arena = arena, .toolchain = toolchain},
                     .interpreted = !survey,
                     .removed.arena = arena};
    const char *plain = without_directives(arena, text, language);
    if (plain) {
        note_removed(&scan,
                     "the directives that allow regrouping or promise independent iterations");
        text = plain;
    }
    if (survey && language == LANGUAGE_IR && strstr(text, "\"denormal-fp-math"))
        note_inherent(&scan, "denormal-fp-math lets builds flush subnormal numbers, or not");
    if (survey)
        note_survey(&scan, survey, language, text);
    // The interpreter knows every other choice that IR leaves open.
    if (language == LANGUAGE_IR && scan.interpreted)
        strbuf_puts(&scan.found.strict, text);
    else
        scan_words(&scan, text, language);
    scan.found.removed = scan.removed.length ? scan.removed.data + strlen(", ") : NULL;
    return scan.found;
}
