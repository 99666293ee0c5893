// Importing constants: as operands, where expressions become instructions, and as the
// initializers of globals, where everything becomes bytes and pointers.
#include "ir/llvm/import/importer.h"
#include "support/bits.h"

static _Noreturn void refuse_constant(Importer *importer, LLVMValueRef constant) {
    if (LLVMIsAFunction(constant))
        refuse(importer, "address of function @%s", LLVMGetValueName2(constant, &(size_t){0}));
    char *text = LLVMPrintValueToString(constant);
    const char *spelling = arena_strdup(importer->scratch, text);
    LLVMDisposeMessage(text);
    refuse(importer, "constant %s", spelling);
}

static bool is_number(LLVMValueRef constant) {
    return LLVMIsAConstantInt(constant) || LLVMIsAConstantFP(constant) ||
           LLVMIsAConstantPointerNull(constant);
}

static uint64_t number_bits(Importer *importer, LLVMValueRef number) {
    const Type *type = import_type_of(importer, number);
    if (type->kind == TYPE_PTR)
        return 0;
    if (type->kind == TYPE_FLOAT)
        number = LLVMConstBitCast(number, LLVMIntTypeInContext(importer->context, type->bits));
    return LLVMConstIntGetZExtValue(number);
}

static Global *find_global(Importer *importer, LLVMValueRef constant) {
    Global *global = LLVMIsAGlobalVariable(constant) ? import_symbol(importer, constant) : NULL;
    if (!global)
        refuse_constant(importer, constant);
    return global;
}

static Value *import_scalar(Importer *importer, LLVMValueRef constant, const Type *type) {
    if (is_number(constant))
        return constant_new(importer->module, type, number_bits(importer, constant));
    if (LLVMIsPoison(constant))
        return poison_new(importer->module, type);
    if (LLVMIsUndef(constant))
        return undef_new(importer->module, type);
    if (LLVMIsAConstantExpr(constant))
        return import_operation(importer, constant, LLVMGetConstOpcode(constant))[0];
    return &find_global(importer, constant)->value;
}

// Returns the end of what it has filled.
static Value **fill_pieces(Importer *importer, LLVMValueRef constant, const Type *type,
                           Value **piece) {
    if (type_is_scalar(type)) {
        *piece = import_scalar(importer, constant, type);
        return piece + 1;
    }
    for (unsigned i = 0; type->size && i < type->count; i++)
        piece = fill_pieces(importer, LLVMGetAggregateElement(constant, i),
                            type_member(type, i).type, piece);
    return piece;
}

Value **import_constant(Importer *importer, LLVMValueRef constant) {
    const Type *type = import_type_of(importer, constant);
    Value **pieces = NEW_ARRAY(importer->scratch, Value *, piece_count(importer, type));
    fill_pieces(importer, constant, type, pieces);
    return pieces;
}

void declare_global(Importer *importer, LLVMValueRef source, const char *name) {
    if (LLVMIsThreadLocal(source))
        refuse(importer, "thread-local variable");
    const Type *type = import_type(importer, LLVMGlobalGetValueType(source));
    uint32_t align = import_alignment(importer, LLVMGetAlignment(source));
    if (importer->global_bytes + type->size > IMPORT_MAX_GLOBAL_BYTES)
        refuse_size(importer, "the size of all globals, in bytes,", IMPORT_MAX_GLOBAL_BYTES);
    importer->global_bytes += type->size;

    Global *global = global_new(importer->module, name, type);
    global->align = align ? align : (uint32_t)type->align;
    global->internal = is_internal(source);
    global->constant = LLVMIsGlobalConstant(source);
    global->declared = is_only_declared(source);
    map_set_pointer(&importer->symbols, source, global);
}

// What a linker can compute: a number, plus the address of `target` if that is set.
typedef struct LinkTimeValue {
    Global *target;
    uint64_t bits;
} LinkTimeValue;

static uint64_t constant_gep_offset(Importer *importer, LLVMValueRef gep) {
    const Type *type = import_type(importer, LLVMGetGEPSourceElementType(gep));
    uint64_t offset = 0;
    for (int i = 1; i < LLVMGetNumOperands(gep); i++) {
        LLVMValueRef operand = LLVMGetOperand(gep, i);
        if (!LLVMIsAConstantInt(operand))
            refuse_constant(importer, gep);
        uint64_t index =
            bits_signed(number_bits(importer, operand), import_type_of(importer, operand)->bits);
        AggregateLeaf member =
            i == 1 ? (AggregateLeaf){type, index * type->size} : type_member(type, index);
        offset += member.offset;
        type = member.type;
    }
    return offset;
}

static LinkTimeValue fold(Importer *importer, LLVMValueRef constant) {
    if (is_number(constant))
        return (LinkTimeValue){.bits = number_bits(importer, constant)};
    if (!LLVMIsAConstantExpr(constant))
        return (LinkTimeValue){.target = find_global(importer, constant)};

    LinkTimeValue value = fold(importer, LLVMGetOperand(constant, 0));
    LLVMOpcode opcode = LLVMGetConstOpcode(constant);
    if (import_type_of(importer, constant)->bits != 64)
        refuse_constant(importer, constant);
    if (opcode == LLVMGetElementPtr)
        value.bits += constant_gep_offset(importer, constant);
    else if (opcode == LLVMAdd && is_number(LLVMGetOperand(constant, 1)))
        value.bits += number_bits(importer, LLVMGetOperand(constant, 1));
    else if (opcode != LLVMPtrToInt && opcode != LLVMIntToPtr)
        refuse_constant(importer, constant);
    return value;
}

static void write_bytes(Importer *importer, Global *global, uint64_t offset, const void *bytes,
                        size_t size) {
    if (!global->bytes)
        global->bytes = arena_alloc(importer->module->arena, global->memory_type->size);
    memcpy(global->bytes + offset, bytes, size);
}

// Undefined bytes are zero, as they are in an object file.
static void write_constant(Importer *importer, Global *global, LLVMValueRef constant,
                           AggregateLeaf place) {
    const Type *type = place.type;
    // An optimizer may choose other bytes, if it can tell that nothing else has written them.
    if (LLVMIsUndef(constant) && type->size && (global->constant || global->internal))
        note_dropped_attribute(importer, "the undef or poison initializer");
    if (LLVMIsUndef(constant) || LLVMIsNull(constant) || !type->size)
        return;
    if (type_is_scalar(type)) {
        LinkTimeValue value = fold(importer, constant);
        if (value.target)
            VEC_PUSH(importer->module->arena, &global->pointers,
                     (GlobalPointer){place.offset, value.target, (int64_t)value.bits});
        else
            write_bytes(importer, global, place.offset, &value.bits, type_store_size(type));
    } else if (LLVMIsAConstantDataArray(constant)) {
        size_t size;
        const char *bytes = LLVMGetRawDataValues(constant, &size);
        write_bytes(importer, global, place.offset, bytes, size);
    } else {
        for (unsigned i = 0; i < type->count; i++) {
            AggregateLeaf member = type_member(type, i);
            member.offset += place.offset;
            write_constant(importer, global, LLVMGetAggregateElement(constant, i), member);
        }
    }
}

void import_initializer(Importer *importer, LLVMValueRef source, Global *global) {
    write_constant(importer, global, LLVMGetInitializer(source),
                   (AggregateLeaf){global->memory_type, 0});
}
