// Visiting every result.
#include "bzwhy/base/map.h"
#include "bzwhy/store/builds.h"
#include "internal.h"

typedef struct {
    Store *store;
    void (*visit)(void *context, const StoreResult *result);
    void *context;
    bool of_builds;
    Map unwanted; // spaces, whose records then need not be read
} Listing;

static void list_result(void *context, const Slot *slot) {
    Listing *listing = context;
    Record record;
    if (key_kind(slot->key) != KIND_RESULT || map_get(&listing->unwanted, slot->key.space) ||
        !lookup_read_head(listing->store, slot, &record))
        return;
    if (store_prefix_holds_builds(record_prefix(&record)) != listing->of_builds) {
        *map_slot(&listing->unwanted, slot->key.space) = true;
        return;
    }
    // Of the times taken while the clock was ahead, only that of use has been mended.
    StoreResult result = {
        .key = record.head.digest,
        .prefix = record_prefix(&record),
        .stored = record.head.stored < slot->used ? record.head.stored : slot->used,
        .used = slot->used,
        .build = record.head.build < slot->used ? record.head.build : slot->used,
        .stored_again = record.head.flags & RECORD_STORED_AGAIN,
        .fetched = record.head.flags & RECORD_FETCHED,
    };
    listing->visit(listing->context, &result);
}

static void list(Listing listing) {
    index_each(&listing.store->index, list_result, &listing);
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
