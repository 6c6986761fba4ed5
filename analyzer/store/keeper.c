// The store's two threads. They are separate so that eviction never waits behind a long sync.
#include <errno.h>
#include <time.h>

#include "internal.h"

// Writing to the disk slows requests by a sixth, so a sync waits for a quiet second, up to a limit.
enum { LONGEST_UNSYNCED_SECONDS = 5 };

// Sleeps for a second. False if the store is closing.
static bool rest(Keeper *keeper) {
    struct timespec until;
    clock_gettime(CLOCK_REALTIME, &until);
    until.tv_sec++;
    pthread_mutex_lock(&keeper->lock);
    while (!keeper->stopping && pthread_cond_timedwait(&keeper->wake, &keeper->lock, &until) == 0)
        ;
    bool go_on = !keeper->stopping;
    pthread_mutex_unlock(&keeper->lock);
    return go_on;
}

static void *run_syncer(void *context) {
    Store *store = context;
    for (int busy_seconds = 0; rest(&store->keeper);) {
        room_check_disk(store);
        if (stats_sample(store) && ++busy_seconds < LONGEST_UNSYNCED_SECONDS)
            continue;
        packs_sync(&store->packs);
        busy_seconds = 0;
    }
    return NULL;
}

static bool await_request(Keeper *keeper) {
    pthread_mutex_lock(&keeper->lock);
    while (!keeper->stopping && !keeper->wanted)
        pthread_cond_wait(&keeper->wake, &keeper->lock);
    bool go_on = !keeper->stopping;
    pthread_mutex_unlock(&keeper->lock);
    return go_on;
}

static void *run_evictor(void *context) {
    Store *store = context;
    while (await_request(&store->keeper)) {
        room_make_ahead(store);
        store->keeper.wanted = false;
    }
    return NULL;
}

void keeper_want_room(Store *store) {
    Keeper *keeper = &store->keeper;
    if (keeper->wanted)
        return;
    pthread_mutex_lock(&keeper->lock);
    keeper->wanted = true;
    pthread_cond_broadcast(&keeper->wake);
    pthread_mutex_unlock(&keeper->lock);
}

bool keeper_start(Store *store, Error *error) {
    Keeper *keeper = &store->keeper;
    pthread_mutex_init(&keeper->lock, NULL);
    pthread_cond_init(&keeper->wake, NULL);
    for (size_t i = 0; i < STORE_COUNTERS; i++)
        keeper->sampled[i] = store->state->counts[i];
    keeper->wanted = room_used(store) > room_limit(store);
    void *(*const bodies[])(void *) = {run_syncer, run_evictor};
    for (; keeper->running < 2; keeper->running++) {
        errno =
            pthread_create(&keeper->threads[keeper->running], NULL, bodies[keeper->running], store);
        if (errno)
            return error_errno(error, "cannot start a thread");
    }
    return true;
}

void keeper_stop(Store *store) {
    Keeper *keeper = &store->keeper;
    if (!keeper->running)
        return;
    pthread_mutex_lock(&keeper->lock);
    keeper->stopping = true;
    pthread_cond_broadcast(&keeper->wake);
    pthread_mutex_unlock(&keeper->lock);
    while (keeper->running > 0)
        pthread_join(keeper->threads[--keeper->running], NULL);
    pthread_cond_destroy(&keeper->wake);
    pthread_mutex_destroy(&keeper->lock);
}
