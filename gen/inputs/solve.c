// Guesses that need no solver: a run shows the numbers that met in each comparison, and the places
// that each object was touched at.
#include "gen/inputs/solve.h"

#include "support/bits.h"

static void pick_compare(Rng *rng, const Trace *trace, const BitSet *covered,
                         CompareSolver *solver) {
    uint64_t best = 0;
    for (size_t i = 0; i < trace->compares.count; i++) {
        const TracedCompare *compare = &trace->compares.items[i];
        bool unreached = !bitset_has(covered, compare->other_way);
        uint64_t score = 1 + rng_below(rng, 100) + (unreached ? 50 : 0);
        if (score > best) {
            *solver = (CompareSolver){.compare = *compare, .position = i, .unreached = unreached};
            best = score;
        }
    }
}

// Prefers an integer that holds `compared`, and so probably reached the comparison unchanged.
static void pick_lever(InputSampler *sampler, InputSpec *spec, const Trace *trace,
                       uint64_t compared, CompareSolver *solver) {
    const TypeVec *words = &sampler->summary->words;
    uint64_t best = 0;
    for (size_t i = 0; i < words->count + trace->loads.count; i++) {
        const TracedAccess *load = i < words->count ? NULL : &trace->loads.items[i - words->count];
        const Type *type = load ? load->type : words->items[i];
        uint64_t bits = load ? load->bits : spec->arguments[i].bits;
        uint64_t score = 1 + rng_below(&sampler->rng, load ? 80 : 100);
        if (!((bits ^ compared) & bits_mask(solver->compare.width) & bits_mask(type->bits)))
            score += 60;
        if (type->kind != TYPE_INT || score <= best)
            continue;
        best = score;
        solver->unknown = (Patch){.type = type, .value.bits = bits};
        solver->argument = load ? NULL : &spec->arguments[i];
        if (load) {
            solver->region = load->object;
            solver->unknown.offset = spec->regions.items[load->object].low + (int64_t)load->offset;
        }
    }
}

static void set_lever(InputSampler *sampler, InputSpec *spec, CompareSolver *solver,
                      uint64_t bits) {
    solver->unknown.value.bits = bits & bits_mask(solver->unknown.type->bits);
    if (solver->argument) {
        *solver->argument = solver->unknown.value;
        return;
    }
    InputRegion *region = &spec->regions.items[solver->region];
    region->keeps_initializer = false;
    region_patch(sampler, region, solver->unknown);
}

bool solve_begin(InputSampler *sampler, InputSpec *spec, const Trace *trace, const BitSet *covered,
                 CompareSolver *solver) {
    static const int nudges[] = {0, 0, 0, 0, 1, -1};
    Rng *rng = &sampler->rng;
    if (!trace->compares.count)
        return false;
    pick_compare(rng, trace, covered, solver);
    const TracedCompare *compare = &solver->compare;
    bool swapped = rng_percent(rng, 25);
    uint64_t from = swapped ? compare->right : compare->left;
    uint64_t to = (swapped ? compare->left : compare->right) + (uint64_t)RNG_PICK(rng, nudges);
    pick_lever(sampler, spec, trace, from, solver);
    if (!solver->unknown.type)
        return false;
    uint64_t distance = (uint64_t)bits_signed(to - from, compare->width);
    set_lever(sampler, spec, solver,
              solver->unknown.value.bits + (rng_percent(rng, 85) ? distance : -distance));
    return true;
}

bool solve_next_bit(InputSampler *sampler, InputSpec *spec, const Trace *trace,
                    CompareSolver *solver) {
    if (!solver->unreached || bitset_has(&trace->has_feature, solver->compare.other_way) ||
        solver->position >= trace->compares.count)
        return false;
    const TracedCompare *now = &trace->compares.items[solver->position];
    uint64_t difference = now->left ^ now->right;
    bool responds = now->left != solver->compare.left || now->right != solver->compare.right;
    if (now->inst != solver->compare.inst || !difference || !responds)
        return false;
    solver->compare = *now;
    set_lever(sampler, spec, solver, solver->unknown.value.bits ^ (difference & -difference));
    return true;
}

static void redirect(InputValue *pointer, uint32_t from, uint32_t to, int64_t distance) {
    if (pointer->points && pointer->object == from)
        *pointer =
            (InputValue){.points = true, .object = to, .bits = pointer->bits + (uint64_t)distance};
}

void force_aliasing(InputSampler *sampler, InputSpec *spec, const Trace *trace) {
    Rng *rng = &sampler->rng;
    if (!trace->stores.count)
        return;
    size_t other = rng_below(rng, trace->loads.count + trace->stores.count);
    const TracedAccess *pair[] = {&trace->stores.items[rng_below(rng, trace->stores.count)],
                                  other < trace->loads.count
                                      ? &trace->loads.items[other]
                                      : &trace->stores.items[other - trace->loads.count]};
    InputRegion *regions = spec->regions.items;
    // A global cannot move.
    bool second_moves = regions[pair[0]->object].global ||
                        (!regions[pair[1]->object].global && rng_percent(rng, 50));
    const TracedAccess *moved = pair[second_moves], *fixed = pair[!second_moves];
    if (moved->object == fixed->object)
        return;
    int64_t distance = regions[fixed->object].low + (int64_t)fixed->offset -
                       (regions[moved->object].low + (int64_t)moved->offset);
    for (size_t i = 0; i < sampler->summary->words.count; i++)
        redirect(&spec->arguments[i], moved->object, fixed->object, distance);
    for (size_t i = 0; i < spec->regions.count; i++)
        for (size_t j = 0; j < regions[i].patches.count; j++)
            redirect(&regions[i].patches.items[j].value, moved->object, fixed->object, distance);
}
