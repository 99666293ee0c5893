// Importing calls of intrinsics: each is an opcode, an expansion, or a hint that we drop.
#include "ir/llvm/import/expand.h"
#include "ir/llvm/import/importer.h"

#include <string.h>

// These do nothing that a run can observe. A result is used only by another of them.
static const char *const hints[] = {
    "llvm.experimental.noalias.scope.decl",
    "llvm.sideeffect",
    "llvm.donothing",
    "llvm.prefetch",
    "llvm.invariant.start",
    "llvm.invariant.end",
    "llvm.var.annotation",
    "llvm.pseudoprobe",
    "llvm.fake.use",
};

// These return their first argument.
static const char *const identities[] = {
    "llvm.expect",
    "llvm.expect.with.probability",
    "llvm.launder.invariant.group",
    "llvm.strip.invariant.group",
    "llvm.annotation",
    "llvm.ptr.annotation",
    "llvm.arithmetic.fence",
};

static bool is_listed(const char *name, const char *const *list, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (strcmp(name, list[i]) == 0)
            return true;
    return false;
}

// OPCODE_COUNT if there is none.
static Opcode find_opcode(const char *name) {
    if (strcmp(name, "llvm.memcpy.inline") == 0)
        return OP_MEMCPY;
    if (strcmp(name, "llvm.memset.inline") == 0)
        return OP_MEMSET;
    Opcode op = 0;
    while (op < OPCODE_COUNT && strcmp(opcode_table[op].name, name) != 0)
        op++;
    return op;
}

static Value **import_as_opcode(Importer *importer, LLVMValueRef call, Opcode op) {
    const Type *type = import_type_of(importer, call);
    bool marks_lifetime = op == OP_LIFETIME_START || op == OP_LIFETIME_END;
    if (marks_lifetime && !LLVMIsAAllocaInst(LLVMGetOperand(call, 0)))
        return NULL;
    if (op == OP_ASSUME && LLVMGetNumOperandBundles(call))
        return NULL;

    Value *operands[3];
    unsigned count = opcode_table[op].operand_count;
    for (unsigned i = 0; i < count; i++)
        operands[i] = import_operand(importer, call, i);
    bool has_size = op == OP_MEMCPY || op == OP_MEMMOVE || op == OP_MEMSET;
    if (has_size && operands[2]->type != type_int(64))
        operands[2] =
            as_constant(operands[2])
                ? build_constant(&importer->at, type_int(64), as_constant(operands[2])->bits)
                : build_cast(&importer->at, OP_ZEXT, operands[2], type_int(64));

    Inst *inst = build_inst(&importer->at, op, type, operands, count);
    // An intrinsic takes its one flag as a last argument.
    if (opcode_table[op].allowed_flags && !LLVMIsNull(LLVMGetOperand(call, count)))
        inst->flags = opcode_table[op].allowed_flags;
    return type->kind == TYPE_VOID ? NULL : one_piece(importer, &inst->value);
}

static Value **import_by_expansion(Importer *importer, LLVMValueRef call,
                                   const Expander *expander) {
    PieceVec results = type_pieces(importer, import_type_of(importer, call));
    Expansion expansion = {.at = &importer->at, .type = results.items[0].type};
    for (unsigned i = 0; i < LLVMGetNumArgOperands(call); i++)
        expansion.arguments[i] = import_operand(importer, call, i);
    Value **pieces = NEW_ARRAY(importer->scratch, Value *, 2);
    pieces[0] = expand(expander, &expansion);
    pieces[1] = expansion.overflow;
    return pieces;
}

// The name without the types that it is overloaded on.
static const char *base_name(Importer *importer, LLVMValueRef callee) {
    unsigned id = LLVMGetIntrinsicID(callee);
    if (!id)
        return llvm_name(importer, callee);
    size_t length;
    char *name =
        LLVMIntrinsicCopyOverloadedName2(LLVMGetGlobalParent(callee), id, NULL, 0, &length);
    const char *copy = arena_strndup(importer->scratch, name, length);
    LLVMDisposeMessage(name);
    return copy;
}

Value **import_intrinsic(Importer *importer, LLVMValueRef call, LLVMValueRef callee) {
    const char *name = base_name(importer, callee);
    if (LLVMGetIntrinsicID(callee)) {
        Opcode op = find_opcode(name);
        if (op != OPCODE_COUNT)
            return import_as_opcode(importer, call, op);
        const Expander *expander = expander_find(name);
        if (expander)
            return import_by_expansion(importer, call, expander);
        if (is_listed(name, identities, COUNT_OF(identities)))
            return one_piece(importer, import_operand(importer, call, 0));
        if (is_listed(name, hints, COUNT_OF(hints))) {
            const Type *type = import_type_of(importer, call);
            return type_is_scalar(type) ? one_piece(importer, poison_new(importer->module, type))
                                        : NULL;
        }
    }
    // A vector is the better explanation, where there is one.
    for (unsigned i = 0; i < LLVMGetNumArgOperands(call); i++)
        if (LLVMGetTypeKind(LLVMTypeOf(LLVMGetOperand(call, i))) == LLVMVectorTypeKind)
            import_type_of(importer, LLVMGetOperand(call, i));
    refuse(importer, "intrinsic %s", name);
}
