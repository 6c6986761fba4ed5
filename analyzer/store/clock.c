// What was used while the clock was ahead would count as new, and as leased, until that time came.
// So such times are all moved back, until the latest is when the clock was put right.
#include "bzwhy/base/units.h"
#include "internal.h"

typedef struct {
    int64_t now, latest;
    int64_t corrected; // the clock has been right since
} Mending;

// Entries are being used meanwhile.
static bool is_ahead(Mending *mending, int64_t time) {
    if (time > mending->now)
        mending->now = units_now_micros();
    return time > mending->now;
}

static void find_latest(void *context, Slot *slot) {
    Mending *mending = context;
    if (slot->used > mending->latest && is_ahead(mending, slot->used))
        mending->latest = slot->used;
}

static void move_back(void *context, Slot *slot) {
    Mending *mending = context;
    if (is_ahead(mending, slot->used))
        slot->used -= mending->latest - mending->corrected;
    // A lease is rounded up.
    if (is_ahead(mending, ((int64_t)slot->leased_at - 1) * MICROS))
        slot->leased_at = (uint32_t)(mending->corrected / MICROS + 1);
}

void clock_mend_entries(Store *store, int64_t corrected) {
    Mending mending = {.corrected = corrected};
    pthread_mutex_lock(&store->evicting);
    index_scan(&store->index, find_latest, &mending);
    if (mending.latest > corrected)
        index_scan(&store->index, move_back, &mending);
    pthread_mutex_unlock(&store->evicting);
}
