// How a store is doing. The figures live in a file that all processes map, so they outlast the
// server, and reading them costs nothing whatever the store's size.
#ifndef BZWHY_STORE_STORE_STATS_H
#define BZWHY_STORE_STORE_STATS_H

#include "bzwhy/store/store.h"

// Counted since the store was made. The numbers are part of the format: add only at the end.
typedef enum {
    COUNT_RESULT_HITS,
    COUNT_RESULT_MISSES,
    COUNT_EVICTED_MISSES, // those of the misses that eviction caused
    COUNT_BLOB_HITS,
    COUNT_BLOB_MISSES,
    COUNT_RESULTS_STORED,
    COUNT_BLOBS_STORED,
    COUNT_BYTES_RECEIVED,
    COUNT_BYTES_SERVED,
    COUNT_EVICTED_ENTRIES,
    COUNT_EVICTED_BYTES,
    COUNT_REFUSED_FULL,
    COUNT_REFUSED_INVALID,
    COUNT_REFUSED_ACCESS,
    COUNT_DAMAGED,
    COUNT_UPSTREAM_HITS,
    COUNT_UPSTREAM_MISSES,
    COUNT_UPSTREAM_ERRORS,
    COUNT_UPSTREAM_SENT,
    COUNT_UPSTREAM_DROPPED,
    STORE_COUNTERS,
} StoreCounter;

void store_count(Store *store, StoreCounter counter, uint64_t amount);

typedef enum { UPSTREAM_NONE, UPSTREAM_WORKING, UPSTREAM_FAILING } UpstreamHealth;

// Times are seconds since 1970, or 0 for never.
typedef struct {
    uint64_t counts[STORE_COUNTERS];
    uint64_t size, max_size;
    uint64_t results, blobs;
    int64_t lease_millis;
    int64_t too_small_at; // when an upload was last refused because all that is left is leased
    int64_t too_large_at; // and when one was refused for its own size
    bool disk_full;
    int server; // the id of the process that has the store open for writing, or 0
    UpstreamHealth upstream;
    uint64_t upstream_queued;
    char upstream_problem[256]; // the latest
} StoreStats;

void store_stats(Store *store, StoreStats *stats);

// Those two figures alone, which take no lock.
typedef struct {
    uint64_t received, max_size;
} StoreLoad;

StoreLoad store_load(const Store *store);

// One minute in which the store was used.
typedef struct {
    int64_t time;           // of its start
    uint32_t hits, misses;  // result lookups within it
    uint64_t size, evicted; // bytes held at its end, and evicted within it
} StoreSample;

typedef VEC(StoreSample) StoreSamples;

// Appends the last 1,440 such minutes, oldest first.
void store_samples(Store *store, StoreSamples *samples);

#endif
