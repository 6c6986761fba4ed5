// Visiting every result.
#include "bzwhy/base/map.h"
#include "bzwhy/base/parallel.h"
#include "bzwhy/store/builds.h"
#include "internal.h"

// Heads are read on all cores, a batch at a time.
enum { BATCH = 2048 };

typedef struct {
    Slot slot;
    Record record;
    bool is_sound;
} Head;

typedef struct {
    Store *store;
    void (*visit)(void *context, const StoreResult *result);
    void *context;
    bool of_builds;
    Map unwanted; // spaces, whose records then need not be read
    VEC(Head) batch;
} Listing;

static void read_head(void *context, size_t worker, size_t index) {
    (void)worker;
    const Listing *listing = context;
    Head *head = &listing->batch.items[index];
    head->is_sound = lookup_follow_head(listing->store, &head->slot, &head->record);
}

static void list_result(Listing *listing, const Slot *slot, const Record *record) {
    if (store_prefix_holds_builds(record_prefix(record)) != listing->of_builds) {
        *map_slot(&listing->unwanted, slot->key.space) = true;
        return;
    }
    // Of the times taken while the clock was ahead, only that of use has been mended.
    StoreResult result = {
        .key = record->head.digest,
        .prefix = record_prefix(record),
        .stored = record->head.stored < slot->used ? record->head.stored : slot->used,
        .used = slot->used,
        .build = record->head.build < slot->used ? record->head.build : slot->used,
        .stored_again = record->head.flags & RECORD_STORED_AGAIN,
        .fetched = record->head.flags & RECORD_FETCHED,
    };
    listing->visit(listing->context, &result);
}

static void finish_batch(Listing *listing) {
    parallel_for(listing->batch.count, read_head, listing);
    vec_each (head, &listing->batch)
        if (head->is_sound)
            list_result(listing, &head->slot, &head->record);
    listing->batch.count = 0;
}

static void add_slot(void *context, const Slot *slot) {
    Listing *listing = context;
    if (key_kind(slot->key) != KIND_RESULT || map_get(&listing->unwanted, slot->key.space))
        return;
    vec_push(&listing->batch, (Head){.slot = *slot});
    if (listing->batch.count == BATCH)
        finish_batch(listing);
}

static void list(Listing listing) {
    index_each(&listing.store->index, add_slot, &listing);
    finish_batch(&listing);
    vec_close(&listing.batch);
    map_close(&listing.unwanted);
}

void store_each_result(Store *store, void (*visit)(void *context, const StoreResult *result),
                       void *context) {
    list((Listing){store, visit, context, .of_builds = false});
}

void store_each_build(Store *store, void (*visit)(void *context, const StoreResult *result),
                      void *context) {
    list((Listing){store, visit, context, .of_builds = true});
}
