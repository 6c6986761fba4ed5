// Keeping history within its bounds. The baseline is never pruned, so every action keeps its last
// run however old that is; what goes is the means to look at an old build itself.
#ifndef BZWHY_HISTORY_PRUNE_H
#define BZWHY_HISTORY_PRUNE_H

#include "bzwhy/history/archive.h"

// Drops entries and their spawns from the index in memory. Returns whether any spawns went.
bool prune_index(History *history);

// Once the index is written, removes the files that it no longer names. `live` holds the digests
// that the baselines use, or is NULL to leave param files alone.
void prune_files(History *history, const Pool *live);

// Removes the least recently used histories of workspaces that no longer exist.
void prune_projects(void);

#endif
