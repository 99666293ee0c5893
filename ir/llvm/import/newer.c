// What only a newer LLVM than loopfuzz's own can hold. The C API does not show a flag that it has
// no function for, but it prints it.
#include "ir/llvm/import/importer.h"

#include <string.h>

// What may follow an opcode, up to and with the first type. A word with a digit is a type too.
static const char FLAGS[] = " nsw nuw nusw exact disjoint nneg samesign inbounds volatile atomic "
                            "weak fast nnan ninf nsz arcp contract afn reassoc ";
static const char TYPES[] = " void ptr half bfloat float double label token ";
// The words after these are conventions, attributes and orderings, which are all imported.
static const char WITHOUT_FLAGS[] = " call invoke tail notail musttail fence ";
// Their last word before the type is a predicate or an operation.
static const char WITH_OPERATION[] = " icmp fcmp atomicrmw ";

// 0 unless the text begins with lower-case letters and a space.
static size_t keyword_length(const char *text) {
    size_t length = strspn(text, "abcdefghijklmnopqrstuvwxyz_");
    return text[length] == ' ' ? length : 0;
}

static bool starts_with_one_of(const char *text, const char *list) {
    size_t length = keyword_length(text);
    for (const char *at = list; length && at[1]; at = strchr(at + 1, ' '))
        if (strncmp(at + 1, text, length + 1) == 0)
            return true;
    return false;
}

static bool starts_with_flag(const char *text) {
    return keyword_length(text) && !starts_with_one_of(text, TYPES);
}

static void check_flags(Importer *importer, const char *opcode) {
    size_t length = keyword_length(opcode);
    if (!length || starts_with_one_of(opcode, WITHOUT_FLAGS))
        return;
    for (const char *word = opcode + length + 1, *next; starts_with_flag(word); word = next) {
        next = word + keyword_length(word) + 1;
        bool is_operation = starts_with_one_of(opcode, WITH_OPERATION) && !starts_with_flag(next);
        if (!is_operation && !starts_with_one_of(word, FLAGS))
            refuse(importer, "flag %.*son %.*s", (int)(next - word), word, (int)length, opcode);
    }
}

void refuse_newer_flags(Importer *importer, LLVMValueRef function) {
    unsigned major;
    LLVMGetVersion(&major, NULL, NULL);
    if (major <= LOOPFUZZ_LLVM_VERSION)
        return;
    for (const char *at = llvm_text(importer, function); (at = strstr(at, "\n  "));) {
        at += strlen("\n  ");
        const char *assignment = *at == '%' ? strstr(at, " = ") : NULL;
        check_flags(importer, assignment ? assignment + strlen(" = ") : at);
    }
}
