// Instructions in LLVM's text.
#include "ir/llvm/print/printer.h"

#include <inttypes.h>

// The first LLVM that reads a flag, where that is later than 16.
static unsigned flag_version(Opcode op, unsigned flag) {
    if (flag == FLAG_SAMESIGN)
        return 20;
    if (op == OP_TRUNC || op == OP_UITOFP || (op == OP_GEP && flag == FLAG_NUW))
        return 19;
    return flag == FLAG_DISJOINT || flag == FLAG_NNEG ? 18 : 0;
}

enum { UNSIZED_LIFETIME_VERSION = 22 };

static void print_flags(Printer *printer, const Inst *inst) {
    static const struct {
        unsigned flag;
        const char *text;
    } spellings[] = {
        {FLAG_INBOUNDS, " inbounds"}, {FLAG_NUW, " nuw"},           {FLAG_NSW, " nsw"},
        {FLAG_EXACT, " exact"},       {FLAG_DISJOINT, " disjoint"}, {FLAG_NNEG, " nneg"},
        {FLAG_SAMESIGN, " samesign"}, {FLAG_VOLATILE, " volatile"},
    };
    for (size_t i = 0; i < COUNT_OF(spellings); i++)
        if ((inst->flags & spellings[i].flag) &&
            printer->llvm_version >= flag_version(inst->op, spellings[i].flag))
            strbuf_puts(printer->out, spellings[i].text);
}

const char *spell_extension(Extension extension) {
    return extension == EXTEND_SIGN ? "signext " : extension == EXTEND_ZERO ? "zeroext " : "";
}

static void print_type(Printer *printer, const char *before, const Type *type) {
    strbuf_puts(printer->out, before);
    strbuf_puts(printer->out, spell_type(printer, type));
}

static void print_typed(Printer *printer, const char *before, const Value *value) {
    print_type(printer, before, value->type);
    strbuf_putc(printer->out, ' ');
    print_llvm_value(printer, value);
}

static void print_typed_operands(Printer *printer, const char *before, const Inst *inst) {
    for (size_t i = 0; i < inst->operand_count; i++)
        print_typed(printer, i ? ", " : before, inst_operand(inst, i));
}

static void print_label(Printer *printer, const char *before, const Block *block) {
    strbuf_printf(printer->out, "%slabel %%%s", before, spell_block(printer, block));
}

// What an intrinsic's name is overloaded on.
static const char *intrinsic_suffix(Printer *printer, const Inst *inst) {
    switch (inst->op) {
    case OP_MEMCPY:
    case OP_MEMMOVE:
        return ".p0.p0.i64";
    case OP_MEMSET:
        return ".p0.i64";
    case OP_LIFETIME_START:
    case OP_LIFETIME_END:
        return ".p0";
    case OP_ASSUME:
        return "";
    default:
        return arena_printf(printer->scratch, ".%c%u",
                            inst->value.type->kind == TYPE_FLOAT ? 'f' : 'i',
                            inst->value.type->bits);
    }
}

static void declare_intrinsic(Printer *printer, const char *declaration) {
    if (map_get_string(&printer->declared, declaration))
        return;
    map_set_string(&printer->declared, declaration, declaration);
    strbuf_printf(&printer->intrinsic_declarations, "declare %s)\n", declaration);
}

static void print_intrinsic(Printer *printer, const Inst *inst) {
    StrBuf *out = printer->out;
    StrBuf declaration = {.arena = printer->scratch};
    strbuf_printf(&declaration, "%s @%s%s(", spell_type(printer, inst->value.type),
                  opcode_table[inst->op].name, intrinsic_suffix(printer, inst));
    strbuf_printf(out, "call %s", declaration.data);

    if ((inst->op == OP_LIFETIME_START || inst->op == OP_LIFETIME_END) &&
        printer->llvm_version < UNSIZED_LIFETIME_VERSION) {
        const Inst *slot = as_op(inst_operand(inst, 0), OP_ALLOCA);
        strbuf_printf(out, "i64 %" PRId64 ", ", slot ? (int64_t)slot->memory_type->size : -1);
        strbuf_puts(&declaration, "i64, ");
    }
    print_typed_operands(printer, "", inst);
    for (size_t i = 0; i < inst->operand_count; i++)
        strbuf_printf(&declaration, "%s%s", i ? ", " : "",
                      spell_type(printer, inst_operand(inst, i)->type));
    // An intrinsic takes its one flag as a last argument.
    if (opcode_table[inst->op].allowed_flags) {
        strbuf_puts(out, inst->flags ? ", i1 true" : ", i1 false");
        strbuf_puts(&declaration, ", i1");
    }
    strbuf_putc(out, ')');
    declare_intrinsic(printer, declaration.data);
}

static void print_call(Printer *printer, const Inst *call) {
    StrBuf *out = printer->out;
    const Function *callee = call->callee;
    strbuf_putc(out, ' ');
    print_type(printer, spell_extension(callee->return_extension), callee->return_type);
    if (callee->variadic) {
        strbuf_puts(out, " (");
        for (size_t i = 0; i < callee->param_count; i++)
            strbuf_printf(out, "%s, ", spell_type(printer, callee->params[i].value.type));
        strbuf_puts(out, "...)");
    }
    strbuf_printf(out, " @%s(", spell_function(printer, callee));
    for (size_t i = 0; i < call->operand_count; i++) {
        print_type(printer, i ? ", " : "", inst_operand(call, i)->type);
        strbuf_putc(out, ' ');
        if (i < callee->param_count)
            strbuf_puts(out, spell_extension(callee->params[i].extension));
        print_llvm_value(printer, inst_operand(call, i));
    }
    strbuf_putc(out, ')');
}

// LLVM wants one entry for each edge.
static void print_phi(Printer *printer, const Inst *phi) {
    print_type(printer, " ", phi->value.type);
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
    strbuf_puts(printer->out, orderings[inst->ordering]);
    if (inst->align)
        strbuf_printf(printer->out, ", align %u", inst->align);
}

// Two operands of one type, which is written once.
static void print_pair(Printer *printer, const Inst *inst) {
    print_typed(printer, " ", inst_operand(inst, 0));
    strbuf_puts(printer->out, ", ");
    print_llvm_value(printer, inst_operand(inst, 1));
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
    case OP_CALL:
        print_call(printer, inst);
        return;
    case OP_SWITCH:
        print_switch(printer, inst);
        return;
    case OP_ALLOCA:
    case OP_GEP:
    case OP_LOAD:
        print_type(printer, " ", inst->op == OP_LOAD ? inst->value.type : inst->memory_type);
        print_typed_operands(printer, ", ", inst);
        print_ordering_and_alignment(printer, inst);
        return;
    case OP_STORE:
    case OP_FENCE:
        print_typed_operands(printer, " ", inst);
        print_ordering_and_alignment(printer, inst);
        return;
    default:
        break;
    }
    if (opcode_table[inst->op].operand_count == 2)
        print_pair(printer, inst);
    else
        print_typed_operands(printer, " ", inst);
    if (opcode_has(inst->op, TRAIT_CAST))
        print_type(printer, " to ", inst->value.type);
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
    if (opcode_has(inst->op, TRAIT_INTRINSIC)) {
        print_intrinsic(printer, inst);
        return;
    }
    strbuf_puts(printer->out, opcode_table[inst->op].name);
    if (inst->ordering != ORDER_NOT_ATOMIC && inst->op != OP_FENCE)
        strbuf_puts(printer->out, " atomic");
    print_flags(printer, inst);
    print_operands(printer, inst);
}

void print_attachments(Printer *printer, const Inst *inst) {
    if (inst->tag)
        strbuf_printf(printer->out, ", !tbaa %s", metadata_tag(printer, inst->tag));
    if (inst->flags & FLAG_INVARIANT)
        strbuf_printf(printer->out, ", !invariant.load %s", metadata_node(printer, ""));
    if (inst->weights && inst->op != OP_JUMP) {
        StrBuf weights = {.arena = printer->scratch};
        strbuf_puts(&weights, "!\"branch_weights\"");
        for (size_t i = 0; i < inst->block_count; i++)
            strbuf_printf(&weights, ", i32 %u", inst->weights[i]);
        strbuf_printf(printer->out, ", !prof %s", metadata_node(printer, weights.data));
    }
}
