// Importing calls of intrinsics by the rows of intrinsics.def.
#include "ir/llvm/import/importer.h"

#include <string.h>

// The name without the types that it is overloaded on.
static const char *base_name(Importer *importer, LLVMValueRef callee) {
    unsigned id = LLVMGetIntrinsicID(callee);
    if (!id)
        return llvm_name(importer, callee);
    size_t length;
    char *name = LLVMIntrinsicCopyOverloadedName2(importer->source, id, NULL, 0, &length);
    const char *copy = arena_strndup(importer->scratch, name, length);
    LLVMDisposeMessage(name);
    return copy;
}

static Opcode find_opcode(Importer *importer, LLVMValueRef callee) {
    const OpcodeInfo *known = map_get_pointer(&importer->intrinsics, callee);
    if (known)
        return (Opcode)(known - opcode_table);
    const char *name = base_name(importer, callee);
    // These differ only in the machine code that they ask for.
    if (strcmp(name, "llvm.memcpy.inline") == 0)
        return OP_MEMCPY;
    if (strcmp(name, "llvm.memset.inline") == 0)
        return OP_MEMSET;
    for (Opcode op = 0; op < OPCODE_COUNT && LLVMGetIntrinsicID(callee); op++)
        if (strcmp(opcode_table[op].name, name) == 0) {
            map_set_pointer(&importer->intrinsics, callee, &opcode_table[op]);
            return op;
        }
    refuse(importer, "intrinsic %s", name);
}

static const char *metadata_string(Importer *importer, LLVMValueRef argument) {
    unsigned length;
    const char *text = LLVMGetMDString(argument, &length);
    return arena_strndup(importer->scratch, text ? text : "", length);
}

static uint8_t find_word(Importer *importer, LLVMValueRef argument, const char *const *words,
                         uint8_t count) {
    const char *text = metadata_string(importer, argument);
    for (uint8_t i = 0; i < count; i++)
        if (strcmp(text, words[i]) == 0)
            return i;
    refuse(importer, "metadata argument \"%s\"", text);
}

static Predicate find_predicate(Importer *importer, LLVMValueRef argument, Opcode compare) {
    const char *names[PREDICATE_COUNT];
    for (Predicate i = 0; i < PREDICATE_COUNT; i++)
        names[i] = (i >= ICMP_EQ) == (compare == OP_ICMP) ? predicate_name(i) : "";
    return find_word(importer, argument, names, PREDICATE_COUNT);
}

static void import_field(Importer *importer, Inst *inst, char letter, LLVMValueRef argument) {
    const OpcodeInfo *info = &opcode_table[inst->op];
    if (letter == 'f' && !LLVMIsNull(argument))
        inst->flags |= info->allowed_flags;
    if (letter == 'r')
        inst->rounding = find_word(importer, argument, rounding_names, ROUND_COUNT);
    if (letter == 'x')
        inst->exceptions = find_word(importer, argument, exception_names, EXCEPT_COUNT);
    if (letter == 'q')
        inst->predicate = find_predicate(importer, argument, info->base);
    if (letter == 's') {
        AccessMetadata metadata = {.scopes = import_scopes(importer, argument)};
        inst->metadata = arena_copy(importer->module->arena, &metadata, sizeof metadata);
    }
}

static Value *as_size(Importer *importer, Value *size) {
    if (type_is_wide(size->type))
        refuse(importer, "size of type i%u", size->type->bits);
    if (size->type == type_int(64))
        return size;
    return as_constant(size) ? build_constant(&importer->at, type_int(64), as_constant(size)->bits)
                             : build_cast(&importer->at, OP_ZEXT, size, type_int(64));
}

Inst *import_intrinsic(Importer *importer, LLVMValueRef call, LLVMValueRef callee) {
    Opcode op = find_opcode(importer, callee);
    if ((op == OP_LIFETIME_START || op == OP_LIFETIME_END) &&
        !LLVMIsAAllocaInst(LLVMGetOperand(call, 0)))
        return NULL; // it is poison

    // In the newest LLVM, the parameters that are fields come after all operands, but for the
    // predicate of a predicated compare.
    unsigned count = LLVMGetNumArgOperands(call);
    char *letters = arena_alloc(importer->scratch, count);
    const char *next = opcode_table[op].signature + strlen("v:");
    ValueVec operands = {0};
    for (unsigned i = 0; i < count; i++) {
        next += strspn(next, "az");
        letters[i] = *next;
        next += *next != '*';
        if (letters[i] == '*' || signature_is_operand(letters[i]))
            VEC_PUSH(importer->scratch, &operands, import_operand(importer, call, i));
    }
    if ((op == OP_MEMCPY || op == OP_MEMMOVE || op == OP_MEMSET) && operands.count == 3)
        operands.items[2] = as_size(importer, operands.items[2]);

    Inst *inst = finish_call(importer, call, op, operands, NULL);
    for (unsigned i = 0; i < count; i++)
        import_field(importer, inst, letters[i], LLVMGetOperand(call, i));
    return inst;
}
