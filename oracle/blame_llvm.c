// Blame for clang, opt and llc, through -opt-bisect-limit.
#include "oracle/blame.h"

#include "support/file.h"

#include <ctype.h>
#include <string.h>

// A limit that lets every pass run, and makes the tool list them.
enum { EVERY_PASS = 1 << 30 };

// Names that older versions print, where lower case and dashes do not give the newer one.
static const char *const older_names[][2] = {
    {"Loop Invariant Code Motion", "licm"},
    {"Machine code sinking", "machine-sink"},
    {"PostRA Machine Sink", "postra-machine-sink"},
    {"Early Machine Loop Invariant Code Motion", "early-machinelicm"},
    {"Machine Loop Invariant Code Motion", "machinelicm"},
    {"SinkingPass", "sink"},
    {"Code sinking", "sink"},
    {"InstCombinePass", "instcombine"},
    {"SimplifyCFGPass", "simplifycfg"},
};

// The name on LLVM's command line: "loop-sink" for "LoopSinkPass", "licm" for "licm<options>".
static const char *canonical_name(Arena *arena, const char *printed) {
    char *name = arena_strndup(arena, printed, strcspn(printed, "<"));
    for (size_t i = 0; i < COUNT_OF(older_names); i++)
        if (strcmp(name, older_names[i][0]) == 0)
            return older_names[i][1];
    if (has_suffix(name, "Pass"))
        name[strlen(name) - strlen("Pass")] = '\0';
    StrBuf out = {.arena = arena};
    for (const char *c = name; *c; c++) {
        if (c > name && isupper((unsigned char)*c) && islower((unsigned char)c[-1]))
            strbuf_putc(&out, '-');
        strbuf_putc(&out, *c == ' ' ? '-' : (char)tolower((unsigned char)*c));
    }
    return strbuf_text(&out);
}

// "NAME on TARGET" for each pass that ran.
static StringVec listed_passes(Arena *arena, const char *log) {
    static const char mark[] = "BISECT: running pass (";
    StringVec passes = {0};
    for (const char *at = log ? log : ""; (at = strstr(at, mark));) {
        at += strcspn(at, ")");
        at += strspn(at, ") ");
        VEC_PUSH(arena, &passes, arena_strndup(arena, at, strcspn(at, "\n")));
    }
    return passes;
}

typedef struct Stage {
    const Compiler *compiler;
    ToolRole role;
} Stage;

static const Compiler *limited_stage(Arena *arena, const void *context, int limit) {
    const Stage *stage = context;
    return compiler_with(arena, stage->compiler, stage->role,
                         arena_printf(arena, "-opt-bisect-limit=%d", limit));
}

// In a pipeline, llc is to blame if the failure goes with its passes; otherwise they can stay off.
static bool choose_stage(Oracle *oracle, Arena *arena, const Exam *failed, Stage *stage,
                         Error *error) {
    const Compiler *compiler = failed->compiler;
    *stage = (Stage){compiler, compiler->tools[TOOL_LLC].name ? TOOL_LLC : TOOL_OPT};
    if (!compiler->tools[TOOL_OPT].name || !compiler->tools[TOOL_LLC].name)
        return true;
    const Compiler *plain_llc = limited_stage(arena, stage, 0);
    Exam exam;
    if (!examine_with(oracle, arena, failed, plain_llc, &exam, error))
        return false;
    if (exam.failure)
        *stage = (Stage){plain_llc, TOOL_OPT};
    return true;
}

bool blame_llvm(Oracle *oracle, Arena *arena, const Exam *failed, Blame *blame, Error *error) {
    // A crash names its pass. A verifier may object, or crash, many passes after the damage.
    if (failed->failure->kind == FINDING_COMPILER_CRASH && *blame->pass &&
        !strcasestr(blame->pass, "verif")) {
        blame->pass = canonical_name(arena, blame->pass);
        return true;
    }
    Stage stage;
    Exam listing;
    if (!choose_stage(oracle, arena, failed, &stage, error) ||
        !examine_with(oracle, arena, failed, limited_stage(arena, &stage, EVERY_PASS), &listing,
                      error))
        return false;
    blame->tool = failed->compiler->family == COMPILER_CLANG ? TOOL_DRIVER : stage.role;
    StringVec passes = listed_passes(arena, listing.logs[blame->tool]);
    blame->pass = "";
    blame->step = listing.failure ? (int)passes.count : 0;
    if (!bisect_steps(oracle, arena, failed, limited_stage, &stage, &blame->step, error))
        return false;
    if (blame->step == 0) {
        // Instruction selection and register allocation cannot be skipped.
        blame->pass = listing.failure && passes.count ? "codegen" : "";
        return true;
    }
    const char *line = passes.items[blame->step - 1];
    // The reproducer's symbols have no prefix.
    const char *prefix = listing.prefix ? strstr(line, listing.prefix) : NULL;
    if (prefix)
        line = arena_printf(arena, "%.*s%s", (int)(prefix - line), line,
                            prefix + strlen(listing.prefix));
    const char *target = strstr(line, " on ");
    blame->pass = canonical_name(arena, target ? arena_strndup(arena, line, target - line) : line);
    blame->transformation = arena_printf(arena, "%s (-opt-bisect-limit=%d)", line, blame->step);
    return true;
}
