// The mutations. Each changes a function at or near a site, keeps it valid, and does nothing if it
// does not fit there.
#ifndef GEN_MUTATE_MUTATION_H
#define GEN_MUTATE_MUTATION_H

#include "gen/loops/generator.h"
#include "ir/analysis/cfg.h"

typedef struct Mutator {
    FunctionGen generator; // its function is the one to change
    const Cfg *cfg;        // as of the last pick_site
    Value *total;          // a local whose final value callers see; NULL until it is needed
} Mutator;

// An instruction before which a block can be split, more often one in a loop.
Inst *pick_site(Mutator *mutator);
// The first site of a block: after its phis, landing pad and allocas.
Inst *first_site(Block *block);
// Parameters and the nearest instructions that dominate the site, in the order of definition.
ValueVec values_before(Mutator *mutator, const Inst *site);
// One of those that has `type`, or NULL.
Value *pick_value_before(Mutator *mutator, const Inst *site, const Type *type);
// One of the nearest loads, stores and calls that dominate the site, or NULL.
Inst *pick_access_before(Mutator *mutator, const Inst *site);
// Drops the attributes that limit the effects of the module's functions, before effects are added.
void forget_effects(Module *module);

// Small changes, which leave the control flow as it is.
void change_flags(Mutator *mutator, Inst *site);
void change_operand(Mutator *mutator, Inst *site);
void change_operation(Mutator *mutator, Inst *site);
void change_ordering(Mutator *mutator, Inst *site);
void freeze_operand(Mutator *mutator, Inst *site);
void vectorize_operation(Mutator *mutator, Inst *site);
void change_weights(Mutator *mutator, Inst *site);
void repeat_access(Mutator *mutator, Inst *site);

// Changes to the attributes of a declaration or of the function's parameters; and to those of a
// load or a call.
void change_attributes(Mutator *mutator, Inst *site);
void change_site_attributes(Mutator *mutator, Inst *site);

// Changes that add blocks.
void insert_statements(Mutator *mutator, Inst *site);
void insert_exit(Mutator *mutator, Inst *site);
void insert_one_input_phi(Mutator *mutator, Inst *site);
void make_invoke(Mutator *mutator, Inst *site);
void wrap_block_in_loop(Mutator *mutator, Inst *site);
void wrap_body_in_loop(Mutator *mutator, Inst *site);

#endif
