// Guesses that need no solver: a run shows the numbers that met in each comparison, and the places
// that each object was touched at.
#include "gen/inputs/steer.h"

#include "support/bits.h"

static void pick_compare(Rng *rng, const Trace *trace, const BitSet *covered, Steering *steering) {
    uint64_t best = 0;
    for (size_t i = 0; i < trace->compares.count; i++) {
        const TracedCompare *compare = &trace->compares.items[i];
        bool unreached = !bitset_has(covered, compare->other_way);
        uint64_t score = 1 + rng_below(rng, 100) + (unreached ? 50 : 0);
        if (score > best) {
            *steering = (Steering){.compare = *compare, .position = i, .unreached = unreached};
            best = score;
        }
    }
}

// Prefers an integer that holds `compared`, and so probably reached the comparison unchanged.
static void pick_lever(Sketcher *sketcher, Sketch *sketch, const Trace *trace, uint64_t compared,
                       Steering *steering) {
    const Function *function = sketcher->survey->function;
    uint64_t best = 0;
    for (size_t i = 0; i < function->param_count + trace->loads.count; i++) {
        const TracedAccess *load =
            i < function->param_count ? NULL : &trace->loads.items[i - function->param_count];
        const Type *type = load ? load->type : function->params[i].value.type;
        uint64_t bits = load ? load->bits : sketch->arguments[i].bits;
        uint64_t score = 1 + rng_below(&sketcher->rng, load ? 80 : 100);
        if (!((bits ^ compared) & bits_mask(steering->compare.width) & bits_mask(type->bits)))
            score += 60;
        if (type->kind != TYPE_INT || score <= best)
            continue;
        best = score;
        steering->lever = (Patch){.type = type, .value.bits = bits};
        steering->argument = load ? NULL : &sketch->arguments[i];
        if (load) {
            steering->region = load->object;
            steering->lever.offset =
                sketch->regions.items[load->object].low + (int64_t)load->offset;
        }
    }
}

static void set_lever(Sketcher *sketcher, Sketch *sketch, Steering *steering, uint64_t bits) {
    steering->lever.value.bits = bits & bits_mask(steering->lever.type->bits);
    if (steering->argument) {
        *steering->argument = steering->lever.value;
        return;
    }
    Region *region = &sketch->regions.items[steering->region];
    region->keeps_initializer = false;
    region_patch(sketcher, region, steering->lever);
}

bool steer_begin(Sketcher *sketcher, Sketch *sketch, const Trace *trace, const BitSet *covered,
                 Steering *steering) {
    static const int nudges[] = {0, 0, 0, 0, 1, -1};
    Rng *rng = &sketcher->rng;
    if (!trace->compares.count)
        return false;
    pick_compare(rng, trace, covered, steering);
    const TracedCompare *compare = &steering->compare;
    bool swapped = rng_percent(rng, 25);
    uint64_t from = swapped ? compare->right : compare->left;
    uint64_t to = (swapped ? compare->left : compare->right) + (uint64_t)RNG_PICK(rng, nudges);
    pick_lever(sketcher, sketch, trace, from, steering);
    if (!steering->lever.type)
        return false;
    uint64_t distance = (uint64_t)bits_signed(to - from, compare->width);
    set_lever(sketcher, sketch, steering,
              steering->lever.value.bits + (rng_percent(rng, 85) ? distance : -distance));
    return true;
}

bool steer_again(Sketcher *sketcher, Sketch *sketch, const Trace *trace, Steering *steering) {
    if (!steering->unreached || bitset_has(&trace->has_feature, steering->compare.other_way) ||
        steering->position >= trace->compares.count)
        return false;
    const TracedCompare *now = &trace->compares.items[steering->position];
    uint64_t difference = now->left ^ now->right;
    bool responds = now->left != steering->compare.left || now->right != steering->compare.right;
    if (now->inst != steering->compare.inst || !difference || !responds)
        return false;
    steering->compare = *now;
    set_lever(sketcher, sketch, steering, steering->lever.value.bits ^ (difference & -difference));
    return true;
}

static void redirect(InputValue *pointer, uint32_t from, uint32_t to, int64_t distance) {
    if (pointer->points && pointer->object == from)
        *pointer = (InputValue){true, to, pointer->bits + (uint64_t)distance};
}

void steer_into_collision(Sketcher *sketcher, Sketch *sketch, const Trace *trace) {
    Rng *rng = &sketcher->rng;
    if (!trace->stores.count)
        return;
    size_t other = rng_below(rng, trace->loads.count + trace->stores.count);
    const TracedAccess *pair[] = {&trace->stores.items[rng_below(rng, trace->stores.count)],
                                  other < trace->loads.count
                                      ? &trace->loads.items[other]
                                      : &trace->stores.items[other - trace->loads.count]};
    Region *regions = sketch->regions.items;
    // A global cannot move.
    bool second_moves = regions[pair[0]->object].global ||
                        (!regions[pair[1]->object].global && rng_percent(rng, 50));
    const TracedAccess *moved = pair[second_moves], *fixed = pair[!second_moves];
    if (moved->object == fixed->object)
        return;
    int64_t distance = regions[fixed->object].low + (int64_t)fixed->offset -
                       (regions[moved->object].low + (int64_t)moved->offset);
    for (size_t i = 0; i < sketcher->survey->function->param_count; i++)
        redirect(&sketch->arguments[i], moved->object, fixed->object, distance);
    for (size_t i = 0; i < sketch->regions.count; i++)
        for (size_t j = 0; j < regions[i].patches.count; j++)
            redirect(&regions[i].patches.items[j].value, moved->object, fixed->object, distance);
}
