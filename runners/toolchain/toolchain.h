// A toolchain is all that loopfuzz knows about one kind of compiler. There are four: builtin/,
// llvm/ and gcc/, which share external/, and pair/, a file that stands for an optimizer's output.
// Code outside this folder never asks which one it has; it asks what that one can do.
#ifndef RUNNERS_TOOLCHAIN_TOOLCHAIN_H
#define RUNNERS_TOOLCHAIN_TOOLCHAIN_H

#include "ir/case/capability.h"
#include "ir/interp/licence.h"
#include "runners/toolchain/build.h"
#include "runners/toolchain/includes.h"
#include "support/bitset.h"
#include "support/rng.h"

typedef struct ToolchainOps ToolchainOps;

// Immutable. A toolchain that is made from another shares its memory.
struct Toolchain {
    const ToolchainOps *ops;
    const char *text;    // toolchain_open gives the same toolchain back from this
    const char *label;   // what its findings are filed under, unless the user names a label
    const char *version; // one line, in the tools' own words; NULL if it is loopfuzz's own
    ArchSet arches;      // those that it was opened for
    const char *why_absent[ARCH_COUNT]; // of each other one, if it was opened for OWN_ARCHES
    Cpu cpus[ARCH_COUNT];               // what its code needs
    FloatLicence licence;               // what its flags let it do to floating point
    Capabilities capabilities;          // what generated programs may have for it

    bool in_process; // it builds our IR, and a build costs no more than a run
    bool only_ir;    // what is tested is its IR; the code is made for us, as a second witness
    bool reads_c;    // a user's file as it is written; then with the C library
    bool reads_ir;   // the same for LLVM IR
    bool has_flags;  // the user gave some
    bool has_level;  // they ask for more than -O0, so its code should differ from the baseline's
    bool heeds_rounding; // they say that the program may change the rounding mode
    bool draws_options;  // a campaign should vary them from program to program
    unsigned stages;     // tools whose steps are counted apart; 0 if it cannot stop after a step
    const IrReader *ir_reader; // NULL unless it is a newer LLVM than loopfuzz's own
    const char *motion_passes; // those whose remarks a campaign counts, as a pattern; or NULL
    const char *loop_passes;   // the same with all that work on loops, for `fuzz`
    const char *error_flag;    // one that makes errors of warnings, which are off; or NULL
    // How its flags make C mean something else than it does to our front end, as in "enums are
    // short"; or NULL. The interpreter then cannot say what a user's C file does.
    const char *dialect;
    // The same, if that also changes the C that loopfuzz prints. It can then only be given a
    // user's whole program.
    const char *misreads_printed_c;
};

// As the architectures to open it for: those that the command can make code for.
enum { OWN_ARCHES = 0 };

// Parses a command as users write it: `builtin OPTIONS`, a clang or gcc command line, or
// `opt ... | llc ...`. Fails with ERROR_INPUT for a wrong flag, a missing target, or flags under
// which no code can be judged; and with ERROR_ENVIRONMENT for a missing tool.
const Toolchain *toolchain_open(Arena *arena, const char *text, ArchSet arches, Error *error);
// toolchain_open, followed by `conforms` on each of its platforms. A refusal names the flag that
// brings it about, if there is one.
const Toolchain *toolchain_open_checked(Arena *arena, const char *text, ArchSet arches,
                                        Emulator emulator, Error *error);
// The platform with the CPU that the toolchain's code needs.
const Platform *toolchain_platform(Arena *arena, const Toolchain *toolchain,
                                   const Platform *platform);
// The text with the built-in compiler's options added, if that is the compiler which it names.
// Otherwise NULL.
const char *toolchain_text_with_options(Arena *arena, const char *text, const StringVec *options);

// A pass, and how to do without it.
typedef struct PassSwitch {
    const char *name;
    const Toolchain *without; // NULL if it has no switch
    const char *flags;        // those that switch it off; may be NULL
    unsigned roles;
    const char *redone_by; // passes that make its moves if it is off, likeliest first; or NULL
} PassSwitch;

enum {
    PASS_MOVES_CODE = 1 << 0,
    PASS_SINKS = 1 << 1,            // it can put an instruction into a loop
    PASS_HOISTS_CONSTANTS = 1 << 2, // taking constants out of loops is its job
    PASS_IS_IDLE = 1 << 3,          // this command does not run it
    PASS_ALSO_MOVES = 1 << 4,       // moving code is only a part of its work
    PASS_MERGES =
        1 << 5, // all it does is to make one instruction of several, whatever they compute
    PASS_SCHEDULES = 1 << 6, // all it does is to change the order within a block
};

typedef VEC(PassSwitch) PassSwitchVec;

// One run of an optional pass.
typedef struct PassRun {
    const char *pass, *name;  // "lim" and "tree-lim2"
    const char *counter;      // for `limit_counter`; may be NULL
    const Toolchain *as_last; // with no optional pass after it
} PassRun;

typedef VEC(PassRun) PassRunVec;

// Something that runs several passes, such as one of LLVM's adaptors. They share its analyses.
typedef struct PassGroup {
    const char *text;
    const struct PassGroup *outer;
} PassGroup;

typedef struct PipelinePass {
    const char *name;       // as blame gives it
    const char *text;       // with its options
    const char *unit;       // what it runs on, in the toolchain's words; NULL for the module
    const PassGroup *group; // the innermost; NULL if it is to run apart from its neighbours
} PipelinePass;

typedef VEC(PipelinePass) PipelinePassVec;

enum { MOST_VARIED_CPUS = 8 }; // of one architecture

// The switches that --vary-flags may give one toolchain.
typedef struct Variation {
    const void *table;   // of the toolchain's family
    BitSet switches;     // of that table
    BitSet passes;       // of the family's table of passes to draw, if it has one
    const char *nesting; // makes opt's -passes part of a module pipeline; NULL if it gets no passes
    const char *level;   // the user's -O, or ""
    // A bit for each of the platforms' `varied_cpus` that it takes, and what its code then needs.
    unsigned cpu_choices;
    Cpu cpus[ARCH_COUNT * MOST_VARIED_CPUS];
    bool lengthens_vectors; // its code may run with longer vectors than it needs
} Variation;

// How a failure shows.
typedef enum Symptom {
    SYMPTOM_NO_RUN, // the compiler fails, but no verifier objects
    SYMPTOM_INVALID_IR,
    SYMPTOM_WRONG_RESULT,
    SYMPTOM_INVALID_OPERATION, // one that may not run did
} Symptom;

// Why a pass thought that it could run an instruction outside its loop.
typedef enum Claim { CLAIM_UNKNOWN, CLAIM_SAFE, CLAIM_CERTAIN } Claim;

// What the toolchain knows of a failure's bug.
typedef struct BugClass {
    const char *pass; // passes that share their code share this
    const char *mark; // tells bugs of the pass apart, unless a cause is found
    Claim claim;
    // The pass does not speculate. Its wrong trip count or address traps in one program, and gives
    // a wrong result in the next.
    bool traps_by_chance;
    bool promotes_locals;
} BugClass;

// The code just before and just after one step.
typedef struct Snapshots {
    const char *before; // NULL if it cannot be had
    const char *after;  // NULL also if the pass crashes
    bool is_machine;    // MIR, not IR
} Snapshots;

// What the user's flags say about the files around a program.
typedef struct SourceFlags {
    IncludePath include_path;
    StringVec preprocessing; // -D, -I and the like, for our own clang
    StringVec libraries;     // -l, -L and the like, for a link
} SourceFlags;

// See reproducer.h.
typedef struct Recipe Recipe;
typedef struct ReportingGuide ReportingGuide;
typedef struct PassCommands PassCommands;

// Exported code has this before its symbols, which keeps them apart from the C library's.
#define EXPORT_PREFIX "bug_"

// A toolchain leaves NULL what it cannot do. No process is started unless there is an Error.
struct ToolchainOps {
    // All the jobs have these ops. See build_all.
    bool (*build)(BuildContext *context, Arena *arena, const BuildJob *jobs, size_t count,
                  Error *error);
    // A hash, in hex, of the files that hold its passes. It reads them all.
    const char *(*content_hash)(Arena *arena, const Toolchain *toolchain, Error *error);
    // Runs a few small functions, to see that its code keeps to the psABI and to IEEE 754, and
    // suits the CPU. Fails with ERROR_INPUT, saying what differs, or with ERROR_ENVIRONMENT.
    bool (*conforms)(const Toolchain *toolchain, const Platform *platform, Error *error);

    // Reading a user's file.

    // Replaces the source's text by its expansion under the user's flags, and adds the flags that
    // make our clang read that as this compiler does. `folder` is where #include "..." looks, or
    // NULL. If the compiler breaks down, the source stays: building it will report that. Fails
    // with ERROR_INPUT, quoting the compiler, or with ERROR_ENVIRONMENT.
    bool (*preprocess)(Arena *arena, const Toolchain *toolchain, const Platform *platform,
                       const char *folder, CSource *source, Error *error);
    SourceFlags (*source_flags)(Arena *arena, const Toolchain *toolchain);
    // The static C++ library that goes with its headers; NULL if it knows of none.
    const char *(*cxx_library)(Arena *arena, const Toolchain *toolchain, const Platform *platform);
    // Bitcode as text in its own dialect. Fails with ERROR_ENVIRONMENT.
    const char *(*print_bitcode)(Arena *arena, const Toolchain *toolchain, const char *bitcode,
                                 size_t size, Error *error);
    // The system's compiler of the same family, with the same flags; NULL if there is none.
    const Toolchain *(*relative)(Arena *arena, const Toolchain *toolchain, ArchSet arches,
                                 Error *error);
    // The command with each older release that is installed under a name like clang-14, the oldest
    // first.
    StringVec (*older_releases)(Arena *arena, const Toolchain *toolchain);
    // The same, but without its knowledge of one function of libm.
    const Toolchain *(*without_builtin)(Arena *arena, const Toolchain *toolchain, const char *name);
    // The same without its `licence`. Fails with ERROR_INPUT if that cannot be taken from it, or
    // with ERROR_ENVIRONMENT.
    const Toolchain *(*without_licence)(Arena *arena, const Toolchain *toolchain,
                                        const Platform *platform, Error *error);
    // The same, but without taking the bytes of a C++ object for dead before its constructor runs.
    const Toolchain *(*without_lifetimes)(Arena *arena, const Toolchain *toolchain);
    // The same, but with libm's functions setting errno, whatever its flags say.
    const Toolchain *(*with_math_errno)(Arena *arena, const Toolchain *toolchain);
    // The same, but with flags of its own that make it write remarks, to nowhere.
    const Toolchain *(*with_remarks)(Arena *arena, const Toolchain *toolchain);

    // Passes and steps.

    // Code motion comes first, since the later passes often only prepare or expose its work.
    PassSwitchVec (*passes)(Arena *arena, const Toolchain *toolchain);
    // The same without the pass of a step, which `passes` need not list; NULL if it has no switch.
    const Toolchain *(*without_pass)(Arena *arena, const Toolchain *toolchain, const Step *step);
    // The same, making only the first `limit` steps of one stage.
    const Toolchain *(*stop_after)(Arena *arena, const Toolchain *toolchain, unsigned stage,
                                   int limit);
    // The same, but its builds of a single case have `changes`; NULL if it has no IR to show.
    const Toolchain *(*logging_changes)(Arena *arena, const Toolchain *toolchain);
    // The optional passes that come after this one, and run whatever the limit.
    PassSwitchVec (*unstoppable_after)(Arena *arena, const Toolchain *toolchain,
                                       const Platform *platform, const char *pass);
    // For one that cannot stop: the runs of its optional passes, in order, after one without a name
    // that stands for none of them. Fails with ERROR_ENVIRONMENT.
    bool (*pass_order)(Arena *arena, const Toolchain *toolchain, const Platform *platform,
                       PassRunVec *runs, Error *error);
    // The same, making only the first `limit` transformations that a PassRun's counter counts.
    const Toolchain *(*limit_counter)(Arena *arena, const Toolchain *toolchain, const char *counter,
                                      int limit);
    // For one whose user lists the passes: each that it runs, in order, as `with_pipeline` takes
    // them. Empty if it cannot tell. Starts a process.
    PipelinePassVec (*pipeline)(Arena *arena, const Toolchain *toolchain);
    // The same, with only these passes.
    const Toolchain *(*with_pipeline)(Arena *arena, const Toolchain *toolchain,
                                      const PipelinePassVec *passes);
    // The same, but generating code without optimization; NULL if it does so already.
    const Toolchain *(*without_back_end)(Arena *arena, const Toolchain *toolchain);
    // The request's build has a failure that begins with `step`, whose number is 0 if it is there
    // with no step at all. `named` is the pass that the failure itself names, or NULL. Sets
    // `*pass` to the pass to blame in place of that step, or leaves it NULL.
    bool (*overrule_blame)(BuildContext *context, Arena *arena, const BuildRequest *request,
                           const Step *step, const char *named, const char **pass, Error *error);
    // Refines the class of a failure that is blamed on the step, which may be zeroed.
    void (*classify)(Arena *arena, const Step *step, Symptom symptom, BugClass *class);
    // A step without a number stands for the one that crashes. Fails with ERROR_ENVIRONMENT.
    bool (*snapshots)(BuildContext *context, Arena *arena, const BuildRequest *request,
                      const Step *step, Snapshots *snapshots, Error *error);

    // Varying.

    // Tries its switches. Those that the user has set are left out, as are CPUs that qemu lacks.
    Variation (*find_variation)(Arena *arena, const Toolchain *toolchain, Emulator emulator);
    // The same with some switches, which depend on `rng` alone. `variation` is NULL for a
    // toolchain that `draws_options`.
    const Toolchain *(*vary)(Arena *arena, const Toolchain *toolchain, const Variation *variation,
                             Rng *rng);

    // Reproducing.

    // A stored command with this toolchain's tools in place of its own.
    const char *(*adopt)(Arena *arena, const Toolchain *toolchain, const char *stored);
    // The commands that make the request's baseline, or else its optimized code, in files whose
    // names begin with `stem`. With `minimal`, they lack the flags that serve only the oracle:
    // those bury the ones that matter to the reader of a bug report. A case gets EXPORT_PREFIX and
    // C's calling convention. Fails with ERROR_UNSUPPORTED.
    bool (*recipe)(Arena *arena, const BuildRequest *request, const char *stem, bool minimal,
                   Recipe *recipe, Error *error);
    // Goes with `recipe`. Starts a process.
    void (*guide)(Arena *arena, const Toolchain *toolchain, const Platform *platform,
                  ReportingGuide *guide);
    // The ways to run one pass on a snapshot; with NULL for a machine pass, the whole back end on
    // IR. Fails with ERROR_UNSUPPORTED if the installation lacks a tool for that.
    bool (*pass_commands)(Arena *arena, const Toolchain *toolchain, const Platform *platform,
                          const char *pass, bool is_machine, PassCommands *commands, Error *error);
};

static inline bool toolchain_targets(const Toolchain *toolchain, const Platform *platform) {
    return toolchain->arches & platform_bit(platform);
}

static inline bool toolchain_reads(const Toolchain *toolchain, Language language) {
    return language == LANGUAGE_IR ? toolchain->reads_ir : toolchain->reads_c;
}

// Zeroed if `passes` does not list it.
PassSwitch toolchain_pass(Arena *arena, const Toolchain *toolchain, const char *name);
// Fails with ERROR_INPUT, saying why, if it `misreads_printed_c`.
bool toolchain_takes_cases(const Toolchain *toolchain, Error *error);
// For a toolchain and its base, which must get the same switches.
Variation variation_shared(Arena *arena, Variation own, Variation others);

#endif
