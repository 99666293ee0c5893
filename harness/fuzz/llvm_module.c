// Random LLVM text from a grammar. In a production, `$X` stands for:
//   T I F A   a new type: any scalar, an integer, floating point, or anything that has a size
//   t m       the last such type; the same as it is written in an intrinsic's name
//   W w       a new integer type that is wider than it; that one again
//   v c       an operand of the last type; a constant of it
//   p         a pointer
//   R r       the name of a result; r if it has the production's last type, for later operands
//   P         the name of the result before this one
//   N n       a new number; that one again
//   (a|b|)    one of these words
// The "foreign" productions and types lie outside our IR. Half the modules have none.
#include "harness/fuzz/importer.h"

#include "support/strbuf.h"
#include "support/vec.h"

#include <inttypes.h>
#include <string.h>

typedef enum Sort { INTEGER, FLOATING, POINTER, VECTOR, ARRAY, STRUCT } Sort;

typedef struct TextType {
    Sort sort;
    const char *text;
    const char *mangled;
    unsigned size; // the width of an integer, or the number of members
    const struct TextType *members[3];
} TextType;

typedef struct Named {
    const char *type;
    const char *name;
} Named;

typedef struct Writer {
    Arena *arena;
    Rng *rng;
    StrBuf out;
    unsigned foreign_percent;
    const TextType *type; // the last one
    VEC(Named) values;
    unsigned wider; // the width that $W has chosen
    unsigned results, numbers;
    const char *result; // the one that $r has named
} Writer;

enum { DEEPEST_TYPE = 3, WIDEST_NATIVE = 64 };

static const char *const globals[] = {
    "@g$N = $(|internal |private |weak |available_externally )$(global|constant) $A $c",
    "@g$N = linkonce_odr global $A $c, $(align 1|align 64|section \"s\")",
    "@g$N = external $(global|constant) $A",
    "@g$N = common global $A zeroinitializer",
    "@\"g$N \\22x\" = private unnamed_addr constant [3 x i8] c\"a\\FF\\00\"",
    "@g$N = global i64 $(ptrtoint (ptr @base to i64)|add (i64 ptrtoint (ptr @base to i64), i64 4))",
    "declare $A @d$N($A, $T$(|, ...)) $(|nounwind|memory(none)|memory(argmem: read))",
};

static const char *const foreign_globals[] = {
    "@g$N = $(thread_local|addrspace(1)) global $A $c",
    "@g$N = alias i8, ptr @base",
    "@g$N = extern_weak global $A",
    "@g$N = global ptr @test",
    "@g$N = global [70000000 x i8] zeroinitializer",
    "@g$N = global i8 0, align 65536",
    "module asm \"nop\"",
    "define void @v$N(...) {\n  ret void\n}",
};

static const char *const statements[] = {
    "$r = $(add|sub|mul|shl) $(|nsw |nuw |nuw nsw )$I $v, $v",
    "$r = $(udiv|sdiv|lshr|ashr) $(|exact )$I $v, $v",
    "$r = $(and|or|or disjoint|xor|urem|srem) $I $v, $v",
    "$r = $(fadd|fsub|fmul|fdiv) $(|fast |nnan )$F $v, $v",
    "$r = fneg $F $v",
    "$r = freeze $A $v",
    "$r = select i1 %c, $A $v, $t $v",
    "$R = icmp $(eq|ne|ult|sge|samesign ugt) $I $v, $v",
    "$R = fcmp $(false|oeq|one|ord|uno|ule|true) $F $v, $v",
    "$R = $(zext|zext nneg|sext) $I $v to $W",
    "$R = zext $I $v to $W\n  $r = trunc $(|nsw |nuw )$w $P to $t",
    "$r = $(fptosi|fptoui) $F $v to $I",
    "$r = $(sitofp|uitofp) $I $v to $F",
    "$r = ptrtoint ptr $p to $I",
    "$R = inttoptr $I $v to ptr",
    "$r = load $(|volatile )$A, ptr $p$(|, align 1|, !invariant.load !{}|, !noundef !{})",
    "store $(|volatile )$A $v, ptr $p$(|, align 2|, !nontemporal !{i32 1})",
    "$R = load atomic $(i8|i64|ptr|float), ptr $p $(unordered|acquire|seq_cst), align 8",
    "fence $(|syncscope(\"singlethread\") )$(acquire|seq_cst)",
    "$R = getelementptr $(|inbounds |nuw )$A, ptr $p, $I $v",
    "$R = getelementptr { $A, [2 x $A] }, ptr $p, i64 1, i32 1, $I $v",
    ("$R = insertvalue { i8, $A } $(undef|poison|zeroinitializer), $t $v, 1\n"
     "  $r = extractvalue { i8, $t } $P, 1"),
    "$r = call $I @llvm.$(smin|umax|sadd.sat|usub.sat|sshl.sat|ushl.sat).$m($t $v, $t $v)",
    "$r = call $I @llvm.$(ctpop|bitreverse).$m($t $v)",
    "$r = call $I @llvm.$(abs|ctlz|cttz).$m($t $v, i1 $(true|false))",
    "$r = call $I @llvm.$(fshl|fshr).$m($t $v, $t $v, $t $v)",
    ("$R = call { $I, i1 } @llvm.$(sadd|usub|smul|umul).with.overflow.$m($t $v, $t $v)\n"
     "  $r = extractvalue { $t, i1 } $P, 0"),
    "$r = freeze $I $v\n  $R = call i8 @llvm.$(scmp|ucmp).i8.$m($t $P, $t $v)",
    "$r = call $F @llvm.$(copysign|minnum|maximum|minimumnum).$m($t $v, $t $v)",
    "$r = call $F @llvm.fmuladd.$m($t $v, $t $v, $t $v)",
    "$r = call $F @llvm.fabs.$m($t $v)\n  $R = call i1 @llvm.is.fpclass.$m($t $P, i32 $(0|3|516))",
    "$r = freeze $I $v\n  call void @llvm.memset.p0.$m(ptr $p, i8 1, $t $v, i1 $(true|false))",
    "call void @llvm.$(memcpy|memmove).p0.p0.i64(ptr $p, ptr $p, i64 $(0|9), i1 false)",
    "call void @llvm.assume(i1 true) [\"align\"(ptr $p, i64 8)]",
    "call void @llvm.lifetime.$(start|end).p0(ptr %slot)",
    "$R = call i32 (ptr, ...) @variadic(ptr $p, $T $v)",
    "br label %b$N\nb$n:",
    "$r = freeze $I $v\n  switch $t $v, label %b$N [ $t 0, label %b$n ]\nb$n:",
    ("br label %a$N\na$n:\n  br label %b$n\nb$n:\n  $r = phi $A [ $c, %a$n ], [ $c, %b$n ]\n"
     "  br i1 %c, label %b$n, label %c$n$(|, !prof !{!\"branch_weights\", i32 0, i32 -1})\nc$n:"),
};

static const char *const foreign_statements[] = {
    "$r = frem $F $v, $v",
    "$R = alloca $A, $I $v",
    "$R = atomicrmw $(add|xchg|umax) ptr $p, i32 1 seq_cst",
    "$R = cmpxchg ptr $p, i32 0, i32 1 seq_cst monotonic",
    "$r = va_arg ptr $p, $T",
    "$R = call $A $(%p|null|@variadic|@base)($T $v)",
    "call void asm sideeffect \"nop\", \"\"()",
    "$R = addrspacecast ptr $p to ptr addrspace(1)",
    "$R = bitcast <2 x i32> <i32 1, i32 poison> to i64",
    "$r = call $F @llvm.$(sqrt|floor|sin).$m($t $v)",
    "$R = call ptr @llvm.stacksave.p0()",
    "indirectbr ptr blockaddress(@test, %b$N), [label %b$n]\nb$n:",
};

static bool goes_foreign(Writer *writer) {
    return rng_percent(writer->rng, writer->foreign_percent);
}

static const TextType *new_type(Writer *writer, TextType type) {
    return arena_copy(writer->arena, &type, sizeof type);
}

static const TextType *integer_type(Writer *writer) {
    static const unsigned usual[] = {1, 8, 16, 32, 64};
    Rng *rng = writer->rng;
    unsigned width = goes_foreign(writer)   ? (unsigned)rng_between(rng, WIDEST_NATIVE + 1, 300)
                     : rng_percent(rng, 30) ? (unsigned)rng_between(rng, 1, WIDEST_NATIVE)
                                            : RNG_PICK(rng, usual);
    const char *text = arena_printf(writer->arena, "i%u", width);
    return new_type(writer, (TextType){INTEGER, text, text, .size = width});
}

static const TextType *floating_type(Writer *writer) {
    static const TextType native[] = {{FLOATING, "float", .mangled = "f32"},
                                      {FLOATING, "double", .mangled = "f64"}};
    static const TextType foreign[] = {{FLOATING, "half", .mangled = "f16"},
                                       {FLOATING, "fp128", .mangled = "f128"},
                                       {FLOATING, "x86_fp80", .mangled = "f80"}};
    return goes_foreign(writer) ? &RNG_PICK(writer->rng, foreign) : &RNG_PICK(writer->rng, native);
}

static const TextType *scalar_type(Writer *writer) {
    static const TextType pointer = {POINTER, "ptr", .mangled = "p0"};
    return rng_percent(writer->rng, 60)   ? integer_type(writer)
           : rng_percent(writer->rng, 50) ? floating_type(writer)
                                          : &pointer;
}

static const TextType *sized_type(Writer *writer, unsigned depth) {
    Rng *rng = writer->rng;
    if (depth == DEEPEST_TYPE || rng_percent(rng, 55))
        return scalar_type(writer);
    TextType type = {.sort = goes_foreign(writer) ? VECTOR : rng_percent(rng, 50) ? ARRAY : STRUCT};
    type.size = (unsigned)rng_between(rng, type.sort == VECTOR, COUNT_OF(type.members));
    if (type.sort != STRUCT) {
        const TextType *element =
            type.sort == VECTOR ? scalar_type(writer) : sized_type(writer, depth + 1);
        for (size_t i = 0; i < COUNT_OF(type.members); i++)
            type.members[i] = element;
        type.text = arena_printf(writer->arena, type.sort == VECTOR ? "<%u x %s>" : "[%u x %s]",
                                 type.size, element->text);
        return new_type(writer, type);
    }
    StrBuf members = {.arena = writer->arena};
    for (unsigned i = 0; i < type.size; i++) {
        type.members[i] = sized_type(writer, depth + 1);
        strbuf_printf(&members, "%s%s", i ? ", " : "", type.members[i]->text);
    }
    type.text = arena_printf(writer->arena, rng_percent(rng, 25) ? "<{%s}>" : "{%s}",
                             strbuf_text(&members));
    return new_type(writer, type);
}

static void expand(Writer *writer, const char *production);

static void write_members(Writer *writer, const TextType *type);

static void write_constant(Writer *writer, const TextType *type) {
    Rng *rng = writer->rng;
    bool is_native_float =
        type->sort == FLOATING && (!strcmp(type->mangled, "f32") || !strcmp(type->mangled, "f64"));
    if (rng_percent(rng, 20) || (type->sort == FLOATING && !is_native_float))
        expand(writer, "$(zeroinitializer|undef|poison)");
    else if (type->sort == FLOATING)
        expand(writer, "$(1.5|-0.0|0x7FF8000000000000|0xFFF0000000000000|0x36A0000000000000)");
    else if (type->sort == POINTER)
        expand(writer,
               "$(null|@base|getelementptr (i8, ptr @base, i64 -3)|inttoptr (i64 8 to ptr))");
    else if (type->sort != INTEGER)
        write_members(writer, type);
    else if (rng_percent(rng, 3))
        strbuf_printf(&writer->out, "ptrtoint (ptr @base to %s)", type->text);
    else
        strbuf_printf(&writer->out, "%" PRId64,
                      (int64_t)rng_next(rng) >>
                          rng_between(rng, 64 - (type->size < 64 ? type->size : 64), 63));
}

static void write_members(Writer *writer, const TextType *type) {
    size_t bracket = type->sort == STRUCT && *type->text == '<' ? 2 : 1;
    strbuf_append(&writer->out, type->text, bracket);
    for (unsigned i = 0; i < type->size; i++) {
        strbuf_printf(&writer->out, "%s%s ", i ? ", " : "", type->members[i]->text);
        write_constant(writer, type->members[i]);
    }
    strbuf_puts(&writer->out, type->text + strlen(type->text) - bracket);
}

static void write_operand(Writer *writer) {
    size_t count = rng_percent(writer->rng, 80) ? writer->values.count : 0;
    size_t start = count ? rng_below(writer->rng, count) : 0;
    for (size_t i = 0; i < count; i++) {
        const Named *value = &writer->values.items[(start + i) % count];
        if (strcmp(value->type, writer->type->text) == 0) {
            strbuf_puts(&writer->out, value->name);
            return;
        }
    }
    write_constant(writer, writer->type);
}

// Returns what follows the closing parenthesis. Words may hold parentheses of their own.
static const char *write_word(Writer *writer, const char *words) {
    VEC(const char *) starts = {0};
    VEC_PUSH(writer->arena, &starts, words);
    for (int depth = 1; depth; words++) {
        depth += (*words == '(') - (*words == ')');
        if (!depth || *words == '|')
            VEC_PUSH(writer->arena, &starts, words + 1);
    }
    const char **word = &starts.items[rng_below(writer->rng, starts.count - 1)];
    strbuf_append(&writer->out, word[0], (size_t)(word[1] - word[0]) - 1);
    return words;
}

static void write_symbol(Writer *writer, char symbol) {
    StrBuf *out = &writer->out;
    switch (symbol) {
    case 'T':
        writer->type = scalar_type(writer);
        break;
    case 'I':
        writer->type = integer_type(writer);
        break;
    case 'F':
        writer->type = floating_type(writer);
        break;
    case 'A':
        writer->type = sized_type(writer, 0);
        break;
    case 'W':
        writer->wider = writer->type->size + (unsigned)rng_between(writer->rng, 1, 32);
        break;
    case 'r':
        writer->result = arena_printf(writer->arena, "%%v%u", ++writer->results);
        break;
    case 'R':
        writer->results++;
        break;
    case 'N':
        writer->numbers++;
        break;
    }
    switch (symbol) {
    case 'm':
        strbuf_puts(out, writer->type->mangled);
        break;
    case 'W':
    case 'w':
        strbuf_printf(out, "i%u", writer->wider);
        break;
    case 'v':
        write_operand(writer);
        break;
    case 'c':
        write_constant(writer, writer->type);
        break;
    case 'p':
        expand(writer, "$(%p|%slot|@base|null|getelementptr (i8, ptr @base, i64 8))");
        break;
    case 'r':
    case 'R':
        strbuf_printf(out, "%%v%u", writer->results);
        break;
    case 'P':
        strbuf_printf(out, "%%v%u", writer->results - 1);
        break;
    case 'N':
    case 'n':
        strbuf_printf(out, "%u", writer->numbers);
        break;
    default:
        strbuf_puts(out, writer->type->text);
    }
}

static void expand(Writer *writer, const char *production) {
    while (*production) {
        char next = *production++;
        if (next != '$')
            strbuf_putc(&writer->out, next);
        else if ((next = *production++) == '(')
            production = write_word(writer, production);
        else
            write_symbol(writer, next);
    }
}

static void write_line(Writer *writer, const char *indent, const char *production) {
    writer->result = NULL;
    strbuf_puts(&writer->out, indent);
    expand(writer, production);
    strbuf_putc(&writer->out, '\n');
    if (writer->result)
        VEC_PUSH(writer->arena, &writer->values, (Named){writer->type->text, writer->result});
}

const char *random_llvm_module(Arena *arena, Rng *rng) {
    Writer writer = {.arena = arena, .rng = rng, .out = {.arena = arena}};
    writer.foreign_percent = rng_percent(rng, 50) ? (unsigned)rng_between(rng, 1, 15) : 0;
    write_line(&writer, "", "@base = global [4 x i64] zeroinitializer");
    write_line(&writer, "", "declare i32 @variadic(ptr, ...)");
    for (uint64_t count = rng_below(rng, 4); count > 0; count--)
        write_line(&writer, "",
                   goes_foreign(&writer) ? RNG_PICK(rng, foreign_globals) : RNG_PICK(rng, globals));

    expand(&writer, rng_percent(rng, 25) ? "define internal $(|fastcc )$A" : "define $T");
    const TextType *result = writer.type;
    write_line(&writer, "", " @test(i1 %c, ptr $(|noalias |nonnull |align 8 )%p, $T $r) {");
    write_line(&writer, "  ", "%slot = alloca $A$(|, i32 3|, align 32)");
    for (int64_t count = rng_between(rng, 1, 16); count > 0; count--)
        write_line(&writer, "  ",
                   goes_foreign(&writer) ? RNG_PICK(rng, foreign_statements)
                                         : RNG_PICK(rng, statements));
    writer.type = result;
    write_line(&writer, "  ", "ret $t $v\n}");
    return writer.out.data;
}
