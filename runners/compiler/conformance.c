// Whether a compiler's code, under the user's flags, does what every verdict takes for granted. A
// few functions are compiled and run. They have no loops, so that the bugs that loopfuzz is there
// to find are not taken for the effects of a flag.
#include "runners/compiler/installation.h"

#include "ir/text/import.h"
#include "support/bits.h"

#include <math.h>
#include <string.h>

enum { COMPILE_SECONDS = 2, RUN_MILLISECONDS = 1000 };

// Every function has this signature, gets these arguments, and must return `yes`. `vector` is the
// object's `vector_bits`. The source is C89, since the user may ask for that.
static const char SIGNATURE[] =
    "define double @f(i64 %a, i64 %b, i64 %c, i64 %d, i64 %e, i64 %f, i64 %g, i64 %h, i64 %vector,"
    " double %no, double %yes, double %zero, double %nan, double %huge) { ret double %yes }\n";
static const char PREAMBLE[] =
    "typedef unsigned long U;\n"
    "void loopfuzz_log(long, long);\n"
    "#define PROBE(name) double probe_##name##_f(U a, U b, U c, U d, U e, U f, U g, U h, U vector,"
    " double no, double yes, double minus_zero, double nan, double huge)\n"
    "#define SIX(M, p) M(p##0) M(p##1) M(p##2) M(p##3) M(p##4) M(p##5)\n"
    "#define MANY(M) SIX(M, u) SIX(M, v) SIX(M, w) SIX(M, x) SIX(M, y)\n"
    "#define LOAD(v) register U v = word; register double r##v = real;\n"
    "#define STORE(v) word = v; real = r##v; if (word != 8) return no; if (real != yes) return "
    "no;\n"
    "#define BITS(x) (pun.real = (x), pun.bits)\n"
    "typedef union { double real; U bits; } Pun;\n";
enum { INTEGER_ARGUMENTS = 8 }; // 1 to 8
static const double NO = 2, YES = 5;

static const struct {
    const char *name;
    const char *body;
    bool needs_optimizer; // to show; the others must fail in the baseline too
    const char *otherwise;
} PROBES[] = {
    {"arguments", "return a == 1 && b == 2 && d == 4 && f == 6 && g == 7 && h == 8 ? yes : no;",
     .otherwise = "its functions do not follow the psABI's calling convention"},
    {"saving",
     "volatile U word = h; volatile double real = yes; MANY(LOAD) MANY(STORE) return yes;",
     .otherwise = "its functions keep other registers than the psABI says"},
    {"calling",
     "volatile U word = h; volatile double real = yes; MANY(LOAD) loopfuzz_log(0, 0); MANY(STORE) "
     "return yes;",
     .otherwise =
         "its calls keep other registers than the psABI says, or need a runtime of their own"},
    {"wrapping",
     "volatile U word = a - b; volatile double real = yes / minus_zero; volatile unsigned char "
     "byte;"
     " byte = word; word = word << h; return yes;",
     .otherwise = "it traps on arithmetic that is defined"},
    {"counting", "return __builtin_clzl(h) == 60 ? yes : no;",
     .otherwise = "this CPU takes its instructions for others (see --qemu-cpu)"},
    {"vectors",
     "\n#ifdef __riscv\n"
     "if (vector) { __asm__ volatile(\"csrr %0, 0xc22\" : \"=r\"(a)); if (a * 8 < vector) return "
     "no;\n"
     "#ifdef __riscv_v_fixed_vlen\nif (a * 8 != __riscv_v_fixed_vlen) return no;\n#endif\n"
     "}\n#endif\nreturn yes;",
     .otherwise = "it counts on another vector length than this CPU has (see --qemu-cpu)"},
    {"zeros", "volatile Pun pun; return BITS(minus_zero + 0) == 0 ? yes : no;", true,
     "it ignores the sign of zero"},
    {"nans", "return nan != nan ? yes : no;", true, "it assumes that no value is NaN"},
    {"infinities", "return __builtin_isinf(huge * huge) ? yes : no;", true,
     "it assumes that no value is infinite"},
    {"order",
     "volatile double sum = (yes + huge) - huge, "
     "near = (yes + (1UL << 60)) + -(double)(1UL << 60); return sum == 0 && near == 0 ? yes : no;",
     true, "it reorders floating-point arithmetic"},
    {"division",
     "volatile Pun pun; volatile double three = 3; U exact = BITS(yes / three); "
     "return BITS(yes / 3) == exact ? yes : no;",
     true, "it divides by multiplying with a rounded reciprocal"},
    {"fusing",
     "volatile double three = 3, third = 1 / three; return three * third - 1 == 0 ? yes : no;",
     true, "it fuses multiplications and additions"},
    {"subnormals",
     "volatile Pun pun; float tiny = __FLT_MIN__; return BITS(tiny / 4) != 0 ? yes : no;", true,
     "it flushes subnormal numbers to zero"},
};

typedef struct Prober {
    Arena *arena;
    const Compiler *compiler;
    Arch arch;
    Executor *executor;
    const Module *signature;
    Error *error;
} Prober;

static const char *probe_source(Arena *arena) {
    StrBuf source = {.arena = arena};
    strbuf_puts(&source, PREAMBLE);
    for (size_t i = 0; i < COUNT_OF(PROBES); i++)
        strbuf_printf(&source, "PROBE(%s) { %s }\n", PROBES[i].name, PROBES[i].body);
    return source.data;
}

static Input probe_input(Arena *arena, const Unit *unit) {
    const double reals[] = {NO, YES, -0.0, NAN, 1e300};
    size_t count = INTEGER_ARGUMENTS + 1 + COUNT_OF(reals);
    InputValue *arguments = NEW_ARRAY(arena, InputValue, count), *next = arguments;
    for (uint64_t i = 1; i <= INTEGER_ARGUMENTS; i++)
        *next++ = (InputValue){.bits = i};
    *next++ = (InputValue){.bits = unit->vector_bits};
    for (size_t i = 0; i < COUNT_OF(reals); i++)
        *next++ = (InputValue){.bits = bits_of_double(reals[i])};
    return (Input){.function = "f", .arguments = {.items = arguments, .count = count}};
}

static bool went_wrong(const Job *job) {
    const Observation *seen = job->observations[0];
    uint64_t yes = bits_of_double(YES);
    return seen &&
           (seen->ending != ENDED_RETURN || memcmp(seen->result.bytes, &yes, sizeof yes) != 0);
}

// Sets bit N of `failed` if PROBES[N] runs and goes wrong. What keeps a probe from being built or
// run does the same to the programs, and is reported there.
static bool run_probes(const Prober *prober, bool baseline, unsigned *failed) {
    Arena *arena = prober->arena;
    const char *source = probe_source(arena);
    CompileRequest request = {.arch = prober->arch,
                              .source = source,
                              .source_size = strlen(source),
                              .baseline = baseline,
                              .verify = VERIFY_NOTHING,
                              .cpu_seconds = COMPILE_SECONDS};
    CompileResult result;
    *failed = 0;
    if (!compile(arena, prober->compiler, &request, &result, prober->error))
        return false;
    if (result.status != COMPILE_OK)
        return true;
    Input input = probe_input(arena, result.unit);
    Job jobs[COUNT_OF(PROBES)];
    for (size_t i = 0; i < COUNT_OF(PROBES); i++)
        jobs[i] = (Job){.module = prober->signature,
                        .unit = result.unit,
                        .prefix = arena_printf(arena, "probe_%s_", PROBES[i].name),
                        .inputs = &input,
                        .input_count = 1,
                        .cpu_milliseconds = RUN_MILLISECONDS};
    if (!executor_run(prober->executor, arena, jobs, COUNT_OF(jobs), prober->error))
        return false;
    for (size_t i = 0; i < COUNT_OF(PROBES); i++)
        *failed |= (unsigned)went_wrong(&jobs[i]) << i;
    return true;
}

// What is wrong only when optimized is a bug, and is left to be found. llc's baseline has none of
// the user's flags, so it cannot tell.
static bool conforms(const Prober *prober) {
    unsigned failed, in_baseline = ~0U;
    if (!run_probes(prober, false, &failed))
        return false;
    if (failed && prober->compiler->family != COMPILER_OPT_LLC &&
        !run_probes(prober, true, &in_baseline))
        return false;
    // If arguments do not even arrive, the other probes say nothing.
    if (failed & ~in_baseline & 1)
        return true;
    for (size_t i = 0; i < COUNT_OF(PROBES); i++)
        if (failed >> i & 1 && (PROBES[i].needs_optimizer || in_baseline >> i & 1))
            return error_set(prober->error, ERROR_INPUT,
                             "--compiler '%s': its code for %s cannot be judged: %s",
                             prober->compiler->text, arch_name(prober->arch), PROBES[i].otherwise);
    return true;
}

bool compiler_conforms(const Compiler *compiler, const ExecutorOptions *options, Error *error) {
    if (compiler->family == COMPILER_BUILTIN)
        return true;
    Arena arena = {0};
    Prober prober = {.arena = &arena,
                     .compiler = compiler,
                     .signature =
                         import_module(&arena, "the probe", SIGNATURE, strlen(SIGNATURE), error),
                     .error = error};
    bool ok = prober.signature;
    FOR_EACH_ARCH (arch, compiler->targets) {
        prober.arch = arch;
        prober.executor = ok ? executor_start(arch, options, error) : NULL;
        ok = prober.executor && conforms(&prober);
        executor_stop(prober.executor);
    }
    arena_free(&arena);
    return ok;
}
