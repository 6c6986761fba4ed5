// Purging also rewrites the packs it touched: Commands hold secrets, so the bytes must really go,
// and a rebuild of the index must not bring them back.
#include <unistd.h>

#include "bzwhy/base/map.h"
#include "bzwhy/base/units.h"
#include "tally.h"

enum { OUTSIDE = 1, INSIDE };

typedef struct {
    Store *store;
    Str prefix;
    int64_t before, started;
    Tally *tally;
    Map spaces;  // whether each lies within the prefix
    Map orphans; // tags of shared content, and whether a grant was purged (INSIDE) or remains
} Purge;

static bool is_shared(const Slot *slot) {
    return slot->key.space == KIND_CONTENT;
}

static bool is_within_prefix(Purge *purge, const Slot *slot) {
    if (purge->prefix.size == 0)
        return true;
    uint32_t known = map_get(&purge->spaces, slot->key.space);
    Record record;
    if (!known && !is_shared(slot) && lookup_read_head(purge->store, slot, &record)) {
        known = store_prefix_within(record_prefix(&record), purge->prefix) ? INSIDE : OUTSIDE;
        *map_slot(&purge->spaces, slot->key.space) = known;
    }
    return known == INSIDE;
}

static void remove_entry(Purge *purge, const Slot *slot) {
    lookup_drop(purge->store, slot);
    purge->tally->results += key_kind(slot->key) == KIND_RESULT;
    purge->tally->blobs += key_kind(slot->key) == KIND_CONTENT;
    purge->tally->bytes += slot_bytes(slot);
}

static void remove_if_chosen(void *context, const Slot *slot) {
    Purge *purge = context;
    if (slot->used >= purge->before || !is_within_prefix(purge, slot))
        return;
    remove_entry(purge, slot);
    if (purge->prefix.size > 0 && key_kind(slot->key) == KIND_GRANT)
        *map_slot(&purge->orphans, slot->key.tag) = INSIDE;
}

static void note_remaining_grant(void *context, const Slot *slot) {
    Purge *purge = context;
    if (key_kind(slot->key) == KIND_GRANT && map_get(&purge->orphans, slot->key.tag))
        *map_slot(&purge->orphans, slot->key.tag) = OUTSIDE;
}

// Content used since the purge began may have a grant that the scan did not see.
static void remove_if_orphan(void *context, const Slot *slot) {
    Purge *purge = context;
    if (is_shared(slot) && slot->used < purge->started &&
        map_get(&purge->orphans, slot->key.tag) == INSIDE)
        remove_entry(purge, slot);
}

bool manage_purge(Store *store, Str prefix, int64_t before, Tally *tally, Error *error) {
    Purge purge = {.store = store,
                   .prefix = prefix,
                   .before = before,
                   .started = units_now_micros(),
                   .tally = tally};
    pthread_mutex_lock(&store->evicting);
    index_each(&store->index, remove_if_chosen, &purge);
    if (purge.orphans.count > 0) {
        index_each(&store->index, note_remaining_grant, &purge);
        index_each(&store->index, remove_if_orphan, &purge);
    }
    bool ok = (evict_scrub(store) && fsync(store->packs.directories[0]) == 0 &&
               fsync(store->packs.directories[1]) == 0) ||
              error_errno(error, "the entries are no longer served, but their bytes remain");
    store->stuck_until = 0;
    store->state->too_small_at = 0;
    room_check_disk(store);
    pthread_mutex_unlock(&store->evicting);
    map_close(&purge.spaces);
    map_close(&purge.orphans);
    return ok;
}
