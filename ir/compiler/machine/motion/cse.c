// Instructions in preheaders, by a hash of what they compute.
#include "ir/compiler/machine/edit.h"
#include "ir/compiler/machine/motion/hoister.h"

typedef struct CseEntry CseEntry;
struct CseEntry {
    const MInst *inst;
    const Loop *loop;
    const CseEntry *earlier;
};

// Two loads give the same value only if nothing can write between them.
static bool can_cse(const MInst *inst) {
    return !minst_has(inst, MTRAIT_LOAD) || inst->memory.invariant;
}

void cse_insert(Hoister *h, const Loop *loop, const MInst *inst) {
    if (!can_cse(inst))
        return;
    uint64_t hash = minst_hash(inst);
    CseEntry *duplicate = NEW(h->context->scratch, CseEntry);
    *duplicate = (CseEntry){.inst = inst, .loop = loop, .earlier = map_get(&h->duplicates, hash)};
    map_set(&h->duplicates, hash, duplicate);
}

const MInst *cse_lookup(const Hoister *h, const Loop *loop, const MInst *inst) {
    enum { MAX_SEARCH = 8 };
    const CseEntry *duplicate = can_cse(inst) ? map_get(&h->duplicates, minst_hash(inst)) : NULL;
    for (int searched = 0; duplicate && searched < MAX_SEARCH;
         searched++, duplicate = duplicate->earlier) {
        bool dominates = dom_dominates(h->cfg->dominators, duplicate->loop->header, loop->header) ||
                         fault_on(h->context, FAULT_TWIN_IN_ANY_PREHEADER);
        if (dominates && minst_same_result(h->function, duplicate->inst, inst))
            return duplicate->inst;
    }
    return NULL;
}
