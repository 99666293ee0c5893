// Each switch departs from the tool's default, and none changes what a program means.
#include "harness/campaign/switches.h"

#include "support/file.h"
#include "support/strbuf.h"

#include <string.h>

enum { MOST_VALUES = 4, MOST_NEIGHBOURS = 3, LEVEL_ROW = 0 };

// A bit for each CompilerFamily.
enum {
    CLANG = 1 << COMPILER_CLANG,
    GCC = 1 << COMPILER_GCC,
    PIPELINE = 1 << COMPILER_OPT_LLC,
    LLVM = CLANG | PIPELINE,
};

typedef struct Switch {
    unsigned families;
    ToolRole role;
    unsigned percent; // of the blocks
    const char *name; // left alone if one of the user's flags contains it; may be NULL
    const char *values[MOST_VALUES];
} Switch;

#define LLVM_SWITCH(role, percent, name, value) \
    {                                           \
        LLVM, role, percent, name, {            \
            "-" name value                      \
        }                                       \
    }
#define GCC_SWITCH(percent, prefix, name)  \
    {                                      \
        GCC, TOOL_DRIVER, percent, name, { \
            prefix name                    \
        }                                  \
    }

static const Switch switches[] = {
    [LEVEL_ROW] = {CLANG | GCC, TOOL_DRIVER, 50, NULL, {"-O1", "-O2", "-O3", "-Os"}},
    {CLANG | GCC, TOOL_DRIVER, 15, "-g", {"-g"}},
    {CLANG | GCC, TOOL_DRIVER, 20, "-fPIC", {"-fPIC"}},
    {PIPELINE, TOOL_LLC, 20, "relocation-model", {"-relocation-model=pic"}},

    LLVM_SWITCH(TOOL_OPT, 25, "licm-control-flow-hoisting", ""),
    LLVM_SWITCH(TOOL_OPT, 10, "disable-licm-promotion", ""),
    LLVM_SWITCH(TOOL_LLC, 50, "sink-insts-to-avoid-spills", ""),
    LLVM_SWITCH(TOOL_LLC, 30, "hoist-cheap-insts", ""),
    LLVM_SWITCH(TOOL_LLC, 10, "hoist-const-stores", "=false"),
    LLVM_SWITCH(TOOL_LLC, 10, "hoist-const-loads", "=false"),
    LLVM_SWITCH(TOOL_LLC, 30, "avoid-speculation", "=false"),
    LLVM_SWITCH(TOOL_LLC, 15, "machine-sink-split", "=false"),
    LLVM_SWITCH(TOOL_LLC, 10, "verify-machineinstrs", ""),
    {LLVM,
     TOOL_LLC,
     20,
     "disable-hoisting-to-hotter-blocks",
     {"-disable-hoisting-to-hotter-blocks=none", "-disable-hoisting-to-hotter-blocks=all"}},
    {LLVM, TOOL_LLC, 15, "stress-regalloc", {"-stress-regalloc=12", "-stress-regalloc=8"}},

    GCC_SWITCH(10, "-fno-", "tree-loop-im"),
    GCC_SWITCH(10, "-fno-", "move-loop-invariants"),
    GCC_SWITCH(10, "-fno-", "move-loop-stores"),
    GCC_SWITCH(10, "-fno-", "tree-sink"),
    GCC_SWITCH(10, "-fno-", "lra-remat"),
    GCC_SWITCH(30, "-f", "ira-loop-pressure"),
    GCC_SWITCH(40, "-f", "allow-store-data-races"),
};

_Static_assert(COUNT_OF(switches) <= 64, "a Repertoire has a bit for each");

// What may run before or after the passes that the user gave to opt.
static const char *const neighbours[] = {
    "loop-mssa(loop-rotate)", "instcombine", "simplifycfg", "loop-mssa(licm)",
    "loop-mssa(lnicm)",       "loop-sink",   "sink",
};

static bool user_has_set(const Compiler *compiler, const char *name) {
    for (const Tool *tool = compiler->tools; tool < compiler->tools + TOOL_ROLE_COUNT; tool++)
        for (size_t i = 0; name && i < tool->flags.count; i++)
            if (strstr(tool->flags.items[i], name))
                return true;
    return false;
}

// The half of a pipeline that the user did not name must stay without optimization.
static bool is_candidate(const Compiler *compiler, const Switch *row) {
    return row->families >> compiler->family & 1 && !user_has_set(compiler, row->name) &&
           (compiler->family != COMPILER_OPT_LLC || compiler->tools[row->role].name);
}

// Tools take most switches, so they are tried together, and halved only if that fails.
static uint64_t accepted(Arena *arena, const Compiler *compiler, const size_t *rows, size_t count) {
    const Compiler *with_all = compiler;
    uint64_t all = 0;
    for (size_t i = 0; i < count; i++) {
        const Switch *row = &switches[rows[i]];
        with_all = compiler_with(arena, with_all, row->role, row->values[0]);
        all |= UINT64_C(1) << rows[i];
    }
    if (!count || compiler_works(with_all, &(Error){0}))
        return all;
    size_t half = count / 2;
    return half ? accepted(arena, compiler, rows, half) |
                      accepted(arena, compiler, rows + half, count - half)
                : 0;
}

static const char *closing_of(const char *nesting) {
    return strstr(nesting, "mssa") ? "))" : *nesting ? ")" : "";
}

// Puts `before` and `after` around opt's passes. NULL if it has no -passes=.
static const Compiler *surround(Arena *arena, const Compiler *compiler, const char *nesting,
                                const char *before, const char *after) {
    const StringVec *given = &compiler->tools[TOOL_OPT].flags;
    for (size_t i = 0; i < given->count; i++) {
        const char *flag = given->items[i] + strspn(given->items[i], "-");
        if (!has_prefix(flag, "passes="))
            continue;
        const char **flags = arena_copy(arena, given->items, given->count * sizeof *flags);
        flags[i] = arena_printf(arena, "-passes=%s%s%s%s%s", before, nesting,
                                flag + strlen("passes="), closing_of(nesting), after);
        return compiler_with_flags(arena, compiler, TOOL_OPT, flags, given->count);
    }
    return NULL;
}

// opt takes the level of a whole pipeline from its first pass, so only opt can tell the user's.
static const char *find_nesting(Arena *arena, const Compiler *compiler) {
    static const char *const nestings[] = {"function(", "function(loop-mssa(", ""};
    for (size_t i = 0; i < COUNT_OF(nestings); i++) {
        const Compiler *nested = surround(arena, compiler, nestings[i], "function(sink),", "");
        if (nested && compiler_works(nested, &(Error){0}))
            return nestings[i];
    }
    return NULL;
}

static const char *level_of(const Compiler *compiler) {
    const StringVec *flags = &compiler->tools[TOOL_DRIVER].flags;
    for (size_t i = flags->count; i-- > 0;)
        if (has_prefix(flags->items[i], "-O"))
            return flags->items[i];
    return "";
}

Repertoire repertoire_probe(const Compiler *compiler) {
    size_t rows[COUNT_OF(switches)], count = 0;
    for (size_t i = 0; i < COUNT_OF(switches); i++)
        if (is_candidate(compiler, &switches[i]))
            rows[count++] = i;
    Arena arena = {0};
    Repertoire repertoire = {accepted(&arena, compiler, rows, count),
                             find_nesting(&arena, compiler), level_of(compiler)};
    arena_free(&arena);
    return repertoire;
}

Repertoire repertoire_shared(Repertoire one, Repertoire other) {
    one.switches &= other.switches;
    // The levels may be what the user wants compared.
    if (strcmp(one.level, other.level) != 0)
        one.switches &= ~(UINT64_C(1) << LEVEL_ROW);
    one.nesting = other.nesting ? one.nesting : NULL;
    return one;
}

static const char *draw_neighbours(Arena *arena, const Compiler *compiler, bool before, Rng *rng) {
    enum { FIRST_TO_INSIST_ON_FIXPOINT = 18 }; // a check for LLVM's tests, which valid IR can fail
    StrBuf text = {.arena = arena};
    for (uint64_t count = rng_below(rng, MOST_NEIGHBOURS + 1); count > 0; count--) {
        const char *pass = neighbours[rng_below(rng, COUNT_OF(neighbours))];
        if (strcmp(pass, "instcombine") == 0 && compiler->major >= FIRST_TO_INSIST_ON_FIXPOINT)
            pass = "instcombine<no-verify-fixpoint>";
        strbuf_printf(&text, before ? "function(%s)," : ",function(%s)", pass);
    }
    return strbuf_text(&text);
}

const Compiler *repertoire_draw(Arena *arena, const Compiler *compiler, Repertoire repertoire,
                                Rng *rng) {
    for (size_t i = 0; i < COUNT_OF(switches); i++) {
        const Switch *row = &switches[i];
        size_t value_count = 1;
        while (value_count < MOST_VALUES && row->values[value_count])
            value_count++;
        const char *value = row->values[rng_below(rng, value_count)];
        if (rng_percent(rng, row->percent) && repertoire.switches >> i & 1)
            compiler = compiler_with(arena, compiler, row->role, value);
    }
    const char *before = draw_neighbours(arena, compiler, true, rng);
    const char *after = draw_neighbours(arena, compiler, false, rng);
    return repertoire.nesting && (*before || *after)
               ? surround(arena, compiler, repertoire.nesting, before, after)
               : compiler;
}
