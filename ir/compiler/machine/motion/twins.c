// Instructions in preheaders, by a hash of what they compute.
#include "ir/compiler/machine/edit.h"
#include "ir/compiler/machine/motion/hoister.h"

typedef struct Twin Twin;
struct Twin {
    const MInst *inst;
    const Loop *loop;
    const Twin *earlier;
};

// Two loads give the same value only if nothing can write between them.
static bool can_have_twin(const MInst *inst) {
    return !minst_has(inst, MTRAIT_LOAD) || inst->memory.invariant;
}

void twin_offer(Hoister *h, const Loop *loop, const MInst *inst) {
    if (!can_have_twin(inst))
        return;
    uint64_t hash = minst_hash(inst);
    Twin *twin = NEW(h->context->scratch, Twin);
    *twin = (Twin){.inst = inst, .loop = loop, .earlier = map_get(&h->twins, hash)};
    map_set(&h->twins, hash, twin);
}

const MInst *twin_find(const Hoister *h, const Loop *loop, const MInst *inst) {
    enum { MAX_SEARCH = 8 };
    const Twin *twin = can_have_twin(inst) ? map_get(&h->twins, minst_hash(inst)) : NULL;
    for (int searched = 0; twin && searched < MAX_SEARCH; searched++, twin = twin->earlier) {
        bool dominates = dom_dominates(h->cfg->dominators, twin->loop->header, loop->header) ||
                         fault_on(h->context, FAULT_TWIN_IN_ANY_PREHEADER);
        if (dominates && minst_same_result(h->function, twin->inst, inst))
            return twin->inst;
    }
    return NULL;
}
