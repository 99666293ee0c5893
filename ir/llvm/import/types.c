// Importing types, and splitting aggregates into their scalar pieces.
#include "ir/llvm/import/importer.h"

#include <llvm-c/Target.h>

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

static const Type *import_scalar_type(Importer *importer, LLVMTypeRef type) {
    switch (LLVMGetTypeKind(type)) {
    case LLVMVoidTypeKind:
        return type_void();
    case LLVMFloatTypeKind:
        return type_float();
    case LLVMDoubleTypeKind:
        return type_double();
    case LLVMIntegerTypeKind:
        if (LLVMGetIntTypeWidth(type) > 64)
            refuse_type(importer, "integer type", type);
        return type_int(LLVMGetIntTypeWidth(type));
    case LLVMPointerTypeKind:
        if (LLVMGetPointerAddressSpace(type) != 0)
            refuse(importer, "address space %u", LLVMGetPointerAddressSpace(type));
        return type_ptr();
    case LLVMVectorTypeKind:
    case LLVMScalableVectorTypeKind:
        refuse_type(importer, "vector type", type);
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
    return type_array(importer->module->arena, element, count);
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
        type_struct(importer->module->arena, name, fields, count, LLVMIsPackedStruct(source));
    if (type->size > IMPORT_MAX_TYPE_BYTES)
        refuse_type_size(importer);
    return (KnownType){type, height + 1};
}

static KnownType import_nested(Importer *importer, LLVMTypeRef type, unsigned depth) {
    LLVMTypeKind kind = LLVMGetTypeKind(type);
    if (kind != LLVMArrayTypeKind && kind != LLVMStructTypeKind)
        return (KnownType){import_scalar_type(importer, type), 0};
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
    map_set_pointer(&importer->types, type, known);
    return *known;
}

const Type *import_type(Importer *importer, LLVMTypeRef type) {
    return import_nested(importer, type, 0).type;
}

const Type *import_type_of(Importer *importer, LLVMValueRef value) {
    return import_type(importer, LLVMTypeOf(value));
}

static void collect_pieces(Importer *importer, const Type *type, uint64_t offset,
                           PieceVec *pieces) {
    if (type_is_scalar(type)) {
        if (pieces->count == IMPORT_MAX_AGGREGATE_SCALARS)
            refuse_size(importer, "the number of scalars in a value", IMPORT_MAX_AGGREGATE_SCALARS);
        VEC_PUSH(importer->scratch, pieces, (AggregateLeaf){type, offset});
        return;
    }
    for (uint64_t i = 0; type->size && i < type->count; i++) {
        AggregateLeaf member = type_member(type, i);
        collect_pieces(importer, member.type, offset + member.offset, pieces);
    }
}

PieceVec type_pieces(Importer *importer, const Type *type) {
    PieceVec pieces = {0};
    collect_pieces(importer, type, 0, &pieces);
    return pieces;
}

AggregateLeaf type_member(const Type *type, uint64_t index) {
    if (type->kind == TYPE_ARRAY)
        return (AggregateLeaf){type->element, index * type->element->size};
    return (AggregateLeaf){type->fields[index], type->offsets[index]};
}

void check_data_layout(Importer *importer, LLVMModuleRef source) {
    const char *text = LLVMGetDataLayoutStr(source);
    LLVMTargetDataRef layout = LLVMGetModuleDataLayout(source);
    LLVMContextRef context = importer->context;
    LLVMTypeRef byte = LLVMInt8TypeInContext(context);
    LLVMTypeRef probes[] = {
        LLVMInt16TypeInContext(context),
        LLVMInt32TypeInContext(context),
        LLVMInt64TypeInContext(context),
        LLVMFloatTypeInContext(context),
        LLVMDoubleTypeInContext(context),
        LLVMPointerTypeInContext(context, 0),
        LLVMStructTypeInContext(context, &byte, 1, false),
    };
    bool ours = LLVMByteOrder(layout) == LLVMLittleEndian && LLVMPointerSize(layout) == 8;
    for (size_t i = 0; i < COUNT_OF(probes); i++)
        ours &=
            LLVMABIAlignmentOfType(layout, probes[i]) == import_type(importer, probes[i])->align;
    if (*text && !ours)
        refuse(importer, "data layout \"%s\", which is not little-endian LP64", text);
}

size_t piece_count(Importer *importer, const Type *type) {
    return type_is_scalar(type) ? 1 : type_pieces(importer, type).count;
}
