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
    {LLVMFRem, OP_FREM},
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
    {LLVMSelect, OP_SELECT},
    {LLVMFreeze, OP_FREEZE},
    {LLVMLoad, OP_LOAD},
    {LLVMStore, OP_STORE},
    {LLVMAtomicRMW, OP_ATOMICRMW},
    {LLVMAtomicCmpXchg, OP_CMPXCHG},
    {LLVMVAArg, OP_VA_ARG},
    {LLVMExtractElement, OP_EXTRACTELEMENT},
    {LLVMInsertElement, OP_INSERTELEMENT},
    {LLVMShuffleVector, OP_SHUFFLEVECTOR},
    {LLVMExtractValue, OP_EXTRACTVALUE},
    {LLVMInsertValue, OP_INSERTVALUE},
    {LLVMLandingPad, OP_LANDINGPAD},
    {LLVMResume, OP_RESUME},
    {LLVMRet, OP_RET},
    {LLVMFence, OP_FENCE},
    {LLVMUnreachable, OP_UNREACHABLE},
};

static _Noreturn void refuse_instruction(Importer *importer, LLVMValueRef source) {
    const char *text = llvm_text(importer, source);
    const char *assignment = strstr(text, " = ");
    text = assignment ? assignment + strlen(" = ") : text + strspn(text, " ");
    refuse(importer, "instruction %.*s", (int)strcspn(text, " \n"), text);
}

static unsigned import_fast_math_flags(LLVMValueRef source) {
    LLVMFastMathFlags flags =
        LLVMCanValueUseFastMathFlags(source) ? LLVMGetFastMathFlags(source) : 0;
    return (flags & LLVMFastMathNoNaNs ? FLAG_NNAN : 0) |
           (flags & LLVMFastMathNoInfs ? FLAG_NINF : 0) |
           (flags & LLVMFastMathNoSignedZeros ? FLAG_NSZ : 0) |
           (flags & LLVMFastMathAllowReciprocal ? FLAG_ARCP : 0) |
           (flags & LLVMFastMathAllowContract ? FLAG_CONTRACT : 0) |
           (flags & LLVMFastMathApproxFunc ? FLAG_AFN : 0) |
           (flags & LLVMFastMathAllowReassoc ? FLAG_REASSOC : 0);
}

static unsigned import_flags(LLVMValueRef source, Opcode op) {
    if (op == OP_GEP) {
        LLVMGEPNoWrapFlags flags = LLVMGEPGetNoWrapFlags(source);
        return (flags & LLVMGEPFlagInBounds ? FLAG_INBOUNDS
                : flags & LLVMGEPFlagNUSW   ? FLAG_NUSW
                                            : 0) |
               (flags & LLVMGEPFlagNUW ? FLAG_NUW : 0);
    }
    static const struct {
        unsigned flag;
        LLVMBool (*is_set)(LLVMValueRef);
    } readers[] = {
        {FLAG_NSW, LLVMGetNSW},           {FLAG_NUW, LLVMGetNUW},
        {FLAG_EXACT, LLVMGetExact},       {FLAG_DISJOINT, LLVMGetIsDisjoint},
        {FLAG_NNEG, LLVMGetNNeg},         {FLAG_SAMESIGN, LLVMGetICmpSameSign},
        {FLAG_VOLATILE, LLVMGetVolatile}, {FLAG_WEAK, LLVMGetWeak},
        {FLAG_CLEANUP, LLVMIsCleanup},
    };
    unsigned flags = 0;
    for (size_t i = 0; LLVMIsAInstruction(source) && i < COUNT_OF(readers); i++)
        if ((opcode_table[op].allowed_flags & readers[i].flag) && readers[i].is_set(source))
            flags |= readers[i].flag;
    return flags;
}

static Ordering import_ordering(LLVMAtomicOrdering ordering) {
    static const Ordering orderings[] = {
        [LLVMAtomicOrderingUnordered] = ORDER_UNORDERED,
        [LLVMAtomicOrderingMonotonic] = ORDER_MONOTONIC,
        [LLVMAtomicOrderingAcquire] = ORDER_ACQUIRE,
        [LLVMAtomicOrderingRelease] = ORDER_RELEASE,
        [LLVMAtomicOrderingAcquireRelease] = ORDER_ACQ_REL,
        [LLVMAtomicOrderingSequentiallyConsistent] = ORDER_SEQ_CST,
    };
    return orderings[ordering];
}

// An instruction always has an alignment. The largest, 2^32, comes through the C API as 0.
static uint32_t alignment_of(Importer *importer, LLVMValueRef source) {
    unsigned align = LLVMGetAlignment(source);
    return import_alignment(importer, align ? align : UINT64_C(1) << 32);
}

static void import_atomicity(Importer *importer, LLVMValueRef source, Inst *inst) {
    if (inst->op == OP_CMPXCHG) {
        inst->ordering = import_ordering(LLVMGetCmpXchgSuccessOrdering(source));
        inst->failure_ordering = (uint8_t)import_ordering(LLVMGetCmpXchgFailureOrdering(source));
    } else {
        inst->ordering = import_ordering(LLVMGetOrdering(source));
    }
    if (inst->op == OP_ATOMICRMW) // our operations are in LLVM's order
        inst->rmw = (uint8_t)LLVMGetAtomicRMWBinOp(source);
    if (inst->rmw >= RMW_COUNT)
        refuse_instruction(importer, source);
    if (inst->ordering == ORDER_NOT_ATOMIC)
        return;
    if (LLVMIsAtomicSingleThread(source))
        inst->flags |= FLAG_SINGLE_THREAD;
    else if (LLVMGetAtomicSyncScopeID(source) != LLVMGetSyncScopeID(importer->context, "", 0))
        refuse(importer, "syncscope");
}

static void import_indices(Importer *importer, LLVMValueRef source, Inst *inst) {
    bool is_mask = inst->op == OP_SHUFFLEVECTOR;
    inst->index_count = !is_mask                     ? LLVMGetNumIndices(source)
                        : inst->value.type->scalable ? 1
                                                     : LLVMGetNumMaskElements(source);
    int32_t *indices = NEW_ARRAY(importer->module->arena, int32_t, inst->index_count);
    for (unsigned i = 0; i < inst->index_count; i++)
        indices[i] = is_mask ? LLVMGetMaskValue(source, i) : (int32_t)LLVMGetIndices(source)[i];
    inst->indices = indices;
}

static void import_fields(Importer *importer, LLVMValueRef source, Inst *inst) {
    switch (inst->op) {
    case OP_ICMP: // our predicates are in LLVM's order
        inst->predicate = ICMP_EQ + (LLVMGetICmpPredicate(source) - LLVMIntEQ);
        break;
    case OP_FCMP:
        inst->predicate = (Predicate)LLVMGetFCmpPredicate(source);
        break;
    case OP_GEP:
        if (inst->operand_count > 1 + GEP_MAX_INDICES)
            refuse_size(importer, "the number of indices of a getelementptr", GEP_MAX_INDICES);
        inst->memory_type = import_type(importer, LLVMGetGEPSourceElementType(source));
        break;
    case OP_LOAD:
    case OP_STORE:
    case OP_ATOMICRMW:
    case OP_CMPXCHG:
        inst->align = alignment_of(importer, source);
        import_atomicity(importer, source, inst);
        break;
    case OP_FENCE:
        import_atomicity(importer, source, inst);
        break;
    case OP_SHUFFLEVECTOR:
    case OP_EXTRACTVALUE:
    case OP_INSERTVALUE:
        if (!LLVMIsAInstruction(source))
            refuse(importer, "constant %s", llvm_text(importer, source));
        import_indices(importer, source, inst);
        break;
    default:
        break;
    }
}

static Inst *import_plain(Importer *importer, LLVMValueRef source, Opcode op) {
    const Type *type = import_type_of(importer, source);
    unsigned count = LLVMGetNumOperands(source);
    Value **operands = NEW_ARRAY(importer->scratch, Value *, count);
    // The clauses of a landingpad must stay constants, and nothing may come before it.
    Inst *before = importer->at.block->last;
    for (unsigned i = 0; i < count; i++)
        operands[i] = import_operand(importer, source, i);
    if (op == OP_LANDINGPAD && importer->at.block->last != before)
        refuse(importer, "constant expression in a landingpad");
    Inst *inst = build_inst(&importer->at, op, type, operands, count);
    inst->flags = import_flags(source, op);
    import_fields(importer, source, inst);
    return inst;
}

static Inst *import_alloca(Importer *importer, LLVMValueRef source) {
    import_type_of(importer, source); // refuses other address spaces
    Value *count = import_operand(importer, source, 0);
    const Constant *fixed = as_constant(count);
    const Type *type = import_type(importer, LLVMGetAllocatedType(source));
    bool is_static = fixed && !fixed->words && importer->at.block == importer->function->first;
    Inst *slot = build_inst(&importer->at, is_static ? OP_ALLOCA : OP_DYNAMIC_ALLOCA, type_ptr(),
                            &count, !is_static);
    slot->memory_type =
        is_static && fixed->bits != 1 ? import_array_type(importer, type, fixed->bits) : type;
    slot->align = alignment_of(importer, source);
    return slot;
}

static Block *successor(Importer *importer, LLVMValueRef terminator, unsigned index) {
    return import_block(importer, LLVMGetSuccessor(terminator, index));
}

// LLVM 23 has an opcode for each form of `br`, and no name for the one that they shared.
static bool is_branch(unsigned opcode) {
    enum { ANY_BRANCH = 2, UNCONDITIONAL_BRANCH = 70, CONDITIONAL_BRANCH = 71 };
    return opcode == ANY_BRANCH || opcode == UNCONDITIONAL_BRANCH || opcode == CONDITIONAL_BRANCH;
}

static Inst *import_branch(Importer *importer, LLVMValueRef source) {
    if (LLVMGetNumSuccessors(source) == 1)
        return build_jump(&importer->at, successor(importer, source, 0));
    return build_branch(&importer->at, import_value(importer, LLVMGetCondition(source)),
                        successor(importer, source, 0), successor(importer, source, 1));
}

static Inst *import_switch(Importer *importer, LLVMValueRef source) {
    Value *value = import_operand(importer, source, 0);
    Inst *inst = build_switch(&importer->at, value, successor(importer, source, 0));
    for (unsigned i = 1; i < LLVMGetNumSuccessors(source); i++) {
        inst_add_operand(importer->function, inst,
                         import_constant(importer, LLVMGetSwitchCaseValue(source, i)));
        inst_add_successor(importer->function, inst, successor(importer, source, i));
    }
    return inst;
}

static Inst *import_invoke(Importer *importer, LLVMValueRef source) {
    Inst *invoke = import_call(importer, source, OP_INVOKE);
    inst_add_successor(importer->function, invoke,
                       import_block(importer, LLVMGetNormalDest(source)));
    inst_add_successor(importer->function, invoke,
                       import_block(importer, LLVMGetUnwindDest(source)));
    return invoke;
}

static Inst *import_by_opcode(Importer *importer, LLVMValueRef source, LLVMOpcode opcode) {
    switch (opcode) {
    case LLVMPHI:
        return build_inst(&importer->at, OP_PHI, import_type_of(importer, source), NULL, 0);
    case LLVMAlloca:
        return import_alloca(importer, source);
    case LLVMCall:
        return import_call(importer, source, OP_CALL);
    case LLVMInvoke:
        return import_invoke(importer, source);
    case LLVMSwitch:
        return import_switch(importer, source);
    default:
        break;
    }
    for (size_t i = 0; i < COUNT_OF(plain_opcodes); i++)
        if (plain_opcodes[i].theirs == opcode)
            return import_plain(importer, source, plain_opcodes[i].ours);
    if (is_branch(opcode))
        return import_branch(importer, source);
    if (!LLVMIsAInstruction(source))
        refuse(importer, "constant %s", llvm_text(importer, source));
    refuse_instruction(importer, source);
}

// A bitcast to the same type, or a getelementptr without indices. Its operand can stand for it,
// unless that is a placeholder.
static Value *unchanged_operand(const Inst *inst) {
    if (inst->op != OP_BITCAST && (inst->op != OP_GEP || inst->operand_count > 1))
        return NULL;
    Value *operand = inst_operand(inst, 0);
    bool placeholder = as_inst(operand) && !as_inst(operand)->block;
    return operand->type == inst->value.type && !placeholder ? operand : NULL;
}

Value *import_operation(Importer *importer, LLVMValueRef source, LLVMOpcode opcode) {
    Inst *inst = import_by_opcode(importer, source, opcode);
    if (!inst)
        return NULL;
    Value *same = unchanged_operand(inst);
    if (same) {
        inst_erase(inst);
        return same;
    }
    if (LLVMIsAInstruction(source)) {
        inst->flags |= import_fast_math_flags(source);
        import_attachments(importer, source, inst);
        if (inst->flags & ~opcode_table[inst->op].allowed_flags)
            refuse(importer, "a flag on %s", opcode_table[inst->op].name);
    }
    return &inst->value;
}
