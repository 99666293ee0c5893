// Chooses greedily: next comes the candidate that adds most to what the chosen ones show.
#include "gen/inputs/search.h"

enum { SPINNING_LIMIT = 12 };

// A feature is worth less each time that a chosen input shows it.
static uint64_t worth(const Candidate *candidate, const uint8_t *times_shown) {
    static const uint64_t weights[FEATURE_KIND_COUNT] = {[FEATURE_EDGE] = 64,
                                                         [FEATURE_DEPENDENCE] = 32,
                                                         [FEATURE_OUTCOME] = 6,
                                                         [FEATURE_HAZARD] = 4,
                                                         [FEATURE_PAIR] = 1};
    uint64_t sum = 1;
    for (size_t i = 0; i < candidate->features.count; i++) {
        uint32_t feature = candidate->features.items[i];
        unsigned shift = 2 * (unsigned)times_shown[feature];
        sum += shift < 24 ? weights[feature_kind(feature)] << 16 >> shift : 0;
    }
    return sum;
}

// The index of the best from `first` on. If `by_kind` is set, the kind counts before the worth.
static size_t find_best(CandidateVec *candidates, size_t first, const uint8_t *times_shown,
                        bool by_kind) {
    size_t best = first;
    uint64_t best_score = 0;
    for (size_t i = first; i < candidates->count; i++) {
        Candidate *candidate = &candidates->items[i];
        uint64_t rank = by_kind ? CANDIDATE_UNDEFINED - candidate->kind : 0;
        // Worth never rises, so most candidates need no second look.
        if (candidate->worth && (rank << 60 | candidate->worth) <= best_score)
            continue;
        candidate->worth = worth(candidate, times_shown);
        uint64_t score = rank << 60 | candidate->worth;
        if (score > best_score) {
            best = i;
            best_score = score;
        }
    }
    return best;
}

static void drop_spinning(CandidateVec *candidates, size_t first) {
    size_t kept = first;
    for (size_t i = first; i < candidates->count; i++)
        if (!candidates->items[i].spins)
            candidates->items[kept++] = candidates->items[i];
    candidates->count = kept;
}

void choose_candidates(Arena *arena, CandidateVec *candidates, size_t count) {
    uint8_t *times_shown = NEW_ARRAY(arena, uint8_t, FEATURE_LIMIT);
    size_t spinning = 0;
    for (size_t i = 0; i < count && i < candidates->count; i++) {
        // The last third is open to every kind.
        size_t index = find_best(candidates, i, times_shown, i < count - count / 3);
        Candidate best = candidates->items[index];
        candidates->items[index] = candidates->items[i];
        candidates->items[i] = best;
        for (size_t k = 0; k < best.features.count; k++)
            times_shown[best.features.items[k]] += times_shown[best.features.items[k]] < UINT8_MAX;
        if (best.spins && ++spinning == SPINNING_LIMIT)
            drop_spinning(candidates, i + 1);
    }
    candidates->count = count < candidates->count ? count : candidates->count;
}
