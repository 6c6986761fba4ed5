// A team's builds in brief, and what they add up to. Strings are users' text, without secrets.
#ifndef BZWHY_MODEL_FLEET_H
#define BZWHY_MODEL_FLEET_H

#include "bzwhy/model/build.h"

enum { SKETCH_SIZE = 32 };

typedef enum {
    WORK_ORDINARY, // an edit, or something that was never built
    WORK_DOUBTFUL, // it came with a commit, and is waste only if it keeps coming
    WORK_WASTED,
} Work;

// Each action counts for one cause alone, so that costs add up.
typedef struct {
    CauseKind kind;
    Work work;
    uint64_t fingerprint;
    const char *subject, *title, *fix;
    Strings bazelrc;
    Cost cost;
} AbstractCause;

// What lists and totals need of a published build. An unknown string is empty.
typedef struct {
    const char *id;
    const char *line; // its stored form, if it was read from that
    const char *name, *machine;
    const char *commit, *branch, *bazel_version, *command;
    Strings metadata; // NAME=VALUE, from --build_metadata
    int64_t finished; // milliseconds since 1970
    bool failed, uploads;
    uint32_t hits;
    Cost ran;

    uint64_t origin;              // the same whenever this build is published
    uint64_t intent;              // equal for builds that were asked for in the same configuration
    uint64_t setup;               // equal where the options, PATH and tools were too
    uint16_t sketch[SKETCH_SIZE]; // builds agree in about the share of sources that they share

    Strings parts;     // SHA-256 digests of the blobs that hold it; see team/published.h
    uint64_t bytes;    // of the last, which is its own
    Strings baselines; // ids of the builds that `causes` compare it with, the closest last
    VEC(AbstractCause) causes;
} Abstract;

// Their strings and lists live in the arena.
typedef struct {
    Abstract *items;
    size_t count, capacity;
    Arena arena;
} Abstracts;

// Lookups of results, or one machine's actions.
typedef struct {
    const char *name, *prefix;
    uint64_t hits, misses;
} HitRate;

typedef VEC(HitRate) HitRates;

// An output that two uploads for one key disagreed on.
typedef struct {
    const char *prefix, *path;
    uint64_t times;
    int64_t last; // milliseconds since 1970
} Conflict;

// What only a server sees. The lists live in an arena.
typedef struct {
    bool known;
    HitRates tokens; // a row for each token and prefix
    VEC(Conflict) conflicts;
    uint64_t evicted_misses;
    uint64_t max_size, needed_size; // the second would have avoided them; 0 if unknown
} CacheUse;

typedef enum { TREND_ONCE, TREND_RISING, TREND_STEADY, TREND_FALLING, TREND_STOPPED } Trend;

typedef struct {
    const char *name;
    Cost cost;
} MachineCost;

typedef struct {
    const AbstractCause *worst; // its costliest appearance
    Cost cost;
    uint32_t builds;
    const Abstract *first, *last;
    VEC(MachineCost) machines; // costliest first
    Trend trend;
} FleetCause;

// It points into its Abstracts. Its lists live in its arena.
typedef struct {
    uint32_t builds;
    uint64_t hits;
    Cost ran, avoidable, evicted;
    VEC(FleetCause) causes; // avoidable ones, costliest first
    HitRates machines;      // the lowest first
    HitRates tokens, prefixes;
    CacheUse cache;
    Arena arena;
} Fleet;

static inline uint32_t abstract_spawns(const Abstract *abstract) {
    return abstract->hits + abstract->ran.spawns;
}

static inline double hit_rate_of(const HitRate *rate) {
    return rate->hits ? (double)rate->hits / (double)(rate->hits + rate->misses) : 0;
}

#endif
