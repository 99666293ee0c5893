// Instructions in LLVM's text.
#include "ir/llvm/print/printer.h"

// The first LLVM that reads a flag, where that is later than 16.
static unsigned flag_version(Opcode op, unsigned flag) {
    if (flag == FLAG_SAMESIGN || op == OP_FPTRUNC || op == OP_FPEXT)
        return 20;
    if (op == OP_TRUNC || op == OP_UITOFP || (op == OP_GEP && flag != FLAG_INBOUNDS))
        return 19;
    return flag == FLAG_DISJOINT || flag == FLAG_NNEG ? 18 : 0;
}

void print_flags(Printer *printer, const Inst *inst, unsigned flags) {
    static const struct {
        unsigned flag;
        const char *text;
    } spellings[] = {
        {FLAG_INBOUNDS, " inbounds"}, {FLAG_NUSW, " nusw"},         {FLAG_NUW, " nuw"},
        {FLAG_NSW, " nsw"},           {FLAG_EXACT, " exact"},       {FLAG_DISJOINT, " disjoint"},
        {FLAG_NNEG, " nneg"},         {FLAG_SAMESIGN, " samesign"}, {FLAG_WEAK, " weak"},
        {FLAG_VOLATILE, " volatile"}, {FAST_MATH_FLAGS, " fast"},   {FLAG_REASSOC, " reassoc"},
        {FLAG_NNAN, " nnan"},         {FLAG_NINF, " ninf"},         {FLAG_NSZ, " nsz"},
        {FLAG_ARCP, " arcp"},         {FLAG_CONTRACT, " contract"}, {FLAG_AFN, " afn"},
    };
    for (size_t i = 0; flags && i < COUNT_OF(spellings); i++) {
        unsigned flag = spellings[i].flag;
        if ((flags & flag) == flag && printer->llvm_version >= flag_version(inst->op, flag)) {
            strbuf_puts(printer->out, spellings[i].text);
            flags &= ~flag;
        }
    }
}

static void print_type_after(Printer *printer, const char *before, const Type *type) {
    strbuf_puts(printer->out, before);
    strbuf_puts(printer->out, spell_type(printer, type));
}

static void print_typed_operands(Printer *printer, const char *before, const Inst *inst) {
    for (size_t i = 0; i < inst->operand_count; i++)
        print_typed(printer, i ? ", " : before, inst_operand(inst, i));
}

static void print_label(Printer *printer, const char *before, const Block *block) {
    strbuf_printf(printer->out, "%slabel %%%s", before, spell_block(printer, block));
}

// LLVM wants one entry for each edge.
static void print_phi(Printer *printer, const Inst *phi) {
    print_type_after(printer, " ", phi->value.type);
    const char *separator = " [ ";
    for (size_t i = 0; i < phi->operand_count; i++) {
        const Inst *terminator = block_terminator(phi->blocks[i]);
        size_t edges = 0;
        for (size_t edge = 0; terminator && edge < terminator->block_count; edge++)
            edges += terminator->blocks[edge] == phi->block;
        for (size_t edge = 0; edge == 0 || edge < edges; edge++) {
            strbuf_puts(printer->out, separator);
            print_llvm_value(printer, inst_operand(phi, i));
            strbuf_printf(printer->out, ", %%%s ]", spell_block(printer, phi->blocks[i]));
            separator = ", [ ";
        }
    }
}

static void print_switch(Printer *printer, const Inst *inst) {
    bool one_line = printer->one_line;
    print_typed(printer, " ", inst_operand(inst, 0));
    print_label(printer, ", ", inst->blocks[0]);
    strbuf_puts(printer->out, " [");
    for (size_t i = 1; i < inst->operand_count; i++) {
        print_typed(printer, one_line ? " " : "\n    ", inst_operand(inst, i));
        print_label(printer, ", ", inst->blocks[i]);
    }
    strbuf_puts(printer->out, one_line ? " ]" : "\n  ]");
}

static void print_ordering_and_alignment(Printer *printer, const Inst *inst) {
    static const char *const orderings[] = {
        [ORDER_NOT_ATOMIC] = "",          [ORDER_UNORDERED] = " unordered",
        [ORDER_MONOTONIC] = " monotonic", [ORDER_ACQUIRE] = " acquire",
        [ORDER_RELEASE] = " release",     [ORDER_ACQ_REL] = " acq_rel",
        [ORDER_SEQ_CST] = " seq_cst",
    };
    if (inst->flags & FLAG_SINGLE_THREAD)
        strbuf_puts(printer->out, " syncscope(\"singlethread\")");
    strbuf_puts(printer->out, orderings[inst->ordering]);
    strbuf_puts(printer->out, orderings[inst->failure_ordering]);
    if (inst->align)
        strbuf_printf(printer->out, ", align %u", inst->align);
}

// Two operands of one type, which is written once.
static void print_pair(Printer *printer, const Inst *inst) {
    print_typed(printer, " ", inst_operand(inst, 0));
    strbuf_puts(printer->out, ", ");
    print_llvm_value(printer, inst_operand(inst, 1));
}

static void print_landingpad(Printer *printer, const Inst *inst) {
    print_type_after(printer, " ", inst->value.type);
    strbuf_puts(printer->out, inst->flags & FLAG_CLEANUP ? " cleanup" : "");
    for (size_t i = 0; i < inst->operand_count; i++) {
        const Value *clause = inst_operand(inst, i);
        print_typed(printer, clause->type->kind == TYPE_ARRAY ? " filter " : " catch ", clause);
    }
}

static void print_mask(Printer *printer, const Inst *shuffle) {
    StrBuf *out = printer->out;
    print_type_after(printer, ", ",
                     type_with_lane(&printer->types, shuffle->value.type, type_int(32)));
    if (shuffle->value.type->scalable) {
        strbuf_puts(out, shuffle->indices[0] == POISON_LANE ? " poison" : " zeroinitializer");
        return;
    }
    for (size_t i = 0; i < shuffle->index_count; i++) {
        strbuf_puts(out, i ? ", i32 " : " <i32 ");
        if (shuffle->indices[i] == POISON_LANE)
            strbuf_puts(out, "poison");
        else
            strbuf_printf(out, "%d", shuffle->indices[i]);
    }
    strbuf_putc(out, '>');
}

static void print_operands(Printer *printer, const Inst *inst) {
    switch (inst->op) {
    case OP_ICMP:
    case OP_FCMP:
        strbuf_printf(printer->out, " %s", predicate_name(inst->predicate));
        print_pair(printer, inst);
        return;
    case OP_PHI:
        print_phi(printer, inst);
        return;
    case OP_LANDINGPAD:
        print_landingpad(printer, inst);
        return;
    case OP_SHUFFLEVECTOR:
        print_typed_operands(printer, " ", inst);
        print_mask(printer, inst);
        return;
    case OP_VA_ARG:
        print_typed_operands(printer, " ", inst);
        print_type_after(printer, ", ", inst->value.type);
        return;
    case OP_ATOMICRMW:
        strbuf_printf(printer->out, " %s", rmw_names[inst->rmw]);
        print_typed_operands(printer, " ", inst);
        print_ordering_and_alignment(printer, inst);
        return;
    case OP_SWITCH:
        print_switch(printer, inst);
        return;
    case OP_ALLOCA:
    case OP_DYNAMIC_ALLOCA:
    case OP_GEP:
    case OP_LOAD:
        print_type_after(printer, " ", inst->op == OP_LOAD ? inst->value.type : inst->memory_type);
        print_typed_operands(printer, ", ", inst);
        print_ordering_and_alignment(printer, inst);
        return;
    case OP_STORE:
    case OP_CMPXCHG:
    case OP_FENCE:
        print_typed_operands(printer, " ", inst);
        print_ordering_and_alignment(printer, inst);
        return;
    default:
        break;
    }
    if (opcode_has(inst->op, TRAIT_INT_BINARY | TRAIT_FLOAT_MATH) && inst->operand_count == 2)
        print_pair(printer, inst);
    else
        print_typed_operands(printer, " ", inst);
    if (opcode_has(inst->op, TRAIT_CAST))
        print_type_after(printer, " to ", inst->value.type);
    for (size_t i = 0; i < inst->index_count; i++)
        strbuf_printf(printer->out, ", %d", inst->indices[i]);
    if (inst->op == OP_RET && !inst->operand_count)
        strbuf_puts(printer->out, " void");
    for (size_t i = 0; i < inst->block_count; i++)
        print_label(printer, inst->operand_count ? ", " : " ", inst->blocks[i]);
}

void print_llvm_inst(Printer *printer, const Inst *inst) {
    if (inst->value.type->kind != TYPE_VOID) {
        print_local(printer, &inst->value);
        strbuf_puts(printer->out, " = ");
    }
    if (opcode_has(inst->op, TRAIT_INTRINSIC | TRAIT_CALL)) {
        print_llvm_call(printer, inst);
        return;
    }
    strbuf_puts(printer->out, opcode_table[inst->op].name);
    if (inst->ordering != ORDER_NOT_ATOMIC && (inst->op == OP_LOAD || inst->op == OP_STORE))
        strbuf_puts(printer->out, " atomic");
    print_flags(printer, inst, inst->flags);
    print_operands(printer, inst);
}
