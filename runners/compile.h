// One translation unit through an external compiler, within limits. Every way in which that can go
// wrong through the compiler's fault is a value.
//
// loopfuzz adds the target and the files; a section for each function and global, so that the
// executor can take one program out of many; C_DIALECT_FLAGS; and no stack protector or fast math.
#ifndef RUNNERS_COMPILE_H
#define RUNNERS_COMPILE_H

#include "runners/compiler.h"
#include "runners/link/unit.h"
#include "runners/platform/arch.h"

typedef enum Emit {
    EMIT_OBJECT,
    // The IR is the very one that the object is made from, so clang runs as two processes, and each
    // counts for -opt-bisect-limit on its own.
    EMIT_OBJECT_AND_IR,
    EMIT_IR,       // bitcode, for import_module
    EMIT_IR_TEXT,  // for people
    EMIT_ASSEMBLY, // or MIR, under -stop-before
    EMIT_PREPROCESSED,
} Emit;

// LLVM's own verifiers, as far as the tool has them; gcc's -fchecking.
typedef enum Verify {
    VERIFY_DEFAULT,   // the optimizer's result, and machine code around register allocation
    VERIFY_EACH_PASS, // much slower, but it stops at the guilty pass
    VERIFY_NOTHING,
} Verify;

enum { DEFAULT_COMPILE_SECONDS = 20 };

typedef struct CompileRequest {
    Arch arch;
    const char *source;
    size_t source_size;
    // LLVM IR, as text or bitcode; otherwise C. gcc takes only C. For opt and llc, the clang of the
    // same installation translates C without optimizing.
    bool is_ir;
    bool is_preprocessed; // C from EMIT_PREPROCESSED
    bool lenient;         // somebody else's C, which gets C_LENIENT_FLAGS
    const char *folder;   // where #include "..." looks; may be NULL
    Emit emit;
    bool baseline; // no optimization, and none of the user's switches for LLVM's passes
    bool scalar;   // with the vectorizers off
    Verify verify;
    const char *remarks;  // collect them from the passes that match, as in "licm|sink"; may be NULL
    unsigned cpu_seconds; // for each process; 0: the default
} CompileRequest;

typedef enum CompileStatus {
    COMPILE_OK,
    // Grounds for a finding.
    COMPILE_CRASHED,
    COMPILE_INVALID_IR, // its own verifier objects to what it made
    COMPILE_HUNG,       // out of CPU time
    COMPILE_GARBAGE,    // it claims success, but the output is not what was asked for
    // No grounds.
    COMPILE_REJECTED, // an ordinary error message about the input or the flags
    COMPILE_OUT_OF_REGISTERS,
    COMPILE_OUT_OF_MEMORY,
    COMPILE_FLOODED,
    COMPILE_STALLED, // asleep, starved of CPU or killed from outside
} CompileStatus;

// What a pass did, by an LLVM remark, by LLVM's -stats (builds with assertions only), or by gcc's
// statistics.
typedef struct Remark {
    const char *pass;     // "licm"
    const char *name;     // "Hoisted", "NumSunk"
    const char *function; // NULL for -stats, which covers the whole unit
    uint64_t count;
} Remark;

typedef struct CompileResult {
    CompileStatus status;
    StrBuf output;    // the object, the assembly or the preprocessed C
    const Unit *unit; // the object, for Job
    StrBuf ir;        // after optimization. Empty for gcc and for llc alone
    VEC(Remark) remarks;
    const char *logs[TOOL_ROLE_COUNT]; // each tool's standard error; "" if it did not run
    double cpu_seconds;

    // Unless the status is COMPILE_OK.
    ToolRole failed_tool;
    // One line. For a crash or invalid IR it is the same on every hit of the bug: the assertion and
    // its function, the verifier's complaint or the top frames, without paths, numbers or names of
    // values.
    const char *cause;
    const char *pass; // the one that the tool says was running; may be NULL
} CompileResult;

// Fails with ERROR_ENVIRONMENT (a full disk, a compiler that has changed), and with ERROR_INPUT for
// IR to gcc.
bool compile(Arena *arena, const Compiler *compiler, const CompileRequest *request,
             CompileResult *result, Error *error);

// One process of a compilation. It reads the step before's output.
typedef struct CompileStep {
    ToolRole tool;
    StringVec words; // ends with NULL
    const char *output;
    bool gives_ir; // the optimized IR
} CompileStep;

typedef struct CompilePlan {
    CompileStep steps[3];
    size_t count; // 0 if there is nothing to make
} CompilePlan;

// The commands that `compile` runs, for a script or a bug report. They read the file `input`, and
// write files whose names are `stem` and a suffix; the last step's output is the result.
CompilePlan compile_plan(Arena *arena, const Compiler *compiler, const CompileRequest *request,
                         const char *input, const char *stem);

// The bitcode as text in the compiler's own dialect. Fails with ERROR_ENVIRONMENT.
const char *compile_disassemble(Arena *arena, const Compiler *compiler, const char *bitcode,
                                size_t size, Error *error);

#endif
