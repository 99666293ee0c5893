// Importing one instruction or constant expression.
#include "ir/llvm/import/importer.h"

#include <string.h>

// The opcodes that map one to one, operands included.
static const struct {
    LLVMOpcode theirs;
    Opcode ours;
} plain_opcodes[] = {
    {LLVMAdd, OP_ADD},
    {LLVMSub, OP_SUB},
    {LLVMMul, OP_MUL},
    {LLVMICmp, OP_ICMP},
    {LLVMUDiv, OP_UDIV},
    {LLVMSDiv, OP_SDIV},
    {LLVMURem, OP_UREM},
    {LLVMSRem, OP_SREM},
    {LLVMShl, OP_SHL},
    {LLVMLShr, OP_LSHR},
    {LLVMAShr, OP_ASHR},
    {LLVMAnd, OP_AND},
    {LLVMOr, OP_OR},
    {LLVMXor, OP_XOR},
    {LLVMFAdd, OP_FADD},
    {LLVMFSub, OP_FSUB},
    {LLVMFMul, OP_FMUL},
    {LLVMFDiv, OP_FDIV},
    {LLVMFNeg, OP_FNEG},
    {LLVMFCmp, OP_FCMP},
    {LLVMTrunc, OP_TRUNC},
    {LLVMZExt, OP_ZEXT},
    {LLVMSExt, OP_SEXT},
    {LLVMFPTrunc, OP_FPTRUNC},
    {LLVMFPExt, OP_FPEXT},
    {LLVMFPToUI, OP_FPTOUI},
    {LLVMFPToSI, OP_FPTOSI},
    {LLVMUIToFP, OP_UITOFP},
    {LLVMSIToFP, OP_SITOFP},
    {LLVMPtrToInt, OP_PTRTOINT},
    {LLVMPtrToAddr, OP_PTRTOINT},
    {LLVMIntToPtr, OP_INTTOPTR},
    {LLVMBitCast, OP_BITCAST},
    {LLVMGetElementPtr, OP_GEP},
    {LLVMFence, OP_FENCE},
    {LLVMUnreachable, OP_UNREACHABLE},
};

static _Noreturn void refuse_instruction(Importer *importer, LLVMValueRef source) {
    char *printed = LLVMPrintValueToString(source);
    const char *text = arena_strdup(importer->scratch, printed);
    LLVMDisposeMessage(printed);
    const char *assignment = strstr(text, " = ");
    text = assignment ? assignment + strlen(" = ") : text + strspn(text, " ");
    refuse(importer, "instruction %.*s", (int)strcspn(text, " \n"), text);
}

static unsigned import_flags(LLVMValueRef source, Opcode op) {
    if (op == OP_GEP) {
        LLVMGEPNoWrapFlags flags = LLVMGEPGetNoWrapFlags(source);
        return (flags & LLVMGEPFlagInBounds ? FLAG_INBOUNDS : 0) |
               (flags & LLVMGEPFlagNUW ? FLAG_NUW : 0);
    }
    static const struct {
        unsigned flag;
        LLVMBool (*is_set)(LLVMValueRef);
    } readers[] = {
        {FLAG_NSW, LLVMGetNSW},     {FLAG_NUW, LLVMGetNUW},
        {FLAG_EXACT, LLVMGetExact}, {FLAG_DISJOINT, LLVMGetIsDisjoint},
        {FLAG_NNEG, LLVMGetNNeg},   {FLAG_SAMESIGN, LLVMGetICmpSameSign},
    };
    unsigned flags = 0;
    for (size_t i = 0; LLVMIsAInstruction(source) && i < COUNT_OF(readers); i++)
        if ((opcode_table[op].allowed_flags & readers[i].flag) && readers[i].is_set(source))
            flags |= readers[i].flag;
    return flags;
}

static Ordering import_ordering(LLVMValueRef source) {
    static const Ordering orderings[] = {
        [LLVMAtomicOrderingUnordered] = ORDER_UNORDERED,
        [LLVMAtomicOrderingMonotonic] = ORDER_MONOTONIC,
        [LLVMAtomicOrderingAcquire] = ORDER_ACQUIRE,
        [LLVMAtomicOrderingRelease] = ORDER_RELEASE,
        [LLVMAtomicOrderingAcquireRelease] = ORDER_ACQ_REL,
        [LLVMAtomicOrderingSequentiallyConsistent] = ORDER_SEQ_CST,
    };
    return orderings[LLVMGetOrdering(source)];
}

static Value **import_plain(Importer *importer, LLVMValueRef source, Opcode op) {
    const Type *type = import_type_of(importer, source);
    Value *operands[1 + GEP_MAX_INDICES];
    unsigned count = LLVMGetNumOperands(source);
    if (count > COUNT_OF(operands))
        refuse_size(importer, "the number of indices of a getelementptr", GEP_MAX_INDICES);
    for (unsigned i = 0; i < count; i++)
        operands[i] = import_operand(importer, source, i);
    if ((op == OP_BITCAST && operands[0]->type == type) || (op == OP_GEP && count == 1))
        return one_piece(importer, operands[0]);

    Inst *inst = build_inst(&importer->at, op, type, operands, count);
    inst->flags = import_flags(source, op);
    // Our predicates are in LLVM's order.
    if (op == OP_ICMP)
        inst->predicate = ICMP_EQ + (LLVMGetICmpPredicate(source) - LLVMIntEQ);
    else if (op == OP_FCMP)
        inst->predicate = (Predicate)LLVMGetFCmpPredicate(source);
    else if (op == OP_GEP)
        inst->memory_type = import_type(importer, LLVMGetGEPSourceElementType(source));
    else if (op == OP_FENCE)
        inst->ordering = import_ordering(source);
    return type->kind == TYPE_VOID ? NULL : one_piece(importer, &inst->value);
}

// An instruction always has an alignment. The largest, 2^32, comes through the C API as 0.
static uint32_t alignment_of(Importer *importer, LLVMValueRef source) {
    unsigned align = LLVMGetAlignment(source);
    return import_alignment(importer, align ? align : UINT64_C(1) << 32);
}

static Value **import_alloca(Importer *importer, LLVMValueRef source) {
    import_type_of(importer, source); // refuses other address spaces
    Constant *count = as_constant(import_operand(importer, source, 0));
    if (!count || importer->at.block != importer->function->first)
        refuse(importer, "dynamic alloca");
    const Type *type = import_type(importer, LLVMGetAllocatedType(source));
    Inst *slot = build_inst(&importer->at, OP_ALLOCA, type_ptr(), NULL, 0);
    slot->memory_type = count->bits == 1 ? type : import_array_type(importer, type, count->bits);
    slot->align = alignment_of(importer, source);
    return one_piece(importer, &slot->value);
}

static Value *piece_address(Importer *importer, Value *address, AggregateLeaf piece) {
    if (!piece.offset)
        return address;
    Value *offset = build_constant(&importer->at, type_int(64), piece.offset);
    Value *gep = build_gep(&importer->at, type_int(8), address, &offset, 1);
    as_inst(gep)->flags = FLAG_INBOUNDS;
    return gep;
}

static void describe_access(Importer *importer, Inst *access, const Type *whole,
                            AggregateLeaf piece, LLVMValueRef source) {
    uint64_t align = source ? alignment_of(importer, source) : whole->align;
    align |= piece.offset;
    access->align = (uint32_t)(align & -align);
    if (!source)
        return;
    access->flags = LLVMGetVolatile(source) ? FLAG_VOLATILE : 0;
    access->ordering = import_ordering(source);
    if (whole == piece.type)
        import_attachments(importer, source, access);
}

Value **load_pieces(Importer *importer, const Type *type, Value *address, LLVMValueRef source) {
    PieceVec pieces = type_pieces(importer, type);
    Value **values = NEW_ARRAY(importer->scratch, Value *, pieces.count);
    for (size_t i = 0; i < pieces.count; i++) {
        AggregateLeaf piece = pieces.items[i];
        values[i] = build_load(&importer->at, piece.type, piece_address(importer, address, piece));
        describe_access(importer, as_inst(values[i]), type, piece, source);
    }
    return values;
}

void store_pieces(Importer *importer, const Type *type, Value **values, Value *address,
                  LLVMValueRef source) {
    PieceVec pieces = type_pieces(importer, type);
    for (size_t i = 0; i < pieces.count; i++) {
        AggregateLeaf piece = pieces.items[i];
        Inst *store =
            build_store(&importer->at, values[i], piece_address(importer, address, piece));
        describe_access(importer, store, type, piece, source);
    }
}

static void import_store(Importer *importer, LLVMValueRef source) {
    LLVMValueRef stored = LLVMGetOperand(source, 0);
    Value **values = import_pieces(importer, stored);
    store_pieces(importer, import_type_of(importer, stored), values,
                 import_operand(importer, source, 1), source);
}

// A select or a freeze, which applies to each piece.
static Value **import_piecewise(Importer *importer, LLVMValueRef source, Opcode op) {
    size_t count = piece_count(importer, import_type_of(importer, source));
    Value **results = NEW_ARRAY(importer->scratch, Value *, count);
    Value **first = import_pieces(importer, LLVMGetOperand(source, 0));
    Value **if_true = op == OP_SELECT ? import_pieces(importer, LLVMGetOperand(source, 1)) : NULL;
    Value **if_false = op == OP_SELECT ? import_pieces(importer, LLVMGetOperand(source, 2)) : NULL;
    for (size_t i = 0; i < count; i++)
        results[i] = op == OP_SELECT ? build_select(&importer->at, *first, if_true[i], if_false[i])
                                     : build_unary(&importer->at, OP_FREEZE, first[i]);
    return results;
}

// The first piece of the member that an extractvalue or insertvalue names.
static size_t first_named_piece(Importer *importer, LLVMValueRef source) {
    const Type *type = import_type_of(importer, LLVMGetOperand(source, 0));
    PieceVec pieces = type_pieces(importer, type);
    uint64_t offset = 0;
    for (unsigned level = 0; level < LLVMGetNumIndices(source); level++) {
        AggregateLeaf member = type_member(type, LLVMGetIndices(source)[level]);
        offset += member.offset;
        type = member.type;
    }
    size_t first = 0;
    while (first < pieces.count && pieces.items[first].offset < offset)
        first++;
    return first;
}

static Value **import_member_access(Importer *importer, LLVMValueRef source, bool inserts) {
    size_t first = first_named_piece(importer, source);
    size_t size = piece_count(importer, import_type_of(importer, source)) * sizeof(Value *);
    Value **whole = import_pieces(importer, LLVMGetOperand(source, 0));
    Value **result = arena_copy(importer->scratch, inserts ? whole : whole + first, size);
    if (inserts) {
        LLVMValueRef member = LLVMGetOperand(source, 1);
        memcpy(result + first, import_pieces(importer, member),
               piece_count(importer, import_type_of(importer, member)) * sizeof(Value *));
    }
    return result;
}

static Block *successor(Importer *importer, LLVMValueRef terminator, unsigned index) {
    return import_block(importer, LLVMGetSuccessor(terminator, index));
}

static void import_branch(Importer *importer, LLVMValueRef source) {
    if (LLVMGetNumSuccessors(source) == 1) {
        build_jump(&importer->at, successor(importer, source, 0));
        return;
    }
    Value *condition = import_pieces(importer, LLVMGetCondition(source))[0];
    Inst *branch = build_branch(&importer->at, condition, successor(importer, source, 0),
                                successor(importer, source, 1));
    import_attachments(importer, source, branch);
}

static void import_switch(Importer *importer, LLVMValueRef source) {
    Value *value = import_operand(importer, source, 0);
    Inst *inst = build_switch(&importer->at, value, successor(importer, source, 0));
    for (unsigned i = 1; i < LLVMGetNumSuccessors(source); i++)
        switch_add_case(inst, LLVMConstIntGetZExtValue(LLVMGetSwitchCaseValue(source, i)),
                        successor(importer, source, i));
    import_attachments(importer, source, inst);
}

Value **import_operation(Importer *importer, LLVMValueRef source, LLVMOpcode opcode) {
    switch (opcode) {
    case LLVMAlloca:
        return import_alloca(importer, source);
    case LLVMLoad:
        return load_pieces(importer, import_type_of(importer, source),
                           import_operand(importer, source, 0), source);
    case LLVMStore:
        import_store(importer, source);
        return NULL;
    case LLVMSelect:
        return import_piecewise(importer, source, OP_SELECT);
    case LLVMFreeze:
        return import_piecewise(importer, source, OP_FREEZE);
    case LLVMExtractValue:
    case LLVMInsertValue:
        return import_member_access(importer, source, opcode == LLVMInsertValue);
    case LLVMCall:
        return import_call(importer, source);
    case LLVMSwitch:
        import_switch(importer, source);
        return NULL;
    case LLVMRet:
        import_return(importer, source);
        return NULL;
    default:
        break;
    }
    for (size_t i = 0; i < COUNT_OF(plain_opcodes); i++)
        if (plain_opcodes[i].theirs == opcode)
            return import_plain(importer, source, plain_opcodes[i].ours);
    if (LLVMIsABranchInst(source)) {
        import_branch(importer, source);
        return NULL;
    }
    // A vector is the better explanation, where there is one.
    if (opcode == LLVMExtractElement)
        import_type_of(importer, LLVMGetOperand(source, 0));
    if (opcode == LLVMInsertElement || opcode == LLVMShuffleVector)
        import_type_of(importer, source);
    refuse_instruction(importer, source);
}
