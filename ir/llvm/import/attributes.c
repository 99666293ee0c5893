// Importing attributes by the rows of attributes.def.
#include "ir/llvm/import/importer.h"

#include <string.h>

static const char *const ignored[] = {
#define IGNORED(name) name,
#include "ir/core/attributes.def"
};

static bool is_ignored(const char *name) {
    for (size_t i = 0; i < COUNT_OF(ignored); i++) {
        size_t stem = strcspn(ignored[i], "*");
        if (strncmp(name, ignored[i], stem) == 0 && (ignored[i][stem] || !name[stem]))
            return true;
    }
    return false;
}

// The C API gives neither the name of an attribute nor the bounds of a range, but it prints both.
static const char *attribute_text(Importer *importer, LLVMAttributeRef attribute) {
    LLVMModuleRef module = LLVMModuleCreateWithNameInContext("", importer->context);
    LLVMTypeRef pointer = LLVMPointerTypeInContext(importer->context, 0);
    LLVMValueRef holder =
        LLVMAddFunction(module, "f", LLVMFunctionType(pointer, &pointer, 1, false));
    LLVMAddAttributeAtIndex(holder, 1, attribute);
    const char *text = llvm_text(importer, holder);
    LLVMDisposeModule(module);
    return strstr(text, "(ptr ") + strlen("(ptr ");
}

// The next decimal number in the text, cut to `bits`.
static unsigned __int128 read_bound(const char **text, unsigned bits) {
    *text += strcspn(*text, "-0123456789");
    bool negative = **text == '-';
    unsigned __int128 number = 0;
    for (*text += negative; **text >= '0' && **text <= '9'; ++*text)
        number = 10 * number + (unsigned)(**text - '0');
    return (negative ? -number : number) << (128 - bits) >> (128 - bits);
}

// From "range(i8 -1, 5)" or "initializes((0, 4), (8, 12))".
static IntervalList read_intervals(Importer *importer, const char *text, bool typed) {
    unsigned bits = typed ? (unsigned)read_bound(&text, 32) : 64;
    if (bits > 128)
        refuse(importer, "range of type i%u", bits);
    VEC(Interval) list = {0};
    while (strpbrk(text, "0123456789")) {
        unsigned __int128 low = read_bound(&text, bits);
        VEC_PUSH(importer->module->arena, &list, (Interval){low, read_bound(&text, bits)});
    }
    return (IntervalList){list.items, list.count};
}

// The words between an attribute's brackets. The numbers behind them change with LLVM's version.
static StringVec argument_words(Importer *importer, const char *text) {
    StringVec words = {0};
    text = strchr(text, '(') + 1;
    char *rest = arena_strndup(importer->scratch, text, strcspn(text, ")"));
    for (const char *word; (word = strsep(&rest, ", "));)
        if (*word)
            VEC_PUSH(importer->scratch, &words, word);
    return words;
}

static uint8_t bits_of(Importer *importer, const char *attribute, const char *word) {
    static const struct {
        const char *word;
        uint8_t bits;
    } meanings[] = {
        {"none", 0},
        {"read", ACCESS_READ},
        {"write", ACCESS_WRITE},
        {"readwrite", ACCESS_READ_WRITE},
        {"address_is_null", CAPTURE_NULLNESS},
        {"address", CAPTURE_ADDRESS},
        {"read_provenance", CAPTURE_READ_PROVENANCE},
        {"provenance", CAPTURE_PROVENANCE},
    };
    for (size_t i = 0; i < COUNT_OF(meanings); i++)
        if (strcmp(word, meanings[i].word) == 0)
            return meanings[i].bits;
    refuse(importer, "attribute %s(%s)", attribute, word);
}

// From "captures(address, ret: address, provenance)".
static void read_captures(Importer *importer, const char *text, Attributes *set) {
    StringVec words = argument_words(importer, text);
    bool in_ret = false;
    for (size_t i = 0; i < words.count; i++)
        if (strcmp(words.items[i], "ret:") == 0)
            in_ret = true;
        else if (in_ret)
            set->captured_by_ret |= bits_of(importer, "captures", words.items[i]);
        else
            set->captured |= bits_of(importer, "captures", words.items[i]);
    if (!in_ret)
        set->captured_by_ret = set->captured;
}

// From "memory(read, argmem: readwrite)". No program here has a target's own memory.
static MemoryEffects read_memory(Importer *importer, const char *text) {
    StringVec words = argument_words(importer, text);
    MemoryEffects effects = {0};
    for (size_t i = 0; i < words.count; i++) {
        const char *place = strchr(words.items[i], ':') ? words.items[i++] : NULL;
        uint8_t access = bits_of(importer, "memory", words.items[i]);
        if (!place)
            effects = memory_everywhere(access);
        else if (strcmp(place, "argmem:") == 0)
            effects.argument = access;
        else if (strcmp(place, "inaccessiblemem:") == 0)
            effects.inaccessible = access;
        else if (strcmp(place, "errnomem:") == 0)
            effects.error_number = access;
        else if (strncmp(place, "target_mem", strlen("target_mem")) != 0)
            refuse(importer, "attribute memory(%s ...)", place);
    }
    return effects;
}

static void read_argument(Importer *importer, LLVMAttributeRef source, AttributeArgument argument,
                          const char *text, Attributes *set) {
    bool is_number = LLVMIsEnumAttribute(source);
    uint64_t number = is_number ? LLVMGetEnumAttributeValue(source) : 0;
    switch (argument) {
    case ARGUMENT_NONE: // a newer LLVM may give it one, as in dead_on_return(8)
        if (!LLVMIsStringAttribute(source) && text[strcspn(text, "() ")] == '(')
            refuse(importer, "attribute %.*s)", (int)strcspn(text, ")"), text);
        break;
    case ARGUMENT_TRUE:
        set->flags = strcmp(text, "true") == 0 ? set->flags : 0;
        break;
    case ARGUMENT_TYPE:
        set->type = import_type(importer, LLVMGetTypeAttributeValue(source));
        break;
    case ARGUMENT_ALIGN:
        set->align = import_alignment(importer, number);
        break;
    case ARGUMENT_BYTES:
        set->dereferenceable = number;
        break;
    case ARGUMENT_BYTES_OR_NULL:
        set->dereferenceable_or_null = number;
        break;
    case ARGUMENT_RANGE:
        set->range = read_intervals(importer, text, true);
        break;
    case ARGUMENT_OFFSETS:
        set->initializes = read_intervals(importer, text, false);
        break;
    case ARGUMENT_CLASSES:
        set->excluded_classes = (uint16_t)number;
        break;
    case ARGUMENT_CAPTURES:
        read_captures(importer, text, set);
        break;
    case ARGUMENT_MEMORY:
        attributes_set_memory(set, read_memory(importer, text));
        break;
    case ARGUMENT_ALLOC_KIND:
        set->alloc_kind = (unsigned)number;
        break;
    case ARGUMENT_ALLOC_SIZE:
        set->size_param = (int)(number >> 32);
        set->count_param = (int)number;
        break;
    case ARGUMENT_VSCALE:
        set->vscale_min = (unsigned)(number >> 32);
        set->vscale_max = (unsigned)number;
        break;
    case ARGUMENT_TEXT:
        set->alloc_family = arena_strdup(importer->module->arena, text);
        break;
    }
}

// A set with this attribute alone, or an empty one.
static Attributes translate_attribute(Importer *importer, LLVMAttributeRef source) {
    const char *name, *text;
    bool is_string = LLVMIsStringAttribute(source);
    if (is_string) {
        unsigned length;
        name = LLVMGetStringAttributeKind(source, &length);
        name = arena_strndup(importer->scratch, name, length);
        text = LLVMGetStringAttributeValue(source, &length);
        text = arena_strndup(importer->scratch, length ? text : "", length);
    } else {
        text = attribute_text(importer, source);
        name = arena_strndup(importer->scratch, text, strcspn(text, "() "));
    }
    Attributes set = {0};
    for (AttributeId id = 0; id < ATTRIBUTE_COUNT; id++) {
        const AttributeInfo *info = &attribute_table[id];
        if (strcmp(name, info->name) == 0 && is_string == !!(info->traits & IS_STRING)) {
            set.flags = UINT64_C(1) << id;
            read_argument(importer, source, info->argument, text, &set);
            return set;
        }
    }
    bool keeps_denormals = strncmp(name, "denormal-fp-math", strlen("denormal-fp-math")) == 0 &&
                           (strcmp(text, "ieee") == 0 || strcmp(text, "ieee,ieee") == 0);
    if (!keeps_denormals && !is_ignored(name))
        refuse(importer, "attribute %s", name);
    return set;
}

Attributes import_attributes(Importer *importer, LLVMValueRef holder, LLVMAttributeIndex index) {
    bool is_function = LLVMIsAFunction(holder);
    unsigned count = is_function ? LLVMGetAttributeCountAtIndex(holder, index)
                                 : LLVMGetCallSiteAttributeCount(holder, index);
    LLVMAttributeRef *sources = NEW_ARRAY(importer->scratch, LLVMAttributeRef, count);
    if (count)
        (is_function ? LLVMGetAttributesAtIndex : LLVMGetCallSiteAttributes)(holder, index,
                                                                             sources);
    Attributes set = {0};
    for (unsigned i = 0; i < count; i++) {
        const Attributes *one = map_get_pointer(&importer->attributes, sources[i]);
        if (!one) {
            Attributes translated = translate_attribute(importer, sources[i]);
            one = arena_copy(importer->scratch, &translated, sizeof translated);
            map_set_pointer(&importer->attributes, sources[i], one);
        }
        attributes_take(&set, one, one->flags);
    }
    return set;
}
