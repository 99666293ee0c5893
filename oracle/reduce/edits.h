// The ways to make a case simpler. An edit need keep neither the case's meaning nor its validity:
// the search checks both.
#ifndef ORACLE_REDUCE_EDITS_H
#define ORACLE_REDUCE_EDITS_H

#include "ir/case/case.h"
#include "support/map.h"

// A place in a case, by names and ids that its clones share.
typedef struct Site {
    const char *owner; // a function or a global; NULL for an input object
    uint32_t id;       // of an instruction, a parameter or an input object
    uint64_t seen;     // the value that an instruction last had; for a branch, see ONLY_TARGET
} Site;

// A terminator's `seen` is 0 if it never ran, ONLY_TARGET + N if it always went to successor N, and
// otherwise SEVERAL_TARGETS.
enum { SEVERAL_TARGETS = 1, ONLY_TARGET };

typedef VEC(Site) SiteVec;

typedef enum SiteKind {
    SITE_INST,
    SITE_PARAM,
    SITE_FUNCTION,
    SITE_GLOBAL,
    SITE_OBJECT,
    SITE_MODULE
} SiteKind;

// A case that is being edited. It has one input.
typedef struct Draft {
    Case *test;
    Input *input;
    Function *entry;
    InstVec orphans; // instructions that have lost a user
} Draft;

typedef struct Edit {
    const char *stage;
    SiteKind kind;
    bool in_bulk;  // worth trying on many sites at once
    bool no_sweep; // keep the instructions that it leaves unused
    bool one_way;  // only for branches that always went the same way
    unsigned variant;
    // SITE_INST edits have these two; the others have `apply_at`.
    bool (*fits)(const Inst *inst, unsigned variant);
    void (*apply)(Draft *draft, Inst *inst, const Site *site, unsigned variant);
    void (*apply_at)(Draft *draft, const Site *site, unsigned variant);
} Edit;

// Each table is in the order in which to try it, and ends with a zeroed row.
extern const Edit program_edits[];
extern const Edit code_edits[];
extern const Edit detail_edits[];

// Where the edit may apply, from the end of the case to its start.
SiteVec edit_sites(Arena *arena, const Case *test, const Edit *edit, uint64_t fuel);
// A clone with the edit made at these sites, and without what nothing refers to any more.
Case *edit_case(Arena *arena, const Case *test, const Edit *edit, const Site *sites, size_t count);
// Every accepted edit lowers this, so the search ends.
uint64_t case_weight(const Case *test);

// Erases the instruction, after giving its uses to `replacement` if that is not NULL.
void draft_erase(Draft *draft, Inst *inst, Value *replacement);
// Gives the entry function one more parameter; NULL if something calls it.
Value *draft_add_param(Draft *draft, const Type *type, const char *name, InputValue argument);
void draft_remove_param(Draft *draft, Function *function, size_t index);
InstVec function_calls(const Function *callee);

#endif
