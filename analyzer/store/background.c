// The store's two threads. They are separate so that eviction never waits behind a long sync.
#include <errno.h>
#include <time.h>

#include "internal.h"

// Writing to the disk slows requests by a sixth, so a sync waits for a quiet second, up to a limit.
enum { LONGEST_UNSYNCED_SECONDS = 5 };

// Sleeps for a second. False if the store is closing.
static bool rest(Background *background) {
    struct timespec until;
    clock_gettime(CLOCK_REALTIME, &until);
    until.tv_sec++;
    pthread_mutex_lock(&background->lock);
    while (!background->stopping &&
           pthread_cond_timedwait(&background->wake, &background->lock, &until) == 0)
        ;
    bool go_on = !background->stopping;
    pthread_mutex_unlock(&background->lock);
    return go_on;
}

static void *run_syncer(void *context) {
    Store *store = context;
    for (int busy_seconds = 0; rest(&store->background);) {
        room_check_disk(store);
        if (stats_sample(store) && ++busy_seconds < LONGEST_UNSYNCED_SECONDS)
            continue;
        packs_sync(&store->packs);
        busy_seconds = 0;
    }
    return NULL;
}

static bool await_request(Background *background) {
    pthread_mutex_lock(&background->lock);
    while (!background->stopping && !background->wanted)
        pthread_cond_wait(&background->wake, &background->lock);
    bool go_on = !background->stopping;
    pthread_mutex_unlock(&background->lock);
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

void background_want_room(Store *store) {
    Background *background = &store->background;
    if (background->wanted)
        return;
    pthread_mutex_lock(&background->lock);
    background->wanted = true;
    pthread_cond_broadcast(&background->wake);
    pthread_mutex_unlock(&background->lock);
}

bool background_start(Store *store, Error *error) {
    Background *background = &store->background;
    pthread_mutex_init(&background->lock, NULL);
    pthread_cond_init(&background->wake, NULL);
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
    pthread_mutex_lock(&background->lock);
    background->stopping = true;
    pthread_cond_broadcast(&background->wake);
    pthread_mutex_unlock(&background->lock);
    while (background->running > 0)
        pthread_join(background->threads[--background->running], NULL);
    pthread_cond_destroy(&background->wake);
    pthread_mutex_destroy(&background->lock);
}
