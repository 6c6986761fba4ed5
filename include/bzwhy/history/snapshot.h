// Runs as files. A snapshot keeps inputs as shared sets and each string once, so a flat log of
// 4 GB takes a few MB, and it loads faster than the log it came from.
#ifndef BZWHY_HISTORY_SNAPSHOT_H
#define BZWHY_HISTORY_SNAPSHOT_H

#include "bzwhy/history/history.h"

// The Runs share a pool. `size` may be NULL.
bool snapshot_save(const char *path, Run *runs, size_t count, Pool *pool, uint64_t *size,
                   Error *error);

// Appends the file's Runs, or none.
bool snapshot_load(const char *path, Pool *pool, Runs *runs, Error *error);

#endif
