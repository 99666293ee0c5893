// Importing types, and telling whether the file lays them out as we do.
#include "ir/llvm/import/importer.h"

#include "support/bits.h"

#include <llvm-c/Target.h>
#include <string.h>

typedef struct KnownType {
    const Type *type;
    unsigned height; // levels of arrays and structs
} KnownType;

static _Noreturn void refuse_type(Importer *importer, const char *kind, LLVMTypeRef type) {
    char *text = LLVMPrintTypeToString(type);
    const char *spelling = arena_strdup(importer->scratch, text);
    LLVMDisposeMessage(text);
    refuse(importer, "%s %s", kind, spelling);
}

static void note_foreign_layout(Importer *importer) {
    const char *text = LLVMGetDataLayoutStr(importer->source);
    if (*text && !importer->module->foreign_layout)
        importer->module->foreign_layout = arena_strdup(importer->module->arena, text);
}

// As in "p:64:64:64:32", whose fourth number is the width of offsets.
static bool has_narrow_index(const char *layout) {
    for (const char *at = layout; *at; at += strcspn(at, "-"), at += *at == '-') {
        if (strncmp(at, "p:", 2) != 0 && strncmp(at, "p0:", 3) != 0)
            continue;
        unsigned colons = 0;
        for (const char *c = at; *c && *c != '-'; c++)
            if (*c == ':' && ++colons == 4 && strncmp(c, ":64", 3) != 0)
                return true;
    }
    return false;
}

// Layouts that agree on the usual types may still differ on wide integers and vectors.
static void check_member_layout(Importer *importer, LLVMTypeRef source, const Type *type) {
    LLVMTargetDataRef layout = LLVMGetModuleDataLayout(importer->source);
    if (type->scalable || !LLVMTypeIsSized(source))
        return;
    bool same = LLVMABISizeOfType(layout, source) == type->size;
    for (unsigned i = 0; type->kind == TYPE_STRUCT && i < type->count; i++)
        same &= LLVMOffsetOfElement(layout, source, i) == type->offsets[i];
    if (!same)
        note_foreign_layout(importer);
}

static const Type *import_function_type(Importer *importer, LLVMTypeRef type) {
    unsigned count = LLVMCountParamTypes(type);
    LLVMTypeRef *sources = NEW_ARRAY(importer->scratch, LLVMTypeRef, count);
    LLVMGetParamTypes(type, sources);
    const Type **params = NEW_ARRAY(importer->scratch, const Type *, count);
    for (unsigned i = 0; i < count; i++)
        params[i] = import_type(importer, sources[i]);
    return type_function(importer->module->types, import_type(importer, LLVMGetReturnType(type)),
                         params, count, LLVMIsFunctionVarArg(type));
}

static const Type *import_flat_type(Importer *importer, LLVMTypeRef type) {
    switch (LLVMGetTypeKind(type)) {
    case LLVMVoidTypeKind:
        return type_void();
    case LLVMTokenTypeKind:
        return type_token();
    case LLVMHalfTypeKind:
        return type_half();
    case LLVMBFloatTypeKind:
        return type_bfloat();
    case LLVMFloatTypeKind:
        return type_float();
    case LLVMDoubleTypeKind:
        return type_double();
    case LLVMIntegerTypeKind:
        if (LLVMGetIntTypeWidth(type) > TYPE_MAX_INT_BITS)
            refuse_type(importer, "integer type", type);
        return type_int(LLVMGetIntTypeWidth(type));
    case LLVMPointerTypeKind:
        if (LLVMGetPointerAddressSpace(type) != 0)
            refuse(importer, "address space %u", LLVMGetPointerAddressSpace(type));
        return type_ptr();
    case LLVMVectorTypeKind:
    case LLVMScalableVectorTypeKind:
        if (LLVMGetVectorSize(type) > IMPORT_MAX_LANES)
            refuse_size(importer, "the number of lanes of a vector", IMPORT_MAX_LANES);
        return type_vector(
            importer->module->types, import_flat_type(importer, LLVMGetElementType(type)),
            LLVMGetVectorSize(type), LLVMGetTypeKind(type) == LLVMScalableVectorTypeKind);
    case LLVMFunctionTypeKind:
        return import_function_type(importer, type);
    default:
        refuse_type(importer, "type", type);
    }
}

static _Noreturn void refuse_type_size(Importer *importer) {
    refuse_size(importer, "the size of a type, in bytes,", IMPORT_MAX_TYPE_BYTES);
}

const Type *import_array_type(Importer *importer, const Type *element, uint64_t count) {
    if (element->size && count > IMPORT_MAX_TYPE_BYTES / element->size)
        refuse_type_size(importer);
    return type_array(importer->module->types, element, count);
}

static KnownType import_nested(Importer *importer, LLVMTypeRef type, unsigned depth);

static KnownType import_struct(Importer *importer, LLVMTypeRef source, unsigned depth) {
    if (LLVMIsOpaqueStruct(source))
        refuse_type(importer, "opaque type", source);
    unsigned count = LLVMCountStructElementTypes(source);
    const Type **fields = NEW_ARRAY(importer->scratch, const Type *, count);
    unsigned height = 0;
    for (unsigned i = 0; i < count; i++) {
        KnownType field = import_nested(importer, LLVMStructGetTypeAtIndex(source, i), depth + 1);
        fields[i] = field.type;
        height = field.height > height ? field.height : height;
    }
    const char *name = NULL;
    if (!LLVMIsLiteralStruct(source))
        name = LLVMGetStructName(source) ? LLVMGetStructName(source) : "unnamed";
    const Type *type =
        type_struct(importer->module->types, name, fields, count, LLVMIsPackedStruct(source));
    if (type->size > IMPORT_MAX_TYPE_BYTES)
        refuse_type_size(importer);
    return (KnownType){type, height + 1};
}

static KnownType import_nested(Importer *importer, LLVMTypeRef type, unsigned depth) {
    LLVMTypeKind kind = LLVMGetTypeKind(type);
    if (kind != LLVMArrayTypeKind && kind != LLVMStructTypeKind) {
        const Type *flat = import_flat_type(importer, type);
        if (!type_is_basic(flat) || !is_power_of_two(flat->bits))
            check_member_layout(importer, type, flat);
        return (KnownType){flat, 0};
    }
    KnownType *known = map_get_pointer(&importer->types, type);
    if (depth + (known ? known->height : 1) > IMPORT_MAX_NESTING)
        refuse_size(importer, "the nesting of a type", IMPORT_MAX_NESTING);
    if (known)
        return *known;

    known = NEW(importer->scratch, KnownType);
    if (kind == LLVMStructTypeKind) {
        *known = import_struct(importer, type, depth);
    } else {
        KnownType element = import_nested(importer, LLVMGetElementType(type), depth + 1);
        known->type = import_array_type(importer, element.type, LLVMGetArrayLength2(type));
        known->height = element.height + 1;
    }
    check_member_layout(importer, type, known->type);
    map_set_pointer(&importer->types, type, known);
    return *known;
}

const Type *import_type(Importer *importer, LLVMTypeRef type) {
    return import_nested(importer, type, 0).type;
}

const Type *import_type_of(Importer *importer, LLVMValueRef value) {
    return import_type(importer, LLVMTypeOf(value));
}

void check_data_layout(Importer *importer) {
    const char *text = LLVMGetDataLayoutStr(importer->source);
    LLVMTargetDataRef layout = LLVMGetModuleDataLayout(importer->source);
    LLVMContextRef context = importer->context;
    LLVMTypeRef byte = LLVMInt8TypeInContext(context);
    LLVMTypeRef pointer = LLVMPointerTypeInContext(context, 0);
    const struct {
        LLVMTypeRef type;
        unsigned align;
    } probes[] = {
        {LLVMInt16TypeInContext(context), 2},
        {LLVMInt32TypeInContext(context), 4},
        {LLVMInt64TypeInContext(context), 8},
        {LLVMFloatTypeInContext(context), 4},
        {LLVMDoubleTypeInContext(context), 8},
        {pointer, 8},
        {LLVMStructTypeInContext(context, &byte, 1, false), 1},
    };
    bool ours = LLVMByteOrder(layout) == LLVMLittleEndian && LLVMPointerSize(layout) == 8 &&
                !has_narrow_index(text);
    // A lower alignment matters only where it moves a field, which check_member_layout sees.
    for (size_t i = 0; i < COUNT_OF(probes); i++)
        ours &= LLVMABIAlignmentOfType(layout, probes[i].type) <= probes[i].align;
    if (!ours)
        note_foreign_layout(importer);
}
