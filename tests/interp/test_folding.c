// Holds every pure operation to LLVM's constant folder, on random and boundary operands.
#include "ir/interp/interp.h"
#include "runners/process/process.h"
#include "support/rng.h"
#include "tests/common/test.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

// In a pattern, $T is a type, $a a constant of it, $s a shift amount and $n a divisor. $U and $u
// are a second type and a constant of that, and $B is i1 in the shape of $T. $O is each of `names`,
// $r a rounding mode and $c a set of classes. The result's type ends at the `=`.
typedef struct Pattern {
    const char *text;
    const char *names;
    const char *types, *second_types; // separated by commas
} Pattern;

#define NARROW "i1,i7,i8,i32,i63,i64"
#define INTEGERS NARROW ",i65,i128,i200,i1024,<3 x i16>,<2 x i100>"
#define REALS "half,bfloat,float,double"
#define CONSTRAINED "call $T @llvm.experimental.constrained.$O"
#define MODES "metadata !\"$r\", metadata !\"fpexcept.ignore\")"

static const Pattern patterns[] = {
    {"$T=$O $T $a, $a", "add,sub,mul,and,or,xor", INTEGERS, ""},
    {"$T=$O $T $a, $n", "udiv,urem,sdiv,srem", "i8,i64,i65,i128,i1024,<2 x i100>", ""},
    {"$T=$O $T $a, $s", "shl,lshr,ashr", INTEGERS, ""},
    {"$B=icmp $O $T $a, $a", "eq,ne,ult,uge,slt,sgt,sle", INTEGERS, ""},
    {"$T=call $T @llvm.$O($T $a, $T $a)", "smin,smax,umin,umax,uadd.sat,usub.sat,sadd.sat,ssub.sat",
     INTEGERS, ""},
    {"{$T, $B}=call {$T, $B} @llvm.$O.with.overflow($T $a, $T $a)", "uadd,usub,umul,sadd,ssub,smul",
     NARROW ",i65,i128,i1024", ""},
    {"$T=call $T @llvm.$O($T $a, $T $a, $T $a)", "fshl,fshr", INTEGERS, ""},
    {"$T=call $T @llvm.$O($T $a)", "ctpop,bitreverse", INTEGERS, ""},
    {"$T=call $T @llvm.$O($T $a)", "bswap", "i16,i48,i64,i80,i256", ""},
    {"$T=call $T @llvm.$O($T $a, i1 $u)", "ctlz,cttz,abs", INTEGERS, "i1"},
    {"$U=call $U @llvm.$O($T $a, $T $a)", "ucmp,scmp", "i8,i64,i129", "i2,i32,i70"},
    {"$U=$O $T $a to $U", "zext,sext", "i1,i33,i64,i65,i128", "i129,i1024"},
    {"$U=$O $T $a to $U", "trunc", "i129,i1024", "i1,i33,i64,i65,i128"},
    {"$U=$O $T $a to $U", "bitcast", "<16 x i8>,<2 x i64>,<8 x half>", "i128,<4 x i32>,<2 x i64>"},
    {"$U=$O $T $a to $U", "bitcast", "<8 x i1>,<2 x i4>", "i8"},
    {"$T=$O $T $a, $a", "fadd,fsub,fmul,fdiv,frem", REALS ",<2 x half>", ""},
    {"$B=fcmp $O $T $a, $a", "oeq,ult,oge,uno,one", REALS, ""},
    {"$T=call $T @llvm.$O($T $a, $T $a, $T $a)", "fma,fmuladd", REALS, ""},
    {"$T=call $T @llvm.$O($T $a, $T $a)",
     "copysign,minnum,maxnum,minimum,maximum,minimumnum,maximumnum", REALS, ""},
    {"$T=call $T @llvm.$O($T $a)", "fabs,floor,ceil,trunc,round,roundeven,rint,nearbyint",
     "half,float,double", ""},
    {"$T=call $T @llvm.$O($T $a)", "sqrt,sin,cos,atan,exp,exp2,log,log2,log10,tanh", "float,double",
     ""},
    {"$T=call $T @llvm.$O($T $a, $T $a)", "pow", "float,double", ""},
    {"$T=call $T @llvm.$O($T $a, $U $u)", "ldexp,powi", "float,double", "i32"},
    {"i1=call i1 @llvm.$O($T $a, i32 $c)", "is.fpclass", REALS, ""},
    {"$U=$O $T $a to $U", "fptosi,fptoui", REALS, "i8,i64,i128"},
    {"$U=call $U @llvm.$O($T $a)", "fptosi.sat,fptoui.sat", REALS, "i1,i32,i64,i200"},
    {"$U=$O $T $a to $U", "sitofp,uitofp", "i1,i32,i64,i128,i1024", REALS},
    {"$U=$O $T $a to $U", "fptrunc", "double,float", "half,bfloat"},
    {"$U=$O $T $a to $U", "fpext", "half,bfloat", "float,double"},
    {"$T=" CONSTRAINED "($T $a, $T $a, " MODES, "fadd,fsub,fmul,fdiv", REALS "," REALS, ""},
    {"$T=" CONSTRAINED "($T $a, $T $a, $T $a, " MODES, "fma", REALS "," REALS "," REALS, ""},
    {"$T=" CONSTRAINED "($T $a, " MODES, "rint,nearbyint", "float,double", ""},
    {"$U=call $U @llvm.vector.reduce.$O($T $a)", "add,mul,and,or,xor,smin,smax,umin,umax",
     "<5 x i70>", "i70"},
};

enum { SAMPLES = 4 };

typedef struct Sampler {
    Arena *arena;
    Rng rng;
    StrBuf module;
    StringVec sources; // of each function, the instruction
} Sampler;

static StringVec split(Arena *arena, const char *list) {
    StringVec parts = {0};
    do {
        size_t length = strcspn(list, ",");
        VEC_PUSH(arena, &parts, arena_strndup(arena, list, length));
        list += length;
    } while (*list++);
    return parts;
}

// Runs of equal digits, which make the limits, carries and ties.
static void write_hex(Sampler *sampler, StrBuf *out, unsigned digits) {
    for (unsigned digit = 0, i = 0; i < digits; i++) {
        if (i < 2 || rng_below(&sampler->rng, digits) < 2)
            digit = (unsigned)rng_below(&sampler->rng, 32);
        strbuf_printf(out, "%X", digit < 16 ? digit : digit & 1 ? 15 : 0);
    }
}

static void write_real(Sampler *sampler, StrBuf *out, const char *type) {
    unsigned width = *type == 'd' ? 64 : *type == 'f' ? 32 : 16;
    if (rng_percent(&sampler->rng, 50)) {
        strbuf_printf(out, "%" PRId64 ".%s", rng_between(&sampler->rng, -9, 9),
                      RNG_PICK(&sampler->rng, ((const char *[]){"0", "0", "5", "25"})));
        return;
    }
    strbuf_printf(out, "bitcast (i%u u0x", width);
    write_hex(sampler, out, width / 4);
    strbuf_printf(out, " to %s)", type);
}

static void write_constant(Sampler *sampler, StrBuf *out, const char *type, char kind) {
    if (*type == '<') {
        const char *lane = strchr(type, 'x') + 2;
        lane = arena_strndup(sampler->arena, lane, strlen(lane) - 1);
        for (long i = 0; i < strtol(type + 1, NULL, 10); i++) {
            strbuf_printf(out, "%s%s ", i ? ", " : "<", lane);
            write_constant(sampler, out, lane, kind);
        }
        strbuf_putc(out, '>');
        return;
    }
    unsigned width = (unsigned)strtol(type + 1, NULL, 10);
    if (*type != 'i') {
        write_real(sampler, out, type);
    } else if (kind == 's' || (kind != 'n' && rng_percent(&sampler->rng, 25))) {
        strbuf_printf(out, "%" PRId64,
                      rng_between(&sampler->rng, kind == 's' ? 0 : -2, kind == 's' ? width : 3));
    } else {
        // A divisor is neither 0 nor -1.
        strbuf_puts(out, "u0x");
        write_hex(sampler, out,
                  (kind == 'n' ? 1 + (unsigned)rng_below(&sampler->rng, width) : width + 3) / 4);
        strbuf_puts(out, kind == 'n' ? "5" : "");
    }
}

static void add_sample(Sampler *sampler, const char *text, const char *name, const char *type,
                       const char *second) {
    StrBuf out = {.arena = sampler->arena};
    RoundingMode mode = strstr(text, "$r") ? (RoundingMode)rng_below(&sampler->rng, ROUND_DYNAMIC)
                                           : ROUND_TO_NEAREST;
    for (; *text; text++) {
        char letter = *text == '$' ? *++text : 0;
        if (!letter)
            strbuf_putc(&out, *text);
        else if (strchr("TUO", letter))
            strbuf_puts(&out, letter == 'T' ? type : letter == 'U' ? second : name);
        else if (letter == 'B')
            strbuf_printf(&out, *type == '<' ? "<%c x i1>" : "i%c", *type == '<' ? type[1] : '1');
        else if (letter == 'r')
            strbuf_puts(&out, rounding_names[mode]);
        else if (letter == 'c')
            strbuf_printf(&out, "%" PRIu64, rng_below(&sampler->rng, 1024));
        else
            write_constant(sampler, &out, letter == 'u' ? second : type, letter);
    }
    char *instruction = strchr(out.data, '=');
    *instruction++ = 0;
    strbuf_printf(&sampler->module,
                  "define %s @f%zu() {\n  call void @llvm.set.rounding(i32 %d)\n  %%r = %s\n"
                  "  ret %s %%r\n}\n",
                  out.data, sampler->sources.count, mode, instruction, out.data);
    VEC_PUSH(sampler->arena, &sampler->sources, instruction);
}

static void add_samples(Sampler *sampler, const Pattern *pattern) {
    StringVec names = split(sampler->arena, pattern->names);
    StringVec types = split(sampler->arena, pattern->types);
    StringVec seconds = split(sampler->arena, pattern->second_types);
    for (size_t i = 0; i < SAMPLES * names.count * types.count * seconds.count; i++)
        add_sample(sampler, pattern->text, names.items[i % names.count],
                   types.items[i / names.count % types.count],
                   seconds.items[i / names.count / types.count % seconds.count]);
}

static Module *fold(Arena *arena, const StrBuf *module) {
    Command command = {.argv =
                           (const char *[]){LLVM_TOOL("opt"), "-S", "-passes=instsimplify", NULL},
                       .input = module->data,
                       .input_size = module->length};
    ProcessResult result;
    Error error;
    assert_true(process_run(arena, &command, &result, &error));
    assert_string_equal(strbuf_text(&result.err), "");
    return parse_module(arena, result.out.data);
}

static bool is_folded(const Function *function) {
    return !value_is_local(inst_operand(function->first->last, 0));
}

static bool is_known(const ObservedBytes *result) {
    return !result->known || (result->known[0] & 1);
}

TEST(results_are_those_of_the_constant_folder) {
    Sampler sampler = {.arena = arena, .rng = rng_new(1, 0), .module = {.arena = arena}};
    for (size_t i = 0; i < COUNT_OF(patterns); i++)
        add_samples(&sampler, &patterns[i]);
    const Module *folded = fold(arena, &sampler.module);
    Interpreter *ours = interpreter_new(arena, parse_module(arena, sampler.module.data), NULL);
    Interpreter *theirs = interpreter_new(arena, folded, NULL);
    InterpOptions original = {.fuel = 1000}, optimized = {.fuel = 1000, .optimized = true};
    size_t failures = 0, judged = 0;
    for (size_t i = 0; i < sampler.sources.count; i++) {
        Input input = {.function = arena_printf(arena, "f%zu", i), .choices = i};
        const Observation *expected = interpret(ours, &input, &original);
        StrBuf difference = {.arena = arena};
        // The folder gives one of the allowed results, and so does our run of optimized code.
        if (expected->ending != ENDED_RETURN ||
            !observation_refines(expected, interpret(theirs, &input, &optimized), &difference) ||
            !observation_refines(expected, interpret(ours, &input, &optimized), &difference)) {
            print_error("%s: %s\n", sampler.sources.items[i], strbuf_text(&difference));
            failures++;
        }
        judged += is_folded(module_find_function(folded, input.function)) &&
                  is_known(&expected->result) && !expected->result.undefined;
    }
    assert_int_equal(failures, 0);
    assert_in_range(100 * judged / sampler.sources.count, 80, 100);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(results_are_those_of_the_constant_folder)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
