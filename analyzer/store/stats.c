#include <fcntl.h>
#include <stdio.h>
#include <sys/file.h>
#include <unistd.h>

#include "bzwhy/base/units.h"
#include "internal.h"

_Static_assert((int)STORE_COUNTERS <= (int)COUNTER_ROOM, "the format is fixed");

void store_count(Store *store, StoreCounter counter, uint64_t amount) {
    atomic_fetch_add_explicit(&store->state->counts[counter], amount, memory_order_relaxed);
}

int store_writer(const Store *store) {
    if (store->writable)
        return getpid();
    int fd = openat(store->directory, "lock", O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return 0;
    char pid[16] = "";
    bool locked = flock(fd, LOCK_SH | LOCK_NB) != 0 && read(fd, pid, sizeof pid - 1) > 0;
    close(fd);
    return locked ? (int)strtol(pid, NULL, 10) : 0;
}

void store_stats(Store *store, StoreStats *stats) {
    const State *state = store->state;
    *stats = (StoreStats){
        .size = room_used(store),
        .max_size = state->max_size,
        .results = index_count(&store->index, KIND_RESULT),
        .blobs = index_count(&store->index, KIND_CONTENT),
        .lease_millis = state->lease_millis,
        .too_small_at = state->too_small_at,
        .too_large_at = state->too_large_at,
        .disk_full = state->disk_full,
        .server = store_writer(store),
        .upstream = (UpstreamHealth)state->upstream,
        .upstream_queued = state->upstream_queued,
    };
    for (size_t i = 0; i < STORE_COUNTERS; i++)
        stats->counts[i] = state->counts[i];
    pthread_mutex_lock(&store->noting);
    memcpy(stats->upstream_problem, state->upstream_problem, sizeof stats->upstream_problem - 1);
    pthread_mutex_unlock(&store->noting);
}

StoreLoad store_load(const Store *store) {
    return (StoreLoad){store->state->counts[COUNT_BYTES_RECEIVED], store->state->max_size};
}

void stats_note_upstream_problem(Store *store, const char *message) {
    store_count(store, COUNT_UPSTREAM_ERRORS, 1);
    pthread_mutex_lock(&store->noting);
    snprintf(store->state->upstream_problem, sizeof store->state->upstream_problem, "%.255s",
             message);
    pthread_mutex_unlock(&store->noting);
}

void store_samples(Store *store, StoreSamples *samples) {
    pthread_mutex_lock(&store->noting);
    uint64_t count = store->state->sample_count;
    for (uint64_t i = count > SAMPLE_LIMIT ? count - SAMPLE_LIMIT : 0; i < count; i++)
        vec_push(samples, store->state->samples[i % SAMPLE_LIMIT]);
    pthread_mutex_unlock(&store->noting);
}

static uint64_t take_growth(Store *store, StoreCounter counter) {
    uint64_t before = store->background.sampled[counter];
    store->background.sampled[counter] = store->state->counts[counter];
    return store->background.sampled[counter] - before;
}

bool stats_sample(Store *store) {
    uint64_t hits = take_growth(store, COUNT_RESULT_HITS);
    uint64_t misses = take_growth(store, COUNT_RESULT_MISSES);
    uint64_t evicted = take_growth(store, COUNT_EVICTED_BYTES);
    if (!take_growth(store, COUNT_BYTES_RECEIVED) && !hits && !misses && !evicted)
        return false;
    State *state = store->state;
    int64_t minute = units_now_micros() / MICROS / 60 * 60;
    pthread_mutex_lock(&store->noting);
    uint64_t count = state->sample_count;
    if (count == 0 || state->samples[(count - 1) % SAMPLE_LIMIT].time != minute)
        state->samples[count++ % SAMPLE_LIMIT] = (StoreSample){.time = minute};
    StoreSample *sample = &state->samples[(count - 1) % SAMPLE_LIMIT];
    sample->hits += (uint32_t)hits;
    sample->misses += (uint32_t)misses;
    sample->evicted += evicted;
    sample->size = room_used(store);
    state->sample_count = count;
    pthread_mutex_unlock(&store->noting);
    return true;
}
