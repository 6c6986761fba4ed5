// A few numbers for each result in a cache, in the order they were made: enough to find the latest
// build and its baselines, so that only their Actions and Commands need be read.
#ifndef BZWHY_READ_ENTRIES_INDEX_H
#define BZWHY_READ_ENTRIES_INDEX_H

#include "bzwhy/base/map.h"
#include "bzwhy/read/entries.h"

typedef struct {
    const char *key;
    uint64_t paths;    // hash of the outputs' paths
    uint64_t names;    // the same in any configuration
    uint64_t contents; // hash of the outputs' digests
    int64_t start, end, build;
    int64_t stored_micros; // orders those that start in the same millisecond
    // The previous result with the same paths, and with the same names, as an index plus one.
    uint32_t same_paths, same_names;
    bool evicted;
} Stored;

typedef struct {
    const EntrySource *cache;
    VEC(Stored) results;    // oldest first
    Map by_paths, by_names; // to the newest such result's index plus one
    size_t unreadable;
    Arena arena;
} EntriesIndex;

// Close it whether or not this succeeds.
bool entries_index_open(EntriesIndex *index, const EntrySource *cache, Error *error);
void entries_index_close(EntriesIndex *index);

// The first result of the most recent build.
size_t entries_index_latest_build(const EntriesIndex *index);

// Whether result `at` is not of the build that began at `last_start`.
bool entries_index_starts_build(const EntriesIndex *index, size_t at, size_t last_start);

#endif
