#include <unistd.h>

#include "internal.h"

typedef struct {
    Store *store;
    uint64_t file;
    uint64_t moved;    // bytes
    PackFiles targets; // the packs they went to
} Compaction;

static bool move_if_live(void *context, const Record *record, Str body, uint64_t offset) {
    Compaction *compaction = context;
    Store *store = compaction->store;
    Key key = lookup_key_of_record(store, record);
    uint64_t from = compaction->file << PLACE_OFFSET_BITS | offset, to = 0;
    Slot slot;
    if (!index_get(&store->index, key, &slot) || slot.place != from)
        return true;
    Lane *lane = packs_enter(&store->packs);
    bool ok = packs_append(&store->packs, lane, record, body, &to);
    if (ok)
        index_move(&store->index, key, from, to);
    packs_leave(lane);
    if (!ok)
        return false;
    store->state->packs.charged += record_size(record);
    compaction->moved += record_size(record);
    if (!packs_find(&compaction->targets, place_file(to))) {
        vec_push(&compaction->targets, (PackFile){.file = place_file(to)});
        vec_sort(&compaction->targets, packs_compare);
    }
    return true;
}

static void drop_if_left_behind(void *context, Slot *slot) {
    const Compaction *compaction = context;
    if (place_file(slot->place) == compaction->file)
        slot->place = PLACE_GONE;
}

// The copies are synced before the pack goes, or a power cut could lose entries that are old.
static bool evacuate(Store *store, const PackFile *pack) {
    int fd = packs_open(&store->packs, pack->file);
    if (fd < 0)
        return false;
    Compaction compaction = {.store = store, .file = pack->file};
    bool ok = record_walk(fd, store->seed, move_if_live, &compaction);
    close(fd);
    vec_each (file, &compaction.targets)
        ok = ok && packs_sync_file(&store->packs, file->file);
    ok = ok && fsync(store->packs.directories[0]) == 0;
    // Some entry was replaced meanwhile, or its record is damaged.
    if (ok && compaction.moved < pack->live)
        index_scan(&store->index, drop_if_left_behind, &compaction);
    vec_close(&compaction.targets);
    return ok;
}

bool compact(Store *store, const PackFile *pack) {
    if (pack->live > 0 && !evacuate(store, pack))
        return false;
    packs_remove(&store->packs, pack->file, pack->size);
    return true;
}
