// What the server counts for each token and prefix, and the outputs that uploads disagreed on. It
// is kept in the store's file `usage`, of which kill -9 loses the last few seconds.
#ifndef BZWHY_SERVE_USAGE_H
#define BZWHY_SERVE_USAGE_H

#include <stdatomic.h>

#include "bzwhy/model/fleet.h"
#include "bzwhy/store/tokens.h"
#include "marks.h"

// A connection finds its row once, and then only adds to it.
typedef struct {
    _Atomic uint64_t hits, misses, evicted_misses;
    _Atomic uint64_t needed_size;     // with which none of those would have been evicted
    _Atomic int64_t uploaded, missed; // when it last did, in microseconds since 1970
    char token[sizeof(Token){0}.name], prefix[STORE_PREFIX_LIMIT + 1];
    UsageMarks marks; // the Usage's own
} UsageRow;

typedef struct Usage Usage;

Usage *usage_open(const char *directory);
// Dates the lookups since the last call, and writes the file if anything changed. One thread at a
// time may call it.
void usage_save(Usage *usage);
void usage_close(Usage *usage);

// The row lasts as long as `usage`. Once there are too many, further ones share one that is not
// shown.
UsageRow *usage_row(Usage *usage, const char *token, Str prefix);
void usage_note_eviction(UsageRow *row, uint64_t needed_size);
// Has the shape of the store's on_conflict.
void usage_note_conflict(void *context, Str prefix, Str path);

// Hit rates are those of the prefixes within `visible`, and the rest is of `prefix` alone. `since`
// is in milliseconds since 1970.
CacheUse usage_read(Usage *usage, Str visible, Str prefix, int64_t since, Arena *arena);

// The latest under that prefix, or 0.
typedef struct {
    int64_t uploaded, missed;
} UsageTimes;

UsageTimes usage_times(Usage *usage, Str prefix);

#endif
