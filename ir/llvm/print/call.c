// Calls, invokes and intrinsics in LLVM's text. An intrinsic is spelt by its row of intrinsics.def.
#include "ir/llvm/print/printer.h"

#include <inttypes.h>
#include <string.h>

// From here on, an intrinsic takes neither the size of an alloca nor an alignment as an argument.
enum { FEWER_ARGUMENTS_VERSION = 22 };

// How intrinsics were spelt before `version`. Without a name, it was the same but not overloaded.
static const struct {
    Opcode op;
    unsigned version;
    const char *name;
} older_spellings[] = {
    {OP_STACKSAVE, 18, NULL},
    {OP_STACKRESTORE, 18, NULL},
    {OP_VA_START, 19, NULL},
    {OP_VA_END, 19, NULL},
    {OP_VA_COPY, 19, NULL},
    {OP_TYPEID_FOR, 19, NULL},
    {OP_VECTOR_REVERSE, 19, "llvm.experimental.vector.reverse"},
    {OP_INTERLEAVE2, 19, "llvm.experimental.vector.interleave2"},
    {OP_DEINTERLEAVE2, 19, "llvm.experimental.vector.deinterleave2"},
    {OP_STEPVECTOR, 20, "llvm.experimental.stepvector"},
};

static void print_mangled(StrBuf *out, const Type *type) {
    if (type->kind == TYPE_VECTOR || type->kind == TYPE_ARRAY) {
        strbuf_printf(out, "%s%" PRIu64,
                      type->kind == TYPE_ARRAY ? "a"
                      : type->scalable         ? "nxv"
                                               : "v",
                      type->count);
        print_mangled(out, type->element);
    } else if (type->kind == TYPE_STRUCT) {
        strbuf_printf(out, type->name ? "s_%s" : "sl_%s", type->name ? type->name : "");
        for (size_t i = 0; !type->name && i < type->count; i++)
            print_mangled(out, type->fields[i]);
        strbuf_putc(out, 's');
    } else if (type->kind == TYPE_INT || type->kind == TYPE_FLOAT) {
        strbuf_printf(out, "%s%u",
                      type->kind == TYPE_INT  ? "i"
                      : type == type_bfloat() ? "bf"
                                              : "f",
                      type->bits);
    } else {
        strbuf_puts(out, type->kind == TYPE_PTR ? "p0" : "isVoid");
    }
}

static const char *intrinsic_name(Printer *printer, const Inst *inst) {
    const char *stem = opcode_table[inst->op].name;
    for (size_t i = 0; i < COUNT_OF(older_spellings); i++) {
        if (older_spellings[i].op != inst->op ||
            printer->llvm_version >= older_spellings[i].version)
            continue;
        if (!older_spellings[i].name)
            return stem;
        stem = older_spellings[i].name;
    }
    StrBuf name = {.arena = printer->scratch};
    strbuf_puts(&name, stem);
    const char *signature = opcode_table[inst->op].signature;
    size_t operand = 0;
    for (const char *letter = signature; *letter; letter += letter == signature ? 2 : 1) {
        bool is_result = letter == signature;
        if (signature_is_overloaded(*letter)) {
            strbuf_putc(&name, '.');
            print_mangled(&name, is_result ? inst->value.type : inst_operand(inst, operand)->type);
        }
        operand += !is_result && signature_is_operand(*letter);
    }
    return spell_name(printer->scratch, name.data);
}

// What the call site says, with what a direct callee asks of its callers.
static void print_passing(Printer *printer, const Attributes *own, const Attributes *declared,
                          const Type *type) {
    Attributes set = *own;
    if (declared && declared->flags) {
        bool needs_align = attributes_have(declared, ATTR_BYVAL) && !own->align;
        attributes_take(&set, declared,
                        ATTR_SIGNEXT | ATTR_ZEROEXT | ATTR_BYVAL | ATTR_SRET |
                            (needs_align ? ATTR_ALIGN : 0));
    }
    print_attributes(printer, &set, type);
}

static void print_argument(Printer *printer, const Inst *call, size_t index) {
    const Function *callee = call_callee(call);
    const Value *argument = inst_operand(call, index);
    strbuf_puts(printer->out, spell_type(printer, argument->type));
    print_passing(printer, call_argument_attributes(call, index),
                  callee && index < callee->param_count ? &callee->params[index].attributes : NULL,
                  argument->type);
    strbuf_putc(printer->out, ' ');
    print_llvm_value(printer, argument);
}

// A parameter that is no operand, as a type and a value. `operand` is the index of the next one.
static const char *spell_field(Printer *printer, const Inst *inst, char letter, size_t operand) {
    Arena *arena = printer->scratch;
    const Inst *slot = letter == 'z' ? as_op(inst_operand(inst, operand), OP_ALLOCA) : NULL;
    uint32_t align = letter == 'a' ? call_argument_attributes(inst, operand - 1)->align : 0;
    switch (letter) {
    case 'f':
        return inst->flags ? "i1 true" : "i1 false";
    case 'z':
        return arena_printf(arena, "i64 %" PRId64,
                            slot && !slot->memory_type->scalable ? (int64_t)slot->memory_type->size
                                                                 : -1);
    case 'a':
        return arena_printf(arena, "i32 %u", align ? align : 1);
    case 's':
        return arena_printf(arena, "metadata %s", metadata_scopes(printer, inst->metadata->scopes));
    default:
        return arena_printf(arena, "metadata !\"%s\"",
                            letter == 'r'   ? rounding_names[inst->rounding]
                            : letter == 'x' ? exception_names[inst->exceptions]
                                            : predicate_name(inst->predicate));
    }
}

static void declare_intrinsic(Printer *printer, const char *declaration) {
    if (map_get_string(&printer->declared, declaration))
        return;
    map_set_string(&printer->declared, declaration, declaration);
    strbuf_printf(&printer->intrinsic_declarations, "declare %s\n", declaration);
}

static void print_intrinsic(Printer *printer, const Inst *inst) {
    StrBuf *out = printer->out;
    StrBuf arguments = {.arena = printer->scratch}, params = {.arena = printer->scratch};
    const char *letters = opcode_table[inst->op].signature + strlen("v:");
    printer->out = &arguments;
    size_t operand = 0;
    for (const char *letter = letters; *letter; letter++) {
        if (strchr("az", *letter) && printer->llvm_version >= FEWER_ARGUMENTS_VERSION)
            continue;
        strbuf_puts(&params, params.length ? ", " : "");
        strbuf_puts(&arguments, arguments.length && *letter != '*' ? ", " : "");
        if (*letter == '*') {
            strbuf_puts(&params, "...");
        } else if (signature_is_operand(*letter)) {
            strbuf_puts(&params, spell_type(printer, inst_operand(inst, operand)->type));
            print_argument(printer, inst, operand++);
        } else {
            const char *field = spell_field(printer, inst, *letter, operand);
            strbuf_append(&params, field, strcspn(field, " "));
            strbuf_puts(&arguments, field);
        }
    }
    while (operand < inst_argument_count(inst)) {
        strbuf_puts(&arguments, arguments.length ? ", " : "");
        print_argument(printer, inst, operand++);
    }
    printer->out = out;

    const char *result = spell_type(printer, inst->value.type),
               *name = intrinsic_name(printer, inst);
    strbuf_printf(out, " %s", result);
    if (strchr(letters, '*'))
        strbuf_printf(out, " (%s)", strbuf_text(&params));
    strbuf_printf(out, " @%s(%s)", name, strbuf_text(&arguments));
    declare_intrinsic(
        printer, arena_printf(printer->scratch, "%s @%s(%s)", result, name, strbuf_text(&params)));
}

static void print_target_and_arguments(Printer *printer, const Inst *call) {
    StrBuf *out = printer->out;
    const Function *callee = call_callee(call);
    bool has_own_type =
        !callee && call->site && call->site->signature && call->site->signature->variadic;
    strbuf_printf(out, " %s ",
                  spell_type(printer, has_own_type ? call->site->signature : call->value.type));
    if (callee && callee->variadic) {
        strbuf_putc(out, '(');
        for (size_t i = 0; i < callee->param_count; i++)
            strbuf_printf(out, "%s, ", spell_type(printer, callee->params[i].value.type));
        strbuf_puts(out, "...) ");
    }
    print_llvm_value(printer, call_target(call));
    strbuf_putc(out, '(');
    for (size_t i = 0; i < inst_argument_count(call); i++) {
        strbuf_puts(out, i ? ", " : "");
        print_argument(printer, call, i);
    }
    strbuf_putc(out, ')');
}

static void print_bundles(Printer *printer, const Inst *call) {
    const CallSite *site = call->site;
    size_t operand = inst_argument_count(call);
    for (size_t i = 0; i < site->bundle_count; i++) {
        strbuf_printf(printer->out, "%s\"%s\"(", i ? ", " : " [ ",
                      bundle_names[site->bundles[i].kind]);
        for (size_t k = 0; k < site->bundles[i].operand_count; k++)
            print_typed(printer, k ? ", " : "", inst_operand(call, operand++));
        strbuf_putc(printer->out, ')');
    }
    strbuf_puts(printer->out, site->bundle_count ? " ]" : "");
}

void print_llvm_call(Printer *printer, const Inst *call) {
    static const char *const tails[] = {[TAIL_NONE] = "",
                                        [TAIL_MAY] = "tail ",
                                        [TAIL_MUST] = "musttail ",
                                        [TAIL_NEVER] = "notail "};
    StrBuf *out = printer->out;
    const Function *callee = call_callee(call);
    strbuf_puts(out, tails[call->site ? call->site->tail : TAIL_NONE]);
    strbuf_puts(out, call->op == OP_INVOKE ? "invoke" : "call");
    print_flags(printer, call, call->flags & FAST_MATH_FLAGS);
    strbuf_puts(out, spell_convention(call_convention(call)));
    print_passing(printer, inst_attributes(call), callee ? &callee->result_attributes : NULL,
                  call->value.type);
    if (inst_is_call(call))
        print_target_and_arguments(printer, call);
    else
        print_intrinsic(printer, call);
    if (call->site) {
        print_attributes(printer, &call->site->attributes, NULL);
        print_bundles(printer, call);
    }
    if (call->op == OP_INVOKE)
        strbuf_printf(out, " to label %%%s unwind label %%%s",
                      spell_block(printer, call->blocks[0]), spell_block(printer, call->blocks[1]));
}
