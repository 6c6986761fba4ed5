#include "delta.h"

#include "bzwhy/base/hash.h"
#include "tables.h"

uint32_t delta_change(DeltaBuilder *builder, uint32_t consumer, const File *before,
                      const File *after, Id place) {
    Diff *diff = builder->diff;
    InputChange change = {
        .path = after ? after->path : before->path,
        .before_path = before ? before->path : after->path,
        .before = before ? before->digest : ABSENT,
        .after = after ? after->digest : ABSENT,
        .place = place,
        .baseline_run = diff->comparisons[consumer].baseline_run,
        .consumer = consumer,
    };
    uint64_t hash = hash_pair(
        hash_pair(map_pair(change.path, change.before_path), map_pair(change.before, change.after)),
        map_pair(place, (uint32_t)(change.baseline_run - diff->runs)));
    uint32_t *slot = map_slot(&builder->change_by_hash, hash);
    if (!*slot) {
        vec_push(&diff->changes, change);
        *slot = (uint32_t)diff->changes.count;
    }
    InputChange *stored = &diff->changes.items[*slot - 1];
    if (consumer < stored->consumer)
        stored->consumer = consumer;
    return *slot - 1;
}

static List keep(Diff *diff, const Indexes *indexes) {
    return list_copy(&diff->tables->delta_arena, indexes->items, indexes->count);
}

// A delta that adds nothing to the one below it is that one, which keeps the graph small.
uint32_t delta_take(DeltaBuilder *builder) {
    Diff *diff = builder->diff;
    indexes_sort_unique(&builder->deltas);
    uint32_t delta = builder->deltas.count ? builder->deltas.items[0] : 0;
    if (builder->changes.count || builder->deltas.count > 1) {
        delta = (uint32_t)diff->deltas.count;
        vec_push(&diff->deltas,
                 (Delta){keep(diff, &builder->changes), keep(diff, &builder->deltas)});
    }
    builder->changes.count = builder->deltas.count = 0;
    return delta;
}

void delta_close(DeltaBuilder *builder) {
    map_close(&builder->change_by_hash);
    vec_close(&builder->changes);
    vec_close(&builder->deltas);
}
