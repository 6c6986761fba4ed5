// The store's two threads. They are separate so that eviction never waits behind a long sync.
#include <errno.h>

#include "bzwhy/base/memory.h"
#include "bzwhy/base/units.h"
#include "internal.h"

// Writing to the disk slows requests by a sixth, so a sync waits for a quiet second, up to a limit.
enum { LONGEST_UNSYNCED_SECONDS = 5 };

// Sleeps for a second. False if the store is closing.
static bool rest(Background *background) {
    uint64_t until = uv_hrtime() + NANOS;
    uv_mutex_lock(&background->lock);
    for (uint64_t now; !background->stopping && (now = uv_hrtime()) < until;)
        (void)uv_cond_timedwait(&background->wake, &background->lock, until - now);
    bool go_on = !background->stopping;
    uv_mutex_unlock(&background->lock);
    return go_on;
}

typedef struct {
    int64_t wall, steady; // microseconds
} Moment;

static Moment moment_now(void) {
    return (Moment){units_now_micros(), (int64_t)(uv_hrtime() / 1000)};
}

static void watch_clock(Store *store, Moment *last) {
    Moment now = moment_now();
    int64_t then = now.wall - (now.steady - last->steady);
    if (then < last->wall - MICROS)
        clock_mend_entries(store, then);
    *last = now;
}

static void *run_syncer(void *context) {
    Store *store = context;
    Moment last = moment_now();
    clock_mend_entries(store, store->background.started);
    for (int busy_seconds = 0; rest(&store->background);) {
        watch_clock(store, &last);
        if (packs_lost_open_file(&store->packs))
            store->gone = true;
        room_check_disk(store);
        if (stats_sample(store) && ++busy_seconds < LONGEST_UNSYNCED_SECONDS)
            continue;
        packs_sync(&store->packs);
        busy_seconds = 0;
    }
    return NULL;
}

static bool await_request(Background *background) {
    uv_mutex_lock(&background->lock);
    while (!background->stopping && !background->wanted)
        uv_cond_wait(&background->wake, &background->lock);
    bool go_on = !background->stopping;
    uv_mutex_unlock(&background->lock);
    return go_on;
}

static void *run_evictor(void *context) {
    Store *store = context;
    while (await_request(&store->background)) {
        room_make_ahead(store);
        store->background.wanted = false;
    }
    return NULL;
}

bool background_start(Store *store, Error *error) {
    Background *background = &store->background;
    if (uv_mutex_init(&background->lock) != 0 || uv_cond_init(&background->wake) != 0)
        memory_exhausted();
    background->started = units_now_micros();
    for (size_t i = 0; i < STORE_COUNTERS; i++)
        background->sampled[i] = store->state->counts[i];
    background->wanted = room_used(store) > room_limit(store);
    void *(*const bodies[])(void *) = {run_syncer, run_evictor};
    for (; background->running < 2; background->running++) {
        errno = pthread_create(&background->threads[background->running], NULL,
                               bodies[background->running], store);
        if (errno)
            return error_errno(error, "cannot start a thread");
    }
    return true;
}

void background_stop(Store *store) {
    Background *background = &store->background;
    if (!background->running)
        return;
    uv_mutex_lock(&background->lock);
    background->stopping = true;
    uv_cond_broadcast(&background->wake);
    uv_mutex_unlock(&background->lock);
    while (background->running > 0)
        pthread_join(background->threads[--background->running], NULL);
    uv_cond_destroy(&background->wake);
    uv_mutex_destroy(&background->lock);
}
