#include "harness/replay/ancestry.h"

#include "harness/replay/replay.h"
#include "harness/version.h"
#include "results/db/tracking.h"
#include "results/db/triage.h"

#include <string.h>

static const Toolchain *compiler_for(Arena *arena, const Finding *stored, const char *newer) {
    Error refusal;
    const Toolchain *compiler = toolchain_open(arena, stored->compiler, stored->targets, &refusal);
    const Toolchain *other =
        compiler ? NULL : toolchain_open(arena, newer, stored->targets, &refusal);
    return other ? toolchain_open(arena, other->ops->adopt(arena, other, stored->compiler),
                                  stored->targets, &refusal)
                 : compiler;
}

static void add_signature(Ancestry *ancestry, const StoredExample *kept, const char *newer,
                          StringVec *signatures) {
    Arena arena = {0};
    const Toolchain *compiler = compiler_for(&arena, &kept->finding, newer);
    ReplayResult replayed;
    if (compiler &&
        replay_reproducer(&arena, ancestry->oracle, &kept->finding, compiler, &replayed,
                          &(Error){0}) &&
        (replayed.outcome == REPLAY_FAILS || replayed.fails_otherwise))
        VEC_PUSH(ancestry->judged.arena, signatures,
                 arena_strdup(ancestry->judged.arena, replayed.finding.signature));
    arena_free(&arena);
}

static const StringVec *signatures_now(Ancestry *ancestry, Store *store, const OldExample *old,
                                       const char *newer) {
    StringVec *signatures = map_get(&ancestry->judged, old->id);
    if (signatures)
        return signatures;
    Arena *arena = ancestry->judged.arena;
    signatures = NEW(arena, StringVec);
    map_set(&ancestry->judged, old->id, signatures);
    StoredFinding stored = stored_read(store, arena, old->finding, old->id);
    const StoredExample *kept = stored.examples.items;
    if (!kept || !example_can_be_judged(kept, &(Error){0}))
        return signatures;
    add_signature(ancestry, kept, newer, signatures);
    if (kept->example.reduced_source) {
        StoredExample as_found = example_as_found(kept);
        add_signature(ancestry, &as_found, newer, signatures);
    }
    return signatures;
}

// The finding, or 0. The signatures of costs and hangs have never changed.
static int64_t find_ancestor(Ancestry *ancestry, Store *store, const Signature *signature,
                             const char *command) {
    FindingKind kind = finding_kind_by_name(signature->kind);
    if (kind != FINDING_MISCOMPILE && !finding_is_breakdown(kind))
        return 0;
    OldExampleVec olds =
        store_old_examples(store, ancestry->judged.arena, signature, loopfuzz_version());
    for (const OldExample *old = olds.items; old < olds.items + olds.count; old++) {
        if (!finding_kinds_agree(kind, finding_kind_by_name(old->kind)))
            continue;
        const StringVec *now = signatures_now(ancestry, store, old, command);
        for (size_t i = 0; i < now->count; i++)
            if (strcmp(now->items[i], signature->key) == 0)
                return old->finding;
    }
    return 0;
}

void ancestry_place_hit(Ancestry *ancestry, Store *store, Hit *hit) {
    if (!store_has_signature(store, &hit->signature))
        hit->joins = find_ancestor(ancestry, store, &hit->signature, hit->example.command);
}

void ancestry_place_merged(Ancestry *ancestry, Store *store) {
    Arena *arena = ancestry->judged.arena;
    FindingIdVec ids = store_untouched_findings(store, arena, loopfuzz_version());
    for (size_t i = 0; i < ids.count; i++) {
        const Example *best = store_examples(store, arena, ids.items[i]).items;
        Signature signature = store_example_signature(store, arena, best ? best->id : 0);
        int64_t ancestor = best ? find_ancestor(ancestry, store, &signature, best->command) : 0;
        if (ancestor && ancestor != ids.items[i])
            store_join_findings(store, ancestor, ids.items[i]);
    }
}
