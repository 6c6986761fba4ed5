// Keeping within --max-size and within the disk. Bytes are reserved before they are written.
#include <errno.h>
#include <sys/statvfs.h>

#include "bzwhy/base/units.h"
#include "bzwhy/system/system.h"
#include "internal.h"

// Unreserved writes need the rest: a pack being compacted, and a table being rebuilt.
uint64_t room_limit(const Store *store) {
    uint64_t size = store->state->max_size;
    return size - packs_limit_for(size) - size / 64 - system_notes_room(size);
}

uint64_t room_largest_body(const Store *store) {
    uint64_t limit = room_limit(store), overhead = store->index.bytes + FIXED_BYTES + 2 * BLOCK;
    return limit > overhead ? limit - overhead : 0;
}

// Eviction starts before the ceiling is reached, so that uploads rarely wait for it.
static uint64_t high_water(uint64_t ceiling) {
    return ceiling - ceiling / 25;
}

static uint64_t low_water(uint64_t ceiling) {
    return ceiling - ceiling / 12;
}

// The store stops growing where it would leave the disk less than a margin. If others take half of
// that too, it refuses uploads: evicting would empty the cache to feed whatever fills the disk.
void room_check_disk(Store *store) {
    struct statvfs disk;
    uint64_t ceiling = room_limit(store);
    bool full = false;
    if (fstatvfs(store->directory, &disk) == 0 && disk.f_blocks > 0) {
        uint64_t available = (uint64_t)disk.f_bavail * disk.f_frsize;
        uint64_t margin = (uint64_t)disk.f_blocks * disk.f_frsize / 20;
        margin = margin < 2ULL << 30 ? margin : 2ULL << 30;
        uint64_t fits = room_used(store) + (available > margin ? available - margin : 0);
        ceiling = fits < ceiling ? fits : ceiling;
        full = available < margin / 2;
    }
    store->ceiling = ceiling;
    packs_fit(&store->packs, ceiling);
    if (store->state->disk_full != full)
        store->state->disk_full = full;
}

static StoreOutcome disk_is_full(Error *error) {
    error_set(error, "the cache's disk is full");
    return STORE_FULL;
}

StoreOutcome room_write_failed(Store *store, Error *error) {
    if (errno != ENOSPC && errno != EDQUOT) {
        error_errno(error, "cannot write to the store");
        return STORE_FAILED;
    }
    store->state->disk_full = true;
    return disk_is_full(error);
}

void room_release(Store *store, uint64_t bytes) {
    store->state->packs.charged -= bytes;
}

static void wake_evictor(Store *store) {
    Background *background = &store->background;
    if (background->wanted)
        return;
    uv_mutex_lock(&background->lock);
    background->wanted = true;
    uv_cond_broadcast(&background->wake);
    uv_mutex_unlock(&background->lock);
}

static bool try_reserve(Store *store, uint64_t bytes) {
    store->state->packs.charged += bytes;
    uint64_t used = room_used(store), ceiling = store->ceiling;
    if (used > high_water(ceiling))
        wake_evictor(store);
    if (used > ceiling)
        room_release(store, bytes);
    return used <= ceiling;
}

// A search that found too little to evict is not repeated for every upload that follows.
static bool is_stuck(const Store *store, uint64_t bytes) {
    return bytes >= store->stuck_bytes && uv_hrtime() < store->stuck_until;
}

static bool make_room(Store *store, uint64_t bytes) {
    uint64_t ceiling = store->ceiling, low = low_water(ceiling);
    if (bytes > ceiling || is_stuck(store, bytes))
        return false;
    if (evict_until(store, low > bytes ? low - bytes : 0, ceiling - bytes, false))
        return true;
    store->stuck_until = uv_hrtime() + NANOS / 4;
    store->stuck_bytes = bytes;
    return false;
}

static StoreOutcome refuse(Store *store, Error *error) {
    if (store->ceiling < room_limit(store))
        return disk_is_full(error);
    store->state->too_small_at = units_now_micros() / MICROS;
    error_set(error,
              "the cache is too small: all it holds is leased to recent builds; raise "
              "--max-size, now %s",
              units_bytes(store->state->max_size).text);
    return STORE_FULL;
}

StoreOutcome room_reserve(Store *store, uint64_t bytes, bool may_block, Error *error) {
    if (bytes == 0)
        return STORE_OK;
    if (store->state->disk_full)
        return disk_is_full(error);
    if (try_reserve(store, bytes))
        return STORE_OK;
    if (!may_block)
        return STORE_WOULD_BLOCK;
    pthread_mutex_lock(&store->evicting);
    bool reserved = try_reserve(store, bytes);
    while (!reserved && make_room(store, bytes))
        reserved = try_reserve(store, bytes);
    pthread_mutex_unlock(&store->evicting);
    return reserved ? STORE_OK : refuse(store, error);
}

void room_make_ahead(Store *store) {
    pthread_mutex_lock(&store->evicting);
    uint64_t ceiling = store->ceiling, high = high_water(ceiling);
    if (room_used(store) > high && uv_hrtime() >= store->stuck_ahead_until &&
        !evict_until(store, low_water(ceiling), high, true))
        store->stuck_ahead_until = uv_hrtime() + NANOS;
    pthread_mutex_unlock(&store->evicting);
}
